"""What the engine says of a position, a play or the cube.

Chances and equities belong to the player on roll. Equities are per unit of the present cube; in a match they are
scaled so that a single win is +1 and a single loss -1.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nardy._values import Value
from nardy.board.cube import CubeAction
from nardy.board.position import Play
from nardy.search.stakes import Stakes


@dataclass(frozen=True)
class Probabilities(Value):
    """Cumulative chances: `win` includes `win_gammon`, which includes `win_backgammon`."""

    win: float
    win_gammon: float
    win_backgammon: float
    lose_gammon: float
    lose_backgammon: float

    @property
    def lose(self) -> float:
        return 1 - self.win

    def __iter__(self) -> Iterator[float]:
        return iter((self.win, self.win_gammon, self.win_backgammon, self.lose_gammon, self.lose_backgammon))


@dataclass(frozen=True)
class Evaluation(Value):
    probabilities: Probabilities
    equity: float
    cubeless_equity: float
    match_winning_chance: float | None
    """None for money."""
    plies: int


@dataclass(frozen=True)
class RankedPlay(Evaluation):
    """A play, with its value for the player who makes it."""

    play: Play


@dataclass(frozen=True)
class CubeDecision(Evaluation):
    """`equity` is that of the right action. When the cube is not available, the three equities are equal."""

    no_double: float
    double_take: float
    """Allows for a beaver where that is legal and right."""
    double_pass: float
    action: CubeAction


def valued(
    chances: Iterable[float], equity: float, cubeless: Stakes
) -> tuple[Probabilities, float, float, float | None]:
    """The fields that every result begins with."""
    found = Probabilities(*chances)
    match_chance = cubeless.match.winning_chance(equity) if cubeless.match else None
    return found, equity, cubeless.terms.cubeless_equity(tuple(found)), match_chance
