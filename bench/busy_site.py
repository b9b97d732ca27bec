"""Whether one request holds up another, and whether a rollout outlives its worker.

The first part times `/v1/health` on an idle server, and again while 100 games are played as fast as it can answer, a
rollout runs, and two clients ask for endings that take half a second to solve. Any options go to `nardy serve`.
"""

import asyncio
import json
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import psutil
from serving import Connection, request, served

GAMES = 100
SECONDS = 20
SECONDS_BETWEEN_PROBES = 0.01
START = "4HPwATDgc/ABMA"
SLOW_ENDING = "XGID=--------D--------d--------:0:0:1:00:0:0:0:0:10"

# The status and the delay of each answer.
Answers = list[tuple[int, float]]


async def timed(connection: Connection, message: bytes, answers: Answers) -> Any:
    began = time.perf_counter()
    status, body = await connection.send(message)
    answers.append((status, time.perf_counter() - began))
    return json.loads(body) if status < 300 else None


async def repeat(port: int, message: bytes, seconds: float, pause: float = 0) -> Answers:
    answers: Answers = []
    end = time.perf_counter() + seconds
    async with Connection(port) as connection:
        while time.perf_counter() < end:
            await timed(connection, message, answers)
            await asyncio.sleep(pause)
    return answers


async def play(port: int, seconds: float) -> Answers:
    """Has bots play one-point matches, an action at a time."""
    answers: Answers = []
    end = time.perf_counter() + seconds
    view = None
    async with Connection(port) as connection:
        while time.perf_counter() < end:
            if view is None or view["result"]:
                action = {"action": "start", "length": 1}
            else:
                action = {"action": "bot", "level": "expert", "document": view["document"]}
            view = await timed(connection, request("/v1/game", action), answers)
    return answers


async def ask(port: int, path: str, body: object = None) -> Any:
    async with Connection(port) as connection:
        return await timed(connection, request(path, body), [])


async def crowd(port: int, seconds: float) -> dict[str, Answers]:
    job = await ask(port, "/v1/rollouts", {"id": START, "seconds": seconds + 5})
    ending = request("/v1/evaluate", {"id": SLOW_ENDING})
    games = asyncio.gather(*(play(port, seconds) for _ in range(GAMES)))
    endings = asyncio.gather(*(repeat(port, ending, seconds) for _ in range(2)))
    found = {"game actions": await games, "slow endings": await endings}
    rollout = await ask(port, f"/v1/rollouts/{job['job']}")
    print(f"The rollout is {rollout['state']}, with {rollout['result']['trials']:,} trials.", flush=True)
    return {name: [answer for answers in clients for answer in answers] for name, clients in found.items()}


def run_crowd(port: int, seconds: float) -> dict[str, Answers]:
    return asyncio.run(crowd(port, seconds))


def report(name: str, answers: Answers) -> float:
    """Returns the 99th percentile of the delays."""
    statuses, delays = zip(*answers, strict=True)
    slow: float = statistics.quantiles(delays, n=100, method="inclusive")[-1]
    median = statistics.median(delays)
    print(f"{name}: statuses {dict(Counter(statuses))}, median {1000 * median:.1f} ms, 99% within {1000 * slow:.1f} ms")
    return slow


def measure_delays(options: list[str]) -> None:
    def probe() -> Answers:
        return asyncio.run(repeat(server.port, request("/v1/health"), SECONDS, SECONDS_BETWEEN_PROBES))

    # The crowd has a process of its own, so that its work is not counted as the server's delay.
    with served(*options) as server, ProcessPoolExecutor(1) as other:
        asyncio.run(repeat(server.port, request("/v1/hint", {"id": START, "plies": 0}), 3))
        idle = report("health, idle", probe())
        load = other.submit(run_crowd, server.port, SECONDS + 2)
        time.sleep(1)
        busy = report("health, busy", probe())
        for name, answers in load.result().items():
            report(name, answers)
    print(f"The 99th percentile of health is {busy / idle:.1f} times its idle figure.")


async def kill_workers() -> None:
    async def state_after(trials: int) -> Any:
        while not (found := await ask(server.port, place))["result"] or found["result"]["trials"] <= trials:
            await asyncio.sleep(0.1)
        return found

    with served("--workers", "2") as server:
        job = await ask(server.port, "/v1/rollouts", {"id": START, "seconds": 60})
        place = f"/v1/rollouts/{job['job']}"
        before = (await state_after(2000))["result"]["trials"]
        for worker in psutil.Process(server.pid).children():
            if "--multiprocessing-fork" in worker.cmdline():
                worker.kill()
        kept = (await state_after(0))["result"]["trials"]
        later = await state_after(kept)
    print(f"A job had {before:,} trials when both workers were killed, and {kept:,} in the next answer.")
    print(f"It is {later['state']} again, with {later['result']['trials']:,}.")


if __name__ == "__main__":
    measure_delays(sys.argv[1:])
    asyncio.run(kill_workers())
