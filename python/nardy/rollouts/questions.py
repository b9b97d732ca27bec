"""The three things that can be rolled out: a position, the plays of a roll, and the cube action."""

import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from nardy import _core
from nardy._support import checks
from nardy._support.files import has_content
from nardy._support.locks import sole_writer
from nardy.board.position import Play, named_plays
from nardy.board.situation import Situation, dice_to_play, why_no_double
from nardy.errors import IllegalActionError, NardyError
from nardy.rollouts import checkpoint
from nardy.rollouts.checkpoint import Checkpoint
from nardy.rollouts.job import Job, Kind
from nardy.rollouts.options import Plan, Settings
from nardy.rollouts.results import AnyRollout
from nardy.rollouts.resuming import OTHER_PLAY, resumed, why_no_more_trials
from nardy.rollouts.runner import Progress, Runner
from nardy.rollouts.state import State
from nardy.rollouts.summary import result_of
from nardy.search.searcher import Searcher

DEFAULT_TOP = 5
_SELECTION_PLIES = 2


class Question(NamedTuple):
    """What to roll out. The functions below make checked ones."""

    situation: Situation
    kind: Kind
    top: int = 0
    """How many of the search's best plays to compare, besides `plays`."""
    plays: Sequence[Play] = ()
    drop_beaten: bool = False
    revives: bool = False
    """Whether those of `plays` that a checkpoint has dropped come back."""


def of_position(situation: Situation) -> Question:
    return Question(situation, "position", top=1 if situation.dice else 0)


def of_plays(situation: Situation, top: int, plays: Iterable[Play | str] | None, *, drop_beaten: bool) -> Question:
    """`plays`, or else the `top` plays."""
    dice, drop_beaten = dice_to_play(situation), checks.flag("drop_beaten", drop_beaten)
    top = checks.whole_number("top", top, 1, _core.MOST_CANDIDATES)
    if plays is None:
        return Question(situation, "plays", top=top, drop_beaten=drop_beaten)
    named = named_plays(situation.position, plays, dice, situation.rules)
    checks.whole_number("the number of plays", len(named), 1, _core.MOST_CANDIDATES)
    return Question(situation, "plays", plays=named, drop_beaten=drop_beaten)


def of_cube(situation: Situation) -> Question:
    if not situation.may_double:
        raise IllegalActionError(
            f"the cube is not available, as {why_no_double(situation)}, so there is no action to roll out"
        )
    return Question(replace(situation, dice=None, double_offered=False), "cube")


class Asking(NamedTuple):
    """What a user wants of any situation: its cube action, or else the plays of its dice, or else its equity."""

    cube: bool = False
    top: int = DEFAULT_TOP
    plays: Iterable[Play | str] | None = None
    drop_beaten: bool = True

    def about(self, situation: Situation) -> Question:
        if self.cube:
            return of_cube(situation)
        if situation.dice or self.plays is not None:
            return of_plays(situation, self.top, self.plays, drop_beaten=self.drop_beaten)
        return of_position(situation)


def roll_out(searcher: Searcher, question: Question, plan: Plan, progress: Progress | None = None) -> AnyRollout:
    """A NardyError that comes when there is already a result has that in `fields["result"]`."""
    checks.callback("progress", progress)
    if question.kind == "cube" and not plan.settings.cubeful:
        raise NardyError("the cube action needs a cubeful rollout")
    path = plan.checkpoint
    with sole_writer(path) if path else nullcontext():
        saved = _saved(path, searcher, question, plan) if path and has_content(path) else None
        runner = _resume(*saved, question, plan) if saved else _begin(searcher, question, plan)
        return runner.run(progress)


def _saved(path: Path, searcher: Searcher, question: Question, plan: Plan) -> tuple[Checkpoint, State] | None:
    try:
        stored = checkpoint.load(path)
        return stored, resumed(stored, searcher, question.situation, question.kind, plan)
    except NardyError:
        if plan.force:
            return None
        raise


def _begin(searcher: Searcher, question: Question, plan: Plan) -> Runner:
    plays = _best_plays(searcher, question, plan.settings) if question.top else question.plays
    seed = int.from_bytes(os.urandom(8)) % 10**9 if plan.seed is None else plan.seed
    job = Job(searcher, question.situation, question.kind, tuple(plays), plan.settings, seed)
    return Runner(State.begun(job, question.top, drop_beaten=question.drop_beaten), plan)


def _resume(stored: Checkpoint, as_stored: State, question: Question, plan: Plan) -> Runner:
    searcher = as_stored.job.searcher
    objection = why_no_more_trials(stored, searcher)
    needs_search = min(question.top, _count_of_plays(question.situation)) > as_stored.top
    best = _best_plays(searcher, question, plan.settings) if needs_search and not objection else []
    state = as_stored.with_plays([*best, *question.plays], question.top)
    revived = _to_revive(state, question)
    state = replace(state, active=sorted([*state.active, *revived]), drop_beaten=question.drop_beaten)
    runner = Runner(state, plan, revived)
    if objection and (needs_search or runner.next_leg()):
        raise stored.refusal(objection, reason=OTHER_PLAY, result=result_of(as_stored))
    return runner


def _to_revive(state: State, question: Question) -> list[int]:
    dropped = {candidate: play for candidate, play in enumerate(state.job.plays) if candidate not in state.active}
    named = question.plays if question.revives else ()
    return [candidate for candidate, play in dropped.items() if play in named or not question.drop_beaten]


def _count_of_plays(situation: Situation) -> int:
    return len(situation.position.legal_plays(situation.dice, situation.rules)) if situation.dice else 0


def _best_plays(searcher: Searcher, question: Question, settings: Settings) -> list[Play]:
    """A blocked roll has one play, with no steps."""
    situation, top = question.situation, question.top
    dice, blocked = dice_to_play(situation), Play(situation.position, ())
    if question.kind == "position":
        plies = max(settings.plies, _SELECTION_PLIES)
        return [searcher.best_play(situation, dice, plies, cubeful=settings.cubeful) or blocked]
    ranking = searcher.hint(situation, dice, _SELECTION_PLIES, cubeful=settings.cubeful, least=top, top=top)
    return [ranked.play for ranked in ranking] or [blocked]
