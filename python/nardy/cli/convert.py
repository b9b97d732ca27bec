"""`nardy convert`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from nardy._support.checks import located
from nardy._support.files import is_same_file, make_folder, read_limited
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
    """Convert matches to .mat, .sgf or .json."""
    if not (source.is_dir() or target.is_dir()):
        _convert(source, target, PRESETS.get(rules), encoding)
        return
    sources, root, failed = list(common.match_files([source])), source if source.is_dir() else source.parent, False
    names = {path: target / path.relative_to(root).with_suffix(f".{file_format}") for path in sources}
    uses, taken = Counter(names.values()), {path.resolve() for path in sources}
    for path, name in names.items():
        # final.mat and final.xg become final.mat.json and final.xg.json.
        written = (
            name.with_name(f"{path.name}.{file_format}") if uses[name] > 1 and name.suffix != path.suffix else name
        )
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
    match, notes, left_out = files.parse_match(
        read_limited(source, files.MOST_BYTES), str(source), rules=rules, encoding=encoding
    )
    for note in notes:
        common.complain(f"warning: {note}")
    lost = [f"its {each}" for each in left_out]
    if is_same_file(source, target):
        lost += files.losses(match, file_format) + ["what the warnings name"] * bool(notes)
        if lost:
            raise NardyError(f"converting {source} onto itself would lose {'; '.join(lost)}: name another file")
    with located(source):
        files.write_match(match, target)
    if lost:
        common.complain(f"warning: {target} has the match of {source}, but not {' or '.join(lost)}")
