"""nardy's own match format, which loses nothing."""

import json
from typing import Any

from nardy._support.checks import quoted
from nardy.errors import RecordError
from nardy.games import documents
from nardy.games.match import Match, match_from, match_log

ANALYSIS = "analysis"
_KEYS = {ANALYSIS, *documents.match_document(match_log(Match()))}


def write(match: Match, analysis: documents.Document | None = None) -> str:
    """One move, or one turn's analysis, to a line."""
    document = documents.match_document(match_log(match)) | ({ANALYSIS: analysis} if analysis else {})
    text = json.dumps(document, ensure_ascii=False).replace('{"game": ', '\n {"game": ')
    # Inside a string a quote has a backslash before it, so these patterns occur only as structure.
    return text.replace('{"score": [', '\n{"score": [').replace('{"player": ', '\n {"player": ') + "\n"


def read(text: str) -> tuple[Match, Any, list[str]]:
    """The match, any analysis beside it, and the names of what the file holds besides the match."""
    seen: dict[str, Any] = {}

    def shared(entry: dict[str, Any]) -> Any:
        """Most moves of a long session have been made before, and take no more memory."""
        return seen.setdefault(repr(entry), entry) if len(entry) == 4 and "play" in entry else entry

    try:
        document = json.loads(text, object_hook=shared)
    except json.JSONDecodeError as error:
        raise RecordError(f"the JSON is not well formed: {error.msg}", error.lineno) from error
    except (RecursionError, ValueError):
        raise RecordError("the JSON is nested far deeper than a match is, or has a huge number") from None
    match, analysis = match_from(documents.read_match_document(document)), document.get(ANALYSIS)
    left_out = [] if analysis is None else ["analysis"]
    left_out += [f"key {quoted(key)}" for key in sorted(document.keys() - _KEYS)[:20]]
    return match, analysis, left_out
