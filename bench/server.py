"""Starts `nardy serve` on loopback and asks it for 0-ply hints from 32 clients, then again during a long rollout."""

import asyncio
import re
import statistics
import time
from collections import Counter
from pathlib import Path

import nardy
from serving import Connection, request, served
from workloads import self_play_turns

CLIENTS, SECONDS = 32, 8


async def client(port: int, requests: list[bytes], seconds: float) -> list[tuple[int, float]]:
    """The status and the delay of each answer. It sends at least one request."""
    answers: list[tuple[int, float]] = []
    end = time.perf_counter() + seconds
    async with Connection(port) as connection:
        while not answers or time.perf_counter() < end:
            began = time.perf_counter()
            status, _ = await connection.send(requests[len(answers) % len(requests)])
            answers.append((status, time.perf_counter() - began))
    return answers


async def measure(port: int, pid: int) -> None:
    hints = [request("/v1/hint", {"id": nardy.Situation(*turn).xgid, "plies": 0}) for turn in self_play_turns(3200)]

    async def load(what: str) -> None:
        results = await asyncio.gather(*(client(port, hints[index::CLIENTS], SECONDS) for index in range(CLIENTS)))
        statuses, delays = zip(*(answer for answers in results for answer in answers), strict=True)
        memory = int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text(encoding="utf-8"))[0]) / 1024
        slow = 1000 * statistics.quantiles(delays, n=100)[-1]
        print(
            f"{what}: {len(delays) / SECONDS:,.0f} a second, 99% within {slow:.0f} ms, "
            f"statuses {dict(Counter(statuses))}, {memory:.0f} MB"
        )

    await load("hints")
    await load("hints again")
    rollout = request("/v1/rollouts", {"id": nardy.Position.start().id, "seconds": SECONDS + 5})
    assert (await client(port, [rollout], 0))[0][0] == 202
    await load("hints during a rollout")


def main() -> None:
    with served() as server:
        asyncio.run(asyncio.wait_for(measure(server.port, server.pid), 6 * SECONDS))


if __name__ == "__main__":
    main()
