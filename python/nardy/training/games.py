"""The teacher's self-play: many games at once on a device. cpp/cuda/self_play.h says what each kernel takes."""

import copy
import random

import numpy as np
import torch
from torch import Tensor

from nardy import _core
from nardy._core import Purpose
from nardy.board.position import Position
from nardy.gpu import kernels, player
from nardy.gpu.device import Device
from nardy.gpu.networks import packed_pruner
from nardy.search.study import ROLLS
from nardy.training import export
from nardy.training.model import Pruner, Teacher

_THROWS = [ROLLS.index((max(first, second), min(first, second))) for first in range(1, 7) for second in range(1, 7)]


class _Playing:
    """A teacher as it stands, in the device's floats."""

    learnt = _core.Learnt.CUBE
    heads = 1
    rows = _core.INPUTS

    def __init__(self, device: Device, teacher: Teacher) -> None:
        self._teacher = copy.deepcopy(teacher).to(device.real)

    def __call__(self, inputs: Tensor, heads: Tensor) -> Tensor:
        return self._teacher.logits(inputs)


class Games:
    def __init__(self, device: Device, teacher: Teacher, pruner: Pruner, count: int, seed: int) -> None:
        self._device = device
        self._teacher = teacher
        self._pruner = pruner
        self._count = count
        self._random = random.Random(seed)
        self._rulebook = device.copy(_core.money_rulebook())
        self._throws = device.copy(_THROWS, torch.uint8)
        # Every game has run out of turns, so the first turn replaces it by one of the training starts.
        start = Position.start()
        nodes, _ = _core.nodes_of(np.array([[start.mover, start.opponent]]), 0)
        self._pairs = device.copy_structs(nodes).repeat(2 * count, 1)
        self._turns_left = device.zeros(count, dtype=torch.int32)

    def play(self, turns: int, trace: int | None = None) -> tuple[Tensor, Tensor]:
        """Returns ValueSamples and RankingSamples.

        The labels are the teacher's own. With `trace`, they are its look-ahead plus that percentage of the next
        position's error.
        """
        device = self._device
        network = _Playing(self._device, self._teacher)
        pruner = packed_pruner(device, *export.FloatPruner(**self._pruner.arrays()).whole_numbers())
        starts = device.copy(_core.training_starts(self._random.getrandbits(63), self._count // 2))
        visits = []
        for _ in range(turns):
            pairs = self._pairs.clone()
            values = self._labels(network, self._pairs)
            ahead = values if trace is None else self._look_ahead(network, pruner)
            visits.append((pairs, values, ahead, *self._advance(network, pruner, starts)))
        pairs, values, ahead, goes_on, rankings = map(torch.cat, zip(*visits, strict=True))
        samples = device.structs("ValueSample", turns * self._count)
        make_samples = kernels.MakeSamples(
            games=self._count,
            turns=turns,
            pairs=pairs,
            values=values,
            ahead=ahead,
            goes_on=goes_on,
            percent=trace or 0,
            samples=samples,
        )
        device.run(self._count, make_samples)
        return samples, rankings

    def _labels(self, network: _Playing, nodes: Tensor) -> Tensor:
        device = self._device
        labels = device.empty(len(nodes), _core.LABEL_SIZE, dtype=torch.float32)
        for rows, logits in player.logits(device, network, nodes, torch.arange(len(nodes), device=device.place)):
            give_labels = kernels.GiveLabels(
                nodes=nodes, rows=rows, learnt=network.learnt, logits=logits, stride=logits.shape[1], labels=labels
            )
            device.run(len(rows), give_labels)
        return labels

    def _look_ahead(self, network: _Playing, pruner: Tensor) -> Tensor:
        device = self._device
        nodes = self._pairs
        ends, children, *_ = player.shortlists(
            device, pruner, self._rulebook, nodes, player.every_roll(device, nodes), Purpose.LABEL
        )
        labels = self._labels(network, children)
        means = labels.new_empty(len(nodes), labels.shape[1])
        device.run(len(nodes), kernels.MeanOverRolls(size=len(nodes), ends=ends, labels=labels, means=means))
        return means

    def _advance(self, network: _Playing, pruner: Tensor, starts: Tensor) -> tuple[Tensor, Tensor]:
        device = self._device
        count = self._count
        rolls = self._throws[torch.randint(len(_THROWS), (count,), device=device.place)]
        ends, children, plays, _ = player.shortlists(
            device, pruner, self._rulebook, self._pairs[::2].contiguous(), rolls, Purpose.RANKING
        )
        goes_on = device.empty(count, dtype=torch.bool)
        rankings = device.structs("RankingSample", count)
        advance = kernels.Advance(
            rolls=rolls,
            ends=ends,
            children=children,
            plays=plays,
            labels=self._labels(network, children),
            seed=self._random.getrandbits(63),
            starts=starts,
            start_count=len(starts),
            pairs=self._pairs,
            turns_left=self._turns_left,
            rankings=rankings,
            goes_on=goes_on,
        )
        device.run(count, advance)
        return goes_on, rankings
