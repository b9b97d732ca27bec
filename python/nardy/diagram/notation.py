"""Plays in standard notation: `bar/22 13/7*(2) 6/off`."""

import re
from functools import lru_cache
from typing import NamedTuple

from nardy import _core
from nardy._support.checks import quoted
from nardy.errors import MalformedPlayError

BAR = 25
OFF = 0
Step = tuple[int, int]
DieStep = tuple[int, int, int]

MOST_STEPS = 30
_SYNONYMS = {"бар": "bar", "б": "bar", "выброс": "off", "в": "off", "×": "x"}
_SEPARATOR = re.compile(r" ?(?:->|[/\\\-–—→]) ?")


class WrittenPlay(NamedTuple):
    """Steps as written, each of which may take several dice, and the points that are marked as hits."""

    steps: tuple[Step, ...]
    starred: frozenset[int] = frozenset()

    def packed(self, dice: tuple[int, int]) -> bytes:
        """Packs the dice and the play into the bytes that the core takes for a turn."""
        return bytes([*dice, *(place + 128 * (place in self.starred) for step in self.steps for place in step)])

    def __str__(self) -> str:
        return " ".join(f"{_name(start)}/{_name(end)}" for start, end in self.steps) or "no move"


def _name(place: int) -> str:
    return {BAR: "bar", OFF: "off"}.get(place) or str(place)


@lru_cache(maxsize=1 << 13)
def parse(text: str) -> WrittenPlay:
    """Reads a play without checking it against a position."""
    plain = _SEPARATOR.sub("/", " ".join(re.sub(r"[,;]", " ", text.lower()).split())).replace(" (", "(")
    words = plain.split()
    if words and "/" not in plain and len(words) % 2 == 0:  # "8 5 6 5"
        words = [f"{start}/{end}" for start, end in zip(words[::2], words[1::2], strict=True)]

    steps: list[Step] = []
    starred: set[int] = set()
    for word in words:
        route = _route(word) if len(word) < 50 and len(steps) <= MOST_STEPS else None
        if route is None:
            advice = "write moves like 8/5, bar/22, 6/off or 13/7(2)"
            raise MalformedPlayError(f"cannot read {quoted(word)} as a move; {advice}", word=word)
        steps += route.steps
        starred |= route.starred
    return WrittenPlay(tuple(steps), frozenset(starred))


@lru_cache(maxsize=1 << 12)
def _route(word: str) -> WrittenPlay | None:
    plain = re.sub("|".join(_SYNONYMS), lambda found: _SYNONYMS[found[0]], word)
    steps, starred = _core.read_move(plain.encode(errors="replace"))
    return (
        WrittenPlay(tuple(steps), frozenset(place for place in range(BAR + 1) if starred >> place & 1))
        if steps
        else None
    )


@lru_cache(maxsize=1 << 13)
def write(steps: tuple[Step, ...], hits: tuple[int, ...]) -> str:
    return _core.write_play(steps, sum(1 << point for point in hits))
