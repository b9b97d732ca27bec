"""Plays the trials that a rollout lacks, and saves it as it goes."""

import time
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, closing, nullcontext
from typing import Any

from nardy.errors import NardyError
from nardy.rollouts import checkpoint
from nardy.rollouts.cluster import ClusterRanges
from nardy.rollouts.devices import check_device_can
from nardy.rollouts.options import Plan
from nardy.rollouts.ranges import LOST, Source, local_ranges
from nardy.rollouts.results import AnyRollout
from nardy.rollouts.state import Leg, State, next_review, review_at
from nardy.rollouts.summary import result_of

Progress = Callable[[Any], object]

_SECONDS_PER_SAVE = 1.0


class Runner:
    def __init__(self, state: State, plan: Plan, revived: Collection[int] = ()) -> None:
        """The `revived` candidates are not dropped again until they have caught up."""
        self._state, self._plan, self._revived = state, plan, revived
        self._began = self._saved_at = time.monotonic()
        state.status = "running"

    def run(self, progress: Progress | None) -> AnyRollout:
        """A checkpoint that lacks no trials is not written."""
        state = self._state
        try:
            if self.next_leg():
                self._play_and_save(progress)
        except NardyError as error:
            if state.trials or error.reason == LOST:
                state.status = "failed"
                error.fields["result"] = result_of(state)
            raise
        result = result_of(state)
        if progress:
            progress(result)
        return result

    def next_leg(self) -> Leg | None:
        """The trials to play next. If there are none, the status says why."""
        state = self._state
        state.review(self._revived)
        leg = state.next_leg(self._plan.trials)
        if leg is None:
            state.status = "finished"
        elif leg.first == state.trials and review_at(leg.first) and self._is_precise():
            state.status = "precise"
        return None if self._should_stop() else leg

    def _play_and_save(self, progress: Progress | None) -> None:
        state = self._state
        check_device_can(state.job.searcher, state.job.settings)
        state.job.for_core().check()
        self._save()  # A path that cannot be written is refused before any work is done.
        try:
            while leg := self.next_leg():
                with self._source(leg.end) as source:
                    self._play_leg(source, leg, progress)
        except BaseException as error:
            state.status = "cancelled" if isinstance(error, KeyboardInterrupt) else "failed"
            raise
        finally:
            self._save()

    def _play_leg(self, source: Source, leg: Leg, progress: Progress | None) -> None:
        """A source works ahead, so it is kept from review to review for as long as it has the right candidates."""
        first, end, candidates = leg
        while True:
            for size, sums in source.run(first, min(self._next_stop(first), end), candidates):
                self._state.sums.extend(sums, first)
                first += size
                self._state.review(self._revived)
                if time.monotonic() - self._saved_at >= _SECONDS_PER_SAVE:
                    self._save()
                if progress:
                    progress(result_of(self._state))
            rest = self.next_leg()
            if rest is None or (rest.first, rest.end) != (first, end) or not set(rest.candidates) <= set(candidates):
                return
            candidates = rest.candidates

    def _source(self, limit: int) -> AbstractContextManager[Source]:
        job, executor = self._state.job, self._plan.executor
        if executor is None:
            return nullcontext(local_ranges(job, self._should_stop, limit, job.searcher.threads))
        return closing(ClusterRanges(job, self._should_stop, executor, limit, self._next_stop))

    def _next_stop(self, trials: int) -> int:
        """The first count above `trials` at which a range must end."""
        plan, state = self._plan, self._state
        has_rule = (state.drop_beaten and len(state.job.plays) > 1) or plan.target_error or plan.is_settled
        return next_review(trials)[0] if has_rule else max(plan.trials, state.trials)

    def _is_precise(self) -> bool:
        target, is_settled = self._plan.target_error, self._plan.is_settled
        if target and self._state.worst_error() <= target:
            return True
        return is_settled is not None and is_settled(result_of(self._state))

    def _should_stop(self) -> bool:
        plan, state = self._plan, self._state
        if state.status == "running":
            if plan.cancel is not None and plan.cancel.is_set():
                state.status = "cancelled"
            elif plan.seconds and time.monotonic() - self._began >= plan.seconds:
                state.status = "out of time"
        return state.status != "running"

    def _save(self) -> None:
        if self._plan.checkpoint:
            checkpoint.save(self._plan.checkpoint, self._state)
        self._saved_at = time.monotonic()
