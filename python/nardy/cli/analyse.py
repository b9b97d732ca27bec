"""`nardy analyse`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from nardy._support.checks import located, quoted
from nardy._support.files import write_atomically
from nardy._support.language import Language
from nardy._support.text import one_line
from nardy.analysis import files as analysis_files
from nardy.analysis import ratings
from nardy.analysis.deepen import Budget, deepen
from nardy.analysis.evidence import OURS
from nardy.analysis.merging import Search, with_rollouts_of
from nardy.analysis.results import MatchAnalysis
from nardy.cli import common, tables
from nardy.cli.common import option
from nardy.cli.overwriting import UNLESS_PAGE, ForceOption, Output, check_outputs
from nardy.cli.saved_analyses import Saver
from nardy.engine import Engine, searcher_of
from nardy.errors import NardyError
from nardy.records.files import Reading, read_record
from nardy.reports import analysis_words, documents
from nardy.reports.report import report_html
from nardy.search.searcher import checked_plies

_ROLL, _OUT = "Rolling out mistakes", "Output"


def analyse(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Match files, or folders of them.")],
    plies: Annotated[int | None, typer.Option(help="The depth of search, 0 to 4. By default 2, or as saved.")] = None,
    stored: Annotated[bool, typer.Option("--stored", help="Show the file's analysis, whoever made it.")] = False,
    player: Annotated[str | None, typer.Option(help="Only this player's matches and mistakes.")] = None,
    rollout_over: Annotated[float | None, option(_ROLL, "Roll out each mistake that loses more than this.")] = None,
    trials: Annotated[int | None, option(_ROLL, "The most for one mistake; by default 5,184.")] = None,
    seconds: Annotated[float | None, option(_ROLL, "The most for one match.")] = None,
    seed: Annotated[int | None, option(_ROLL, "For the dice; by default 0.")] = None,
    checkpoint: Annotated[Path | None, option(_ROLL, "A folder to save them to, and resume them from.")] = None,
    save: Annotated[Path | None, option(_OUT, "Keep the analysis in a .json or .sgf file, or in a folder.")] = None,
    html: Annotated[Path | None, option(_OUT, "Also write a page on which to study the moves.")] = None,
    top: Annotated[
        int, typer.Option(min=0, help="How many mistakes to list for each match.", rich_help_panel=_OUT)
    ] = 15,
    as_json: Annotated[bool, option(_OUT, "Print one JSON document.", "--json")] = False,
    as_csv: Annotated[bool, option(_OUT, "Print a row for each decision.", "--csv")] = False,
    rules: common.RecordRulesOption = None,
    encoding: common.EncodingOption = None,
    threads: common.ThreadsOption = None,
    device: common.DeviceOption = common.Device.CPU,
    network: common.NetworkOption = None,
    met: common.TableOption = None,
    lang: common.LanguageOption = None,
    force: ForceOption = False,
) -> None:
    """Find the errors, luck and ratings of matches. An analysis that nardy saved is shown as it is."""
    common.one_format(json=as_json, csv=as_csv)
    if stored and (plies is not None or met):
        raise NardyError("--stored shows the analysis as it is, so it cannot go with --plies or --met")
    files, cancel = list(common.match_files(files)), Event()
    outputs = [Output("--html", html, UNLESS_PAGE), Output("--checkpoint", checkpoint, is_always_written=False)]
    check_outputs(outputs, [*files, network, met], force=force)
    saver = Saver(files, save, [network, met, html, checkpoint], force=force) if save else None
    budget = Budget.of(rollout_over, trials, seconds, seed, checkpoint, cancel)
    budget = budget and budget._replace(plan=replace(budget.plan, force=force))
    engine, say = common.make_engine(threads, network, met, device), common.language(lang)
    depth, wants_new = checked_plies(2 if plies is None else plies), bool(network or met or rules) and not stored
    analyses: list[tuple[Path, MatchAnalysis]] = []
    failures, names = [], dict[str, None]()

    def fail(path: Path, error: NardyError) -> None:
        failures.append({"file": str(path), "error": str(error)})
        common.complain(str(error))

    def study(path: Path, reading: Reading) -> None:
        """An analysis is shown even if its rollouts or its saving fail."""
        found = None if wants_new else _stored(reading, path, plies, anyones=stored)
        search = Search.of(found) if found else Search(OURS, depth, searcher_of(engine).table)
        target = saver and saver.target_of(path, reading, search)
        with located(path), common.progress_bar(say("Analysing")) as progress:
            found = found or engine.analyse(reading.match, depth, progress=progress)
        if target and target.earlier:
            found = with_rollouts_of(target.earlier, found)
        try:
            if budget:
                with common.ctrl_c_sets(cancel):
                    found = _rolled_out(path, engine, found, budget, say)
        except NardyError as error:
            found = error.fields.get("result", found)
            fail(path, error)
        analyses.append((path, found))
        try:
            if target:
                analysis_files.write_analysis(found, target.path)
        finally:
            if not (as_json or as_csv):
                _print_match(path, found, top, player, say)

    for path in takewhile(lambda _: not cancel.is_set(), files):
        try:
            reading = read_record(path, rules=rules, encoding=encoding, with_analysis=bool(save) or not wants_new)
            names |= dict.fromkeys(reading.match.players)
            if player in (None, *reading.match.players):
                common.warn_of(reading.warnings)
                study(path, reading)
        except NardyError as error:
            fail(path, error)
    if names and player not in (None, *names):
        raise NardyError(f"nobody is called {quoted(player)}; the players are {', '.join(map(quoted, names))}")

    players = ratings.standings((analysis for _, analysis in analyses), player)
    if as_json:
        matches = [{"file": str(path), **documents.plain(analysis)} for path, analysis in analyses]
        common.print_json({"matches": matches, "players": documents.plain(players), "errors": failures})
    elif as_csv:
        common.print_csv_rows(_csv_rows(analyses, player))
    elif len(analyses) > 1:
        print(say("All matches"))
        common.console().print(tables.table(analysis_words.summary_rows(players, say)))
    if html and analyses:
        write_atomically(html, report_html([analysis for _, analysis in analyses], say, player).encode())
    if failures or cancel.is_set():
        raise typer.Exit(common.INTERRUPTED if cancel.is_set() else 2)


def _rolled_out(path: Path, engine: Engine, analysis: MatchAnalysis, budget: Budget, say: Language) -> MatchAnalysis:
    with located(path), common.progress_bar(say("Rolling out")) as progress:
        analysis, rolled, wanted = deepen(searcher_of(engine), analysis, budget, progress)
    if rolled < wanted:
        count = f"only {rolled} of {wanted} mistakes were" if rolled else "nothing was"
        common.complain(f"warning: {path}: {count} rolled out before the rollouts were stopped; give more --seconds")
    return analysis


def _stored(reading: Reading, path: Path, plies: int | None, *, anyones: bool) -> MatchAnalysis | None:
    """The file's own analysis, if that is what is wanted."""
    if not (anyones or analysis_files.is_ours(reading)):
        return None
    found, notes = analysis_files.stored_analysis(reading, str(path))
    common.warn_of(notes)
    if found is None and anyones:
        raise NardyError(f"{path}: {analysis_files.NO_ANALYSIS}")
    return found if found and (plies is None or (found.plies, found.analyser) == (plies, OURS)) else None


def _print_match(path: Path, analysis: MatchAnalysis, top: int, player: str | None, say: Language) -> None:
    out = common.console()
    mistakes = [each for each in analysis.mistakes if analysis_words.is_by(player, analysis, each)]
    notes = analysis_words.left_out(analysis, say)
    print(one_line(str(path)), analysis_words.heading(analysis, say), *notes, "", sep="\n")
    out.print(tables.table(analysis_words.totals(analysis, say)), "")
    if not mistakes:
        print(say("No mistakes."))
    elif top:
        out.print(tables.table(analysis_words.mistake_rows(analysis, mistakes[:top], say), left=[0, 3, 5, 6]))
    if len(mistakes) > top:
        print(say("{count} smaller mistakes are not shown.", count=len(mistakes) - top))
    if any(each.loss_interval for each in analysis.decisions):
        print(say("A range is the interval of rollouts (95%)."))
    print()


def _csv_rows(analyses: list[tuple[Path, MatchAnalysis]], player: str | None) -> Iterator[list[object]]:
    records = ({"file": str(path), **record} for path, analysis in analyses for record in analysis.records())
    for index, record in enumerate(record for record in records if player in (None, record["name"])):
        if index == 0:
            yield list(record)
        yield list(record.values())
