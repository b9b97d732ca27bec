"""Reading and writing match files in any of their formats."""

import warnings

from nardy._support import checks
from nardy._support.files import PathLike, as_path, decode, read_limited, write_atomically
from nardy.board.rules import Rules
from nardy.errors import NardyError, RecordError, RecordWarning
from nardy.games.match import Match, check_texts
from nardy.records import mat_reader, mat_writer, match_json, replay, sgf_reader, sgf_writer
from nardy.records.transcript import Warn, in_record

MOST_BYTES = 128 << 20
_MOST_WARNINGS = 100


def read_match(path: PathLike, *, rules: Rules | None = None, encoding: str | None = None) -> Match:
    """Reads a .mat, .txt, .sgf or .json file, whose format and encoding are found from its content.

    `rules` replaces those of a .mat or .sgf file, which cannot state house rules. Oddities, such as an illegal play,
    are kept and give a RecordWarning. A file that cannot be read raises RecordError, with its line and cause.
    """
    match, notes = parse_match(read_limited(path, MOST_BYTES), str(path), rules=rules, encoding=encoding)
    for note in notes:
        warnings.warn(note, RecordWarning, stacklevel=2)
    return match


def parse_match(
    data: bytes, source: str, *, rules: Rules | None = None, encoding: str | None = None
) -> tuple[Match, list[str]]:
    """The match, and its warnings."""
    if rules is not None:
        checks.instance("rules", rules, Rules)
    notes: list[str] = []

    def warn(message: str, line: int | None) -> None:
        if len(notes) <= _MOST_WARNINGS:
            note = message if len(notes) < _MOST_WARNINGS else "further warnings are left out"
            notes.append(str(RecordError(note, line, source)))

    try:
        return _parse(data, rules, encoding, warn), notes
    except NardyError as error:
        raise in_record(error, source=source) from error


def _parse(data: bytes, rules: Rules | None, encoding: str | None, warn: Warn) -> Match:
    if data.startswith(b"RGMH"):
        raise NardyError(
            "this is eXtreme Gammon's binary format, which nardy cannot read: open it in eXtreme Gammon and "
            "export the match as text (.txt or .mat) from the File menu"
        )
    text = decode(data, encoding)
    if not text.strip():
        raise NardyError("the file is empty")
    if text.lstrip().startswith("{"):
        return match_json.read(text)
    if sgf_reader.looks_like_sgf(text):
        return replay.build_match(sgf_reader.read(text), rules, warn)
    if mat_reader.looks_like_mat(text):
        return replay.build_match(mat_reader.read(text, warn), rules, warn)
    raise RecordError(
        "this is not a match: it has no line like '7 point match', and is neither SGF nor nardy's JSON", 1
    )


def write_match(match: Match, path: PathLike) -> None:
    """Writes the format that the extension names: .mat or .txt, .sgf, or .json, which alone loses nothing.

    The file is replaced whole or not at all. What its format cannot hold gives a RecordWarning.
    """
    check_texts(checks.instance("the match", match, Match))
    suffix = as_path(path).suffix.lower()
    if suffix == ".json":
        write_atomically(path, match_json.write(match).encode(errors="backslashreplace"))
        return
    if suffix not in (".mat", ".txt", ".sgf"):
        raise NardyError(f"cannot tell a format from the name {path}: end it in .mat, .txt, .sgf or .json")
    writer = sgf_writer if suffix == ".sgf" else mat_writer
    text = writer.write(match)
    if lost := list(writer.losses(match)):
        note = f"{path}: {suffix} cannot hold {'; '.join(lost)}. Use .json to keep everything"
        warnings.warn(note, RecordWarning, stacklevel=2)
    write_atomically(path, text.encode(errors="replace"))
