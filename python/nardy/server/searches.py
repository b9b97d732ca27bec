"""Slow work for requests that wait for their answer."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from nardy.reports.documents import Document
from nardy.server.limits import Limits


class AsciiResponse(JSONResponse):
    """Users' text may hold half of a surrogate pair, which only an escape can carry."""

    def render(self, content: object) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()


class Searches:
    """Runs slow work off the event loop. Analyses queue apart, so that they cannot hold up a hint."""

    def __init__(self, limits: Limits, threads: int) -> None:
        self._limits, self._pending = limits, 0
        self._searches, self._analyses = ThreadPoolExecutor(threads + 1, "search"), ThreadPoolExecutor(1, "analysis")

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
        self._pending += 1
        try:
            return await asyncio.wrap_future(pool.submit(lambda: AsciiResponse(work())))
        finally:
            self._pending -= 1
