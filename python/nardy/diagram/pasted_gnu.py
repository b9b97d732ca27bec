"""Finds a GNU ID in other text. Nothing marks its two parts, so they must be told from words."""

import re
from contextlib import suppress
from typing import NamedTuple

from nardy import _core
from nardy._support.checks import quoted
from nardy.diagram import ids
from nardy.diagram.diagram import Diagram
from nardy.errors import NardyError

_LETTER = "[0-9A-Za-z+/]"
_LABEL_END = r"[-_ ]?id\b[^0-9A-Za-z+/]{0,40}+"
_LABELLED_POSITION = re.compile(rf"(?:position|pos|gnu ?bg|gnu){_LABEL_END}({_LETTER}{{10,18}})", re.IGNORECASE)
_LABELLED_MATCH = re.compile(rf"match{_LABEL_END}({_LETTER}{{8,16}})", re.IGNORECASE)
# An id's spare bits are zeros, which limits its last letters. Finds overlap, as a slash may be in an id or before one.
_POSITION = re.compile(rf"(?<![0-9A-Za-z])(?=({_LETTER}{{13}}[AQgw])(?![0-9A-Za-z]))")
_MATCH = re.compile(rf"(?<![0-9A-Za-z])(?=({_LETTER}{{10}}[AEIMQUYcgkosw048][A-H])(?![0-9A-Za-z]))")
_JOINED = re.compile(rf" ?: ?({_LETTER}{{8,16}}+)|[ ,;]++({_LETTER}{{12}}+)\s*+\Z")
_WHOLE_TEXT = re.compile(rf"\s*+({_LETTER}{{14}})(?:[ :]({_LETTER}{{12}}))?\s*")
# Words, a path of them, or a number. An id in capitals is mostly zeros, which are As.
_WORD = re.compile(r"(?:[A-Z]?[a-z]+(?:[/+]|\Z))+|(?:[A-Z][a-z]+){2}|(?!.+AA)[A-Z]+|[0-9]+")


class Found(NamedTuple):
    """Either part may be damaged."""

    position_id: str
    match_id: str | None

    def read(self) -> Diagram:
        match_id = self.match_id or ids.PLAIN_MATCH_ID
        for name, part, size in (("position", self.position_id, 14), ("match", match_id, 12)):
            if len(part) != size:
                raise NardyError(f"a {name} ID has {size} characters, and {quoted(part)} has {len(part)}")
        return ids.read(f"{self.position_id}:{match_id}")


def find(text: str) -> Found | None:
    """A labelled position ID is taken at its word. Any other must be sound, unless it is all that there is."""
    labelled = (found for found in _LABELLED_POSITION.finditer(text) if not _WORD.fullmatch(found[1]))
    bare = (found for found in _POSITION.finditer(text) if _is_position_id(found, text))
    if found := next(labelled, None) or next(bare, None):
        position_id, first = _before_slash(found[1], 14), found.start(1)
        return Found(position_id, _match_id(text, first, first + len(position_id)))
    if (whole := _WHOLE_TEXT.fullmatch(text)) is None or _WORD.fullmatch(whole[1]):
        return None
    return Found(whole[1], whole[2]) if whole[2] or _POSITION.match(whole[1]) or not whole[1].isalpha() else None


def is_match_id(text: str) -> bool:
    if len(text) != 12 or not _MATCH.match(text):
        return False
    with suppress(NardyError):
        found = ids.read(f"4HPwATDgc/ABMA:{text}")
        has_sound_dice = found.dice is None or 1 <= min(found.dice) <= max(found.dice) <= 6
        # Nearly every word would be a match to thousands of points.
        return has_sound_dice and max(found.length, *found.score) < 1000
    return False


def _before_slash(text: str, size: int) -> str:
    """An address may go on after an id."""
    return text[:size] if text[size : size + 1] in ("/", "+") else text


def _is_position_id(found: re.Match[str], text: str) -> bool:
    following = text[found.end(1) + 1 : found.end(1) + 13]
    if _WORD.fullmatch(found[1]) and not (len(text) < 100 and text.strip() == found[1]) and not is_match_id(following):
        return False
    with suppress(NardyError):
        top, bottom = ids.read(found[1]).sides
        _core.checked_board([*bottom, *top])
        return True
    return False


def _match_id(text: str, first: int, last: int) -> str | None:
    """That of the position ID at text[first:last]. A damaged one is given too, as it must not be lost silently."""
    joined = _JOINED.match(text, last)
    beside = (joined[1] or joined[2]) if joined else ""
    if beside and not _WORD.fullmatch(beside) and (not beside.isalpha() or "AA" in beside[1:] or is_match_id(beside)):
        return _before_slash(beside, 12)
    labelled = [found for found in _LABELLED_MATCH.finditer(text) if not _WORD.fullmatch(found[1])]
    apart = (found for found in _MATCH.finditer(text) if not first - 12 < found.start(1) < last)
    candidates = labelled or [found for found in apart if is_match_id(found[1])]
    nearest = min(candidates, key=lambda found: (found.start(1) < first, abs(found.start(1) - first)), default=None)
    return _before_slash(nearest[1], 12) if nearest else None
