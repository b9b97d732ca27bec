"""Where the dice of a match over HTTP come from: the system, a secret, or the site."""

import secrets
from collections.abc import Iterator, Mapping

from nardy import Match, NardyError
from nardy._support import checks
from nardy.reports.documents import Document
from nardy.server.folder import ServerFolder
from nardy.server.game_bodies import InMatch

SUPPLIED_TAGS = {"Dice Source": "supplied"}
"""These mark a match that takes its dice from requests. No other does, as a site may pass on what its players send."""


def new_ticket() -> str:
    return secrets.token_urlsafe(24)


def secret_of(request: InMatch, folder: ServerFolder) -> str | None:
    if request.secret is not None and request.ticket is not None:
        raise NardyError("give either a secret or a ticket")
    return request.secret if request.ticket is None else folder.secret_for(request.ticket)


def match_in(document: Document, secret: str | None, supplied: checks.Dice | None) -> Match:
    tags = document.get("tags")
    if isinstance(tags, Mapping) and SUPPLIED_TAGS.items() <= tags.items():
        return Match.from_dict(document, dice=_script(supplied), secret=secret)
    if supplied is not None:
        raise NardyError("dice can be sent only in a match that was started with supplied dice")
    return Match.from_dict(document, secret=secret)


def _script(supplied: checks.Dice | None) -> Iterator[checks.Dice]:
    """Only an action that really rolls finds out that there are no dice."""
    if supplied is not None:
        yield supplied
    raise NardyError("this match was started with supplied dice, so a roll needs them", reason="no_dice")
