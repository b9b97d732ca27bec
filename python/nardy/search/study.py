"""Views of one position: at each score, under each roll, and what the score alone makes of the cube."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import product

from nardy._support.checks import Dice
from nardy._values import Value
from nardy.board import scoring
from nardy.board.situation import Situation
from nardy.diagram.temperature_svg import temperature_svg
from nardy.errors import NardyError
from nardy.search import many
from nardy.search.rows import read_rows
from nardy.search.searcher import ROLLS, Searcher, mean_over_rolls

MOST_AWAY = 25
Pair = tuple[float, float]


def score_table(searcher: Searcher, situation: Situation, most_away: int, plies: int) -> many.Columns:
    import numpy as np

    # At 1-away 1-away the Crawford game is like any other.
    has_crawford = situation.rules.crawford and situation.cube.value == 1
    scores = [(0, 0, False)] + [
        (own, other, crawford)
        for own, other in product(range(1, most_away + 1), repeat=2)
        for crawford in ([True, False] if has_crawford and (own == 1) != (other == 1) else [False])
    ]
    situations = [
        replace(
            situation, match_length=most_away if own else 0, score=(most_away - own, most_away - other),
            crawford=crawford, double_offered=False,
        )
        for own, other, crawford in scores
    ]  # fmt: skip
    rows = read_rows(situations, situation.rules)
    found = many.hint(searcher, rows, plies, 1, cubeful=True) if situation.dice else many.cube(searcher, rows, plies)
    if failure := next(filter(None, found["error"]), None):
        raise NardyError(failure)
    places = dict(zip(("away", "opponent_away", "crawford"), map(np.array, zip(*scores, strict=True)), strict=True))
    return places | {name: column for name, column in found.items() if name not in ("row", "error", "rank")}


@dataclass(frozen=True)
class TemperatureMap(Value):
    """The best play of each of the 21 rolls, and the mover's equity after it."""

    dice: tuple[Dice, ...]
    plays: tuple[str, ...]
    """Empty for a blocked roll."""
    equities: tuple[float, ...]
    mean: float
    """Over the 36 throws."""
    plies: int

    def svg(self) -> str:
        return temperature_svg(
            dict(zip(self.dice, zip(self.plays, self.equities, strict=True), strict=True)), self.mean
        )

    def _repr_svg_(self) -> str:
        return self.svg()


def temperature_map(searcher: Searcher, situation: Situation, plies: int, *, cubeful: bool) -> TemperatureMap:
    rows = read_rows([replace(situation, double_offered=False)] * len(ROLLS), situation.rules, ROLLS)
    found = many.hint(searcher, rows, plies, 1, cubeful=cubeful)
    equities = tuple(found["equity"].tolist())
    mean = mean_over_rolls(dict(zip(ROLLS, equities, strict=True)))
    return TemperatureMap(tuple(ROLLS), tuple(found["play"]), equities, mean, plies)


@dataclass(frozen=True)
class ScoreValues(Value):
    """What the score and the cube mean for the mover and for the opponent, whatever the checkers."""

    dead_take_points: tuple[float | None, float | None]
    """The least chance of winning at which each can take, with no gammons and no redouble. None if nobody can ask."""
    live_take_points: tuple[float | None, float | None]
    """The same, if every redouble comes just at the take point."""
    gammon_values: Pair
    """What a gammon adds to a single win, over what that adds to a single loss: 0.5 for money."""
    backgammon_values: Pair
    """Likewise, what a backgammon adds to a gammon."""
    doubled_gammon_values: Pair
    """Once the cube has been turned again."""


def score_values(searcher: Searcher, situation: Situation) -> ScoreValues:
    worth, away = searcher.stakes(situation, cubeful=True).terms.worth, situation.away or (None, None)

    def may_double(player: int, level: int) -> bool:
        limit = scoring.cube_limit(away[player], crawford=situation.crawford, rules=situation.rules)
        is_shut_out = level == 0 and situation.cube.owner == ("opponent", "mover")[player]
        return situation.cube.value << level < limit and not is_shut_out

    def take_point(taker: int, level: int, *, live: bool) -> float | None:
        if not may_double(1 - taker, level):
            return None
        won, lost, passed = worth(taker, 1, level + 1), -worth(1 - taker, 1, level + 1), -worth(1 - taker, 1, level)
        redoubled = take_point(1 - taker, level + 1, live=True) if live else None
        return (passed - lost) / (won - lost) * (1 - (redoubled or 0))

    def values(size: int, level: int) -> Pair:
        swing = worth(0, 1, level) + worth(1, 1, level)
        first, second = ((worth(player, size, level) - worth(player, size - 1, level)) / swing for player in (0, 1))
        return first, second

    dead, live = ((take_point(0, 0, live=live), take_point(1, 0, live=live)) for live in (False, True))
    return ScoreValues(dead, live, values(2, 0), values(3, 0), values(2, 1))
