"""The fixed questions of the self-check, with the CPU's answers."""

from dataclasses import replace
from typing import NamedTuple

from nardy import _core
from nardy.board.cube import Cube
from nardy.board.rules import Rules
from nardy.board.situation import Situation
from nardy.search.match_equity import table_for_core

TRIALS = 12
# The first two turns' dice are made in one way, and all later ones in another.
TURNS_OF_DICE = 4
# The CPU may split or stop a trial from its third turn, and a GPU does neither. A plain trial is never split.
_TURNS_WITH_VARIANCE_REDUCTION = 2
_PLAIN_TURNS = 3

# These are the checkers' parts of XGIDs. None leads at once to a small race, which a GPU only estimates.
_BOARDS = (
    "-bb---D-C---dD---c-d---BB-",  # the start of Nackgammon
    "--aB-BBBB---bB-b-bbbbbA-A-",  # prime against prime
    "aa-BaCCAB---cB---c-e-a--B-",  # a blitz, with blots to hit at home
    "---aBBC-B--A-B---c-bbbbaAB",  # two on the bar against five points
    "-bBCCCB-----------bcccb---",  # bearing off against an anchor
    "-----BCBB-A--B-----bAbAaA-",  # a backgammon to be saved
    "---BBCCBA-B---a-bbbcbba---",  # a race in which to double
    "-BBBCCB------------bcbbcb-",  # a long bear-off
    "-A-BAB-------------a-bb-a-",  # a bear-off in the two-sided database
)
_CONDITIONS = {
    "money, with Jacoby and beavers": Situation(rules=Rules(jacoby=True, beavers=True)),
    "money, under Russian rules": Situation(cube=Cube(2, "mover"), rules=Rules.russian()),
    "a match, with no hiding at home": Situation(score=(2, 4), match_length=7, rules=Rules(hit_and_hide="not_at_home")),
    "the Crawford game": Situation(score=(3, 4), match_length=5, crawford=True),
}


class Case(NamedTuple):
    conditions: str
    """The name of its rules and score."""
    reduces: bool
    """Whether its trials have variance reduction."""
    dealer: _core.Dealer
    reference: _core.Reference


def _case(model: _core.Model, name: str, situation: Situation, seed: int, *, reduces: bool) -> Case:
    settings = _core.RolloutSettings(
        seed=seed,
        plies=0,
        cube_plies=0,
        cubeful=True,
        variance_reduction=reduces,
        stop_at_database=True,
        truncate=_TURNS_WITH_VARIANCE_REDUCTION if reduces else _PLAIN_TURNS,
        opening=False,
        statistics=False,
    )
    job = _core.RolloutJob.of_position(situation._for_core, table_for_core(None), settings)
    reference = _core.Reference(model, job, TRIALS, TURNS_OF_DICE)
    return Case(name, reduces, _core.Dealer(model, job), reference)


def cases_for(model: _core.Model) -> list[Case]:
    """Every board under every set of conditions. Each board and each set has trials of both kinds."""
    cases: list[Case] = []
    for row, board in enumerate(_BOARDS):
        position = Situation.parse(f"XGID={board}:0:0:1:00:0:0:0:0:10").position
        for column, (name, conditions) in enumerate(_CONDITIONS.items()):
            situation = replace(conditions, position=position)
            cases.append(_case(model, name, situation, seed=len(cases), reduces=(row + column) % 2 == 0))
    return cases
