"""What a match file would lose if another record were written over it, and where a record belongs in a folder."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from nardy._support.files import has_content, is_same_file
from nardy.analysis import files as analysis_files
from nardy.analysis.results import MatchAnalysis
from nardy.cli.common import complain
from nardy.cli.overwriting import EVERYTHING
from nardy.errors import NardyError
from nardy.games.game import Game
from nardy.games.match import Match
from nardy.games.moves import Action, Move
from nardy.records import files
from nardy.records.files import Reading
from nardy.records.losses import dated


@dataclass(eq=False)
class KeptRecord:
    """The file that a command is about to write, which may not exist or may be no record at all."""

    path: Path
    reading: Reading | None

    @classmethod
    def at(cls, path: Path) -> "KeptRecord":
        try:
            return cls(path, files.read_record(path, with_analysis=True) if has_content(path) else None)
        except NardyError:
            return cls(path, None)

    @cached_property
    def analysis(self) -> MatchAnalysis | None:
        """Only an analysis that nardy saved and can read whole counts. Another program's has unread details."""
        if self.reading is None or not analysis_files.is_ours(self.reading):
            return None
        try:
            found, notes = analysis_files.stored_analysis(self.reading, str(self.path))
        except NardyError:
            return None
        return None if notes else found

    def is_record_of(self, match: Match) -> bool:
        """Whether the file has this match, or an earlier or later state of it."""
        if self.reading is None or self.reading.match.length != match.length:
            return False
        return all(old == new for old, new in zip(_plays(self.reading.match), _plays(match), strict=False))

    def loss(self, match: Match, judge_analysis: Callable[[MatchAnalysis], str | None]) -> str | None:
        """What writing `match` here would lose. `judge_analysis` says the same of an analysis that is here."""
        if self.reading is None:
            return EVERYTHING
        if not self.is_record_of(match):
            return "the other match that it holds"
        file_format = files.format_of(self.path)
        rewritten = files.parse_match(files.text_of(match, file_format), "")
        lost = not_carried(self.reading, self.analysis)
        lost += _differences(self.reading.match, rewritten.match)
        if self.reading.is_encoding_guessed:
            lost.append("its names, if their encoding is guessed wrongly (--encoding states it)")
        if len(self.reading.warnings) > len(rewritten.warnings):
            lost.append("what the warnings about it name")
        if self.analysis and (of_analysis := judge_analysis(self.analysis)):
            lost.append(of_analysis)
        return "; ".join(lost) or None


def not_carried(reading: Reading, analysis: MatchAnalysis | None) -> list[str]:
    """Names what the file holds besides its match and `analysis`."""
    return [f"its {each}" for each in reading.left_out if each != "analysis" or analysis is None]


def destination(source: Path, reading: Reading, name: Path, *, into_folder: bool, force: bool) -> KeptRecord:
    """Finds the file to which the match that was read from `source` goes, when a command would call it `name`."""
    if is_same_file(source, name):
        return KeptRecord(name, reading)
    return _place_in_folder(source, name, reading.match, force=force) if into_folder else KeptRecord.at(name)


def _place_in_folder(source: Path, name: Path, match: Match, *, force: bool) -> KeptRecord:
    """The match gets `name`, unless something else has taken that. Then it is numbered, as final-2.json is."""
    path, number = name, 1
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


def _plays(match: Match) -> Iterator[object]:
    return (move.play for game in match.games for move in game.moves if move.play)


def _differences(old: Match, new: Match) -> Iterator[str]:
    """What `old` has and `new` lacks."""
    if any(name and name != other for name, other in zip(old.players, new.players, strict=True)):
        yield "its players' names"
    if old.rules != new.rules:
        yield "its rules"
    if not dated(old.tags, "-").items() <= dated(new.tags, "-").items():
        yield "some of its tags"
    pairs = list(zip(old.games, new.games, strict=False))
    if len(old.games) > len(new.games) or not all(_is_carried_on(*pair) for pair in pairs):
        yield "some of its moves or results"
    comments = [(old.comment, new.comment)]
    for was, now in pairs:
        comments.append((was.comment, now.comment))
        comments += ((before.comment, after.comment) for before, after in zip(was.moves, now.moves, strict=False))
    if any(before not in ("", after) for before, after in comments):
        yield "its comments"


def _is_carried_on(old: Game, new: Game) -> bool:
    if (old.start, old.start_score, old.crawford, old.damage) != (new.start, new.start_score, new.crawford, new.damage):
        return False
    if len(old.moves) > len(new.moves) or (old.is_over and old.points != new.points):
        return False
    return all(_is_same_move(*pair) for pair in zip(old.moves, new.moves, strict=False))


def _is_same_move(old: Move, new: Move) -> bool:
    """A roll that was waiting may have been played since."""
    if old.action == Action.ROLL:
        return (old.player, old.dice) == (new.player, new.dice)
    return replace(old, comment="") == replace(new, comment="")
