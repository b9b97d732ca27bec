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
from nardy.errors import NardyError
from nardy.rollouts.job import Job
from nardy.rollouts.ranges import LOST, Ranges, local_ranges

# Shorter tasks would swamp a scheduler, and longer ones delay results.
_LEAST_SECONDS, _MOST_SECONDS = 0.25, 2.0
_FIRST_WINDOW, _LEAST_WINDOW, _MOST_WINDOW = 64.0, 2, 4096
_TASKS_PER_WORKER = 2.5
_LEAST_GPU_TASK = 5184
_MOST_TRIES = 20
_SECONDS_OF_SILENCE = 5.0
# Builds between two releases share a version, and may still play differently.
_RELEASE = f"{_core.VERSION} with play {_core.PLAY_VERSION}"


def run_range(version: str, network_id: str, job: Job, first: int, size: int, active: list[int]) -> tuple[bytes, float]:
    """The task that a worker runs, on one thread. It returns the packed sums and the seconds that they took."""
    for what, theirs, ours in (
        ("version of nardy", _RELEASE, version),
        ("network", job.searcher.network_id, network_id),
    ):
        if theirs != ours:
            raise NardyError(f"a worker has another {what} ({theirs}, not {ours})")
    began = time.perf_counter()
    sums = _core.Sums(len(job.candidates))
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


@dataclass(eq=False)
class _Task:
    first: int
    size: int
    active: list[int]
    tries: int = 0
    sent_at: float = 0
    window: float = 0
    """As it was then."""
    sums: bytes | None = None


class ClusterRanges:
    """No task crosses a review, and a candidate's trials do not depend on its rivals. So work that was begun before a
    decision is still right after it, once the sums of the dropped candidates are thrown away."""

    def __init__(
        self, job: Job, should_stop: Callable[[], bool], executor: Any, limit: int, next_stop: Callable[[int], int]
    ) -> None:
        """`next_stop` gives the first count of trials, above a given one, at which a range must end."""
        self._job, self._should_stop, self._limit, self._next_stop = job, should_stop, limit, next_stop
        self._client = executor if hasattr(executor, "get_executor") else None
        self._executor = _DaskExecutor(executor) if self._client else executor
        self._tasks: deque[_Task] = deque()
        self._running: dict[Future[tuple[bytes, float]], _Task] = {}
        self._window = _FIRST_WINDOW
        """How many tasks are out at once."""
        self._least_size = 1 if job.searcher.device == "cpu" else _LEAST_GPU_TASK
        self._games_per_second = 0.0
        self._count_workers_at = time.perf_counter()

    def run(self, first: int, end: int, active: list[int]) -> Ranges:
        while first < end and not self._should_stop():
            if self._tasks and (packed := self._tasks[0].sums) is not None:
                task = self._tasks.popleft()
                sums = _core.Sums.from_bytes(len(self._job.candidates), zlib.decompress(packed))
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
        # Finished tasks wait in memory behind a slow one, so their number is bounded too.
        while first < self._limit and len(self._running) < self._window and len(self._tasks) < 8 * self._window:
            self._tasks.append(task := _Task(first, self._size_at(first, len(active)), active))
            self._send(task)
            first += task.size

    def _size_at(self, first: int, candidates: int) -> int:
        """Tasks are short near the start, where a decision may make them needless, and near the end, so that the
        workers finish together."""
        rate = self._games_per_second / candidates
        wanted = min(first / 4, self._limit - first) / self._window
        size = max(self._least_size, int(min(max(wanted, _LEAST_SECONDS * rate), _MOST_SECONDS * rate)))
        return min(size, self._next_stop(first) - first, self._limit - first)

    def _send(self, task: _Task) -> None:
        self._check_scheduler()
        task.tries, task.sent_at, task.window = task.tries + 1, time.perf_counter(), self._window
        arguments = _RELEASE, self._job.searcher.network_id, self._job, task.first, task.size, task.active
        try:
            self._running[self._executor.submit(run_range, *arguments)] = task
        except Exception as error:
            self._check_scheduler()
            raise _lost("the executor takes no more tasks", error) from error

    def _collect(self, active: list[int]) -> None:
        self._check_scheduler()
        self._warn_if_no_workers()
        for future in wait(self._running, 0.05, FIRST_COMPLETED).done:
            task = self._running.pop(future)
            error = RuntimeError("it was cancelled") if future.cancelled() else future.exception()
            if error is None:
                task.sums, seconds = future.result()
                self._learn_from(task, seconds)
                self._count_workers_at = time.perf_counter() + _SECONDS_OF_SILENCE
            elif isinstance(error, NardyError):
                raise error
            elif isinstance(error, BrokenExecutor) or task.tries == _MOST_TRIES:
                raise _lost("the workers cannot finish a range of trials", error) from error
            else:
                # Dask runs most lost tasks again by itself, but reports some as errors of several kinds.
                task.active = active
                self._send(task)

    def _learn_from(self, task: _Task, seconds: float) -> None:
        """An executor does not say how many workers it has, but the share of time that a task spent running does."""
        running = min(1, max(seconds, _LEAST_SECONDS) / max(time.perf_counter() - task.sent_at, 1e-6))
        wanted = min(max(_TASKS_PER_WORKER * task.window * running, _LEAST_WINDOW), _MOST_WINDOW)
        self._window += (wanted - self._window) / 8
        rate = task.size * len(task.active) / max(seconds, 1e-4)
        self._games_per_second += (rate - self._games_per_second) * (0.25 if self._games_per_second else 1)

    def _warn_if_no_workers(self) -> None:
        """Workers may yet join, so the rollout goes on waiting. It says so once for each such spell."""
        if self._client is None or time.perf_counter() < self._count_workers_at:
            return
        self._count_workers_at = time.perf_counter() + _SECONDS_OF_SILENCE
        with suppress(OSError):  # A scheduler that is lost is reported by `_check_scheduler`.
            if not self._client.nthreads(callback_timeout=_SECONDS_OF_SILENCE):
                self._count_workers_at = math.inf
                warnings.warn("the Dask scheduler has no workers, so the rollout is waiting for one", stacklevel=1)

    def _check_scheduler(self) -> None:
        if self._client and self._client.status != "running":
            raise NardyError("the connection to the Dask scheduler was lost", reason=LOST)


def _lost(what: str, error: BaseException) -> NardyError:
    return NardyError(f"{what}: {type(error).__name__}: {error}", reason=LOST)
