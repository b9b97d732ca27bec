"""Turns requests away before they cost anything: for another site, a wrong token, or too large a body."""

import secrets
from contextvars import ContextVar

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nardy.server.sites import Sites

_OPEN_PATHS = ("/", "/position", "/openapi.json", "/v1/health")

# Gives the next message of the request that is being served.
RECEIVE: ContextVar[Receive] = ContextVar("receive")


class Gate:
    def __init__(self, app: ASGIApp, max_body: int, token: str | None, sites: Sites) -> None:
        self._app = app
        self._max_body = max_body
        self._token = token
        self._sites = sites
        self._too_large = f"the body is larger than this server's limit of {max_body:,} bytes"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._max_body:
                raise HTTPException(413, self._too_large)
            return message

        RECEIVE.set(receive)
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive_limited, send)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        # Beyond loopback a token does this work, and a proxy in front may have changed the Host.
        checks_site = self._sites.is_on_loopback or not self._token
        if checks_site and (objection := self._sites.objection(headers.get("host"), headers.get("origin"))):
            return JSONResponse({"detail": objection}, 403)
        if self._token and scope["path"] not in _OPEN_PATHS:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(given.encode("latin-1"), self._token.encode()):
                return JSONResponse(
                    {"detail": "this server needs its bearer token"}, 401, {"WWW-Authenticate": "Bearer"}
                )
        length = headers.get("content-length", "")
        if length.isdecimal() and (len(length) > 18 or int(length) > self._max_body):
            return JSONResponse({"detail": self._too_large}, 413)
        return None
