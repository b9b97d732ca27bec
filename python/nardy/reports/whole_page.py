"""Puts the files of the folder `page` together as one HTML page. The server offers it, and a report is a copy of it."""

import html
import json
import re
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any, get_args

from nardy import _core
from nardy._support.language import LANGUAGES, Language
from nardy.analysis.kinds import CubeErrorKind, PositionKind
from nardy.analysis.ratings import LEAST_MISTAKE
from nardy.analysis.results import LuckMark, Mark
from nardy.board.cube import CubeAction
from nardy.board.position import Position
from nardy.board.rules import PRESETS, START_POSITIONS, Rules
from nardy.games.state import Ending
from nardy.reports import boards
from nardy.reports.cells import ERRORS_IN_MARGIN

# As it is loaded, each script uses only those before it.
_SCRIPTS = (
    "dom", "words", "tasks", "shelf", "board", "pointer", "server", "evidence", "move_list", "proof", "analyses",
    "review", "players", "drill", "play", "editor", "rollout", "study", "matches", "main",
)  # fmt: skip
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
SERVED_POLICY = f"{_POLICY}; connect-src 'self'"
_PHRASE = re.compile(r'(?:\bsay\(|data-say=|data-label=)"([^"]+)"')
_JOB_STATES = ("queued", "running", "finished", "cancelled", "failed")


@cache
def _source(name: str) -> str:
    return files("nardy.reports").joinpath("page", name).read_text(encoding="utf-8")


def _script() -> str:
    return "\n".join(_source(f"{name}.js") for name in _SCRIPTS)


def phrases() -> list[str]:
    """All that the page can say: what its files spell out, and the names that come in its data."""
    kinds = (Mark, LuckMark, Ending, PositionKind, CubeErrorKind)
    names = [name for kind in kinds for name in get_args(kind)]
    names += (part for action in CubeAction for part in action.split("/"))
    return sorted({*_PHRASE.findall(_source("page.html") + _script()), *names, *_JOB_STATES})


@cache
def _constants() -> dict[str, Any]:
    english = phrases()
    words = {}
    for code in LANGUAGES:
        translations = zip(english, map(Language(code).template, english), strict=True)
        words[code] = {phrase: translation for phrase, translation in translations if translation != phrase}
    return {
        "release": _core.VERSION,
        "words": words,
        "errorsInMargin": ERRORS_IN_MARGIN,
        "leastMistake": LEAST_MISTAKE,
        "presets": {name: asdict(rules) for name, rules in PRESETS.items()},
        "starts": {start: Position.start(Rules(start=start)).mover for start in START_POSITIONS},
    }


def page_html(title: str = "nardy", language: str = "en", report: dict[str, Any] | None = None) -> str:
    """With the data of a `report`, the page stands alone and may call no server."""
    board, layout = boards.empty_board()
    data = {**_constants(), "layout": layout, **(report or {})}
    return Template(_source("page.html")).substitute(
        language=language,
        title=html.escape(title),
        policy=SERVED_POLICY if report is None else _POLICY,
        board=board,
        # With no "<" in it, the data cannot end its script element.
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
        style=_source("page.css"),
        script=_script(),
    )
