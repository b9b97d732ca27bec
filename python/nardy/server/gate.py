"""Turns requests away: before they cost anything for another site, a wrong token or too large a body, and at a stop."""

import asyncio
import secrets
from contextvars import ContextVar

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nardy.server.refusals import RefusalError
from nardy.server.sites import Sites

_OPEN_PATHS = ("/", "/position", "/openapi.json", "/v1/health", "/v1/ready")

# Gives the next message of the request that is being served.
RECEIVE: ContextVar[Receive] = ContextVar("receive")


class Gate:
    def __init__(self, app: ASGIApp, max_body: int, token: str | None, sites: Sites) -> None:
        self._app = app
        self._max_body = max_body
        self._token = token
        self._sites = sites

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        received = 0
        has_answered = False

        async def receive_limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._max_body:
                raise self._too_large()
            return message

        async def send_noted(message: Message) -> None:
            nonlocal has_answered
            has_answered = True
            await send(message)

        RECEIVE.set(receive)
        refusal = self._refusal(scope["path"], headers)
        try:
            await (refusal.response(headers) if refusal else self._app)(scope, receive_limited, send_noted)
        except asyncio.CancelledError:  # A stopping server cancels the requests that outlast its grace period.
            if not has_answered:
                stopping = RefusalError("the server is stopping", 503, "stopping", headers={"Retry-After": "1"})
                await stopping.response(headers)(scope, receive, send)

    def _refusal(self, path: str, headers: Headers) -> RefusalError | None:
        # Beyond loopback a token does this work, and a proxy in front may have changed the Host.
        checks_site = self._sites.is_on_loopback or not self._token
        if checks_site and (refusal := self._sites.refusal(headers.get("host"), headers.get("origin"))):
            return refusal
        if self._token and path not in _OPEN_PATHS:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(given.encode("latin-1"), self._token.encode()):
                challenge = {"WWW-Authenticate": "Bearer"}
                return RefusalError("this server needs its bearer token", 401, "no_token", headers=challenge)
        length = headers.get("content-length", "")
        if length.isdecimal() and (len(length) > 18 or int(length) > self._max_body):
            return self._too_large()
        return None

    def _too_large(self) -> RefusalError:
        limit = self._max_body
        return RefusalError(
            f"the body is larger than this server's limit of {limit:,} bytes", 413, "too_large", {"limit": limit}
        )
