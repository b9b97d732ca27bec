"""Rollouts that run in the background, one at a time, in the order in which they came."""

import logging
import secrets
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Event

from starlette.exceptions import HTTPException

from nardy import NardyError
from nardy.reports.documents import Document
from nardy.server.limits import Limits

_MOST_KEPT = 1000


@dataclass
class Ticket:
    """One rollout, as its client sees it."""

    id: str = field(default_factory=lambda: secrets.token_hex(12))
    state: str = "queued"
    result: Document | None = None
    error: str | None = None
    cancel: Event = field(default_factory=Event)
    ended_at: float | None = None

    def document(self) -> Document:
        return {"job": self.id, "state": self.state, "result": self.result, "error": self.error}

    def end(self, state: str) -> None:
        self.state = state
        self.ended_at = time.monotonic()


class RolloutQueue:
    """For use from the event loop's thread alone. A ticket's own fields are also set by the thread that runs it."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._tickets: dict[str, Ticket] = {}
        self._waiting: dict[str, Future[None]] = {}
        self._runner = ThreadPoolExecutor(1, "rollout")

    def start(self, work: Callable[[Ticket], None]) -> Ticket:
        self._forget_old()
        if sum(ticket.ended_at is None for ticket in self._tickets.values()) >= self._limits.max_jobs:
            cause = f"the queue is full: this server takes {self._limits.max_jobs} rollouts at a time"
            raise HTTPException(429, cause, {"Retry-After": "5"})
        ticket = Ticket()
        self._tickets[ticket.id] = ticket
        self._waiting[ticket.id] = self._runner.submit(_run, ticket, work)
        return ticket

    def find(self, ticket_id: str) -> Ticket:
        self._forget_old()
        if ticket_id not in self._tickets:
            raise HTTPException(404, "there is no such rollout, or it has expired")
        return self._tickets[ticket_id]

    def cancel(self, ticket_id: str) -> Ticket:
        ticket = self.find(ticket_id)
        ticket.cancel.set()
        if ticket.ended_at is None and self._waiting[ticket_id].cancel():
            ticket.end("cancelled")
        return ticket

    def close(self) -> None:
        for ticket in self._tickets.values():
            ticket.cancel.set()
        self._runner.shutdown(cancel_futures=True)

    def _forget_old(self) -> None:
        ended = sorted((ticket.ended_at, ticket.id) for ticket in self._tickets.values() if ticket.ended_at is not None)
        for index, (ended_at, ticket_id) in enumerate(ended):
            if ended_at + self._limits.keep_seconds < time.monotonic() or len(ended) - index > _MOST_KEPT:
                del self._tickets[ticket_id], self._waiting[ticket_id]


def _run(ticket: Ticket, work: Callable[[Ticket], None]) -> None:
    ticket.state = "running"
    try:
        work(ticket)
    except NardyError as error:
        ticket.error = str(error)
    except Exception:
        logging.getLogger(__name__).exception("a rollout failed")
        ticket.error = "the server failed; its log has the cause"
    ticket.end("failed" if ticket.error else "cancelled" if ticket.cancel.is_set() else "finished")
