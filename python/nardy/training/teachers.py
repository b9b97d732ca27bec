"""Where the small networks get their samples: from a teacher that first learns by self-play, or from a ready judge."""

import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from nardy import _core
from nardy._support.machine import usable_cores
from nardy.errors import NardyError
from nardy.gpu.device import Device
from nardy.training import chain, export
from nardy.training.export import FloatNetwork, FloatPruner, Floats
from nardy.training.games import Games
from nardy.training.learner import Learner, Replay, value_batch
from nardy.training.model import Pruner, Teacher
from nardy.training.restoring import small_networks_of


class Sizes(NamedTuple):
    """How much one round does. This is all that differs between the devices."""

    games: int
    """How many games are played at once."""
    turns: int
    """How many turns each of them plays in a round. The small networks get twice as many."""
    capacity: int
    """How many of the latest samples are kept."""
    pairs: int
    """How many samples a network sees in one step. The pruner sees half as many."""
    teacher_steps: int
    student_steps: int
    pruner_steps: int


class Samples(NamedTuple):
    """The core's ValueSamples and RankingSamples."""

    values: Tensor
    rankings: Tensor


class NetworkFiles(NamedTuple):
    fast: bytes
    strong: bytes


class Source(Protocol):
    student_rate: float

    def labelled(self, first_round: int) -> Iterator[Samples]:
        """The samples for the small networks, round after round."""

    def files(self, fast: FloatNetwork, scout: FloatNetwork, pruner: FloatPruner) -> NetworkFiles: ...


class LearningTeacher:
    """A large network that learns from zero, and at the end becomes the judge."""

    WIDTH = 512
    BLOCKS = 6
    RATE = 7e-4
    OPENING_TURNS = 40
    CHAINED_PAIRS = 50_000
    student_rate = 2e-3

    def __init__(self, device: Device, sizes: Sizes, values: Replay, pruner: Pruner, seed: int) -> None:
        self._device = device
        self._sizes = sizes
        self._values = values
        self.learner = Learner(Teacher(self.WIDTH, self.BLOCKS), values, value_batch, sizes.pairs, 0.03)
        self._games = Games(device, self.learner.averaged, pruner, sizes.games, seed)

    def self_play(self, first_round: int) -> Iterator[Samples]:
        """The samples for the teacher itself. While it knows little, distant results say more."""
        self._games.play(self.OPENING_TURNS)  # This brings the games to all stages.
        for number in count(first_round):
            yield Samples(*self._games.play(self._sizes.turns, trace=95 if number < 20 else 75))

    def labelled(self, first_round: int) -> Iterator[Samples]:
        self._games.play(self.OPENING_TURNS)
        while True:
            yield Samples(*self._games.play(2 * self._sizes.turns))

    def files(self, fast: FloatNetwork, scout: FloatNetwork, pruner: FloatPruner) -> NetworkFiles:
        self._values.add(self._games.play(self.OPENING_TURNS)[0], self._sizes.capacity)
        inputs, _ = value_batch(self._device, self._values.draw(self.CHAINED_PAIRS))
        judge = chain.chain_of(self.learner.averaged.residual(), inputs[:, : chain.CONSTANT].float().cpu().numpy())
        return NetworkFiles(export.file_of([fast], pruner), export.file_of([scout, judge], pruner))


class ReadyJudge:
    """The judge of a network file. It runs in the engine's integers, on the cores that PyTorch leaves free."""

    student_rate = 5e-4

    def __init__(self, device: Device, sizes: Sizes, file: bytes, seed: int) -> None:
        self._device = device
        self._sizes = sizes
        self._file = file
        self._seed = seed
        self._model = _core.Model(file, "")
        *scouts, _ = _core.networks_of(self._model)
        if not scouts or scouts[0].wiring == _core.Wiring.CHAINED:
            raise NardyError("this network has no scout and judge to learn from; name one that has, such as strong")
        self._scout, self._pruner = small_networks_of(self._model)
        self._judge = export.judge_of(file, self._scout, self._pruner)
        self.checksum = zlib.crc32(self._judge.payload)

    def small_networks(self) -> dict[str, dict[str, Floats]]:
        """The weights to go on from: the file's own scout and pruner, and the shipped `fast`."""
        fast, _ = small_networks_of(_core.Model.named("fast", ""))
        return {
            "fast": export.gated_arrays(fast),
            "scout": export.gated_arrays(self._scout),
            "pruner": self._pruner._asdict(),
        }

    def labelled(self, first_round: int) -> Iterator[Samples]:
        # A round is played in a fixed number of parts, so that its samples do not depend on the cores.
        parts = 16
        wanted = 2 * self._sizes.turns * self._sizes.games // parts

        def play(number: int, part: int) -> list[Tensor]:
            seed = hash((self._seed, number, part)) % 2**64
            return [torch.from_numpy(rows) for rows in _core.judged_self_play(self._model, seed, wanted)]

        with ThreadPoolExecutor(max(1, usable_cores() - 1)) as players:
            coming = players.map(play, [first_round] * parts, range(parts))
            for number in count(first_round + 1):
                played = list(coming)
                coming = players.map(play, [number] * parts, range(parts))
                yield Samples(*(self._device.copy_structs(torch.cat(rows)) for rows in zip(*played, strict=True)))

    def files(self, fast: FloatNetwork, scout: FloatNetwork, pruner: FloatPruner) -> NetworkFiles:
        made = export.file_of([fast], pruner), export.file_of([scout, self._judge], pruner)
        return NetworkFiles(*(export.with_cube_of(file, self._file) for file in made))
