"""Slow work for requests that wait for their answer."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypedDict

from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from nardy import NardyError, watched
from nardy.reports.documents import Document
from nardy.server.gate import RECEIVE
from nardy.server.limits import Limits

_PLIES_AS_SLOW_AS_A_LEVEL = 3


class Depth(TypedDict):
    """The arguments that tell an engine how hard to look."""

    plies: int | None
    level: str | None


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

    def depth(self, plies: int | None, level: str | None, usual: int = 2) -> Depth:
        """Raises NardyError for more than the server allows."""
        most = self._limits.max_plies
        self._limits.check("plies", plies or 0, most)
        if level is not None and most < _PLIES_AS_SLOW_AS_A_LEVEL:
            raise NardyError(f"the level {level} is above this server's limit of {most} plies")
        return Depth(plies=min(usual, most) if plies is None and level is None else plies, level=level)

    async def answer(self, depth: Depth, work: Callable[[], Document]) -> JSONResponse:
        # A shallow search takes less time than handing it to a thread.
        return JSONResponse(work()) if depth["plies"] in (0, 1) else await self.slow(work)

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
