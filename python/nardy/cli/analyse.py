"""`nardy analyse`."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from nardy._support.checks import located
from nardy._support.files import write_atomically
from nardy._support.language import Language
from nardy._support.text import one_line
from nardy.analysis import ratings
from nardy.analysis.results import Decision, MatchAnalysis, PlayerSummary, RollLuck
from nardy.board.rules import PRESETS
from nardy.cli import common, tables
from nardy.engine import Engine
from nardy.errors import NardyError
from nardy.games.match import Match
from nardy.records.files import read_match
from nardy.reports import analysis_words, documents
from nardy.reports.report import report_html
from nardy.search.searcher import checked_plies


def analyse(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Match files, or folders of them.")],
    plies: common.PliesOption = 2,
    html: Annotated[Path | None, typer.Option(help="Also write a page on which to step through the moves.")] = None,
    top: Annotated[int, typer.Option(min=0, help="How many mistakes to list for each match.")] = 15,
    as_json: common.JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a row for each decision.")] = False,
    rules: common.RecordRulesOption = None,
    encoding: common.EncodingOption = None,
    threads: common.ThreadsOption = None,
    network: common.NetworkOption = None,
    met: common.TableOption = None,
    lang: common.LanguageOption = None,
) -> None:
    """Find the errors, luck and ratings of matches."""
    common.one_format(json=as_json, csv=as_csv)
    files = list(common.match_files(files))
    common.check_apart({"--html": html}, [*files, network, met])
    engine, say, plies = common.make_engine(threads, network, met), common.language(lang), checked_plies(plies)
    analyses: list[tuple[Path, MatchAnalysis]] = []
    failures = []
    for path in files:
        try:
            match = read_match(path, rules=PRESETS.get(rules), encoding=encoding)
            with located(path):
                analyses.append((path, _analyse_with_progress(engine, match, plies, say)))
        except NardyError as error:
            failures.append({"file": str(path), "error": str(error)})
            common.complain(str(error))
            continue
        if not (as_json or as_csv):
            _print_match(*analyses[-1], top, say)

    players = _summaries([analysis for _, analysis in analyses])
    if as_json:
        matches = [{"file": str(path), **documents.plain(analysis)} for path, analysis in analyses]
        common.print_json({"matches": matches, "players": documents.plain(players), "errors": failures})
    elif as_csv:
        _print_csv(analyses)
    elif len(analyses) > 1:
        print(say("All matches"))
        common.console().print(tables.table(analysis_words.summary_rows(players, say)))
    if html and analyses:
        write_atomically(html, report_html([analysis for _, analysis in analyses], say).encode())
    if failures:
        raise typer.Exit(2)


def _analyse_with_progress(engine: Engine, match: Match, plies: int, say: Language) -> MatchAnalysis:
    with common.progress_bar(say("Analysing")) as progress:
        return engine.analyse(match, plies, progress=progress)


def _summaries(analyses: list[MatchAnalysis]) -> list[PlayerSummary]:
    """Over all matches, by name, the best player first."""
    decisions: dict[str, list[Decision]] = defaultdict(list)
    rolls: dict[str, list[RollLuck]] = defaultdict(list)
    for analysis in analyses:
        for player, summary in enumerate(analysis.players):
            decisions[summary.name] += (decision for decision in analysis.decisions if decision.player == player)
            rolls[summary.name] += (roll for roll in analysis.rolls if roll.player == player)
    summaries = [ratings.summarise(name, decisions[name], rolls[name]) for name in decisions]
    return sorted(summaries, key=lambda summary: (not summary.gnubg_decisions, summary.gnubg_error_rate))


def _print_match(path: Path, analysis: MatchAnalysis, top: int, say: Language) -> None:
    out, mistakes = common.console(), analysis.mistakes
    print(
        f"{one_line(str(path))}\n{analysis_words.heading(analysis, say)}",
        *analysis_words.left_out(analysis, say),
        "",
        sep="\n",
    )
    out.print(tables.table(list(zip(*analysis_words.summary_rows(analysis.players, say), strict=True))), "")
    if not mistakes:
        print(say("No mistakes."))
    elif top:
        out.print(tables.table(analysis_words.mistake_rows(analysis, mistakes[:top], say), left=[3, 5, 6]))
    if len(mistakes) > top:
        print(say("{count} smaller mistakes are not shown.", count=len(mistakes) - top))
    print()


def _print_csv(analyses: list[tuple[Path, MatchAnalysis]]) -> None:
    rows = ({"file": str(path), **record} for path, analysis in analyses for record in analysis.records())
    for index, row in enumerate(rows):
        if index == 0:
            common.print_csv_row(row)
        common.print_csv_row(row.values())
