"""Options and output that the commands share."""

import csv
import json
import locale
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from nardy._support.language import Language
from nardy._support.text import one_line, spreadsheet_cell
from nardy.board.rules import PRESETS, Rules
from nardy.board.situation import Situation, with_dice
from nardy.engine import Engine
from nardy.errors import NardyError
from nardy.search.match_equity import MatchEquityTable


class Preset(StrEnum):
    STANDARD = "standard"
    RUSSIAN = "russian"


class LanguageCode(StrEnum):
    EN = "en"
    RU = "ru"


IdArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="[ID]", help="An XGID or a GNU ID. By default, the starting position.", show_default=False),
]
DiceOption = Annotated[str | None, typer.Option("--dice", help="The roll, such as 31, in place of the id's.")]
RulesOption = Annotated[Preset, typer.Option("--rules", help="The international game, or the Russian home game.")]
RecordRulesOption = Annotated[
    Preset | None, typer.Option("--rules", help="The rules of .mat and .sgf files, in place of what they state.")
]
EncodingOption = Annotated[str | None, typer.Option("--encoding", help="The text encoding, if it is guessed wrongly.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
PliesOption = Annotated[int, typer.Option("--plies", help="The depth of search, 0 to 4.")]
ThreadsOption = Annotated[int | None, typer.Option("--threads", help="By default, every core.")]
NetworkOption = Annotated[
    str | None, typer.Option("--network", help="strong (the default), fast, first, or a file from `nardy train`.")
]
TableOption = Annotated[Path | None, typer.Option("--met", help="A match equity table in GNU Backgammon's XML.")]
JacobyOption = Annotated[bool, typer.Option("--jacoby", help="For money: gammons count only once the cube is turned.")]
BeaversOption = Annotated[bool, typer.Option("--beavers", help="For money: allow beavers.")]
LanguageOption = Annotated[LanguageCode | None, typer.Option("--lang", help="By default, the locale's.")]


def read_situation(words: list[str] | None, dice: str | None, preset: Preset) -> Situation:
    """An id with spaces in it arrives as several words."""
    rules = PRESETS[preset]
    situation = Situation.parse(" ".join(words), rules) if words else Situation(rules=rules)
    return with_dice(situation, dice)


def game_rules(preset: Preset, *, jacoby: bool, beavers: bool) -> Rules:
    return replace(PRESETS[preset], jacoby=jacoby, beavers=beavers)


def make_engine(threads: int | None, network: str | None, table: Path | None) -> Engine:
    return Engine(threads, network=network, match_equities=MatchEquityTable.load(table) if table else None)


def language(code: LanguageCode | None) -> Language:
    names = (code, *map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG")), locale.setlocale(locale.LC_CTYPE))
    return Language("ru" if next(filter(None, names)).lower().startswith("ru") else "en")


def console(*, stderr: bool = False) -> Console:
    """It reads no markup, so users' text stays text, and it does not squeeze tables that go to a file."""
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=None if is_terminal else 200)


def complain(message: str) -> None:
    print(f"nardy: {one_line(message)}", file=sys.stderr)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def print_csv_row(cells: Iterable[object]) -> None:
    print_csv_rows([cells])


def print_csv_rows(rows: Iterable[Iterable[object]]) -> None:
    csv.writer(sys.stdout, lineterminator="\n").writerows(map(spreadsheet_cell, cells) for cells in rows)
    sys.stdout.flush()


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a callback for the number done and the total. The bar shows only on a terminal."""
    with Progress(console=console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task(title, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)


def one_format(**formats: bool) -> None:
    if sum(formats.values()) > 1:
        raise NardyError(f"choose one of {' and '.join(f'--{name}' for name in formats)}")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"install nardy with its extra, as in pip install '.[{extra}]'"
        raise NardyError(f"this needs {error.name}: {advice}") from error
