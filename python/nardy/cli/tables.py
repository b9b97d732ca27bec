"""Results as terminal tables."""

import math
from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from nardy._support.language import ENGLISH, Language
from nardy.rollouts.results import AnyRollout, CubeRollout, PlayRollout, RolloutResult, margin
from nardy.search.evaluation import CubeDecision, Probabilities, RankedPlay


def table(rows: Sequence[Sequence[str]], *, left: Sequence[int] = (0,), bold_row: int | None = None) -> Table:
    """The first row is the headings. Columns are set right, but for those in `left`."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column, heading in enumerate(rows[0]):
        grid.add_column(Text(heading), justify="left" if column in left else "right", overflow="fold")
    for index, row in enumerate(rows[1:]):
        grid.add_row(*map(Text, row), style="bold" if index == bold_row else None)
    return grid


def _chance_headings(say: Language) -> list[str]:
    return [say("Win"), say("G"), say("BG"), say("Lose"), say("G"), say("BG")]


def _percents(chances: Probabilities, digits: int = 1) -> list[str]:
    win, gammon, backgammon, *losses = chances
    return [f"{100 * chance:.{digits}f}" for chance in (win, gammon, backgammon, 1 - win, *losses)]


def _spread(standard_error: float, digits: int = 4) -> str:
    return f"±{margin(standard_error):.{digits}f}" if math.isfinite(standard_error) else "±?"


def plays_table(ranking: Sequence[RankedPlay], say: Language) -> RenderableType:
    if not ranking:
        return Text(say("The roll cannot be played."))
    rows = [["", say("Play"), say("Plies"), say("Equity"), say("Loss"), *_chance_headings(say)]]
    for rank, ranked in enumerate(ranking, 1):
        loss = f"{ranked.equity - ranking[0].equity:+.3f}" if rank > 1 else ""
        play, equity = say.play(str(ranked.play)), f"{ranked.equity:+.3f}"
        rows.append([str(rank), play, str(ranked.plies), equity, loss, *_percents(ranked.probabilities)])
    return table(rows, left=[1], bold_row=0)


def _chances(result: CubeDecision | RolloutResult, say: Language) -> list[RenderableType]:
    rows = [
        [*_chance_headings(say), say("Cubeless equity")],
        [*_percents(result.probabilities, 2), f"{result.cubeless_equity:+.4f}"],
    ]
    if isinstance(result, RolloutResult):
        errors = [_spread(100 * error, 2) for error in result.probability_errors]
        rows.append([*errors[:3], errors[0], *errors[3:], ""])
    if result.match_winning_chance is not None:
        rows[0].append(say("Match winning chance"))
        rows[1].append(f"{100 * result.match_winning_chance:.2f}")
    return [table(rows, left=[]), Text()]


def cube_table(cube: CubeDecision | CubeRollout, say: Language) -> RenderableType:
    verdict = Text(f"{say('Right action')}: {say.action(cube.action)}", style="bold")
    if cube.action == "cube not available":
        return Group(*_chances(cube, say), Text(f"{say('Equity')} {cube.equity:+.3f}"), verdict)
    digits = 4 if isinstance(cube, CubeRollout) else 3
    taken = "double/beaver" if cube.action.answer == "beaver" else "double/take"
    title = say("Cube action at {plies}-ply", plies=cube.plies) if isinstance(cube, CubeDecision) else ""
    rows = [[title, say("Equity"), say("Loss")]]
    for name, equity in (("no double", cube.no_double), (taken, cube.double_take), ("double/pass", cube.double_pass)):
        loss = f"{equity - cube.equity:+.{digits}f}" if equity != cube.equity else ""
        rows.append([say.action(name), f"{equity:+.{digits}f}", loss])
    notes = []
    if isinstance(cube, CubeRollout):
        spreads = ("", _spread(cube.no_double_error), _spread(cube.double_take_error), "")
        for row, spread in zip(rows, spreads, strict=True):
            row.insert(2, spread)
        notes.append(Text(f"{taken} less no double: {cube.difference:+.4f} {_spread(cube.difference_error)}"))
    return Group(*_chances(cube, say), table(rows), Text(), *notes, verdict)


def _play_rollouts(plays: Sequence[PlayRollout]) -> Table:
    rows = [["", "Play", "Equity", "", "Loss", "", "Win", "G", "Lose G", "Trials"]]
    for rank, row in enumerate(plays, 1):
        win, gammon, _, _, lose_gammon, _ = _percents(row.probabilities)
        loss = [f"{row.difference:+.4f}", _spread(row.difference_error)] if rank > 1 else ["", ""]
        play, equity = ENGLISH.play(str(row.play)), [f"{row.equity:+.4f}", _spread(row.standard_error)]
        rows.append([str(rank), play, *equity, *loss, win, gammon, lose_gammon, f"{row.trials:,}"])
    return table(rows, left=[1], bold_row=0)


def leader(result: AnyRollout) -> RolloutResult:
    return result if isinstance(result, RolloutResult) else result[0]


def rollout_table(result: AnyRollout) -> RenderableType:
    if leader(result).trials == 0:
        return Text("No trial has finished.")
    if isinstance(result, CubeRollout):
        return cube_table(result, ENGLISH)
    if isinstance(result, RolloutResult):
        error = result.standard_error
        equity = f"Equity {result.equity:+.4f} {_spread(error)} (standard error {error:.4f})"
        return Group(*_chances(result, ENGLISH), Text(equity, style="bold"))
    return _play_rollouts(result)
