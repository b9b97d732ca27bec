"""The records of an eXtreme Gammon file. Its player 1 is our player 0."""

import struct
from enum import IntEnum
from typing import Any, NamedTuple

from nardy.board.position import Position
from nardy.errors import NardyError

MONEY = 99_999


class Kind(IntEnum):
    MATCH = 0
    GAME = 1
    CUBE = 2
    MOVE = 3
    GAME_END = 4


class Record:
    """Reads fields by their offsets."""

    def __init__(self, data: bytes) -> None:
        self._data, self.kind = data, data[8]

    def flag(self, offset: int) -> bool:
        return self._data[offset] != 0

    def number(self, offset: int) -> int:
        return int.from_bytes(self._data[offset : offset + 4], "little", signed=True)

    def pair(self, offset: int) -> tuple[int, int]:
        return self.number(offset), self.number(offset + 4)

    def real(self, offset: int) -> float:
        return float(self.fields("d", offset)[0])

    def fields(self, layout: str, offset: int) -> tuple[Any, ...]:
        return struct.unpack_from(f"<{layout}", self._data, offset)

    def wide_text(self, offset: int) -> str:
        return self._data[offset : offset + 258].decode("utf-16-le", "replace").partition("\0")[0]

    def short_text(self, offset: int, most: int) -> bytes:
        """In the writer's code page."""
        return self._data[offset + 1 : offset + 1 + min(self._data[offset], most)]

    def player(self, offset: int) -> int:
        return int(self.number(offset) < 0)

    def cube(self, offset: int) -> tuple[int, int | None]:
        """Its value and its holder."""
        if abs(exponent := self.number(offset)) > 15:
            raise NardyError(f"the cube has been turned {abs(exponent)} times")
        return 2 ** abs(exponent), int(exponent < 0) if exponent else None

    def board(self, offset: int) -> Position:
        """With the player on roll whose view the field takes."""
        cells = self.fields("26b", offset)
        return Position([max(count, 0) for count in cells[1:]], [max(-count, 0) for count in cells[24::-1]])


class Analysed(NamedTuple):
    """The records that hold a turn's analysis, and the whole file's rollouts."""

    cube: Record | None
    move: Record | None
    rollouts: list[Record]
