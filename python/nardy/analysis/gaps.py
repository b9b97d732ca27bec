"""How far a choice falls short of its best rival, and how surely."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from nardy import _core
from nardy.analysis.evidence import RolledCube, RolledPlay, beaver_factor
from nardy.analysis.results import Interval
from nardy.board.position import Play
from nardy.games.moves import Action
from nardy.rollouts.results import interval
from nardy.search.evaluation import CubeDecision, RankedPlay


class Gap(NamedTuple):
    rival: str
    size: float
    """Negative when the choice is the better."""
    error: float = math.inf
    """A rollout's standard error."""

    @property
    def loss(self) -> float:
        return max(0.0, self.size)

    @property
    def loss_interval(self) -> Interval | None:
        low, high = interval(self.size, self.error)
        return (max(0.0, low), max(0.0, high)) if math.isfinite(self.error) else None


def play_gap(candidates: Sequence[RankedPlay], play: Play) -> Gap | None:
    """None if the play is not among them."""
    rank = next((rank for rank, ranked in enumerate(candidates) if ranked.play == play), None)
    if rank is None:
        return None
    best, lesser = candidates[0], candidates[rank or min(1, len(candidates) - 1)]
    # A play that was studied less deeply may show the higher equity.
    size = max(best.equity - lesser.equity, 0.0)
    error = lesser.difference_error if isinstance(lesser, RolledPlay) and lesser is not best else math.inf
    return Gap(str(best.play), size, error) if rank else Gap(str(lesser.play), -size, error)


def double_gap(cube: CubeDecision, *, doubled: bool) -> Gap:
    gain, error = min(cube.double_take, cube.double_pass) - cube.no_double, math.inf
    if isinstance(cube, RolledCube):
        error = cube.difference_error if cube.double_take < cube.double_pass else cube.no_double_error
    return Gap("no double", -gain, error) if doubled else Gap("double", gain, error)


def answer_gap(cube: CubeDecision, answer: Action, *, by_doubler: bool = False) -> Gap:
    """The doubler answers a beaver. Nobody is asked to beaver a beaver."""
    factor = beaver_factor(cube)
    taken = cube.double_take / factor * (1 if by_doubler else -1)
    # For each answer: its equity, and how many times that holds the equity of the take.
    answers = {Action.TAKE: (taken, 1), Action.PASS: (-cube.double_pass, 0)}
    if answer == Action.BEAVER or (factor > 1 and not by_doubler):
        answers[Action.BEAVER] = (_core.BEAVER_FACTOR * taken, _core.BEAVER_FACTOR)
    equity, takes = answers.pop(answer)
    rival = max(answers, key=lambda each: answers[each][0])
    error = cube.double_take_error / factor if isinstance(cube, RolledCube) else math.inf
    return Gap(rival.value, answers[rival][0] - equity, abs(answers[rival][1] - takes) * error)
