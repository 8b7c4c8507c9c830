"""Results. Their attributes are the keys of the program's JSON, and are None where it leaves a key out."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, ClassVar

from lifekit._notebook import table

_MOST_SHOWN = 12


def _words(value: object) -> str:
    """A value in a line, of which a long list or table gives only its start."""
    if isinstance(value, Mapping):
        return _words([f"{count} x {key}" for key, count in value.items()])
    if isinstance(value, list):
        more = [f"and {len(value) - _MOST_SHOWN} more"] if len(value) > _MOST_SHOWN else []
        return ", ".join([*map(str, value[:_MOST_SHOWN]), *more])
    return f"{value:.4g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True, repr=False)
class Record:
    """The base of all results."""

    # The attributes that its repr and its table show, if not all of them.
    _SHOWN: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def _from_json(cls, objects: list[str]) -> "Record":
        # The key `from` is a keyword in Python.
        values = {key: value for text in objects for key, value in json.loads(text).items()}
        return cls(**{it.name: values[key] for it in fields(cls) if (key := it.name.rstrip("_")) in values})

    def to_dict(self) -> dict[str, Any]:
        """The attributes that have a value, as for JSON or a row of a data frame."""
        return {key.rstrip("_"): value for key, value in asdict(self).items() if value is not None}

    def _shown(self) -> dict[str, Any]:
        names = self._SHOWN or [it.name for it in fields(self) if it.name != "text"]
        return {name: value for name in names if (value := getattr(self, name)) not in (None, [])}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={it!r}' for key, it in self._shown().items())})"

    def __str__(self) -> str:
        return getattr(self, "text", None) or repr(self)

    def _repr_html_(self) -> str:
        rows = {key: _words(value) for key, value in self._shown().items()}
        return table(getattr(self, "text", type(self).__name__), rows)


@dataclass(frozen=True, repr=False)
class Verdict(Record):
    """What a pattern is or becomes. `str` gives it in a few words."""

    _SHOWN = (
        *("kind", "known_as", "settles_at", "period", "speed", "heat", "apgcode"),
        *("final_population", "census", "emits", "growth"),
    )

    text: str
    kind: str
    searched: int
    rule: str
    generation: int
    population: int
    width: int
    height: int
    x: int | None = None
    y: int | None = None
    name: str | None = None
    author: str | None = None
    comments: list[str] | None = None
    settles_at: int | None = None
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    speed: str | None = None
    mod: int | None = None
    heat: float | None = None
    min_population: int | None = None
    max_population: int | None = None
    cycle_width: int | None = None
    cycle_height: int | None = None
    rotor: int | None = None
    stator: int | None = None
    volatility: float | None = None
    strict_volatility: float | None = None
    temperature: float | None = None
    apgcode: str | None = None
    symmetry: str | None = None
    min_rule: str | None = None
    max_rule: str | None = None
    known_as: str | None = None
    final_population: int | None = None
    census: dict[str, int] | None = None
    groups: dict[str, int] | None = None
    emits: list[str] | None = None
    emits_per_period: dict[str, int] | None = None
    stream_period: int | None = None
    streams: list[dict[str, Any]] | None = None
    gun_min_population: int | None = None
    gun_max_population: int | None = None
    gun_width: int | None = None
    gun_height: int | None = None
    growth: str | None = None
    growth_searched: int | None = None

    @property
    def displacement(self) -> tuple[int, int] | None:
        """`dx` and `dy` as a pair."""
        return None if self.dx is None or self.dy is None else (self.dx, self.dy)


@dataclass(frozen=True, repr=False)
class Match(Record):
    """A place where a needle is: its box, and how the needle is advanced, turned and flipped there."""

    x: int
    y: int
    width: int
    height: int
    generations: int
    rotate: int | None = None
    flip: str | None = None


@dataclass(frozen=True, repr=False)
class Comparison(Record):
    """Whether two patterns are "identical", the "same" object or "different", and the steps between them."""

    verdict: str
    but_for: list[str] | None = None
    from_: str | None = None
    generations: int | None = None
    rotate: int | None = None
    flip: str | None = None
    translate: list[int] | None = None

    def __bool__(self) -> bool:
        return self.verdict != "different"


@dataclass(frozen=True, repr=False)
class Synthesis(Record):
    """The gliders of a synthesis, what else it is given, and whether they can come from far away."""

    gliders: int
    rewindable: bool
    given: dict[str, int] | None = None
    obstacle: str | None = None


@dataclass(frozen=True, repr=False)
class Signal(Record):
    """A spaceship or a Herschel that goes into a circuit or comes out of it."""

    object: str
    direction: str
    lane: int
    generation: int


@dataclass(frozen=True, repr=False)
class Signals(Record):
    """What a circuit does. `str` gives it in a sentence."""

    text: str
    inputs: list[Signal]
    outputs: list[Signal]
    restored: bool
    repeat_time: int | None = None
    colour: str | None = None
    conduit: str | None = None

    def __post_init__(self) -> None:
        for signals in (self.inputs, self.outputs):
            signals[:] = [Signal(**it) if isinstance(it, dict) else it for it in signals]


@dataclass(frozen=True, repr=False)
class Census(Record, Mapping[str, int]):
    """What a soup search found. It maps each apgcode to its count, the commonest first."""

    _SHOWN = ("rule", "symmetry", "soups", "census")

    rule: str
    symmetry: str
    soups: int
    ranges: list[dict[str, Any]]
    census: dict[str, int]
    samples: dict[str, list[str]]
    longest: list[dict[str, Any]]
    unsettled: int = 0
    unsettled_soups: list[str] = field(default_factory=list)

    def __getitem__(self, code: str) -> int:
        return self.census[code]

    def __iter__(self) -> Iterator[str]:
        return iter(self.census)

    def __len__(self) -> int:
        return len(self.census)
