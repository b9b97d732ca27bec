"""What .mat and .sgf files cannot hold, or hold differently."""

import re
from collections.abc import Iterator
from contextlib import suppress

from nardy.board.position import Play
from nardy.diagram.notation import OFF, Step
from nardy.errors import NardyError
from nardy.games.game import Game
from nardy.games.match import Match
from nardy.games.moves import Properties


def kept_by_json_alone(match: Match) -> Iterator[str]:
    if match.forfeited_by is not None:
        yield "that the match was forfeited"
    if any(game.damage for game in match.games):
        yield "which games are damaged, so those will read as resigned or unfinished"


def properties_of(game: Game) -> list[Properties]:
    """The SGF properties that the game keeps, and then those of each move."""
    return [game.properties, *(move.properties for move in game.moves)]


def iso_date(tags: dict[str, str]) -> str:
    """Gives the date as YYYY-MM-DD. It is empty unless the tag begins with the year, as other orders are ambiguous."""
    date = re.fullmatch(r"\s*([0-9]{4})[-./]([0-9]{1,2})[-./]([0-9]{1,2})\s*", tags.get("EventDate", ""))
    return "-".join(part.zfill(2) for part in date.groups()) if date else ""


def dated(tags: dict[str, str], separator: str) -> dict[str, str]:
    """The tags, with the date written as the format wants it."""
    return tags | {"EventDate": date.replace("-", separator)} if (date := iso_date(tags)) else tags


def written_steps(play: Play) -> tuple[Step, ...]:
    """Raises NardyError for an illegal play that steps cannot describe."""
    with suppress(NardyError):
        if all(start != OFF for start, _ in play.steps) and Play(play.position, play.steps).result == play.result:
            return play.steps
    raise NardyError("an illegal play changes the board in a way that only .json can hold")
