"""Whole games of the engine against itself, as arrays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from nardy._support import checks
from nardy._support.progress import Progress, counting
from nardy._values import Value
from nardy.board.position import Play, Position, core_board
from nardy.board.situation import Situation
from nardy.errors import NardyError
from nardy.games.log import GameLog, frame_of
from nardy.games.match import Match, add_game
from nardy.games.moves import Action, Move
from nardy.search.searcher import Searcher
from nardy.search.stakes import core_frame

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MOST_GAMES = 10**9
# By how many times the cube has grown since the last turn.
_CUBE_ACTIONS = {1: (), 2: (Action.DOUBLE, Action.TAKE), 4: (Action.DOUBLE, Action.BEAVER, Action.TAKE)}


@dataclass(frozen=True, eq=False, repr=False)
class SelfPlay(Value):
    """Game i's turns are the rows `offsets[i]:offsets[i + 1]`. Player 0 moves first, and then they alternate."""

    boards: NDArray[np.uint8]
    """(turns, 2, 25): before each turn, seen by its player."""
    dice: NDArray[np.uint8]
    """(turns, 2), the higher first."""
    steps: NDArray[np.uint8]
    """(turns, 4, 2): from and to, as in Play.steps, then zeros."""
    cubes: NDArray[np.uint16]
    """The cube's value when the dice are rolled."""
    cube_owners: NDArray[np.int8]
    """1 if it is then the mover's, -1 if the opponent's, and 0 in the centre."""
    offsets: NDArray[np.int64]
    points: NDArray[np.int32]
    """Of each game, for player 0, cube included. A game that is given up after 10,000 turns has 0."""
    passed: NDArray[np.bool_]
    """Whether the game ended with a double that was passed, which makes no turn."""
    start: Situation
    """Where each game began, and under which rules."""
    has_opening_throw: bool
    seed: int
    cubeful: bool

    def __len__(self) -> int:
        return len(self.points)

    def match(self, index: int) -> Match:
        """A match, or a money session, that holds this one game."""
        return match_of(self, [checks.whole_number("the game", index, -len(self), len(self) - 1) % len(self)])

    def __repr__(self) -> str:
        return f"<SelfPlay of {len(self):,} games, {len(self.boards):,} turns>"


def play(
    searcher: Searcher, start: Situation, games: int, plies: int, seed: int, progress: Progress | None,
    *, has_opening_throw: bool, cubeful: bool,
) -> SelfPlay:  # fmt: skip
    if start.position.is_over:
        raise NardyError("a game cannot start from a position in which it is over")
    # Without the cube the Jacoby rule is off, and the record must score the games alike.
    start = replace(
        start, seat=0, double_offered=False, rules=replace(start.rules, jacoby=start.rules.jacoby and cubeful)
    )
    board = None if has_opening_throw else core_board(start.position)
    with counting(progress, games) as count:
        bot, frame = searcher.bot(plies), core_frame(start)
        arrays = bot.play_games(frame, board, start.dice, cubeful, seed, games, searcher.threads, count)
    return SelfPlay(*arrays, start, has_opening_throw, seed, cubeful)


def match_of(games: SelfPlay, indices: Iterable[int]) -> Match:
    """Several games make a money session."""
    start = games.start
    if not games.cubeful:  # The record must say so, or an analysis would find missed doubles in it.
        start = replace(start, rules=replace(start.rules, max_cube=start.cube.value))
    match, set_up = Match(start.match_length, rules=start.rules), None if games.has_opening_throw else start
    for index in indices:
        frame = frame_of(start.rules, start.match_length, match.score if match.games else start.score, start.crawford)
        add_game(match, GameLog(frame, set_up, moves=[*_moves(games, index)], points=abs(int(games.points[index]))))
    return match


def _moves(games: SelfPlay, index: int) -> Iterator[Move]:
    turns = slice(*games.offsets[index : index + 2])
    rows = zip(*(array[turns].tolist() for array in (games.boards, games.dice, games.steps, games.cubes)), strict=True)
    player, cube = 0, games.start.cube.value
    for board, (high, low), steps, new_cube in rows:
        yield from (Move((player + turn) % 2, action) for turn, action in enumerate(_CUBE_ACTIONS[new_cube // cube]))
        made = tuple((source, target) for source, target in steps if source)
        yield Move(player, Action.PLAY, (high, low), Play(Position(*board), made))
        player, cube = 1 - player, new_cube
    if games.passed[index]:
        yield from (Move(player, Action.DOUBLE), Move(1 - player, Action.PASS))
