"""Reading and writing analysed matches."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

from nardy._support import checks
from nardy._support.files import PathLike
from nardy.analysis import as_json, as_sgf, from_xg
from nardy.analysis.evidence import OURS, Evidence, Findings, Rolled, RolledCube, RolledPlay
from nardy.analysis.results import MatchAnalysis
from nardy.analysis.turns import Place, Turn, turns_of
from nardy.analysis.verdicts import conclude, grounds
from nardy.board.rules import Rules
from nardy.errors import NardyError, RecordError
from nardy.games.moves import Action
from nardy.records import files, match_json, sgf_writer
from nardy.records.transcript import Transcript, WrittenMove, in_record
from nardy.records.xg_records import Analysed

FORMATS = ("json", "sgf")
NO_ANALYSIS = "the file has no analysis of any move"


def read_analysis(
    path: PathLike | IO[Any], *, rules: Rules | str | None = None, encoding: str | None = None
) -> MatchAnalysis:
    """Reads the analysis in a .json, .sgf or .xg file, or an open one. Its `analyser` says whose it is.

    The options, warnings and errors are those of `read_match`. A file with no analysis raises RecordError.
    """
    reading, source = files.read_record(path, rules=rules, encoding=encoding, with_analysis=True), files.name_of(path)
    analysis, notes = stored_analysis(reading, source)
    if analysis is None:
        raise RecordError("; ".join([NO_ANALYSIS, *notes]), None, source, reason="no_analysis")
    files.warn_of(reading.warnings + notes)
    return analysis


def is_ours(reading: files.Reading) -> bool:
    """Whether nardy saved this analysis. In its JSON that may be another program's, which was converted."""
    found = reading.analysis
    return found.analyser == OURS if isinstance(found, Transcript) else found is not None


def stored_analysis(reading: files.Reading, source: str) -> tuple[MatchAnalysis | None, list[str]]:
    """And warnings of what was left out. That of a lone position, which has no move to judge, is not read."""
    if reading.analysis is None:
        return None, []
    turns, causes = list(turns_of(reading.match)), list[RecordError]()
    if isinstance(reading.analysis, Transcript):
        findings = _findings(reading.analysis, turns, causes)
    else:
        try:
            with checks.located("the analysis"):
                findings = as_json.read(reading.analysis, turns)
        except NardyError as error:
            raise in_record(error, source=source) from error
    more = f", and that of {len(causes) - 1} more turns" if len(causes) > 1 else ""
    notes = [f"{in_record(first, source=source)}{more}" for first in causes[:1]]
    has_verdict = any(turn.place in findings.evidence for turn in turns if turn.move.action != Action.ROLL)
    return conclude(reading.match, turns, findings) if has_verdict or findings.analyser == OURS else None, notes


def _as_written(transcript: Transcript, turns: list[Turn]) -> Iterator[tuple[WrittenMove, Turn | None]]:
    """Each roll and double of the file, with its turn. Other turns were filled in, and none follows damage."""
    games: list[list[Turn]] = [[] for _ in transcript.games]
    for turn in turns:
        games[turn.place[0] - 1].append(turn)
    for game, own in zip(transcript.games, games, strict=True):
        rest = iter(own)
        for written in game.moves:
            if written.dice or written.action == Action.DOUBLE:
                yield written, next((turn for turn in rest if turn.move.player == written.player), None)


def _with_difference_errors(evidence: Evidence) -> Evidence:
    """Other programs store each rollout's own error, so we must take them for independent."""
    (*candidates,), cube, luck = evidence
    for rank, each in enumerate(candidates):
        if (
            isinstance(best := candidates[0], RolledPlay)
            and isinstance(each, RolledPlay)
            and each.difference_error == math.inf
        ):
            error = math.hypot(best.standard_error, each.standard_error) if rank else 0.0
            candidates[rank] = replace(each, difference_error=error)
    if isinstance(cube, RolledCube) and cube.difference_error == math.inf:
        cube = replace(cube, difference_error=math.hypot(cube.no_double_error, cube.double_take_error))
    return Evidence(tuple(candidates), cube, luck)


def _findings(transcript: Transcript, turns: list[Turn], left_out: list[RecordError]) -> Findings:
    evidence: dict[Place, Evidence] = {}
    for written, turn in _as_written(transcript, turns):
        if written.analysis is None or turn is None:
            continue
        read_turn: Any = from_xg.read_turn if isinstance(written.analysis, Analysed) else as_sgf.read_turn
        try:
            evidence[turn.place] = _with_difference_errors(read_turn(written.analysis, turn))
        except NardyError as error:
            cause = f"left out the analysis of game {turn.place[0]}, turn {turn.number} ({error})"
            left_out.append(RecordError(cause, written.line))
    values = (value for found in evidence.values() for value in (found.cube, *found.candidates[:1]) if value)
    plies = max((value.plies for value in values if not isinstance(value, Rolled)), default=0)
    return Findings(transcript.analyser or "an unknown program", plies, None, evidence)


def write_analysis(analysis: MatchAnalysis, path: PathLike | IO[Any], *, format: str | None = None) -> None:
    """Writes the match with its analysis: as "json", which loses nothing, or as "sgf", which GNU Backgammon opens.

    The options and warnings are those of `write_match`.
    """
    match, _, findings = grounds(checks.instance("the analysis", analysis, MatchAnalysis))
    format = format_to_write(path, format)
    if format == "json":
        text = match_json.write(match, as_json.write(findings))
    else:
        text = sgf_writer.write(match, as_sgf.write(analysis), "" if analysis.analyser == OURS else analysis.analyser)
        files.warn_of(files.loss_notes(path, format, [*files.losses(match, format), *as_sgf.losses(analysis)]))
    files.write_record(path, format, text)


def format_to_write(path: PathLike | IO[Any], format: str | None) -> str:
    if (format := files.format_to_write(path, format)) not in FORMATS:
        raise NardyError(f"a .{format} file cannot hold analysis: write .json or .sgf")
    return format
