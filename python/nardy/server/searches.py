"""The work of requests that wait for their answer. None of it runs on the event loop."""

import asyncio
from collections.abc import Callable
from typing import Any, TypedDict

from fastapi.responses import Response
from starlette.requests import ClientDisconnect

from nardy import NardyError, watched
from nardy.reports.documents import Document
from nardy.server.gate import RECEIVE
from nardy.server.lanes import Lane
from nardy.server.limits import Limits
from nardy.server.refusals import AsciiResponse, RefusalError

_PLIES_AS_SLOW_AS_A_LEVEL = 3

Work = Callable[[], Document | Response]


class Depth(TypedDict):
    """The arguments that tell an engine how hard to look."""

    plies: int | None
    level: str | None


class Searches:
    """Runs each request's work until its client leaves. Quick work, deep searches and analyses queue apart."""

    def __init__(self, limits: Limits, threads: int) -> None:
        self._limits = limits
        self._pending = 0
        self._quick = Lane(1, patience=0.02)
        self._deep = Lane(threads + 1, patience=0.2)
        self._analyses = Lane(1, patience=2)

    def depth(self, plies: int | None, level: str | None, usual: int = 2) -> Depth:
        """Raises NardyError for more than the server allows."""
        most = self._limits.max_plies
        self._limits.check("plies", plies or 0, most)
        if level is not None and most < _PLIES_AS_SLOW_AS_A_LEVEL:
            cause = f"the level {level} is above this server's limit of {most} plies"
            raise NardyError(cause, reason="above_limit", name="plies", limit=most)
        return Depth(plies=min(usual, most) if plies is None and level is None else plies, level=level)

    def check_room(self) -> None:
        most = self._limits.max_searches
        if self._pending >= most:
            cause = f"the server is busy: it takes {most} searches at a time"
            raise RefusalError(cause, 503, "busy", {"limit": most}, {"Retry-After": "1"})

    async def quick(self, work: Work) -> Response:
        return await _until_client_leaves(self._quick, work)

    async def answer(self, depth: Depth, work: Work) -> Response:
        return await (self.quick(work) if depth["plies"] in (0, 1) else self._counted(self._deep, work))

    async def analysis(self, work: Work) -> Response:
        return await self._counted(self._analyses, work)

    async def _counted(self, lane: Lane, work: Work) -> Response:
        self.check_room()
        self._pending += 1
        try:
            return await _until_client_leaves(lane, work)
        finally:
            self._pending -= 1


async def _until_client_leaves(lane: Lane, work: Work) -> Response:
    is_wanted = True

    def check() -> None:
        if not is_wanted:
            raise ClientDisconnect

    def respond() -> Response:
        made = watched(work, check)
        return made if isinstance(made, Response) else AsciiResponse(made)

    answer = asyncio.ensure_future(lane.run(respond))
    leaving: asyncio.Future[Any] = asyncio.ensure_future(_client_leaves())
    try:
        await asyncio.wait([answer, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise ClientDisconnect
        return answer.result()
    finally:
        is_wanted = False
        answer.cancel()
        leaving.cancel()


async def _client_leaves() -> None:
    receive = RECEIVE.get()
    while (await receive())["type"] != "http.disconnect":
        pass
