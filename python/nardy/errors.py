"""The errors and warnings that nardy raises."""


class NardyError(ValueError):
    """Bad input. The message names the cause."""


class IllegalActionError(NardyError):
    """A play or other action that the rules do not allow now."""


class RecordError(NardyError):
    """A match file that cannot be read. `line` counts from 1, and is None when no one line is at fault."""

    def __init__(self, cause: str, line: int | None = None, source: str = "") -> None:
        self.cause, self.line = cause, line
        place = ", ".join(filter(None, [source, f"line {line}" if line else ""]))
        super().__init__(f"{place}: {cause}" if place else cause)


class RecordWarning(UserWarning):
    """Something odd in a match file that was read, or something that a format could not hold."""
