"""Every refusal has one shape: its cause in the client's language, its reason, and its fields."""

import json
import re
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from nardy import NardyError, RecordError
from nardy._support.language import LANGUAGES, Language
from nardy._support.text import one_line
from nardy.reports import documents

_SPOKEN = {code: Language(code) for code in LANGUAGES}
_WANTED_LANGUAGE = re.compile(r"\s*([a-z]+)[-a-z0-9]*\s*(?:;\s*q\s*=\s*([01](?:\.[0-9]*)?)\s*)?")
_MOST_PROBLEMS = 5
_LONGEST_CAUSE = 1000


class AsciiResponse(JSONResponse):
    """Users' text may hold half of a surrogate pair, which only an escape can carry."""

    def render(self, content: object) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()


def language_of(headers: Headers) -> Language:
    """The language that `Accept-Language` puts highest of those that nardy speaks. It is English if there is none."""
    entries = map(_WANTED_LANGUAGE.fullmatch, headers.get("accept-language", "").lower().split(","))
    weights = [(found[1], float(found[2] or 1)) for found in entries if found and found[1] in _SPOKEN]
    code, weight = max(weights, key=lambda entry: entry[1], default=("en", 1))
    return _SPOKEN[code if weight else "en"]


def language_headers(say: Language) -> dict[str, str]:
    return {"Content-Language": say.code, "Vary": "Accept-Language"}


class RefusalError(HTTPException):
    """The server's own refusal. The engine's are NardyErrors, and all have the status 422."""

    def __init__(
        self,
        cause: str,
        status: int,
        reason: str,
        fields: Mapping[str, Any] | None = None,
        headers: dict[str, str] | None = None,
    ) -> None:
        super().__init__(status, cause, headers)
        self.reason = reason
        self.fields = fields or {}

    def response(self, request_headers: Headers) -> JSONResponse:
        say = language_of(request_headers)
        cause = say.message(one_line(self.detail))[:_LONGEST_CAUSE]
        body = {"detail": cause, "reason": self.reason, "fields": documents.plain(dict(self.fields))}
        return AsciiResponse(body, self.status_code, {**(self.headers or {}), **language_headers(say)})


def _as_refusal(error: Exception) -> RefusalError:
    match error:
        case RefusalError():
            return error
        case NardyError():
            # A result so far is no detail of the cause, and is as large as a whole answer.
            fields = {name: value for name, value in error.fields.items() if name != "result"}
            if isinstance(error, RecordError):
                fields["line"] = error.line
            return RefusalError(str(error), 422, error.reason, fields)
        case RequestValidationError():
            return _invalid(error)
        case ClientDisconnect():
            return RefusalError("the client has left", 400, "client_left")
        case HTTPException(status_code=400, __cause__=UnicodeDecodeError()):
            return RefusalError("the body is not text in UTF-8", 422, "not_text")
        case HTTPException(status_code=400):
            return RefusalError("the body cannot be read as JSON", 422, NardyError.reason)
        case HTTPException(status_code=status):
            return RefusalError(
                error.detail, status, HTTPStatus(status).name.lower(), headers=dict(error.headers or {})
            )
    return RefusalError("the server failed; its log has the cause", 500, "server_failed")


def _invalid(error: RequestValidationError) -> RefusalError:
    problems = [(".".join(map(str, each["loc"])), each) for each in error.errors()[:_MOST_PROBLEMS]]
    cause = "; ".join(f"{place}: {problem['msg']}" for place, problem in problems)
    fields = {"problems": [{"place": place, "kind": problem["type"]} for place, problem in problems]}
    return RefusalError(cause, 422, NardyError.reason, fields)


def _refuse(request: Request, error: Exception) -> JSONResponse:
    """It is not a coroutine, so that a long message is translated off the event loop."""
    return _as_refusal(error).response(request.headers)


def answer_refusals(app: FastAPI) -> None:
    for kind in (NardyError, RequestValidationError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _refuse)
