"""The routes that answer a question about one situation."""

from fastapi import APIRouter, Request
from fastapi.responses import Response

from nardy import Engine, NardyError, Rules, Situation
from nardy.reports import book_words, documents
from nardy.reports.documents import Document
from nardy.server import responses
from nardy.server.refusals import AsciiResponse, language_headers, language_of
from nardy.server.requests import (
    BoardRequest,
    CubeRequest,
    EvaluateRequest,
    HintRequest,
    SituationRequest,
    StepsRequest,
)
from nardy.server.searches import Depth, Searches
from nardy.server.seats import by_seat

_SVG = {"content": {"image/svg+xml": {"schema": {"type": "string"}}}}


def position_routes(engine: Engine, searches: Searches, rules: Rules) -> APIRouter:
    router = APIRouter()

    def cube_answer(situation: Situation, depth: Depth, http: Request) -> Response:
        say = language_of(http.headers)
        decision = engine.cube(situation, **depth)
        warning = decision.warning and say.message(decision.warning)
        return AsciiResponse(
            documents.answer(situation, decision) | {"warning": warning}, headers=language_headers(say)
        )

    @router.post("/hint", response_model=responses.Hint | responses.Cube)
    async def hint(request: HintRequest, http: Request) -> Response:
        """The best plays or, with no dice, the cube action."""
        depth = searches.depth(request.plies, request.level)

        def work() -> Document | Response:
            situation = request.situation(rules)
            if situation.dice is None:
                if request.plays:
                    raise NardyError("plays cannot be valued without dice", reason="no_dice")
                return cube_answer(situation, depth, http)
            ranking = engine.hint(situation, cubeful=request.cubeful, top=request.top, plays=request.plays, **depth)
            return documents.hint(situation, ranking, book_words.entry_for_hint(situation, cubeful=request.cubeful))

        return await searches.answer(depth, work)

    @router.post("/cube", response_model=responses.Cube)
    async def cube(request: CubeRequest, http: Request) -> Response:
        """The cube action at the start of the turn."""
        depth = searches.depth(request.plies, request.level)
        return await searches.answer(depth, lambda: cube_answer(request.situation(rules), depth, http))

    @router.post("/evaluate", response_model=responses.Evaluated)
    async def evaluate(request: EvaluateRequest) -> Response:
        """The chances and equity of the player on roll."""
        depth = searches.depth(request.plies, request.level, usual=0)

        def work() -> Document:
            situation = request.situation(rules)
            return documents.answer(situation, engine.evaluate(situation, **depth))

        return await searches.answer(depth, work)

    @router.post("/plays", response_model=responses.Plays)
    async def plays(request: SituationRequest) -> Response:
        """Every legal play."""

        def work() -> Document:
            situation = request.situation(rules)
            return documents.legal_plays(situation, situation.legal_plays())

        return await searches.quick(work)

    @router.post("/steps", response_model=responses.Steps)
    async def steps(request: StepsRequest) -> Response:
        """Every step that can still become a legal play."""

        def work() -> Document:
            situation = request.situation(rules)
            so_far = situation.after_steps(request.made)
            board = so_far.position.mover, so_far.position.opponent
            found = {"dice": situation.dice, "board": board, "made": so_far.made, "next_steps": so_far.next}
            return documents.answer(situation, found)

        return await searches.quick(work)

    @router.post("/situation", response_model=responses.Described, name="situation")
    async def described(request: SituationRequest) -> Response:
        """The situation's ids, and all that is needed to draw it. Pairs are by seat, with the top one first."""

        def work() -> Document:
            situation = request.situation(rules)
            names = ("gnubg_id", "match_length", "rules", "may_double")
            about = {name: getattr(situation, name) for name in names}
            return documents.answer(situation, by_seat(situation, situation.position) | about)

        return await searches.quick(work)

    @router.post("/board", response_class=Response, responses={200: _SVG})
    async def board(request: BoardRequest) -> Response:
        """The board as SVG."""

        def work() -> Response:
            situation = request.situation(rules)
            play = situation.parse_play(request.play) if request.play else None
            return Response(situation.svg(play), media_type="image/svg+xml")

        return await searches.quick(work)

    return router
