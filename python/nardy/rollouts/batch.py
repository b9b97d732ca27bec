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
from nardy._support.files import PathLike, as_path, has_content, make_folder
from nardy.board.position import Position
from nardy.board.rules import STANDARD, Rules
from nardy.board.situation import Situation, SituationLike, as_situation
from nardy.errors import NardyError
from nardy.records.id_list import IdTable, read_table
from nardy.rollouts import checkpoint
from nardy.rollouts.devices import check_device_can
from nardy.rollouts.options import Cancel, Plan
from nardy.rollouts.questions import Asking, Question, roll_out
from nardy.rollouts.ranges import LOST
from nardy.rollouts.results import BatchRow, frozen
from nardy.search.searcher import Searcher

# How many positions it takes to keep each busy.
_MOST_TOGETHER = {"cpu": 32, "cuda": 128}

# A situation, after its line or place and before the other cells of its row.
Item = tuple[int, SituationLike, dict[str, str]]


class _Stop:
    """Set by the caller's event, or when the rows are no longer wanted."""

    def __init__(self, cancel: Cancel | None) -> None:
        self._cancel, self.is_abandoned = cancel, False

    def is_set(self) -> bool:
        return self.is_abandoned or (self._cancel is not None and self._cancel.is_set())


def roll_out_many(
    searcher: Searcher, items: Iterable[Item], asking: Asking, plan: Plan, rules: Rules = STANDARD
) -> Iterator[BatchRow]:
    """Checks what concerns the whole batch at once, and leaves the rollouts until their rows are asked for."""
    checks.whole_number("top", asking.top, 1, _core.MOST_CANDIDATES)
    check_device_can(searcher, plan.settings)
    if plan.checkpoint:
        make_folder(plan.checkpoint)

    # A position that is listed twice has one checkpoint, so its rollouts take turns.
    turns: WeakValueDictionary[Path, RLock] = WeakValueDictionary()
    taking_turns = RLock()
    lost: dict[int, NardyError] = {}

    def row_of(item: Item, plan: Plan) -> BatchRow:
        line, given, columns = item
        name = as_situation(given).xgid if isinstance(given, Situation | Position) else str(given)
        try:
            situation = as_situation(given, rules)
            path = plan.checkpoint / f"{checkpoint.digest(situation.xgid)[:20]}.json" if plan.checkpoint else None
            with taking_turns:
                turn = turns.setdefault(path, RLock()) if path else nullcontext()
            with turn:
                result = roll_out(searcher, _own_question(asking, situation, path), replace(plan, checkpoint=path))
        except NardyError as error:
            if error.reason == LOST:
                lost[line] = error
            if "result" not in error.fields:
                return BatchRow(line, name, error=str(error), columns=columns)
            return BatchRow(line, name, situation, frozen(error.fields["result"]), str(error), columns)
        return BatchRow(line, name, situation, frozen(result), columns=columns)

    def rows() -> Iterator[BatchRow]:
        # With a time limit each position takes all that there is, and sharing would only cost it trials.
        if (searcher.device == "cuda" or plan.executor is not None) and not plan.seconds:
            found = _together(row_of, items, plan, _MOST_TOGETHER[searcher.device])
        else:
            found = (row_of(item, plan) for item in items)
        with closing(found):
            while not (plan.cancel is not None and plan.cancel.is_set()) and (row := next(found, None)):
                yield row
                if row.line in lost:
                    raise lost[row.line]

    return rows()


def table_in(path: Path) -> IdTable:
    """A checkpoint has an id in it too, and taken for a list it would silently be rolled out afresh."""
    if checkpoint.is_checkpoint(path):
        raise NardyError(f"{path} is a rollout's checkpoint, not a list of ids: open it with `nardy rollout {path}`")
    return read_table(path)


def items_of(situations: Iterable[SituationLike] | PathLike) -> Iterable[Item]:
    if isinstance(situations, str | os.PathLike):
        return table_in(as_path(situations)).entries
    if not isinstance(situations, Iterable):
        raise checks.refusal("situations", situations, "a file of ids, or an iterable of situations")
    return ((place, situation, {}) for place, situation in enumerate(situations, 1))


def _own_question(asking: Asking, situation: Situation, path: Path | None) -> Question:
    """A row with dice is past its cube action, so it asks for its plays, unless its checkpoint is of that action."""
    if asking.cube and situation.dice:
        is_saved_as_cube = path is not None and has_content(path) and checkpoint.load(path).state.job.kind == "cube"
        asking = asking._replace(cube=is_saved_as_cube)
    return asking.about(situation)


def _together(
    row_of: Callable[[Item, Plan], BatchRow], items: Iterable[Item], plan: Plan, most: int
) -> Generator[BatchRow, None, None]:
    """Each rollout has a thread, so that all wait for their trials at once. Rows come in order."""
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[BatchRow]] = deque()
    stop = _Stop(plan.cancel)
    with ThreadPoolExecutor(most) as pool:
        try:
            try:
                for item in items:
                    pending.append(pool.submit(row_of, item, replace(plan, cancel=stop)))
                    while pending and (len(pending) == most or pending[0].done()):
                        yield pending.popleft().result()
            except NardyError:  # a list that breaks off still gives the rows before that
                yield from (task.result() for task in pending)
                raise
            yield from (task.result() for task in pending)
        finally:
            stop.is_abandoned = True
