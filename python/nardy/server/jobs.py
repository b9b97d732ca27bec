"""Rollouts that run in the background, one at a time, in the order in which they came."""

import logging
import secrets
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Event

from starlette.exceptions import HTTPException

from nardy.errors import NardyError
from nardy.formats.documents import Document
from nardy.server.limits import Limits

_MOST_KEPT = 1000


@dataclass
class Job:
    id: str = field(default_factory=lambda: secrets.token_hex(12))
    state: str = "queued"
    result: Document | None = None
    error: str | None = None
    cancel: Event = field(default_factory=Event)
    ended_at: float | None = None

    def document(self) -> Document:
        return {"job": self.id, "state": self.state, "result": self.result, "error": self.error}

    def end(self, state: str) -> None:
        self.state, self.ended_at = state, time.monotonic()


class Jobs:
    """For use from the event loop's thread alone. A job's own fields are also set by the thread that runs it."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._jobs: dict[str, Job] = {}
        self._waiting: dict[str, Future[None]] = {}
        self._runner = ThreadPoolExecutor(1, "rollout")

    def start(self, work: Callable[[Job], None]) -> Job:
        self._forget_old()
        if sum(job.ended_at is None for job in self._jobs.values()) >= self._limits.max_jobs:
            raise HTTPException(
                429,
                f"the queue is full: this server takes {self._limits.max_jobs} rollouts at a time",
                {"Retry-After": "5"},
            )
        job = Job()
        self._jobs[job.id] = job
        self._waiting[job.id] = self._runner.submit(_run, job, work)
        return job

    def find(self, job_id: str) -> Job:
        self._forget_old()
        if job_id not in self._jobs:
            raise HTTPException(404, "there is no such rollout, or it has expired")
        return self._jobs[job_id]

    def cancel(self, job_id: str) -> Job:
        job = self.find(job_id)
        job.cancel.set()
        if job.ended_at is None and self._waiting[job_id].cancel():
            job.end("cancelled")
        return job

    def close(self) -> None:
        for job in self._jobs.values():
            job.cancel.set()
        self._runner.shutdown(cancel_futures=True)

    def _forget_old(self) -> None:
        ended = sorted((job.ended_at, job.id) for job in self._jobs.values() if job.ended_at is not None)
        for index, (ended_at, job_id) in enumerate(ended):
            if ended_at + self._limits.keep_seconds < time.monotonic() or len(ended) - index > _MOST_KEPT:
                del self._jobs[job_id], self._waiting[job_id]


def _run(job: Job, work: Callable[[Job], None]) -> None:
    job.state = "running"
    try:
        work(job)
    except NardyError as error:
        job.error = str(error)
    except Exception:
        logging.getLogger(__name__).exception("a rollout failed")
        job.error = "the server failed; its log has the cause"
    job.end("failed" if job.error else "cancelled" if job.cancel.is_set() else "finished")
