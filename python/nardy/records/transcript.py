"""What a .mat or .sgf file says, before any of it is checked against the board."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from nardy._support.checks import Dice
from nardy.board.position import Position
from nardy.diagram.notation import WrittenPlay
from nardy.errors import NardyError, RecordError
from nardy.games.documents import MOST_GAMES
from nardy.games.moves import Action

MOST_MOVES = 2_000_000

# Takes a message and its line.
Warn = Callable[[str, int | None], None]


def in_record(error: NardyError, line: int | None = None, source: str = "") -> RecordError:
    """`error`, with its place in a file. One that already knows its line keeps it."""
    cause, line = (error.cause, error.line) if isinstance(error, RecordError) else (str(error), line)
    return RecordError(cause, line, source, reason=error.reason, **error.fields)


@dataclass(slots=True, eq=False)
class WrittenMove:
    line: int
    player: int
    action: Action
    dice: Dice | None = None
    play: WrittenPlay | None = None
    """None when only the roll is written."""
    result: Position | None = None
    """The board after the play, when the file gives that instead."""
    comment: str = ""


@dataclass(eq=False)
class WrittenGame:
    line: int
    score: tuple[int, int] | None = None
    crawford: bool | None = None
    board: Position | None = None
    """A set-up, with player 0 on roll."""
    roller: int | None = None
    cube: int = 1
    holder: int | None = None
    moves: list[WrittenMove] = field(default_factory=list)
    winner: int | None = None
    winner_is_sure: bool = True
    """False when only a column says who won, and the line has lost its spaces."""
    points: int | None = None
    result_line: int | None = None
    comment: str = ""


@dataclass(eq=False)
class Transcript:
    length: int = 0
    players: tuple[str, str] | None = None
    rules: dict[str, Any] = field(default_factory=dict)
    """The options that the file states."""
    tags: dict[str, str] = field(default_factory=dict)
    comment: str = ""
    games: list[WrittenGame] = field(default_factory=list)
    _moves: int = 0

    def add_game(self, line: int) -> WrittenGame:
        if len(self.games) == MOST_GAMES:
            raise RecordError(f"there are more than {MOST_GAMES:,} games, which is the limit", line)
        self.games.append(WrittenGame(line))
        return self.games[-1]

    def add_move(self, move: WrittenMove) -> None:
        self._moves += 1
        if self._moves > MOST_MOVES:
            raise RecordError(f"there are more than {MOST_MOVES:,} moves, which is the limit", move.line)
        moves = self.games[-1].moves
        answers = moves and moves[-1].action in (Action.DOUBLE, Action.BEAVER) and moves[-1].player != move.player
        if move.action == Action.DOUBLE and answers:
            move.action = Action.BEAVER
        moves.append(move)


def nackgammon() -> Position:
    side = [{6: 4, 8: 3, 13: 4, 23: 2, 24: 2}.get(point, 0) for point in range(1, 26)]
    return Position(side, side)
