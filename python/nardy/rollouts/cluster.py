"""Runs ranges of trials on an executor, and keeps its workers busy past the reviews of the stopping rules."""

import math
import time
import warnings
import zlib
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from nardy import _core
from nardy.errors import NardyError, RolloutWarning
from nardy.rollouts.job import Job
from nardy.rollouts.ranges import LOST, Ranges, local_ranges

# A task should last between these times. Shorter ones would swamp a scheduler, and longer ones would delay results.
_LEAST_SECONDS = 0.25
_MOST_SECONDS = 2.0
# A GPU takes as long for a few trials as for this many.
_LEAST_GPU_TASK = 5184
_MOST_TRIES = 20
_SECONDS_OF_SILENCE = 5.0
_SECONDS_PER_WAIT = 0.05
# Finished tasks wait in memory behind a slow one. This many times the window may be out or waiting.
_MOST_WINDOWS_KEPT = 8
# Builds between two releases share a version, and may still play differently.
_RELEASE = f"{_core.VERSION} with play {_core.PLAY_VERSION}"


def run_range(version: str, network_id: str, job: Job, first: int, size: int, active: list[int]) -> tuple[bytes, float]:
    """The task that a worker runs, on one thread. It returns the packed sums and the seconds that they took."""
    for what, theirs, ours in (
        ("version of nardy", _RELEASE, version),
        ("network", job.spec.network_id, network_id),
    ):
        if theirs != ours:
            raise NardyError(f"a worker has another {what} ({theirs}, not {ours})")
    began = time.perf_counter()
    sums = _core.Sums(job.candidates)
    for _, more in local_ranges(job, lambda: False, first + size, threads=1).run(first, first + size, active):
        sums.merge(more)
    return zlib.compress(sums.to_bytes(), 1), time.perf_counter() - began


