"""What .mat and .sgf files cannot hold."""

from collections.abc import Iterator

from nardy.errors import NardyError
from nardy.formats.notation import OFF, Step
from nardy.match import Match
from nardy.position import Play
from nardy.rules import STANDARD


def lost_rules(match: Match, *also: str) -> Iterator[str]:
    """The house rules, and the options named in `also`, where they are not standard."""
    for name in ("opening", "hit_and_hide", "backgammon", *also):
        if getattr(match.rules, name) != getattr(STANDARD, name):
            yield f"the rule {name}={getattr(match.rules, name)!r}"


def written_steps(play: Play) -> tuple[Step, ...]:
    """Raises NardyError for an illegal play that steps cannot describe."""
    if any(start == OFF for start, _ in play.steps) or Play(play.position, play.steps).result != play.result:
        raise NardyError("an illegal play changes the board in a way that only .json can hold")
    return play.steps
