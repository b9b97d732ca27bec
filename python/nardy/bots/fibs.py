"""The FIBS `board:` line, as GNU Backgammon sends it to an external player."""

from nardy._support.checks import quoted
from nardy.board.rules import Rules
from nardy.board.situation import Situation
from nardy.diagram.diagram import Diagram
from nardy.errors import NardyError

_NUMBERS = 50


def parse(line: str, rules: Rules) -> tuple[Situation, bool]:
    """The situation, and whether a double or a beaver awaits its answer."""
    fields = line.strip().split(":")
    try:
        if fields[0] != "board" or len(fields) < _NUMBERS + 3:
            raise ValueError
        # Counted from the end, as names may hold colons.
        length, score0, score1, *numbers = map(int, fields[-_NUMBERS:])
    except ValueError:
        raise NardyError(f"not a board line of 53 fields: {quoted(line.strip())}") from None
    board = numbers[:26]
    turn, die1, die2, _, _, cube = numbers[26:32]
    seat1_may_double, seat0_may_double, doubled, *_, after_crawford = numbers[32:]

    seat = 1 if turn == 1 else 0
    holder = None if seat0_may_double == seat1_may_double else 1 if seat1_may_double else 0
    diagram = Diagram(
        # Positive counts are seat 1's, whichever seat receives the line.
        ([max(-count, 0) for count in board[24::-1]], [max(count, 0) for count in board[1:]]),
        seat,
        dice=(die1, die2) if die1 and not doubled else None,
        cube=cube,
        holder=holder,
        score=(score1, score0) if doubled else (score0, score1),  # they change places while a double awaits its answer
        length=length,
        crawford=not after_crawford and length - 1 in (score0, score1) and cube == 1 and not doubled,
        double_offered=bool(doubled) and holder != 1 - seat,
        max_cube=2**15 if cube >= rules.max_cube else None,
    )
    return Situation._of_diagram(diagram, rules), bool(doubled)
