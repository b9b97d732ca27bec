"""The HTTP application: its routes, and what stands in front of them."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from fastapi import Depends, FastAPI, Request
from fastapi.middleware.cors import CORSMiddleware
from fastapi.security import HTTPBearer

from nardy import Engine, NardyError, Rules, StartPosition, __version__
from nardy._support.checks import quoted
from nardy.server import responses
from nardy.server.analyses import analysis_routes
from nardy.server.folder import ServerFolder
from nardy.server.game import game_routes
from nardy.server.gate import Gate
from nardy.server.job_runner import JobRunner
from nardy.server.jobs import JobQueue
from nardy.server.limits import Limits
from nardy.server.monitoring import Metrics, Monitor, health_routes, metrics_routes
from nardy.server.pages import page_routes
from nardy.server.positions import position_routes
from nardy.server.refusals import answer_refusals
from nardy.server.rollouts import rollout_routes
from nardy.server.searches import Searches
from nardy.server.sites import Sites

# The gate checks the token. This only declares it in the OpenAPI document.
_BEARER = Depends(HTTPBearer(auto_error=False, description="Needed if the server was started with a token."))


async def _has_no_query(request: Request) -> None:
    """An option in the address, where the route takes a body, would be silently ignored."""
    if request.method == "POST" and request.query_params:
        name = next(iter(request.query_params))
        raise NardyError(f"this route takes its options in the body, and {quoted(name)} is in the address", name=name)


def create_app(
    engine: Engine,
    limits: Limits,
    token: str | None = None,
    origins: Sequence[str] = (),
    loopback_name: str | None = None,
    preset: str | None = None,
    start: StartPosition = "standard",
    *,
    folder: ServerFolder | None = None,
    access_log: bool = False,
) -> FastAPI:
    """Pages from `origins` may call it. `loopback_name` is its host, if it listens on loopback alone.

    `preset` and `start` name the rules for requests that name none. Without a `folder`, nothing outlasts the process.
    """
    rules = replace(Rules.named(preset or "standard"), start=start)
    sites = Sites(origins, loopback_name)
    queue = JobQueue(folder or ServerFolder.temporary(), limits)
    runner = JobRunner(engine, queue)
    searches = Searches(limits, engine.threads)
    metrics = Metrics(queue)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        queue.forget_old()
        runner.start()
        yield
        await asyncio.to_thread(runner.stop)

    # FastAPI's documentation pages load scripts from elsewhere, so only the OpenAPI document is served.
    app = FastAPI(title="nardy", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan)
    answer_refusals(app)
    app.add_middleware(Gate, max_body=limits.max_body, token=token, sites=sites)
    if origins:  # outside the gate, as a preflight has no token and a page must be able to read a refusal
        app.add_middleware(
            CORSMiddleware,
            allow_origins=sites.origins,
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["Authorization"],
            expose_headers=["Location", "Retry-After"],
        )
    app.add_middleware(Monitor, metrics=metrics, access_log=access_log)

    refusals = responses.refusals(400, 401, 403, 413, 422, 503)
    app.include_router(health_routes(engine, limits, searches, queue, bool(token)), prefix="/v1")
    for routes in (
        game_routes(engine, searches, rules, queue.folder),
        position_routes(engine, searches, rules),
        rollout_routes(engine, limits, searches, queue, runner, rules),
    ):
        app.include_router(routes, prefix="/v1", responses=refusals, dependencies=[_BEARER, Depends(_has_no_query)])
    analyses = analysis_routes(engine, limits, searches, preset)
    app.include_router(analyses, prefix="/v1", responses=refusals, dependencies=[_BEARER])
    app.include_router(metrics_routes(metrics), responses=responses.refusals(401, 403), dependencies=[_BEARER])
    app.include_router(page_routes(preset or "standard", start))
    return app
