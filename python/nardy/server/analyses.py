"""The route that analyses a match file."""

import io
import time
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse, Response
from pydantic import Field

from nardy import (
    DEFAULT_TRIALS,
    MOST_PLIES,
    Engine,
    Match,
    MatchAnalysis,
    NardyError,
    Record,
    RecordError,
    StartPosition,
    read_record,
)
from nardy.reports import documents
from nardy.reports.report import report_html
from nardy.server import responses
from nardy.server.limits import Limits
from nardy.server.refusals import AsciiResponse, language_headers, language_of
from nardy.server.requests import Body, RolloutLevel
from nardy.server.searches import Depth, Searches

_FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
_OR_PAGE = {"content": {"text/html": {"schema": {"type": "string"}}}}
_USUAL_TRIALS = 4 * DEFAULT_TRIALS


class AnalysisOptions(Body):
    plies: int | None = Field(None, ge=0, le=MOST_PLIES)
    level: RolloutLevel | None = None
    rules: Literal["standard", "russian"] | None = None
    start_position: StartPosition | None = Field(None, description="If the file states none.")
    encoding: str | None = Field(None, max_length=50, description="The text encoding, if it is guessed wrongly.")
    stored: bool = Field(False, description="Whether an analysis that nardy saved in the file is taken as it is.")
    rollout_over: float | None = Field(None, description="Roll out each mistake that loses more than this.")
    trials: int | None = Field(None, ge=1, description="The most for one mistake.")
    seconds: float | None = Field(None, gt=0, description="The most for all the rollouts.")
    seed: int | None = Field(None, description="For the dice of the rollouts.")
    format: Literal["json", "html"] = Field("json", description="`html` is the page of `nardy analyse --html`.")


def _rollout_options(limits: Limits, asked: AnalysisOptions) -> dict[str, Any]:
    limits.check_rollout(asked.trials, asked.seconds)
    options = asked.model_dump(include={"rollout_over", "trials", "seconds", "seed"})
    if asked.rollout_over is not None:
        options["trials"] = asked.trials or min(_USUAL_TRIALS, limits.max_trials)
    return options


def _record_in(data: bytes, asked: AnalysisOptions, preset: str | None) -> Record:
    read = partial(read_record, start=asked.start_position, encoding=asked.encoding, analysis=asked.stored)
    try:
        return read(io.BytesIO(data), rules=asked.rules or preset)
    except RecordError as error:
        if error.reason != "own_rules" or asked.rules:
            raise
    # The server's rules only fill in what a file leaves open, and this one leaves nothing.
    return read(io.BytesIO(data))


class _Analyst:
    """The work on one request. The server's limit on time covers the search and the rollouts together."""

    def __init__(self, engine: Engine, limits: Limits) -> None:
        self._engine = engine
        self._limits = limits
        self._began = time.monotonic()

    def searched(self, match: Match, depth: Depth) -> MatchAnalysis:
        def check_time(*_: int) -> None:
            self._limits.check("the analysis's time in seconds", self._seconds_spent(), self._limits.max_seconds)

        return self._engine.analyse(match, progress=check_time, **depth)

    def rolled_out(self, analysis: MatchAnalysis, options: dict[str, Any]) -> tuple[MatchAnalysis, list[str]]:
        """Also returns a warning if the time ran out."""
        left = max(self._limits.max_seconds - self._seconds_spent(), 0.001)
        seconds = min(options["seconds"] or left, left)
        began = time.monotonic()
        options = options | {"seconds": seconds}
        analysis = self._engine.analyse(analysis, **options)
        has_run_out = time.monotonic() - began >= seconds
        return analysis, ["the time ran out before the rollouts had finished"] if has_run_out else []

    def _seconds_spent(self) -> float:
        return time.monotonic() - self._began


def analysis_routes(engine: Engine, limits: Limits, searches: Searches, preset: str | None) -> APIRouter:
    router = APIRouter()

    @router.post("/analyse", response_model=responses.Analysis, responses={200: _OR_PAGE}, openapi_extra=_FILE_BODY)
    async def analyse(request: Request, asked: Annotated[AnalysisOptions, Query()]) -> Response:
        """Analyse the match whose file is the body."""
        if asked.stored and (asked.plies is not None or asked.level):
            raise NardyError("a stored analysis is taken as it is, so it cannot go with plies or a level")
        depth = searches.depth(asked.plies, asked.level)
        rollouts = _rollout_options(limits, asked)
        say = language_of(request.headers)
        data = await request.body()

        def work() -> Response:
            engine.analyse(Match(), **rollouts)  # An empty match has bad options refused before any search.
            analyst = _Analyst(engine, limits)
            record = _record_in(data, asked, preset)
            analysis = (record.is_analysed_by_nardy and record.analysis) or analyst.searched(record.match, depth)
            warnings = list(record.warnings)
            if asked.rollout_over is not None:
                analysis, unfinished = analyst.rolled_out(analysis, rollouts)
                warnings += unfinished
            if asked.format == "html":
                return HTMLResponse(report_html([analysis], say, warnings=warnings), headers=language_headers(say))
            body = {**documents.plain(analysis), "warnings": [say.message(warning) for warning in warnings]}
            return AsciiResponse(body, headers=language_headers(say))

        return await searches.analysis(work)

    return router
