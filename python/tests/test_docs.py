"""The examples in the docstrings and the manual, and what a notebook shows."""

import doctest
import html
import inspect
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import lifekit
from lifekit import Pattern

ROOT = Path(__file__).parents[2]
PUBLIC = [getattr(lifekit, name) for name in lifekit.__all__ if name != "__version__"]
MEMBERS = [it for name, it in inspect.getmembers(Pattern) if not name.startswith("_")]


def failures(text, name):
    names = {"lifekit": lifekit, "Pattern": Pattern}
    test = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    return doctest.DocTestRunner().run(test).failed


@pytest.mark.parametrize("thing", [lifekit, *PUBLIC, *MEMBERS], ids=lambda it: it.__name__)
def test_docstrings_are_there_and_true(thing):
    assert failures(inspect.cleandoc(thing.__doc__), thing.__name__) == 0


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manual_is_true(page):
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(), re.S)
    assert blocks
    assert failures("\n".join(blocks), page) == 0


def test_the_example_notebook_runs_and_shows_players():
    notebook = nbformat.read(ROOT / "python/example.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    players = [it for it in shown if "<iframe" in it.get("text/html", "")]
    assert len(players) >= 3
    assert all("image/png" in it for it in players)
    assert any("<table" in it.get("text/html", "") for it in shown)


def test_a_patterns_text_stays_text_in_a_notebook():
    name = '"></iframe><b>&amp;'
    glider = Pattern("glider").with_notes(name=name)
    before, page, after = re.split(r'srcdoc="([^"]*)"', glider._repr_html_())
    assert "<b>" not in before + after
    assert "<img" in before
    assert f"<title>{html.escape(name, quote=False)}</title>" in html.unescape(page)


def test_what_a_page_cannot_play_is_shown_as_a_picture():
    for pattern in (Pattern("bosco"), Pattern("gosper")[2**40], Pattern("o!", "Unheard")):
        assert pattern._repr_html_().startswith("<img")
