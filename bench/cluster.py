"""Clusters: python bench/cluster.py [scaling] [killing]"""

import heapq
import random
import sys
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future
from dataclasses import replace
from subprocess import DEVNULL, Popen
from threading import Event
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import nardy
from distributed import Client, LocalCluster
from nardy.rollouts import cluster

START = nardy.Position.start()
Task = Future[tuple[bytes, float]]


class Simulation:
    """An executor with a clock of its own. Its trials are real but cut short, and are charged as whole ones."""

    SECONDS_A_GAME, JITTER = 0.0028, 0.2
    # A worker's time to begin a task; a result's way back; the caller's time to send one.
    SETTING_UP, LATENCY, SENDING = 0.002, 0.02, 0.0005

    def __init__(self, workers: int) -> None:
        self.now, self._random = 0.0, random.Random(1)
        self._free_at = [0.0] * workers
        self._endings: list[tuple[float, int, Task, tuple[bytes, float]]] = []

    def submit(self, work: Callable[..., tuple[bytes, float]], *arguments: Any) -> Task:
        *_, size, active = arguments
        seconds = self.SETTING_UP + size * len(active) * self.SECONDS_A_GAME * self._random.uniform(
            1 - self.JITTER, 1 + self.JITTER
        )
        self.now += self.SENDING
        end = max(heapq.heappop(self._free_at), self.now + self.LATENCY) + seconds
        heapq.heappush(self._free_at, end)
        task: Task = Future()
        heapq.heappush(self._endings, (end + self.LATENCY, id(task), task, (work(*arguments)[0], seconds)))
        return task

    def wait(self, _: Collection[Task], timeout: float, __: str) -> SimpleNamespace:
        self.now, done = max(self.now, min(self._endings[0][0], self.now + timeout)), []
        while self._endings and self._endings[0][0] <= self.now:
            task, result = heapq.heappop(self._endings)[2:]
            task.set_result(result)
            done.append(task)
        return SimpleNamespace(done=done)


def scaling() -> None:
    engine = nardy.Engine(network="fast")
    options: dict[str, Any] = {"trials": 1_000_000, "seed": 1, "truncate": 2, "variance_reduction": False}
    for dice in ("43", "21"):
        expected, seconds = engine.rollout_plays(START, dice=dice, **options), {}
        for workers in (1, 256):
            clock = Simulation(workers)
            with patch.multiple(cluster, wait=clock.wait, time=SimpleNamespace(perf_counter=lambda own=clock: own.now)):
                found = engine.rollout_plays(START, dice=dice, executor=clock, **options)
            assert found == expected, "the bits differ"
            seconds[workers] = clock.now
        print(
            f"{dice}, trials {[row.trials for row in expected]}: one worker {seconds[1]:,.0f} s, "
            f"256 workers {seconds[256]:.1f} s: {seconds[1] / seconds[256]:.0f}x",
            flush=True,
        )


def killing(kills: int = 30) -> None:
    """A real cluster of three workers. At random moments one that has joined is killed, and another is started."""
    engine, chance = nardy.Engine(network="fast"), random.Random(1)
    options: dict[str, Any] = {"dice": "43", "seed": 1, "variance_reduction": False, "cubeful": False}
    local = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50)
    workers: list[Popen[bytes]] = []
    killed: set[int] = set()
    cancel, due = Event(), time.monotonic()

    def start_worker() -> None:
        flags = ["--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1", f"--name={len(workers)}"]
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address, *flags]
        workers.append(Popen(command, stderr=DEVNULL))

    def kill(_: object) -> None:
        nonlocal due
        joined = {int(each["name"]) for each in client.scheduler_info()["workers"].values()} - killed
        if time.monotonic() > due and len(killed) == kills:
            cancel.set()
        elif time.monotonic() > due and joined:
            killed.add(victim := chance.choice(sorted(joined)))
            workers[victim].kill()
            start_worker()
            due = time.monotonic() + chance.uniform(0.5, 2)

    with local, Client(local) as client:
        try:
            for _ in range(3):
                start_worker()
            found = engine.rollout_plays(START, trials=10**9, executor=client, progress=kill, cancel=cancel, **options)
        finally:
            for worker in workers:
                worker.kill()
    trials = max(row.trials for row in found)
    expected = engine.rollout_plays(START, trials=trials, **options)
    is_same = [replace(row, status="finished") for row in found] == [
        replace(row, status="finished") for row in expected
    ]
    print(f"{len(killed)} workers killed in {trials:,} trials; the bits are {'the same' if is_same else 'DIFFERENT'}")


if __name__ == "__main__":
    parts: dict[str, Callable[[], None]] = {"scaling": scaling, "killing": killing}
    for name in sys.argv[1:] or parts:
        parts[name]()
