"""XGIDs and GNU IDs with nothing around them, which the core reads and writes."""

import re
from typing import Any

from nardy import _core
from nardy._support import checks
from nardy.diagram.diagram import Diagram, Side, from_seat
from nardy.errors import NardyError

MOST_POINTS = _core.MOST_POINTS
# Money, with a centred cube and no Jacoby rule.
PLAIN_MATCH_ID = "cAkAAAAAAAAE"


def read(clean: str) -> Diagram:
    fields = _core.read_id(clean.encode("ascii", "replace"))
    board, seat, (first, second), cube, holder, (top, bottom) = fields[:6]
    dice = (first, second) if first or second else None
    return Diagram(from_seat((board[:25], board[25:]), seat), seat, dice, cube, holder, (top, bottom), *fields[6:])


def _for_core(diagram: Diagram) -> Any:
    mover, opponent = from_seat(diagram.sides, diagram.seat)
    return bytes([*mover, *opponent]), diagram.seat, diagram.dice or (0, 0), *diagram[3:]


def write_xgid(diagram: Diagram) -> str:
    return _core.write_xgid(_for_core(diagram))


def write_gnubg_id(diagram: Diagram) -> str:
    return _core.write_gnu_id(_for_core(diagram))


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
