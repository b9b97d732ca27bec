"""Reading users' files and writing ours."""

import codecs
import os
import re
import stat
from pathlib import Path

from nardy._checks import quoted
from nardy.errors import NardyError

PathLike = str | os.PathLike[str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise NardyError(f"{quoted(path)} is not a file name")
    return Path(path)


def read_limited(path: PathLike, most_bytes: int) -> bytes:
    """The file's bytes. Raises NardyError if it cannot be opened or is longer than `most_bytes`."""
    try:
        with as_path(path).open("rb") as file:
            data = b"" if (large := os.fstat(file.fileno()).st_size > most_bytes) else file.read(most_bytes + 1)
    except OSError as error:
        raise NardyError(f"cannot read {path}: {error.strerror}") from error
    if large or len(data) > most_bytes:
        raise NardyError(f"{path} is larger than the limit of {most_bytes >> 20} MB")
    return data


def _guess_encoding(data: bytes) -> str:
    """For bytes that are not UTF-8. Russian words are runs of high bytes, and Western accents stand among letters."""
    in_runs = sum(map(len, re.findall(rb"[\xa8\xb8\xc0-\xff]{3,}", data)))
    among_letters = len(re.findall(rb"[A-Za-z][\xc0-\xff]|[\xc0-\xff][A-Za-z]", data))
    in_pairs = re.search(rb"[\xc0-\xff]{2}", data) is not None
    return "cp1251" if in_runs > among_letters or (in_pairs and not among_letters) else "cp1252"


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text with plain line ends, from UTF-8, UTF-16, UTF-32, Windows-1251 or Latin-1 unless `encoding` is given."""
    encoding = encoding or next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and data[:4096].count(0) > len(data[:4096]) / 4:
        encoding = "utf-16-le" if data[1:4096:2].count(0) > data[:4096:2].count(0) else "utf-16-be"
    try:
        text = data.decode(encoding or "utf-8")
    except LookupError:
        raise NardyError(f"there is no encoding called {quoted(encoding)}") from None
    except UnicodeError as error:
        if encoding is not None:
            raise NardyError(f"the text is not valid {encoding}") from error
        try:
            text = data.decode(_guess_encoding(data))
        except UnicodeError:
            text = data.decode("latin-1")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NardyError(f"cannot make the folder {path}: {error.strerror}") from error


def write_atomically(path: PathLike, data: bytes) -> None:
    """Leaves either the old file or the whole new one. Raises NardyError if it cannot write."""
    target = as_path(path)
    try:
        if target.exists() and not target.is_file():  # a device or a pipe cannot be replaced
            target.write_bytes(data)
        else:
            _replace(target.resolve(), data)
    except OSError as error:
        raise NardyError(f"cannot write {path}: {error.strerror}") from error


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
