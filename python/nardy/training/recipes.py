"""What is trained, and on which samples. docs/training.md has the methods."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Protocol

import numpy as np

from nardy._core import Learnt, Wiring
from nardy.gpu.device import Device
from nardy.training import export
from nardy.training.checkpoint import TEACHERS_ROUNDS_KEY
from nardy.training.export import Floats, Shape
from nardy.training.learner import Learner, Lesson, Replay, ranking_batch, value_batch, weights_of
from nardy.training.model import Gated, Network, Pruner
from nardy.training.teachers import LearningTeacher, ReadyJudge, Sizes, Source

# A checkpoint names its judge under this key, by a checksum.
JUDGE_KEY = "judge"


class Recipe(Protocol):
    file_names: tuple[str, ...]

    @property
    def learners(self) -> Mapping[str, Learner[Network]]: ...

    @property
    def least_rounds(self) -> int:
        """The fewest rounds in all with which this run can still come to a proper end."""

    def is_teacher_ahead(self, done: int) -> bool:
        """Whether the networks for the files have had no round since a teacher's last."""

    def play(self, done: int, rounds: int) -> Iterator[dict[str, Lesson]]:
        """For each round that is left, adds its samples and says who learns from them."""

    def weights(self) -> dict[str, Floats]:
        """All that a checkpoint must keep."""

    def files(self, *, is_last: bool) -> dict[str, bytes]:
        """The network files to save beside a checkpoint, by name."""


class NetworkRecipe:
    """The networks that nardy ships, on either device: `fast`, the scout and the pruner, fitted to a judge.

    Without a `judge_file`, three quarters of the rounds first go on a teacher, which becomes the judge.
    """

    file_names: tuple[str, ...] = ("fast.nardy", "strong.nardy")
    FAST = Shape(
        products=256, featured=128, hidden=32, depth=1, wiring=Wiring.RESIDUAL, heads=6, learnt=Learnt.SCALED_CUBE
    )
    SCOUT = FAST._replace(products=512, featured=256, hidden=64, depth=2)
    ON_A_GPU = Sizes(
        games=16_384, turns=12, capacity=12_000_000, pairs=8192, teacher_steps=96, student_steps=120, pruner_steps=32
    )
    ON_A_CPU = Sizes(
        games=512, turns=8, capacity=3_000_000, pairs=1024, teacher_steps=16, student_steps=16, pruner_steps=16
    )
    PRUNER_RATE_FACTOR = 1.5

    def __init__(self, device: Device, seed: int, judge_file: bytes | None, saved: Mapping[str, Floats]) -> None:
        """`saved` has the weights of any checkpoint. A run keeps the shapes that it was begun with."""
        self._sizes = sizes = self.ON_A_GPU if device.is_gpu else self.ON_A_CPU
        self._values = Replay(device, "ValueSample", sizes.capacity)
        self._rankings = Replay(device, "RankingSample", sizes.capacity // 4)
        self._judge = None if judge_file is None else ReadyJudge(device, sizes, judge_file, seed)
        ready = self._judge.small_networks() if self._judge else {}
        first = {name: export.part_of(saved, name) or ready.get(name) for name in ("fast", "scout")}

        pruner = Learner(Pruner(), self._rankings, ranking_batch, sizes.pairs // 2)
        self.learners: dict[str, Learner[Network]] = {"pruner": pruner}
        for name, usual in (("fast", self.FAST), ("scout", self.SCOUT)):
            shape = export.gated_network(own).shape if (own := first[name]) else usual
            self.learners[name] = Learner(Gated(shape), self._values, value_batch, sizes.pairs)
        for name, arrays in ready.items():
            if not export.part_of(saved, name):
                self.learners[name].restore(arrays)

        self._teachers_rounds = int(saved.get(TEACHERS_ROUNDS_KEY, 0))
        self._teacher: LearningTeacher | None = None
        if self._judge:
            self._source: Source = self._judge
        else:
            self._source = self._teacher = LearningTeacher(device, sizes, self._values, pruner.averaged, seed)
            self.learners["teacher"] = self._teacher.learner

    @property
    def least_rounds(self) -> int:
        return bisect_left(range(2 * self._teachers_rounds + 1), self._teachers_rounds, key=_teachers_part)

    def is_teacher_ahead(self, done: int) -> bool:
        return self._teacher is not None and done <= self._teachers_rounds

    def play(self, done: int, rounds: int) -> Iterator[dict[str, Lesson]]:
        taught = _teachers_part(rounds) if self._teacher else 0
        if self._teacher:
            for number, (values, rankings) in zip(range(done, taught), self._teacher.self_play(done), strict=False):
                # While the teacher changes fast, old samples mislead.
                self._values.add(values, len(values) * (12 + number) // 12)
                self._rankings.add(rankings, len(values) * (12 + number) // 12)
                lesson = _lesson(self._sizes.teacher_steps, self._teacher.RATE, number, taught)
                self._teachers_rounds = number + 1
                yield {"teacher": lesson, "pruner": self._pruners_lesson(number, rounds)}

        first = max(done, taught)
        for number, (values, rankings) in zip(range(first, rounds), self._source.labelled(first), strict=False):
            # The samples of earlier rounds have other labels.
            self._values.add(values, len(values) * (1 + number - first))
            self._rankings.add(rankings, len(rankings) * (1 + number - first))
            lesson = _lesson(self._sizes.student_steps, self._source.student_rate, number - taught, rounds - taught)
            yield {"fast": lesson, "scout": lesson, "pruner": self._pruners_lesson(number, rounds)}

    def _pruners_lesson(self, number: int, rounds: int) -> Lesson:
        return _lesson(self._sizes.pruner_steps, self.PRUNER_RATE_FACTOR * self._source.student_rate, number, rounds)

    def weights(self) -> dict[str, Floats]:
        key, number = (JUDGE_KEY, self._judge.checksum) if self._judge else (TEACHERS_ROUNDS_KEY, self._teachers_rounds)
        return weights_of(self.learners) | {key: np.asarray(number)}

    def is_taught_as(self, saved: Mapping[str, Floats]) -> bool:
        """Whether a checkpoint's networks have learnt from this judge, or from none yet."""
        return not self._judge or JUDGE_KEY not in saved or bool(saved[JUDGE_KEY] == self._judge.checksum)

    def files(self, *, is_last: bool) -> dict[str, bytes]:
        # Making a judge of the teacher takes minutes, and before the end the small networks know little.
        if self._teacher and not is_last:
            return {}
        fast, scout = (export.gated_network(self.learners[name].averaged.arrays()) for name in ("fast", "scout"))
        pruner = export.FloatPruner(**self.learners["pruner"].averaged.arrays())
        return dict(zip(self.file_names, self._source.files(fast, scout, pruner), strict=True))


def _teachers_part(rounds: int) -> int:
    """How many of a run's first rounds go on the teacher."""
    return max(0, rounds - max(1, rounds // 4))


def _lesson(steps: int, first_rate: float, number: int, rounds: int) -> Lesson:
    """The rate falls in a straight line to zero, and the running average of the weights grows longer."""
    return Lesson(steps, first_rate * (1 - number / rounds), freshness=max(0.25, min(1, 15 / (number + 1))))
