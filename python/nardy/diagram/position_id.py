"""GNU Backgammon's Position ID: for each place a 1 for each checker and then a 0, the side not on roll first."""

import base64
import re
from collections.abc import Sequence

from nardy._support.checks import quoted
from nardy.errors import NardyError


def to_base64(number: int, length: int) -> str:
    return base64.b64encode(number.to_bytes(length, "little")).decode().rstrip("=")


def from_base64(text: str) -> int:
    return int.from_bytes(base64.b64decode(text + "=" * (-len(text) % 4)), "little")


def encode(mover: Sequence[int], opponent: Sequence[int]) -> str:
    bits = "".join("1" * count + "0" for count in (*opponent, *mover))
    return to_base64(int(bits[::-1], 2), 10)


def decode(text: str) -> tuple[list[int], list[int]]:
    """The mover's counts and the opponent's."""
    found = re.fullmatch(r"(?:position ?id:? ?)?([a-z0-9+/]{14})", " ".join(text.split()), re.IGNORECASE | re.ASCII)
    if found is None:
        raise NardyError(f"a position ID is 14 letters, digits, + or /, not {quoted(text)}")
    counts = [len(run) for run in f"{from_base64(found[1]):080b}"[::-1].split("0")]
    if len(counts) <= 50 or any(counts[50:]) or max(sum(counts[:25]), sum(counts[25:])) > 15:
        raise NardyError(f"the position ID {found[1]} gives a side more than 15 checkers")
    return counts[25:50], counts[:25]
