"""Runs what `nardy rollout` was asked for, on this machine or a cluster, and prints it."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event
from typing import Any

import typer

from nardy import _core
from nardy._support import checks
from nardy._support.files import write_atomically
from nardy.board.rules import Rules
from nardy.board.situation import Situation
from nardy.cli import common, rollout_output
from nardy.cli.rollout_monitor import Monitor
from nardy.engine import searcher_of
from nardy.errors import NardyError
from nardy.rollouts import batch, checkpoint
from nardy.rollouts.options import Plan, RolloutOptions, options_of
from nardy.rollouts.questions import Asking, Question, roll_out
from nardy.rollouts.results import AnyRollout, leader_of
from nardy.rollouts.resuming import OTHER_PLAY
from nardy.rollouts.saved import checkpoints_in, saved_rollout
from nardy.search.searcher import Searcher


@dataclass(frozen=True)
class Run:
    threads: int | None
    network: str | None
    table: Path | None
    device: common.Device
    scheduler: str | None
    plot: Path | None
    as_json: bool
    as_csv: bool

    def searcher(self, *, is_resuming: bool) -> Searcher:
        """A checkpoint may name a network that is no longer shipped, and it opens without one."""
        name = self.network
        is_retired = is_resuming and name is not None and name not in _core.NETWORKS and not os.path.lexists(name)
        # With a cluster, only its workers need a GPU.
        device = common.Device.CPU if self.scheduler else self.device
        searcher = searcher_of(common.make_engine(self.threads, None if is_retired else name, self.table, device))
        return replace(searcher, network=name if is_retired else searcher.network, device=self.device.value)

    def show(self, stored: checkpoint.Checkpoint) -> None:
        saved = saved_rollout(stored)
        self._print_situation(saved.situation)
        self._print_result(saved.situation, saved.result, saved.options)

    def show_folder(self, folder: Path) -> None:
        """A damaged file does not hide the others."""
        rollouts, paths = [], checkpoints_in(folder)
        for path in paths:
            try:
                rollouts.append(saved_rollout(checkpoint.load(path)))
            except NardyError as error:
                common.complain(str(error))
        rollout_output.print_folder(rollouts, as_json=self.as_json, as_csv=self.as_csv)
        if len(rollouts) < len(paths):
            raise typer.Exit(2)

    def roll_out(self, searcher: Searcher, question: Question, plan: Plan) -> None:
        """Whatever ends a rollout, the result so far is printed."""
        failure = None
        with self._running(plan) as own_plan:
            self._print_situation(question.situation)
            try:
                with Monitor(own_plan) as monitor:
                    result = roll_out(searcher, question, own_plan, monitor)
            except NardyError as error:
                if "result" not in error.fields:
                    raise
                result, failure = error.fields["result"], error
            options = options_of(plan.settings, leader_of(result).seed)
            self._print_result(question.situation, result, options, monitor.seconds)
            if self.plot and (failure is None or failure.reason != OTHER_PLAY):
                write_atomically(self.plot, monitor.convergence.svg(question.situation.xgid).encode())
            if failure:
                raise failure

    def roll_out_list(self, searcher: Searcher, source: Path, asking: Asking, plan: Plan, rules: Rules) -> None:
        with self._running(plan) as own_plan:
            headings, entries = batch.table_in(source)
            rows = batch.roll_out_many(searcher, entries, asking, own_plan, rules)
            failed = rollout_output.print_rows(rows, source, headings, as_csv=self.as_csv)
        if failed:
            raise typer.Exit(2)

    @contextmanager
    def _running(self, plan: Plan) -> Iterator[Plan]:
        """Gives the plan its cluster, and lets Ctrl-C stop it."""
        cancel = Event()
        with ExitStack() as stack:
            executor = stack.enter_context(_dask_client(self.scheduler)) if self.scheduler else None
            stack.enter_context(common.ctrl_c_sets(cancel))
            yield replace(plan, executor=executor, cancel=cancel)
        if cancel.is_set():
            raise typer.Exit(common.INTERRUPTED)

    def _print_situation(self, situation: Situation) -> None:
        if not (self.as_json or self.as_csv):
            rollout_output.print_situation(situation)

    def _print_result(
        self, situation: Situation, result: AnyRollout, options: RolloutOptions, seconds: float | None = None
    ) -> None:
        if self.as_json:
            rollout_output.print_document(situation, result, options)
        elif self.as_csv:
            rollout_output.print_csv(situation, result)
        else:
            rollout_output.print_table(result, options, seconds)
        sys.stdout.flush()


def _dask_client(address: str) -> Any:
    with checks.needs_extra("dask"):
        from distributed import Client
    for name in ("distributed.client", "tornado.application"):  # our own error says when the scheduler is lost
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NardyError(f"cannot reach a Dask scheduler at {address}: {error}") from error
