"""A whole match over one route. The client keeps the document, so the server keeps nothing."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import Response

from nardy import (
    ROLLOUT_LEVELS,
    Action,
    Bot,
    Engine,
    Game,
    IllegalActionError,
    Match,
    Move,
    NardyError,
    PlaySoFar,
    Rules,
    Situation,
)
from nardy._support import checks
from nardy.reports.documents import Document, plain
from nardy.server import match_dice
from nardy.server.folder import ServerFolder
from nardy.server.game_bodies import (
    Act,
    AddSeed,
    Forfeit,
    GameRequest,
    GameView,
    InMatch,
    LetBot,
    MakePlay,
    MakeStep,
    Plain,
    Resign,
    Roll,
    Start,
)
from nardy.server.searches import Searches
from nardy.server.seats import by_seat

_OUT_OF_TURN_ACTIONS = ("show", "resign", "forfeit", "seed", "reveal")


def _described(move: Move) -> Document:
    steps = move.play.steps if move.play else ()
    return {"player": move.player, "action": move.action, "dice": move.dice, "play": move.play, "steps": steps}


def _new_match(request: Start, default_rules: Rules, secret: str | None) -> Match:
    rules = request.chosen_rules(default_rules)
    if secret is not None and request.dice not in (None, "verifiable"):
        raise NardyError("only verifiable dice have a secret")
    tags = match_dice.SUPPLIED_TAGS if request.dice == "supplied" else None
    start = None if request.position is None else Situation.parse(request.position, rules)
    length = request.length
    if start is not None:
        rules = start.rules
        length = length or start.match_length
    match = Match(length, request.players, rules, tags=tags, secret=secret)
    match.new_game(start=start)
    return match


def _is_revealed(match: Match) -> bool:
    return match.dice_proof is not None and match.dice_proof.secret is not None


def _check_not_revealed(match: Match) -> None:
    """A match refuses only to roll by then, but nothing else should change its result either."""
    if _is_revealed(match):
        raise IllegalActionError("the secret has been revealed, so the match is closed", reason="revealed")


class _MatchInPlay:
    """A match, and the steps of its unfinished play. Its usual dice get a new random seed, which nobody sees."""

    def __init__(self, match: Match, steps: list[Any], secret: str | None) -> None:
        self._match = match
        self._steps = steps
        self._has_secret = secret is not None
        self._opening_throw: checks.Dice | None = None
        if not match.games:
            match.new_game()
        self._steps = self._so_far().made

    @classmethod
    def of(cls, request: Act, secret: str | None) -> "_MatchInPlay":
        supplied = request.dice if isinstance(request, Roll | LetBot) else None
        match = match_dice.match_in(request.document, secret, supplied)
        steps = request.document.get("steps")
        return cls(match, [] if steps is None else checks.instance("'steps'", steps, list), secret)

    @classmethod
    def started(cls, request: Start, rules: Rules, secret: str | None) -> "_MatchInPlay":
        if request.document is None:
            return cls(_new_match(request, rules, secret), [], secret)
        if settled := request.model_fields_set - {"action", "document", *InMatch.model_fields}:
            raise NardyError(f"{min(settled)} cannot be given with a document, whose match has begun")
        match = match_dice.match_in(request.document, secret, None)
        _check_not_revealed(match)
        match.new_game()
        return cls(match, [], secret)

    @property
    def _game(self) -> Game:
        return self._match.games[-1]

    def _so_far(self) -> PlaySoFar:
        situation = self._game.situation
        if situation.dice and not self._game.is_over:
            return situation.after_steps(self._steps)
        if self._steps:
            raise NardyError("the document has steps, but no roll to play")
        return PlaySoFar(situation.position, [], [])

    def act(self, request: Act, bot: Bot | None) -> None:
        game = self._game
        if request.action not in ("show", "reveal"):
            _check_not_revealed(self._match)
        is_others_turn = None not in (request.player, game.player) and request.player != game.player
        if is_others_turn and request.action not in _OUT_OF_TURN_ACTIONS:
            raise IllegalActionError("it is the other player's turn", reason="out_of_turn")
        self._take(request, bot)
        if not self._game.situation.dice or self._game.is_over:
            self._steps = []
        if self._match.is_over and self._has_secret:
            self._match.reveal_secret()

    def _take(self, request: Act, bot: Bot | None) -> None:
        game = self._game
        match request:
            case MakeStep(step=step):
                game.check(Action.PLAY)
                self._steps = game.situation.after_steps([*self._steps, step]).made
            case MakePlay(play=play):
                game.play(self._steps if play is None else play)
            case Resign(size=size, player=player):
                game.offer_resignation(size, player)
            case Forfeit(size=size, player=player):
                self._match.forfeit(player, size)
            case AddSeed(seed=seed, player=player):
                self._match.add_seed(player, seed)
            case LetBot(resign=resign) if bot and game.player is not None:
                bot.act(game, resign=resign)
            case LetBot(dice=dice) | Roll(dice=dice):
                is_opening = game.player is None
                throw = game.roll(dice)
                self._opening_throw = throw if is_opening else None
            case Plain(action="undo"):
                self._undo()
            case Plain(action="reveal"):
                self._match.reveal_secret()
            case Plain(action=action) if action != "show":
                getattr(game, "pass_" if action == "pass" else action)()

    def _can_undo(self) -> bool:
        return self._game.can_undo or len(self._match.games) > 1

    def _undo(self) -> None:
        if self._steps and not self._game.resignation_offer:
            self._steps.pop()
        elif self._can_undo():
            self._match.undo()
        else:
            self._game.undo()  # it refuses, where the match would drop its only game

    def _legal_actions(self, so_far: PlaySoFar) -> list[str]:
        if _is_revealed(self._match):
            return []
        match = self._match
        game = self._game
        proof = match.dice_proof
        lacks_seed = proof is not None and None in proof.seeds
        barred = {Action.RESIGN: bool(game.resignation_offer), Action.ROLL: lacks_seed}
        others = {
            "step": bool(so_far.next) and not game.resignation_offer,
            "undo": self._can_undo(),
            "start": game.is_over and not match.is_over,
            "seed": lacks_seed,
            "reveal": proof is not None and (match.is_over or (game.is_over and not match.length)),
        }
        return [*(each for each in game.legal_actions if not barred.get(each)), *filter(others.get, others)]

    def view(self, *, with_moves: bool) -> Document:
        match = self._match
        game = self._game
        so_far = self._so_far()
        situation = game.situation
        offer = game.resignation_offer
        actions = self._legal_actions(so_far)
        last = next((move for move in reversed(game.moves) if move.action != Action.ROLL), None)
        shown = by_seat(situation, so_far.position) | {
            "score": match.score,
            "crawford": game.crawford,
            "player": game.player,
            "dice": None if game.is_over else situation.dice,
            "opening_throw": self._opening_throw,
            "legal_actions": actions,
            "made": so_far.made,
            "next_steps": so_far.next if "step" in actions else [],
            "resignation_offer": offer and {"player": offer[0], "size": offer[1]},
            "last_move": last and _described(last),
            "result": {"winner": game.winner, "points": game.points, "ending": game.ending} if game.is_over else None,
            "match_winner": match.winner,
            "dice_proof": match.dice_proof,
        }
        if with_moves:
            made = ((before, move) for before, move in game.replay() if move.action != Action.ROLL)
            shown["moves"] = [{"xgid": before.xgid, **_described(move)} for before, move in made]
        steps = {"steps": so_far.made} if so_far.made else {}
        return {"document": {**match.to_dict(), **steps}, **plain(shown)}


def game_routes(engine: Engine, searches: Searches, rules: Rules, folder: ServerFolder) -> APIRouter:
    router = APIRouter()

    def start(request: Start) -> Document:
        secret = match_dice.secret_of(request, folder)
        if request.document is None and request.ticket is not None:
            # The match that it came from may have revealed its secret.
            raise NardyError("a ticket belongs to a match that has begun, and cannot start another")
        ticket = None
        if request.dice == "verifiable" and secret is None:
            ticket = match_dice.new_ticket()
            secret = folder.secret_for(ticket)
        view = _MatchInPlay.started(request, rules, secret).view(with_moves=request.with_moves)
        return view | ({"ticket": ticket} if ticket else {})

    def act(request: Act, bot: Bot | None) -> Document:
        in_play = _MatchInPlay.of(request, match_dice.secret_of(request, folder))
        in_play.act(request, bot)
        return in_play.view(with_moves=request.with_moves)

    @router.post("/game", response_model=GameView)
    async def game(request: GameRequest) -> Response:
        """Take one action in a match, and get the match as it then stands."""
        if isinstance(request, Start):
            return await searches.quick(lambda: start(request))
        if not isinstance(request, LetBot):
            return await searches.quick(lambda: act(request, None))
        bot = Bot(request.level, engine)
        depth = searches.depth(bot.plies, request.level if request.level in ROLLOUT_LEVELS else None)
        return await searches.answer(depth, lambda: act(request, bot))

    return router
