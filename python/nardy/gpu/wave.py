"""Plays a wave: trials of one or more rollouts, which all go through their turns together."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nardy import _core
from nardy._core import Need
from nardy.gpu import kernels
from nardy.gpu.device import finite
from nardy.gpu.player import ROLLS, Player, every_roll, where

# By trial and candidate, the numbers of the core's Total.
Totals = NDArray[np.float64]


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
        device = player.device
        self._player = player
        self._device = device
        self._orders = orders
        self._reduces = reduces
        self._rulebooks = device.copy(np.vstack([order.dealer.rulebook() for order in orders]))
        starts = []
        dice = []
        for place, (dealer, first, trials, active) in enumerate(orders):
            starts.append(device.copy_structs(dealer.starts(place)[active]).repeat(trials, 1))
            dice.append(device.copy_structs(dealer.deal(first, trials)).repeat_interleave(len(active), 0))
        self._nodes = torch.cat(starts)
        self._dice = torch.cat(dice)
        games = len(self._nodes)
        self._trials = torch.arange(games, device=device.place)
        self._totals = device.zeros(games, _core.TOTAL_SIZE, dtype=torch.float64)
        self._unsolved = device.structs("Node", games)
        self._is_unsolved = device.zeros(games, dtype=torch.bool)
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
        player = self._player
        device = self._device
        rulebooks = self._rulebooks
        nodes = self._nodes
        trials = self._trials
        needs = device.empty(len(nodes), dtype=torch.uint8)
        verdicts = device.structs("Verdict", len(nodes))
        begin_turn = kernels.BeginTurn(
            nodes=nodes,
            trials=trials,
            rulebooks=rulebooks,
            turn=self._turn,
            has_judge=player.has_judge,
            needs=needs,
            unsolved=self._unsolved,
            is_unsolved=self._is_unsolved,
        )
        device.run(len(nodes), begin_turn)

        if player.has_judge:
            rows = where(needs == Need.SCOUT)
            player.assess(player.scout, rulebooks, nodes, rows, verdicts)
            screen_cube = kernels.ScreenCube(
                nodes=nodes, rows=rows, rulebooks=rulebooks, verdicts=verdicts, needs=needs
            )
            device.run(len(rows), screen_cube)

        rows = where(needs == Need.JUDGE)
        player.assess(player.judge, rulebooks, nodes, rows, verdicts)
        end_or_double = kernels.EndOrDouble(
            nodes=nodes,
            rows=rows,
            trials=trials,
            rulebooks=rulebooks,
            turn=self._turn,
            verdicts=verdicts,
            needs=needs,
            totals=self._totals,
        )
        device.run(len(rows), end_or_double)

        going = where(needs == Need.ROLL)
        if len(going) < len(nodes):
            self._nodes = nodes.index_select(0, going)
            self._trials = trials.index_select(0, going)
        return len(going) > 0

    def _move(self, nodes: Tensor, trials: Tensor) -> None:
        """Replaces each node by the result of its play, and takes the roll's luck out of its total."""
        device = self._device
        size = len(nodes)
        is_first_turn = self._turn == 0
        rolls = device.empty(size, dtype=torch.uint8)
        device.run(size, kernels.RollDice(trials=trials, dice=self._dice, turn=self._turn, rolls=rolls))
        if self._reduces:
            # As on the CPU, the judge measures the first turn's luck.
            picks, children, verdicts = self._player.choose(
                self._rulebooks, nodes, every_roll(device, nodes), judged=is_first_turn, valued=True
            )
            subtract_luck = kernels.SubtractLuck(
                nodes=nodes,
                size=size,
                trials=trials,
                rulebooks=self._rulebooks,
                turn=self._turn,
                rolls=rolls,
                picks=picks,
                verdicts=verdicts,
                totals=self._totals,
            )
            device.run(size, subtract_luck)
        if self._reduces and is_first_turn:
            picks = picks.view(ROLLS, size).gather(0, rolls.long()[None])[0]
        else:
            picks, children, _ = self._player.choose(self._rulebooks, nodes, rolls, judged=True, valued=False)
        torch.index_select(children, 0, picks, out=nodes)

    def _results(self) -> list[Totals]:
        """The CPU solves the small races in which trials have ended."""
        unsolved = where(self._is_unsolved)
        nodes = self._unsolved[unsolved].cpu().numpy().view(np.uint8)
        games = unsolved.cpu().numpy()
        totals = finite(self._totals.cpu().numpy())
        results = []
        first = 0
        for order in self._orders:
            own = slice(*games.searchsorted([first, first + order.games]))
            totals[games[own]] += order.dealer.solve(nodes[own])
            results.append(totals[first : first + order.games].reshape(order.trials, len(order.active), -1))
            first += order.games
        return results
