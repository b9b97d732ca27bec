"""The three things that can be rolled out: a position, the plays of a roll, and the cube action."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from nardy import _checks, _core
from nardy.engine import Engine
from nardy.errors import IllegalActionError, NardyError
from nardy.evaluation import Probabilities, cube_action
from nardy.position import Play
from nardy.rollouts.job import Candidate
from nardy.rollouts.options import Plan, RolloutOptions
from nardy.rollouts.results import CubeRollout, PlayRollout, RolloutResult, interval
from nardy.rollouts.runner import Runner, as_checkpointed
from nardy.situation import Situation

_SELECTION_PLIES = 2


def _possible(chances: list[float]) -> list[float]:
    """Variance reduction can leave a mean just outside what a probability can be."""
    if math.isnan(chances[0]):
        return chances
    win, gammon, backgammon, lose_gammon, lose_backgammon = (min(max(chance, 0.0), 1.0) for chance in chances)
    gammon, lose_gammon = min(gammon, win), min(lose_gammon, 1 - win)
    return [win, gammon, min(backgammon, gammon), lose_gammon, min(lose_backgammon, lose_gammon)]


def _result(runner: Runner, candidate: int, equity: tuple[float, float] | None = None) -> RolloutResult:
    """`equity` and its error replace the candidate's own."""
    state, job = runner.state, runner.job
    own_equity, *chances = state.estimates(candidate)
    mean, error = equity or own_equity
    return RolloutResult(
        *job.engine._valuer(job.situation)(_possible([chance for chance, _ in chances]), mean),
        error,
        interval(mean, error),
        Probabilities(*(spread for _, spread in chances)),
        state.sums.trials(candidate),
        job.seed,
        runner.status if candidate in state.active else "beaten",
    )


def _difference_fields(mean: float, error: float) -> dict[str, Any]:
    return {"difference": mean, "difference_error": error, "difference_interval": interval(mean, error)}


def roll_out_position(
    engine: Engine,
    situation: Situation,
    trials: int | None,
    progress: Callable[[RolloutResult], object] | None,
    options: RolloutOptions,
) -> RolloutResult:
    engine, plan = as_checkpointed(engine, Plan.of(trials, options))
    candidate = Candidate(situation.position, may_double=not plan.settings.opening)
    if situation.dice:
        play = engine.best_play(
            situation, plies=max(plan.settings.plies, _SELECTION_PLIES), cubeful=plan.settings.cubeful
        )
        candidate = Candidate(situation.after(play).position, played=True)
    runner = Runner(engine, situation, [candidate], plan)
    return runner.run(lambda: _result(runner, 0), progress)


def _named_plays(situation: Situation, dice: _checks.Dice, plays: Iterable[Play | str]) -> list[Play]:
    position, rules = situation.position, situation.rules
    named = [
        play if isinstance(play, Play) else position.parse_play(play, dice, rules)
        for play in ([plays] if isinstance(plays, str | Play) else plays)
    ]
    for play in set(named).difference(position.legal_plays(dice, rules)):
        raise IllegalActionError(f"{play} is not a legal play of {dice[0]}{dice[1]} here")
    _checks.whole_number("the number of plays", len(set(named)), 1, _core.MOST_CANDIDATES)
    return list(dict.fromkeys(named))


def roll_out_plays(
    engine: Engine,
    situation: Situation,
    top: int,
    plays: Iterable[Play | str] | None,
    trials: int | None,
    drop_beaten: bool,
    progress: Callable[[list[PlayRollout]], object] | None,
    options: RolloutOptions,
) -> list[PlayRollout]:
    assert situation.dice is not None
    engine, plan = as_checkpointed(engine, Plan.of(trials, options))
    top = _checks.whole_number("top", top, 1, _core.MOST_CANDIDATES)
    if plays is None:
        ranking = engine._rank(
            situation, situation.dice, _SELECTION_PLIES, cubeful=plan.settings.cubeful, least=top, top=top
        )
        chosen = [ranked.play for ranked in ranking] or [Play(situation.position, ())]
    else:
        chosen = _named_plays(situation, situation.dice, plays)
    candidates = [Candidate(play.result, played=True) for play in chosen]
    runner = Runner(engine, situation, candidates, plan, drop_beaten=_checks.flag("drop_beaten", drop_beaten))

    def report() -> list[PlayRollout]:
        leader, rows = runner.state.leader(), []
        for candidate, play in enumerate(chosen):
            difference = _difference_fields(*runner.state.difference(candidate, leader))
            rows.append(PlayRollout(**vars(_result(runner, candidate)), play=play, **difference))
        return sorted(rows, key=lambda row: (row.play is not chosen[leader], -row.difference))

    return runner.run(report, progress)


def roll_out_cube(
    engine: Engine,
    situation: Situation,
    trials: int | None,
    progress: Callable[[CubeRollout], object] | None,
    options: RolloutOptions,
) -> CubeRollout:
    engine, plan = as_checkpointed(engine, Plan.of(trials, options))
    situation = replace(situation, dice=None, double_offered=False)
    if not plan.settings.cubeful:
        raise NardyError("the cube action needs a cubeful rollout")
    if not situation.may_double:
        raise IllegalActionError("the cube is not available to the player on roll, so there is no action to roll out")
    candidates = [Candidate(situation.position, may_double=False), Candidate(situation.position, doubled=True)]
    runner = Runner(engine, situation, candidates, plan)

    def report() -> CubeRollout:
        state = runner.state
        kept, taken, difference = state.estimates(0)[0], state.estimates(1)[0], state.difference(1, 0)
        action = cube_action(situation, kept[0], taken[0], 1.0)
        if action.answer == "beaver":
            # The stake doubles, so the paired difference no longer applies and the two errors are added.
            taken = (2 * taken[0], 2 * taken[1])
            difference = (taken[0] - kept[0], difference[1] + taken[1] / 2)
            action = cube_action(situation, kept[0], taken[0], 1.0)
        return CubeRollout(
            **vars(_result(runner, 0, max(kept, min(taken, (1.0, 0.0))))),
            no_double=kept[0],
            double_take=taken[0],
            double_pass=1.0,
            action=action,
            no_double_error=kept[1],
            double_take_error=taken[1],
            **_difference_fields(*difference),
        )

    return runner.run(report, progress)
