"""Rolls out the mistakes of an analysis."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from nardy._support import checks
from nardy._support.files import PathLike, make_folder
from nardy._support.progress import Progress
from nardy.analysis import ratings
from nardy.analysis.evidence import OURS, Evidence, Rolled, RolledCube, RolledPlay
from nardy.analysis.gaps import Gap, answer_gap, double_gap, play_gap
from nardy.analysis.results import MatchAnalysis
from nardy.analysis.turns import Turn
from nardy.analysis.verdicts import conclude, grounds
from nardy.board.position import Play
from nardy.errors import NardyError
from nardy.games.moves import Action
from nardy.rollouts import questions
from nardy.rollouts.checkpoint import digest
from nardy.rollouts.options import Plan
from nardy.rollouts.results import CubeRollout, PlayRollout
from nardy.rollouts.resuming import OTHER_PLAY
from nardy.rollouts.state import next_review
from nardy.search.evaluation import CubeDecision
from nardy.search.searcher import Searcher

if TYPE_CHECKING:
    from threading import Event

MOST_TRIALS = 5184
_RIVALS = 3
# A 99% interval, as a rollout is looked at several times.
_SURE_ERRORS = 2.58


class Budget(NamedTuple):
    """The mistakes to roll out, and for how long. `plan.seconds` is for all of them, and `plan.checkpoint` a folder."""

    over: float
    plan: Plan

    @classmethod
    def of(
        cls, over: float | None, trials: int | None, seconds: float | None, seed: int | None,
        checkpoint: PathLike | None, cancel: "Event | None",
    ) -> Self | None:  # fmt: skip
        if over is None:
            for name, value in {"trials": trials, "seconds": seconds, "seed": seed, "checkpoint": checkpoint}.items():
                if value is not None:
                    raise checks.refusal(name, value, "left out unless mistakes are rolled out")
            return None
        over = 0.0 if over == 0 else checks.positive_number("the loss to roll out", over)
        trials = MOST_TRIALS if trials is None else trials
        return cls(
            over, Plan.of(trials, {"seconds": seconds, "seed": seed, "checkpoint": checkpoint, "cancel": cancel})
        )


class Deepened(NamedTuple):
    analysis: MatchAnalysis
    rolled: int
    """How many mistakes have a rollout now that they did not have, or a longer one."""
    wanted: int


def _is_clear(gaps: list[Gap]) -> bool:
    """Whether more trials are unlikely to change a mark."""
    return all(len({ratings.mark(gap.size + sign * _SURE_ERRORS * gap.error) for sign in (-1, 1)}) == 1 for gap in gaps)


def _shared_fields(result: PlayRollout | CubeRollout, kind: type[Rolled]) -> dict[str, Any]:
    return {name: value for name, value in vars(result).items() if name in vars(kind)["__dataclass_fields__"]}


class _Outcome(NamedTuple):
    evidence: Evidence
    failure: NardyError | None = None
    """What ended the rollout early."""


def _rolled(searcher: Searcher, question: questions.Question, plan: Plan, read: Callable[[Any], Evidence]) -> _Outcome:
    try:
        return _Outcome(read(questions.roll_out(searcher, question, plan)))
    except NardyError as error:
        if "result" not in error.fields:
            raise
        return _Outcome(read(error.fields["result"]), error)


class _Doubt(NamedTuple):
    """A turn's play, or with None its cube action."""

    turn: Turn
    play: Play | None

    def gaps(self, evidence: Evidence) -> list[Gap]:
        move, cube = self.turn.move, evidence.cube
        if self.play is not None:
            gap = play_gap(evidence.candidates, self.play)
            return [gap] if gap and len(evidence.candidates) > 1 else []
        if cube is None or not self.turn.situation.may_double:
            return []
        answers = [
            answer_gap(cube, each.action, by_doubler=each.player == move.player) for _, each in self.turn.answers
        ]
        return [double_gap(cube, doubled=move.action == Action.DOUBLE), *answers]

    def trials(self, evidence: Evidence) -> int:
        studied: list[Any] = (
            [each for each in evidence.candidates if each.play == self.play] if self.play else [evidence.cube]
        )
        return studied[0].trials if studied and isinstance(studied[0], Rolled) else 0

    def roll_out(self, searcher: Searcher, evidence: Evidence, plan: Plan) -> _Outcome:
        situation, plies = self.turn.situation, plan.settings.plies
        if self.play is None:

            def with_cube(result: CubeRollout) -> Evidence:
                if result.action is None:
                    return evidence
                cube: CubeDecision = RolledCube(plies=plies, **_shared_fields(result, RolledCube))
                return evidence._replace(cube=cube)

            plan = self._own_plan(plan, self.turn.before_roll.xgid, with_cube)
            return _rolled(searcher, questions.of_cube(situation), plan, with_cube)

        rivals = [ranked.play for ranked in evidence.candidates if ranked.play != self.play][:_RIVALS]
        plays = sorted([self.play, *rivals], key=lambda play: play.result.id)  # The order names the checkpoint.

        def with_plays(results: list[PlayRollout]) -> Evidence:
            rolled = [RolledPlay(plies=plies, **_shared_fields(result, RolledPlay)) for result in results]
            return evidence._replace(
                candidates=(*rolled, *(each for each in evidence.candidates if each.play not in plays))
            )

        plan = self._own_plan(plan, " ".join([situation.xgid, *(play.result.id for play in plays)]), with_plays)
        return _rolled(searcher, questions.Question(situation, "plays", plays=plays), plan, with_plays)

    def _own_plan(self, plan: Plan, subject: str, evidence_of: Callable[[Any], Evidence]) -> Plan:
        """Each has dice of its own, so that their errors are independent."""
        name = digest(subject)[:20]
        return replace(
            plan,
            seed=(plan.seed or 0) ^ int(name[:8], 16),
            checkpoint=plan.checkpoint and plan.checkpoint / f"{name}.json",
            is_settled=lambda result: _is_clear(self.gaps(evidence_of(result))),
        )


