"""The GPU compared with this machine's CPU: python bench/gpu.py [speed] [agreement] [training]"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import nardy
import numpy as np
import torch
from nardy.training.trainer import Trainer

T = TypeVar("T")

START = nardy.Position.start()
PLAIN: dict[str, Any] = {"cubeful": False, "variance_reduction": False}
KINDS: dict[str, dict[str, Any]] = {
    "whole plain games": {**PLAIN, "stop_at_database": False},
    "plain trials": PLAIN,
    "default rollouts": {},
}
SECONDS, CPU_SECONDS = 6, 2
TRAINING_ROUNDS = 80


def timed(work: Callable[..., T], *arguments: Any, **options: Any) -> tuple[T, float]:
    began = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - began


def all_of(items: Iterable[T]) -> list[T]:
    return list(items)


def rate(engine: nardy.Engine, seconds: float, trials: int, options: dict[str, Any]) -> float:
    """Of a whole rollout from the start that takes about `seconds`. One of `trials` finds its length."""
    trials = int(trials * seconds / timed(engine.rollout, START, trials, seed=1, **options)[1])
    return trials / timed(engine.rollout, START, trials, seed=2, **options)[1]


def speed() -> None:
    boards = nardy.Engine(network="fast").self_play(40_000, seed=1).boards
    for network in ("strong", "fast"):
        gpu, core = nardy.Engine(network=network, device="cuda"), nardy.Engine(1, network=network)
        gpu.rollout(START, 36)
        for kind, options in KINDS.items():
            ours, theirs = (
                rate(gpu, SECONDS, 1_000_000 if options else 100_000, options),
                rate(core, CPU_SECONDS, 200, options),
            )
            print(f"{network}, {kind}: {ours:,.0f} a second, one core {theirs:,.0f}: {ours / theirs:,.0f}x", flush=True)
        ours, theirs = (
            len(some) / timed(each.evaluate_batch, some)[1] for each, some in ((gpu, boards), (core, boards[::50]))
        )
        print(
            f"{network}, evaluate_batch: {ours:,.0f} a second, one core {theirs:,.0f}: {ours / theirs:,.0f}x",
            flush=True,
        )
    print(f"most memory: {torch.cuda.max_memory_allocated() / 1e9:.1f} GB")


def positions(count: int) -> list[nardy.Situation]:
    """From self-play, for money and at match scores by turns. One in five has Russian rules."""
    games, random = nardy.Engine(network="fast").self_play(count, seed=1), np.random.default_rng(1)
    found = []
    for index, first in enumerate(games.offsets[:-1]):
        board = games.boards[first + random.integers((games.offsets[index + 1] - first) * 3 // 4)]
        score: dict[str, Any] = (
            {"match_length": 7, "score": tuple(random.integers(6, size=2).tolist())} if index % 2 else {}
        )
        rules = nardy.Rules.russian() if index % 5 == 4 else nardy.Rules()
        found.append(nardy.Situation(nardy.Position(*board.tolist()), rules=rules, **score))
    return found


def agreement() -> None:
    """Default rollouts of a list. The seeds differ, so that the errors are independent."""
    listed, results = positions(50), []
    for seed, engine in enumerate((nardy.Engine(device="cuda"), nardy.Engine())):
        rows, seconds = timed(all_of, engine.rollout_many(listed, 2592, seed=seed))
        results.append([row.result for row in rows if isinstance(row.result, nardy.RolloutResult)])
        print(f"{len(results[-1])} positions on the {engine.device}, with {engine.threads} threads: {seconds:.1f} s")
    pairs = [(a.equity - b.equity, np.hypot(a.standard_error, b.standard_error)) for a, b in zip(*results, strict=True)]
    scores = [difference / error for difference, error in pairs if error > 1e-4]
    mean, error = statistics.mean(each for each, _ in pairs), np.linalg.norm([each for _, each in pairs]) / len(pairs)
    print(f"GPU less CPU: mean {mean:+.5f}, standard error {error:.5f}")
    spread, largest = np.sqrt(np.mean(np.square(scores))), max(map(abs, scores))
    print(f"in standard errors, of {len(scores)}: root mean square {spread:.2f}, largest {largest:.2f}")
    rest = max((abs(difference) for difference, error in pairs if error <= 1e-4), default=0)
    print(f"largest difference in the rest: {rest:.5f}", flush=True)


def training() -> None:
    with tempfile.TemporaryDirectory() as folder:
        trainer, setting_up = timed(Trainer, Path(folder), 1, "cuda")
        _, seconds = timed(all_of, trainer.train(TRAINING_ROUNDS))
        paths, saving = timed(trainer.save_networks)
        print(f"{TRAINING_ROUNDS} rounds from nothing: {seconds:.1f} s")
        print(f"besides {setting_up:.1f} s to set up and {saving:.1f} s to export")
        for path in paths:
            ours, fast = (nardy.Bot(engine=nardy.Engine(network=network), plies=0) for network in (path, "fast"))
            result = nardy.duel(ours, fast, games=10_000, seed=1)
            print(
                f"{path.name} against fast: {result.mean:+.4f} a game, standard error {result.standard_error:.4f}",
                flush=True,
            )


if __name__ == "__main__":
    print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__)
    parts = {"speed": speed, "agreement": agreement, "training": training}
    for name in sys.argv[1:] or parts:
        parts[name]()
