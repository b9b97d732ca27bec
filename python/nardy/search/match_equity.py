"""Chances of winning a match from each score."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise

from nardy import _core
from nardy._support import checks
from nardy._support.files import PathLike, as_path, decode, read_limited
from nardy._values import Value
from nardy.errors import NardyError
from nardy.search import met_xml


@dataclass(frozen=True)
class MatchEquityTable(Value):
    """An explicit table, extended by a simple model beyond its last row as far as 256-away."""

    name: str
    before_crawford: tuple[tuple[float, ...], ...] = field(repr=False)
    """Entry [i][j] is the chance at i + 1 away against j + 1 away. Row and column 0 are the Crawford game."""
    after_crawford: tuple[float, ...] = field(repr=False)
    """Entry [i] is the chance of the trailer at i + 1 away."""

    def __post_init__(self) -> None:
        try:
            rows = tuple(tuple(map(float, row)) for row in self.before_crawford)
            after = tuple(map(float, self.after_crawford))
        except (TypeError, ValueError):
            raise NardyError("a match equity table is made of rows of numbers") from None
        object.__setattr__(self, "before_crawford", rows)
        object.__setattr__(self, "after_crawford", after)
        if not all(0 <= chance <= 1 for row in (*rows, after) for chance in row):
            raise NardyError("a match equity table holds chances from 0 to 1")
        if any(left > right for row in (*rows, after[::-1]) for left, right in pairwise(row)):
            raise NardyError("the match equity table has a player's chance fall when the opponent needs more points")
        self.chance(1, 1)  # the core checks the shape

    @staticmethod
    @cache
    def default() -> MatchEquityTable:
        """Neil Kazaross's Kazaross-XG2 table, the default of GNU Backgammon and eXtreme Gammon."""
        chance, aways = _core.MatchEquities.standard().chance, range(1, 26)
        rows = tuple(tuple(chance(away, other, False) for other in aways) for away in aways)
        return MatchEquityTable("Kazaross-XG2", rows, tuple(chance(away, 1, True) for away in aways))

    @staticmethod
    def load(path: PathLike) -> MatchEquityTable:
        """Reads an explicit table in GNU Backgammon's XML."""
        data = read_limited(path, met_xml.MOST_BYTES)
        with checks.located(path):
            return MatchEquityTable(*met_xml.parse(decode(data), as_path(path).stem))

    def chance(self, away: int, opponent_away: int, *, after_crawford: bool = False) -> float:
        """The chance, between games, of the player who needs `away` points. 0 or less means that the match is won."""
        own, other = (checks.whole_number("the points needed", each, -(2**20), 2**20) for each in (away, opponent_away))
        return self._for_core.chance(own, other, bool(after_crawford))

    @cached_property
    def _for_core(self) -> _core.MatchEquities:
        return _core.MatchEquities(self.before_crawford, self.after_crawford)

    @cached_property
    def _hash(self) -> int:
        return hash((self.before_crawford, self.after_crawford))

    def __hash__(self) -> int:
        return self._hash


def core_table(table: MatchEquityTable | None) -> _core.MatchEquities:
    return (table or MatchEquityTable.default())._for_core
