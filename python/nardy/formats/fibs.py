"""The FIBS `board:` line, as GNU Backgammon sends it to an external player."""

from dataclasses import replace

from nardy._checks import quoted
from nardy.cube import Cube
from nardy.errors import NardyError
from nardy.position import Position
from nardy.rules import Rules
from nardy.scoring import from_seat
from nardy.situation import Situation

_NUMBERS = 50


def parse(line: str, rules: Rules) -> Situation:
    """Positive counts are seat 1's, whichever seat receives the line."""
    fields = line.strip().split(":")
    try:
        if fields[0] != "board" or len(fields) < _NUMBERS + 3:
            raise ValueError
        # Counted from the end, as names may hold colons.
        field = dict(enumerate(map(int, fields[-_NUMBERS:]), 3))
    except ValueError:
        raise NardyError(f"not a board line of 53 fields: {quoted(line.strip())}") from None

    board = [field[index] for index in range(6, 32)]
    position = Position([max(count, 0) for count in board[1:]], [max(-count, 0) for count in board[24::-1]])
    seat, doubled, length = int(field[32] == 1), bool(field[40]), field[3]
    # Scores come seat 0 first, except when a double awaits its answer.
    scores = (field[5], field[4]) if doubled else (field[4], field[5])
    holder = None if field[38] == field[39] else int(bool(field[38]))
    return Situation(
        position if seat else position.flipped(),
        dice=(field[33], field[34]) if field[33] and not doubled else None,
        cube=Cube.held_by(holder, field[37], seat),
        score=from_seat(scores, seat),
        match_length=length,
        crawford=field[52] == 0 and length - 1 in scores and field[37] == 1 and not doubled,
        rules=replace(rules, max_cube=2**15) if field[37] >= rules.max_cube else rules,
        seat=seat,
        double_offered=doubled and holder != 1 - seat,
    )


def awaits_answer(line: str) -> bool:
    """Whether a line that `parse` accepts offers a double or a beaver."""
    return int(line.strip().split(":")[40 - 3 - _NUMBERS]) != 0
