"""`nardy hint --from`: the answers for a list of ids, printed as they come."""

import json
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from nardy.board.rules import Rules
from nardy.cli import common
from nardy.records.id_list import read_ids
from nardy.search import many
from nardy.search.rows import read_rows
from nardy.search.searcher import Searcher

_CSV_COLUMNS = (
    "line",
    "id",
    "rank",
    "play",
    "result",
    "plies",
    *many.VALUES,
    *many.CUBE_VALUES,
    "action",
    "error",
    "warning",
)
_MOST_AT_ONCE = 1 << 14
_SECONDS_AT_ONCE = 0.5

Record = dict[str, Any]


@dataclass(frozen=True)
class Hinter:
    searcher: Searcher
    rules: Rules
    dice: str | None
    plies: int
    top: int
    cubeful: bool

    def print_all(self, source: Path, *, as_csv: bool) -> bool:
        """Returns whether any row failed."""
        failed, has_warned, ids = False, False, read_ids(source)
        if as_csv:
            common.print_csv_row(_CSV_COLUMNS)
        for records in self._batches(ids):
            if as_csv:
                common.print_csv_rows([map(record.get, _CSV_COLUMNS) for record in records])
            else:
                print("\n".join(map(json.dumps, records)), flush=True)
            for record in records:
                if record["error"]:
                    failed = True
                    common.complain(f"{source}, line {record['line']}: {record['error']}")
            doubtful = next((record for record in records if record.get("warning")), None)
            if doubtful and not has_warned:
                has_warned = True
                common.complain(f"warning: {source}, line {doubtful['line']} and any like it: {doubtful['warning']}")
        return failed

    def _batches(self, ids: Iterable[tuple[int, str]]) -> Iterator[list[Record]]:
        """They grow while they are quick, so that the first rows come at once and the cores stay busy."""
        rest, size = iter(ids), 4 * self.searcher.threads
        while batch := list(islice(rest, size)):
            began = time.monotonic()
            yield self._answer(batch)
            if time.monotonic() - began < _SECONDS_AT_ONCE:
                size = min(2 * size, _MOST_AT_ONCE)

    def _answer(self, batch: list[tuple[int, str]]) -> list[Record]:
        rows = read_rows([text for _, text in batch], self.rules, self.dice)
        rolled = rows.dice[:, 0] > 0
        with_dice = rows.only(rolled)
        plays = many.hint(self.searcher, with_dice, self.plies, self.top, cubeful=self.cubeful)
        plays["warning"] = many.warnings_of(with_dice)[plays["row"]]
        cubes = many.cube(self.searcher, rows.only(~rolled), self.plies)
        placed: list[tuple[int, Record]] = []
        for columns, asked in ((plays, rolled), (cubes, ~rolled)):
            places = asked.nonzero()[0][columns.pop("row")].tolist()
            for place, *values in zip(places, *(column.tolist() for column in columns.values()), strict=True):
                found = dict(zip(columns, values, strict=True))
                placed.append((place, {"error": found["error"]} if found["error"] else {"plies": self.plies} | found))
        placed.sort(key=lambda each: each[0])
        return [{"line": batch[place][0], "id": batch[place][1], **found} for place, found in placed]
