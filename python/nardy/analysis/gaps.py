"""How far a choice falls short of its best rival, and how surely."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nardy import _core
from nardy.analysis.evidence import RolledCube, RolledPlay
from nardy.analysis.results import Interval
from nardy.board.position import Play
from nardy.board.situation import Situation
from nardy.games.game import Game
from nardy.games.moves import Action
from nardy.rollouts.results import interval
from nardy.search.evaluation import CubeDecision, RankedPlay


class Gap(NamedTuple):
    rival: str
    """The best of the other choices."""
    size: float
    """The rival's equity less the choice's, which is negative when the choice is the better."""
    error: float = math.inf
    """The standard error of that, if it comes from a rollout."""

    @property
    def loss(self) -> float:
        return max(0.0, self.size)

    @property
    def loss_interval(self) -> Interval | None:
        low, high = interval(self.size, self.error)
        return (max(0.0, low), max(0.0, high)) if math.isfinite(self.error) else None


def play_gap(candidates: Sequence[RankedPlay], play: Play) -> Gap | None:
    """Gives None if the play is not among the candidates."""
    rank = next((rank for rank, ranked in enumerate(candidates) if ranked.play == play), None)
    if rank is None:
        return None
    best = candidates[0]
    # The best play is compared with the second best, and any other play with the best.
    lesser = candidates[rank or min(1, len(candidates) - 1)]
    # A play that was studied less deeply may show the higher equity.
    size = max(best.equity - lesser.equity, 0.0)
    error = lesser.difference_error if isinstance(lesser, RolledPlay) and lesser is not best else math.inf
    return Gap(str(best.play), size, error) if rank else Gap(str(lesser.play), -size, error)


def double_gap(cube: CubeDecision, *, doubled: bool) -> Gap:
    gain = min(cube.double_take, cube.double_pass) - cube.no_double
    error = math.inf
    if isinstance(cube, RolledCube):
        error = cube.difference_error if cube.double_take < cube.double_pass else cube.no_double_error
    return Gap("no double", -gain, error) if doubled else Gap("double", gain, error)


def answer_gap(cube: CubeDecision, answer: Action, *, by_doubler: bool = False) -> Gap:
    """The doubler answers a beaver. Nobody is asked to beaver a beaver."""
    factor = cube._beaver_factor
    taken = cube.double_take / factor * (1 if by_doubler else -1)
    # For each answer: its equity, and how many times that holds the equity of the take.
    answers = {Action.TAKE: (taken, 1), Action.PASS: (-cube.double_pass, 0)}
    if answer == Action.BEAVER or (factor > 1 and not by_doubler):
        answers[Action.BEAVER] = (_core.BEAVER_FACTOR * taken, _core.BEAVER_FACTOR)
    equity, takes = answers.pop(answer)
    rival = max(answers, key=lambda each: answers[each][0])
    error = cube.double_take_error / factor if isinstance(cube, RolledCube) else math.inf
    return Gap(rival.value, answers[rival][0] - equity, abs(answers[rival][1] - takes) * error)


def action_gap(game: Game, action: Action, cube_of: Callable[[Situation], CubeDecision]) -> Gap | None:
    """For an action of the player who must act. None if it is not allowed, or is no decision about the cube."""
    allowed = game.legal_actions
    if action not in allowed:
        return None
    if action in (Action.ROLL, Action.DOUBLE) and Action.DOUBLE in allowed:
        return double_gap(cube_of(game.situation), doubled=action == Action.DOUBLE)
    if action in (Action.TAKE, Action.PASS, Action.BEAVER):
        doubled = next(before for before, move in reversed(list(game.replay())) if move.action == Action.DOUBLE)
        return answer_gap(cube_of(doubled), action, by_doubler=game.player == doubled.seat)
    return None
