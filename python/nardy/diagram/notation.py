"""Plays in standard notation: `bar/22 13/7*(2) 6/off`."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from nardy import _core
from nardy._support.checks import quoted
from nardy.errors import MalformedPlayError

BAR, OFF = 25, 0
Step = tuple[int, int]

MOST_STEPS = 30
_PLACES = {
    **{str(place): place for place in range(26)},
    **{f"0{place}": place for place in range(10)},
    **dict.fromkeys(("bar", "b", "бар", "б"), BAR),
    **dict.fromkeys(("off", "o", "выброс", "в"), OFF),
}
_ROUTE = re.compile(r"([^\W_]+\*?(?:/[^\W_]+?\*?)+)(?:\(([1-4])\)|[x×]([1-4]))?(\*?)")
_SEPARATOR = re.compile(r" ?(?:->|[/\\\-–—→]) ?")


class WrittenPlay(NamedTuple):
    """Steps as written, each of which may take several dice, and the points that are marked as hits."""

    steps: tuple[Step, ...]
    starred: frozenset[int] = frozenset()

    def packed(self, dice: tuple[int, int]) -> bytes:
        """As the core takes a turn."""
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
    route = _ROUTE.fullmatch(word)
    stops = (route[1] + route[4]).split("/") if route else []
    places = [_PLACES.get(stop.rstrip("*"), -1) for stop in stops]
    if route is None or min(places) < 0 or OFF in places[:-1]:
        return None
    starred = (place for place, stop in zip(places, stops, strict=True) if stop.endswith("*"))
    return WrittenPlay(tuple(pairwise(places)) * int(route[2] or route[3] or 1), frozenset(starred))


@lru_cache(maxsize=1 << 13)
def write(steps: tuple[Step, ...], hits: tuple[int, ...]) -> str:
    return _core.write_play(steps, sum(1 << point for point in hits))
