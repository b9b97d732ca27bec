"""Shortlists, values and 0-ply plays for many nodes at once. cpp/cuda says what each kernel takes."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nardy import _core
from nardy._core import Purpose
from nardy.gpu import kernels
from nardy.gpu.device import MOST_ITEMS, Device, Numbers, finite
from nardy.gpu.networks import Network, network_of, packed_pruner

ROLLS = 21
# Matrix products are quickest when rows are a multiple of this long.
_COLUMNS = 64


class LegalPlays(NamedTuple):
    ends: Tensor
    """Where each item's plays end."""
    listed: Tensor


class Shortlists(NamedTuple):
    ends: Tensor
    """Where each item's children end."""
    children: Tensor
    plays: Tensor
    contested: Tensor


class Choices(NamedTuple):
    picks: Tensor
    """Each item's best child."""
    children: Tensor
    verdicts: Tensor


def where(mask: Tensor) -> Tensor:
    return mask.nonzero().view(-1)


def every_roll(device: Device, nodes: Tensor) -> Tensor:
    """The first roll for every node, then the second, and so on."""
    return torch.arange(ROLLS, dtype=torch.uint8, device=device.place).repeat_interleave(len(nodes))


def legal_plays(device: Device, rulebooks: Tensor, nodes: Tensor, rolls: Tensor) -> LegalPlays:
    """Lists the plays of each item, which is a node with a roll."""
    items = len(rolls)
    size = len(nodes)
    if items > MOST_ITEMS:
        raise OverflowError(f"the plays of {items} items might be too many to number")
    counts = device.empty(items, dtype=torch.int32)
    device.run(items, kernels.CountPlays(nodes=nodes, size=size, rolls=rolls, rulebooks=rulebooks, counts=counts))

    ends = counts.cumsum(0, dtype=torch.int32)
    listed = device.structs("ListedPlay", int(ends[-1]))
    list_plays = kernels.ListPlays(nodes=nodes, size=size, rolls=rolls, rulebooks=rulebooks, ends=ends, listed=listed)
    device.run(items, list_plays)
    return LegalPlays(ends, listed)


def shortlists(
    device: Device,
    pruner: Tensor,
    rulebooks: Tensor,
    nodes: Tensor,
    rolls: Tensor,
    purpose: Purpose,
    *,
    has_judge: bool = False,
) -> Shortlists:
    """An item's children are the results of the plays that the pruner keeps."""
    items = len(rolls)
    size = len(nodes)
    listed_ends, listed = legal_plays(device, rulebooks, nodes, rolls)

    checkers = device.structs("PrunerRow", size)
    scores = device.empty(len(listed), dtype=torch.int32)
    device.run(size * _core.PRUNER_QUADS, kernels.SumCheckers(nodes=nodes, pruner=pruner, sums=checkers))
    score_plays = kernels.ScorePlays(nodes=nodes, listed=listed, pruner=pruner, checkers=checkers, scores=scores)
    device.run(len(listed) * _core.PRUNER_SCORERS, score_plays)
    counts = device.empty(items, dtype=torch.int32)
    prune = kernels.Prune(
        nodes=nodes,
        size=size,
        rolls=rolls,
        rulebooks=rulebooks,
        purpose=purpose,
        has_judge=has_judge,
        ends=listed_ends,
        listed=listed,
        scores=scores,
        counts=counts,
    )
    device.run(items, prune)

    ends = counts.cumsum(0, dtype=torch.int32)
    kept = int(ends[-1])
    made = Shortlists(
        ends=ends,
        children=device.structs("Node", kept),
        plays=device.empty(kept, dtype=torch.int64),
        contested=device.empty(kept, dtype=torch.bool),
    )
    make_children = kernels.MakeChildren(
        nodes=nodes,
        items=torch.repeat_interleave(counts, output_size=kept),
        listed_ends=listed_ends,
        listed=listed,
        ends=ends,
        children=made.children,
        plays=made.plays,
        contested=made.contested,
    )
    device.run(kept, make_children)
    return made


