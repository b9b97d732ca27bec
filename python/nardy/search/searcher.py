"""The core's search, in terms of situations and plays. Arguments have been checked by the time they come here."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from nardy import _core
from nardy._support.checks import Dice, whole_number
from nardy.board.cube import CubeAction
from nardy.board.position import Play, core_board
from nardy.board.rules import core_rules
from nardy.board.situation import NO_CUBE, Situation, dice_to_play
from nardy.search.evaluation import CubeDecision, Evaluation, RankedPlay, valued
from nardy.search.match_equity import MatchEquityTable, core_table
from nardy.search.stakes import Stakes, stakes_of

MOST_PLIES = 4
MOST_TOP = 10**6
ROLLS = [(high, low) for high in range(1, 7) for low in range(1, high + 1)]


def checked_plies(plies: int, name: str = "plies") -> int:
    return whole_number(name, plies, 0, MOST_PLIES)


def mean_over_rolls(equities: dict[Dice, float], *, doubles: bool = True) -> float:
    ways = {(high, low): 1 if high == low else 2 for high, low in equities if doubles or high != low}
    return sum(equities[dice] * count for dice, count in ways.items()) / sum(ways.values())


@dataclass(frozen=True, eq=False)
class Searcher:
    network: str | bytes | None
    """A shipped network's name, or a file's bytes; None if nobody chose."""
    table: MatchEquityTable | None
    threads: int
    device: str = "cpu"
    """Where its rollouts are played."""

    @cached_property
    def model(self) -> _core.Model:
        source = _core.DEFAULT_NETWORK if self.network is None else self.network
        kernel = os.environ.get("NARDY_KERNEL", "")
        return _core.Model(source, kernel) if isinstance(source, bytes) else _core.Model.named(source, kernel)

    @property
    def network_name(self) -> str | None:
        """None for a network that is not shipped."""
        return None if isinstance(self.network, bytes) else self.network or _core.DEFAULT_NETWORK

    @property
    def network_id(self) -> str:
        return f"{self.model.checksum:08x}"

    def stakes(self, situation: Situation, *, cubeful: bool) -> Stakes:
        return stakes_of(situation, self.table, cubeful=cubeful)

    def evaluate(self, situation: Situation, plies: int) -> Evaluation:
        if situation.dice is None:
            chances, no_double, take, drop, _ = self.model.verdict(*self.question(situation), plies)
            equity = max(no_double, min(take, drop))
        else:
            chances, equity = self.model.value_of_roll(*self.question(situation), *situation.dice, plies, self.threads)
        return Evaluation(*valued(chances, equity, self.stakes(situation, cubeful=False)), plies)

    def best_play(self, situation: Situation, dice: Dice, plies: int, *, cubeful: bool) -> Play | None:
        steps = self.model.best_play(*self.question(situation, cubeful=cubeful), *dice, plies, self.threads)
        return Play(situation.position, steps) if steps else None

    def hint(
        self, situation: Situation, dice: Dice, plies: int, *, cubeful: bool = True, top: int | None = None,
        least: int = _core.LEAST_HINTED, most: int = MOST_TOP, named: Sequence[Play] = (),
    ) -> list[RankedPlay]:  # fmt: skip
        """From `least` to `most` plays reach the full depth. So do those `named`, which `top` does not cut off."""
        question, keys = self.question(situation, cubeful=cubeful), [play.result.key for play in named]
        rows = self.model.rank_plays(*question, *dice, plies, least, most, keys, self.threads)
        return self._ranked(situation, rows, top or MOST_TOP)

    def review(self, situation: Situation, play: Play, plies: int, top: int) -> tuple[list[RankedPlay], CubeDecision]:
        """The `top` plays, `play` and the worst one; and, at no cost, the opponent's cube action after `play`."""
        question, dice = self.question(situation), dice_to_play(situation)
        rows, reply = self.model.review_play(*question, *dice, plies, core_board(play.result))
        rows[-1] = (*rows[-1][:4], True)
        return self._ranked(situation, rows, top), self._decided(situation.after(play), reply, plies)

    def _ranked(self, situation: Situation, rows: Iterable[Any], top: int) -> list[RankedPlay]:
        cubeless, position = self.stakes(situation, cubeful=False), situation.position
        return [
            RankedPlay(*valued(chances, equity, cubeless), depth, Play(position, steps))
            for rank, (steps, chances, equity, depth, is_wanted) in enumerate(rows)
            if rank < top or is_wanted
        ]

    def cube(self, situation: Situation, plies: int) -> CubeDecision:
        return self._decided(situation, self.model.verdict(*self.question(situation), plies), plies)

    def _decided(self, situation: Situation, verdict: Any, plies: int) -> CubeDecision:
        chances, no_double, take, drop, action = verdict
        value = valued(chances, max(no_double, min(take, drop)), self.stakes(situation, cubeful=False))
        warning = NO_CUBE if situation.rules.max_cube == 1 else None
        return CubeDecision(*value, plies, no_double, take, drop, CubeAction(action), warning=warning)

    def roll_equities(self, situation: Situation, *, cubeful: bool) -> dict[Dice, float]:
        """At 0-ply, after the scout's play of each roll."""
        return dict(zip(ROLLS, self.model.roll_equities(*self.question(situation, cubeful=cubeful)), strict=True))

    def bot(self, plies: int, noise: float = 0) -> _core.Bot:
        return _core.Bot(self.model, core_table(self.table), plies, noise)

    def question(self, situation: Situation, *, cubeful: bool = True) -> tuple[bytes, _core.Rules, _core.Stakes]:
        stakes = self.stakes(situation, cubeful=cubeful)
        return core_board(situation.position), core_rules(situation.rules), stakes.for_core

    def __getstate__(self) -> dict[str, Any]:
        """A worker loads the model for itself."""
        return {name: value for name, value in vars(self).items() if name != "model"}
