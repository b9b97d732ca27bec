"""What rollouts report. Intervals are 95% ones. With no trials a mean is NaN, and with one its error is infinite."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from nardy._support.language import ENGLISH
from nardy._support.text import html_table
from nardy._values import Value
from nardy.board.cube import CubeAction
from nardy.board.position import Play
from nardy.board.situation import Situation
from nardy.search.cells import Cells, Tabled, cube_cells, cube_verdict, percents
from nardy.search.evaluation import Probabilities

Status = Literal["running", "finished", "precise", "out of time", "cancelled", "beaten", "failed"]
NO_TRIALS = "No trial has finished."


def margin(standard_error: float) -> float:
    """Half the width of an interval."""
    return 1.96 * standard_error


def spread(standard_error: float, digits: int = 4) -> str:
    return f"±{margin(standard_error):.{digits}f}" if math.isfinite(standard_error) else "±?"


def interval(mean: float, standard_error: float) -> tuple[float, float]:
    return mean - margin(standard_error), mean + margin(standard_error)


@dataclass(frozen=True)
class RolloutResult(Value):
    probabilities: Probabilities
    equity: float
    cubeless_equity: float
    match_winning_chance: float | None
    standard_error: float
    interval: tuple[float, float]
    probability_errors: Probabilities
    """The standard error of each probability."""
    trials: int
    cut_trials: int = field(kw_only=True)
    """How many trials had not ended after 2,000 turns, and were scored by the evaluator."""
    seed: int
    status: Status
    """Why it got no more trials."""


@dataclass(frozen=True)
class PlayRollout(RolloutResult):
    """One candidate, for the player who makes it."""

    play: Play
    difference: float
    """Its equity less the best play's, over the trials that they shared."""
    difference_error: float
    difference_interval: tuple[float, float]


class PlayRollouts(Tabled[PlayRollout]):
    def _repr_html_(self) -> str:
        return html_table(play_rollout_cells(self))


def play_rollout_cells(plays: Sequence[PlayRollout]) -> Cells:
    rows = [["", "Play", "Equity", "", "Loss", "", "Win", "G", "Lose G", "Trials"]]
    for rank, row in enumerate(plays, 1):
        win, gammon, _, _, lose_gammon, _ = percents(row.probabilities)
        loss = [f"{row.difference:+.4f}", spread(row.difference_error)] if rank > 1 else ["", ""]
        play, equity = ENGLISH.play(str(row.play)), [f"{row.equity:+.4f}", spread(row.standard_error)]
        rows.append([str(rank), play, *equity, *loss, win, gammon, lose_gammon, f"{row.trials:,}"])
    return rows


@dataclass(frozen=True)
class CubeRollout(RolloutResult):
    """`equity` is that of the right action.

    `probabilities` are those of no double, where a later pass may end a trial early and leave its chances to the
    evaluator. After double/take more games are played to their end, so `double_take_probabilities` are often truer.
    """

    no_double: float
    double_take: float
    double_pass: float
    action: CubeAction | None
    """The action that is ahead so far; None with no trials."""
    no_double_error: float
    double_take_error: float
    difference: float
    """Double/take less no double."""
    difference_error: float
    difference_interval: tuple[float, float]
    double_take_probabilities: Probabilities
    double_take_probability_errors: Probabilities
    decided: bool = field(init=False)
    """Whether the 95% intervals leave no doubt about `action`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "decided", self.action is not None and not self._is_close())

    def _is_close(self) -> bool:
        """Whether an interval reaches a point at which the doubler's or the taker's choice would change."""
        doubling = (
            (self.difference, self.difference_error)
            if self.double_take < self.double_pass
            else (self.no_double - self.double_pass, self.no_double_error)
        )
        beavers = self.action is not None and self.action.answer == "beaver"
        answering = (self.double_take - (0 if beavers else self.double_pass), self.double_take_error)
        return any(abs(gap) < margin(error) for gap, error in (doubling, answering))

    def _repr_html_(self) -> str:
        return html_table(cube_rollout_cells(self), cube_rollout_verdict(self))


def cube_rollout_verdict(cube: CubeRollout) -> str:
    if cube.action is None:
        return NO_TRIALS
    if cube.decided:
        return cube_verdict(cube.action, ENGLISH)
    return f"The action is undecided: {cube.action} is ahead, but by less than the errors. More trials will tell."


def cube_rollout_cells(cube: CubeRollout) -> Cells:
    equities = (cube.no_double, cube.double_take, cube.double_pass)
    rows = cube_cells("", equities, cube.equity, cube.action or CubeAction.NO_DOUBLE, 4, ENGLISH)
    spreads = ("", spread(cube.no_double_error), spread(cube.double_take_error), "")
    return [[*row[:2], each, *row[2:]] for row, each in zip(rows, spreads, strict=False)]


AnyRollout = RolloutResult | Sequence[PlayRollout]


def rows_of(result: AnyRollout) -> Sequence[RolloutResult]:
    return [result] if isinstance(result, RolloutResult) else result


def leader_of(result: AnyRollout) -> RolloutResult:
    return rows_of(result)[0]


def frozen(result: AnyRollout) -> RolloutResult | tuple[PlayRollout, ...]:
    return result if isinstance(result, RolloutResult) else tuple(result)


@dataclass(frozen=True)
class BatchRow(Value):
    """One of many situations, with its result or the cause of its failure; or both, if it failed midway."""

    line: int
    """Its line in the file, or its place among the situations, counting from 1."""
    id: str
    situation: Situation | None = None
    result: RolloutResult | tuple[PlayRollout, ...] | None = None
    error: str | None = None
    columns: dict[str, str] = field(default_factory=dict, hash=False)
    """The other cells of its row in a table, by their headings."""
