"""Hints, batches, rollouts and the import, compared with another release: python bench/release.py PYTHON

PYTHON is the interpreter of an environment in which that release is installed.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path

import nardy
from peers import POSITIONS
from workloads import self_play_turns

ROUNDS = 7
SCORES = ((0, 0), (2, 3), (5, 2), (1, 6))


def at_scores(positions: Sequence[nardy.Position]) -> list[nardy.Situation]:
    """In a match to 7. The last score is after the Crawford game."""
    return [nardy.Situation(each, score=score, match_length=7) for each, score in zip(positions, cycle(SCORES))]


def workloads(folder: Path, turns: list[tuple[nardy.Position, tuple[int, int]]]) -> dict[str, Callable[[], float]]:
    """Each returns an equity, so that a change of play cannot pass for a change of speed."""
    engine, start = nardy.Engine(1), POSITIONS[0]
    scored = at_scores([nardy.Position.from_id(each) for each in POSITIONS * len(SCORES)])
    positions, rolls = zip(*turns, strict=True)

    ids = [situation.xgid for situation in at_scores(positions)] * 100

    def hints(situations: Sequence[nardy.Position | nardy.Situation], plies: int = 2) -> float:
        found = (engine.hint(situation, plies, dice=dice) for situation, dice in zip(situations, rolls, strict=True))
        return sum(plays[0].equity for plays in found if plays)

    return {
        "0-ply hints": lambda: sum(hints(positions, 0) for _ in range(10)),
        "cube_many at 0-ply": lambda: float(engine.cube_many(ids, 0)["no_double"].sum()),
        "cube_many at 2-ply": lambda: float(engine.cube_many(ids[:600], 2)["no_double"].sum()),
        "2-ply hints": lambda: hints(positions),
        "2-ply hints at scores": lambda: hints(at_scores(positions)),
        "positions at scores": lambda: sum(engine.rollout(each, 108, seed=1).equity for each in scored),
        "positions": lambda: sum(engine.rollout(position, 324, seed=1).equity for position in POSITIONS),
        "five plays, with a checkpoint": lambda: (
            engine.rollout_plays(start, dice="43", trials=324, seed=1, checkpoint=folder / "43.json")[0].equity
        ),
        "the cube": lambda: engine.rollout_cube(POSITIONS[1], 648, seed=1).double_take,
    }


def import_seconds() -> float:
    script = "import time; began = time.perf_counter(); import nardy; print(time.perf_counter() - began)"
    return float(subprocess.check_output([sys.executable, "-c", script]))


def measure() -> None:
    """The turns for the hints come on standard input, so that both releases have the same."""
    found, turns = {}, [(nardy.Position.from_id(position), dice) for position, dice in json.load(sys.stdin)]
    with tempfile.TemporaryDirectory() as folder:
        nardy.Engine(1).rollout(POSITIONS[0], 36)
        nardy.Engine(1).cube_many(POSITIONS, 0)  # This imports NumPy.
        for name, work in workloads(Path(folder), turns).items():
            began = time.perf_counter()
            equity = work()
            found[name] = (time.perf_counter() - began, equity)
    found["import nardy"] = (min(import_seconds() for _ in range(5)), 0.0)
    print(json.dumps(found))


def measured_by(python: str, turns: str) -> dict[str, list[float]]:
    found: dict[str, list[float]] = json.loads(
        subprocess.check_output([python, __file__, "--measure"], input=turns, text=True)
    )
    return found


def compare(other_python: str) -> None:
    """The releases take turns to go first, as the machine's speed drifts."""
    rounds, turns = [], json.dumps([(position.id, dice) for position, dice in self_play_turns(3000)[::10]])
    for number in range(ROUNDS):
        order = -1 if number % 2 else 1
        rounds.append([measured_by(python, turns) for python in (sys.executable, other_python)[::order]][::order])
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
