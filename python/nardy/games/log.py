"""Games and matches as plain data: what readers make, and what pickles and JSON keep."""

from dataclasses import dataclass, field
from typing import NamedTuple

from nardy.board.rules import Rules
from nardy.board.situation import Situation
from nardy.games.moves import Move, Properties
from nardy.games.runs import Run
from nardy.games.state import GameState, opening_winner


class Offer(NamedTuple):
    """An offer to resign a single game (1), a gammon (2) or a backgammon (3)."""

    player: int
    size: int
    declined: bool = False
    after: int | None = None
    """How many actions came before it. An older file does not say, and then a decline cannot be taken back."""


@dataclass(eq=False, slots=True)
class GameLog:
    setting: Situation
    """The rules, the match's length, the score in seat order, and whether this is the Crawford game."""
    start: Situation | None = None
    comment: str = ""
    opener: int | None = None
    """Who won the opening throw, if no roll followed it."""
    moves: list[Move | Run] = field(default_factory=list)
    points: int = 0
    """What the winner scored."""
    damage: str = ""
    last: GameState | None = None
    """The state after the moves. If it is known, the moves are not made again until they are asked for."""
    offers: list[Offer] = field(default_factory=list)
    """The offers to resign, while the game goes on. All but the last were declined."""
    properties: Properties = ()
    opening_throws: list[tuple[int, int]] = field(default_factory=list)
    """Player 0's die and player 1's, ties included. It is empty if the record does not have them."""

    def before_opening(self) -> GameState:
        """The state before the deciding throw. Ties are counted, as the later dice depend on the number of throws."""
        ties = sum(first == second for first, second in self.opening_throws)
        return GameState.first(self.setting, self.start)._replace(throws=ties)

    @property
    def lone_throw_winner(self) -> int | None:
        """Who won an opening throw that was not also the first roll, if that is known."""
        if self.opener is not None or self.setting.rules.opening != "reroll":
            return self.opener
        return opening_winner(self.opening_throws[-1]) if self.opening_throws else None


class MatchLog(NamedTuple):
    length: int
    players: tuple[str, str]
    rules: Rules
    tags: dict[str, str]
    comment: str
    games: list[GameLog]
    forfeited_by: int | None = None


def setting_of(rules: Rules, length: int, score: tuple[int, int], crawford: bool) -> Situation:
    return Situation(score=score, match_length=length, crawford=crawford, rules=rules, seat=0)
