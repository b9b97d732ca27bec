"""What `nardy play --tutor` says of a choice before it is made."""

from nardy._support.language import Language
from nardy.analysis import ratings
from nardy.analysis.gaps import Gap, answer_gap, double_gap, play_gap
from nardy.board.position import Play
from nardy.engine import Engine
from nardy.games.game import Game
from nardy.games.moves import Action


def _gap(engine: Engine, game: Game, choice: Action | Play) -> Gap | None:
    situation, actions = game.situation, game.legal_actions
    if isinstance(choice, Play):
        return play_gap(engine.hint(situation, top=1, plays=[choice]), choice)
    if choice not in actions:
        return None
    if choice in (Action.ROLL, Action.DOUBLE):
        return double_gap(engine.cube(situation), doubled=choice == Action.DOUBLE) if Action.DOUBLE in actions else None
    doubled = next(before for before, move in reversed(list(game.replay())) if move.action == Action.DOUBLE)
    return answer_gap(engine.cube(doubled), choice, by_doubler=game.player == doubled.seat)


def warning(engine: Engine, game: Game, choice: Action | Play, say: Language) -> str:
    """Empty unless the choice is bad. It does not give the better one away."""
    gap = _gap(engine, game, choice)
    if gap is None or (mark := ratings.mark(gap.loss)) is None or mark == "doubtful":
        return ""
    return say("Tutor: {mark}, it loses {loss}.", mark=say(mark), loss=f"{gap.loss:.3f}")
