"""What a game keeps of the situation that it starts from."""

from dataclasses import asdict
from typing import TypeVar

from nardy._support import checks
from nardy.board.rules import STANDARD, Rules, checked_rules
from nardy.board.situation import Situation
from nardy.diagram.diagram import from_seat
from nardy.errors import NardyError

T = TypeVar("T")


def _agreed(name: str, given: T | None, of_start: T | None) -> T | None:
    if given is not None and of_start is not None and given != of_start:
        raise NardyError(f"the start has {name}={of_start!r}, but the game would have {name}={given!r}")
    return of_start if given is None else given


def merged_with_start(
    start: Situation | None,
    rules: Rules | None,
    length: int | None,
    score: tuple[int, int] | None,
    crawford: bool | None,
) -> tuple[Rules, int, tuple[int, int] | None, bool | None]:
    """Fills in from `start` what the caller left as None, and raises NardyError where the two disagree.

    A bare position is a money game at 0-0 with the standard rules, so those values of a start ask for nothing.
    """
    if start is not None:
        checks.instance("start", start, Situation)
        rules = start.rules if rules is None else checked_rules(rules)
        for name, value in asdict(start.rules).items():
            if value != getattr(STANDARD, name):
                _agreed(name, getattr(rules, name), value)
        length = _agreed("match_length", length, start.match_length or None)
        if start.match_length or any(start.score):
            given_score = None if score is None else checks.pair("the score", score)
            score = _agreed("score", given_score, from_seat(start.score, start.seat))
            crawford = _agreed("crawford", crawford, start.crawford)
    return STANDARD if rules is None else rules, 0 if length is None else length, score, crawford
