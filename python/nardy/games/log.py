"""Games and matches as plain data: what readers make, and what pickles and JSON keep."""

from dataclasses import dataclass, field
from typing import NamedTuple

from nardy.board.rules import Rules
from nardy.board.situation import Situation
from nardy.games.moves import Move
from nardy.games.runs import Run
from nardy.games.state import State


class Offer(NamedTuple):
    """To resign a single game (1), a gammon (2) or a backgammon (3)."""

    player: int
    size: int
    declined: bool = False


@dataclass(eq=False, slots=True)
class GameLog:
    frame: Situation
    """As in State."""
    start: Situation | None = None
    comment: str = ""
    opener: int | None = None
    """Who won the opening throw, if no roll followed it."""
    moves: list[Move | Run] = field(default_factory=list)
    points: int = 0
    """What the winner scored."""
    damage: str = ""
    last: State | None = None
    """After the moves, if that is known: they are then not made again until they are asked for."""
    offer: Offer | None = None
    """The last one, while the game goes on."""


class MatchLog(NamedTuple):
    length: int
    players: tuple[str, str]
    rules: Rules
    tags: dict[str, str]
    comment: str
    games: list[GameLog]


def frame_of(rules: Rules, length: int, score: tuple[int, int], crawford: bool) -> Situation:
    return Situation(score=score, match_length=length, crawford=crawford, rules=rules, seat=0)
