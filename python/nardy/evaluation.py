"""What the engine says of a position, a play or the cube.

Chances and equities belong to the player on roll. Equities are per unit of the present cube; in a match they are
scaled so that a single win is +1 and a single loss -1.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from nardy._values import Value
from nardy.cube import CubeAction, name_action
from nardy.position import Play
from nardy.situation import Situation
from nardy.stakes import Stakes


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


def cubeless_equity(chances: Probabilities, cubeless: Stakes) -> float:
    def expected(values: tuple[float, ...], win: float, gammon: float, backgammon: float) -> float:
        return values[0] * (win - gammon) + values[1] * (gammon - backgammon) + values[2] * backgammon

    won = expected(cubeless.wins[0], chances.win, chances.win_gammon, chances.win_backgammon)
    return won - expected(cubeless.wins[1], chances.lose, chances.lose_gammon, chances.lose_backgammon)


def cube_action(situation: Situation, no_double: float, double_take: float, double_pass: float) -> CubeAction:
    if not situation.may_double:
        return CubeAction.NOT_AVAILABLE
    rules, cube = situation.rules, situation.cube
    beavers = rules.beavers and not situation.match_length and 4 * cube.value <= rules.max_cube
    return name_action(no_double, double_take, double_pass, owned=cube.owner == "mover", beavers=beavers)
