"""What the engine says of a position, a play or the cube.

Chances and equities belong to the player on roll. Equities are per unit of the present cube; in a match they are
scaled so that a single win is +1 and a single loss -1.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from nardy._support.language import ENGLISH, Language
from nardy._support.text import html_table
from nardy._values import Value
from nardy.board.cube import CubeAction
from nardy.board.position import Play
from nardy.search.cells import Cells, Tabled, chance_headings, cube_cells, cube_verdict, percents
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

    def _repr_html_(self) -> str:
        return html_table([row[1:] for row in ranking_cells([self])])


class Ranking(Tabled[RankedPlay]):
    def _repr_html_(self) -> str:
        return html_table(ranking_cells(self))


def ranking_cells(ranking: Sequence[RankedPlay], say: Language = ENGLISH) -> Cells:
    rows = [["", say("Play"), say("Plies"), say("Equity"), say("Loss"), *chance_headings(say)]]
    for rank, ranked in enumerate(ranking, 1):
        loss = f"{ranked.equity - ranking[0].equity:+.3f}" if rank > 1 else ""
        play, equity = say.play(str(ranked.play)), f"{ranked.equity:+.3f}"
        rows.append([str(rank), play, str(ranked.plies), equity, loss, *percents(ranked.probabilities)])
    return rows


@dataclass(frozen=True)
class CubeDecision(Evaluation):
    """`equity` is that of the right action. When the cube is not available, the three equities are equal."""

    no_double: float
    double_take: float
    """Allows for a beaver where that is legal and right."""
    double_pass: float
    action: CubeAction
    warning: str | None = field(default=None, kw_only=True)
    """This is set if the rules have no cube at all, as an XGID may say that by mistake."""

    def _repr_html_(self) -> str:
        chances = html_table([chance_headings(ENGLISH), percents(self.probabilities)])
        return html_table(decision_cells(self), self.warning or cube_verdict(self.action, ENGLISH)) + chances


def decision_cells(cube: CubeDecision, say: Language = ENGLISH) -> Cells:
    title = say("Cube action at {plies}-ply", plies=cube.plies)
    return cube_cells(title, (cube.no_double, cube.double_take, cube.double_pass), cube.equity, cube.action, 3, say)


def valued(
    chances: Iterable[float], equity: float, cubeless: Stakes
) -> tuple[Probabilities, float, float, float | None]:
    """The fields that every result begins with."""
    found = Probabilities(*chances)
    match_chance = cubeless.match.winning_chance(equity) if cubeless.match else None
    return found, equity, cubeless.terms.cubeless_equity(tuple(found)), match_chance
