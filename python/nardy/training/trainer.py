"""The training loop: the engine plays and labels on one thread while PyTorch fits on another."""

import copy
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from nardy import _core
from nardy._support.files import make_folder, write_atomically
from nardy.errors import NardyError
from nardy.training.checkpoint import Checkpoint
from nardy.training.export import network_file
from nardy.training.model import Networks
from nardy.training.soap import Soap

Rows = NDArray[np.uint8]

CHECKPOINT_NAME, NETWORK_NAME = "checkpoint.npz", "network.nardy"
# The first rounds label with the one roll that came, which is far cheaper while the network knows nothing.
QUICK_ROUNDS = 60
QUICK_SAMPLES, SAMPLES = 60_000, 20_000
STEPS_PER_ROUND, PAIRS_PER_STEP = 40, 2048
PRUNER_STEPS_PER_ROUND, RANKINGS_PER_STEP = 16, 1024
PEAK_RATE, PRUNER_PEAK_RATE = 1.2e-3, 3e-3
ROUNDS_PER_SAVE = 10
REFILL_ROUNDS = 20


@dataclass(frozen=True)
class Report:
    """Mean losses over one round."""

    round: int
    main_loss: float
    pruner_loss: float


class _Replay:
    """The most recent samples."""

    def __init__(self, capacity: int, random: np.random.Generator) -> None:
        self._capacity, self._random = capacity, random
        self._rows: Rows | None = None
        self._added = 0

    def add(self, rows: Rows) -> None:
        if self._rows is None:
            self._rows = np.empty((self._capacity, rows.shape[1]), np.uint8)
        self._rows[np.arange(self._added, self._added + len(rows)) % self._capacity] = rows
        self._added += len(rows)

    def draw(self, count: int, newest: int) -> Rows:
        assert self._rows is not None
        ages = self._random.integers(min(newest, self._added, self._capacity), size=count)
        return self._rows.take((self._added - 1 - ages) % self._capacity, axis=0)


class _Learner:
    """One network with its optimiser and samples."""

    def __init__(
        self,
        loss: Callable[..., torch.Tensor],
        optimiser: Soap,
        unpack: Callable[[Rows], tuple[NDArray[np.generic], ...]],
        random: np.random.Generator,
    ) -> None:
        self._loss, self._optimiser, self._unpack = loss, optimiser, unpack
        self.replay = _Replay(1_500_000, random)

    def fit(self, steps: int, batch: int, rate: float, newest: int) -> float:
        total, self._optimiser.param_groups[0]["lr"] = 0.0, rate
        for _ in range(steps):
            tensors = [torch.from_numpy(array) for array in self._unpack(self.replay.draw(batch, newest))]
            with torch.autocast("cpu", dtype=torch.bfloat16, enabled=_has_fast_bfloat16()):
                loss = self._loss(*tensors)
            torch.autograd.backward(loss)
            self._optimiser.step()
            self._optimiser.zero_grad()
            total += loss.item()
        return total / steps


def _has_fast_bfloat16() -> bool:
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def _play(network: bytes, number: int, seed: int) -> tuple[Rows, Rows]:
    quick = number < QUICK_ROUNDS
    model = _core.Model(network, "")
    return _core.self_play(model, (seed << 32) + number, QUICK_SAMPLES if quick else SAMPLES, not quick, 0.7, 0.05)


def _restore(networks: Networks, path: Path) -> int:
    checkpoint = Checkpoint.load(path)
    try:
        networks.load_state_dict({name: torch.from_numpy(array) for name, array in checkpoint.weights.items()})
    except RuntimeError as error:
        raise NardyError(f"{path} holds the weights of another kind of network") from error
    return checkpoint.rounds


def train(folder: Path, rounds: int, seed: int) -> Iterator[Report]:
    """Trains until `rounds` rounds are done in all, resuming from the checkpoint in `folder` if there is one."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    make_folder(folder)
    networks = Networks()
    done = _restore(networks, folder / CHECKPOINT_NAME) if (folder / CHECKPOINT_NAME).exists() else 0
    # A running average of the weights is less noisy than the weights: it is what plays and what is saved.
    averaged = copy.deepcopy(networks)
    random = np.random.default_rng([seed, done])
    main = _Learner(networks.main.loss, Soap(networks.main.parameters()), _core.value_batch, random)
    pruner = _Learner(networks.pruner.loss, Soap(networks.pruner.parameters()), _core.ranking_batch, random)

    with ThreadPoolExecutor(2) as player:
        # A resumed run refills its samples first, or it would overfit the first few rounds of them.
        refills = range(max(QUICK_ROUNDS, done - REFILL_ROUNDS), done if done < rounds else 0)
        for values, rankings in player.map(partial(_play, network_file(averaged.arrays()), seed=seed), refills):
            main.replay.add(values)
            pruner.replay.add(rankings)
        games = player.submit(_play, network_file(averaged.arrays()), done, seed)
        for number in range(done, rounds):
            values, rankings = games.result()
            if number + 1 < rounds:
                games = player.submit(_play, network_file(averaged.arrays()), number + 1, seed)
            main.replay.add(values)
            pruner.replay.add(rankings)

            # Old samples mislead while the network still changes fast.
            newest = 2 * QUICK_SAMPLES if number < QUICK_ROUNDS else SAMPLES + (number - QUICK_ROUNDS) * SAMPLES // 4
            share = 1 - number / rounds
            main_loss = main.fit(STEPS_PER_ROUND, PAIRS_PER_STEP, share * PEAK_RATE, newest)
            pruner_loss = pruner.fit(PRUNER_STEPS_PER_ROUND, RANKINGS_PER_STEP, share * PRUNER_PEAK_RATE, newest)
            networks.keep_in_range()
            with torch.no_grad():
                for mean, latest in zip(averaged.parameters(), networks.parameters(), strict=True):
                    mean.lerp_(latest, max(0.15, min(1, QUICK_ROUNDS / (number + 1))))

            if (number + 1) % ROUNDS_PER_SAVE == 0 or number + 1 == rounds:
                Checkpoint(number + 1, averaged.arrays()).save(folder / CHECKPOINT_NAME)
                write_atomically(folder / NETWORK_NAME, network_file(averaged.arrays()))
            yield Report(number + 1, main_loss, pruner_loss)
