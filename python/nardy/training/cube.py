"""The cube network in floating point, and its recipe."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from nardy import _core
from nardy._core import CHECKER_ROWS, CUBE_FIRST_UNITS, CUBE_INPUTS, CUBE_OUTPUTS, CUBE_SECOND_UNITS, MOST_CUBE_INPUT
from nardy.gpu.device import HOST, Device
from nardy.training import export
from nardy.training.export import Floats, Layer
from nardy.training.learner import Learner, Lesson, Replay, weights_of
from nardy.training.losses import cube_loss
from nardy.training.model import Network, keep_sums_in_range


class CubeNetwork(Network):
    """Corrects the formula for the cube, from the checkers, the chances and the stakes."""

    def __init__(self, corrected: int) -> None:
        """`corrected` is the checksum of the other networks. It is kept with the weights, in a checkpoint too."""
        super().__init__()
        self.register_buffer("corrected", torch.tensor(corrected))
        self.checkers = nn.Parameter(torch.randn(CHECKER_ROWS, CUBE_FIRST_UNITS) * 0.02)
        self.first = nn.Linear(CUBE_INPUTS, CUBE_FIRST_UNITS)
        self.second = nn.Linear(CUBE_FIRST_UNITS, CUBE_SECOND_UNITS)
        self.output = nn.Linear(CUBE_SECOND_UNITS, CUBE_OUTPUTS)
        # The untrained network leaves the formula as it is.
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)

    def outputs(self, boards: Tensor, inputs: Tensor) -> Tensor:
        first = boards @ self.checkers + self.first(inputs.clamp(-MOST_CUBE_INPUT, MOST_CUBE_INPUT))
        second = self.second(functional.hardtanh(first, 0, _core.MOST_HIDDEN))
        outputs: Tensor = self.output(functional.hardtanh(second, 0, _core.MOST_HIDDEN))
        return outputs.float()

    def forward(self, boards: Tensor, labels: Tensor) -> Tensor:
        inputs, scales, shifts, prices = labels.split([CUBE_INPUTS, CUBE_OUTPUTS, CUBE_OUTPUTS, CUBE_OUTPUTS], dim=1)
        return cube_loss(self.outputs(boards, inputs) * scales - shifts, prices)

    def keep_in_range(self) -> None:
        # Thirty checkers cannot then saturate a sum.
        self.checkers.clamp_(-1, 1)
        keep_sums_in_range(self.first, MOST_CUBE_INPUT)
        keep_sums_in_range(self.second, _core.MOST_HIDDEN)
        keep_sums_in_range(self.output, _core.MOST_HIDDEN)

    def exported(self) -> export.FloatCube:
        own = self.arrays()
        layers = (Layer(own[f"{name}.weight"].T, own[f"{name}.bias"]) for name in ("first", "second", "output"))
        return export.FloatCube(own["checkers"], *layers)


def cube_batch(device: Device, samples: Tensor) -> tuple[Tensor, ...]:
    """The inputs that describe the checkers, and the labels, for some of the core's CubeSamples."""
    return tuple(device.copy(array) for array in _core.read_cube_samples(samples.numpy().view(np.uint8)))


class CubeRecipe:
    """For a CPU: the cube network of a network file that is already trained. The engine plays on another thread."""

    file_names: tuple[str, ...] = ("network.nardy",)
    least_rounds = 0
    SAMPLES = 20_000
    CAPACITY = 3_000_000
    REFILL_ROUNDS = 30
    STEPS = 80
    BATCH = 2048
    RATE = 3e-3

    def __init__(self, network_file: bytes, seed: int) -> None:
        _core.Model(network_file, "")  # which refuses a damaged file
        self._network_file = export.without_cube(network_file)
        self._seed = seed
        self._checksum = _core.Model(self._network_file, "").checksum
        self._replay = Replay(HOST, "CubeSample", self.CAPACITY)
        self._learner = Learner(CubeNetwork(self._checksum), self._replay, cube_batch, self.BATCH)
        self.learners: dict[str, Learner[Network]] = {"cube": self._learner}

    def corrects_the_network_of(self, checkpoint_weights: Mapping[str, Floats]) -> bool:
        return bool(checkpoint_weights.get("cube.corrected") == self._checksum)

    def is_teacher_ahead(self, done: int) -> bool:
        return False

    def weights(self) -> dict[str, Floats]:
        return weights_of(self.learners)

    def _file(self) -> bytes:
        return export.with_cube(self._network_file, self._learner.averaged.exported())

    def files(self, *, is_last: bool) -> dict[str, bytes]:
        return dict.fromkeys(self.file_names, self._file())

    def _samples(self, network: bytes, number: int) -> NDArray[np.uint8]:
        return _core.cube_self_play(_core.Model(network, ""), (self._seed << 32) + number, self.SAMPLES)

    def _add(self, samples: NDArray[np.uint8], number: int) -> None:
        # The first labels lean on a network that knew little, so the older half of the samples is left behind.
        self._replay.add(HOST.copy_structs(samples), self.SAMPLES * (1 + number // 2))

    def play(self, done: int, rounds: int) -> Iterator[dict[str, Lesson]]:
        with ThreadPoolExecutor(2) as player:
            # A resumed run refills its samples first, or it would overfit the first few rounds of them.
            for samples in player.map(partial(self._samples, self._file()), range(done)[-self.REFILL_ROUNDS :]):
                self._add(samples, done)
            coming = player.submit(self._samples, self._file(), done)
            for number in range(done, rounds):
                samples = coming.result()
                if number + 1 < rounds:
                    coming = player.submit(self._samples, self._file(), number + 1)
                self._add(samples, number)
                freshness = max(0.05, min(1, 10 / (number + 1)))
                yield {"cube": Lesson(self.STEPS, self.RATE * (1 - number / rounds), freshness)}
