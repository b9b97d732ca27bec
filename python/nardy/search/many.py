"""The array forms of evaluate, hint and cube, which answer in columns."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from nardy import _core
from nardy._support.progress import Progress, counting
from nardy.board.situation import NO_CUBE
from nardy.search.match_equity import core_table
from nardy.search.rows import Rows
from nardy.search.searcher import Searcher

if TYPE_CHECKING:
    from numpy.typing import NDArray

Columns = dict[str, "NDArray[Any]"]
VALUES = ("win", "win_gammon", "win_backgammon", "lose_gammon", "lose_backgammon", "cubeless_equity", "equity")
CUBE_VALUES = ("no_double", "double_take", "double_pass")


def evaluate(searcher: Searcher, rows: Rows, plies: int, progress: Progress | None = None) -> Columns:
    values, failures = _ask(searcher, rows, plies, progress, _core.Many.evaluate)
    return _every_row(rows, failures) | dict(zip(VALUES, values, strict=True))


def cube(searcher: Searcher, rows: Rows, plies: int, progress: Progress | None = None) -> Columns:
    import numpy as np

    values, actions, failures = _ask(searcher, rows, plies, progress, _core.Many.cube)
    names = np.array([*_core.ACTION_NAMES, ""], object)  # a row without an answer has -1
    columns = _every_row(rows, failures) | dict(zip(VALUES + CUBE_VALUES, values, strict=True))
    return columns | {"action": names[actions], "warning": warnings_of(rows)}


def warnings_of(rows: Rows) -> NDArray[Any]:
    import numpy as np

    return np.array(["", NO_CUBE], object).take(rows.have_no_cube().astype(int))


def hint(
    searcher: Searcher, rows: Rows, plies: int, top: int, *, cubeful: bool, progress: Progress | None = None
) -> Columns:
    import numpy as np

    values, places, plays, results, failures = _ask(searcher, rows, plies, progress, _core.Many.hint, top, cubeful)
    row, rank, depth = places
    columns = {"row": row, "error": _no_errors(len(row)), "rank": rank}
    columns |= {"play": np.array(plays, object), "result": np.array(results, object), "plies": depth}
    columns |= zip(VALUES, values, strict=True)
    if not (errors := failures | rows.errors):
        return columns
    failed = sorted(errors)
    before, blanks = row.searchsorted(failed), {"f": np.nan, "i": 0, "O": ""}
    given: dict[str, Any] = {"row": failed, "error": np.array([errors[each] for each in failed], object)}
    return {
        name: np.insert(column, before, given.get(name, blanks[column.dtype.kind])) for name, column in columns.items()
    }


def _ask(
    searcher: Searcher, rows: Rows, plies: int, progress: Progress | None, question: Callable[..., Any], *more: Any
) -> Any:
    with counting(progress, len(rows.boards)) as count:
        many = _core.Many(searcher.model, core_table(searcher.table), plies, searcher.threads, count)
        return question(many, rows.for_core, *more)


def _no_errors(count: int) -> NDArray[Any]:
    import numpy as np

    return np.array([""], object).repeat(count)


def _every_row(rows: Rows, failures: dict[int, str]) -> Columns:
    import numpy as np

    errors = _no_errors(len(rows.boards))
    for row, error in (failures | rows.errors).items():
        errors[row] = error
    return {"row": np.arange(len(errors)), "error": errors}
