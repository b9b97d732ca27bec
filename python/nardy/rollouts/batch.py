"""Rollouts of many situations, one after another."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace

from nardy import _core
from nardy._support import checks
from nardy._support.files import PathLike, make_folder
from nardy.board.position import Position
from nardy.board.rules import STANDARD, Rules
from nardy.board.situation import Situation, SituationLike, as_situation
from nardy.errors import NardyError
from nardy.records.id_list import read_ids
from nardy.rollouts.checkpoint import digest
from nardy.rollouts.options import Plan
from nardy.rollouts.questions import Question, roll_out
from nardy.rollouts.results import BatchRow
from nardy.search.searcher import Searcher


def roll_out_many(
    searcher: Searcher,
    situations: Iterable[SituationLike] | PathLike,
    question: Question,
    plan: Plan,
    rules: Rules = STANDARD,
) -> Iterator[BatchRow]:
    """Checks what concerns the whole batch at once, and leaves the rollouts until their rows are asked for."""
    checks.whole_number("top", question.top, 1, _core.MOST_CANDIDATES)
    numbered = read_ids(situations) if isinstance(situations, str | os.PathLike) else enumerate(situations, 1)
    if plan.checkpoint:
        make_folder(plan.checkpoint)

    def plan_for(situation: Situation) -> Plan:
        name = f"{digest(situation.xgid)[:20]}.json"
        return replace(plan, checkpoint=plan.checkpoint / name) if plan.checkpoint else plan

    def rows() -> Iterator[BatchRow]:
        for line, item in numbered:
            if plan.cancel is not None and plan.cancel.is_set():
                return
            name = as_situation(item).xgid if isinstance(item, Situation | Position) else str(item)
            try:
                situation = as_situation(item, rules)
                row = BatchRow(line, name, situation, roll_out(searcher, situation, question, plan_for(situation)))
            except NardyError as error:
                row = BatchRow(line, name, error=str(error))
            yield row

    return rows()
