"""Fits one network to recent samples, on either device."""

import copy
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from typing import Generic, NamedTuple, TypeVar

import torch
from torch import Tensor

from nardy import _core
from nardy.gpu import kernels
from nardy.gpu.device import Device
from nardy.training.export import Floats
from nardy.training.model import Network
from nardy.training.soap import Soap

Kind = TypeVar("Kind", bound=Network, covariant=True)


class Replay:
    """The most recent samples: the core's ValueSamples or RankingSamples."""

    def __init__(self, device: Device, struct: str, capacity: int) -> None:
        self.device = device
        self._rows = device.structs(struct, capacity)
        self._added = 0
        self._end, self._window = (device.zeros(dtype=torch.int64) for _ in range(2))

    def add(self, rows: Tensor, newest: int) -> None:
        """From now on, samples are drawn from the `newest`."""
        places = torch.arange(self._added, self._added + len(rows), device=rows.device)
        self._rows[places % len(self._rows)] = rows
        self._added += len(rows)
        self._end.fill_(self._added - 1)
        self._window.fill_(min(newest, self._added, len(self._rows)))

    def draw(self, count: int) -> Tensor:
        ages = torch.randint(1 << 40, (count,), device=self.device.place) % self._window
        return self._rows.index_select(0, (self._end - ages) % len(self._rows))


def value_batch(device: Device, samples: Tensor) -> tuple[Tensor, ...]:
    """The inputs and the labels, with two rows for each sample."""
    rows = 2 * len(samples)
    inputs = device.empty(rows, _core.INPUTS)
    labels = device.empty(rows, _core.LABEL_SIZE, dtype=torch.float32)
    device.run(rows, kernels.ReadExamples(samples=samples, inputs=inputs, labels=labels))
    return inputs, labels


def ranking_batch(device: Device, samples: Tensor) -> tuple[Tensor, ...]:
    rows = len(samples)
    batch = kernels.ReadRankings(
        samples=samples,
        positions=device.empty(rows, _core.CHECKER_ROWS),
        contexts=device.empty(rows, dtype=torch.int64),
        changes=device.zeros(rows, _core.RANKED_PLAYS, _core.CHECKER_ROWS),
        losses=device.empty(rows, _core.RANKED_PLAYS, dtype=torch.float32),
    )
    device.run(rows * _core.RANKED_PLAYS, batch)
    return batch.positions, batch.contexts, batch.changes, batch.losses


class Lesson(NamedTuple):
    """One network's fitting in one round."""

    steps: int
    rate: float
    freshness: float
    """The share of the new weights in their running average."""


class Learner(Generic[Kind]):
    def __init__(
        self, network: Kind, replay: Replay, read: Callable[[Device, Tensor], tuple[Tensor, ...]], batch: int,
        weight_decay: float = 0.01,
    ) -> None:  # fmt: skip
        self._replay = replay
        self._read = read
        self._batch = batch
        self._device = replay.device
        self._network = network.to(self._device.place)
        self.averaged = copy.deepcopy(self._network).requires_grad_(False)
        """Less noisy than the latest weights: it is what plays and what is saved."""
        self._soap = Soap(network.named_parameters(), weight_decay, 1024 if self._device.is_gpu else 300)
        # Gradients are scaled up as the loss falls, so that 16-bit floats keep them.
        self._total, self._scale = self._device.zeros(2, dtype=torch.float32)
        self._scale.fill_(256)
        self._two_steps = self._device.replayed(self._take_two_steps)

    def restore(self, arrays: Mapping[str, Floats]) -> None:
        weights = {name: torch.from_numpy(array) for name, array in arrays.items()}
        self._network.load_state_dict(weights)
        self.averaged.load_state_dict(weights)

    def _take_two_steps(self) -> None:
        for observe in (True, False):
            batch = self._read(self._device, self._replay.draw(self._batch))
            with self._device.in_short_floats():
                loss = self._network(*batch)
            self._soap.step(torch.autograd.grad(loss * self._scale, self._soap.parameters), observe=observe)
            self._total.add_(loss.detach())

    def fit(self, lesson: Lesson, helpers: Executor) -> float:
        """Returns the mean loss."""
        self._soap.rate.fill_(lesson.rate)
        self._total.zero_()
        for _ in range(lesson.steps // 2):
            self._two_steps()
        loss = float(self._total) / lesson.steps
        self._scale.fill_(min(2**15, 200 / max(loss, 1e-6) ** 0.5))
        self._soap.renew_bases(helpers)
        with torch.no_grad():
            self._network.keep_in_range()
            for mean, latest in zip(self.averaged.parameters(), self._network.parameters(), strict=True):
                mean.lerp_(latest, lesson.freshness)
        return loss


def weights_of(learners: Mapping[str, Learner[Network]]) -> dict[str, Floats]:
    """Gives all the learners' weights, under the names that a checkpoint has for them."""
    return {f"{name}.{key}": array for name, each in learners.items() for key, array in each.averaged.arrays().items()}
