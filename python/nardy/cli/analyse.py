"""`nardy analyse`."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Annotated, Any

import typer

from nardy import (
    Engine,
    Match,
    MatchAnalysis,
    NardyError,
    Record,
    RolloutWarning,
    write_analysis,
)
from nardy._support.checks import located, quoted
from nardy._support.language import Language
from nardy._support.text import one_line
from nardy._support.writing import write_atomically
from nardy.analysis import Method, Profile, profiles, standings, with_rollouts_of
from nardy.cli import common, speech
from nardy.cli.common import option
from nardy.cli.overwriting import ForceOption, Output, check_outputs, page_output
from nardy.cli.repeats import repeats
from nardy.cli.saved_analyses import Saver
from nardy.reports import analysis_words, boards, documents, terminal
from nardy.reports.report import report_html

_ROLL = "Rolling out mistakes"
_OUT = "Output"


def analyse(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Match files, or folders of them.")],
    plies: Annotated[int | None, typer.Option(help="The depth of search, 0 to 4. By default 2, or as saved.")] = None,
    level: common.LevelOption = None,
    stored: Annotated[bool, typer.Option("--stored", help="Show the file's analysis, whoever made it.")] = False,
    player: Annotated[
        list[str] | None,
        typer.Option(help="Only this player's matches and mistakes. Repeat it for each name that the player uses."),
    ] = None,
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
    profile: Annotated[
        bool, option(_OUT, "In place of the matches, show each player's errors by kind.", "--profile")
    ] = False,
    as_json: Annotated[bool, option(_OUT, "Print one JSON document.", "--json")] = False,
    as_csv: Annotated[
        bool, option(_OUT, "Print a row for each decision, or for each kind of a profile.", "--csv")
    ] = False,
    rules: common.RecordRulesOption = None,
    start_position: common.RecordStartOption = None,
    encoding: common.EncodingOption = None,
    threads: common.ThreadsOption = None,
    device: common.DeviceOption = common.Device.CPU,
    network: common.NetworkOption = None,
    met: common.TableOption = None,
    lang: speech.LanguageOption = None,
    force: ForceOption = False,
) -> None:
    """Find the errors, luck and ratings of matches. An analysis that nardy saved is shown as it is."""
    common.one_format(json=as_json, csv=as_csv)
    if stored and (plies is not None or level is not None or met):
        raise NardyError("--stored shows the analysis as it is, so it cannot go with --plies, --level or --met")
    files = list(common.match_files(files))
    outputs = [page_output("--html", html), Output("--checkpoint", checkpoint, is_always_written=False)]
    check_outputs(outputs, [*files, network, met], force=force)
    saver = Saver(files, save, [network, met], outputs, force=force) if save else None
    cancel = Event()
    batch = _Batch(
        engine=common.make_engine(threads, network, met, device),
        plies=plies,
        level=level,
        shows_anyones=stored,
        wants_new=bool(network or met or rules) and not stored,
        rollouts={
            "rollout_over": rollout_over,
            "trials": trials,
            "seconds": seconds,
            "seed": seed,
            "checkpoint": checkpoint,
            "cancel": cancel,
            "force": force,
        },
        saver=saver,
        watched=player or [],
        top=None if as_json or as_csv or profile else top,
    )
    batch.analyse_all(files, common.record_reader(rules, start_position, encoding))

    say = speech.language()
    analyses = [analysis for _, analysis in batch.analyses]
    players = standings(analyses, *batch.watched)
    if profile:
        _print_profiles(profiles(analyses, *batch.watched), batch.failures, as_json=as_json, as_csv=as_csv)
    elif as_json:
        matches = [{"file": str(path), **documents.plain(analysis)} for path, analysis in batch.analyses]
        common.print_json({"matches": matches, "players": documents.plain(players), "errors": batch.failures})
    elif as_csv:
        rows = ({"file": str(path), **row} for path, analysis in batch.analyses for row in analysis.records())
        _print_csv(row for row in rows if _is_watched(row["name"], batch.watched))
    elif len(analyses) > 1:
        print(say("All matches"))
        common.console().print(terminal.table(analysis_words.summary_rows(players, say)))
    if html and analyses:
        write_atomically(html, report_html(analyses, say, batch.watched).encode())
    if batch.failures or cancel.is_set():
        raise typer.Exit(common.INTERRUPTED if cancel.is_set() else 2)


@dataclass(eq=False, kw_only=True)
class _Batch:
    """The work on one command's files. A file that fails does not stop the others."""

    engine: Engine
    plies: int | None
    level: str | None
    shows_anyones: bool
    wants_new: bool
    """Whether the options ask for another analysis than any that was saved."""
    rollouts: dict[str, Any]
    """The arguments of `Engine.analyse` that are about rollouts."""
    saver: Saver | None
    watched: list[str]
    top: int | None
    """How many mistakes to print for each match. With None, nothing is printed."""
    analyses: list[tuple[Path, MatchAnalysis]] = field(default_factory=list)
    failures: list[dict[str, str]] = field(default_factory=list)

    @property
    def _method(self) -> Method:
        return Method.asked(self.plies, self.level, self.engine.match_equities)

    def analyse_all(self, files: list[Path], read: common.RecordReader) -> None:
        # An empty match takes no time, and has bad options refused once and not for each file.
        self.engine.analyse(Match(), self.plies, level=self.level, **self.rollouts)
        originals = repeats(files, read)
        names: dict[str, None] = {}
        for place, path in enumerate(files):
            if self.rollouts["cancel"].is_set():
                break
            if place in originals:
                speech.complain(f"{path} is the same match as {originals[place]}, so it counts once")
                if self.saver is None:
                    continue
            try:
                needs_saved = self.saver is not None or not self.wants_new
                record = read(path, analysis=needs_saved)
                names |= dict.fromkeys(record.match.players)
                if any(_is_watched(name, self.watched) for name in record.match.players):
                    speech.warn_of(record.warnings)
                    self._analyse(path, record, counts=place not in originals)
            except NardyError as error:
                self._fail(path, error)
        _check_names(self.watched, list(names))

    def _fail(self, path: Path, error: NardyError) -> None:
        self.failures.append({"file": str(path), "error": str(error)})
        speech.complain(str(error))

    def _analyse(self, path: Path, record: Record, *, counts: bool) -> None:
        """An analysis is shown even if its rollouts or its saving fail."""
        say = speech.language()
        found = None if self.wants_new else self._stored(path, record)
        method = Method.of(found) if found else self._method
        target = self.saver and self.saver.target_of(path, record, method)
        with located(path), common.progress_bar(say("Analysing")) as progress:
            found = found or self.engine.analyse(record.match, self.plies, level=self.level, progress=progress)
        if target and target.earlier:
            found = with_rollouts_of(target.earlier, found)
        try:
            if self.rollouts["rollout_over"] is not None:
                found = self._rolled_out(path, found, say)
        except NardyError as error:
            found = error.fields.get("result", found)
            self._fail(path, error)
        if counts:
            self.analyses.append((path, found))
        try:
            if target:
                write_analysis(found, target.path)
        finally:
            if counts and self.top is not None:
                _print_match(path, found, self.top, self.watched, say)

    def _stored(self, path: Path, record: Record) -> MatchAnalysis | None:
        """The file's own analysis, if that is what is wanted."""
        if not (self.shows_anyones or record.is_analysed_by_nardy):
            return None
        speech.warn_of(record.analysis_warnings)
        found = record.analysis
        if found is None and self.shows_anyones:
            raise NardyError(f"{path}: the file has no analysis of any move")
        is_depth_asked = self.plies is not None or self.level is not None
        if found and is_depth_asked and Method.of(found) != self._method._replace(table=found.match_equities):
            return None
        return found

    def _rolled_out(self, path: Path, analysis: MatchAnalysis, say: Language) -> MatchAnalysis:
        with (
            common.ctrl_c_sets(self.rollouts["cancel"]),
            located(path),
            common.progress_bar(say("Rolling out")) as progress,
            warnings.catch_warnings(record=True, action="always", category=RolloutWarning) as caught,
        ):
            analysis = self.engine.analyse(analysis, progress=progress, **self.rollouts)
        speech.warn_of(f"{path}: {each.message}; give more --seconds" for each in caught)
        return analysis


