"""The errors and warnings that nardy raises."""

from typing import Any


class NardyError(ValueError):
    """Bad input. The message names the cause for people, and may be reworded in a later release.

    Programs should go by the error's type, its `reason` and its `fields`.

    >>> try:
    ...     nardy.Situation(score=(7, 2), match_length=5)
    ... except nardy.NardyError as error:
    ...     print(error.reason, "-", error)
    match_over - a 5-point match is over at a score of 7-2
    """

    reason = "bad_input"
    """The cause as a short name for programs. The manual's page on errors lists them."""
    fields: dict[str, Any]
    """The details of the cause by name, such as the `point` that is closed."""

    def __init__(self, *args: object, reason: str | None = None, **fields: Any) -> None:
        super().__init__(*args)
        self.reason = reason or self.reason
        self.fields = fields


class IllegalActionError(NardyError):
    """The rules do not allow this play, double or other action now."""

    reason = "illegal_action"


class IllegalPlayError(IllegalActionError):
    """The checkers and the dice do not allow this play."""

    reason = "illegal_play"


class MalformedPlayError(NardyError):
    """The text is not a play in any position."""

    reason = "malformed_play"


class AmbiguousPlayError(NardyError):
    """The text fits several legal plays, which are in `fields["plays"]`."""

    reason = "ambiguous_play"


class RecordError(NardyError):
    """A match file cannot be read. The message begins with the file's name and the line."""

    reason = "bad_record"
    cause: str
    """The message without the file's name and the line."""
    line: int | None
    """The line that is at fault, counting from 1. It is None if no one line is."""

    def __init__(self, cause: str, line: int | None = None, source: str = "", **fields: Any) -> None:
        self.cause = cause
        self.line = line
        place = ", ".join(filter(None, [source, f"line {line}" if line else ""]))
        super().__init__(f"{place}: {cause}" if place else cause, **fields)


class RecordWarning(UserWarning):
    """A match file that was read has something odd in it, or a format cannot hold all of a match."""


class RolloutWarning(UserWarning):
    """Rollouts are doing less than was asked: they were stopped early, or they have no workers to run on."""
