"""Drives one rollout from its checkpoint to its end."""

import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from typing import TypeVar

from nardy import _core
from nardy._support import checks
from nardy.board.situation import Situation
from nardy.errors import NardyError
from nardy.rollouts import checkpoint
from nardy.rollouts.cluster import ClusterRanges
from nardy.rollouts.devices import check_device_can
from nardy.rollouts.job import Candidate, Job
from nardy.rollouts.options import Plan
from nardy.rollouts.ranges import LOST, Source, local_ranges
from nardy.rollouts.results import Status
from nardy.rollouts.state import State, next_review
from nardy.search.searcher import Searcher

T = TypeVar("T")

_SECONDS_PER_SAVE = 1.0


def _stored(plan: Plan) -> checkpoint.Stored | None:
    return checkpoint.Stored(plan.checkpoint) if plan.checkpoint and plan.checkpoint.exists() else None


def as_checkpointed(searcher: Searcher, plan: Plan) -> Searcher:
    """A rollout goes on as it began: with its own endings and, unless one was chosen, its own shipped network."""
    if (stored := _stored(plan)) is None:
        return searcher
    shipped = {f"{checksum:08x}": name for name, checksum in _core.NETWORKS.items()}
    network = searcher.network or shipped.get(stored.network_id)
    return replace(searcher, network=network, exact_endings=stored.exact_endings)


class Runner:
    def __init__(
        self,
        searcher: Searcher,
        situation: Situation,
        candidates: list[Candidate],
        plan: Plan,
        drop_beaten: bool = False,
    ) -> None:
        check_device_can(searcher, plan.settings)
        stored = _stored(plan)
        seed = plan.seed if plan.seed is not None else stored.seed if stored else int.from_bytes(os.urandom(8)) % 10**9
        self.job = Job(searcher, situation, tuple(candidates), plan.settings, seed)
        self.state = State(0, list(range(len(candidates))), _core.Sums(len(candidates)), self.job.for_core())
        self.status: Status = "running"
        self._plan, self._drop_beaten = plan, drop_beaten and len(candidates) > 1
        self._identity = {**self.job.identity(), "drop_beaten": self._drop_beaten} if plan.checkpoint else {}
        if stored:
            stored.restore(self._identity, self.state)
        self._began = self._saved_at = time.monotonic()
        self._saved_trials = self.state.trials if stored else -1

    def run(self, report: Callable[[], T], progress: Callable[[T], object] | None) -> T:
        """`report` builds the result from this runner as it stands."""
        checks.callback("progress", progress)
        state = self.state
        self._save()  # a path that cannot be written is refused before any work is done
        try:
            with self._source() as ranges:
                while not self._is_done(report):
                    for size, sums in ranges.run(state.trials, self._next_stop(state.trials), state.active):
                        self._add(size, sums)
                        if progress:
                            progress(report())
        except NardyError as error:
            if error.reason == LOST:
                self.status = "failed"
                error.fields["result"] = report()
            raise
        finally:
            self._save()
        result = report()
        if progress:
            progress(result)
        return result

    def _source(self) -> AbstractContextManager[Source]:
        plan = self._plan
        if plan.executor is None:
            return nullcontext(local_ranges(self.job, self._should_stop, plan.trials, self.job.searcher.threads))
        return closing(ClusterRanges(self.job, self._should_stop, plan.executor, plan.trials, self._next_stop))

    def _next_stop(self, trials: int) -> int:
        plan = self._plan
        has_rule = self._drop_beaten or plan.target_error or plan.is_settled
        return min(next_review(trials)[0], plan.trials) if has_rule else plan.trials

    def _add(self, size: int, sums: _core.Sums) -> None:
        state = self.state
        state.sums.merge(sums)
        state.trials += size
        self._review()
        if time.monotonic() - self._saved_at >= _SECONDS_PER_SAVE:
            self._save()

    def _review(self) -> None:
        if self._drop_beaten and (number := self.state.review_due()):
            self.state.drop_beaten(len(self.job.candidates), number)

    def _is_done(self, report: Callable[[], object]) -> bool:
        self._review()  # in case an interruption came between a range and its review
        if self.state.trials >= self._plan.trials:
            self.status = "finished"
        elif self.state.review_due() and self._is_precise(report):
            self.status = "precise"
        return self._should_stop()

    def _is_precise(self, report: Callable[[], object]) -> bool:
        target, is_settled = self._plan.target_error, self._plan.is_settled
        return bool((target and self.state.worst_error() <= target) or (is_settled and is_settled(report())))

    def _should_stop(self) -> bool:
        plan = self._plan
        if self.status == "running":
            if plan.cancel is not None and plan.cancel.is_set():
                self.status = "cancelled"
            elif plan.seconds and time.monotonic() - self._began >= plan.seconds:
                self.status = "out of time"
        return self.status != "running"

    def _save(self) -> None:
        state = self.state
        state.trials = state.sums.trials(state.active[0])  # Ctrl-C may have come between the merge and the count
        if self._plan.checkpoint and state.trials != self._saved_trials:
            checkpoint.save(self._plan.checkpoint, self._identity, state)
            self._saved_trials = state.trials
        self._saved_at = time.monotonic()
