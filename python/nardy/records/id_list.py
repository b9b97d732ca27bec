"""Lists of ids: one a line, or a column of a table as spreadsheets save it."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from nardy._support.files import PathLike, read_lines
from nardy.board.rules import STANDARD
from nardy.diagram.pasted import LONGEST_TEXT, resembles_id
from nardy.diagram.pasted_gnu import is_match_id
from nardy.errors import NardyError
from nardy.records import position_files, xg_container

_SAMPLE_LINES = 200
_MOST_LINES_IN_CELL = 100
_ID_HEADINGS = {"id", "ids", "xgid", "ogid", "gnuid", "gnubgid", "position", "positionid", "situation", "позиция"}
# A number such as #1, or what a spreadsheet leaves of a cell that it took for a formula, begins no comment.
_COMMENT = re.compile(r'\s*"?#(?![0-9]|[^\W_]+(?:/0)?[?!]|N/A|Н/Д)')
_MATCH_ID_LINE = re.compile(r"\W*match.?id\W+\S{12}\s*", re.IGNORECASE)

Line = tuple[int, str]


class Entry(NamedTuple):
    line: int
    id: str
    columns: dict[str, str]
    """The row's other cells, by their headings."""


class IdTable(NamedTuple):
    headings: list[str]
    """These name the columns that hold no id."""
    entries: Iterator[Entry]


class _Row(NamedTuple):
    line: int
    text: str
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class _Layout(NamedTuple):
    delimiter: str
    column: int
    match_column: int | None
    """Where match IDs stand apart from their position IDs."""
    width: int

    def id_in(self, row: _Row) -> str:
        cell = row.cell(self.column)
        if not cell or (len(row.cells) != self.width and not resembles_id(cell)):
            return row.text.strip()
        if len(cell) != 14:
            return " ".join(
                [cell, *(other for other in row.cells if other != cell and _MATCH_ID_LINE.fullmatch(other))]
            )
        match_id = "" if self.match_column is None else row.cell(self.match_column)
        if not match_id or len(row.cells) != self.width:
            match_id = next(filter(is_match_id, row.cells), "")
        if match_id and len(match_id) != 12:
            return match_id  # alone, so that the row is refused
        return f"{cell}:{match_id}" if match_id else cell


def read_ids(path: PathLike) -> Iterator[Line]:
    """Each id with its line, bad ones too, as the file is read. Comments, headings and titles above them are left out.

    A file that is no such list is refused at once.
    """
    return ((entry.line, entry.id) for entry in read_table(path).entries)


def read_table(path: PathLike) -> IdTable:
    """Like `read_ids`, with the cells that stand beside each id."""
    lines = enumerate(read_lines(path, LONGEST_TEXT), 1)
    data = ((number, text) for number, text in lines if text.strip(' \t,;|"-'))
    sample = list(islice(data, _SAMPLE_LINES))
    if sample and sample[0][1].startswith(xg_container.MAGIC.decode()):
        return IdTable([], iter([Entry(1, position_files.load(path, STANDARD).xgid, {})]))
    found = [rated for delimiter in ",;\t|" if (rated := _layout(sample, delimiter))]
    if not found:
        raise NardyError(f"{path} has no id in its first {_SAMPLE_LINES} lines")
    layout = max(found, key=lambda each: each[0])[1]
    sampled = list(_rows(iter(sample), layout.delimiter))
    first = _first_data_line(sampled, layout)
    headings = _other_headings(sampled, first, layout)
    rows = (row for row in _rows(chain(sample, data), layout.delimiter) if row.line >= first)
    entries = (
        Entry(row.line, layout.id_in(row), {heading: row.cell(column) for column, heading in headings.items()})
        for row in rows
        if not _is_heading(row.cell(layout.column))
    )
    return IdTable(list(headings.values()), entries)


