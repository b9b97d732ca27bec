"""Results as JSON, for the command line and the HTTP service. Keys are named as the Python attributes are."""

import math
from typing import Any

from nardy.board.position import Play, Position
from nardy.board.situation import Situation
from nardy.rollouts.results import AnyRollout, RolloutResult
from nardy.search.evaluation import RankedPlay

Document = dict[str, Any]


def plain(value: Any) -> Any:
    """JSON values: a play is its notation, a situation its XGID, and a number that is not finite is null."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, str | Play):
        return str(value)
    if isinstance(value, Situation):
        return value.xgid
    if isinstance(value, Position):
        return value.id
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return _fields(value)


def _fields(value: Any) -> Document:
    return {name: plain(getattr(value, name)) for name in value.__dataclass_fields__}


def answer(situation: Situation, result: object) -> Document:
    return {"xgid": situation.xgid, **plain(result)}


def _with_plays(situation: Situation, plays: list[Document]) -> Document:
    return {"xgid": situation.xgid, "dice": plain(situation.dice), "plays": plays}


def legal_plays(situation: Situation, plays: list[Play]) -> Document:
    return _with_plays(
        situation, [{"play": str(play), "steps": plain(play.steps), "result": play.result.id} for play in plays]
    )


def ranked_plays(situation: Situation, plays: list[RankedPlay]) -> Document:
    return _with_plays(situation, plain(plays))


def rollout(situation: Situation, result: AnyRollout) -> Document:
    return answer(situation, result) if isinstance(result, RolloutResult) else _with_plays(situation, plain(result))


def description(situation: Situation) -> Document:
    position = situation.position
    return {
        "xgid": situation.xgid,
        "gnubg_id": situation.gnubg_id,
        **_fields(situation),
        "position": {name: plain(getattr(position, name)) for name in ("id", "mover", "opponent", "pips", "borne_off")},
    }
