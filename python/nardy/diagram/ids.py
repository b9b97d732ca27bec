"""XGIDs and full GNU IDs."""

import re

from nardy._support import checks
from nardy.diagram import position_id
from nardy.diagram.diagram import Diagram, Side, from_seat
from nardy.errors import NardyError

# What a GNU ID can hold.
MOST_POINTS = 2**15 - 1
# What programs write as an XGID's cube limit when nobody chose one.
_USUAL_LIMIT = 10
_LONGEST_ID = 4096
_GNU_LABEL = re.compile(r"(?:gnu ?backgammon ?)?(?:position|match|gnu ?bg|gnu) ?id ?[:=]?", re.IGNORECASE)
_GNU_ID = re.compile(r"([A-Za-z0-9+/]{14})(?:[ :,;]+([A-Za-z0-9+/]{12}))?")
_XGID_FIELDS = ("cube", "cube owner", "turn", "dice", "score", "score", "rules", "match length", "cube limit")
# Name and width of each field of a Match ID, from the lowest bit.
_MATCH_ID = {
    "cube": 4, "owner": 2, "seat": 1, "crawford": 1, "state": 3, "deciding": 1, "doubled": 1, "resigned": 2,
    "die1": 3, "die2": 3, "length": 15, "score0": 15, "score1": 15, "no_jacoby": 1,
}  # fmt: skip


def parse(text: str) -> Diagram:
    if len(text) > _LONGEST_ID:
        raise NardyError(f"the text is {len(text):,} characters long, too long for an id")
    plain = " ".join(text.replace("\ufeff", "").replace("\u200b", "").split()).strip("\"'` ")
    labelled = re.search(r"xgid ?[=:] ?", plain, re.IGNORECASE)
    gnu = _GNU_ID.fullmatch(_GNU_LABEL.sub(" ", plain).strip())
    if gnu and not labelled:
        sides = position_id.decode(gnu[1])
        return _from_match_id(sides, gnu[2]) if gnu[2] else Diagram(from_seat(sides, 1))
    if labelled or plain.count(":") > 3:
        # Whatever follows the id, as in eXtreme Gammon's clipboard text, is left out.
        return _from_xgid(re.sub(r" ?: ?", ":", plain[labelled.end() if labelled else 0 :]).partition(" ")[0])
    raise NardyError(
        f"{checks.quoted(text.strip())} is neither an XGID nor a GNU ID "
        "(a position ID of 14 characters, then a match ID of 12)"
    )


def read_xg_board(board: str) -> tuple[Side, Side]:
    """In seat order. The bottom player's letters are upper case."""
    if not re.fullmatch(r"[-A-Pa-p]{26}", board):
        raise NardyError(f"an XGID's board is 26 of the characters -, A to O and a to o, not {checks.quoted(board)}")
    if board[0].isupper() or board[25].islower():
        raise NardyError("the XGID's board has a checker on the other side's bar")
    bottom = [ord(letter) - ord("A") + 1 if letter.isupper() else 0 for letter in board[1:]]
    top = [ord(letter) - ord("a") + 1 if letter.islower() else 0 for letter in board[24::-1]]
    return top, bottom


def write_xg_board(top: Side, bottom: Side) -> str:
    places = zip((0, *bottom), (*top[::-1], 0), strict=True)
    return "".join(
        chr(ord("A") + ours - 1) if ours else chr(ord("a") + theirs - 1) if theirs else "-" for ours, theirs in places
    )


