"""The parts of a GPU's first run. bench/gpu.py gives each its own process."""

import itertools
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import nardy
import numpy as np
import pytest
import torch
from nardy import _core
from nardy.gpu import self_check
from nardy.gpu.finding import cuda
from nardy.gpu.player import Player
from nardy.training.trainer import Trainer
from peers import POSITIONS

T = TypeVar("T")

NETWORKS = ("strong", "fast")
PLAIN_GAMES: dict[str, Any] = {"cubeful": False, "variance_reduction": False, "stop_at_database": False}
SECONDS_TO_EXPORT_AND_DUEL = 45


class Run(NamedTuple):
    folder: Path
    seconds: float
    """After this long, the part is stopped."""
    scale: float
    """It multiplies the amount of work."""

    def scaled(self, count: int) -> int:
        return max(2, round(count * self.scale))


def timed(work: Callable[..., T], *arguments: Any, **options: Any) -> tuple[T, float]:
    began = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - began


def check(run: Run) -> None:
    """It shows every stage's gaps before its verdict, and takes no notice of a pass that is remembered."""
    device, seconds = timed(cuda)
    print(f"{device.description}: ready in {seconds:.1f} s")
    for network in NETWORKS:
        model = _core.Model.named(network, "")
        player = Player(device, model)
        with device.in_use():
            comparison = self_check.Comparison(player, model)
            for stage in self_check.STAGES:
                gaps = stage.compare(comparison).astype(float)
                print(f"{network}, {stage.name}: mean gap {gaps.mean():.5f}, largest {gaps.max():.5f}")
        print(f"{network} passes in {timed(self_check.check, player, model)[1]:.2f} s")


def tests(run: Run) -> None:
    folder = Path(__file__).resolve().parent.parent / "tests"
    sys.exit(pytest.main([str(folder), "-m", "gpu", "--verbose", "--tb=short", "-p", "no:cacheprovider"]))


def rollout_lasting(
    seconds: float, engine: nardy.Engine, position: str, **options: Any
) -> tuple[nardy.RolloutResult, float]:
    """Shorter ones find its number of trials, because a limit on time would throw a GPU's last wave away."""
    trials = 36
    while (taken := timed(engine.rollout, position, trials, seed=1, **options)[1]) < seconds / 6:
        trials *= 4
    return timed(engine.rollout, position, max(36, int(trials * seconds / taken)), seed=2, **options)


def plain_games_a_second(engine: nardy.Engine, seconds: float) -> float:
    result, taken = rollout_lasting(seconds, engine, POSITIONS[0], **PLAIN_GAMES)
    return result.trials / taken


def wait_for_an_error(engine: nardy.Engine, seconds: float) -> float:
    """It is in proportion to the time that default rollouts need for any given error."""
    runs = (rollout_lasting(seconds, engine, position) for position in POSITIONS)
    return sum(taken * result.standard_error**2 for result, taken in runs)


def speed(run: Run) -> None:
    seconds = 5 * run.scale
    boards = nardy.Engine(network="fast").self_play(run.scaled(20_000), seed=1).boards
    for network in NETWORKS:
        gpu = nardy.Engine(network=network, device="cuda")
        core = nardy.Engine(1, network=network)
        ours = plain_games_a_second(gpu, seconds)
        theirs = plain_games_a_second(core, seconds / 4)
        print(f"{network}: {ours:,.0f} plain games a second, which is {ours / theirs:,.1f} times one core")
        gain = wait_for_an_error(core, seconds / 4) / wait_for_an_error(gpu, seconds)
        print(f"{network}: default rollouts reach a given error {gain:,.1f} times as quickly as on one core")
        ours = len(boards) / timed(gpu.evaluate_batch, boards)[1]
        theirs = len(boards[::50]) / timed(core.evaluate_batch, boards[::50])[1]
        print(f"{network}: evaluate_batch does {ours:,.0f} a second, which is {ours / theirs:,.1f} times one core")
    print(f"most memory on the GPU: {torch.cuda.max_memory_allocated() / 1e9:.1f} GB")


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


def agreement(run: Run) -> None:
    """Default rollouts of a list. The seeds differ, so that the errors are independent."""
    listed = positions(50)
    results = []
    for seed, engine in enumerate((nardy.Engine(device="cuda"), nardy.Engine())):
        began = time.perf_counter()
        rows = engine.rollout_many(listed, run.scaled(1296), seed=seed)
        results.append([row.result for row in rows if isinstance(row.result, nardy.RolloutResult)])
        print(f"{len(results[-1])} positions on the {engine.device}: {time.perf_counter() - began:.1f} s")
    pairs = list(zip(*results, strict=True))
    gaps = np.array([ours.equity - theirs.equity for ours, theirs in pairs])
    errors = np.array([np.hypot(ours.standard_error, theirs.standard_error) for ours, theirs in pairs])
    print(f"GPU less CPU: mean {gaps.mean():+.5f}, standard error {np.linalg.norm(errors) / len(gaps):.5f}")
    is_exact = errors <= 1e-4
    scores = np.abs(gaps[~is_exact] / errors[~is_exact])
    typical = np.sqrt(np.mean(scores**2))
    print(f"in standard errors, of {len(scores)}: root mean square {typical:.2f}, largest {scores.max():.2f}")
    print(f"largest gap in the rest: {np.abs(gaps[is_exact]).max(initial=0):.5f}")


def fitting(run: Run) -> None:
    """Fits the small networks to the judge for the time that is left, and plays them against the shipped ones."""
    end = time.perf_counter() + run.seconds * run.scale - SECONDS_TO_EXPORT_AND_DUEL
    trainer = Trainer(run.folder, 1, "cuda", network="strong")
    # The rate of learning falls to zero at the last round, so a few rounds first find how many there is time for.
    reports = ((report, time.perf_counter()) for report in trainer.train(10**6))
    (first, began), *_, (last, ended) = itertools.islice(reports, 4)
    reports.close()
    rounds_a_second = (last.round - first.round) / (ended - began)
    rounds = last.round + max(1, int(0.9 * rounds_a_second * (end - time.perf_counter())))
    print(f"{rounds_a_second:.2f} rounds a second, so going on to round {rounds}")
    for report in trainer.train(rounds):
        if report.round % 10 == 0 or report.round == rounds:
            print(f"round {report.round}:", *(f"{name} {loss:.5f}" for name, loss in report.losses.items()))
    for path in trainer.save_networks():
        ours, shipped = (nardy.Bot(engine=nardy.Engine(network=each), plies=0) for each in (path, path.stem))
        result = nardy.duel(ours, shipped, games=2 * run.scaled(5000), seed=1)
        print(f"{path} against the shipped one: {result.mean:+.4f} a game, standard error {result.standard_error:.4f}")


if __name__ == "__main__":
    name, folder, seconds, scale = sys.argv[1:]
    parts = {part.__name__: part for part in (check, tests, speed, agreement, fitting)}
    parts[name](Run(Path(folder), float(seconds), float(scale)))
