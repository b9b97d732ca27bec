"""Rollouts of many situations: one after another, or on a GPU or a cluster many at a time."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from threading import RLock
from weakref import WeakValueDictionary

from nardy import _core
from nardy._support import checks
from nardy._support.files import PathLike, make_folder
from nardy.board.position import Position
from nardy.board.rules import STANDARD, Rules
from nardy.board.situation import Situation, SituationLike, as_situation
from nardy.errors import NardyError
from nardy.records.id_list import read_ids
from nardy.rollouts.checkpoint import digest
from nardy.rollouts.devices import check_device_can
from nardy.rollouts.options import Cancel, Plan
from nardy.rollouts.questions import Question, roll_out
from nardy.rollouts.ranges import LOST
from nardy.rollouts.results import BatchRow
from nardy.search.searcher import Searcher

# How many positions it takes to keep each busy.
_MOST_TOGETHER = {"cpu": 32, "cuda": 128}

Numbered = tuple[int, SituationLike]


class _Stop:
    """Set by the caller's event, or when the rows are no longer wanted."""

    def __init__(self, cancel: Cancel | None) -> None:
        self._cancel, self.is_abandoned = cancel, False

    def is_set(self) -> bool:
        return self.is_abandoned or (self._cancel is not None and self._cancel.is_set())


def roll_out_many(
    searcher: Searcher,
    situations: Iterable[SituationLike] | PathLike,
    question: Question,
    plan: Plan,
    rules: Rules = STANDARD,
) -> Iterator[BatchRow]:
    """Checks what concerns the whole batch at once, and leaves the rollouts until their rows are asked for."""
    checks.whole_number("top", question.top, 1, _core.MOST_CANDIDATES)
    check_device_can(searcher, plan.settings)
    if not isinstance(situations, Iterable | os.PathLike):
        raise checks.refusal("situations", situations, "a file of ids, or an iterable of situations")
    numbered = read_ids(situations) if isinstance(situations, str | os.PathLike) else enumerate(situations, 1)
    if plan.checkpoint:
        make_folder(plan.checkpoint)

    # A position that is listed twice has one checkpoint, so its rollouts take turns.
    turns: WeakValueDictionary[Path, RLock] = WeakValueDictionary()
    asking = RLock()
    lost: list[NardyError] = []

    def row_of(line: int, item: SituationLike, plan: Plan) -> BatchRow:
        name = as_situation(item).xgid if isinstance(item, Situation | Position) else str(item)
        try:
            situation = as_situation(item, rules)
            path = plan.checkpoint / f"{digest(situation.xgid)[:20]}.json" if plan.checkpoint else None
            with asking:
                turn = turns.setdefault(path, RLock()) if path else nullcontext()
            with turn:
                return BatchRow(
                    line, name, situation, roll_out(searcher, situation, question, replace(plan, checkpoint=path))
                )
        except NardyError as error:
            if error.reason != LOST:
                return BatchRow(line, name, error=str(error))
            lost.append(error)
            so_far = error.fields["result"]
            return BatchRow(line, name, situation, tuple(so_far) if isinstance(so_far, list) else so_far, str(error))

    def rows() -> Iterator[BatchRow]:
        # With a time limit each position takes all that there is, and sharing would only cost it trials.
        if (searcher.device == "cuda" or plan.executor is not None) and not plan.seconds:
            found = _together(row_of, numbered, plan, _MOST_TOGETHER[searcher.device])
        else:
            found = (row_of(line, item, plan) for line, item in numbered)
        with closing(found):
            while not (plan.cancel is not None and plan.cancel.is_set()) and (row := next(found, None)):
                yield row
                if row.error and row.result:
                    raise lost[0]

    return rows()


def _together(
    row_of: Callable[[int, SituationLike, Plan], BatchRow], numbered: Iterable[Numbered], plan: Plan, most: int
) -> Generator[BatchRow, None, None]:
    """Each rollout has a thread, so that all wait for their trials at once. Rows come in order."""
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[BatchRow]] = deque()
    stop = _Stop(plan.cancel)
    with ThreadPoolExecutor(most) as pool:
        try:
            try:
                for line, item in numbered:
                    pending.append(pool.submit(row_of, line, item, replace(plan, cancel=stop)))
                    while pending and (len(pending) == most or pending[0].done()):
                        yield pending.popleft().result()
            except NardyError:  # a list that breaks off still gives the rows before that
                yield from (task.result() for task in pending)
                raise
            yield from (task.result() for task in pending)
        finally:
            stop.is_abandoned = True