def _from_xgid(text: str) -> Diagram:
    board, *fields = text.rstrip(":").split(":")
    if len(fields) not in (8, 9):
        raise NardyError(f"an XGID has 9 or 10 fields joined by colons, and this has {len(fields) + 1}")
    dice = fields[3].upper()
    if dice in ("B", "R"):
        raise NardyError("an XGID in the middle of a beaver or raccoon is not supported: give the cube as it ends up")
    for name, field in zip(_XGID_FIELDS, fields, strict=False):
        if name != "dice" and not re.fullmatch(r"[-+]?[0-9]{1,6}", field):
            raise NardyError(f"the XGID's {name} is {checks.quoted(field)}, not a number")
    cube, owner, turn, bottom, top, flags, length, limit = (
        int(field) for field in [*fields[:3], *fields[4:], str(_USUAL_LIMIT)][:8]
    )
    for name, value, allowed in (
        ("cube", cube, range(16)),
        ("cube owner", owner, range(-1, 2)),
        ("rules field", flags, range(2 if length else 4)),
        ("cube limit", limit, range(16)),
    ):
        if value not in allowed:
            raise NardyError(f"the XGID's {name} must be {allowed[0]} to {allowed[-1]}, not {value}")
    if turn not in (1, -1):
        raise NardyError(f"the XGID's turn must be 1 or -1, not {turn}")

    return Diagram(
        read_xg_board(board),
        seat=int(turn == 1),
        dice=None if dice in ("00", "0", "D") else checks.dice(dice),
        cube=2**cube,
        holder=None if owner == 0 else int(owner == 1),
        score=(top, bottom),
        length=length,
        crawford=bool(length and flags),
        double_offered=dice == "D",
        jacoby=not length and bool(flags & 1),
        beavers=not length and bool(flags & 2),
        max_cube=None if cube <= limit == _USUAL_LIMIT else 2**limit,
    )


def _score(diagram: Diagram) -> tuple[int, int]:
    """A long money session's score does not fit in an id, and bears on no decision."""
    return diagram.score if max(diagram.score) <= MOST_POINTS else (0, 0)


def write_xgid(diagram: Diagram) -> str:
    fields = (
        write_xg_board(*diagram.sides),
        diagram.cube.bit_length() - 1,
        {None: 0, 0: -1, 1: 1}[diagram.holder],
        1 if diagram.seat else -1,
        "D" if diagram.double_offered else "".join(map(str, diagram.dice or (0, 0))),
        *reversed(_score(diagram)),
        int(diagram.crawford) if diagram.length else (1 if diagram.jacoby else 0) | (2 if diagram.beavers else 0),
        diagram.length,
        diagram.max_cube.bit_length() - 1 if diagram.max_cube else _USUAL_LIMIT,
    )
    return "XGID=" + ":".join(map(str, fields))


def _from_match_id(mover_first: tuple[Side, Side], text: str) -> Diagram:
    bits, field = position_id.from_base64(text), {}
    for name, width in _MATCH_ID.items():
        bits, field[name] = divmod(bits, 2**width)
    if bits or field["owner"] == 2 or field["state"] > 4:
        raise NardyError(f"the match ID {text} has an impossible cube owner, game state or ending")
    dice = (field["die1"], field["die2"])
    return Diagram(
        from_seat(mover_first, field["seat"]),
        seat=field["seat"],
        dice=dice if any(dice) else None,
        cube=2 ** field["cube"],
        holder=None if field["owner"] == 3 else field["owner"],
        score=(field["score0"], field["score1"]),
        length=field["length"],
        crawford=bool(field["crawford"] and field["length"]),
        double_offered=bool(field["doubled"]),
        jacoby=not (field["length"] or field["no_jacoby"]),
    )


def write_gnubg_id(diagram: Diagram) -> str:
    values = (
        diagram.cube.bit_length() - 1,
        3 if diagram.holder is None else diagram.holder,
        diagram.seat,
        diagram.crawford,
        1,  # the game is being played
        1 - diagram.seat if diagram.double_offered else diagram.seat,
        diagram.double_offered,
        0,
        *(diagram.dice or (0, 0)),
        diagram.length,
        *_score(diagram),
        bool(diagram.length) or not diagram.jacoby,
    )
    bits = 0
    for value, width in reversed(list(zip(values, _MATCH_ID.values(), strict=True))):
        bits = bits << width | value
    return f"{position_id.encode(*from_seat(diagram.sides, diagram.seat))}:{position_id.to_base64(bits, 9)}"
