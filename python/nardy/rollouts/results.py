"""What rollouts report. Intervals are 95% ones. With no trials a mean is NaN, and with one its error is infinite."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from nardy._values import Value
from nardy.board.cube import CubeAction
from nardy.board.position import Play
from nardy.board.situation import Situation
from nardy.search.evaluation import Probabilities

Status = Literal["running", "finished", "precise", "out of time", "cancelled", "beaten"]


def margin(standard_error: float) -> float:
    """Half the width of an interval."""
    return 1.96 * standard_error


def interval(mean: float, standard_error: float) -> tuple[float, float]:
    return mean - margin(standard_error), mean + margin(standard_error)


@dataclass(frozen=True)
class RolloutResult(Value):
    probabilities: Probabilities
    equity: float
    cubeless_equity: float
    match_winning_chance: float | None
    standard_error: float
    interval: tuple[float, float]
    probability_errors: Probabilities
    """The standard error of each probability."""
    trials: int
    seed: int
    status: Status
    """Why it got no more trials."""


@dataclass(frozen=True)
class PlayRollout(RolloutResult):
    """One candidate, for the player who makes it."""

    play: Play
    difference: float
    """Its equity less the best play's, over the trials that they shared."""
    difference_error: float
    difference_interval: tuple[float, float]


@dataclass(frozen=True)
class CubeRollout(RolloutResult):
    """`equity` is that of the right action, and the probabilities are those of no double."""

    no_double: float
    double_take: float
    double_pass: float
    action: CubeAction
    no_double_error: float
    double_take_error: float
    difference: float
    """Double/take less no double."""
    difference_error: float
    difference_interval: tuple[float, float]


AnyRollout = RolloutResult | Sequence[PlayRollout]


@dataclass(frozen=True)
class BatchRow(Value):
    """One of many situations, with either its result or the cause of its failure."""

    line: int
    """Its line in the file, or its place among the situations, counting from 1."""
    id: str
    situation: Situation | None = None
    result: RolloutResult | tuple[PlayRollout, ...] | None = None
    error: str | None = None
