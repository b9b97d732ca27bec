"""`nardy convert`."""

from pathlib import Path
from typing import Annotated

import typer

from nardy._support.checks import located
from nardy._support.files import is_same_file, make_folder
from nardy.analysis import files as analysis_files
from nardy.board.rules import PRESETS, Rules
from nardy.cli import common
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
) -> None:
    """Convert matches to .mat, .sgf or .json. The last two keep any analysis."""
    if not (source.is_dir() or target.is_dir()):
        _convert(source, target, PRESETS.get(rules), encoding)
        return
    sources, root, failed = list(common.match_files([source])), source if source.is_dir() else source.parent, False
    taken = {path.resolve() for path in sources}
    for path, written in common.names_in(target, sources, root, f".{file_format}").items():
        try:
            if written.resolve() in taken and not is_same_file(path, written):
                raise NardyError(f"{path}: converting it would overwrite {written}, which the command reads")
            make_folder(written.parent)
            _convert(path, written, PRESETS.get(rules), encoding)
        except NardyError as error:
            common.complain(str(error))
            failed = True
    if failed:
        raise typer.Exit(2)


def _convert(source: Path, target: Path, rules: Rules | None, encoding: str | None) -> None:
    file_format = files.format_of(target)
    reading = files.read_record(
        source, rules=rules, encoding=encoding, with_analysis=file_format in analysis_files.FORMATS
    )
    analysis, analysis_notes = analysis_files.stored_analysis(reading, str(source))
    common.warn_of(notes := reading.warnings + analysis_notes)
    lost = [f"its {each}" for each in reading.left_out if each != "analysis" or analysis is None]
    if is_same_file(source, target):
        lost += files.losses(reading.match, file_format) + ["what the warnings name"] * bool(notes)
        if analysis and not (analysis_files.is_ours(reading) and file_format == "json"):
            lost.append("details of its analysis")
        if lost:
            raise NardyError(f"converting {source} onto itself would lose {'; '.join(lost)}: name another file")
    with located(source):
        if analysis:
            analysis_files.write_analysis(analysis, target)
        else:
            files.write_match(reading.match, target)
    if lost:
        common.complain(f"warning: {target} has the match of {source}, but not {' or '.join(lost)}")
