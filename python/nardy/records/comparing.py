"""Compares two records of what may be the same match."""

from collections.abc import Iterator
from dataclasses import replace

from nardy.games.game import Game
from nardy.games.match import Match
from nardy.games.moves import Action, Move
from nardy.records.losses import dated, properties_of


def have_same_plays(first: Match, second: Match) -> bool:
    """One of them may go on further than the other."""
    pairs = zip(_plays(first), _plays(second), strict=False)
    return first.length == second.length and all(one == other for one, other in pairs)


def _plays(match: Match) -> Iterator[object]:
    return (move.play for game in match.games for move in game.moves if move.play)


def lacks(old: Match, new: Match) -> Iterator[str]:
    """Names what `old` has and `new` lacks."""
    if any(name and name != other for name, other in zip(old.players, new.players, strict=True)):
        yield "its players' names"
    if old.rules != new.rules:
        yield "its rules"
    if not dated(old.tags, "-").items() <= dated(new.tags, "-").items():
        yield "some of its tags"
    pairs = list(zip(old.games, new.games, strict=False))
    is_forfeit_lost = old.forfeited_by not in (None, new.forfeited_by)
    if is_forfeit_lost or len(old.games) > len(new.games) or not all(_is_carried_on(*pair) for pair in pairs):
        yield "some of its moves or results"
    comments = [(old.comment, new.comment)]
    for was, now in pairs:
        comments.append((was.comment, now.comment))
        comments += ((before.comment, after.comment) for before, after in zip(was.moves, now.moves, strict=False))
    if any(before not in ("", after) for before, after in comments):
        yield "its comments"
    if any(_lacks_properties(*pair) for pair in pairs):
        yield "its SGF properties"


def _lacks_properties(old: Game, new: Game) -> bool:
    pairs = zip(properties_of(old), properties_of(new), strict=False)
    return any(not set(before) <= set(after) for before, after in pairs)


def _is_carried_on(old: Game, new: Game) -> bool:
    if (old.start, old.start_score, old.crawford, old.damage) != (new.start, new.start_score, new.crawford, new.damage):
        return False
    if len(old.moves) > len(new.moves) or (old.is_over and old.points != new.points):
        return False
    return all(_is_same_move(*pair) for pair in zip(old.moves, new.moves, strict=False))


def _is_same_move(old: Move, new: Move) -> bool:
    """A roll that was waiting may have been played since."""
    if old.action == Action.ROLL:
        return (old.player, old.dice) == (new.player, new.dice)
    return replace(old, comment="") == replace(new, comment="")
