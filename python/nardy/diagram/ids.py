"""XGIDs and GNU IDs with nothing around them, which the core reads and writes."""

import re

from nardy import _core
from nardy._support import checks
from nardy.diagram.diagram import Diagram, Side, from_seat
from nardy.errors import NardyError

MOST_POINTS = _core.MOST_POINTS
# The counts of one side: its 24 points and its bar.
_SIDE = 25
# Money, with a centred cube and no Jacoby rule.
PLAIN_MATCH_ID = "cAkAAAAAAAAE"


def read(clean: str) -> Diagram:
    found = _core.Diagram.read(clean.encode("ascii", "replace"))
    board = found.board
    first_die, second_die = found.dice
    top_score, bottom_score = found.score
    return Diagram(
        sides=from_seat((board[:_SIDE], board[_SIDE:]), found.seat),
        seat=found.seat,
        dice=(first_die, second_die) if first_die or second_die else None,
        cube=found.cube,
        holder=found.holder,
        score=(top_score, bottom_score),
        length=found.length,
        crawford=found.crawford,
        double_offered=found.double_offered,
        jacoby=found.jacoby,
        beavers=found.beavers,
        max_cube=found.max_cube,
    )


def _for_core(diagram: Diagram) -> _core.Diagram:
    mover, opponent = from_seat(diagram.sides, diagram.seat)
    return _core.Diagram(
        bytes([*mover, *opponent]),
        diagram.seat,
        diagram.dice or (0, 0),
        diagram.cube,
        diagram.holder,
        diagram.score,
        diagram.length,
        diagram.crawford,
        diagram.double_offered,
        diagram.jacoby,
        diagram.beavers,
        diagram.max_cube,
    )


def write_xgid(diagram: Diagram) -> str:
    return _for_core(diagram).xgid()


def write_gnubg_id(diagram: Diagram) -> str:
    return _for_core(diagram).gnu_id()


def read_position_id(text: str) -> tuple[Side, Side]:
    """The mover's counts and the opponent's."""
    found = re.fullmatch(r"(?:position ?id:? ?)?([a-z0-9+/]{14})", " ".join(text.split()), re.IGNORECASE | re.ASCII)
    if found is None:
        raise NardyError(f"a position ID is 14 letters, digits, + or /, not {checks.quoted(text)}")
    return from_seat(read(f"{found[1]}:{PLAIN_MATCH_ID}").sides, 1)


def read_xg_board(board: str) -> tuple[Side, Side]:
    """An XGID's first field, in seat order."""
    return read(f"XGID={board}:0:0:1:00:0:0:0:0").sides


def write_xg_board(top: Side, bottom: Side) -> str:
    return write_xgid(Diagram((top, bottom))).removeprefix("XGID=").partition(":")[0]