def logits(device: Device, network: Network, nodes: Tensor, rows: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
    """Yields some of the rows at a time, with their logits."""
    for part in rows.split(device.most_items // 4) if len(rows) else ():
        stride = math.ceil(len(part) / _COLUMNS) * _COLUMNS
        inputs = device.empty(network.rows, stride)
        heads = device.empty(len(part), dtype=torch.uint8)
        encode = kernels.Encode(
            nodes=nodes, rows=part, head_count=network.heads, stride=stride, inputs=inputs, heads=heads
        )
        device.run(len(part), encode)
        yield part, network(inputs, heads)


class Player:
    """A model's weights on a device."""

    def __init__(self, device: Device, model: _core.Model) -> None:
        self.device = device
        pruner = _core.pruner_of(model)
        cube = _core.cube_weights_of(model)
        with device.in_use():
            networks = [network_of(device, weights) for weights in _core.networks_of(model)]
            self._pruner = packed_pruner(device, pruner.position, pruner.context, pruner.change, pruner.output)
            self._cube = device.copy_structs(cube) if len(cube) else None
        self.scout = networks[0]
        self.judge = networks[-1]
        self.has_judge = len(networks) > 1

    def assess(
        self,
        network: Network,
        rulebooks: Tensor,
        nodes: Tensor,
        rows: Tensor,
        verdicts: Tensor,
        *,
        formula_alone: bool = False,
    ) -> None:
        """Fills those rows of `verdicts`. With `formula_alone`, the cube network is left out."""
        for part, found in logits(self.device, network, nodes, rows):
            give_verdicts = kernels.GiveVerdicts(
                nodes=nodes,
                rows=part,
                rulebooks=rulebooks,
                learnt=network.learnt,
                logits=found,
                stride=found.shape[1],
                cube_weights=None if formula_alone else self._cube,
                verdicts=verdicts,
            )
            self.device.run(len(part), give_verdicts)

    def choose(self, rulebooks: Tensor, nodes: Tensor, rolls: Tensor, *, judged: bool, valued: bool) -> Choices:
        """The scout's play of each item, or the judge's. Unless `valued`, a play with no rival gets no verdict."""
        device = self.device
        purpose = Purpose.PLAY if judged else Purpose.LUCK
        asks_judge = judged and self.has_judge
        ends, children, _, contested = shortlists(
            device, self._pruner, rulebooks, nodes, rolls, purpose, has_judge=self.has_judge
        )
        verdicts = device.structs("Verdict", len(children))
        rows = torch.arange(len(children), device=device.place) if valued and not asks_judge else where(contested)
        # As on the CPU, only the network that decides the play needs the cube network.
        self.assess(self.scout, rulebooks, children, rows, verdicts, formula_alone=asks_judge or not judged)
        if asks_judge:
            narrow = kernels.Narrow(
                nodes=nodes,
                size=len(nodes),
                rulebooks=rulebooks,
                ends=ends,
                needs_value=valued,
                verdicts=verdicts,
                contested=contested,
            )
            device.run(len(rolls), narrow)
            self.assess(self.judge, rulebooks, children, where(contested), verdicts)
        picks = device.empty(len(rolls), dtype=torch.int64)
        device.run(len(rolls), kernels.Pick(ends=ends, children=children, verdicts=verdicts, picks=picks))
        return Choices(picks, children, verdicts)

    def evaluate_batch(self, on_cpu: _core.Engine, boards: Numbers) -> NDArray[np.float32]:
        """Gives what the CPU's engine would. That engine still solves the small races, and refuses a bad array."""
        if boards.ndim != 3 or boards.shape[1:] != (2, 25) or boards.dtype.kind not in "iu":
            return on_cpu.evaluate_batch(boards)
        device = self.device
        chances = np.empty((len(boards), _core.CHANCES), np.float32)
        with device.in_use():
            rulebook = device.copy(_core.money_rulebook())
            for first in range(0, len(boards), device.most_items):
                some = boards[first : first + device.most_items]
                found = chances[first : first + device.most_items]
                nodes, is_small = _core.nodes_of(some, first)
                verdicts = device.structs("Verdict", len(some))
                every_row = torch.arange(len(some), device=device.place)
                self.assess(self.judge, rulebook, device.copy_structs(nodes), every_row, verdicts)
                # A verdict begins with its chances.
                found[:] = verdicts.view(torch.float32)[:, : _core.CHANCES].cpu().numpy()
                found[is_small] = on_cpu.evaluate_batch(some[is_small])
        return finite(chances)
