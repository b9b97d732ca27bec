"""Turns logs into the JSON values that `schema` describes, and back. Both match files and pickles hold these."""

import re
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from itertools import takewhile
from typing import Any, cast

from nardy._support import checks
from nardy.board.position import Play, Position, checked_play
from nardy.board.rules import Rules
from nardy.board.situation import Situation
from nardy.diagram import notation
from nardy.errors import NardyError
from nardy.games import runs
from nardy.games.log import GameLog, MatchLog, Offer, setting_of
from nardy.games.moves import Action, Move, Properties, as_properties, by_name
from nardy.games.schema import (
    FORMAT,
    VERSION,
    GameDocument,
    MatchDocument,
    MoveDocument,
    OfferDocument,
    checked,
    missing,
)
from nardy.games.state import GameState, opening_winner

MOST_GAMES = 100_000
KEYS_OF_PLAIN_PLAY = 4
"""A play with nothing more to it has only a player, an action, dice and its notation."""


def _move_document(move: Move) -> MoveDocument:
    document = MoveDocument(player=move.player, action=cast("Any", move.action.value))
    if move.dice:
        document["dice"] = list(move.dice)
    if move.play is not None and move.legal:
        document["play"] = str(notation.WrittenPlay(move.play.steps)) if move.play.steps else ""
    elif move.play is not None:
        document["steps"] = [list(step) for step in move.play.steps]
        document["result"] = move.play.result.id
    if move.points:
        document["points"] = move.points
    if not move.legal:
        document["illegal"] = True
    if move.comment:
        document["comment"] = move.comment
    if move.properties:
        document["properties"] = by_name(move.properties)
    return document


def _offer_document(offer: Offer) -> OfferDocument:
    document = OfferDocument(player=offer.player, size=offer.size, declined=offer.declined)
    if offer.after is not None:
        document["after"] = offer.after
    return document


def game_document(game: GameLog) -> GameDocument:
    """The log must be a Game's own, which has its last state and no packed runs."""
    rare: dict[str, object] = {}
    if game.opening_throws:
        rare["opening_throws"] = [list(throw) for throw in game.opening_throws]
    if game.damage:
        rare["damage"] = game.damage
    if game.properties:
        rare["properties"] = by_name(game.properties)
    if len(game.offers) > 1:
        rare["earlier_offers"] = [_offer_document(offer) for offer in game.offers[:-1]]
    if game.offers:
        rare["offer"] = _offer_document(game.offers[-1])
    document = {
        "score": list(game.setting.score),
        "crawford": game.setting.crawford,
        "start": game.start.xgid if game.start else None,
        "opener": game.opener,
        "comment": game.comment,
        "winner": game.last.result.winner if game.last and game.last.result else None,
        "points": game.points,
        **rare,
        "moves": [_move_document(move) for move in game.moves if isinstance(move, Move)],
    }
    return cast("GameDocument", document)


def match_document(match: MatchLog) -> MatchDocument:
    document = MatchDocument(
        format=FORMAT,
        version=VERSION,
        length=match.length,
        players=list(match.players),
        rules=asdict(match.rules),
        tags=dict(match.tags),
        comment=match.comment,
        games=[game_document(game) for game in match.games],
    )
    if match.forfeited_by is not None:
        document["forfeited_by"] = match.forfeited_by
    return document


def read_match_document(value: object) -> MatchLog:
    if not isinstance(value, dict) or value.get("format") != FORMAT:
        raise NardyError(f'this JSON is not a match: it lacks "format": "{FORMAT}"')
    if (version := value.get("version")) != VERSION:
        raise NardyError(f"the match has format version {checks.quoted(version)}, and this release reads {VERSION}")
    document = checked(value, MatchDocument)
    options = document.get("rules", {})
    if unknown := options.keys() - asdict(Rules()).keys():
        raise NardyError(f"there is no rule called {checks.quoted(min(unknown))}")
    rules = Rules(**options)
    checks.whole_number("the number of games", len(document["games"]), 0, MOST_GAMES)
    games = []
    for number, game in enumerate(document["games"], 1):
        with checks.located(f"game {number}"):
            games.append(read_game_document(game, rules, document["length"]))
    players = checks.pair("players", document["players"])
    if (forfeited_by := document.get("forfeited_by")) is not None:
        checks.whole_number("the player who forfeits", forfeited_by, 0, 1)
    tags = document.get("tags", {})
    return MatchLog(document["length"], players, rules, tags, document.get("comment", ""), games, forfeited_by)


