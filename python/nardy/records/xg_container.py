"""The container of eXtreme Gammon's .xg and .xgp files. The layout is from GameSite 2000's description of it."""

import struct
import zlib
from collections.abc import Iterator

from nardy.errors import NardyError

MAGIC = b"RGMH"
RECORD_SIZE = 2560
MOST_RECORD_BYTES = 512 << 20
MOST_OTHER_BYTES = 8 << 20

_HEADER_SIZE = 8232
_ROLLOUT_SIZE = 2184
_TRAILER = struct.Struct("<4xi4xii16x")  # members, the directory's stored size, the members' stored size
_ENTRY = struct.Struct("<256p260xii4x?3x")  # name, stored size, offset, whether it is not compressed
# This many bytes inflate to a megabyte at most.
_PIECE = 1024


class Container:
    def __init__(self, data: bytes) -> None:
        if len(data) < _HEADER_SIZE + _TRAILER.size:
            raise NardyError("the eXtreme Gammon file is cut short")
        body = memoryview(data)[_HEADER_SIZE + int.from_bytes(data[20:24], "little") :]
        _, directory, members = _TRAILER.unpack(data[-_TRAILER.size :])
        # Some programs leave out the directory and the trailer, and write the match alone.
        self._members = {b"temp.xg": (body, False)}
        if min(directory, members) > 0 and members + directory + _TRAILER.size == len(body):
            listing = b"".join(_inflated(body[members : members + directory], MOST_OTHER_BYTES))
            for name, size, offset, is_plain in _ENTRY.iter_unpack(
                listing[: len(listing) - len(listing) % _ENTRY.size]
            ):
                self._members[name] = body[offset : offset + size], is_plain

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

    def rollouts(self) -> list[bytes]:
        data = b"".join(self._pieces(b"temp.xgr", MOST_OTHER_BYTES))
        return [data[end - _ROLLOUT_SIZE : end] for end in range(_ROLLOUT_SIZE, len(data) + 1, _ROLLOUT_SIZE)]

    def _pieces(self, name: bytes, most: int) -> Iterator[bytes]:
        stored, is_plain = self._members.get(name, (memoryview(b""), True))
        return iter([bytes(stored)]) if is_plain or not stored else _inflated(stored, most)


def _inflated(stored: memoryview, most: int) -> Iterator[bytes]:
    inflater, size = zlib.decompressobj(), 0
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
