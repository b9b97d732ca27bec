"""How `nardy rollout` prints results: as tables, JSON or CSV."""

import json
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from nardy import (
    LONGEST_TRIAL,
    BatchRow,
    PlayRollout,
    RolloutResult,
    SavedRollout,
    Situation,
    TrialOptions,
    rollout_options,
)
from nardy._support.language import Language
from nardy._support.text import one_line
from nardy.cli import common, speech
from nardy.reports import boards, documents, terminal

_CSV_COLUMNS = (
    "line", "id", "xgid", "play", "equity", "standard_error", "difference", "difference_error", "no_double",
    "double_take", "action", "win", "win_gammon", "win_backgammon", "lose_gammon", "lose_backgammon", "trials", "seed",
    "status", "error", "cut_trials", "decided", "double_take_win", "double_take_win_gammon",
    "double_take_win_backgammon", "double_take_lose_gammon", "double_take_lose_backgammon",
)  # fmt: skip


AnyResult = RolloutResult | Sequence[PlayRollout]


def rows_of(result: AnyResult) -> Sequence[RolloutResult]:
    """The best comes first."""
    return [result] if isinstance(result, RolloutResult) else result


def _as_row(place: int, situation: Situation, result: AnyResult, **columns: str) -> BatchRow:
    kept = result if isinstance(result, RolloutResult) else tuple(result)
    return BatchRow(place, situation.xgid, situation, kept, columns=columns)


def print_situation(situation: Situation) -> None:
    print(f"{boards.as_text(situation, speech.language())}\n{situation.xgid}\n", flush=True)


def print_table(result: AnyResult, options: TrialOptions, seconds: float | None = None) -> None:
    say = speech.language()
    common.console().print(terminal.rollout_table(result, say))
    best = rows_of(result)[0]
    ending = say(best.status)
    if seconds is not None:
        ending = say("{status}, {seconds} s", status=ending, seconds=f"{seconds:.1f}")
    count = say("{trials} trials, seed {seed} ({ending}).", trials=f"{best.trials:,}", seed=best.seed, ending=ending)
    has_interval = math.isfinite(best.standard_error)
    meaning = say("± is a {level} interval.", level="95%") if has_interval else say("That is too few for an interval.")
    print(f"\n{count} {meaning}\n{_method(rollout_options(**options), say)}.")
    if cut := sum(row.cut_trials for row in rows_of(result)):
        note = say(
            "{trials} trials were cut at {turns} turns, and were scored by the evaluator.",
            trials=f"{cut:,}",
            turns=f"{LONGEST_TRIAL:,}",
        )
        print(note)


def _method(options: TrialOptions, say: Language) -> str:
    parts = [
        say("{plies}-ply", plies=options["plies"]),
        say("cubeful with {plies}-ply cube", plies=options["cube_plies"]) if options["cubeful"] else say("cubeless"),
        say("variance reduction") if options["variance_reduction"] else "",
        "" if options["stop_at_database"] else say("bear-offs played out"),
        say("truncated after {turns} turns", turns=options["truncate"]) if options["truncate"] else "",
        say("as a game's first turn") if options["opening"] else "",
    ]
    return ", ".join(filter(None, parts))


def print_csv(situation: Situation, result: AnyResult) -> None:
    common.print_csv_row(_CSV_COLUMNS)
    _print_csv_rows(_as_row(1, situation, result))


def print_folder(rollouts: Sequence[SavedRollout], *, as_json: bool, as_csv: bool) -> None:
    if as_csv:
        common.print_csv_row([*_CSV_COLUMNS, "file"])
    for place, saved in enumerate(rollouts, 1):
        situation = saved.situation
        name = {"file": str(saved.path)}
        if as_csv:
            _print_csv_rows(_as_row(place, situation, saved.result, **name))
        elif as_json:
            print(json.dumps(name | documents.rollout_with_options(situation, saved.result, saved.options)))
        else:
            print(one_line(str(saved.path)))
            print_situation(situation)
            print_table(saved.result, saved.options)
            print()


def print_rows(rows: Iterable[BatchRow], source: Path, *, as_csv: bool) -> bool:
    """Returns whether any row failed."""
    failed = False
    warner = speech.FirstWarning(source)
    for index, row in enumerate(rows):
        if as_csv and index == 0:
            own_headings = (f"source {each}" if each in _CSV_COLUMNS else each for each in row.columns)
            common.print_csv_row([*_CSV_COLUMNS, *own_headings])
        if as_csv:
            _print_csv_rows(row)
        else:
            print(json.dumps(_row_document(row)), flush=True)
        if row.error:
            failed = True
            speech.complain(f"{source}, line {row.line}: {row.error}")
        elif row.situation:
            warner.warn(row.line, row.situation.warning)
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
