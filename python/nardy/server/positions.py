"""The routes that answer a question about one situation."""

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response

from nardy.board.position import play_so_far
from nardy.board.situation import dice_to_play
from nardy.engine import Engine
from nardy.reports import documents
from nardy.reports.documents import Document
from nardy.server import responses
from nardy.server.requests import (
    BoardRequest,
    CubeRequest,
    EvaluateRequest,
    HintRequest,
    SituationRequest,
    StepsRequest,
)
from nardy.server.searches import Searches

_SVG = {"content": {"image/svg+xml": {"schema": {"type": "string"}}}}


def position_routes(engine: Engine, searches: Searches) -> APIRouter:
    router = APIRouter()

    @router.post("/hint", response_model=responses.Hint | responses.Cube)
    async def hint(request: HintRequest) -> JSONResponse:
        """The best plays or, with no dice, the cube action."""
        situation, plies = request.situation(), searches.depth(request.plies)

        def work() -> Document:
            if situation.dice is None:
                return documents.answer(situation, engine.cube(situation, plies))
            ranking = engine.hint(situation, plies, cubeful=request.cubeful, top=request.top)
            return documents.with_plays(situation, ranking)

        return await searches.answer(plies, work)

    @router.post("/cube", response_model=responses.Cube)
    async def cube(request: CubeRequest) -> JSONResponse:
        """The cube action at the start of the turn."""
        situation, plies = request.situation(), searches.depth(request.plies)
        return await searches.answer(plies, lambda: documents.answer(situation, engine.cube(situation, plies)))

    @router.post("/evaluate", response_model=responses.Evaluated)
    async def evaluate(request: EvaluateRequest) -> JSONResponse:
        """The chances and equity of the player on roll."""
        situation, plies = request.situation(), searches.depth(request.plies)
        return await searches.answer(plies, lambda: documents.answer(situation, engine.evaluate(situation, plies)))

    @router.post("/plays", response_model=responses.Plays)
    async def plays(request: SituationRequest) -> JSONResponse:
        """Every legal play."""
        situation = request.situation()
        legal = situation.position.legal_plays(dice_to_play(situation), situation.rules)
        return JSONResponse(documents.legal_plays(situation, legal))

    @router.post("/steps", response_model=responses.Steps)
    async def steps(request: StepsRequest) -> JSONResponse:
        """Every step that can still become a legal play."""
        situation = request.situation()
        position, made, next_steps = play_so_far(
            situation.position, dice_to_play(situation), request.made, situation.rules
        )
        found = {"dice": situation.dice, "board": (position.mover, position.opponent), "made": made}
        return JSONResponse(documents.answer(situation, found | {"next_steps": next_steps}))

    @router.post("/board", response_class=Response, responses={200: _SVG})
    async def board(request: BoardRequest) -> Response:
        """The board as SVG."""
        situation, text = request.situation(), request.play
        play = situation.position.parse_play(text, dice_to_play(situation), situation.rules) if text else None
        return Response(situation.svg(play), media_type="image/svg+xml")

    return router