def _is_watched(name: str, watched: list[str]) -> bool:
    return not watched or name in watched


def _check_names(watched: list[str], names: list[str]) -> None:
    """A name that nobody has is an error, unless another of the names was found."""
    unknown = [name for name in watched if name not in names]
    if not unknown or not names:
        return
    cause = f"nobody is called {quoted(unknown[0])}; the players are {', '.join(map(quoted, names))}"
    if len(unknown) == len(watched):
        raise NardyError(cause)
    speech.warn_of([cause])


def _print_match(path: Path, analysis: MatchAnalysis, top: int, watched: list[str], say: Language) -> None:
    out = common.console()
    mistakes = [each for each in analysis.mistakes if _is_watched(analysis.players[each.player].name, watched)]
    notes = analysis_words.left_out(analysis, say)
    print(one_line(str(path)), analysis_words.heading(analysis, say), *notes, "", sep="\n")
    undecided = [each for each in analysis.decisions if each.is_open]
    for decision in undecided:
        print(boards.as_text(decision.situation, say))
        out.print("", terminal.table(analysis_words.evidence_rows(decision, say)), "")
    if undecided and len(undecided) == len(analysis.decisions):
        return
    out.print(terminal.table(analysis_words.totals(analysis, say)), "")
    if not mistakes:
        print(say("No mistakes."))
    elif top:
        out.print(terminal.table(analysis_words.mistake_rows(analysis, mistakes[:top], say), left=[0, 3, 5, 6]))
    if len(mistakes) > top:
        print(say("{count} smaller mistakes are not shown.", count=len(mistakes) - top))
    if any(each.loss_interval for each in analysis.decisions):
        print(say("A range is the interval of rollouts (95%)."))
    print()


def _print_profiles(found: list[Profile], failures: list[dict[str, str]], *, as_json: bool, as_csv: bool) -> None:
    say = speech.language()
    if as_json:
        common.print_json({"profiles": documents.plain(found), "errors": failures})
    elif as_csv:
        _print_csv(row for profile in found for row in profile.records())
    else:
        for profile in found:
            print(say("{player}. Matches: {matches}", player=one_line(profile.name), matches=profile.matches))
            for heading, rows in ((say("Kind of position"), profile.positions), (say("Cube error"), profile.cube)):
                common.console().print(terminal.table(analysis_words.profile_rows(heading, rows, say)), "")


def _print_csv(records: Iterable[dict[str, Any]]) -> None:
    if rows := list(records):
        common.print_csv_rows([rows[0].keys(), *(row.values() for row in rows)])