def _other_headings(rows: list[_Row], first_data_line: int, layout: _Layout) -> dict[int, str]:
    """A name for each column but those of the ids. One with no heading of its own is called by its number."""
    data = [row for row in rows if row.line >= first_data_line]
    above = next((row for row in reversed(rows) if row.line < first_data_line), None)
    heading_row = above if above and above.cell(layout.column) and len(above.cells) > 1 else _Row(0, "", [])
    headings: dict[int, str] = {}
    for column in range(max(len(row.cells) for row in [heading_row, *data])):
        heading = heading_row.cell(column)
        is_used = heading or any(row.cell(column) for row in data)
        if is_used and column not in (layout.column, layout.match_column):
            is_own = heading and heading not in headings.values()
            headings[column] = heading if is_own else f"{heading or 'column'} {column + 1}"
    return headings


def _split(text: str, delimiter: str, *, strict: bool = False) -> list[str] | None:
    import csv

    try:
        cells = (
            next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=strict))
            if '"' in text
            else text.split(delimiter)
        )
    except csv.Error:
        return None
    return [cell.strip() for cell in cells]


def _rows(lines: Iterator[Line], delimiter: str) -> Iterator[_Row]:
    ahead = deque(islice(lines, 1))
    while ahead:
        number, text = ahead.popleft()
        is_open = text.count('"') % 2 == 1
        ahead.extend(islice(lines, max(0, (_MOST_LINES_IN_CELL if is_open else 1) - len(ahead))))
        rest = _rest_of_cell(text, [later for _, later in ahead], delimiter) if is_open else 0
        if not rest and ahead and _MATCH_ID_LINE.fullmatch(ahead[0][1]):
            text = f"{text} {ahead.popleft()[1].strip()}"
        text = "\n".join([text, *(ahead.popleft()[1] for _ in range(rest))])
        if not ahead:
            ahead.extend(islice(lines, 1))
        if not _COMMENT.match(text):
            yield _Row(number, text, _split(text, delimiter) or [text.strip()])


def _rest_of_cell(text: str, later: list[str], delimiter: str) -> int:
    """How many lines an open quote takes in. A quote that was never closed must not swallow another row's id."""
    last = next((index for index, line in enumerate(later, 1) if line.count('"') % 2), 0)
    lines = [text, *later[:last]]
    is_sound = last and _split("\n".join(lines), delimiter, strict=True)
    return last if is_sound and sum(map(resembles_id, lines)) <= 1 else 0


def _layout(sample: list[Line], delimiter: str) -> tuple[tuple[int, ...], _Layout] | None:
    """The best column under this delimiter, after its merit: how many ids it has, and how little else."""
    rows = list(_rows(iter(sample), delimiter))
    holding = [(row, [column for column, cell in enumerate(row.cells) if resembles_id(cell)]) for row in rows]
    counts = Counter(column for _, columns in holding for column in columns)
    if not counts:
        return None
    # Of two columns that both have ids, an XGID says more than a position ID, and a note has spaces.
    column = max(
        counts,
        key=lambda each: (counts[each], sum(":" in row.cell(each) and " " not in row.cell(each) for row in rows)),
    )
    matches = Counter(other for row in rows for other, cell in enumerate(row.cells) if is_match_id(cell))
    width = Counter(len(row.cells) for row, columns in holding if column in columns).most_common(1)[0][0]
    layout = _Layout(delimiter, column, matches.most_common(1)[0][0] if matches else None, width)
    return (counts[column], -sum(len(row.cell(column)) for row in rows)), layout


def _is_heading(cell: str) -> bool:
    return len(cell) < 14 and "".join(filter(str.isalpha, cell.lower())) in _ID_HEADINGS


def _first_data_line(rows: list[_Row], layout: _Layout) -> int:
    first = next(
        index for index, row in enumerate(rows) if resembles_id(row.text) or resembles_id(row.cell(layout.column))
    )
    headings = [index for index in range(first) if any(map(_is_heading, rows[index].cells))]
    if headings:
        return rows[headings[-1]].line + 1
    # With no known heading, what comes before the first id counts as a bad id if it is shaped like one.
    while first and " " not in (above := layout.id_in(rows[first - 1])):
        if len(rows[first - 1].cells) > 1 and not re.search(r"[:#]|(?=.*[0-9]).{12}", above):
            break
        first -= 1
    return rows[first].line
