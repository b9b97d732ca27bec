"""Hints, batches, rollouts and the import, compared with another release: python bench/release.py PYTHON

PYTHON is the interpreter of an environment in which that release is installed.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import nardy
from peers import POSITIONS
from workloads import self_play_turns

ROUNDS = 15
SCORES = ((0, 0), (2, 3), (5, 2), (1, 6))

Turns = list[tuple[nardy.Position, tuple[int, int]]]


class Timing(NamedTuple):
    """The equity is kept so that a change of play cannot pass for a change of speed."""

    seconds: float
    equity: float


def at_scores(positions: Sequence[nardy.Position]) -> list[nardy.Situation]:
    """In a match to 7. The last score is after the Crawford game."""
    return [nardy.Situation(each, score=score, match_length=7) for each, score in zip(positions, cycle(SCORES))]


def workloads(folder: Path, turns: Turns) -> dict[str, Callable[[], float]]:
    """With `fast`, little of the time is the network's, so a slower way into the core would show."""
    strong = nardy.Engine(1)
    fast = nardy.Engine(1, network="fast")
    positions, rolls = zip(*turns, strict=True)
    scored = at_scores(positions)
    ids = [situation.xgid for situation in scored]
    starts_at_scores = at_scores([nardy.Position.from_id(each) for each in POSITIONS * len(SCORES)])

    def hints(engine: nardy.Engine, situations: Sequence[nardy.Position | nardy.Situation], plies: int) -> float:
        found = (engine.hint(situation, plies, dice=dice) for situation, dice in zip(situations, rolls, strict=True))
        return sum(plays[0].equity for plays in found if plays)

    def cubes(engine: nardy.Engine, repeats: int, plies: int) -> float:
        return float(engine.cube_many(ids * repeats, plies)["no_double"].sum())

    return {
        "0-ply hints": lambda: hints(strong, positions, 0),
        "0-ply hints with fast": lambda: sum(hints(fast, positions, 0) for _ in range(4)),
        "2-ply hints": lambda: hints(strong, positions, 2),
        "2-ply hints at scores": lambda: hints(strong, scored, 2),
        "cube_many at 0-ply": lambda: cubes(strong, 20, 0),
        "cube_many at 0-ply with fast": lambda: cubes(fast, 400, 0),
        "cube_many at 2-ply": lambda: cubes(strong, 1, 2),
        "rollouts of positions": lambda: sum(strong.rollout(each, 108, seed=1).equity for each in POSITIONS),
        "rollouts at scores": lambda: sum(strong.rollout(each, 36, seed=1).equity for each in starts_at_scores),
        "a rollout of five plays, with a checkpoint": lambda: (
            strong.rollout_plays(POSITIONS[0], dice="43", trials=72, seed=1, checkpoint=folder / "43.json")[0].equity
        ),
        "a rollout of the cube": lambda: strong.rollout_cube(POSITIONS[1], 216, seed=1).double_take,
    }


def serve() -> None:
    """Reads the turns from standard input, and then times each workload that is named there."""
    turns = [(nardy.Position.from_id(position), dice) for position, dice in json.loads(input())]
    nardy.Engine(1).rollout(POSITIONS[0], 36)
    nardy.Engine(1).cube_many(POSITIONS, 0)  # This imports NumPy.
    with tempfile.TemporaryDirectory() as folder:
        named = workloads(Path(folder), turns)
        print(json.dumps(list(named)), flush=True)
        for line in sys.stdin:
            began = time.perf_counter()
            equity = named[json.loads(line)]()
            print(json.dumps(Timing(time.perf_counter() - began, equity)), flush=True)


def ask(server: subprocess.Popen[str], question: object) -> Any:
    assert server.stdin
    assert server.stdout
    print(json.dumps(question), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())


def start(python: str) -> subprocess.Popen[str]:
    return subprocess.Popen([python, __file__, "--serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def time_import(python: str) -> Timing:
    script = "import time; began = time.perf_counter(); import nardy; print(time.perf_counter() - began)"
    return Timing(min(float(subprocess.check_output([python, "-c", script])) for _ in range(3)), equity=0.0)


def one_round(first_python: str, second_python: str, turns: Turns) -> dict[str, list[Timing]]:
    """The machine's speed drifts, so both releases do one workload before either does the next.

    Each round has new processes, because the speed of one depends a little on where its memory lies.
    """
    with start(first_python) as first, start(second_python) as second:
        for server in (first, second):
            names = ask(server, [(position.id, dice) for position, dice in turns])
        timings = {name: [Timing(*ask(server, name)) for server in (first, second)] for name in names}
    return {**timings, "import nardy": [time_import(first_python), time_import(second_python)]}


def compare(other_python: str) -> None:
    turns = self_play_turns(3000)[::10]
    pairs: dict[str, list[list[Timing]]] = defaultdict(list)
    for number in range(ROUNDS):
        order = -1 if number % 2 else 1  # The releases take turns to go first.
        first_python, second_python = (sys.executable, other_python)[::order]
        for name, timings in one_round(first_python, second_python, turns).items():
            pairs[name].append(timings[::order])
    for name, rounds in pairs.items():
        low, median, high = statistics.quantiles(theirs.seconds / ours.seconds for ours, theirs in rounds)
        is_same = all(ours.equity == theirs.equity for ours, theirs in rounds)
        print(
            f"{name}: {median:.2f} times its speed (half the rounds gave {low:.2f} to {high:.2f})"
            f"{'' if is_same else ', with other equities'}"
        )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if sys.argv[1] == "--serve":
        serve()
    else:
        compare(sys.argv[1])
