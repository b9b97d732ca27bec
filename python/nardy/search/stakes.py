"""Says what each result scores and who may double. The core makes its table of stakes from that."""

from functools import lru_cache
from typing import NamedTuple

from nardy import _core
from nardy.board import scoring
from nardy.board.cube import OWNERS, Cube, CubeAction
from nardy.board.rules import Rules, core_rules
from nardy.board.situation import Situation
from nardy.search.match_equity import MatchEquityTable, core_table

_SIZES = (scoring.SINGLE, scoring.GAMMON, scoring.BACKGAMMON)


class Stakes(NamedTuple):
    for_core: _core.Stakes
    terms: _core.Terms
    match: _core.MatchValues | None


def stakes_of(situation: Situation, table: MatchEquityTable | None, *, cubeful: bool) -> Stakes:
    """Values are per unit of the present cube. Without `cubeful` nobody doubles, and the Jacoby rule is off."""
    return _stakes(situation.cube, situation.away, situation.crawford, situation.rules, table, cubeful)


def cube_action(situation: Situation, table: MatchEquityTable | None, *equities: float) -> CubeAction:
    """From the equities of no double, double/take and double/pass."""
    if not situation.may_double:
        return CubeAction.NOT_AVAILABLE
    return CubeAction(stakes_of(situation, table, cubeful=True).for_core.action(*equities))


def unit_of_equity(situation: Situation, table: MatchEquityTable | None) -> float:
    """What an equity of 1 is worth: in the chance of winning the match, or for money in points."""
    match = stakes_of(situation, table, cubeful=False).match
    return match.winning_chance(1) - match.winning_chance(0) if match else situation.cube.value


def core_frame(situation: Situation) -> _core.Frame:
    """For loops over rows and games, in which the core works out the stakes for itself."""
    return _frame(situation.cube, situation.away, situation.crawford, situation.rules)


@lru_cache(maxsize=1 << 14)
def _frame(cube: Cube, away: tuple[int, int] | None, crawford: bool, rules: Rules) -> _core.Frame:
    return _core.Frame(away or (0, 0), cube.value, OWNERS.index(cube.owner), crawford, core_rules(rules))


@lru_cache(maxsize=1024)
def _stakes(
    cube: Cube,
    away: tuple[int, int] | None,
    crawford: bool,
    rules: Rules,
    table: MatchEquityTable | None,
    cubeful: bool,
) -> Stakes:
    match = _core.MatchValues(core_table(table), away, cube.value, rules.crawford) if away else None
    centred = cubeful and cube.owner == "centre"
    limits = [scoring.cube_limit(needed, crawford=crawford, rules=rules) for needed in away or (None, None)]
    terms = _core.Terms(
        cube=cube.value,
        owner=OWNERS.index(cube.owner),
        points=[scoring.points_won(size, cube.value, centred=centred, money=not away, rules=rules) for size in _SIZES],
        cube_limit=limits if cubeful else [1, 1],
        beavers=rules.beavers,
        match=match,
    )
    return Stakes(terms.stakes(), terms, match)
