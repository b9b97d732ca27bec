"""The syntax of SGF: the nodes of each game's main line."""

import re
from collections.abc import Generator, Iterator
from contextlib import suppress

from nardy._support.checks import quoted
from nardy.errors import RecordError
from nardy.records.transcript import Fault

DEEPEST_NESTING = 500

_START = re.compile(r"\(\s*+;\s*+[A-Za-z]++\s*+\[")
_ROOT = re.compile(r"\(\s*+;\s*+(?:FF|GM)\[")
_VALUE = r"\[[^\\\]]*+(?:\\.[^\\\]]*+)*+\]"
# A move's value stays on its line, so that a lost bracket cannot swallow the next game.
_TOKEN = re.compile(rf"\s*+(?:([();])|(?![WB]\[[^\]\n]*+\n)([A-Za-z]++)((?:\s*+{_VALUE})++))", re.DOTALL)
_BARE_MOVE = re.compile(r"\s*+;([WB])\[(\w*+)\](?=\s*+[;)])")
_VALUES = re.compile(_VALUE, re.DOTALL)
_DECLARATION = re.compile(
    rb"\s*+\(\s*+;(?:\s*+(?!CA\[)[A-Za-z]*+\s*+" + _VALUE.encode() + rb")*+\s*+CA\[\s*+([\w.-]{1,40})\s*\]", re.DOTALL
)
ANALYSIS = {"A", "DA", "LU"}

Node = dict[str, list[str]]


def declared_encoding(data: bytes) -> str | None:
    """The encoding that the first node names in CA. A file that begins with a byte order mark is not asked."""
    if declaration := _DECLARATION.match(data):
        name = declaration[1].decode()
        # We have just read the declaration as ASCII, so it cannot be true of an encoding such as UTF-16.
        with suppress(LookupError, UnicodeError):
            if b"CA[]".decode(name) == "CA[]":
                return name
    return None


def looks_like_sgf(text: str) -> bool:
    start = _START.search(text, 0, 10_000)
    return start is not None and not text[text.rfind("\n", 0, start.start()) + 1 : start.start()].strip()


class Nodes:
    """Gives each node with its line and whether it is a root, and a Fault where a game breaks off."""

    def __init__(self, text: str, wanted: set[str], left_out: set[str]) -> None:
        self._text = text
        self._wanted = wanted
        self._left_out = left_out
        self.passed_over: set[str] = set()
        """The names of the properties that were not wanted."""
        self._position = self._counted = 0
        self._line = 1

    def __iter__(self) -> Iterator[tuple[int, bool, Node] | Fault]:
        start = _START.search(self._text)
        if start and self._text[: start.start()].strip():
            self._left_out.add("text before the first game")
        while start:
            self._position = start.start()
            is_whole = yield from self._tree()
            start = (_START if is_whole else _ROOT).search(self._text, self._position)
            if rest := self._text[self._position : start.start() if start else None].strip() if is_whole else "":
                yield Fault(self._line_here(), f"cannot read {quoted(rest[:30])}")

    def _line_here(self) -> int:
        self._line += self._text.count("\n", self._counted, self._position)
        self._counted = self._position
        return self._line

    def _tree(self) -> Generator[tuple[int, bool, Node] | Fault, None, bool]:
        """Returns whether the game was whole."""
        text = self._text
        depth = 0
        on_main_line = True
        is_root = True
        while token := _TOKEN.match(text, self._position):
            if token[1] == "(" and depth and _ROOT.match(text, token.start(1)):
                break
            self._position = token.end()
            if token[1] == "(":
                depth += 1
                if depth > DEEPEST_NESTING:
                    raise RecordError(
                        f"variations are nested deeper than the limit of {DEEPEST_NESTING}", self._line_here()
                    )
            elif token[1] == ")":
                depth = depth - 1
                on_main_line = False
                if depth == 0:
                    return True
            elif token[1] and on_main_line:
                yield self._line_here(), is_root, self._properties()
                is_root = False
                while move := _BARE_MOVE.match(text, self._position):  # most nodes, and quicker so
                    self._position = move.end()
                    yield self._line_here(), False, {move[1]: [move[2]]}
            elif token[1]:
                self._left_out.add("variations")
        rest = text[self._position : self._position + 1000]
        self._position += len(rest) - len(rest.lstrip())
        yield Fault(
            self._line_here(),
            f"cannot read {quoted(rest.lstrip()[:30])}" if rest.strip() else "the file ends in the middle of a game",
        )
        return False

    def _properties(self) -> Node:
        node: Node = {}
        while (token := _TOKEN.match(self._text, self._position)) and token[2]:
            self._position = token.end()
            name = token[2].upper()
            if name in self._wanted:
                values = (value[1:-1] for value in _VALUES.findall(token[3]))
                node.setdefault(name, []).extend(
                    re.sub(r"\\\n|\\(.)", r"\1", value) if "\\" in value else value for value in values
                )
            else:
                self.passed_over.add(name)
            if name in ANALYSIS:
                self._left_out.add("analysis")
        return node
