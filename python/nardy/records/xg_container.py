"""The container of eXtreme Gammon's .xg and .xgp files. The layout is from GameSite 2000's description of it."""

import zlib
from collections.abc import Iterator
from ctypes import LittleEndianStructure, c_int32, c_uint8, c_uint32, sizeof

from nardy.errors import NardyError
from nardy.records.xg_records import Rollout, short_text

RECORD_SIZE = 2560
MOST_RECORD_BYTES = 512 << 20
MOST_OTHER_BYTES = 8 << 20

_ROLLOUT_SIZE = 2184
# This many bytes inflate to a megabyte at most.
_PIECE = 1024


class _Header(LittleEndianStructure):
    """A JPEG of the board follows it, then the members, then their directory, and last the trailer."""

    _fields_ = (
        ("magic", c_uint8 * 4),
        ("version", c_uint32),
        ("header_size", c_uint32),
        ("picture_offset", c_uint8 * 8),
        ("picture_size", c_uint32),
        ("guid", c_uint8 * 16),
        ("captions", c_uint8 * 2048 * 4),
    )


class _Trailer(LittleEndianStructure):
    _fields_ = (
        ("checksum", c_uint32),
        ("members", c_int32),
        ("version", c_int32),
        ("directory_size", c_int32),
        ("members_size", c_int32),
        ("reserved", c_uint8 * 16),
    )


class _DirectoryEntry(LittleEndianStructure):
    _fields_ = (
        ("name", c_uint8 * 256),
        ("folder", c_uint8 * 256),
        ("unpacked_size", c_int32),
        ("stored_size", c_int32),
        ("offset", c_int32),
        ("checksum", c_uint32),
        ("is_not_compressed", c_uint8),
    )


class Container:
    def __init__(self, data: bytes) -> None:
        if len(data) < sizeof(_Header) + sizeof(_Trailer):
            raise NardyError("the eXtreme Gammon file is cut short")
        body = memoryview(data)[sizeof(_Header) + _Header.from_buffer_copy(data).picture_size :]
        trailer = _Trailer.from_buffer_copy(data[-sizeof(_Trailer) :])
        directory_end = trailer.members_size + trailer.directory_size
        # Some programs leave out the directory and the trailer, and write the match alone.
        self._members = {b"temp.xg": (body, False)}
        if min(trailer.directory_size, trailer.members_size) > 0 and directory_end + sizeof(_Trailer) == len(body):
            directory = b"".join(_inflated(body[trailer.members_size : directory_end], MOST_OTHER_BYTES))
            for index in range(len(directory) // sizeof(_DirectoryEntry)):
                entry = _DirectoryEntry.from_buffer_copy(directory, index * sizeof(_DirectoryEntry))
                stored = body[entry.offset : entry.offset + entry.stored_size]
                self._members[short_text(entry.name)] = stored, bool(entry.is_not_compressed)

    def records(self) -> Iterator[bytes]:
        """They are inflated as they are asked for, as a long session's are large and nearly empty."""
        rest = b""
        for piece in self._pieces(b"temp.xg", MOST_RECORD_BYTES):
            rest += piece
            whole = len(rest) - len(rest) % RECORD_SIZE
            yield from (rest[first : first + RECORD_SIZE] for first in range(0, whole, RECORD_SIZE))
            rest = rest[whole:]
        if rest:
            raise NardyError("the eXtreme Gammon file ends in the middle of a record")

    def comments(self) -> list[bytes]:
        """Each is an RTF document."""
        lines = b"".join(self._pieces(b"temp.xgc", MOST_OTHER_BYTES)).split(b"\r\n")
        return [line.replace(b"\x01\x02", b"\r\n") for line in lines]

    def rollouts(self) -> list[Rollout]:
        data = b"".join(self._pieces(b"temp.xgr", MOST_OTHER_BYTES))
        return [Rollout.from_buffer_copy(data, index * _ROLLOUT_SIZE) for index in range(len(data) // _ROLLOUT_SIZE)]

    def _pieces(self, name: bytes, most: int) -> Iterator[bytes]:
        stored, is_plain = self._members.get(name, (memoryview(b""), True))
        return iter([bytes(stored)]) if is_plain or not stored else _inflated(stored, most)


def _inflated(stored: memoryview, most: int) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    size = 0
    for first in range(0, len(stored), _PIECE):
        try:
            piece = inflater.decompress(stored[first : first + _PIECE])
        except zlib.error as error:
            raise NardyError("the eXtreme Gammon file is damaged: its content cannot be unpacked") from error
        if (size := size + len(piece)) > most:
            raise NardyError(
                f"the eXtreme Gammon file unpacks to more than the limit of {most >> 20} MB", reason="too_large"
            )
        yield piece
        if inflater.eof:
            return
    raise NardyError("the eXtreme Gammon file is cut short")
