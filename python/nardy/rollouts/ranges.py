"""Runs trials in consecutive ranges, on this machine's threads or its GPU."""

import time
from collections.abc import Callable, Generator
from typing import Protocol

from nardy import _core
from nardy.rollouts.devices import gpu_of
from nardy.rollouts.job import Job

# Each range's length and sums, in order. The ranges end early when the rollout is told to stop.
Ranges = Generator[tuple[int, _core.Sums], None, None]

_SECONDS_PER_LOCAL_RANGE = 0.15
# With fewer, slow trials would leave threads idle at the end of every range.
_LEAST_TRIALS_PER_THREAD = 8

# The reason of an error that ends a rollout on a cluster.
LOST = "cluster_lost"


class Source(Protocol):
    def run(self, first: int, end: int, active: list[int]) -> Ranges:
        """`first` is where the last call ended, and `active` never grows."""


def local_ranges(job: Job, should_stop: Callable[[], bool], limit: int, threads: int) -> Source:
    """No trial from `limit` on will be asked for."""
    if job.spec.device == "cpu":
        return ThreadRanges(job, should_stop, threads)
    reduces = job.options["variance_reduction"]
    dealer = _core.Dealer(job.spec.model, job.core)
    return gpu_of(job.spec).ranges(dealer, should_stop, threads, limit, reduces=reduces)


class ThreadRanges:
    def __init__(self, job: Job, should_stop: Callable[[], bool], threads: int) -> None:
        self._rollout = _core.Rollout(job.spec.model, job.core, threads)
        self._should_stop = should_stop
        self._threads = threads
        self._pace = _core.Pace()
        self._has_begun = False

    def run(self, first: int, end: int, active: list[int]) -> Ranges:
        while first < end and not self._should_stop():
            size = min(self._next_size(), end - first)
            began = time.perf_counter()
            sums = self._rollout.run(first, size, active, self._should_stop)
            if sums is None:
                return
            self._pace.learn(size, time.perf_counter() - began)
            self._has_begun = True
            first += size
            yield size, sums

    def _next_size(self) -> int:
        """The first range is as short as it can be, so that even very slow trials soon give a result."""
        if not self._has_begun:
            return self._threads
        return max(self._pace.items_in(_SECONDS_PER_LOCAL_RANGE), _LEAST_TRIALS_PER_THREAD * self._threads)
