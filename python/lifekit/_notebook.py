"""The HTML that a notebook shows."""

import base64
from collections.abc import Mapping
from html import escape

HEIGHT = 460


def player(page: str | None, png: bytes, description: str) -> str:
    """The page in a frame of its own, so that players cannot disturb each other or the notebook.

    The frame covers a still picture. That is what remains where frames are stripped or scripts do not run.
    """
    source = "data:image/png;base64," + base64.b64encode(png).decode()
    label = escape(description)
    picture = f'<img src="{source}" alt="{label}" style="max-width:100%;max-height:{HEIGHT}px">'
    if page is None:
        return picture
    document = page.replace("&", "&amp;").replace('"', "&quot;")
    return (
        f'<div style="display:grid;max-width:760px"><div style="grid-area:1/1">{picture}</div>'
        f'<iframe class="lifekit-player" title="{label}" sandbox="allow-scripts allow-forms" '
        f'allow="clipboard-write" style="grid-area:1/1;width:100%;height:{HEIGHT}px;border:0" '
        f'srcdoc="{document}"></iframe>'
        "<noscript><style>.lifekit-player { display: none }</style></noscript></div>"
    )


def table(caption: str, rows: Mapping[str, str]) -> str:
    cell = '<{0} style="text-align:left">{1}</{0}>'.format
    lines = (f"<tr>{cell('th', escape(key))}{cell('td', escape(text))}</tr>" for key, text in rows.items())
    return f"<table>{cell('caption', escape(caption))}{''.join(lines)}</table>"
