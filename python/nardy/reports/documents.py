"""Results as JSON, for the command line and the HTTP service. Keys are named as the Python attributes are."""

import math
from collections.abc import Sequence
from typing import Any

from nardy.board.position import Play, Position
from nardy.board.situation import Situation
from nardy.rollouts.results import AnyRollout, RolloutResult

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
    fields = (
        value if isinstance(value, dict) else {field: getattr(value, field) for field in value.__dataclass_fields__}
    )
    return {name: plain(item) for name, item in fields.items()}


def answer(situation: Situation, result: object) -> Document:
    return {"xgid": situation.xgid, **plain(result)}


def with_plays(situation: Situation, plays: Sequence[object]) -> Document:
    return {"xgid": situation.xgid, "dice": plain(situation.dice), "plays": plain(plays)}


def legal_plays(situation: Situation, plays: list[Play]) -> Document:
    return with_plays(situation, [{"play": play, "steps": play.steps, "result": play.result} for play in plays])


def rollout(situation: Situation, result: AnyRollout) -> Document:
    return answer(situation, result) if isinstance(result, RolloutResult) else with_plays(situation, result)


def description(situation: Situation) -> Document:
    position = situation.position
    return {
        "xgid": situation.xgid,
        "gnubg_id": situation.gnubg_id,
        **plain(vars(situation)),
        "position": {name: plain(getattr(position, name)) for name in ("id", "mover", "opponent", "pips", "borne_off")},
    }
