"""The page that the server offers. It is one file, and calls only the public routes."""

import re

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from nardy.reports.whole_page import SERVED_POLICY, page_html


def _with_chosen(page: str, menu: str, value: str) -> str:
    option = rf'(<select id="{menu}"(?:(?!</select>).)*?<option value="{value}")'
    return re.sub(option, r"\1 selected", page, flags=re.DOTALL)


def page_routes(preset: str, start: str) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    text = _with_chosen(_with_chosen(page_html(), "rules", preset), "start-position", start)

    # At the second address the page opens for study.
    @router.api_route("/", methods=["GET", "HEAD"])
    @router.api_route("/position", methods=["GET", "HEAD"])
    async def page() -> HTMLResponse:
        return HTMLResponse(text, headers={"Content-Security-Policy": SERVED_POLICY})

    return router
