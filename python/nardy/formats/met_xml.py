"""Match equity tables in GNU Backgammon's XML."""

import re
from statistics import fmean
from xml.etree import ElementTree

from nardy._files import PathLike, as_path, decode, read_limited
from nardy.errors import NardyError
from nardy.match_equity import MatchEquityTable

MOST_BYTES = 4 << 20


def read(path: PathLike) -> MatchEquityTable:
    data = read_limited(path, MOST_BYTES)
    try:
        return parse(decode(data), as_path(path).stem)
    except NardyError as error:
        raise NardyError(f"{path}: {error}") from error


def parse(text: str, default_name: str) -> MatchEquityTable:
    if "<!ENTITY" in text:
        raise NardyError("a match equity table may not declare XML entities")
    try:
        # The text is already decoded, whatever its declaration says.
        root = ElementTree.fromstring(re.sub(r"\A\s*<\?xml[^>]*>", "", text))
    except ElementTree.ParseError as error:
        raise NardyError(f"the XML is not well formed: {error}") from error
    before, after = root.find("pre-crawford-table"), root.findall("post-crawford-table")
    if root.tag != "met" or before is None or not after:
        raise NardyError("this is not a match equity table: it needs a pre-crawford-table and a post-crawford-table")
    # Tables for the two seats are averaged, as a situation's equity does not depend on who sits where.
    trailer = tuple(fmean(chances) for chances in zip(*(_rows(table)[0] for table in after), strict=False))
    return MatchEquityTable((root.findtext("info/name") or default_name).strip(), _rows(before), trailer)


def _rows(table: ElementTree.Element) -> tuple[tuple[float, ...], ...]:
    if table.get("type", "explicit") != "explicit":
        raise NardyError(f"the {table.tag} is a {table.get('type')!r} formula; only explicit tables can be read")
    try:
        rows = tuple(tuple(float(entry.text or "") for entry in row.findall("me")) for row in table.findall("row"))
    except ValueError as error:
        raise NardyError(f"the {table.tag} has an entry that is not a number") from error
    if not rows:
        raise NardyError(f"the {table.tag} has no rows")
    return rows
