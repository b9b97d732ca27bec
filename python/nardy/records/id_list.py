"""Lists of ids: one a line, or a column of a table as spreadsheets save it."""

import io
from collections import Counter

from nardy._support.checks import located
from nardy._support.files import PathLike, decode, read_limited
from nardy.board.situation import Situation
from nardy.errors import NardyError

MOST_BYTES = 64 << 20
_SAMPLE_ROWS = 200
_ID_HEADINGS = {"id", "ids", "xgid", "gnuid", "gnubgid", "position", "positionid", "situation", "позиция"}

Row = tuple[int, list[str]]


def _is_id(text: str) -> bool:
    try:
        Situation.parse(text)
    except NardyError:
        return False
    return True


def _rows(text: str, delimiter: str) -> list[Row]:
    import csv

    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise NardyError(f"line {reader.line_num}: {error}") from error
    return [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("#")]


def _id_columns(rows: list[Row]) -> Counter[int]:
    return Counter(column for _, cells in rows[:_SAMPLE_ROWS] for column, cell in enumerate(cells) if _is_id(cell))


def _id_in(cells: list[str], column: int) -> str:
    cell, following = [*cells[column : column + 2], "", ""][:2]
    if len(cell) == 14 and len(following) == 12 and _is_id(f"{cell}:{following}"):  # a GNU ID in two columns
        return f"{cell}:{following}"
    return cell or " ".join(filter(None, cells))


def _is_heading(cells: list[str]) -> bool:
    return any("".join(filter(str.isalpha, cell.lower())) in _ID_HEADINGS for cell in cells if len(cell) < 14)


def read_ids(path: PathLike) -> list[tuple[int, str]]:
    """Each id with its line, bad ones too. Blank lines, `#` comments, headings and titles above them are left out."""
    text = decode(read_limited(path, MOST_BYTES))
    with located(path):
        tables = [_rows(text, delimiter) for delimiter in ",;\t|" if delimiter in text] or [_rows(text, ",")]
    rows = max(tables, key=lambda table: _id_columns(table).total())
    columns = _id_columns(rows)
    if not columns:
        raise NardyError(f"{path} has no XGID or GNU ID in its first {_SAMPLE_ROWS} rows")
    column = columns.most_common(1)[0][0]

    first = next(index for index, (_, cells) in enumerate(rows) if _is_id(_id_in(cells, column)))
    headings = [index for index in range(first) if _is_heading(rows[index][1])]
    if headings:
        first = headings[-1] + 1
    else:
        # With no known heading, what comes before the first id counts as a bad id if it is shaped like one.
        while (
            first
            and " " not in (above := _id_in(rows[first - 1][1], column))
            and (len(rows[first - 1][1]) == 1 or ":" in above)
        ):
            first -= 1
    return [(line, _id_in(row, column)) for line, row in rows[first:] if not _is_heading(row[column : column + 1])]
