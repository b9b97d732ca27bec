"""The two pages that the server offers. Each is one file, and calls only the public routes."""

import json
from importlib.resources import files
from string import Template

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from nardy._support.language import Language
from nardy._support.text import markup
from nardy.diagram import board_svg
from nardy.rollouts.results import margin
from nardy.server.page_words import PHRASES

_POLICY = (
    "default-src 'none'; connect-src 'self'; img-src blob: data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)


def _source(package: str, name: str) -> str:
    return files("nardy").joinpath(package, name).read_text(encoding="utf-8")


def _game_page() -> str:
    board, layout = board_svg.kit()
    words = {code: {phrase: Language(code).template(phrase) for phrase in PHRASES} for code in ("en", "ru")}
    return Template(_source("server", "game.html")).substitute(
        board=markup(board),
        data=json.dumps({"layout": layout, "words": words}, ensure_ascii=False),
        script=_source("reports", "board.js") + _source("server", "pointer.js") + _source("server", "game.js"),
    )


def page_routes() -> APIRouter:
    router, headers = APIRouter(include_in_schema=False), {"Content-Security-Policy": _POLICY}
    game, position = _game_page(), _source("server", "position.html").replace("$margin", str(margin(1)))

    @router.get("/")
    async def game_page() -> HTMLResponse:
        return HTMLResponse(game, headers=headers)

    @router.get("/position")
    async def position_page() -> HTMLResponse:
        return HTMLResponse(position, headers=headers)

    return router
