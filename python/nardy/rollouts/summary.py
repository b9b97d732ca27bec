"""Turns a rollout's sums into its result. It needs no network and no search."""

import math
from typing import Any

from nardy import _core
from nardy.rollouts.job import DOUBLE_TAKE, NO_DOUBLE
from nardy.rollouts.results import AnyRollout, CubeRollout, PlayRollout, PlayRollouts, RolloutResult, interval
from nardy.rollouts.state import State
from nardy.search.evaluation import Probabilities, valued
from nardy.search.stakes import cube_action


def result_of(state: State) -> AnyRollout:
    if state.job.kind == "cube":
        return _cube_result(state)
    if state.job.kind == "plays":
        return _play_results(state)
    return _result(state, 0)


def _result(state: State, candidate: int, equity: tuple[float, float] | None = None) -> RolloutResult:
    """`equity` and its error replace the candidate's own."""
    job = state.job
    own_equity, *chances = state.estimates(candidate)
    mean, error = equity or own_equity
    return RolloutResult(
        *valued([chance for chance, _ in chances], mean, job.searcher.stakes(job.situation, cubeful=False)),
        standard_error=error,
        interval=interval(mean, error),
        probability_errors=Probabilities(*(spread for _, spread in chances)),
        trials=state.sums.trials(candidate),
        cut_trials=_cut_trials(state, candidate),
        seed=job.seed,
        status=state.status if candidate in state.active else "beaten",
    )


def _cut_trials(state: State, candidate: int) -> int:
    """Trials that the user asked to truncate do not count."""
    return 0 if state.job.settings.truncate else state.sums.cut_trials(candidate)


def _difference_fields(mean: float, error: float) -> dict[str, Any]:
    return {"difference": mean, "difference_error": error, "difference_interval": interval(mean, error)}


def _play_results(state: State) -> PlayRollouts:
    leader, rows = state.leader(), []
    for candidate, play in enumerate(state.job.plays):
        difference = _difference_fields(*state.difference(candidate, leader))
        rows.append(PlayRollout(**vars(_result(state, candidate)), play=play, **difference))
    best = rows.pop(leader)
    return PlayRollouts([best, *sorted(rows, key=lambda row: -row.difference if row.trials else math.inf)])


def _cube_result(state: State) -> CubeRollout:
    searcher, situation = state.job.searcher, state.job.situation
    kept, kept_error = state.estimates(NO_DOUBLE)[0]
    branch = _result(state, DOUBLE_TAKE)
    taken, taken_error = branch.equity, branch.standard_error
    difference, difference_error = state.difference(DOUBLE_TAKE, NO_DOUBLE)
    if searcher.stakes(situation, cubeful=True).for_core.is_beavered(taken, 0):
        taken, taken_error = _core.BEAVER_FACTOR * taken, _core.BEAVER_FACTOR * taken_error
        # The paired difference covers the stake of a take, and the error of the rest is added to it.
        difference, difference_error = taken - kept, difference_error + (taken_error - branch.standard_error)
    best = max((kept, kept_error), min((taken, taken_error), (1.0, 0.0)))
    shared = vars(_result(state, NO_DOUBLE, best))
    shared["cut_trials"] = max(shared["cut_trials"], branch.cut_trials)
    return CubeRollout(
        **shared,
        no_double=kept,
        double_take=taken,
        double_pass=1.0,
        action=cube_action(situation, searcher.table, kept, taken, 1.0) if state.trials else None,
        no_double_error=kept_error,
        double_take_error=taken_error,
        **_difference_fields(difference, difference_error),
        double_take_probabilities=branch.probabilities,
        double_take_probability_errors=branch.probability_errors,
    )
