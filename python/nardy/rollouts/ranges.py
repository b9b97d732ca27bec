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

# The reason of an error that ends a rollout on a cluster.
LOST = "cluster_lost"


def _resized(size: int, seconds: float, wanted_seconds: float) -> int:
    return max(1, int(size * min(8, wanted_seconds / max(seconds, 1e-6))))


class Source(Protocol):
    def run(self, first: int, end: int, active: list[int]) -> Ranges:
        """`first` is where the last call ended, and `active` never grows."""


def local_ranges(job: Job, should_stop: Callable[[], bool], limit: int, threads: int) -> Source:
    """No trial from `limit` on will be asked for."""
    if job.searcher.device == "cpu":
        return ThreadRanges(job, should_stop, threads)
    reduces = job.settings.variance_reduction
    dealer = _core.Dealer(job.searcher.model, job.for_core())
    return gpu_of(job.searcher).ranges(dealer, should_stop, threads, limit, reduces=reduces)


class ThreadRanges:
    def __init__(self, job: Job, should_stop: Callable[[], bool], threads: int) -> None:
        self._rollout = _core.Rollout(job.searcher.model, job.for_core(), threads)
        self._should_stop = should_stop
        self._threads = self._size = threads

    def run(self, first: int, end: int, active: list[int]) -> Ranges:
        while first < end and not self._should_stop():
            size, began = min(self._size, end - first), time.perf_counter()
            sums = self._rollout.run(first, size, active, self._should_stop)
            if sums is None:
                return
            # Several trials for each thread, or slow ones would leave threads idle at the end of every range.
            self._size = max(_resized(size, time.perf_counter() - began, _SECONDS_PER_LOCAL_RANGE), 8 * self._threads)
            first += size
            yield size, sums
