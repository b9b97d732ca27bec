"""A game's actions, each after the state in which it was taken."""

from nardy.games import runs
from nardy.games.log import GameLog
from nardy.games.moves import Action, Move
from nardy.games.state import GameState

# An opening throw that is no roll has no move.
History = list[tuple[GameState, Move | None]]


def extend(history: History, state: GameState, move: Move) -> GameState:
    """Adds `move`, or raises IllegalActionError and adds nothing. Returns the state after it."""
    rolled = state.rolled(move) if move.action == Action.PLAY else state
    after = rolled.played(move.play) if move.action == Action.PLAY else state.after(move)
    if rolled is not state:  # the roll is undone apart from its play
        history.append((state, Move(move.player, Action.ROLL, rolled.dice)))
    history.append((rolled, move))
    return after


def unfold(log: GameLog) -> tuple[History, GameState]:
    history: History = []
    state = log.before_opening()
    if (opener := log.lone_throw_winner) is not None:
        history.append((state, None))
        state = state.opened(opener)
    for entry in log.moves:
        for move in [entry] if isinstance(entry, Move) else runs.moves_of(entry, state):
            state = extend(history, state, move)
    return history, state


def with_more_throws(history: History, more: int) -> History:
    """Counts `more` throws for an opening whose ties, and whose throw that was no roll, were not recorded."""
    (first, move), *rest = history
    if move is not None and move.action == Action.ROLL and first.setting.rules.opening == "reroll":
        rest.insert(0, (first._replace(roller=move.player), move))
        move = None
    return [(first, move), *((state._replace(throws=state.throws + more), made) for state, made in rest)]
