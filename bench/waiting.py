"""How long a default rollout takes to reach a standard error of 0.005, on one thread, beside another release.

An error falls with the root of the time, so each figure is scaled from shorter runs.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time

import nardy
from peers import POSITIONS
from workloads import contact_positions

TARGET_ERROR = 0.005
TRIALS = 1296
SCORES = ((0, 0), (2, 3), (5, 2), (1, 4), (4, 4), (3, 0))


def situations() -> dict[str, list[nardy.Situation]]:
    """The start, two middle games and nine positions from self-play take turns to be for money and at a score."""
    positions = [*map(nardy.Position.from_id, POSITIONS), *contact_positions(9)]
    scored = zip(positions[1::2], SCORES, strict=True)
    return {
        "for money": [nardy.Situation(position) for position in positions[::2]],
        "in a match to 7": [nardy.Situation(position, score=score, match_length=7) for position, score in scored],
    }


def measure(network: str, xgid: str, seed: int) -> None:
    engine = nardy.Engine(1, network=network)
    began = time.process_time()
    error = engine.rollout(xgid, TRIALS, seed=seed).standard_error
    print(json.dumps((time.process_time() - began) * (error / TARGET_ERROR) ** 2))


def wait_of(python: str, network: str, situation: nardy.Situation, seed: int) -> float:
    script = f"import waiting; waiting.measure({network!r}, {situation.xgid!r}, {seed})"
    return float(subprocess.check_output([python, "-c", script], cwd=sys.path[0]))


def report(what: str, waits: list[tuple[float, float]]) -> None:
    ours, theirs = (statistics.mean(each) for each in zip(*waits, strict=True))
    print(f"{what}: {ours:.2f} s, and the other release {theirs:.2f} s: {ours / theirs:.2f} of its time", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the interpreter of an environment that has the other release")
    parser.add_argument("--network", default="strong")
    parser.add_argument("--seeds", type=int, default=2, help="how many runs each position gets")
    options = parser.parse_args()
    every_wait = []
    for name, group in situations().items():
        # The machine's speed drifts, so the releases take turns.
        waits = [
            (wait_of(sys.executable, options.network, each, seed), wait_of(options.python, options.network, each, seed))
            for seed in range(1, options.seeds + 1)
            for each in group
        ]
        report(f"{len(group)} positions {name}", waits)
        every_wait += waits
    report("all of them", every_wait)


if __name__ == "__main__":
    main()
