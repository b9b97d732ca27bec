"""XGIDs and full GNU IDs. Both are tied to seats: 0 is the top player and 1 the bottom one."""

import re
from dataclasses import replace

from nardy._checks import quoted
from nardy.cube import Cube
from nardy.errors import NardyError
from nardy.formats.position_id import from_base64, to_base64
from nardy.position import Position
from nardy.rules import Rules
from nardy.scoring import from_seat
from nardy.situation import Situation

_LONGEST_ID = 4096
_GNU_LABEL = re.compile(r"(?:gnu ?backgammon ?)?(?:position|match|gnu ?bg|gnu) ?id ?[:=]?", re.IGNORECASE)
_GNU_ID = re.compile(r"([A-Za-z0-9+/]{14})(?:[ :,;]+([A-Za-z0-9+/]{12}))?")
_XGID_FIELDS = ("cube", "cube owner", "turn", "dice", "score", "score", "rules", "match length", "cube limit")
# Name and width of each field of a Match ID, from the lowest bit.
_MATCH_ID = {
    "cube": 4, "owner": 2, "seat": 1, "crawford": 1, "state": 3, "deciding": 1, "doubled": 1, "resigned": 2,
    "die1": 3, "die2": 3, "length": 15, "score0": 15, "score1": 15, "no_jacoby": 1,
}  # fmt: skip


def parse(text: str, rules: Rules) -> Situation:
    if len(text) > _LONGEST_ID:
        raise NardyError(f"the text is {len(text):,} characters long, too long for an id")
    plain = " ".join(text.replace("\ufeff", "").replace("\u200b", "").split()).strip("\"'` ")
    labelled = re.search(r"xgid ?[=:] ?", plain, re.IGNORECASE)
    gnu = _GNU_ID.fullmatch(_GNU_LABEL.sub(" ", plain).strip())
    if gnu and not labelled:
        position = Position.from_id(gnu[1])
        return _from_match_id(position, gnu[2], rules) if gnu[2] else Situation(position, rules=rules)
    if labelled or plain.count(":") > 3:
        # Whatever follows the id, as in eXtreme Gammon's clipboard text, is left out.
        return _from_xgid(re.sub(r" ?: ?", ":", plain[labelled.end() if labelled else 0 :]).partition(" ")[0], rules)
    raise NardyError(
        f"{quoted(text.strip())} is neither an XGID nor a GNU ID "
        "(a position ID of 14 characters, then a match ID of 12)"
    )


def read_xg_board(board: str) -> Position:
    """The position with the bottom player, whose letters are upper case, on roll."""
    if not re.fullmatch(r"[-A-Pa-p]{26}", board):
        raise NardyError(f"an XGID's board is 26 of the characters -, A to O and a to o, not {quoted(board)}")
    if board[0].isupper() or board[25].islower():
        raise NardyError("the XGID's board has a checker on the other side's bar")
    bottom = [ord(letter) - ord("A") + 1 if letter.isupper() else 0 for letter in board[1:]]
    top = [ord(letter) - ord("a") + 1 if letter.islower() else 0 for letter in board[24::-1]]
    return Position(bottom, top)


def write_xg_board(position: Position) -> str:
    """The mover is the bottom player."""
    places = zip((0, *position.mover), (*position.opponent[::-1], 0), strict=True)
    return "".join(
        chr(ord("A") + ours - 1) if ours else chr(ord("a") + theirs - 1) if theirs else "-" for ours, theirs in places
    )


def _from_xgid(text: str, rules: Rules) -> Situation:
    board, *fields = text.rstrip(":").split(":")
    if len(fields) not in (8, 9):
        raise NardyError(f"an XGID has 9 or 10 fields joined by colons, and this has {len(fields) + 1}")
    dice = fields[3].upper()
    if dice in ("B", "R"):
        raise NardyError("an XGID in the middle of a beaver or raccoon is not supported: give the cube as it ends up")
    for name, field in zip(_XGID_FIELDS, fields, strict=False):
        if name != "dice" and not re.fullmatch(r"[-+]?[0-9]{1,6}", field):
            raise NardyError(f"the XGID's {name} is {quoted(field)}, not a number")
    cube, owner, turn, bottom, top, flags, length, limit = (
        int(field) for field in [*fields[:3], *fields[4:], "10"][:8]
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

    seat = int(turn == 1)
    position = read_xg_board(board)
    if not length:
        rules = replace(rules, jacoby=rules.jacoby or bool(flags & 1), beavers=rules.beavers or bool(flags & 2))
    # 10 is what programs write when nobody chose a limit.
    max_cube = max(rules.max_cube, 2**cube) if limit == 10 and cube <= 10 else 2**limit
    return Situation(
        position if seat else position.flipped(),
        dice=None if dice in ("00", "0", "D") else dice,  # type: ignore[arg-type]
        cube=Cube.held_by(None if owner == 0 else int(owner == 1), 2**cube, seat),
        score=from_seat((top, bottom), seat),
        match_length=length,
        crawford=bool(length and flags),
        rules=replace(rules, max_cube=max_cube),
        seat=seat,
        double_offered=dice == "D",
    )


def write_xgid(situation: Situation) -> str:
    seat, rules = situation.seat, situation.rules
    top, bottom = from_seat(situation.score, seat)
    fields = (
        write_xg_board(situation.position if seat else situation.position.flipped()),
        situation.cube.value.bit_length() - 1,
        {None: 0, 0: -1, 1: 1}[situation.cube.holder(seat)],
        1 if seat else -1,
        "D" if situation.double_offered else "".join(map(str, situation.dice or (0, 0))),
        bottom,
        top,
        int(situation.crawford) if situation.match_length else rules.jacoby + 2 * rules.beavers,
        situation.match_length,
        rules.max_cube.bit_length() - 1,
    )
    return "XGID=" + ":".join(map(str, fields))


def _from_match_id(position: Position, text: str, rules: Rules) -> Situation:
    bits, field = from_base64(text), {}
    for name, width in _MATCH_ID.items():
        bits, field[name] = divmod(bits, 2**width)
    if bits or field["owner"] == 2 or field["state"] > 4:
        raise NardyError(f"the match ID {text} has an impossible cube owner, game state or ending")
    seat, dice = field["seat"], (field["die1"], field["die2"])
    jacoby = rules.jacoby or not (field["length"] or field["no_jacoby"])
    return Situation(
        position,
        dice=dice if any(dice) else None,
        cube=Cube.held_by(None if field["owner"] == 3 else field["owner"], 2 ** field["cube"], seat),
        score=from_seat((field["score0"], field["score1"]), seat),
        match_length=field["length"],
        crawford=bool(field["crawford"] and field["length"]),
        rules=replace(rules, jacoby=jacoby, max_cube=max(rules.max_cube, 2 ** field["cube"])),
        seat=seat,
        double_offered=bool(field["doubled"]),
    )


def write_gnubg_id(situation: Situation) -> str:
    seat, holder = situation.seat, situation.cube.holder(situation.seat)
    values = (
        situation.cube.value.bit_length() - 1,
        3 if holder is None else holder,
        seat,
        situation.crawford,
        1,  # the game is being played
        seat ^ situation.double_offered,
        situation.double_offered,
        0,
        *(situation.dice or (0, 0)),
        situation.match_length,
        *from_seat(situation.score, seat),
        bool(situation.match_length) or not situation.rules.jacoby,
    )
    bits = 0
    for value, width in reversed(list(zip(values, _MATCH_ID.values(), strict=True))):
        bits = bits << width | value
    return f"{situation.position.id}:{to_base64(bits, 9)}"
