"""Where `nardy analyse --save` puts each analysis."""

import os
from pathlib import Path
from typing import NamedTuple

from nardy._support.checks import located
from nardy._support.files import is_folder, is_same_file, make_folder
from nardy.analysis import files as analysis_files
from nardy.analysis.merging import Search, is_of
from nardy.analysis.results import MatchAnalysis
from nardy.cli import common
from nardy.cli.kept_records import destination
from nardy.cli.overwriting import Output, check_outputs
from nardy.errors import NardyError
from nardy.records.files import Reading


class Target(NamedTuple):
    path: Path
    earlier: MatchAnalysis | None
    """The analysis there, if the new one is to carry its rollouts on."""


class Saver:
    def __init__(self, files: list[Path], save: Path, also_used: list[Path | str | None], *, force: bool) -> None:
        self._files, self._also_used, self._force = files, also_used, force
        self._into_folder = is_folder(save) or not save.suffix
        if self._into_folder:
            sources = {path: path.resolve() for path in files}
            root = Path(os.path.commonpath([source.parent for source in sources.values()]))
            names = common.names_in(save, sources.values(), root, ".json")
            self._names = {path: names[source] for path, source in sources.items()}
            for name in names.values():
                make_folder(name.parent)
        elif len(files) > 1:
            raise NardyError(f"--save needs a folder for several matches, not {save}")
        else:
            with located(save):
                analysis_files.format_to_write(save, None)
            self._names = {files[0]: save}

    def target_of(self, source: Path, reading: Reading, search: Search) -> Target:
        """Raises NardyError if an analysis of this kind may not be saved there."""
        kept = destination(source, reading, self._names[source], into_folder=self._into_folder, force=self._force)
        if any(other and is_same_file(kept.path, Path(other)) for other in self._also_used):
            raise NardyError(f"--save would overwrite {kept.path}, which the command also uses")
        output = Output("--save", kept.path, lambda _: kept.loss(reading.match, search.loss_of))
        check_outputs([output], common.same_files(kept.path, self._files, but=source), force=self._force)
        earlier = kept.analysis
        goes_on = earlier and is_of(earlier, reading.match) and search.shares_values_with(earlier)
        return Target(kept.path, earlier if goes_on else None)
