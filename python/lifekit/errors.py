"""What can go wrong. Each error carries the message that the program would print."""


class Error(Exception):
    """The base of all of lifekit's errors."""


class InputError(Error, ValueError):
    """A pattern, a name or a value is not what it should be."""


class RuleError(InputError):
    """A rule cannot be run, or two patterns are under different rules."""


class LimitError(InputError):
    """The work would pass a limit on cells, coordinates, text or memory."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or folder is not there."""


class OverwriteError(FileError, FileExistsError):
    """A file was left as it is, since overwriting it would lose patterns."""


class TimeLimitError(Error, TimeoutError):
    """A search ran out of time before it had found or proved anything."""


class PatternWarning(UserWarning):
    """A pattern may not be what was meant, or a format could not hold all of it."""
