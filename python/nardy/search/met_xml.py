"""Match equity tables in GNU Backgammon's XML."""

import re
from typing import Any

from nardy.errors import NardyError

MOST_BYTES = 4 << 20
Row = tuple[float, ...]


def declared_encoding(data: bytes) -> str | None:
    declaration = re.match(rb"""\s*<\?xml[^>]*encoding=["']([\w.-]+)""", data)
    return declaration[1].decode() if declaration else None


def parse(text: str, default_name: str) -> tuple[str, tuple[Row, ...], Row]:
    """The name, the rows before the Crawford game, and the row after it."""
    from xml.etree import ElementTree

    if "<!ENTITY" in text:
        raise NardyError("a match equity table may not declare XML entities")
    try:
        # The text is already decoded, whatever its declaration says.
        root = ElementTree.fromstring(re.sub(r"\A\s*<\?xml[^>]*>", "", text))
    except ElementTree.ParseError as error:
        raise NardyError(f"the XML is not well formed: {error}") from error
    before = root.find("pre-crawford-table")
    after = root.findall("post-crawford-table")
    if root.tag != "met" or before is None or not after:
        raise NardyError("this is not a match equity table: it needs a pre-crawford-table and a post-crawford-table")
    # Tables for the two seats are averaged, as a situation's equity does not depend on who sits where.
    trailer = tuple(sum(chances) / len(after) for chances in zip(*(_rows(table)[0] for table in after), strict=False))
    return (root.findtext("info/name") or default_name).strip(), _rows(before), trailer


def _rows(table: Any) -> tuple[Row, ...]:
    if table.get("type", "explicit") != "explicit":
        raise NardyError(f"the {table.tag} is a {table.get('type')!r} formula; only explicit tables can be read")
    try:
        rows = tuple(tuple(float(entry.text or "") for entry in row.findall("me")) for row in table.findall("row"))
    except ValueError as error:
        raise NardyError(f"the {table.tag} has an entry that is not a number") from error
    if not rows:
        raise NardyError(f"the {table.tag} has no rows")
    return rows
