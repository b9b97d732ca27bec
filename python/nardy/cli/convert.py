"""`nardy convert`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from nardy._support.checks import located
from nardy._support.files import is_folder, make_folder
from nardy.analysis import files as analysis_files
from nardy.analysis import merging
from nardy.analysis.results import MatchAnalysis
from nardy.cli import common
from nardy.cli.kept_records import destination, not_carried
from nardy.cli.overwriting import ForceOption, Output, check_outputs
from nardy.errors import NardyError
from nardy.records import files


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A match in any format that nardy reads, or a folder.")],
    target: Annotated[
        Path, typer.Argument(metavar="OUT", help="A file whose extension is .mat, .txt, .sgf or .json, or a folder.")
    ],
    file_format: Annotated[
        common.Format, typer.Option("--format", help="Of the files in a folder.")
    ] = common.Format.JSON,
    rules: common.RecordRulesOption = None,
    encoding: common.EncodingOption = None,
    force: ForceOption = False,
) -> None:
    """Convert matches to .mat, .sgf or .json. The last two keep any analysis."""
    if not (is_folder(source) or is_folder(target)):
        _Converter(rules, encoding, force, [source], into_folder=False).convert(source, target)
        return
    sources, root, failed = list(common.match_files([source])), source if source.is_dir() else source.parent, False
    converter = _Converter(rules, encoding, force, sources, into_folder=True)
    for path, name in common.names_in(target, sources, root, f".{file_format}").items():
        try:
            make_folder(name.parent)
            converter.convert(path, name)
        except NardyError as error:
            common.complain(str(error))
            failed = True
    if failed:
        raise typer.Exit(2)


@dataclass(eq=False)
class _Converter:
    rules: str | None
    encoding: str | None
    force: bool
    sources: list[Path]
    into_folder: bool

    def convert(self, source: Path, name: Path) -> None:
        holds_analysis = files.format_of(name) in analysis_files.FORMATS
        reading = files.read_record(source, rules=self.rules, encoding=self.encoding, with_analysis=holds_analysis)
        analysis, notes = analysis_files.stored_analysis(reading, str(source))
        common.warn_of(reading.warnings + notes)
        kept = destination(source, reading, name, into_folder=self.into_folder, force=self.force)
        # An analysis that is already there stays, if it is of this very match and nothing would take its place.
        if analysis is None and kept.analysis and holds_analysis and merging.is_of(kept.analysis, reading.match):
            analysis = merging.moved_to(kept.analysis, reading.match)

        def loss(_: Path) -> str | None:
            return kept.loss(reading.match, lambda saved: _lost_analysis(saved, analysis))

        others = common.same_files(kept.path, self.sources, but=source)
        check_outputs([Output(f"converting {source}", kept.path, loss)], others, force=self.force)
        with located(source):
            if analysis:
                analysis_files.write_analysis(analysis, kept.path)
            else:
                files.write_match(reading.match, kept.path)
        if lost := not_carried(reading, analysis):
            common.complain(f"warning: {kept.path} has the match of {source}, but not {' or '.join(lost)}")


def _lost_analysis(saved: MatchAnalysis, new: MatchAnalysis | None) -> str | None:
    if new is None:
        return "its analysis"
    return merging.Search.of(new).loss_of(saved) or merging.lost_rollouts(saved, new)
