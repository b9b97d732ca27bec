"""Plays a wave: trials of one or more rollouts, which all go through their turns together."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nardy import _core
from nardy.gpu.player import ROLLS, Player, every_roll, where

# By trial and candidate, the numbers of the core's Total.
Totals = NDArray[np.float64]


class Need(IntEnum):
    ROLL = 0
    SCOUT = 1
    JUDGE = 2


class Order(NamedTuple):
    """One rollout's part in a wave."""

    dealer: _core.Dealer
    first: int
    trials: int
    active: list[int]

    @property
    def games(self) -> int:
        return self.trials * len(self.active)


class Wave:
    def __init__(self, player: Player, orders: Sequence[Order], *, reduces: bool) -> None:
        self._player, self._orders, self._reduces = player, orders, reduces
        self._device = device = player.device
        self._tables = device.copy(np.vstack([order.dealer.table() for order in orders]))
        starts, dice = [], []
        for table, (dealer, first, trials, active) in enumerate(orders):
            starts.append(device.copy_structs(dealer.starts(table)[active]).repeat(trials, 1))
            dice.append(device.copy_structs(dealer.deal(first, trials)).repeat_interleave(len(active), 0))
        self._nodes, self._dice = torch.cat(starts), torch.cat(dice)
        games = len(self._nodes)
        self._trials = torch.arange(games, device=device.place)
        self._totals = device.zeros(games, _core.SIZES["total"], dtype=torch.float64)
        self._unsolved, self._is_unsolved = device.structs("Node", games), device.zeros(games, dtype=torch.bool)
        self._turn = 0

    def play(self, should_stop: Callable[[], bool]) -> list[Totals] | None:
        """Each order's totals, or None if it was stopped."""
        size = self._device.most_items // (ROLLS if self._reduces else 1)
        while self._settle():
            for nodes, trials in zip(self._nodes.split(size), self._trials.split(size), strict=True):
                if should_stop():
                    return None
                self._move(nodes, trials)
            self._turn += 1
        return self._results()

    def _settle(self) -> bool:
        """Ends trials and turns cubes. Returns whether any trial goes on."""
        player, run, nodes, trials, tables = self._player, self._device.run, self._nodes, self._trials, self._tables
        needs, verdicts = self._device.empty(len(nodes), dtype=torch.uint8), self._device.structs("Verdict", len(nodes))
        run(
            "begin_turn",
            len(nodes),
            nodes,
            trials,
            tables,
            self._turn,
            player.has_judge,
            needs,
            self._unsolved,
            self._is_unsolved,
        )
        if player.has_judge:
            player.assess(player.scout, tables, nodes, rows := where(needs == Need.SCOUT), verdicts)
            run("screen_cube", len(rows), nodes, rows, tables, verdicts, needs)
        player.assess(player.judge, tables, nodes, rows := where(needs == Need.JUDGE), verdicts)
        run("end_or_double", len(rows), nodes, rows, trials, tables, self._turn, verdicts, needs, self._totals)
        if len(going := where(needs == Need.ROLL)) < len(nodes):
            self._nodes, self._trials = nodes.index_select(0, going), trials.index_select(0, going)
        return len(going) > 0

    def _move(self, nodes: Tensor, trials: Tensor) -> None:
        """Replaces each node by the result of its play, and takes the roll's luck out of its total."""
        player, device, tables, size, turn = self._player, self._device, self._tables, len(nodes), self._turn
        rolls = device.empty(size, dtype=torch.uint8)
        device.run("roll_dice", size, trials, self._dice, turn, rolls)
        if self._reduces:
            # As on the CPU, the judge measures the first turn's luck.
            picks, children, verdicts = player.choose(
                tables, nodes, every_roll(device, nodes), judged=turn == 0, valued=True
            )
            device.run("subtract_luck", size, nodes, size, trials, tables, turn, rolls, picks, verdicts, self._totals)
        if self._reduces and turn == 0:
            picks = picks.view(ROLLS, size).gather(0, rolls.long()[None])[0]
        else:
            picks, children, _ = player.choose(tables, nodes, rolls, judged=True, valued=False)
        torch.index_select(children, 0, picks, out=nodes)

    def _results(self) -> list[Totals]:
        unsolved = where(self._is_unsolved)
        nodes, games = self._unsolved[unsolved].cpu().numpy().view(np.uint8), unsolved.cpu().numpy()
        totals, results, first = self._totals.cpu().numpy(), [], 0
        for order in self._orders:
            own = slice(*games.searchsorted([first, first + order.games]))
            totals[games[own]] += order.dealer.solve(nodes[own])
            results.append(totals[first : first + order.games].reshape(order.trials, len(order.active), -1))
            first += order.games
        return results
