"""A match as JSON. The writer, the reader and the server's OpenAPI description all follow these types."""

import sys
from collections.abc import Mapping
from functools import cache
from types import UnionType
from typing import TYPE_CHECKING, Any, Final, Literal, NotRequired, TypeVar, cast, get_args, get_origin, get_type_hints

from nardy._support import checks
from nardy.board.rules import Rules
from nardy.errors import NardyError

# Pydantic, which the server gives these types to, cannot use Python 3.11's own TypedDict.
if sys.version_info >= (3, 12):
    from typing import TypedDict
else:
    from typing_extensions import TypedDict

FORMAT: Final = "nardy-match"
VERSION = 1

if TYPE_CHECKING:
    RulesDocument = dict[str, Any]
else:
    RulesDocument = TypedDict("RulesDocument", Rules.__annotations__, total=False)


class MoveDocument(TypedDict):
    """One move. A legal play has `play`, and an illegal one has `steps` and the position ID of its `result`."""

    player: int
    action: Literal["roll", "play", "double", "take", "pass", "beaver", "resign"]
    dice: NotRequired[list[int]]
    play: NotRequired[str]
    steps: NotRequired[list[list[int]]]
    result: NotRequired[str]
    points: NotRequired[int]
    illegal: NotRequired[bool]
    comment: NotRequired[str]
    properties: NotRequired[dict[str, list[str]]]


class OfferDocument(TypedDict):
    """An offer to resign. It was made after `after` rolls, plays and cube actions."""

    player: int
    size: int
    declined: NotRequired[bool]
    after: NotRequired[int]


class GameDocument(TypedDict):
    """One game. `start` is the XGID of a set-up, and `opener` won an opening throw that no roll has followed."""

    score: list[int]
    crawford: NotRequired[bool]
    start: NotRequired[str | None]
    opener: NotRequired[int | None]
    opening_throws: NotRequired[list[list[int]]]
    comment: NotRequired[str]
    winner: NotRequired[int | None]
    points: NotRequired[int]
    damage: NotRequired[str]
    properties: NotRequired[dict[str, list[str]]]
    earlier_offers: NotRequired[list[OfferDocument]]
    offer: NotRequired[OfferDocument]
    moves: list[MoveDocument]


class MatchDocument(TypedDict):
    """A match as plain dicts and lists, just as nardy's JSON file holds it. The page on formats describes its keys."""

    format: Literal["nardy-match"]
    version: int
    length: int
    players: list[str]
    rules: NotRequired[RulesDocument]
    tags: NotRequired[dict[str, str]]
    comment: NotRequired[str]
    games: list[GameDocument]
    forfeited_by: NotRequired[int]


Schema = TypeVar("Schema", bound=Mapping[str, object])


def checked(value: object, schema: type[Schema]) -> Schema:
    """Checks an entry's own keys, but not the entries within it.

    Unknown keys, and those that are null, are left out.
    """
    entry = checks.instance("an entry", value, dict)
    known: dict[str, object] = {}
    for name, (kind, is_required) in _keys_of(schema).items():
        if entry.get(name) is not None:
            known[name] = checks.instance(repr(name), entry[name], kind)
        elif is_required:
            raise missing(name)
    return cast("Schema", known)


def missing(name: str) -> NardyError:
    return NardyError(f"{name!r} is missing")


@cache
def _keys_of(schema: Any) -> dict[str, tuple[type, bool]]:
    return {name: (_json_type(hint), name in schema.__required_keys__) for name, hint in get_type_hints(schema).items()}


def _json_type(hint: Any) -> type:
    """The class of the value that `json.loads` gives for a key with this annotation."""
    origin = get_origin(hint)
    if origin is Literal:
        return str
    if origin is UnionType:
        return _json_type(get_args(hint)[0])
    kind: type = origin or hint
    return dict if issubclass(kind, dict) else kind
