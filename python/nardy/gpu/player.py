"""Shortlists, values and 0-ply plays for many nodes at once. cpp/cuda says what each kernel takes."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nardy import _core
from nardy.gpu.device import Device
from nardy.gpu.networks import Network, network_of, packed_pruner

ROLLS = 21
# Matrix products are quickest when rows are a multiple of this long.
_COLUMNS = 64


class Purpose(IntEnum):
    """Decides how many plays survive pruning."""

    SCOUT = 0
    JUDGE = 1
    ONLY_NETWORK = 2
    LABEL = 3
    RANKING = 4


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


def shortlists(
    device: Device, pruner: Tensor, tables: Tensor, nodes: Tensor, rolls: Tensor, purpose: Purpose
) -> Shortlists:
    items, size, run = len(rolls), len(nodes), device.run
    counts, checkers = device.empty(items, dtype=torch.int32), device.structs("PrunerRow", size)
    run("count_plays", items, nodes, size, rolls, tables, counts)
    play_ends = counts.cumsum(0, dtype=torch.int32)
    total = int(play_ends[-1])
    candidates, scores = device.structs("Candidate", total), device.empty(total, dtype=torch.int32)
    run("list_plays", items, nodes, size, rolls, tables, play_ends, candidates)
    run("sum_checkers", size * _core.SIZES["quads"], nodes, pruner, checkers)
    run("score_plays", total * _core.SIZES["scorers"], nodes, candidates, pruner, checkers, scores)
    run("prune", items, nodes, size, tables, purpose, play_ends, candidates, scores, counts)

    ends = counts.cumsum(0, dtype=torch.int32)
    kept = int(ends[-1])
    made = device.structs("Node", kept), device.empty(kept, dtype=torch.int64), device.empty(kept, dtype=torch.bool)
    run(
        "make_children",
        kept,
        nodes,
        torch.repeat_interleave(counts, output_size=kept),
        play_ends,
        candidates,
        ends,
        *made,
    )
    return Shortlists(ends, *made)


def logits(device: Device, network: Network, nodes: Tensor, rows: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
    """Some of the rows at a time, with their logits."""
    for part in rows.split(device.most_items // 4) if len(rows) else ():
        stride = -(-len(part) // _COLUMNS) * _COLUMNS
        inputs, heads = device.empty(network.rows, stride), device.empty(len(part), dtype=torch.uint8)
        device.run("encode", len(part), nodes, part, network.heads, stride, inputs, heads)
        yield part, network(inputs, heads)


class Player:
    """A model's weights on a device."""

    def __init__(self, device: Device, model: _core.Model) -> None:
        self.device = device
        networks, pruner, cube = _core.weights_of(model)
        with device.in_use():
            loaded = [network_of(device, parts) for parts in networks]
            self._pruner = packed_pruner(device, *pruner)
            self._cube = device.copy_structs(cube) if len(cube) else None
        self.scout, self.judge, self.has_judge = loaded[0], loaded[-1], len(loaded) > 1

    def assess(
        self,
        network: Network,
        tables: Tensor,
        nodes: Tensor,
        rows: Tensor,
        verdicts: Tensor,
        *,
        formula_alone: bool = False,
    ) -> None:
        """Fills those rows of `verdicts`. With `formula_alone`, the cube network is left out."""
        for part, found in logits(self.device, network, nodes, rows):
            self.device.run(
                "give_verdicts",
                len(part),
                nodes,
                part,
                tables,
                network.learnt,
                found,
                found.shape[1],
                None if formula_alone else self._cube,
                verdicts,
            )

    def choose(self, tables: Tensor, nodes: Tensor, rolls: Tensor, *, judged: bool, valued: bool) -> Choices:
        """The scout's play of each item, or the judge's. Unless `valued`, a play with no rival gets no verdict."""
        deciding = Purpose.JUDGE if self.has_judge else Purpose.ONLY_NETWORK
        device, purpose = self.device, deciding if judged else Purpose.SCOUT
        asks_judge = purpose == Purpose.JUDGE
        ends, children, _, contested = shortlists(device, self._pruner, tables, nodes, rolls, purpose)
        verdicts, picks = device.structs("Verdict", len(children)), device.empty(len(rolls), dtype=torch.int64)
        rows = torch.arange(len(children), device=device.place) if valued and not asks_judge else where(contested)
        # As on the CPU, only the network that decides the play needs the cube network.
        self.assess(self.scout, tables, children, rows, verdicts, formula_alone=purpose != Purpose.ONLY_NETWORK)
        if asks_judge:
            device.run("narrow", len(rolls), nodes, len(nodes), tables, ends, valued, verdicts, contested)
            self.assess(self.judge, tables, children, where(contested), verdicts)
        device.run("pick", len(rolls), ends, children, verdicts, picks)
        return Choices(picks, children, verdicts)

    def evaluate_batch(self, model: _core.Model, boards: NDArray[Any], threads: int) -> NDArray[np.float32]:
        """As the CPU's, which is left the small races."""
        if boards.ndim != 3 or boards.shape[1:] != (2, 25) or boards.dtype.kind not in "iu":
            return model.evaluate_batch(boards, threads)  # which says what is wrong
        device, chances = self.device, np.empty((len(boards), 5), np.float32)
        with device.in_use():
            table = device.copy(_core.money_table())
            for first in range(0, len(boards), device.most_items):
                some, found = (array[first : first + device.most_items] for array in (boards, chances))
                rows, is_small = _core.nodes_of(some, first)
                verdicts, every_row = device.structs("Verdict", len(some)), torch.arange(len(some), device=device.place)
                self.assess(self.judge, table, device.copy_structs(rows), every_row, verdicts)
                found[:] = verdicts.view(torch.float32)[:, :5].cpu().numpy()
                found[is_small] = model.evaluate_batch(some[is_small], threads)
        return chances
