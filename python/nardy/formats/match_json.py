"""nardy's own match format, which loses nothing. docs/formats.md describes it."""

import json
from dataclasses import asdict
from typing import Any

from nardy import _checks
from nardy.errors import NardyError, RecordError
from nardy.formats import notation
from nardy.formats.transcript import MOST_GAMES
from nardy.game import Game
from nardy.match import Match
from nardy.moves import Action, Move
from nardy.position import Play, Position
from nardy.rules import Rules
from nardy.situation import Situation

FORMAT, VERSION = "nardy-match", 1

Document = dict[str, Any]


def _move_document(move: Move) -> Document:
    fields: Document = {"player": move.player, "action": move.action.value}
    if move.dice:
        fields["dice"] = list(move.dice)
    if move.play is not None and move.legal:
        fields["play"] = str(notation.WrittenPlay(move.play.steps)) if move.play.steps else ""
    elif move.play is not None:
        fields |= {"steps": [list(step) for step in move.play.steps], "result": move.play.result.id}
    optional = {"points": move.points, "illegal": not move.legal, "comment": move.comment}
    return fields | {name: value for name, value in optional.items() if value}


def game_document(game: Game) -> Document:
    moves = game.moves
    opener = game._state.roller if game.start is None and not any(move.dice for move in moves) else None
    return {
        "score": list(game.start_score),
        "crawford": game.crawford,
        "start": game.start.xgid if game.start else None,
        "opener": opener,
        "comment": game.comment,
        "winner": game.winner,
        "points": game.points,
        "moves": [_move_document(move) for move in moves],
    }


def document(match: Match) -> Document:
    return {
        "format": FORMAT,
        "version": VERSION,
        "length": match.length,
        "players": list(match.players),
        "rules": asdict(match.rules),
        "tags": dict(match.tags),
        "comment": match.comment,
        "games": [game_document(game) for game in match.games],
    }


def write(match: Match) -> str:
    """One move to a line."""
    text = json.dumps(document(match), ensure_ascii=False)
    # Inside a string a quote has a backslash before it, so these patterns occur only as structure.
    return text.replace('{"score": [', '\n{"score": [').replace('{"player": ', '\n {"player": ') + "\n"


def read(text: str) -> Match:
    try:
        return from_document(json.loads(text))
    except json.JSONDecodeError as error:
        raise RecordError(f"the JSON is not well formed: {error.msg}", error.lineno) from error
    except RecursionError:
        raise RecordError("the JSON is nested far deeper than a match is") from None
    except RecordError:
        raise
    except ValueError as error:
        raise RecordError(str(error)) from error


def _field(fields: object, name: str, kind: type, default: Any = ...) -> Any:
    value = _checks.instance("an entry", fields, dict).get(name)
    if value is None and default is ...:
        raise NardyError(f"{name!r} is missing")
    return default if value is None else _checks.instance(repr(name), value, kind)


def from_document(fields: object, seed: int | None = None) -> Match:
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise NardyError(f'this JSON is not a match: it lacks "format": "{FORMAT}"')
    if fields.get("version") != VERSION:
        raise NardyError(
            f"the match has format version {_checks.quoted(fields.get('version'))}, and this release reads {VERSION}"
        )
    rules, games = _field(fields, "rules", dict, {}), _field(fields, "games", list)
    for name in rules.keys() - asdict(Rules()).keys():
        raise NardyError(f"there is no rule called {_checks.quoted(name)}")
    _checks.whole_number("the number of games", len(games), 0, MOST_GAMES)
    match = Match(
        _field(fields, "length", int),
        _field(fields, "players", list),
        Rules(**rules),
        seed=seed,
        tags=_field(fields, "tags", dict, {}),
        comment=_field(fields, "comment", str, ""),
    )
    for number, game in enumerate(games, 1):
        try:
            replay_game(game, match.new_game(**game_setup(game)))
        except NardyError as error:
            raise NardyError(f"game {number}: {error}") from error
    return match


def game_setup(fields: object) -> Document:
    start = _field(fields, "start", str, None)
    return {
        "score": _field(fields, "score", list),
        "crawford": _field(fields, "crawford", bool, False),
        "start": None if start is None else Situation.parse(start),
    }


def replay_game(fields: object, game: Game) -> None:
    game.comment = _field(fields, "comment", str, "")
    if (opener := _field(fields, "opener", int, None)) is not None:
        game._open(opener)
    for number, move in enumerate(_field(fields, "moves", list), 1):
        try:
            game._record(_read_move(move, game))
        except NardyError as error:
            raise NardyError(f"move {number}: {error}") from error
    if _field(fields, "winner", int, None) != game.winner:
        raise NardyError("the moves do not lead to the stated winner")
    if game.is_over:
        game._award(_field(fields, "points", int))


def _read_move(fields: object, game: Game) -> Move:
    name = _field(fields, "action", str)
    if name not in list(Action):
        raise NardyError(f"there is no action called {_checks.quoted(name)}")
    action, legal = Action(name), not _field(fields, "illegal", bool, False)
    dice = _checks.dice(_field(fields, "dice", list)) if action in (Action.ROLL, Action.PLAY) else None
    play, position = None, game._state.position
    if dice and action == Action.PLAY and legal:
        play = game._checked_play(game._state._replace(dice=dice), _field(fields, "play", str))
    elif action == Action.PLAY:
        steps = (_checks.pair("a step", step) for step in _field(fields, "steps", list))
        checked = tuple(
            (_checks.whole_number("a point", start, 0, 25), _checks.whole_number("a point", end, 0, 25))
            for start, end in steps
        )
        play = Play(position, checked, Position.from_id(_field(fields, "result", str)))
    points = _field(fields, "points", int) if action == Action.RESIGN else 0
    return Move(_field(fields, "player", int), action, dice, play, points, legal, _field(fields, "comment", str, ""))
