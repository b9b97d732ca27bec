"""How `nardy rollout` prints results: as tables, JSON or CSV."""

import json
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from nardy import _core
from nardy._support.text import one_line
from nardy.board.situation import NO_CUBE, Situation
from nardy.cli import common, tables
from nardy.reports import documents
from nardy.rollouts.options import RolloutOptions
from nardy.rollouts.results import AnyRollout, BatchRow, frozen, leader_of, rows_of
from nardy.rollouts.saved import SavedRollout

_CSV_COLUMNS = (
    "line", "id", "xgid", "play", "equity", "standard_error", "difference", "difference_error", "no_double",
    "double_take", "action", "win", "win_gammon", "win_backgammon", "lose_gammon", "lose_backgammon", "trials", "seed",
    "status", "error", "cut_trials", "decided", "double_take_win", "double_take_win_gammon",
    "double_take_win_backgammon", "double_take_lose_gammon", "double_take_lose_backgammon",
)  # fmt: skip


def print_situation(situation: Situation) -> None:
    print(f"{situation}\n{situation.xgid}\n", flush=True)


def print_table(result: AnyRollout, options: RolloutOptions, seconds: float | None = None) -> None:
    common.console().print(tables.rollout_table(result))
    leader = leader_of(result)
    ending = leader.status if seconds is None else f"{leader.status}, {seconds:.1f} s"
    meaning = "± is a 95% interval" if math.isfinite(leader.standard_error) else "That is too few for an interval"
    print(f"\n{leader.trials:,} trials, seed {leader.seed} ({ending}). {meaning}.\n{_method(options)}.")
    if cut := sum(row.cut_trials for row in rows_of(result)):
        print(f"{cut:,} trials were cut at {_core.LONGEST_TRIAL:,} turns, and were scored by the evaluator.")


def _method(options: RolloutOptions) -> str:
    parts = [
        f"{options['plies']}-ply",
        f"cubeful with {options['cube_plies']}-ply cube" if options["cubeful"] else "cubeless",
        "variance reduction" if options["variance_reduction"] else "",
        "" if options["stop_at_database"] else "bear-offs played out",
        f"truncated after {options['truncate']} turns" if options["truncate"] else "",
        "as a game's first turn" if options["opening"] else "",
    ]
    return ", ".join(filter(None, parts))


def print_document(situation: Situation, result: AnyRollout, options: RolloutOptions) -> None:
    common.print_json(documents.rollout_with_options(situation, result, options))


def print_csv(situation: Situation, result: AnyRollout) -> None:
    common.print_csv_row(_CSV_COLUMNS)
    _print_csv_rows(BatchRow(1, situation.xgid, situation, frozen(result)))


def print_folder(rollouts: Sequence[SavedRollout], *, as_json: bool, as_csv: bool) -> None:
    if as_csv:
        common.print_csv_row([*_CSV_COLUMNS, "file"])
    for place, saved in enumerate(rollouts, 1):
        situation, name = saved.situation, {"file": str(saved.path)}
        if as_csv:
            _print_csv_rows(BatchRow(place, situation.xgid, situation, frozen(saved.result), columns=name))
        elif as_json:
            print(json.dumps(name | documents.rollout_with_options(situation, saved.result, saved.options)))
        else:
            print(one_line(str(saved.path)))
            print_situation(situation)
            print_table(saved.result, saved.options)
            print()


def print_rows(rows: Iterable[BatchRow], source: Path, headings: Sequence[str], *, as_csv: bool) -> bool:
    """`headings` are those of the source's other columns. Returns whether any row failed."""
    failed = has_warned = False
    if as_csv:
        common.print_csv_row(
            [*_CSV_COLUMNS, *(f"source {each}" if each in _CSV_COLUMNS else each for each in headings)]
        )
    for row in rows:
        if as_csv:
            _print_csv_rows(row)
        else:
            print(json.dumps(_row_document(row)), flush=True)
        if row.error:
            failed = True
            common.complain(f"{source}, line {row.line}: {row.error}")
        elif row.situation and row.situation.rules.max_cube == 1 and not has_warned:
            has_warned = True
            common.complain(f"warning: {source}, line {row.line} and any like it: {NO_CUBE}")
    return failed


def _row_document(row: BatchRow) -> documents.Document:
    found = documents.rollout(row.situation, row.result) if row.situation and row.result else {}
    optional = {"error": row.error, "columns": row.columns}
    return {"line": row.line, "id": row.id, **found} | {name: value for name, value in optional.items() if value}


def _print_csv_rows(row: BatchRow) -> None:
    document = _row_document(row)
    for play in document.get("plays", [{}]):
        fields = document | play
        fields |= fields.get("probabilities", {})
        fields |= {f"double_take_{name}": value for name, value in fields.get("double_take_probabilities", {}).items()}
        common.print_csv_row([*map(fields.get, _CSV_COLUMNS), *row.columns.values()])
