"""The routes that start, poll, extend and cancel rollouts."""

from dataclasses import asdict
from threading import Event
from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import Response

from nardy import (
    DEFAULT_TRIALS,
    Engine,
    NardyError,
    Rules,
    SavedRollout,
    Situation,
    TrialOptions,
    read_rollout,
    rollout_options,
)
from nardy.reports import documents
from nardy.server import responses
from nardy.server.job_runner import JobRunner
from nardy.server.jobs import Goal, Job, JobQueue, Question
from nardy.server.limits import Limits
from nardy.server.refusals import AsciiResponse, language_headers, language_of
from nardy.server.requests import GoalRequest, RolloutRequest
from nardy.server.searches import Searches


def _goal(limits: Limits, request: GoalRequest) -> Goal:
    """Every rollout has an end, whatever was asked."""
    limits.check_rollout(request.trials, request.seconds)
    rollout_options(seconds=request.seconds, target_error=request.target_error)
    is_open_ended = request.seconds or request.target_error
    trials = request.trials or (limits.max_trials if is_open_ended else min(DEFAULT_TRIALS, limits.max_trials))
    return Goal(trials=trials, seconds=request.seconds or limits.max_seconds, target_error=request.target_error)


def _kind(engine: Engine, request: RolloutRequest, situation: Situation) -> Literal["position", "plays", "cube"]:
    if not request.cube:
        return "position" if situation.dice is None and not request.plays else "plays"
    if request.plays:
        raise NardyError("a rollout of the cube action takes no plays")
    # This plays no trial, but raises if the player may not double.
    cancelled = Event()
    cancelled.set()
    engine.rollout_cube(situation, cubeful=request.cubeful, cancel=cancelled, device="cpu")
    return "cube"


def _question(engine: Engine, limits: Limits, request: RolloutRequest, situation: Situation) -> Question:
    """What the engine would refuse is refused now, before it is queued."""
    options = request.model_dump(include=set(TrialOptions.__annotations__))
    rollout_options(**options)
    limits.check("plies", max(request.plies, request.cube_plies or 0), limits.max_plies)
    return Question(
        xgid=situation.xgid,
        rules=asdict(situation.rules),
        kind=_kind(engine, request, situation),
        top=request.top,
        plays=[str(situation.parse_play(text)) for text in request.plays] if request.plays else None,
        drop_beaten=request.drop_beaten,
        options=options,
    )


def _outcome(queue: JobQueue, job: Job) -> tuple[documents.Document | None, str | None]:
    """Returns the result and any error. The result is what the job's checkpoint holds, so any worker can give it."""
    checkpoint = queue.checkpoint_of(job)
    if not checkpoint.exists():
        return None, job.error
    try:
        saved = read_rollout(checkpoint)
    except NardyError as error:
        # Windows cannot read a file at the instant that a running job replaces it.
        return None, None if job.is_open else job.error or queue.cause_for_client(job, error)
    assert isinstance(saved, SavedRollout), "only a folder gives a list"
    result = documents.rollout_with_options(saved.situation, saved.result, saved.options)
    has_trials = any(row["trials"] for row in result.get("plays", [result]))
    return result if has_trials or not job.is_open else None, job.error


def rollout_routes(
    engine: Engine, limits: Limits, searches: Searches, queue: JobQueue, runner: JobRunner, rules: Rules
) -> APIRouter:
    router = APIRouter(prefix="/rollouts")

    def answer(job: Job, http: Request, status: int = 200) -> Response:
        say = language_of(http.headers)
        result, error = _outcome(queue, job)
        body = {"job": job.id, "state": job.state, "result": result, "error": error and say.message(error)}
        location = {"Location": f"/v1/rollouts/{job.id}"} if status == 202 else {}
        return AsciiResponse(body, status, location | language_headers(say))

    def queued(job: Job, http: Request) -> Response:
        runner.wake()
        return answer(job, http, 202)

    @router.post("", status_code=202, response_model=responses.Job, responses=responses.refusals(429))
    async def start_rollout(request: RolloutRequest, http: Request) -> Response:
        """Queue a rollout: of the cube action, of the plays of the dice, or else of the position."""

        def work() -> Response:
            question = _question(engine, limits, request, request.situation(rules))
            return queued(queue.add(question, _goal(limits, request)), http)

        return await searches.quick(work)

    @router.get("/{job}", response_model=responses.Job, responses=responses.refusals(404))
    async def poll_rollout(job: str, http: Request) -> Response:
        """The state (queued, running, finished, cancelled or failed) and the result so far."""
        return await searches.quick(lambda: answer(queue.find(job), http))

    @router.post(
        "/{job}/extend", status_code=202, response_model=responses.Job, responses=responses.refusals(404, 409, 429)
    )
    async def extend_rollout(job: str, request: GoalRequest, http: Request) -> Response:
        """Queue a rollout that has ended again. It keeps its trials, and goes on to `trials` in all."""
        return await searches.quick(lambda: queued(queue.extend(job, _goal(limits, request)), http))

    @router.delete("/{job}", response_model=responses.Job, responses=responses.refusals(404))
    async def cancel_rollout(job: str, http: Request) -> Response:
        """Stop a rollout. Its result so far can still be polled."""
        return await searches.quick(lambda: answer(queue.cancel(job), http))

    return router
