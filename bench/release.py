"""Default rollouts beside another release: python bench/release.py PYTHON

PYTHON is the interpreter of an environment in which that release is installed.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import nardy
from peers import POSITIONS

ROUNDS = 7


def workloads(folder: Path) -> dict[str, Callable[[], float]]:
    """Each returns an equity, so that a change of play cannot pass for a change of speed."""
    engine, start = nardy.Engine(1), POSITIONS[0]
    return {
        "positions": lambda: sum(engine.rollout(position, 324, seed=1).equity for position in POSITIONS),
        "five plays, with a checkpoint": lambda: (
            engine.rollout_plays(start, dice="43", trials=324, seed=1, checkpoint=folder / "43.json")[0].equity
        ),
        "the cube": lambda: engine.rollout_cube(POSITIONS[1], 648, seed=1).double_take,
    }


def measure() -> None:
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        nardy.Engine(1).rollout(POSITIONS[0], 36)
        for name, work in workloads(Path(folder)).items():
            began = time.perf_counter()
            equity = work()
            found[name] = (time.perf_counter() - began, equity)
    print(json.dumps(found))


def measured_by(python: str) -> dict[str, list[float]]:
    found: dict[str, list[float]] = json.loads(subprocess.check_output([python, __file__, "--measure"]))
    return found


def compare(other_python: str) -> None:
    """The releases take turns to go first, as the machine's speed drifts."""
    rounds = []
    for number in range(ROUNDS):
        order = -1 if number % 2 else 1
        rounds.append([measured_by(python) for python in (sys.executable, other_python)[::order]][::order])
    for name in rounds[0][0]:
        ratios = [theirs[name][0] / ours[name][0] for ours, theirs in rounds]
        is_same = all(ours[name][1] == theirs[name][1] for ours, theirs in rounds)
        print(
            f"{name}: {statistics.median(ratios):.2f} times its speed ({min(ratios):.2f} to {max(ratios):.2f}), "
            f"with {'the same' if is_same else 'other'} equities"
        )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if sys.argv[1] == "--measure":
        measure()
    else:
        compare(sys.argv[1])
