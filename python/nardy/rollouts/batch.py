"""Rollouts of many situations, one after another."""

import os
from collections.abc import Iterable, Iterator
from hashlib import sha256

from nardy import _checks, _core
from nardy._files import PathLike, make_folder
from nardy.engine import Engine
from nardy.errors import NardyError
from nardy.formats.id_list import read_ids
from nardy.rollouts.options import Plan, RolloutOptions
from nardy.rollouts.results import BatchRow, PlayRollout, RolloutResult
from nardy.rules import STANDARD, Rules
from nardy.situation import Situation, SituationLike, as_situation


def roll_out_many(
    engine: Engine,
    situations: Iterable[SituationLike] | PathLike,
    trials: int | None,
    options: RolloutOptions,
    *,
    top: int,
    cube: bool,
    rules: Rules = STANDARD,
    drop_beaten: bool = True,
) -> Iterator[BatchRow]:
    """Checks what concerns the whole batch at once, and leaves the rollouts until their rows are asked for."""
    plan = Plan.of(trials, options)
    _checks.whole_number("top", top, 1, _core.MOST_CANDIDATES)
    numbered = read_ids(situations) if isinstance(situations, str | os.PathLike) else enumerate(situations, 1)
    if plan.checkpoint:
        make_folder(plan.checkpoint)

    def roll_out(situation: Situation) -> RolloutResult | tuple[PlayRollout, ...]:
        own = options.copy()
        if plan.checkpoint:
            own["checkpoint"] = plan.checkpoint / f"{sha256(situation.xgid.encode()).hexdigest()[:20]}.json"
        if cube:
            return engine.rollout_cube(situation, trials, **own)
        if situation.dice:
            return tuple(engine.rollout_plays(situation, top, trials=trials, drop_beaten=drop_beaten, **own))
        return engine.rollout(situation, trials, **own)

    def rows() -> Iterator[BatchRow]:
        for line, item in numbered:
            if plan.cancel is not None and plan.cancel.is_set():
                return
            name = (
                as_situation(item).xgid if not isinstance(item, str) and isinstance(item, SituationLike) else str(item)
            )
            try:
                situation = Situation.parse(item, rules) if isinstance(item, str) else as_situation(item)
                row = BatchRow(line, name, situation, roll_out(situation))
            except NardyError as error:
                row = BatchRow(line, name, error=str(error))
            yield row

    return rows()
