"""What `nardy rollout` shows while it runs."""

import math
import sys
import time
from collections.abc import Iterator
from datetime import timedelta

from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from nardy.cli import common, tables
from nardy.reports.convergence import Convergence, Reading
from nardy.rollouts.options import Plan
from nardy.rollouts.results import AnyRollout, CubeRollout, RolloutResult, leader_of, rows_of


def _readings(result: AnyRollout) -> Iterator[tuple[str, Reading]]:
    if isinstance(result, CubeRollout):
        yield "no double", Reading(result.trials, result.no_double, result.no_double_error)
        yield "double/take", Reading(result.trials, result.double_take, result.double_take_error)
    elif isinstance(result, RolloutResult):
        yield "equity", Reading(result.trials, result.equity, result.standard_error)
    else:
        yield from ((str(row.play), Reading(row.trials, row.equity, row.standard_error)) for row in result)


def _least_trials(result: AnyRollout) -> int:
    """A new play has fewer than the others while it catches up."""
    return min(row.trials for row in rows_of(result) if row.status != "beaten")


def _error_to_reduce(result: AnyRollout) -> float:
    if isinstance(result, RolloutResult):
        return result.difference_error if isinstance(result, CubeRollout) else result.standard_error
    return max((row.difference_error for row in result[1:] if row.status != "beaten"), default=result[0].standard_error)


class Monitor:
    """A progress callback that keeps the chart and, on a terminal, shows the running result."""

    def __init__(self, plan: Plan) -> None:
        self.convergence = Convergence()
        self._plan, self._began = plan, time.monotonic()
        self._first: tuple[float, int] | None = None
        console = common.console(stderr=True)
        self._live = Live(console=console, transient=True, auto_refresh=False) if sys.stderr.isatty() else None
        self._shown_at = 0.0

    def __enter__(self) -> "Monitor":
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def __call__(self, result: AnyRollout) -> None:
        for name, reading in _readings(result):
            self.convergence.add(name, reading)
        elapsed, trials = self.seconds, _least_trials(result)
        self._first = self._first or (elapsed, trials)  # a resumed run did not begin at zero
        if self._live and elapsed - self._shown_at > 0.1 and trials > self._first[1]:
            self._shown_at = elapsed
            rate = (trials - self._first[1]) / (elapsed - self._first[0])
            left = self._seconds_left(result, rate)
            status = Text(f"{trials:,} trials, {rate:,.0f} a second, {timedelta(seconds=round(left))} left")
            bar = ProgressBar(total=trials + left * rate, completed=trials, width=60)
            self._live.update(Group(tables.rollout_table(result), Text(), bar, Text(), status), refresh=True)

    def _seconds_left(self, result: AnyRollout, rate: float) -> float:
        plan, trials = self._plan, _least_trials(result)
        goal = float(max(plan.trials, leader_of(result).trials))
        if plan.target_error:
            goal = min(goal, trials * min(_error_to_reduce(result) / plan.target_error, 1e6) ** 2)
        return max(0.0, min((goal - trials) / rate, (plan.seconds or math.inf) - self.seconds, 1e8))
