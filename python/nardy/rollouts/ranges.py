"""Runs trials in consecutive ranges, on this machine's threads or its GPU, or on an executor."""

import time
from collections import deque
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any, Protocol

from nardy import _core
from nardy.errors import NardyError
from nardy.rollouts.devices import gpu_of
from nardy.rollouts.job import Job

# Each range's length and sums, in order. The ranges end early when the rollout is told to stop.
Ranges = Generator[tuple[int, _core.Sums], None, None]

_SECONDS_PER_LOCAL_RANGE = 0.15
_SECONDS_PER_TASK = 2.0
_MOST_TASKS = 512
_LEAST_GPU_TASK = 5184


def _resized(size: int, seconds: float, wanted_seconds: float) -> int:
    return max(1, int(size * min(8, wanted_seconds / max(seconds, 1e-6))))


class Source(Protocol):
    def run(self, first: int, end: int, active: list[int]) -> Ranges: ...


def local_ranges(job: Job, should_stop: Callable[[], bool], limit: int) -> Source:
    """No trial from `limit` on will be asked for."""
    searcher = job.searcher
    if searcher.device == "cpu":
        return ThreadRanges(job, should_stop)
    return gpu_of(searcher).ranges(
        job.for_core(), should_stop, searcher.threads, limit, reduces=job.settings.variance_reduction
    )


class ThreadRanges:
    def __init__(self, job: Job, should_stop: Callable[[], bool]) -> None:
        self._rollout = _core.Rollout(job.for_core(), job.searcher.threads)
        self._should_stop = should_stop
        self._threads = self._size = job.searcher.threads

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


def run_range(version: str, network_id: str, job: Job, first: int, size: int, active: list[int]) -> tuple[bytes, float]:
    """The task that a worker runs, on one thread. It returns the sums and the seconds that they took."""
    for what, theirs, ours in (
        ("version of nardy", _core.VERSION, version),
        ("network", job.searcher.network_id, network_id),
    ):
        if theirs != ours:
            raise NardyError(f"a worker has another {what} ({theirs}, not {ours})")
    began = time.perf_counter()
    sums, job = _core.Sums(len(job.candidates)), replace(job, searcher=replace(job.searcher, threads=1))
    for _, more in local_ranges(job, lambda: False, first + size).run(first, first + size, active):
        sums.merge(more)
    return sums.to_bytes(), time.perf_counter() - began


class ExecutorRanges:
    def __init__(self, job: Job, should_stop: Callable[[], bool], executor: Any) -> None:
        self._job, self._should_stop = job, should_stop
        self._executor = executor.get_executor(pure=False) if hasattr(executor, "get_executor") else executor
        self._least = 4 if job.searcher.device == "cpu" else _LEAST_GPU_TASK
        self._size = self._least

    def run(self, first: int, end: int, active: list[int]) -> Ranges:
        from concurrent.futures import Future, wait

        job = self._job
        tasks: deque[tuple[int, Future[tuple[bytes, float]]]] = deque()
        # An executor does not say how many workers it has, so the queue grows as results come in.
        most_tasks, largest = 16, max(9 * self._least, (end - first) // 64)
        try:
            while (tasks or first < end) and not self._should_stop():
                while first < end and len(tasks) < most_tasks:
                    size = min(self._size, largest, end - first)
                    arguments = (_core.VERSION, job.searcher.network_id, job, first, size, active)
                    tasks.append((size, self._executor.submit(run_range, *arguments)))
                    first += size
                if wait([tasks[0][1]], timeout=0.05).done:
                    size, task = tasks.popleft()
                    sums, seconds = task.result()
                    self._size = max(_resized(size, seconds, _SECONDS_PER_TASK), self._least // 4)
                    most_tasks = min(most_tasks + 2, _MOST_TASKS)
                    yield size, _core.Sums.from_bytes(len(job.candidates), sums)
        finally:
            for _, task in reversed(tasks):
                task.cancel()
