"""The cells of the tables that the terminal and notebooks show. A table's first row is its headings."""

from collections.abc import Iterable
from typing import Any, TypeVar

from nardy._support.language import Language
from nardy.board.cube import CubeAction

Cells = list[list[str]]
T = TypeVar("T")


class Tabled(list[T]):
    """The base of lists that a notebook shows as a table. One pickles and copies as a plain one."""

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def chance_headings(say: Language) -> list[str]:
    return [say("Win"), say("G"), say("BG"), say("Lose"), say("G"), say("BG")]


def percents(chances: Iterable[float], digits: int = 1) -> list[str]:
    win, gammon, backgammon, *losses = chances
    return [f"{100 * chance:.{digits}f}" for chance in (win, gammon, backgammon, 1 - win, *losses)]


def cube_names(action: CubeAction, say: Language) -> list[str]:
    """Of the choices that there are."""
    names = ("no double", "double/beaver" if action.answer == "beaver" else "double/take", "double/pass")
    return list(map(say.action, names[: 1 if action == CubeAction.NOT_AVAILABLE else 3]))


def cube_cells(
    title: str, equities: Iterable[float], best: float, action: CubeAction, digits: int, say: Language
) -> Cells:
    """`equities` are those of no double, double/take and double/pass."""
    rows = [
        [name, f"{equity:+.{digits}f}", f"{equity - best:+.{digits}f}" if equity != best else ""]
        for name, equity in zip(cube_names(action, say), equities, strict=False)
    ]
    return [[title, say("Equity"), say("Loss")], *rows]


def cube_verdict(action: CubeAction, say: Language) -> str:
    return f"{say('Right action')}: {say.action(action)}"
