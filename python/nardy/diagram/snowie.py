"""Snowie's position on one line, which GNU Backgammon exports too. All of it is seen by the player on roll."""

import re

from nardy.diagram.diagram import Diagram, Side, from_seat
from nardy.errors import NardyError

PATTERN = re.compile(r"(?<![0-9])[0-9]{1,5};(?:[01];){4}(?:[^;\n]{0,100};){2}(?:[-+]?[0-9]{1,6};){32}[0-9]")


def read_board(fields: list[str]) -> tuple[Side, Side]:
    """Turns the opponent's bar, the points and the mover's bar into the mover's counts and the opponent's."""
    try:
        other_bar, *points, bar = counts = [int(field) for field in fields]
    except ValueError:
        counts = []
    if len(counts) != 26:
        raise NardyError("cannot read Snowie's board")
    return [*(max(count, 0) for count in points), abs(bar)], [
        *(max(-count, 0) for count in points[::-1]),
        abs(other_bar),
    ]


def read(line: str) -> Diagram:
    """The line matches PATTERN."""
    fields = line.split(";")
    length, jacoby, _, _, seat, crawford, own, other, cube, owner, *dice = map(
        int, fields[:5] + fields[7:12] + fields[38:]
    )
    return Diagram(
        from_seat(read_board(fields[12:38]), seat),
        seat,
        (dice[0], dice[1]) if any(dice) else None,
        cube,
        holder=None if owner == 0 else seat if owner > 0 else 1 - seat,
        score=from_seat((own, other), seat),
        length=length,
        crawford=bool(length and crawford),
        jacoby=bool(jacoby and not length),
    )
