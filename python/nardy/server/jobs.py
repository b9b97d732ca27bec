"""The queue of rollouts. It lies in the server's folder, so every worker sees the same jobs, also after a restart."""

import json
import secrets
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypedDict

from nardy import NardyError
from nardy.server.folder import ServerFolder
from nardy.server.limits import Limits
from nardy.server.refusals import RefusalError

State = Literal["queued", "running", "finished", "cancelled", "failed"]

_MOST_KEPT = 1000


class Question(TypedDict):
    """What a job rolls out, and how its trials are played."""

    xgid: str
    rules: dict[str, Any]
    kind: Literal["position", "plays", "cube"]
    top: int
    plays: list[str] | None
    drop_beaten: bool
    options: dict[str, Any]


class Goal(TypedDict):
    """When a job stops."""

    trials: int
    seconds: float
    target_error: float | None


class Job(NamedTuple):
    id: str
    question: Question
    goal: Goal
    state: State
    error: str | None
    is_cancelled: bool
    seconds_spent: float
    """Towards its present goal, by all the workers that have run it."""

    @classmethod
    def in_row(cls, row: sqlite3.Row) -> Self:
        question = json.loads(row["question"])
        goal = json.loads(row["goal"])
        return cls(
            row["id"], question, goal, row["state"], row["error"], bool(row["is_cancelled"]), row["seconds_spent"]
        )

    @property
    def is_open(self) -> bool:
        return self.state in ("queued", "running")


class JobQueue:
    """Any thread of any worker may use it."""

    def __init__(self, folder: ServerFolder, limits: Limits) -> None:
        self.folder = folder
        self._limits = limits

    def checkpoint_of(self, job: Job) -> Path:
        return self._checkpoint(job.id)

    def cause_for_client(self, job: Job, error: NardyError) -> str:
        """Where the server keeps its files is none of a client's business."""
        checkpoint = self.checkpoint_of(job)
        return str(error).replace(str(checkpoint), checkpoint.name)

    def add(self, question: Question, goal: Goal) -> Job:
        job_id = secrets.token_hex(12)
        self.forget_old()
        with self.folder.changing() as database:
            self._check_room(database)
            database.execute(
                "INSERT INTO jobs VALUES (?, ?, ?, 'queued', NULL, 0, 0, ?, NULL)",
                [job_id, json.dumps(question), json.dumps(goal), time.time()],
            )
            return self._find(database, job_id)

    def find(self, job_id: str) -> Job:
        with self.folder.reading() as database:
            return self._find(database, job_id)

    def extend(self, job_id: str, goal: Goal) -> Job:
        """Puts a job that has ended at the back of the queue."""
        with self.folder.changing() as database:
            if self._find(database, job_id).is_open:
                raise RefusalError("this rollout has not ended yet", 409, "still_running")
            self._check_room(database)
            database.execute(
                """UPDATE jobs SET goal = ?, state = 'queued', error = NULL, is_cancelled = 0, seconds_spent = 0,
                   queued_at = ?, ended_at = NULL WHERE id = ?""",
                [json.dumps(goal), time.time(), job_id],
            )
            return self._find(database, job_id)

    def cancel(self, job_id: str) -> Job:
        """A job that is running ends when its runner notices."""
        with self.folder.changing() as database:
            self._find(database, job_id)
            database.execute("UPDATE jobs SET is_cancelled = 1 WHERE id = ?", [job_id])
            database.execute(
                "UPDATE jobs SET state = 'cancelled', ended_at = ? WHERE id = ? AND state = 'queued'",
                [time.time(), job_id],
            )
            return self._find(database, job_id)

    def counts(self) -> dict[State, int]:
        with self.folder.reading() as database:
            return {row[0]: row[1] for row in database.execute("SELECT state, count(*) FROM jobs GROUP BY state")}

    def take_next(self) -> Job | None:
        """The caller is the only runner, so a job that is already marked as running has lost its worker."""
        with self.folder.changing() as database:
            row = database.execute("SELECT id FROM jobs WHERE ended_at IS NULL ORDER BY queued_at, rowid").fetchone()
            if row is None:
                return None
            database.execute("UPDATE jobs SET state = 'running' WHERE id = ?", [row["id"]])
            return self._find(database, row["id"])

    def record(self, job: Job) -> None:
        """Keeps what its runner has found: its state, its error and its time."""
        with self.folder.changing() as database:
            database.execute(
                "UPDATE jobs SET state = ?, error = ?, seconds_spent = ?, ended_at = ? WHERE id = ?",
                [job.state, job.error, job.seconds_spent, None if job.is_open else time.time(), job.id],
            )

    def forget_old(self) -> None:
        with self.folder.changing() as database:
            ended = database.execute("SELECT id, ended_at FROM jobs WHERE ended_at IS NOT NULL ORDER BY ended_at DESC")
            for place, (job_id, ended_at) in enumerate(ended.fetchall()):
                if place >= _MOST_KEPT or self._has_expired(ended_at):
                    with suppress(OSError):  # A file that is held open goes the next time.
                        self._checkpoint(job_id).unlink(missing_ok=True)
                        database.execute("DELETE FROM jobs WHERE id = ?", [job_id])

    def _checkpoint(self, job_id: str) -> Path:
        return self.folder.rollouts / f"{job_id}.json"

    def _has_expired(self, ended_at: float | None) -> bool:
        return ended_at is not None and ended_at + self._limits.keep_seconds < time.time()

    def _find(self, database: sqlite3.Connection, job_id: str) -> Job:
        row = database.execute("SELECT * FROM jobs WHERE id = ?", [job_id]).fetchone()
        if row is None or self._has_expired(row["ended_at"]):
            raise RefusalError("there is no such rollout, or it has expired", 404, "no_job")
        return Job.in_row(row)

    def _check_room(self, database: sqlite3.Connection) -> None:
        most = self._limits.max_jobs
        if database.execute("SELECT count(*) FROM jobs WHERE ended_at IS NULL").fetchone()[0] >= most:
            cause = f"the queue is full: this server takes {most} rollouts at a time"
            raise RefusalError(cause, 429, "queue_full", {"limit": most}, {"Retry-After": "5"})
