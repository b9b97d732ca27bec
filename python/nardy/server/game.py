"""A whole match over one route. The client keeps the document, so the server keeps nothing."""

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from nardy._support import checks
from nardy.board.position import PlaySoFar, play_so_far
from nardy.bots.bot import Bot, depth_of
from nardy.diagram.diagram import from_seat
from nardy.diagram.notation import DieStep
from nardy.engine import Engine
from nardy.errors import IllegalActionError, NardyError
from nardy.games.documents import field, match_document, read_match_document
from nardy.games.game import Game, can_undo, require
from nardy.games.match import Match, match_from, match_log
from nardy.games.moves import Action, Move
from nardy.games.state import OBJECTIONS
from nardy.reports.documents import Document, plain
from nardy.server.game_bodies import Act, GameRequest, GameView, LetBot, MakePlay, MakeStep, Plain, Resign, Start
from nardy.server.searches import Searches


def _described(move: Move) -> Document:
    steps = move.play.steps if move.play else ()
    return {"player": move.player, "action": move.action, "dice": move.dice, "play": move.play, "steps": steps}


class _Table:
    """A match, and the steps of its unfinished play. Its dice get a new random seed, which nobody sees."""

    def __init__(self, match: Match, steps: list[DieStep]) -> None:
        self._match, self._steps = match, steps
        self._opening_throw: checks.Dice | None = None
        if not match.games:
            match.new_game()
        self._steps = self._so_far().made

    @classmethod
    def of(cls, document: Document) -> "_Table":
        return cls(match_from(read_match_document(document)), field(document, "steps", list, []))

    @classmethod
    def started(cls, request: Start) -> "_Table":
        if request.document is None:
            return cls(Match(request.length, request.players, request.chosen_rules()), [])
        if settled := request.model_fields_set - {"action", "document"}:
            raise NardyError(f"{min(settled)} cannot be given with a document, whose match has begun")
        match = match_from(read_match_document(request.document))
        match.new_game()
        return cls(match, [])

    @property
    def _game(self) -> Game:
        return self._match.games[-1]

    def _so_far(self) -> PlaySoFar:
        situation = self._game.situation
        if situation.dice and not self._game.is_over:
            return play_so_far(situation.position, situation.dice, self._steps, situation.rules)
        if self._steps:
            raise NardyError("the document has steps, but no roll to play")
        return PlaySoFar(situation.position, [], [])

    def act(self, request: Act, bot: Bot | None) -> None:
        game = self._game
        is_anyones = isinstance(request, Resign) or (isinstance(request, Plain) and request.action == "show")
        if not is_anyones and None not in (request.player, game.player) and request.player != game.player:
            raise IllegalActionError(OBJECTIONS["out_of_turn"], reason="out_of_turn")
        match request:
            case MakeStep(step=step):
                require(game, Action.PLAY)
                situation = game.situation
                self._steps = play_so_far(
                    situation.position, checks.dice(situation.dice), [*self._steps, step], game.rules
                ).made
            case MakePlay(play=play):
                game.play(self._steps if play is None else play)
            case Resign(size=size, player=player):
                game.offer_resignation(size, player)
            case LetBot(resign=resign) if bot and game.player is not None:
                bot.act(game, resign=resign)
            case LetBot() | Plain(action="roll"):
                is_opening, throw = game.player is None, game.roll()
                self._opening_throw = throw if is_opening else None
            case Plain(action="undo"):
                self._undo()
            case Plain(action=action) if action != "show":
                getattr(game, "pass_" if action == "pass" else action)()
        if not self._game.situation.dice or self._game.is_over:
            self._steps = []

    def _can_undo(self) -> bool:
        return can_undo(self._game) or len(self._match.games) > 1

    def _undo(self) -> None:
        if self._steps and not self._game.resignation_offer:
            self._steps.pop()
        elif self._can_undo():
            self._match.undo()
        else:
            self._game.undo()  # it refuses, where the match would drop its only game

    def _legal_actions(self, so_far: PlaySoFar) -> list[str]:
        game = self._game
        barred = [Action.RESIGN] if game.resignation_offer else []
        others = {
            "step": bool(so_far.next) and not game.resignation_offer,
            "undo": self._can_undo(),
            "start": game.is_over and not self._match.is_over,
        }
        return [*(each for each in game.legal_actions if each not in barred), *filter(others.get, others)]

    def view(self) -> Document:
        match, game, so_far = self._match, self._game, self._so_far()
        situation, position, offer = game.situation, so_far.position, game.resignation_offer
        seat, cube, actions = situation.seat, situation.cube, self._legal_actions(so_far)
        last = next((move for move in reversed(game.moves) if move.action != Action.ROLL), None)
        shown = {
            "xgid": situation,
            "board": from_seat((position.mover, position.opponent), seat),
            "borne_off": from_seat(position.borne_off, seat),
            "pips": from_seat(position.pips, seat),
            "score": match.score,
            "crawford": game.crawford,
            "cube": {"value": cube.value, "holder": cube.holder(seat), "offered": situation.double_offered},
            "player": game.player,
            "on_roll": seat,
            "dice": None if game.is_over else situation.dice,
            "opening_throw": self._opening_throw,
            "legal_actions": actions,
            "made": so_far.made,
            "next_steps": so_far.next if "step" in actions else [],
            "resignation_offer": offer and {"player": offer[0], "size": offer[1]},
            "last_move": last and _described(last),
            "result": {"winner": game.winner, "points": game.points, "ending": game.ending} if game.is_over else None,
            "match_winner": match.winner,
        }
        steps = {"steps": so_far.made} if so_far.made else {}
        return {"document": match_document(match_log(match)) | steps, **plain(shown)}


def game_routes(engine: Engine, searches: Searches) -> APIRouter:
    router = APIRouter()

    @router.post("/game", response_model=GameView)
    async def game(request: GameRequest) -> JSONResponse:
        """Take one action in a match, and get the match as it then stands."""
        bot = Bot(request.level, engine) if isinstance(request, LetBot) else None
        searches.depth(depth_of(bot) if bot else 0)

        def work() -> Document:
            if isinstance(request, Start):
                return _Table.started(request).view()
            table = _Table.of(request.document)
            table.act(request, bot)
            return table.view()

        return await searches.slow(work)

    return router
