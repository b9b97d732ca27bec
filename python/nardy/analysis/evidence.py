"""What a search, a rollout or another program found at each turn. All else in an analysis follows from it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from nardy import _core
from nardy._values import Value
from nardy.analysis.turns import Place
from nardy.board.position import Play
from nardy.board.situation import Situation
from nardy.search.evaluation import CubeDecision, Probabilities, RankedPlay, valued
from nardy.search.match_equity import MatchEquityTable
from nardy.search.stakes import cube_action, stakes_of

OURS = "nardy"
ROLLOUT = "rollout"


@dataclass(frozen=True, kw_only=True)
class Rolled(Value):
    """Errors are standard errors, and infinite where a file does not give them. `plies` is the trials' depth."""

    method: str = ROLLOUT
    """Or one of eXtreme Gammon's short rollouts, such as "XG Roller+"."""
    trials: int = 0
    """0 if that is not known."""
    difference_error: float = math.inf
    """Of a play's equity less the best play's, or of double/take less no double."""
    probability_errors: Probabilities | None = None


@dataclass(frozen=True, kw_only=True)
class RolledPlay(Rolled, RankedPlay):
    """A candidate whose values come from a rollout."""

    standard_error: float = math.inf


@dataclass(frozen=True, kw_only=True)
class RolledCube(Rolled, CubeDecision):
    """A cube action whose values come from a rollout."""

    no_double_error: float = math.inf
    double_take_error: float = math.inf


class Evidence(NamedTuple):
    candidates: tuple[RankedPlay, ...] = ()
    cube: CubeDecision | None = None
    luck: float | None = None


class Findings(NamedTuple):
    analyser: str
    plies: int
    table: MatchEquityTable | None
    evidence: dict[Place, Evidence]


def beaver_factor(cube: CubeDecision) -> int:
    """What `double_take` has been multiplied by."""
    return _core.BEAVER_FACTOR if cube.action.answer == "beaver" else 1


def plain_take(cube: CubeDecision) -> float:
    """The doubler's equity if nobody beavers, which is what files store."""
    return cube.double_take / beaver_factor(cube)


class Valuer(NamedTuple):
    """Makes whole results from the few numbers that a file keeps. `rolled` are the fields of a rolled-out one."""

    situation: Situation
    table: MatchEquityTable | None = None

    def play(self, play: Play, chances: Iterable[float], equity: float, plies: int, **rolled: Any) -> RankedPlay:
        return (RolledPlay if rolled else RankedPlay)(*self._valued(chances, equity), plies, play, **rolled)

    def cube(self, chances: Iterable[float], kept: float, taken: float, plies: int, **rolled: Any) -> CubeDecision:
        """`taken` is the plain take."""
        equities = (kept, taken, 1.0) if self.situation.may_double else (kept, kept, kept)
        action = cube_action(self.situation, self.table, *equities)
        if action.answer == "beaver":
            equities = (kept, _core.BEAVER_FACTOR * taken, 1.0)
            action = cube_action(self.situation, self.table, *equities)
        value = self._valued(chances, max(kept, min(equities[1:])))
        return (RolledCube if rolled else CubeDecision)(*value, plies, *equities, action, **rolled)

    def _valued(self, chances: Iterable[float], equity: float) -> tuple[Probabilities, float, float, float | None]:
        return valued(chances, equity, stakes_of(self.situation, self.table, cubeful=False))
