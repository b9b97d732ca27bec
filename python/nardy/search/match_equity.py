"""Chances of winning a match from each score."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise

from nardy import _core
from nardy._support import checks
from nardy._support.files import PathLike, as_path, decode, read_limited
from nardy._values import Value
from nardy.board.situation import Situation
from nardy.errors import NardyError
from nardy.search import met_xml


@dataclass(frozen=True)
class MatchEquityTable(Value):
    """The chances of winning a match from each score. Give one to an `Engine` in place of its Kazaross-XG2 table.

    Past its last row a table is extended by a simple model, as far as 256-away. Raises NardyError if the rows are not
    square, do not hold chances, or make a player worse off when the opponent needs more points.
    """

    name: str
    """What the table is called."""
    before_crawford: tuple[tuple[float, ...], ...] = field(repr=False)
    """Entry [i][j] is the chance at i + 1 away against j + 1 away. Row 0 and column 0 are the Crawford game."""
    after_crawford: tuple[float, ...] = field(repr=False)
    """Entry [i] is the chance of the trailer at i + 1 away, after the Crawford game."""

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
        self.chance(1, 1)  # The core checks the shape.

    @staticmethod
    def load(path: PathLike) -> MatchEquityTable:
        """Returns the table in a file of GNU Backgammon's XML.

        Raises NardyError if the file cannot be read, or gives its table as a formula and not as rows.
        """
        data = read_limited(path, met_xml.MOST_BYTES)
        with checks.located(path):
            return MatchEquityTable(
                *met_xml.parse(decode(data, declared=met_xml.declared_encoding(data)).text, as_path(path).stem)
            )

    def chance(self, away: int, opponent_away: int, *, after_crawford: bool = False) -> float:
        """Returns the chance of winning the match, between games, of a player who needs `away` points.

        The opponent needs `opponent_away`, and whoever needs 0 or less has won. If a player is 1-away, `after_crawford`
        says whether the Crawford game has been played. Raises NardyError beyond 256-away.
        """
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


@cache
def default_table() -> MatchEquityTable:
    """Neil Kazaross's Kazaross-XG2 table, which is also the default of GNU Backgammon and eXtreme Gammon."""
    chance = _core.MatchEquities.standard().chance
    aways = range(1, 26)
    rows = tuple(tuple(chance(away, other, False) for other in aways) for away in aways)
    return MatchEquityTable("Kazaross-XG2", rows, tuple(chance(away, 1, True) for away in aways))


def table_for_core(table: MatchEquityTable | None) -> _core.MatchEquities:
    return (table or default_table())._for_core


def valuer_of(situation: Situation, table: MatchEquityTable | None) -> _core.Valuer:
    """The core's valuer says what equities and chances mean at the situation's score and cube."""
    return _core.Valuer(situation._for_core, table_for_core(table))
