"""The routes that start, poll and cancel rollouts."""

from collections.abc import Callable
from functools import partial
from threading import Event
from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from nardy import DEFAULT_TRIALS, Engine, NardyError, RolloutOptions, Rules, Situation, rollout_options
from nardy.reports import documents
from nardy.server.limits import Limits
from nardy.server.queue import RolloutQueue, Ticket
from nardy.server.requests import RolloutRequest
from nardy.server.responses import Job, refusals


def _within(limits: Limits, request: RolloutRequest) -> tuple[int, RolloutOptions]:
    """The trials and the checked options. Every rollout has an end, whatever was asked."""
    given = request.model_dump(include=set(RolloutOptions.__annotations__))
    options = rollout_options(**given | {"seconds": request.seconds or limits.max_seconds})
    limits.check("plies", max(request.plies, request.cube_plies or 0), limits.max_plies)
    limits.check("trials", request.trials or 0, limits.max_trials)
    limits.check("seconds", request.seconds or 0, limits.max_seconds)
    open_ended = request.seconds or request.target_error
    return request.trials or (limits.max_trials if open_ended else min(DEFAULT_TRIALS, limits.max_trials)), options


def _call_for(engine: Engine, request: RolloutRequest, situation: Situation) -> Callable[..., object]:
    """The engine's call that the request asks for. What the engine would refuse is refused now, before it is queued."""
    if request.cube:
        if request.plays:
            raise NardyError("a rollout of the cube action takes no plays")
        cancelled = Event()
        cancelled.set()
        engine.rollout_cube(situation, cubeful=request.cubeful, cancel=cancelled, device="cpu")
        return partial(engine.rollout_cube, situation)
    if situation.dice is None and not request.plays:
        return partial(engine.rollout, situation)
    plays = [situation.parse_play(text) for text in request.plays] if request.plays else None
    return partial(engine.rollout_plays, situation, request.top, plays=plays, drop_beaten=request.drop_beaten)


def rollout_routes(engine: Engine, limits: Limits, queue: RolloutQueue, rules: Rules) -> APIRouter:
    router = APIRouter(prefix="/rollouts")

    @router.post("", status_code=202, response_model=Job, responses=refusals(429))
    async def start_rollout(request: RolloutRequest) -> JSONResponse:
        """Queue a rollout: of the cube action, of the plays of the dice, or else of the position."""
        situation = request.situation(rules)
        trials, options = _within(limits, request)
        roll_out = _call_for(engine, request, situation)

        def work(ticket: Ticket) -> None:
            def progress(result: Any) -> None:
                ticket.result = documents.rollout_with_options(situation, result, options)

            roll_out(trials=trials, progress=progress, **options | {"cancel": ticket.cancel})

        ticket = queue.start(work)
        return JSONResponse(ticket.document(), 202, {"Location": f"/v1/rollouts/{ticket.id}"})

    @router.get("/{job}", response_model=Job, responses=refusals(404))
    async def poll_rollout(job: str) -> JSONResponse:
        """The state (queued, running, finished, cancelled or failed) and the result so far."""
        return JSONResponse(queue.find(job).document())

    @router.delete("/{job}", response_model=Job, responses=refusals(404))
    async def cancel_rollout(job: str) -> JSONResponse:
        """Stop a rollout. Its result so far can still be polled."""
        return JSONResponse(queue.cancel(job).document())

    return router
