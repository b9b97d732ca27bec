"""Runs the application on a socket, in this process or in several, until it is told to stop."""

import gc
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from threading import Thread
from types import FrameType
from typing import Any

import uvicorn
from fastapi import FastAPI

from nardy import RolloutWarning
from nardy.server.monitoring import METRICS_FOLDER_VARIABLE

_SECONDS_BETWEEN_CHECKS = 0.2


class _Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        # The event loop asks for the interpreter several times a request, and by default waits 5 ms each time.
        sys.setswitchinterval(0.0001)
        # A collection stops every thread. It need not search what was imported, nor begin at each request's objects.
        gc.freeze()
        gc.set_threshold(100_000)
        warnings.simplefilter("ignore", RolloutWarning)  # The client is told in its answer.
        await super().startup(sockets)


class _Worker(_Server):
    """It has a flag of its own, because setting uvicorn's would not always lead to a graceful stop.

    A stop may come while a worker is starting, and Ctrl-C reaches it just after its supervisor's word.
    """

    is_told_to_stop = False

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.is_told_to_stop = True

    async def on_tick(self, counter: int) -> bool:
        return self.is_told_to_stop or await super().on_tick(counter)


def _config(app: FastAPI, workers: int, grace_seconds: int) -> uvicorn.Config:
    # The number of workers tells uvicorn that the socket is shared, which on Windows needs another event loop.
    return uvicorn.Config(
        app, workers=workers, log_level="warning", access_log=False, timeout_graceful_shutdown=grace_seconds
    )


@contextmanager
def _sigterm_exits() -> Iterator[None]:
    """By default the signal would end the process at once, with nothing cleared away."""
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def serve_alone(app: FastAPI, listener: socket.socket, grace_seconds: int) -> None:
    with _sigterm_exits():
        _Server(_config(app, 1, grace_seconds)).run([listener])


def serve_in_workers(make_app: Callable[[], FastAPI], listener: socket.socket, count: int, grace_seconds: int) -> None:
    """Replaces any worker that dies.

    uvicorn's own supervisor cannot be given a socket on Windows, and its workers serve on if it is killed. These hold
    one end of a pipe, and stop when the other end closes, however that comes about.
    """
    # Windows hands a socket over in the mode that it has here. A worker that waited in `accept` could never stop.
    listener.setblocking(False)
    spawning = multiprocessing.get_context("spawn")
    lifeline, our_end = spawning.Pipe(duplex=False)

    def started() -> BaseProcess:
        worker = spawning.Process(target=_work, args=(make_app, listener, lifeline, count, grace_seconds))
        worker.start()
        return worker

    with _sigterm_exits(), tempfile.TemporaryDirectory(prefix="nardy-", ignore_cleanup_errors=True) as metrics:
        os.environ[METRICS_FOLDER_VARIABLE] = metrics
        workers: list[BaseProcess] = []
        try:
            while True:
                workers = [worker for worker in workers if worker.is_alive()]
                while len(workers) < count:
                    workers.append(started())
                time.sleep(_SECONDS_BETWEEN_CHECKS)
        finally:
            listener.close()
            our_end.close()
            for worker in workers:
                worker.join()


def _work(
    make_app: Callable[[], FastAPI], listener: socket.socket, lifeline: Any, count: int, grace_seconds: int
) -> None:
    def stop_with_supervisor() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        server.is_told_to_stop = True

    with suppress(KeyboardInterrupt):
        server = _Worker(_config(make_app(), count, grace_seconds))
        Thread(target=stop_with_supervisor, daemon=True).start()
        server.run([listener])
