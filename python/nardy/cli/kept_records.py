"""What a match file would lose if another record were written over it, and where a record belongs in a folder."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nardy import Match, MatchAnalysis, NardyError, Record, read_record
from nardy._support.files import has_content, is_same_file
from nardy.cli.overwriting import EVERYTHING
from nardy.cli.speech import complain


@dataclass(eq=False)
class KeptRecord:
    """The file that a command is about to write, which may not exist or may be no record at all."""

    path: Path
    record: Record | None

    @classmethod
    def at(cls, path: Path) -> "KeptRecord":
        try:
            return cls(path, read_record(path) if has_content(path) else None)
        except NardyError:
            return cls(path, None)

    @cached_property
    def analysis(self) -> MatchAnalysis | None:
        """Only an analysis that nardy saved and can read whole counts. Another program's has unread details."""
        if self.record is None or not self.record.is_analysed_by_nardy:
            return None
        try:
            return None if self.record.analysis_warnings else self.record.analysis
        except NardyError:
            return None

    def is_record_of(self, match: Match) -> bool:
        return self.record is not None and self.record.holds(match)

    def loss(self, match: Match, loss_of_analysis: Callable[[MatchAnalysis], str | None]) -> str | None:
        """What writing `match` here would lose. `loss_of_analysis` says the same of an analysis that is here."""
        if self.record is None:
            return EVERYTHING
        if not self.record.holds(match):
            return "the other match that it holds"
        lost = not_carried(self.record, self.analysis) + self.record.losses(match, self.path)
        if self.record.is_encoding_guessed:
            lost.append("its names, if their encoding is guessed wrongly (--encoding states it)")
        if self.analysis and (of_analysis := loss_of_analysis(self.analysis)):
            lost.append(of_analysis)
        return "; ".join(lost) or None


def not_carried(record: Record, analysis: MatchAnalysis | None) -> list[str]:
    """Names what the file holds besides its match and `analysis`."""
    return [f"its {each}" for each in record.extras if each != "analysis" or analysis is None]


def destination(source: Path, record: Record, name: Path, *, into_folder: bool, force: bool) -> KeptRecord:
    """Finds the file to which the match that was read from `source` goes, when a command would call it `name`."""
    if is_same_file(source, name):
        return KeptRecord(name, record)
    return _place_in_folder(source, name, record.match, force=force) if into_folder else KeptRecord.at(name)


def _place_in_folder(source: Path, name: Path, match: Match, *, force: bool) -> KeptRecord:
    """The match gets `name`, unless something else has taken that. Then it is numbered, as final-2.json is."""
    path = name
    number = 1
    while has_content(path):
        if (kept := KeptRecord.at(path)).is_record_of(match):
            return kept
        number += 1
        path = name.with_stem(f"{name.stem}-{number}")
    if force:
        return KeptRecord.at(name)
    if path != name:
        complain(f"{name} holds something else, so {source} goes to {path}")
    return KeptRecord(path, None)
