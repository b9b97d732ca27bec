"""nardy's own match format, which loses nothing."""

import json
from typing import Any, NamedTuple

from nardy._support.checks import quoted
from nardy.errors import RecordError
from nardy.games.documents import KEYS_OF_PLAIN_PLAY
from nardy.games.match import Match
from nardy.games.schema import MatchDocument

ANALYSIS = "analysis"
_KNOWN_KEYS = {ANALYSIS, *MatchDocument.__annotations__}


class JsonRecord(NamedTuple):
    match: Match
    analysis: Any
    """The JSON of the analysis that the file has with the match, or None."""
    left_out: list[str]
    """The names of what the file holds besides the match."""


def write(match: Match, analysis: dict[str, Any] | None = None) -> str:
    """Each move, and each turn's analysis, has a line of its own."""
    document = {**match.to_dict(), ANALYSIS: analysis} if analysis else match.to_dict()
    text = json.dumps(document, ensure_ascii=False).replace('{"game": ', '\n {"game": ')
    # Inside a string a quote has a backslash before it, so these patterns occur only as structure.
    return text.replace('{"score": [', '\n{"score": [').replace('{"player": ', '\n {"player": ') + "\n"


def read(text: str) -> JsonRecord:
    seen: dict[str, Any] = {}

    def shared(entry: dict[str, Any]) -> Any:
        """Most moves of a long session have been made before, and take no more memory."""
        return seen.setdefault(repr(entry), entry) if len(entry) == KEYS_OF_PLAIN_PLAY and "play" in entry else entry

    try:
        document = json.loads(text, object_hook=shared)
    except json.JSONDecodeError as error:
        raise RecordError(f"the JSON is not well formed: {error.msg}", error.lineno) from error
    except (RecursionError, ValueError):
        raise RecordError("the JSON is nested far deeper than a match is, or has a huge number") from None
    match = Match.from_dict(document)
    analysis = document.get(ANALYSIS)
    left_out = [] if analysis is None else ["analysis"]
    left_out += [f"key {quoted(key)}" for key in sorted(document.keys() - _KNOWN_KEYS)[:20]]
    return JsonRecord(match, analysis, left_out)
