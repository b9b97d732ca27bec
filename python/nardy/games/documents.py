"""Logs as JSON values, which both match files and pickles hold. docs/formats.md describes them."""

from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from nardy._support import checks
from nardy.board.position import Play, Position, checked_play
from nardy.board.rules import Rules
from nardy.board.situation import Situation
from nardy.diagram import notation
from nardy.errors import NardyError
from nardy.games import runs
from nardy.games.log import GameLog, MatchLog, Offer, frame_of
from nardy.games.moves import Action, Move
from nardy.games.state import State

MOST_GAMES = 100_000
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


def game_document(game: GameLog) -> Document:
    """Of a Game's own log, which has its last state and no runs."""
    return {
        "score": list(game.frame.score),
        "crawford": game.frame.crawford,
        "start": game.start.xgid if game.start else None,
        "opener": game.opener,
        "comment": game.comment,
        "winner": game.last.result.winner if game.last and game.last.result else None,
        "points": game.points,
        **({"damage": game.damage} if game.damage else {}),
        **({"offer": dict(zip(("player", "size", "declined"), game.offer, strict=True))} if game.offer else {}),
        "moves": [_move_document(move) for move in game.moves if isinstance(move, Move)],
    }


def match_document(match: MatchLog) -> Document:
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


def field(fields: object, name: str, kind: type, default: Any = ...) -> Any:
    value = checks.instance("an entry", fields, dict).get(name)
    if value is None and default is ...:
        raise NardyError(f"{name!r} is missing")
    return default if value is None else checks.instance(repr(name), value, kind)


def read_match_document(fields: object) -> MatchLog:
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise NardyError(f'this JSON is not a match: it lacks "format": "{FORMAT}"')
    if (version := fields.get("version")) != VERSION:
        raise NardyError(f"the match has format version {checks.quoted(version)}, and this release reads {VERSION}")
    options, games = field(fields, "rules", dict, {}), field(fields, "games", list)
    if unknown := options.keys() - asdict(Rules()).keys():
        raise NardyError(f"there is no rule called {checks.quoted(min(unknown))}")
    checks.whole_number("the number of games", len(games), 0, MOST_GAMES)
    length, rules, logs = field(fields, "length", int), Rules(**options), []
    for number, game in enumerate(games, 1):
        with checks.located(f"game {number}"):
            logs.append(read_game_document(game, rules, length))
    tags, comment = field(fields, "tags", dict, {}), field(fields, "comment", str, "")
    return MatchLog(length, field(fields, "players", list), rules, tags, comment, logs)


def read_game_document(fields: object, rules: Rules, length: int) -> GameLog:
    frame = frame_of(rules, length, field(fields, "score", list), field(fields, "crawford", bool, False))
    start, opener = field(fields, "start", str, None), field(fields, "opener", int, None)
    log = GameLog(frame, None if start is None else Situation.parse(start), field(fields, "comment", str, ""), opener)
    state = State.first(frame, log.start)
    state = state if opener is None else state.opened(opener)
    moves, done = field(fields, "moves", list), 0
    while done < len(moves):
        if runs.may_begin(state):
            run, count, state = runs.follow(state, _plain_turns(moves[done : done + runs.LONGEST_RUN], state.roller))
            log.moves.append(run)
            done += count
        if done < len(moves):
            with checks.located(f"move {done + 1}"):
                log.moves.append(move := _read_move(moves[done], state.position, rules))
                state = state.after(move)
            done += 1
    log.last, log.damage = state, field(fields, "damage", str, "")
    if field(fields, "winner", int, None) != (state.result.winner if state.result else None):
        raise NardyError("the moves do not lead to the stated winner")
    if state.result:
        log.points = checks.whole_number("the points won", field(fields, "points", int), 1, 10**6)
    elif offer := field(fields, "offer", dict, None):
        player = checks.whole_number("the player who offers to resign", offer.get("player"), 0, 1)
        size = checks.whole_number("the size of a resignation", offer.get("size"), 1, 3)
        log.offer = Offer(player, size, field(offer, "declined", bool, False))
    return log


def _plain_turns(moves: list[Any], player: Any) -> list[bytes]:
    """Those at the front that are plays with nothing more to them, by the players in turn."""
    turns = []
    with suppress(KeyError, TypeError, ValueError, AttributeError):  # what is odd is left to _read_move
        for move in moves:
            if len(move) != 4 or move["player"] != player or move["action"] != "play":
                break
            turns.append(_packed_turn(*move["dice"], move["play"]))
            player = 1 - player
    return turns


@lru_cache(maxsize=1 << 15, typed=True)
def _packed_turn(first: int, second: int, play: str) -> bytes:
    return notation.parse(play).packed(checks.dice((first, second)))


def _place(value: object) -> int:
    return checks.whole_number("a point", value, 0, 25)


def _read_move(fields: object, position: Position, rules: Rules) -> Move:
    name = field(fields, "action", str)
    if name not in list(Action):
        raise NardyError(f"there is no action called {checks.quoted(name)}")
    action, legal = Action(name), not field(fields, "illegal", bool, False)
    dice = checks.dice(field(fields, "dice", list)) if action in (Action.ROLL, Action.PLAY) else None
    play = None
    if dice and action == Action.PLAY and legal:
        play = checked_play(position, field(fields, "play", str), dice, rules)
    elif action == Action.PLAY:
        pairs = (checks.pair("a step", step) for step in field(fields, "steps", list))
        steps = tuple((_place(start), _place(end)) for start, end in pairs)
        play = Play(position, steps, Position.from_id(field(fields, "result", str)))
    points = field(fields, "points", int) if action == Action.RESIGN else 0
    return Move(field(fields, "player", int), action, dice, play, points, legal, field(fields, "comment", str, ""))
