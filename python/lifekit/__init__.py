"""Read, run, identify, build and draw Game of Life patterns.

>>> glider = Pattern("glider")
>>> glider.period, glider.displacement
(4, (1, 1))
>>> print((glider + Pattern("block")(6, 8)).identify())
dies out after 19 generations
"""

from lifekit._lifekit import (
    Pattern,
    Patterns,
    Solutions,
    __version__,
    collide,
    read,
    search,
    set_limits,
    solve,
    sweep,
    write,
)
from lifekit.errors import (
    Error,
    FileError,
    InputError,
    LimitError,
    MissingFileError,
    OverwriteError,
    PatternWarning,
    RuleError,
    TimeLimitError,
)
from lifekit.records import Census, Comparison, Match, Signal, Signals, Synthesis, Verdict

__all__ = [
    "Census",
    "Comparison",
    "Error",
    "FileError",
    "InputError",
    "LimitError",
    "Match",
    "MissingFileError",
    "OverwriteError",
    "Pattern",
    "PatternWarning",
    "Patterns",
    "RuleError",
    "Signal",
    "Signals",
    "Solutions",
    "Synthesis",
    "TimeLimitError",
    "Verdict",
    "__version__",
    "collide",
    "read",
    "search",
    "set_limits",
    "solve",
    "sweep",
    "write",
]
