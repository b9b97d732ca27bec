"""Reading and writing match files in any of their formats."""

import os
import re
import warnings
from typing import IO, Any, NamedTuple

from nardy._support import checks
from nardy._support.files import PathLike, as_path, decode, read_limited, read_stream, write_stream
from nardy._support.writing import write_atomically
from nardy.board.rules import PRESETS, START_POSITIONS, Rules, StartPosition
from nardy.errors import NardyError, RecordError, RecordWarning
from nardy.games.game import Game
from nardy.games.match import Match, as_match
from nardy.records import mat_reader, mat_writer, match_json, oldmoves_reader, sgf_reader, sgf_writer
from nardy.records.evident_rules import build_match, other_start
from nardy.records.sgf_nodes import declared_encoding, looks_like_sgf
from nardy.records.transcript import XG_MAGIC, Transcript, Warn, in_record

FORMATS = ("mat", "txt", "sgf", "json")
"""The formats that are written."""
RECORD_SUFFIXES = (".mat", ".txt", ".sgf", ".json", ".xg", ".xgp")
"""The endings of the names of the match files that nardy reads."""
MOST_BYTES = 128 << 20
_MOST_WARNINGS = 100
_MAIL_QUOTE = re.compile(r"^(?:> ?)+", re.MULTILINE)


class ParsedRecord(NamedTuple):
    match: Match
    warnings: list[str]
    left_out: list[str]
    """What the file holds besides the match, such as analysis."""
    analysis: Transcript | Any = None
    """If it was asked for and there is any: a transcript whose moves have it, or its JSON."""
    is_encoding_guessed: bool = False


def read_match(
    path: PathLike | IO[Any],
    *,
    rules: Rules | str | None = None,
    start: StartPosition | None = None,
    encoding: str | None = None,
) -> Match:
    """Returns the match in a .mat, .txt, .sgf, .xg, .xgp or .json file. `path` may also be an open file.

    The file's content tells its format, and its encoding unless `encoding` is given. `rules="russian"` fills in what
    the file leaves open, and a `Rules` replaces all that it states. A .json file leaves nothing open, and is refused if
    other rules are asked for. The starting position is the file's, or else `start`, or else what its plays show.

    An oddity, such as an illegal play or a game that cannot be followed to its end, gives a RecordWarning. A file that
    cannot be read at all raises RecordError, with its line and cause.

    >>> match = nardy.read_match("final.mat")
    >>> match.is_over
    True
    """
    record = read_parsed(path, rules=rules, start=start, encoding=encoding)
    warn_of(record.warnings)
    return record.match


def read_parsed(path: PathLike | IO[Any], **options: Any) -> ParsedRecord:
    """Reads a named or an open file. The options are those of `parse_match`."""
    data = read_stream(path, MOST_BYTES) if hasattr(path, "read") else read_limited(path, MOST_BYTES)
    return parse_match(data, name_of(path), **options)


def warn_of(notes: list[str]) -> None:
    """Call this straight from a public function, so that the warnings name that function's caller."""
    for note in notes:
        warnings.warn(note, RecordWarning, stacklevel=3)


def name_of(path: PathLike | IO[Any]) -> str:
    name = path if isinstance(path, str | os.PathLike) else getattr(path, "name", "")
    return str(name) if isinstance(name, str | os.PathLike) else ""


def parse_match(
    data: bytes | str,
    source: str,
    *,
    rules: Rules | str | None = None,
    start: StartPosition | None = None,
    encoding: str | None = None,
    with_analysis: bool = False,
) -> ParsedRecord:
    if isinstance(rules, str):
        checks.one_of("rules", rules, tuple(PRESETS))
    elif rules is not None:
        checks.instance("rules", rules, Rules)
    if start is not None:
        checks.one_of("start", start, START_POSITIONS)
    notes: list[str] = []

    def warn(message: str, line: int | None) -> None:
        if len(notes) <= _MOST_WARNINGS:
            note = message if len(notes) < _MOST_WARNINGS else "further warnings are left out"
            notes.append(str(RecordError(note, line, source)))

    try:
        encoding = encoding and checks.instance("encoding", encoding, str)
        found: Transcript | match_json.JsonRecord
        if isinstance(data, bytes) and data.startswith(XG_MAGIC):
            from nardy.records import xg_reader

            found = xg_reader.read(data, encoding, warn, with_analysis=with_analysis)
            is_guessed = False
        else:
            text, is_guessed = decode(
                data, encoding, declared=declared_encoding(data) if isinstance(data, bytes) else None
            )
            found = _parse_text(text, warn, with_analysis=with_analysis)
        if isinstance(found, Transcript):
            match = build_match(found, rules, start, warn)
            analysis = found
            left_out = sorted(found.left_out)
        else:
            match, analysis, left_out = found
            if conflict := (rules and match.rules.conflict_with(rules)) or other_start(match.rules, start):
                raise NardyError(
                    f"a .json record keeps the rules that it was played by, and this has {conflict}", reason="own_rules"
                )
        wanted = analysis if with_analysis and "analysis" in left_out else None
        return ParsedRecord(match, notes, left_out, wanted, is_guessed)
    except NardyError as error:
        raise in_record(error, source=source) from error


def is_record(text: str) -> bool:
    """Whether it is in one of the text formats, however damaged."""
    return '"nardy-match"' in text[:1000] or any(
        looks_like(text)
        for looks_like in (looks_like_sgf, mat_reader.looks_like_mat, oldmoves_reader.looks_like_oldmoves)
    )


def _parse_text(text: str, warn: Warn, *, with_analysis: bool) -> Transcript | match_json.JsonRecord:
    if not text or text.isspace():
        raise NardyError("the file is empty")
    if text.startswith(XG_MAGIC.decode()):
        raise NardyError("an eXtreme Gammon file must be opened as binary, not as text")
    # A record that can be read as it stands may have a comment with quoted lines, which must stay so.
    unquoted = _MAIL_QUOTE.sub("", text)
    for version in dict.fromkeys([text, unquoted]):
        if re.match(r"\s*\{", version):
            return match_json.read(version)
        if looks_like_sgf(version):
            return sgf_reader.read(version, warn, with_analysis=with_analysis)
        if mat_reader.looks_like_mat(version):
            return mat_reader.read(version, warn)
    if oldmoves_reader.looks_like_oldmoves(unquoted):
        return oldmoves_reader.read(unquoted, warn)
    raise RecordError(
        "this is not a match: it has no line like '7 point match', and is not SGF, FIBS's oldmoves, eXtreme Gammon's "
        "or nardy's JSON",
        1,
    )


def write_match(match: Match | Game, path: PathLike | IO[Any], *, format: str | None = None) -> None:
    """Writes a match, or a lone game, to a file. `path` may also be an open file.

    `format` is "mat", "txt", "sgf" or "json", of which only the last loses nothing. By default the name's ending says
    which, and an open file with no such name gets JSON. A named file is replaced whole or not at all.

    What the format cannot hold gives a RecordWarning. Raises NardyError if the file cannot be written.
    """
    match = as_match(match)
    match._check_texts()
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
