"""Finds a GNU ID in other text. Nothing marks its two parts, so they must be told from words.

A position ID is looked for in three ways, from the surest to the least sure:

1. After a label such as "Position ID:". It is taken even if it is damaged, so that the error can say how.
2. Anywhere, if it is a possible position and does not look like a word.
3. As the whole text, even if it is damaged.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from nardy import _core
from nardy._support.checks import quoted
from nardy.diagram import ids
from nardy.diagram.diagram import Diagram
from nardy.errors import NardyError

POSITION_ID_LENGTH = 14
MATCH_ID_LENGTH = 12
_STARTING_POSITION = "4HPwATDgc/ABMA"
# Nearly every word of twelve letters would be a match to thousands of points.
_MOST_LIKELY_POINTS = 999

_LETTER = "[0-9A-Za-z+/]"
_LABEL_END = r"[-_ ]?id\b[^0-9A-Za-z+/]{0,40}+"
_LABELLED_POSITION = re.compile(rf"(?:position|pos|gnu ?bg|gnu){_LABEL_END}({_LETTER}{{10,18}})", re.IGNORECASE)
_LABELLED_MATCH = re.compile(rf"match{_LABEL_END}({_LETTER}{{8,16}})", re.IGNORECASE)
# An id's spare bits are zeros, which limits its last letters. Finds overlap, as a slash may be in an id or before one.
_POSITION = re.compile(rf"(?<![0-9A-Za-z])(?=({_LETTER}{{13}}[AQgw])(?![0-9A-Za-z]))")
_MATCH = re.compile(rf"(?<![0-9A-Za-z])(?=({_LETTER}{{10}}[AEIMQUYcgkosw048][A-H])(?![0-9A-Za-z]))")
# A match ID is joined to its position ID by a colon, or else it ends the text.
_JOINED = re.compile(rf" ?: ?({_LETTER}{{8,16}}+)|[ ,;]++({_LETTER}{{12}}+)\s*+\Z")
_WHOLE_TEXT = re.compile(rf"\s*+({_LETTER}{{14}})(?:[ :]({_LETTER}{{12}}))?\s*")
_WORD = re.compile(
    r"""
    (?:[A-Z]?[a-z]+(?:[/+]|\Z))+  # a word, or several with slashes between them
    | (?:[A-Z][a-z]+){2}          # TwoWords
    | (?!.+AA)[A-Z]+              # a word in capitals; an id in capitals is mostly zeros, which are As
    | [0-9]+                      # a number
    """,
    re.VERBOSE,
)


class Found(NamedTuple):
    """Either part may be damaged."""

    position_id: str
    match_id: str | None

    def read(self) -> Diagram:
        match_id = self.match_id or ids.PLAIN_MATCH_ID
        _check_length("position", self.position_id, POSITION_ID_LENGTH)
        _check_length("match", match_id, MATCH_ID_LENGTH)
        return ids.read(f"{self.position_id}:{match_id}")


def _check_length(name: str, part: str, length: int) -> None:
    if len(part) != length:
        raise NardyError(f"a {name} ID has {length} characters, and {quoted(part)} has {len(part)}")


def find(text: str) -> Found | None:
    labelled = (found for found in _LABELLED_POSITION.finditer(text) if not _is_word(found[1]))
    bare = (found for found in _POSITION.finditer(text) if _is_position_id(found, text))
    if found := next(labelled, None) or next(bare, None):
        position_id = _without_rest_of_address(found[1], POSITION_ID_LENGTH)
        first = found.start(1)
        last = first + len(position_id)
        return Found(position_id, _joined_match_id(text, last) or _nearest_match_id(text, first, last))
    return _whole_text_as_id(text)


def is_match_id(text: str) -> bool:
    if len(text) != MATCH_ID_LENGTH or not _MATCH.match(text):
        return False
    with suppress(NardyError):
        found = ids.read(f"{_STARTING_POSITION}:{text}")
        has_sound_dice = found.dice is None or 1 <= min(found.dice) <= max(found.dice) <= 6
        return has_sound_dice and max(found.length, *found.score) <= _MOST_LIKELY_POINTS
    return False


def _is_word(text: str) -> bool:
    return _WORD.fullmatch(text) is not None


def _whole_text_as_id(text: str) -> Found | None:
    whole = _WHOLE_TEXT.fullmatch(text)
    if whole is None or _is_word(whole[1]):
        return None
    position_id, match_id = whole.groups()
    has_sign_of_id = match_id or _POSITION.match(position_id) or not position_id.isalpha()
    return Found(position_id, match_id) if has_sign_of_id else None


def _without_rest_of_address(text: str, length: int) -> str:
    """A web address may go on after an id, with a slash or a plus, which are also letters of ids."""
    return text[:length] if text[length : length + 1] in ("/", "+") else text


def _is_position_id(found: re.Match[str], text: str) -> bool:
    """An id that happens to look like a word counts only if it stands alone, or if a match ID follows it."""
    candidate = found[1]
    if _is_word(candidate):
        stands_alone = len(text) < 100 and text.strip() == candidate
        after = found.end(1) + 1
        if not stands_alone and not is_match_id(text[after : after + MATCH_ID_LENGTH]):
            return False
    with suppress(NardyError):
        top, bottom = ids.read(candidate).sides
        _core.checked_board([*bottom, *top])
        return True
    return False


def _joined_match_id(text: str, place: int) -> str | None:
    """A damaged one is given too, or the position would silently become a money game."""
    joined = _JOINED.match(text, place)
    candidate = (joined[1] or joined[2]) if joined else ""
    if not candidate or _is_word(candidate):
        return None
    has_sign_of_id = not candidate.isalpha() or "AA" in candidate[1:] or is_match_id(candidate)
    return _without_rest_of_address(candidate, MATCH_ID_LENGTH) if has_sign_of_id else None


def _nearest_match_id(text: str, first: int, last: int) -> str | None:
    """For the position ID at text[first:last].

    A labelled one comes before a bare one, and one after it before others.
    """
    candidates = [found for found in _LABELLED_MATCH.finditer(text) if not _is_word(found[1])]
    if not candidates:
        apart = (found for found in _MATCH.finditer(text) if not first - MATCH_ID_LENGTH < found.start(1) < last)
        candidates = [found for found in apart if is_match_id(found[1])]
    nearest = min(candidates, key=lambda found: (found.start(1) < first, abs(found.start(1) - first)), default=None)
    return _without_rest_of_address(nearest[1], MATCH_ID_LENGTH) if nearest else None