class _DaskExecutor:
    """Dask's own executor never completes a future whose result could not be fetched, so a rollout would hang."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        import asyncio

        task = self._client.submit(work, *arguments, pure=False)

        async def outcome() -> Any:
            return await task

        return asyncio.run_coroutine_threadsafe(outcome(), self._client.loop.asyncio_loop)


class _Window:
    """How many tasks to have out at once, so that every worker is busy and has its next task waiting.

    An executor does not say how many workers it has, so that is worked out from each task that comes back. If 64 tasks
    were out and this one ran for a quarter of the time that it was away, then about 16 were running at once.
    """

    _FIRST = 64.0
    _LEAST = 2
    _MOST = 4096
    _TASKS_PER_WORKER = 2.5
    # One task says little, so each moves the window only this part of the way.
    _WEIGHT_OF_ONE_TASK = 1 / 8

    def __init__(self) -> None:
        self.size = self._FIRST

    def learn(self, size_when_sent: float, seconds_running: float, seconds_away: float) -> None:
        # The first tasks are so short that their time away is all overhead, which says nothing of the workers.
        share_running = min(1, max(seconds_running, _LEAST_SECONDS) / max(seconds_away, 1e-6))
        workers = size_when_sent * share_running
        wanted = min(max(self._TASKS_PER_WORKER * workers, self._LEAST), self._MOST)
        self.size += (wanted - self.size) * self._WEIGHT_OF_ONE_TASK


@dataclass(eq=False)
class _Task:
    first: int
    size: int
    active: list[int]
    tries: int = 0
    sent_at: float = 0
    window_when_sent: float = 0
    sums: bytes | None = None


class ClusterRanges:
    """No task crosses a review, and a candidate's trials do not depend on its rivals. So work that was begun before a
    decision is still right after it, once the sums of the dropped candidates are thrown away."""

    def __init__(
        self, job: Job, should_stop: Callable[[], bool], executor: Any, limit: int, next_stop: Callable[[int], int]
    ) -> None:
        """`next_stop` gives the first count of trials, above a given one, at which a range must end."""
        self._job = job
        self._should_stop = should_stop
        self._limit = limit
        self._next_stop = next_stop
        self._client = executor if hasattr(executor, "get_executor") else None
        self._executor = _DaskExecutor(executor) if self._client else executor
        self._tasks: deque[_Task] = deque()
        self._running: dict[Future[tuple[bytes, float]], _Task] = {}
        self._window = _Window()
        self._least_size = 1 if job.spec.device == "cpu" else _LEAST_GPU_TASK
        self._pace = _core.Pace()
        """How quickly one worker plays games. A trial is one game for each active candidate."""
        self._count_workers_at = time.perf_counter()

    def run(self, first: int, end: int, active: list[int]) -> Ranges:
        while first < end and not self._should_stop():
            if self._tasks and (packed := self._tasks[0].sums) is not None:
                task = self._tasks.popleft()
                sums = _core.Sums.from_bytes(self._job.candidates, zlib.decompress(packed))
                sums.keep_only(active)
                first += task.size
                yield task.size, sums
            else:
                self._fill(first, active)
                self._collect(active)

    def close(self) -> None:
        for future in reversed(self._running):
            future.cancel()

    def _fill(self, done: int, active: list[int]) -> None:
        first = self._tasks[-1].first + self._tasks[-1].size if self._tasks else done
        while first < self._limit and self._has_room():
            task = _Task(first, self._size_at(first, len(active)), active)
            self._tasks.append(task)
            self._send(task)
            first += task.size

    def _has_room(self) -> bool:
        window = self._window.size
        return len(self._running) < window and len(self._tasks) < _MOST_WINDOWS_KEPT * window

    def _size_at(self, first: int, candidates: int) -> int:
        """Returns how many trials to put in the task that begins at trial `first`."""
        # All the tasks that are out should add no more than a quarter to the trials so far, as a review may make them
        # needless. Near the end they share what is left, so that the workers finish together.
        wanted = int(min(first / 4, self._limit - first) / self._window.size)
        shortest = self._pace.items_in(_LEAST_SECONDS) // candidates
        longest = self._pace.items_in(_MOST_SECONDS) // candidates
        size = max(min(max(wanted, shortest), longest), self._least_size)
        return min(size, self._next_stop(first) - first, self._limit - first)

    def _send(self, task: _Task) -> None:
        self._check_scheduler()
        task.tries += 1
        task.sent_at = time.perf_counter()
        task.window_when_sent = self._window.size
        arguments = _RELEASE, self._job.spec.network_id, self._job, task.first, task.size, task.active
        try:
            self._running[self._executor.submit(run_range, *arguments)] = task
        except Exception as error:
            self._check_scheduler()
            raise _lost("the executor takes no more tasks", error) from error

    def _collect(self, active: list[int]) -> None:
        self._check_scheduler()
        self._warn_if_no_workers()
        for future in wait(self._running, _SECONDS_PER_WAIT, FIRST_COMPLETED).done:
            task = self._running.pop(future)
            error = RuntimeError("it was cancelled") if future.cancelled() else future.exception()
            if error is None:
                task.sums, seconds = future.result()
                self._window.learn(task.window_when_sent, seconds, time.perf_counter() - task.sent_at)
                self._pace.learn(task.size * len(task.active), seconds)
                self._count_workers_at = time.perf_counter() + _SECONDS_OF_SILENCE
            elif isinstance(error, NardyError):
                raise error
            elif isinstance(error, BrokenExecutor) or task.tries == _MOST_TRIES:
                raise _lost("the workers cannot finish a range of trials", error) from error
            else:
                # Dask runs most lost tasks again by itself, but reports some as errors of several kinds.
                task.active = active
                self._send(task)

    def _warn_if_no_workers(self) -> None:
        """Workers may yet join, so the rollout goes on waiting. It says so once for each such spell."""
        if self._client is None or time.perf_counter() < self._count_workers_at:
            return
        self._count_workers_at = time.perf_counter() + _SECONDS_OF_SILENCE
        with suppress(OSError):  # A scheduler that is lost is reported by `_check_scheduler`.
            if not self._client.nthreads(callback_timeout=_SECONDS_OF_SILENCE):
                self._count_workers_at = math.inf
                warnings.warn(
                    "the Dask scheduler has no workers, so the rollout is waiting for one", RolloutWarning, stacklevel=1
                )

    def _check_scheduler(self) -> None:
        if self._client and self._client.status != "running":
            raise NardyError("the connection to the Dask scheduler was lost", reason=LOST)


def _lost(what: str, error: BaseException) -> NardyError:
    return NardyError(f"{what}: {type(error).__name__}: {error}", reason=LOST)
