"""Finds an XGID or a GNU ID among spaces and labels. The core reads and writes the id itself."""

import re
from typing import Any

from nardy import _core
from nardy._support import checks
from nardy.diagram.diagram import Diagram, Side, from_seat
from nardy.errors import NardyError

MOST_POINTS = _core.MOST_POINTS
_LONGEST_ID = 4096
_GNU_LABEL = re.compile(r"(?:gnu ?backgammon ?)?(?:position|match|gnu ?bg|gnu) ?id ?[:=]?", re.IGNORECASE)
_GNU_ID = re.compile(r"([A-Za-z0-9+/]{14})(?:[ :,;]+([A-Za-z0-9+/]{12}))?")


def parse(text: str) -> Diagram:
    if len(text) > _LONGEST_ID:
        raise NardyError(f"the text is {len(text):,} characters long, too long for an id")
    plain = " ".join(text.replace("\ufeff", "").replace("\u200b", "").split()).strip("\"'` ")
    labelled = re.search(r"xgid ?[=:] ?", plain, re.IGNORECASE)
    gnu = _GNU_ID.fullmatch(_GNU_LABEL.sub(" ", plain).strip())
    if gnu and not labelled:
        return _read(":".join(filter(None, gnu.groups())))
    if labelled or plain.count(":") > 3:
        # Whatever follows the id, as in eXtreme Gammon's clipboard text, is left out.
        return _read("XGID=" + re.sub(r" ?: ?", ":", plain[labelled.end() if labelled else 0 :]).partition(" ")[0])
    raise NardyError(
        f"{checks.quoted(text.strip())} is neither an XGID nor a GNU ID "
        "(a position ID of 14 characters, then a match ID of 12)"
    )


def _read(clean: str) -> Diagram:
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
    return from_seat(_read(found[1]).sides, 1)


def read_xg_board(board: str) -> tuple[Side, Side]:
    """An XGID's first field, in seat order."""
    return _read(f"XGID={board}:0:0:1:00:0:0:0:0").sides


def write_xg_board(top: Side, bottom: Side) -> str:
    return write_xgid(Diagram((top, bottom))).removeprefix("XGID=").partition(":")[0]
