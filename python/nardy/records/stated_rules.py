"""The rules for which .mat and .sgf have no words. nardy keeps them in a tag that other programs skip.

Its text is like `opening=reroll max_cube=64 beavers=true`.
"""

from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from nardy._support.checks import located, quoted
from nardy.board.rules import STANDARD, Rules
from nardy.errors import NardyError

MAT_TAG = "Nardy Rules"
SGF_PROPERTY = "NR"
_FLAGS = {"true": True, "false": False}


def write(rules: Rules, *, said_elsewhere: Collection[str], always: Collection[str] = ()) -> str:
    """Standard values are left open, as they are in other programs' files, so that a preset can fill them in."""
    return " ".join(
        f"{name}={str(value).lower()}"
        for name, value in asdict(rules).items()
        if name not in said_elsewhere and (name in always or value != getattr(STANDARD, name))
    )


def read(text: str) -> dict[str, Any]:
    stated: dict[str, Any] = {}
    with located("the rules"):
        for name, _, value in (word.partition("=") for word in text.lower().split()):
            if name not in asdict(STANDARD):
                raise NardyError(f"there is no rule called {quoted(name)}")
            stated[name] = int(value) if value.isdecimal() and len(value) < 10 else _FLAGS.get(value, value)
        Rules(**stated)
    return stated
