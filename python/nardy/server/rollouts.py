"""The routes that start, poll and cancel rollouts."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from nardy.board.situation import dice_to_play
from nardy.engine import Engine, searcher_of
from nardy.errors import NardyError
from nardy.reports import documents
from nardy.rollouts.options import DEFAULT_TRIALS, Plan, RolloutOptions, options_of
from nardy.rollouts.questions import Asking, roll_out
from nardy.rollouts.results import AnyRollout, leader_of
from nardy.server.limits import Limits
from nardy.server.queue import RolloutQueue, Ticket
from nardy.server.requests import RolloutRequest
from nardy.server.responses import Job, refusals


def _within(limits: Limits, request: RolloutRequest) -> Plan:
    limits.check("plies", max(request.plies, request.cube_plies or 0), limits.max_plies)
    limits.check("trials", request.trials or 0, limits.max_trials)
    limits.check("seconds", request.seconds or 0, limits.max_seconds)
    open_ended = request.seconds or request.target_error
    trials = request.trials or (limits.max_trials if open_ended else min(DEFAULT_TRIALS, limits.max_trials))
    options: Any = request.model_dump(include=set(RolloutOptions.__annotations__))
    options["seconds"] = request.seconds or limits.max_seconds
    return Plan.of(trials, options)


def rollout_routes(engine: Engine, limits: Limits, queue: RolloutQueue) -> APIRouter:
    router = APIRouter(prefix="/rollouts")

    @router.post("", status_code=202, response_model=Job, responses=refusals(429))
    async def start_rollout(request: RolloutRequest) -> JSONResponse:
        """Queue a rollout: of the cube action, of the plays of the dice, or else of the position."""
        situation, plan = request.situation(), _within(limits, request)
        if request.cube and (request.plays or not (situation.may_double and request.cubeful)):
            raise NardyError("the cube action needs a cube that is available, a cubeful rollout and no plays")
        plays = [
            situation.position.parse_play(text, dice_to_play(situation), situation.rules)
            for text in request.plays or ()
        ]
        question = Asking(request.cube, request.top, plays or None, request.drop_beaten).about(situation)

        def work(ticket: Ticket) -> None:
            def progress(result: AnyRollout) -> None:
                options = options_of(plan.settings, leader_of(result).seed)
                ticket.result = documents.rollout_with_options(situation, result, options)

            roll_out(searcher_of(engine), question, replace(plan, cancel=ticket.cancel), progress)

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
