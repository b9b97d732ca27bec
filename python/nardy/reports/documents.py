"""Results as JSON, for the command line and the HTTP service. Keys are named as the Python attributes are."""

import math
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from nardy.board.position import Play, Position
from nardy.board.situation import Situation
from nardy.rollouts.results import AnyRollout, RolloutResult
from nardy.search.many import Columns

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
    if not isinstance(value, dict):  # what does not bear on equality, such as an analysis's match, is no result
        value = {each.name: getattr(value, each.name) for each in fields(value) if each.compare}
    return {name: plain(item) for name, item in value.items()}


def answer(situation: Situation, result: object) -> Document:
    return {"xgid": situation.xgid, **plain(result)}


def with_plays(situation: Situation, plays: Sequence[object]) -> Document:
    return {"xgid": situation.xgid, "dice": plain(situation.dice), "plays": plain(plays)}


def rows_of(columns: Columns) -> list[Document]:
    return [
        dict(zip(columns, row, strict=True)) for row in zip(*(each.tolist() for each in columns.values()), strict=True)
    ]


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
