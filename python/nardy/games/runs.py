"""Runs of plain legal plays, which the core checks and which stay packed until somebody looks at them."""

from collections.abc import Iterator, Sequence
from struct import Struct

from nardy import _core
from nardy.board.position import Play, Position
from nardy.games.moves import Action, Move
from nardy.games.state import GameState

Run = bytes
LONGEST_RUN = 100
"""Callers offer no more turns at once, so that a record in which runs keep breaking is still read in linear time."""
# The core packs a turn as its higher die, its lower die and its steps.
_TURN = Struct("<BBQ")


def may_begin(state: GameState) -> bool:
    return not (state.first_turn or state.result or state.dice) and state.asked is None


def follow(state: GameState, turns: Sequence[bytes]) -> tuple[Run, int, GameState]:
    """Takes packed turns of the players in turn. Gives the run of those that the core is sure of, and their number."""
    run, board = _core.follow(state.position._board, turns, state.setting.rules._for_core)
    count = len(run) // _TURN.size
    return run, count, state.skipped(count, Position._of(board))


def moves_of(run: Run, state: GameState) -> Iterator[Move]:
    position = state.position
    player = state.roller or 0
    for high, low, steps in _TURN.iter_unpack(run):
        play = Play(position, steps)
        yield Move(player, Action.PLAY, (high, low), play)
        position = play.result
        player = 1 - player
