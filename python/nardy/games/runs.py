"""Runs of plain legal plays, which the core checks and which stay packed until somebody looks at them."""

from collections.abc import Iterator, Sequence
from struct import Struct

from nardy import _core
from nardy.board.position import Play, core_board, from_core_board
from nardy.board.rules import core_rules
from nardy.games.moves import Action, Move
from nardy.games.state import State

Run = bytes
LONGEST_RUN = 100
"""Callers offer no more turns at once, so that a record in which runs keep breaking is still read in linear time."""
_TURN = Struct("<BBQ")


def may_begin(state: State) -> bool:
    return not (state.first_turn or state.result or state.dice) and state.asked is None


def follow(state: State, turns: Sequence[bytes]) -> tuple[Run, int, State]:
    """Takes packed turns of the players in turn. Gives the run of those that the core is sure of, and their number."""
    run, board = _core.follow(core_board(state.position), turns, core_rules(state.frame.rules))
    count = len(run) // _TURN.size
    return run, count, state.skipped(count, from_core_board(board))


def moves_of(run: Run, state: State) -> Iterator[Move]:
    position, player = state.position, state.roller or 0
    for high, low, steps in _TURN.iter_unpack(run):
        play = Play(position, steps)
        yield Move(player, Action.PLAY, (high, low), play)
        position, player = play.result, 1 - player
