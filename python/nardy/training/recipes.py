"""What is trained on each device, and on which samples. docs/training.md has the methods."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from nardy import _core
from nardy._core import Learnt, Wiring
from nardy.gpu.device import HOST, Device
from nardy.training import chain, export
from nardy.training.export import Floats, Shape
from nardy.training.games import Games
from nardy.training.learner import Learner, Lesson, Replay, ranking_batch, value_batch, weights_of
from nardy.training.model import Gated, Network, Pruner, Teacher

PRUNER_RATE = 3e-3


class Recipe(Protocol):
    file_names: tuple[str, ...]

    @property
    def learners(self) -> Mapping[str, Learner[Network]]: ...

    def play(self, done: int, rounds: int) -> Iterator[dict[str, Lesson]]:
        """For each round that is left, adds its samples and says who learns from them."""

    def files(self, *, is_last: bool) -> dict[str, bytes]:
        """The network files to save beside a checkpoint, by name."""


class SmallNetwork:
    """For a CPU: one small network, by its own self-play. The engine plays on another thread."""

    main_learner = "main"
    options = "--device cpu and no --cube"
    file_names: tuple[str, ...] = ("network.nardy",)
    SHAPE = export.FIRST_SHAPE
    # The first rounds label with the one roll that came, which is far cheaper while the network knows nothing.
    QUICK_ROUNDS = 60
    REFILL_ROUNDS = 20
    QUICK_SAMPLES = 60_000
    SAMPLES = 20_000
    CAPACITY = 1_500_000
    STEPS = 40
    PAIRS = 2048
    RATE = 1.2e-3
    PRUNER_STEPS = 16
    RANKINGS = 1024

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._replays = [Replay(HOST, struct, self.CAPACITY) for struct in ("ValueSample", "RankingSample")]
        self.learners: dict[str, Learner[Network]] = {
            "main": Learner(Gated(self.SHAPE), self._replays[0], value_batch, self.PAIRS),
            "pruner": Learner(Pruner(), self._replays[1], ranking_batch, self.RANKINGS),
        }

    def _file(self) -> bytes:
        return export.network_file(weights_of(self.learners))

    def files(self, *, is_last: bool) -> dict[str, bytes]:
        return dict.fromkeys(self.file_names, self._file())

    def _samples(self, network: bytes, number: int) -> tuple[NDArray[np.uint8], ...]:
        quick = number < self.QUICK_ROUNDS
        count = self.QUICK_SAMPLES if quick else self.SAMPLES
        return _core.self_play(
            _core.Model(network, ""), (self._seed << 32) + number, count, all_rolls=not quick, trace_decay=0.7
        )

    def _add(self, samples: tuple[NDArray[np.uint8], ...], number: int) -> None:
        # Old samples mislead while the network still changes fast.
        later = number - self.QUICK_ROUNDS
        newest = 2 * self.QUICK_SAMPLES if later < 0 else self.SAMPLES + later * self.SAMPLES // 4
        for replay, rows in zip(self._replays, samples, strict=True):
            replay.add(HOST.copy_structs(rows), newest)

    def play(self, done: int, rounds: int) -> Iterator[dict[str, Lesson]]:
        with ThreadPoolExecutor(2) as player:
            # A resumed run refills its samples first, or it would overfit the first few rounds of them.
            refills = range(max(self.QUICK_ROUNDS, done - self.REFILL_ROUNDS), done)
            for samples in player.map(partial(self._samples, self._file()), refills):
                self._add(samples, done)
            coming = player.submit(self._samples, self._file(), done)
            for number in range(done, rounds):
                samples = coming.result()
                if number + 1 < rounds:
                    coming = player.submit(self._samples, self._file(), number + 1)
                self._add(samples, number)
                left = 1 - number / rounds
                freshness = max(0.15, min(1, self.QUICK_ROUNDS / (number + 1)))
                yield {
                    "main": Lesson(self.STEPS, left * self.RATE, freshness),
                    "pruner": Lesson(self.PRUNER_STEPS, left * PRUNER_RATE, freshness),
                }


class ShippedNetworks:
    """For a GPU: a teacher by self-play, and in the last quarter of the rounds the gated networks from its values."""

    main_learner = "teacher"
    options = "--device cuda"
    file_names: tuple[str, ...] = ("fast.nardy", "strong.nardy")
    WIDTH = 512
    BLOCKS = 6
    FAST = Shape(
        products=256, featured=128, hidden=32, depth=1, wiring=Wiring.RESIDUAL, heads=6, learnt=Learnt.SCALED_CUBE
    )
    SCOUT = FAST._replace(products=512, featured=256, hidden=64, depth=2)
    GAMES = 16_384
    TURNS = 12
    OPENING_TURNS = 40
    CAPACITY = 12_000_000
    STEPS = 96
    PAIRS = 8192
    RATE = 7e-4
    STUDENT_STEPS = 120
    STUDENT_RATE = 2e-3
    PRUNER_STEPS = 32
    RANKINGS = 4096
    CHAINED_PAIRS = 50_000

    def __init__(self, device: Device, seed: int, saved: Mapping[str, Floats]) -> None:
        """`saved` has the weights of any checkpoint, which says how many units of its networks see the features."""
        fast, scout = (
            shape._replace(featured=saved[name].shape[-1]) if name in saved else shape
            for shape, name in ((self.FAST, "fast.features"), (self.SCOUT, "scout.features"))
        )
        self._device = device
        self._values = Replay(device, "ValueSample", self.CAPACITY)
        self._rankings = Replay(device, "RankingSample", self.CAPACITY // 4)
        self._teacher = Learner(Teacher(self.WIDTH, self.BLOCKS), self._values, value_batch, self.PAIRS, 0.03)
        pruner = Learner(Pruner(), self._rankings, ranking_batch, self.RANKINGS)
        self.learners: dict[str, Learner[Network]] = {
            "teacher": self._teacher,
            "fast": Learner(Gated(fast), self._values, value_batch, self.PAIRS),
            "scout": Learner(Gated(scout), self._values, value_batch, self.PAIRS),
            "pruner": pruner,
        }
        self._games = Games(device, self._teacher.averaged, pruner.averaged, self.GAMES, seed)

    def play(self, done: int, rounds: int) -> Iterator[dict[str, Lesson]]:
        self._games.play(self.OPENING_TURNS)  # so that the games are at all stages
        taught = rounds - max(1, rounds // 4)
        for number in range(done, rounds):
            freshness = max(0.25, min(1, 15 / (number + 1)))
            if number < taught:
                # While the teacher knows little, distant results say more, and old samples mislead.
                values, rankings = self._games.play(self.TURNS, trace=95 if number < 20 else 75)
                newest = len(values) * (12 + number) // 12
                lessons = {"teacher": Lesson(self.STEPS, self.RATE * (1 - number / taught), freshness)}
            else:
                values, rankings = self._games.play(2 * self.TURNS)
                newest = len(values) * (2 + number - taught)
                left = (rounds - number) / (rounds - taught)
                lesson = Lesson(
                    self.STUDENT_STEPS, self.STUDENT_RATE * left, max(0.25, min(1, 15 / (1 + number - taught)))
                )
                lessons = {"fast": lesson, "scout": lesson}
            self._values.add(values, newest)
            self._rankings.add(rankings, newest)
            yield lessons | {"pruner": Lesson(self.PRUNER_STEPS, PRUNER_RATE * (1 - number / rounds), freshness)}

    def files(self, *, is_last: bool) -> dict[str, bytes]:
        if not is_last:
            return {}
        fast, scout = (
            export.gated_network(self.learners[name].averaged.arrays(), Wiring.RESIDUAL) for name in ("fast", "scout")
        )
        pruner = export.FloatPruner(**self.learners["pruner"].averaged.arrays())
        self._values.add(self._games.play(self.OPENING_TURNS)[0], self.CAPACITY)
        inputs, _ = value_batch(self._device, self._values.draw(self.CHAINED_PAIRS))
        judge = chain.chain_of(self._teacher.averaged.residual(), inputs[:, : chain.CONSTANT].float().cpu().numpy())
        files = export.file_of([fast], pruner), export.file_of([scout, judge], pruner)
        return dict(zip(self.file_names, files, strict=True))
