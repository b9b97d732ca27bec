"""The routes that start, poll and cancel rollouts."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from nardy.engine import Engine
from nardy.errors import NardyError
from nardy.formats import documents
from nardy.rollouts.options import DEFAULT_TRIALS, Plan, RolloutOptions
from nardy.server.jobs import Job, Jobs
from nardy.server.limits import Limits
from nardy.server.requests import RolloutRequest, dice_of


def _within(limits: Limits, request: RolloutRequest) -> tuple[int, RolloutOptions]:
    limits.check("plies", max(request.plies, request.cube_plies or 0), limits.max_plies)
    limits.check("trials", request.trials or 0, limits.max_trials)
    limits.check("seconds", request.seconds or 0, limits.max_seconds)
    open_ended = request.seconds or request.target_error
    trials = request.trials or (limits.max_trials if open_ended else min(DEFAULT_TRIALS, limits.max_trials))
    options: Any = request.model_dump(include=set(RolloutOptions.__annotations__))
    options["seconds"] = request.seconds or limits.max_seconds
    Plan.of(trials, options)
    return trials, options


def rollout_routes(engine: Engine, limits: Limits, jobs: Jobs) -> APIRouter:
    router = APIRouter(prefix="/v1/rollouts")

    @router.post("", status_code=202)
    async def start_rollout(request: RolloutRequest) -> JSONResponse:
        """Queue a rollout: of the cube action, of the plays of the dice, or else of the position."""
        situation = request.situation()
        trials, options = _within(limits, request)
        if request.cube and (request.plays or not (situation.may_double and request.cubeful)):
            raise NardyError("the cube action needs a cube that is available, a cubeful rollout and no plays")
        plays = [
            situation.position.parse_play(text, dice_of(situation), situation.rules) for text in request.plays or ()
        ]

        def work(job: Job) -> None:
            def progress(result: Any) -> None:
                job.result = documents.rollout(situation, result)

            options["cancel"] = job.cancel
            if request.cube:
                engine.rollout_cube(situation, trials, progress=progress, **options)
            elif situation.dice:
                engine.rollout_plays(
                    situation,
                    request.top,
                    plays=plays or None,
                    trials=trials,
                    drop_beaten=request.drop_beaten,
                    progress=progress,
                    **options,
                )
            else:
                engine.rollout(situation, trials, progress=progress, **options)

        job = jobs.start(work)
        return JSONResponse(job.document(), 202, {"Location": f"/v1/rollouts/{job.id}"})

    @router.get("/{job}")
    async def poll_rollout(job: str) -> JSONResponse:
        """The state (queued, running, finished, cancelled or failed) and the result so far."""
        return JSONResponse(jobs.find(job).document())

    @router.delete("/{job}")
    async def cancel_rollout(job: str) -> JSONResponse:
        """Stop a rollout. Its result so far can still be polled."""
        return JSONResponse(jobs.cancel(job).document())

    return router
