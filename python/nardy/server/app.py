"""The HTTP application, and its routes that answer at once."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import asdict
from importlib.resources import files
from typing import Annotated, Literal

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from starlette.exceptions import HTTPException

from nardy import __version__
from nardy._support.text import one_line
from nardy.board.rules import PRESETS
from nardy.board.situation import dice_to_play
from nardy.engine import Engine
from nardy.errors import NardyError
from nardy.records.files import parse_match
from nardy.reports import documents
from nardy.reports.documents import Document
from nardy.rollouts.results import margin
from nardy.server.gate import Gate
from nardy.server.limits import Limits
from nardy.server.queue import RolloutQueue
from nardy.server.requests import BoardRequest, CubeRequest, EvaluateRequest, HintRequest, SituationRequest
from nardy.server.rollouts import rollout_routes

_PAGE_POLICY = (
    "default-src 'none'; connect-src 'self'; img-src blob: data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)
_FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class _Searches:
    """Runs slow work off the event loop. Analyses queue apart, so that they cannot hold up a hint."""

    def __init__(self, limits: Limits, threads: int) -> None:
        self._limits, self._pending = limits, 0
        self._searches, self._analyses = ThreadPoolExecutor(threads + 1, "search"), ThreadPoolExecutor(1, "analysis")

    def depth(self, plies: int | None) -> int:
        self._limits.check("plies", plies or 0, self._limits.max_plies)
        return min(2, self._limits.max_plies) if plies is None else plies

    async def answer(self, plies: int, work: Callable[[], Document]) -> JSONResponse:
        # A shallow search takes less time than handing it to a thread.
        return JSONResponse(work()) if plies < 2 else await self._on(self._searches, work)

    async def analysis(self, work: Callable[[], Document]) -> JSONResponse:
        return await self._on(self._analyses, work)

    async def _on(self, pool: ThreadPoolExecutor, work: Callable[[], Document]) -> JSONResponse:
        if self._pending >= self._limits.max_searches:
            cause = f"the server is busy: it takes {self._limits.max_searches} searches at a time"
            raise HTTPException(503, cause, {"Retry-After": "1"})
        self._pending += 1
        try:
            return await asyncio.wrap_future(pool.submit(lambda: _AsciiResponse(work())))
        finally:
            self._pending -= 1


class _AsciiResponse(JSONResponse):
    """Names in a record may hold half of a surrogate pair, which only an escape can carry."""

    def render(self, content: object) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    cause = str(error)
    if isinstance(error, RequestValidationError):
        cause = "; ".join(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}" for problem in error.errors()[:5])
    return JSONResponse({"detail": one_line(cause)[:1000]}, 422)


def create_app(engine: Engine, limits: Limits, token: str | None = None) -> FastAPI:
    queue, searches = RolloutQueue(limits), _Searches(limits, engine.threads)
    page = files(__package__).joinpath("page.html").read_text(encoding="utf-8").replace("$margin", str(margin(1)))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        queue.close()

    # FastAPI's documentation pages load scripts from elsewhere, so only the OpenAPI document is served.
    app = FastAPI(title="nardy", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan)
    app.add_middleware(Gate, max_body=limits.max_body, token=token)
    app.add_exception_handler(NardyError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)

    @app.post("/v1/hint")
    async def hint(request: HintRequest) -> JSONResponse:
        """The best plays or, with no dice, the cube action."""
        situation, plies = request.situation(), searches.depth(request.plies)

        def work() -> Document:
            if situation.dice is None:
                return documents.answer(situation, engine.cube(situation, plies))
            ranking = engine.hint(situation, plies, cubeful=request.cubeful, top=request.top)
            return documents.with_plays(situation, ranking)

        return await searches.answer(plies, work)

    @app.post("/v1/cube")
    async def cube(request: CubeRequest) -> JSONResponse:
        """The cube action at the start of the turn."""
        situation, plies = request.situation(), searches.depth(request.plies)
        return await searches.answer(plies, lambda: documents.answer(situation, engine.cube(situation, plies)))

    @app.post("/v1/evaluate")
    async def evaluate(request: EvaluateRequest) -> JSONResponse:
        """The chances and equity of the player on roll."""
        situation, plies = request.situation(), searches.depth(request.plies)
        return await searches.answer(plies, lambda: documents.answer(situation, engine.evaluate(situation, plies)))

    @app.post("/v1/plays")
    async def plays(request: SituationRequest) -> JSONResponse:
        """Every legal play."""
        situation = request.situation()
        return JSONResponse(
            documents.legal_plays(situation, situation.position.legal_plays(dice_to_play(situation), situation.rules))
        )

    @app.post("/v1/board", response_class=Response, responses={200: {"content": {"image/svg+xml": {}}}})
    async def board(request: BoardRequest) -> Response:
        """The board as SVG."""
        situation = request.situation()
        play = (
            situation.position.parse_play(request.play, dice_to_play(situation), situation.rules)
            if request.play
            else None
        )
        return Response(situation.svg(play), media_type="image/svg+xml")

    @app.post("/v1/analyse", openapi_extra=_FILE_BODY)
    async def analyse(
        request: Request,
        plies: Annotated[int | None, Query(ge=0, le=4)] = None,
        rules: Literal["standard", "russian"] | None = None,
    ) -> JSONResponse:
        """Analyse the match whose file is the body."""
        depth, data = searches.depth(plies), await request.body()

        def work() -> Document:
            began = time.monotonic()
            match, warnings, *_ = parse_match(data, "", rules=PRESETS.get(rules))

            def check_time(*_: int) -> None:
                limits.check("the analysis's time in seconds", time.monotonic() - began, limits.max_seconds)

            analysis = engine.analyse(match, depth, progress=check_time)
            return {**documents.plain(analysis), "warnings": warnings}

        return await searches.analysis(work)

    @app.get("/v1/health")
    async def health() -> JSONResponse:
        """The version, the network and this server's limits."""
        known = {"status": "ok", "version": __version__, "network": engine.network_id}
        return JSONResponse({**known, "needs_token": bool(token), "limits": asdict(limits)})

    @app.get("/", include_in_schema=False)
    async def home() -> HTMLResponse:
        return HTMLResponse(page, headers={"Content-Security-Policy": _PAGE_POLICY})

    app.include_router(rollout_routes(engine, limits, queue))
    return app
