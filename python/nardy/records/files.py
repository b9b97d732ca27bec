"""Reading and writing match files in any of their formats."""

import gc
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

from nardy._support import checks
from nardy._support.files import (
    PathLike,
    as_path,
    decode,
    is_encoding_certain,
    read_limited,
    read_stream,
    write_atomically,
    write_stream,
)
from nardy.board.rules import PRESETS, Rules, conflict_of
from nardy.errors import NardyError, RecordError, RecordWarning
from nardy.games.game import Game
from nardy.games.match import Match, as_match, check_texts
from nardy.records import mat_reader, mat_writer, match_json, replay, sgf_reader, sgf_writer, xg_container, xg_reader
from nardy.records.sgf_nodes import looks_like_sgf
from nardy.records.transcript import Transcript, Warn, in_record

FORMATS = ("mat", "txt", "sgf", "json")
"""Those that are written."""
SUFFIXES = (".mat", ".txt", ".sgf", ".json", ".xg", ".xgp")
MOST_BYTES = 128 << 20
_MOST_WARNINGS = 100


class Reading(NamedTuple):
    match: Match
    warnings: list[str]
    left_out: list[str]
    """What the file holds besides the match, such as analysis."""
    analysis: Transcript | Any = None
    """If it was asked for and there is any: a transcript whose moves have it, or its JSON."""
    is_encoding_guessed: bool = False


def read_match(path: PathLike | IO[Any], *, rules: Rules | str | None = None, encoding: str | None = None) -> Match:
    """Reads a .mat, .txt, .sgf, .xg, .xgp or .json file, or an open one. Its content tells its format and encoding.

    `rules="russian"` fills in what the file leaves open, and a `Rules` replaces all that it states. A .json file leaves
    nothing open, and is refused if other rules are asked for.

    Oddities, such as an illegal play or a game that cannot be followed to its end, give a RecordWarning. A file that
    cannot be read at all raises RecordError, with its line and cause. `read_analysis` reads the analysis in a file.
    """
    reading = read_record(path, rules=rules, encoding=encoding)
    warn_of(reading.warnings)
    return reading.match


def read_record(path: PathLike | IO[Any], **options: Any) -> Reading:
    """With the options of `parse_match`."""
    data = read_stream(path, MOST_BYTES) if hasattr(path, "read") else read_limited(path, MOST_BYTES)
    return parse_match(data, name_of(path), **options)


def warn_of(notes: list[str]) -> None:
    """For a public function, whose caller the warnings name."""
    for note in notes:
        warnings.warn(note, RecordWarning, stacklevel=3)


def name_of(path: PathLike | IO[Any]) -> str:
    name = path if isinstance(path, str | os.PathLike) else getattr(path, "name", "")
    return str(name) if isinstance(name, str | os.PathLike) else ""


@contextmanager
def _without_collections() -> Iterator[None]:
    """Reading makes many objects and no cycles, and Python would spend a quarter of the time looking for some."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collections()
def parse_match(
    data: bytes | str,
    source: str,
    *,
    rules: Rules | str | None = None,
    encoding: str | None = None,
    with_analysis: bool = False,
) -> Reading:
    if isinstance(rules, str):
        checks.one_of("rules", rules, tuple(PRESETS))
    elif rules is not None:
        checks.instance("rules", rules, Rules)
    notes: list[str] = []

    def warn(message: str, line: int | None) -> None:
        if len(notes) <= _MOST_WARNINGS:
            note = message if len(notes) < _MOST_WARNINGS else "further warnings are left out"
            notes.append(str(RecordError(note, line, source)))

    try:
        found = _parse(data, encoding and checks.instance("encoding", encoding, str), warn, with_analysis=with_analysis)
        if isinstance(found, Transcript):
            match, left_out, analysis = replay.build_match(found, rules, warn), sorted(found.left_out), found
        else:
            match, analysis, left_out = found
            if rules and (conflict := conflict_of(match.rules, rules)):
                raise NardyError(f"a .json record keeps the rules that it was played by, and this has {conflict}")
        wanted = analysis if with_analysis and "analysis" in left_out else None
        return Reading(match, notes, left_out, wanted, not encoding and not is_encoding_certain(data))
    except NardyError as error:
        raise in_record(error, source=source) from error


def is_record(text: str) -> bool:
    """Whether it is in one of the text formats, however damaged."""
    return '"nardy-match"' in text[:1000] or looks_like_sgf(text) or mat_reader.looks_like_mat(text)


def _parse(
    data: bytes | str, encoding: str | None, warn: Warn, *, with_analysis: bool
) -> Transcript | tuple[Match, Any, list[str]]:
    if isinstance(data, bytes) and data.startswith(xg_container.MAGIC):
        return xg_reader.read(data, encoding, warn, with_analysis=with_analysis)
    text = decode(data, encoding)
    if not text or text.isspace():
        raise NardyError("the file is empty")
    if text.startswith(xg_container.MAGIC.decode()):
        raise NardyError("an eXtreme Gammon file must be opened as binary, not as text")
    if re.match(r"\s*\{", text):
        return match_json.read(text)
    if looks_like_sgf(text):
        return sgf_reader.read(text, with_analysis=with_analysis)
    if mat_reader.looks_like_mat(text):
        return mat_reader.read(text, warn)
    raise RecordError(
        "this is not a match: it has no line like '7 point match', and is not SGF, eXtreme Gammon's or nardy's JSON", 1
    )


def write_match(match: Match | Game, path: PathLike | IO[Any], *, format: str | None = None) -> None:
    """Writes a match, or a lone game, as "mat" or "txt", "sgf", or "json", which alone loses nothing.

    `format` is by default the name's extension, or JSON for an open file that has none of these. A named file is
    replaced whole or not at all. What the format cannot hold gives a RecordWarning.
    """
    check_texts(match := as_match(match))
    format = format_to_write(path, format)
    text = text_of(match, format)
    warn_of(loss_notes(path, format, losses(match, format)))
    write_record(path, format, text)


def text_of(match: Match, format: str) -> str:
    text: str = {"json": match_json, "sgf": sgf_writer}.get(format, mat_writer).write(match)
    return text


def format_to_write(path: PathLike | IO[Any], format: str | None) -> str:
    if format is None:
        return format_of(name_of(path), default="json") if hasattr(path, "write") else format_of(path)
    checks.one_of("the format", format, FORMATS)
    return format


def loss_notes(path: PathLike | IO[Any], format: str, lost: list[str]) -> list[str]:
    note = f".{format} cannot hold {'; '.join(lost)}. Use .json to keep everything"
    return [": ".join(filter(None, [name_of(path), note]))] if lost else []


def write_record(path: PathLike | IO[Any], format: str, text: str) -> None:
    data = text.encode(errors="backslashreplace" if format == "json" else "replace")
    (write_stream if hasattr(path, "write") else write_atomically)(path, data)  # type: ignore[arg-type]


def format_of(name: PathLike, default: str | None = None) -> str:
    found = as_path(name).suffix.lower()[1:]
    if found not in FORMATS and default is None:
        raise NardyError(f"cannot tell a format from the name {name}: end it in .mat, .txt, .sgf or .json")
    return found if found in FORMATS else str(default)


def losses(match: Match, format: str) -> list[str]:
    return [] if format == "json" else list((sgf_writer if format == "sgf" else mat_writer).losses(match))
