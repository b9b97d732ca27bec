"""Slow work for requests that wait for their answer."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from nardy import watched
from nardy.reports.documents import Document
from nardy.server.gate import RECEIVE
from nardy.server.limits import Limits


class AsciiResponse(JSONResponse):
    """Users' text may hold half of a surrogate pair, which only an escape can carry."""

    def render(self, content: object) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()


class Searches:
    """Runs slow work off the event loop until its client leaves. Analyses queue apart, so as not to hold up a hint."""

    def __init__(self, limits: Limits, threads: int) -> None:
        self._limits = limits
        self._pending = 0
        self._searches = ThreadPoolExecutor(threads + 1, "search")
        self._analyses = ThreadPoolExecutor(1, "analysis")

    def depth(self, plies: int | None) -> int:
        self._limits.check("plies", plies or 0, self._limits.max_plies)
        return min(2, self._limits.max_plies) if plies is None else plies

    async def answer(self, plies: int, work: Callable[[], Document]) -> JSONResponse:
        # A shallow search takes less time than handing it to a thread.
        return JSONResponse(work()) if plies < 2 else await self.slow(work)

    async def slow(self, work: Callable[[], Document]) -> JSONResponse:
        return await self._on(self._searches, work)

    async def analysis(self, work: Callable[[], Document]) -> JSONResponse:
        return await self._on(self._analyses, work)

    async def _on(self, pool: ThreadPoolExecutor, work: Callable[[], Document]) -> JSONResponse:
        if self._pending >= self._limits.max_searches:
            cause = f"the server is busy: it takes {self._limits.max_searches} searches at a time"
            raise HTTPException(503, cause, {"Retry-After": "1"})
        is_wanted = True

        def check() -> None:
            if not is_wanted:
                raise ClientDisconnect

        self._pending += 1
        answer: asyncio.Future[JSONResponse] = asyncio.wrap_future(
            pool.submit(lambda: AsciiResponse(watched(work, check)))
        )
        # The body has been read, so the next message is that the client has left.
        leaving: asyncio.Future[Any] = asyncio.ensure_future(RECEIVE.get()())
        try:
            await asyncio.wait([answer, leaving], return_when=asyncio.FIRST_COMPLETED)
            if not answer.done():
                raise ClientDisconnect
            return answer.result()
        finally:
            self._pending = self._pending - 1
            is_wanted = False
            answer.cancel()
            leaving.cancel()