def deepen(searcher: Searcher, analysis: MatchAnalysis, budget: Budget, progress: Progress | None) -> Deepened:
    """The worst mistakes go first. One that an earlier rollout left unclear goes on, whatever its loss has become.

    A NardyError has the analysis so far in `fields["result"]`.
    """
    match, turns, findings = grounds(analysis)
    searcher, plan, evidence = replace(searcher, table=findings.table), budget.plan, findings.evidence
    doubts = [_Doubt(turn, None) for turn in turns] + [_Doubt(turn, turn.move.play) for turn in turns if turn.move.play]
    losses: list[tuple[float, _Doubt]] = []
    for doubt in doubts:
        gaps, trials = doubt.gaps(evidence[doubt.turn.place]), doubt.trials(evidence[doubt.turn.place])
        loss = max((gap.loss for gap in gaps), default=0.0)
        if (loss > budget.over or trials) and trials < plan.trials and not _is_clear(gaps):
            losses.append((loss, doubt))

    began, kept = time.monotonic(), 0
    failure: NardyError | None = None
    try:
        if plan.checkpoint:
            make_folder(plan.checkpoint)
        for done, (_, doubt) in enumerate(sorted(losses, key=lambda entry: -entry[0])):
            left = plan.seconds and plan.seconds - (time.monotonic() - began)
            if (left is not None and left <= 0) or (plan.cancel and plan.cancel.is_set()):
                break
            if progress:
                progress(done, len(losses))
            known = evidence[doubt.turn.place]
            rolled, failed = doubt.roll_out(searcher, known, replace(plan, seconds=left))
            # A rollout that was cut short may know less than what it would replace.
            if doubt.trials(rolled) >= max(doubt.trials(known), min(next_review(0)[0], plan.trials)):
                evidence[doubt.turn.place] = rolled
                kept += 1
            failure = failed or failure
            if failed and failed.reason != OTHER_PLAY:  # Other checkpoints of that play may need no more trials.
                break
    except NardyError as error:
        failure = error
    if progress:
        progress(len(losses), len(losses))
    analyser = findings.analyser if findings.analyser.endswith(OURS) or not kept else f"{findings.analyser} + {OURS}"
    deepened = conclude(match, turns, findings._replace(analyser=analyser))
    if failure:
        failure.fields["result"] = deepened
        raise failure
    return Deepened(deepened, kept, len(losses))
