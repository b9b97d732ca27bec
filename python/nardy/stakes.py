"""Turns rules, cube and score into the table of stakes, which is all that the core knows of them."""

from dataclasses import dataclass
from functools import lru_cache

from nardy import _core, scoring
from nardy.cube import OWNERS, Cube
from nardy.errors import NardyError
from nardy.match_equity import MatchEquityTable
from nardy.rules import Rules
from nardy.situation import Situation

# At a hopeless score a huge cube is worth more single games than a rollout's sums can hold.
_MOST_STAKE = 4000.0
_SIZES = (scoring.SINGLE, scoring.GAMMON, scoring.BACKGAMMON)


@dataclass(frozen=True)
class Stakes:
    for_core: _core.Stakes
    wins: tuple[tuple[float, ...], ...]
    """At the present cube, the worth of each size of win to the mover and to the opponent."""
    chance_range: tuple[float, float] | None
    """The mover's chances in the match after a single loss and a single win; None for money."""

    def match_winning_chance(self, equity: float) -> float | None:
        if self.chance_range is None:
            return None
        lost, won = self.chance_range
        return min(max(lost + (equity + 1) / 2 * (won - lost), 0.0), 1.0)


class _MatchValues:
    """Values in a match, worked out for the trailer, whose small chances are precise."""

    def __init__(self, away: tuple[int, int], cube: int, rules: Rules, table: MatchEquityTable) -> None:
        self._trailer = int(away[0] < away[1])
        self._away, self._table = away, table
        self._after_crawford = min(away) == 1 or not rules.crawford
        self._lost, self._won = self._chance(-cube), self._chance(cube)
        if self._won <= self._lost:
            raise NardyError(f"the table {table.name} gives a win no more than a loss at {away[0]}-away {away[1]}-away")

    def _chance(self, gain: int) -> float:
        away, leader_away = max(self._away) - max(gain, 0), min(self._away) + min(gain, 0)
        return self._table.chance(away, leader_away, after_crawford=self._after_crawford)

    def of_winning(self, player: int, points: int) -> float:
        sign = 1 if player == self._trailer else -1
        value = 2 * (self._chance(sign * points) - self._lost) / (self._won - self._lost) - 1
        return min(max(sign * value, -_MOST_STAKE), _MOST_STAKE)

    def chance_range(self) -> tuple[float, float]:
        return (1 - self._won, 1 - self._lost) if self._trailer else (self._lost, self._won)


def stakes_of(situation: Situation, table: MatchEquityTable | None, *, cubeful: bool) -> Stakes:
    """Values are per unit of the present cube. Without `cubeful` nobody doubles, and the Jacoby rule is off."""
    return _stakes(situation.cube, situation.away, situation.crawford, situation.rules, table, cubeful)


@lru_cache(maxsize=1024)
def _stakes(
    cube: Cube,
    away: tuple[int, int] | None,
    crawford: bool,
    rules: Rules,
    table: MatchEquityTable | None,
    cubeful: bool,
) -> Stakes:
    match = _MatchValues(away, cube.value, rules, table or MatchEquityTable.default()) if away else None

    def worth(player: int, size: int, value: int) -> float:
        centred = cubeful and cube.owner == "centre" and value == cube.value
        points = scoring.points_won(size, value, centred=centred, money=match is None, rules=rules)
        return match.of_winning(player, points) if match else points / cube.value

    levels = []
    for level in range(_core.MOST_LEVELS):
        value = cube.value << level
        wins = tuple(tuple(worth(player, size, value) for size in _SIZES) for player in (0, 1))
        may_double = [
            cubeful
            and level + 1 < _core.MOST_LEVELS
            and not scoring.why_no_double(value, needed, crawford=crawford, rules=rules)
            for needed in away or (None, None)
        ]
        levels.append((wins, may_double))
        if not any(may_double):
            break
    for_core = _core.Stakes(levels, OWNERS.index(cube.owner), rules.beavers and match is None)
    return Stakes(for_core, levels[0][0], match.chance_range() if match else None)
