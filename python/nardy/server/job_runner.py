"""Runs the queued rollouts. Every worker has a runner, and a lock lets only one of them run a job at a time."""

import logging
import time
from dataclasses import replace
from threading import Event, Thread, get_native_id
from typing import Any

from filelock import FileLock, Timeout

from nardy import Engine, NardyError, Rules, Situation
from nardy.server.jobs import Job, JobQueue, State
from nardy.server.lanes import give_way

_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_BETWEEN_RECORDS = 1.0
_LEAST_SECONDS = 0.001
_log = logging.getLogger(__name__)


class _Watch:
    """The rollout's `cancel`. A client may have cancelled the job through any worker, so it asks the queue."""

    def __init__(self, queue: JobQueue, job: Job, stopping: Event) -> None:
        self._queue = queue
        self._job = job
        self._stopping = stopping
        self._began = self._looked_at = self._recorded_at = time.monotonic()
        self.is_cancelled = job.is_cancelled
        self.was_stopped = False

    def job_now(self, state: State, error: str | None = None) -> Job:
        spent = self._job.seconds_spent + time.monotonic() - self._began
        return self._job._replace(state=state, error=error, seconds_spent=spent)

    def is_set(self) -> bool:
        now = time.monotonic()
        if now - self._looked_at >= _SECONDS_BETWEEN_LOOKS:
            self._looked_at = now
            self.is_cancelled = self._queue.find(self._job.id).is_cancelled
        if now - self._recorded_at >= _SECONDS_BETWEEN_RECORDS:
            self._recorded_at = now
            self._queue.record(self.job_now("running"))
        self.was_stopped = self._stopping.is_set()
        return self.is_cancelled or self.was_stopped


class JobRunner:
    def __init__(self, engine: Engine, queue: JobQueue) -> None:
        self._engine = engine
        self._queue = queue
        # The system frees the lock of a worker that is killed, and another then takes its job over.
        self._lock = FileLock(queue.folder.path / "runner.lock", blocking=False)
        self._has_news = Event()
        self._stopping = Event()

    def start(self) -> None:
        self._stopping.clear()
        self._thread = Thread(target=self._serve, name="rollout", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._has_news.set()

    def stop(self) -> None:
        """A job in hand is saved, and goes back to the head of the queue."""
        self._stopping.set()
        self.wake()
        self._thread.join()

    def _serve(self) -> None:
        give_way(get_native_id())
        has_failed = False
        while not self._stopping.is_set():
            self._has_news.clear()
            try:
                self._run_jobs()
                has_failed = False
            except Timeout:
                pass  # Another worker is running them.
            except Exception:
                if not has_failed:  # A full disk would otherwise be logged four times a second.
                    _log.exception("the queue of rollouts cannot be used")
                has_failed = True
            self._has_news.wait(_SECONDS_BETWEEN_LOOKS)

    def _run_jobs(self) -> None:
        if self._queue.counts().keys() & {"queued", "running"}:
            with self._lock:
                while not self._stopping.is_set() and (job := self._queue.take_next()):
                    self._queue.record(self._run(job))

    def _run(self, job: Job) -> Job:
        """Returns the job as it has ended."""
        watch = _Watch(self._queue, job, self._stopping)
        try:
            self._roll_out(job, checkpoint=self._queue.checkpoint_of(job), cancel=watch)
        except NardyError as error:
            return watch.job_now("failed", self._queue.cause_for_client(job, error))
        except Exception:
            _log.exception("a rollout failed")
            return watch.job_now("failed", "the server failed; its log has the cause")
        if watch.is_cancelled:
            return watch.job_now("cancelled")
        return watch.job_now("queued" if watch.was_stopped else "finished")

    def _roll_out(self, job: Job, **options: Any) -> None:
        """The same call begins a job and carries it on, because a rollout resumes from its checkpoint."""
        question = job.question
        rules = Rules(**question["rules"])
        situation = replace(Situation.parse(question["xgid"], rules), rules=rules)
        seconds_left = max(job.goal["seconds"] - job.seconds_spent, _LEAST_SECONDS)
        options |= question["options"] | job.goal | {"seconds": seconds_left}
        if question["kind"] == "cube":
            self._engine.rollout_cube(situation, **options)
        elif question["kind"] == "position":
            self._engine.rollout(situation, **options)
        else:
            self._engine.rollout_plays(
                situation, question["top"], plays=question["plays"], drop_beaten=question["drop_beaten"], **options
            )
