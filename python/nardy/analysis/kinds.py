"""The kinds of position and of cube error by which mistakes are sorted. docs/analysis.md defines them for players."""

from collections.abc import Callable
from itertools import groupby
from typing import Literal, NamedTuple

from nardy.board.cube import CubeAction
from nardy.board.position import Position
from nardy.board.situation import Situation
from nardy.diagram.notation import BAR

PositionKind = Literal["opening", "middle game", "blitz", "prime", "holding game", "back game", "race", "bear-off"]
CubeErrorKind = Literal[
    "missed double", "missed cash", "early double", "too good to double", "wrong take", "wrong pass"
]

_HOME = range(1, 7)
_FAR_HOME = range(19, 25)
_ADVANCED_ANCHORS = range(18, 22)
_PIPS_BEHIND_IN_BACK_GAME = 40
_MOST_MOVED_IN_OPENING = 5


class _Side(NamedTuple):
    """One player's checkers, by that player's own places."""

    counts: dict[int, int]
    points: list[int]
    """The points that the player has made, in ascending order."""
    pips: int

    @staticmethod
    def on_roll(position: Position) -> "_Side":
        counts = {place: count for place, count in enumerate(position.mover, 1) if count}
        points = [place for place, count in counts.items() if count > 1 and place != BAR]
        return _Side(counts, points, position.pips[0])

    @property
    def rearmost(self) -> int:
        return max(self.counts, default=0)

    @property
    def checkers_back(self) -> int:
        return sum(count for place, count in self.counts.items() if place >= _FAR_HOME.start)

    def points_among(self, places: range) -> int:
        return sum(point in places for point in self.points)


def _plays_back_game(side: _Side, other: _Side) -> bool:
    return side.points_among(_FAR_HOME) >= 2 and side.pips - other.pips >= _PIPS_BEHIND_IN_BACK_GAME


def _bears_off(side: _Side, _: _Side) -> bool:
    return side.rearmost in _HOME


def _blitzes(side: _Side, other: _Side) -> bool:
    is_exposed = BAR in other.counts and other.checkers_back >= 2 and not other.points_among(_FAR_HOME)
    return is_exposed and side.points_among(_HOME) >= 3


def _wall(side: _Side, other: _Side) -> int:
    """The most points in a row that stand in the way of the other player's rearmost checker."""
    in_the_way = [point for point in side.points if point > BAR - other.rearmost]
    rows = groupby(enumerate(in_the_way), lambda entry: entry[1] - entry[0])
    return max((len(list(row)) for _, row in rows), default=0)


def _primes(side: _Side, other: _Side) -> bool:
    wall = _wall(side, other)
    return wall >= 5 or (wall == 4 and not other.points_among(_ADVANCED_ANCHORS))


def _holds(side: _Side, other: _Side) -> bool:
    has_anchor = side.points_among(range(_ADVANCED_ANCHORS.start, BAR)) > 0
    is_mutual = all(each.points_among(_ADVANCED_ANCHORS) for each in (side, other))
    return is_mutual or (has_anchor and not other.checkers_back)


# The first that fits either player names a position with contact.
_CONTACT_KINDS: dict[PositionKind, Callable[[_Side, _Side], bool]] = {
    "back game": _plays_back_game,
    "bear-off": _bears_off,
    "blitz": _blitzes,
    "prime": _primes,
    "holding game": _holds,
}


def position_kind(situation: Situation) -> PositionKind:
    position = situation.position
    mover = _Side.on_roll(position)
    opponent = _Side.on_roll(position.flipped())
    if position.is_race:
        return "bear-off" if _bears_off(mover, opponent) else "race"
    for kind, fits in _CONTACT_KINDS.items():
        if fits(mover, opponent) or fits(opponent, mover):
            return kind
    start = Position.start(situation.rules).mover
    moved = (
        sum(max(began - now, 0) for began, now in zip(start, side, strict=True))
        for side in (position.mover, position.opponent)
    )
    return "opening" if max(moved) <= _MOST_MOVED_IN_OPENING else "middle game"


def cube_error_kind(right: CubeAction, *, is_answer: bool) -> CubeErrorKind:
    """What a wrong choice is called where `right` is the right action."""
    if is_answer:
        return "wrong take" if right.answer == "pass" else "wrong pass"
    if right.doubles:
        return "missed cash" if right.answer == "pass" else "missed double"
    is_too_good = right in (CubeAction.TOO_GOOD_TAKE, CubeAction.TOO_GOOD_PASS)
    return "too good to double" if is_too_good else "early double"
