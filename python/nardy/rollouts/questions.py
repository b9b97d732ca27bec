"""The three things that can be rolled out: a position, the plays of a roll, and the cube action."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from nardy import _core
from nardy._support import checks
from nardy.board.position import Play, named_plays
from nardy.board.situation import Situation, dice_to_play, why_no_double
from nardy.errors import IllegalActionError, NardyError
from nardy.rollouts.job import Candidate
from nardy.rollouts.options import Plan
from nardy.rollouts.results import AnyRollout, CubeRollout, PlayRollout, RolloutResult, interval
from nardy.rollouts.runner import Runner, as_checkpointed
from nardy.search.evaluation import Probabilities, valued
from nardy.search.searcher import Searcher
from nardy.search.stakes import cube_action

_SELECTION_PLIES = 2


class Question(NamedTuple):
    """What to roll out: the cube action or else, if there are dice, `plays` or the `top` plays."""

    cube: bool = False
    top: int = 5
    plays: Iterable[Play | str] | None = None
    drop_beaten: bool = True


def roll_out(
    searcher: Searcher,
    situation: Situation,
    question: Question,
    plan: Plan,
    progress: Callable[[AnyRollout], object] | None = None,
) -> RolloutResult | tuple[PlayRollout, ...]:
    if question.cube:
        return roll_out_cube(searcher, situation, plan, progress)
    if situation.dice:
        return tuple(roll_out_plays(searcher, situation, question, plan, progress))
    return roll_out_position(searcher, situation, plan, progress)


def _result(runner: Runner, candidate: int, equity: tuple[float, float] | None = None) -> RolloutResult:
    """`equity` and its error replace the candidate's own."""
    state, job = runner.state, runner.job
    own_equity, *chances = state.estimates(candidate)
    mean, error = equity or own_equity
    return RolloutResult(
        *valued([chance for chance, _ in chances], mean, job.searcher.stakes(job.situation, cubeful=False)),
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
    searcher: Searcher, situation: Situation, plan: Plan, progress: Callable[[RolloutResult], object] | None
) -> RolloutResult:
    searcher = as_checkpointed(searcher, plan)
    candidate = Candidate(situation.position, may_double=not plan.settings.opening)
    if situation.dice:
        plies = max(plan.settings.plies, _SELECTION_PLIES)
        play = searcher.best_play(situation, situation.dice, plies, cubeful=plan.settings.cubeful)
        candidate = Candidate(situation.after(play).position, played=True)
    runner = Runner(searcher, situation, [candidate], plan)
    return runner.run(lambda: _result(runner, 0), progress)


def roll_out_plays(
    searcher: Searcher,
    situation: Situation,
    question: Question,
    plan: Plan,
    progress: Callable[[list[PlayRollout]], object] | None,
) -> list[PlayRollout]:
    searcher, dice = as_checkpointed(searcher, plan), dice_to_play(situation)
    top = checks.whole_number("top", question.top, 1, _core.MOST_CANDIDATES)
    if question.plays is None:
        ranking = searcher.hint(situation, dice, _SELECTION_PLIES, cubeful=plan.settings.cubeful, least=top, top=top)
        chosen = [ranked.play for ranked in ranking] or [Play(situation.position, ())]
    else:
        chosen = named_plays(situation.position, question.plays, dice, situation.rules)
        checks.whole_number("the number of plays", len(chosen), 1, _core.MOST_CANDIDATES)
    candidates = [Candidate(play.result, played=True) for play in chosen]
    runner = Runner(searcher, situation, candidates, plan, drop_beaten=checks.flag("drop_beaten", question.drop_beaten))

    def report() -> list[PlayRollout]:
        leader, rows = runner.state.leader(), []
        for candidate, play in enumerate(chosen):
            difference = _difference_fields(*runner.state.difference(candidate, leader))
            rows.append(PlayRollout(**vars(_result(runner, candidate)), play=play, **difference))
        return sorted(rows, key=lambda row: (row.play is not chosen[leader], -row.difference))

    return runner.run(report, progress)


def roll_out_cube(
    searcher: Searcher, situation: Situation, plan: Plan, progress: Callable[[CubeRollout], object] | None
) -> CubeRollout:
    searcher, situation = as_checkpointed(searcher, plan), replace(situation, dice=None, double_offered=False)
    if not plan.settings.cubeful:
        raise NardyError("the cube action needs a cubeful rollout")
    if not situation.may_double:
        raise IllegalActionError(
            f"the cube is not available, as {why_no_double(situation)}, so there is no action to roll out"
        )
    candidates = [Candidate(situation.position, may_double=False), Candidate(situation.position, doubled=True)]
    runner = Runner(searcher, situation, candidates, plan)

    def report() -> CubeRollout:
        state = runner.state
        kept, taken, difference = state.estimates(0)[0], state.estimates(1)[0], state.difference(1, 0)
        if searcher.stakes(situation, cubeful=True).for_core.is_beavered(taken[0], 0):
            # The paired difference covers the stake of a take, and the error of the rest is added to it.
            beavered = (_core.BEAVER_FACTOR * taken[0], _core.BEAVER_FACTOR * taken[1])
            taken, difference = beavered, (beavered[0] - kept[0], difference[1] + (beavered[1] - taken[1]))
        return CubeRollout(
            **vars(_result(runner, 0, max(kept, min(taken, (1.0, 0.0))))),
            no_double=kept[0],
            double_take=taken[0],
            double_pass=1.0,
            action=cube_action(situation, searcher.table, kept[0], taken[0], 1.0),
            no_double_error=kept[1],
            double_take_error=taken[1],
            **_difference_fields(*difference),
        )

    return runner.run(report, progress)
