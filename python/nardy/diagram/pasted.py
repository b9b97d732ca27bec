"""Finds an id in whatever was copied along with it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from nardy import _core
from nardy._support.checks import quoted
from nardy.diagram import ids, ogid, snowie
from nardy.diagram.diagram import Diagram
from nardy.errors import NardyError

LONGEST_TEXT = 1 << 20
_MOST_TRIES = 2000

_ALONE, _ENDS = r"(?<![0-9A-Za-z])", r"(?![0-9A-Za-z])"
_DASHES = "\u2010-\u2015\u2212"
_XGID = re.compile(
    r"(?<![-A-Za-z])[-A-Pa-p]{26}(?::[-+]?[0-9]+){3}:[-,0-9A-Za-z]{1,4}(?::[-+]?[0-9]+){4}"
    r"(?::[0-9]++(?!:[0-9])|(?!:?[0-9A-Za-z]))"
)
# What was meant as one, so that its fault can be named.
_DAMAGED_XGID = re.compile(
    rf"(?:xgid\s*+[=:]\s*+(?=[^\s:]{{0,40}}:|[^\s]{{20}})|(?<![-{_DASHES}A-Z])(?=[-{_DASHES}A-Z]{{14,40}}+(?::[-{_DASHES}0-9]{{1,6}}+){{3}}))"
    rf"([^\s:]{{0,60}}(?::[-+{_DASHES}0-9A-Z]{{0,20}}){{0,20}})",
    re.IGNORECASE,
)
_LABEL_END = r"[-_ ]?id\b[^0-9A-Za-z+/]{0,40}+"
_LABELLED_POSITION = re.compile(rf"(?:position|pos|gnu ?bg|gnu){_LABEL_END}([0-9A-Za-z+/]{{10,18}})", re.IGNORECASE)
_LABELLED_MATCH = re.compile(rf"match{_LABEL_END}([0-9A-Za-z+/]{{8,16}})", re.IGNORECASE)
# These overlap, as a slash may be part of an id or stand before one.
_POSITION = re.compile(rf"{_ALONE}(?=([0-9A-Za-z+/]{{13}}[AQgw]){_ENDS})")
_MATCH = re.compile(rf"{_ALONE}(?=([0-9A-Za-z+/]{{10}}[AEIMQUYcgkosw048][A-H]){_ENDS})")
_JOINED = re.compile(r"(?: ?: ?([0-9A-Za-z+/]{8,16}+)|[ ,;]++([0-9A-Za-z+/]{12}+)\s*+\Z)")
# Words, a path of them, or a number. An id in capitals is mostly zeros, which are As.
_WORD = re.compile(r"(?:[A-Z]?[a-z]+(?:[/+]|\Z))+|(?:[A-Z][a-z]+){2}|(?!.+AA)[A-Z]+|[0-9]+")


def parse(text: str) -> Diagram:
    """The first sound XGID, or else OGID, Snowie line or GNU ID. Failing that, the first fault is raised."""
    if len(text) > LONGEST_TEXT:
        raise NardyError(f"the text is {len(text):,} characters long, too long to search for an id")
    faults: list[NardyError] = []
    for count, attempt in enumerate(_attempts(text)):
        try:
            return attempt()
        except NardyError as error:
            faults.append(error)
        if count == _MOST_TRIES:
            break
    if faults:
        raise faults[0]
    if is_match_id(text.strip()):
        raise NardyError(f"{text.strip()} is a match ID alone: it needs its position ID before it")
    raise NardyError(
        f"{quoted(text.strip())} is neither an XGID nor a GNU ID (a position ID of 14 characters, then a match ID of "
        "12), and holds no other kind of id"
    )


def resembles_id(text: str) -> bool:
    """Whether it holds an id, be it sound or damaged."""
    return next(_attempts(text[:LONGEST_TEXT]), None) is not None


def is_match_id(text: str) -> bool:
    if len(text) != 12 or not _MATCH.match(text):
        return False
    with suppress(NardyError):
        found = ids.read(f"4HPwATDgc/ABMA:{text}")
        is_rolled_or_not = found.dice is None or 1 <= min(found.dice) <= max(found.dice) <= 6
        # Nearly every word would be a match to thousands of points.
        return is_rolled_or_not and max(found.length, *found.score) < 1000
    return False


def _attempts(text: str) -> Iterator[Callable[[], Diagram]]:
    plain = _unescaped(text)
    # Editors put spaces around colons, and mail breaks a long line and quotes each part.
    joined = re.sub(r"(?<=[-:/+])[ \t]*+\r?\n[> \t]*+", "", re.sub(r"(?<![ \t])[ \t]*+:[ \t]*+", ":", plain))
    versions = dict.fromkeys([plain, joined, re.sub(r"\r?\n[> \t]*+", "", joined)])
    for version in versions:
        yield from (partial(ids.read, f"XGID={found[0]}") for found in _XGID.finditer(version))
    yield from (partial(ogid.read, found[0]) for found in ogid.PATTERN.finditer(plain))
    yield from (partial(snowie.read, found[0]) for found in snowie.PATTERN.finditer(plain))
    yield from (partial(_read_damaged_xgid, found[1]) for found in _DAMAGED_XGID.finditer(joined))
    yield from (partial(_read_gnu_id, *parts) for parts in _gnu_ids(plain))


def _unescaped(text: str) -> str:
    """Without what pages, addresses and markup do to text."""
    if not text.isascii():
        from unicodedata import normalize

        text = re.sub("[\xad\u200b-\u200f\u2060\ufeff]", "", normalize("NFKC", text))
    if "&" in text or "%" in text:
        from html import unescape
        from urllib.parse import unquote

        # Only what stands for a sign that ids have: "100%4HPw" holds no escape.
        text = re.sub(r"%(?:2[0BDFbdf]|3[ABDabd])|&#?\w{1,8};", lambda found: unquote(unescape(found[0])), text)
    return re.sub(r"\\(?=[-+/:=])", "", text)


def _read_damaged_xgid(text: str) -> Diagram:
    if re.search(f"[{_DASHES}]", text):
        raise NardyError(
            "the XGID's hyphens have been replaced by dashes, as editors do: copy it again as plain text",
            reason="replaced_dashes",
        )
    return ids.read(f"XGID={text}")


def _read_gnu_id(position_id: str, match_id: str | None) -> Diagram:
    for name, part, size in (("position", position_id, 14), ("match", match_id or ids.PLAIN_MATCH_ID, 12)):
        if len(part) != size:
            raise NardyError(f"a {name} ID has {size} characters, and {quoted(part)} has {len(part)}")
    return ids.read(f"{position_id}:{match_id or ids.PLAIN_MATCH_ID}")


def _gnu_ids(text: str) -> Iterator[tuple[str, str | None]]:
    """A labelled position ID is taken at its word. Any other must be sound, and must not look like a word."""
    labelled = (found for found in _LABELLED_POSITION.finditer(text) if not _WORD.fullmatch(found[1]))
    found = next(labelled, None) or next(
        (each for each in _POSITION.finditer(text) if _is_position_id(each, text)), None
    )
    if found is None:
        whole = re.fullmatch(r"\s*+([0-9A-Za-z+/]{14})(?:[ :]([0-9A-Za-z+/]{12}))?\s*", text)
        if (
            whole
            and not _WORD.fullmatch(whole[1])
            and (whole[2] or _POSITION.match(whole[1]) or not whole[1].isalpha())
        ):
            yield whole[1], whole[2]
        return
    position_id = found[1][:14] if found[1][14:15] in ("/", "+") else found[1]
    yield position_id, _match_id(text, found.start(1), found.start(1) + len(position_id))


def _is_position_id(found: re.Match[str], text: str) -> bool:
    if _WORD.fullmatch(found[1]) and found[1] != text.strip() and not is_match_id(text[found.end(1) + 1 :][:12]):
        return False
    with suppress(NardyError):
        sides = ids.read(found[1]).sides
        return bool(_core.checked_board([*sides[0], *sides[1]]))
    return False


def _match_id(text: str, first: int, last: int) -> str | None:
    """That of the position ID at text[first:last]. A damaged one is given too, as it must not be lost silently."""
    joined = _JOINED.match(text, last)
    beside = (joined[1] or joined[2]) if joined else ""
    if beside and not _WORD.fullmatch(beside) and (not beside.isalpha() or "AA" in beside[1:] or is_match_id(beside)):
        return beside[:12] if beside[12:13] in ("/", "+") else beside
    labelled = [found for found in _LABELLED_MATCH.finditer(text) if not _WORD.fullmatch(found[1])]
    apart = (
        found for found in _MATCH.finditer(text) if not first - 12 < found.start(1) < last and is_match_id(found[1])
    )
    nearest = min(
        labelled or apart, key=lambda found: (found.start(1) < first, abs(found.start(1) - first)), default=None
    )
    return nearest[1] if nearest else None
