"""What the people who run a server see of it: its access log, its metrics, its health and its readiness."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from http import HTTPMethod
from typing import get_args

from fastapi import APIRouter
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nardy import Engine, __version__
from nardy._support.writing import is_read_only_folder
from nardy.server import responses
from nardy.server.jobs import JobQueue, State
from nardy.server.limits import Limits
from nardy.server.refusals import RefusalError
from nardy.server.searches import Searches

METRICS_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
"""If a worker begins with this in its environment, prometheus_client keeps its counts in that folder."""
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class _Jobs(Collector):
    def __init__(self, queue: JobQueue) -> None:
        self._queue = queue

    def collect(self) -> Iterator[GaugeMetricFamily]:
        jobs = GaugeMetricFamily("nardy_rollout_jobs", "The rollouts in the server's folder.", labels=["state"])
        counts = self._queue.counts()
        for state in get_args(State):
            jobs.add_metric([state], counts.get(state, 0))
        yield jobs


class Metrics:
    def __init__(self, queue: JobQueue) -> None:
        self._registry = CollectorRegistry()
        self._registry.register(_Jobs(queue))
        is_shared = METRICS_FOLDER_VARIABLE in os.environ
        if is_shared:
            MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]
        own = None if is_shared else self._registry
        self._requests = Counter("nardy_requests", "Requests answered.", ["method", "route", "status"], registry=own)
        self._seconds = Histogram(
            "nardy_request_seconds", "The time taken to answer.", ["route"], registry=own, buckets=_BUCKETS
        )

    def count(self, scope: Scope, status: int, seconds: float) -> None:
        """No label is a client's own text, or any client could fill the memory with new ones."""
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        route = scope["route"].name if "route" in scope else "other"
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def text(self) -> bytes:
        return generate_latest(self._registry)


class Monitor:
    """Counts each request, and with `access_log` also prints a line of JSON for it."""

    def __init__(self, app: ASGIApp, metrics: Metrics, access_log: bool) -> None:
        self._app = app
        self._metrics = metrics
        self._access_log = access_log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began = time.perf_counter()
        status = 500

        async def send_noted(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, send_noted)
        finally:
            seconds = time.perf_counter() - began
            self._metrics.count(scope, status, seconds)
            if self._access_log:
                _log(scope, status, seconds)


def _log(scope: Scope, status: int, seconds: float) -> None:
    entry = {
        "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "client": scope["client"] and scope["client"][0],
        "method": scope["method"],
        "path": scope["path"][:200],
        "status": status,
        "seconds": round(seconds, 4),
        "worker": os.getpid(),
    }
    # The line is written in one piece, so that the workers' lines do not mingle.
    print(json.dumps(entry) + "\n", end="", flush=True)


def health_routes(engine: Engine, limits: Limits, searches: Searches, queue: JobQueue, needs_token: bool) -> APIRouter:
    router = APIRouter()
    known = {"status": "ok", "version": __version__, "network": engine.network_id}
    about = {**known, "needs_token": needs_token, "limits": asdict(limits)}

    @router.head("/health", include_in_schema=False)
    @router.get("/health", response_model=responses.Health)
    async def health() -> JSONResponse:
        """The version, the network and this server's limits."""
        return JSONResponse(about)

    @router.head("/ready", include_in_schema=False)
    @router.get("/ready", response_model=responses.Ready, responses=responses.refusals(503))
    def ready() -> JSONResponse:
        """Whether this worker has room for a search, and can use its folder."""
        searches.check_room()
        if not _is_usable(queue):
            raise RefusalError("the server cannot use its folder", 503, "not_ready")
        return JSONResponse({"status": "ready"})

    return router


def _is_usable(queue: JobQueue) -> bool:
    try:
        queue.counts()
    except sqlite3.Error:
        return False
    return queue.folder.rollouts.is_dir() and not is_read_only_folder(queue.folder.rollouts)


def metrics_routes(metrics: Metrics) -> APIRouter:
    router = APIRouter()

    @router.get("/metrics", response_class=PlainTextResponse, name="metrics")
    def all_metrics() -> Response:
        """The metrics of all the workers, for Prometheus."""
        return Response(metrics.text(), media_type=CONTENT_TYPE_LATEST)

    return router
