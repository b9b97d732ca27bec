"""The errors and warnings that nardy raises."""

from typing import Any


class NardyError(ValueError):
    """Bad input. The message names the cause for people, and `reason`, with its `fields`, for programs."""

    reason = "bad_input"

    def __init__(self, *args: object, reason: str | None = None, **fields: Any) -> None:
        super().__init__(*args)
        self.reason, self.fields = reason or self.reason, fields


class IllegalActionError(NardyError):
    """A play or other action that the rules do not allow now."""

    reason = "illegal_action"


class IllegalPlayError(IllegalActionError):
    """A play that the checkers and the dice do not allow."""

    reason = "illegal_play"


class MalformedPlayError(NardyError):
    """Text that is not a play in any position."""

    reason = "malformed_play"


class AmbiguousPlayError(NardyError):
    """Text that fits several legal plays."""

    reason = "ambiguous_play"


class RecordError(NardyError):
    """A match file that cannot be read. `line` counts from 1, and is None when no one line is at fault."""

    reason = "bad_record"

    def __init__(self, cause: str, line: int | None = None, source: str = "", **fields: Any) -> None:
        self.cause, self.line = cause, line
        place = ", ".join(filter(None, [source, f"line {line}" if line else ""]))
        super().__init__(f"{place}: {cause}" if place else cause, **fields)


class RecordWarning(UserWarning):
    """Something odd in a match file that was read, or something that a format could not hold."""