def read_game_document(value: object, rules: Rules, length: int) -> GameLog:
    document = checked(value, GameDocument)
    start = document.get("start")
    log = GameLog(
        setting_of(rules, length, checks.pair("the score", document["score"]), document.get("crawford", False)),
        start=None if start is None else Situation.parse(start),
        comment=document.get("comment", ""),
        opener=document.get("opener"),
        damage=document.get("damage", ""),
        properties=_read_properties(document),
    )
    log.opening_throws = _read_opening_throws(document, rules)
    log.last = _read_moves(document["moves"], log)
    result = log.last.result
    if document.get("winner") != (result.winner if result else None):
        raise NardyError("the moves do not lead to the stated winner")
    if result:
        log.points = checks.whole_number("the points won", _needed(document, "points"), 1, 10**6)
    elif last_offer := document.get("offer"):
        earlier = [_read_offer(offer)._replace(declined=True) for offer in document.get("earlier_offers", [])]
        log.offers = [*earlier, _read_offer(last_offer)]
    return log


def _needed(document: GameDocument | MoveDocument, name: str) -> Any:
    """For a key that only some games or moves must have."""
    if name not in document:
        raise missing(name)
    return document.get(name)


def _read_opening_throws(document: GameDocument, rules: Rules) -> list[checks.Dice]:
    throws = [checks.thrown_dice(throw) for throw in document.get("opening_throws", [])]
    ties = list(takewhile(lambda throw: throw[0] == throw[1], throws))
    deciding = throws[len(ties) :]
    if len(deciding) > 1 or (throws and document.get("start")):
        raise NardyError("the opening throws do not fit the game")
    if not deciding or rules.opening == "reroll":
        return throws
    if not document["moves"]:  # The deciding throw was the first roll, so it went when that was cut from the record.
        return ties
    first = checked(document["moves"][0], MoveDocument)
    winner = opening_winner(deciding[0])
    if (first["player"], checks.dice(_needed(first, "dice"))) != (winner, checks.dice(deciding[0])):
        raise NardyError("the opening throws do not fit the game")
    return throws


def _read_properties(document: GameDocument | MoveDocument) -> Properties:
    stored = document.get("properties", {})
    for name, values in stored.items():
        if not re.fullmatch("[A-Z]+", checks.instance("a property's name", name, str)):
            raise checks.refusal("a property's name", name, "capital letters")
        for value in checks.instance("a property's values", values, list):
            checks.instance("a property's value", value, str)
    return as_properties(stored)


def _read_offer(value: object) -> Offer:
    document = checked(value, OfferDocument)
    return Offer(
        player=checks.whole_number("the player who offers to resign", document["player"], 0, 1),
        size=checks.whole_number("the size of a resignation", document["size"], 1, 3),
        declined=document.get("declined", False),
        after=document.get("after"),
    )


def _read_moves(moves: list[MoveDocument], log: GameLog) -> GameState:
    """Adds them to the log, and returns the state after them."""
    state = log.before_opening()
    if (opener := log.lone_throw_winner) is not None:
        state = state.opened(opener)
    done = 0
    while done < len(moves):
        if runs.may_begin(state):
            run, count, state = runs.follow(state, _plain_turns(moves[done : done + runs.LONGEST_RUN], state.roller))
            log.moves.append(run)
            done += count
        if done < len(moves):
            with checks.located(f"move {done + 1}"):
                move = _read_move(moves[done], state.position, log.setting.rules)
                state = state.after(move)
            log.moves.append(move)
            done += 1
    return state


def _plain_turns(moves: list[Any], player: Any) -> list[bytes]:
    """The moves at the front that are plays with nothing more to them, made by the players in turn."""
    turns = []
    # These moves have not been checked. Whatever is odd ends the run, and _read_move then says what is wrong.
    with suppress(KeyError, TypeError, ValueError, AttributeError):
        for move in moves:
            if len(move) != KEYS_OF_PLAIN_PLAY or move["player"] != player or move["action"] != "play":
                break
            turns.append(_packed_turn(*move["dice"], move["play"]))
            player = 1 - player
    return turns


@lru_cache(maxsize=1 << 15, typed=True)
def _packed_turn(first: int, second: int, play: str) -> bytes:
    return notation.parse(play).packed(checks.dice((first, second)))


def _read_step(value: object) -> notation.Step:
    source, target = (checks.whole_number("a point", point, 0, 25) for point in checks.pair("a step", value))
    return source, target


def _read_move(value: object, position: Position, rules: Rules) -> Move:
    document = checked(value, MoveDocument)
    if document["action"] not in list(Action):
        raise NardyError(f"there is no action called {checks.quoted(document['action'])}")
    action = Action(document["action"])
    legal = not document.get("illegal", False)
    dice = checks.dice(_needed(document, "dice")) if action in (Action.ROLL, Action.PLAY) else None
    play = None
    if dice and action == Action.PLAY and legal:
        play = checked_play(position, _needed(document, "play"), dice, rules)
    elif action == Action.PLAY:
        steps = tuple(map(_read_step, _needed(document, "steps")))
        play = Play(position, steps, Position.from_id(_needed(document, "result")))
    points = _needed(document, "points") if action == Action.RESIGN else 0
    comment = document.get("comment", "")
    return Move(document["player"], action, dice, play, points, legal, comment, _read_properties(document))
