"""Reads GNU Backgammon's .sgf files. White is player 0, and the letters a to x are White's points 1 to 24."""

import re
from collections.abc import Iterator

from nardy._support.checks import cube_value, dice, quoted
from nardy.board.position import Position
from nardy.diagram.notation import BAR, MOST_STEPS, OFF, WrittenPlay
from nardy.errors import NardyError, RecordError
from nardy.games.moves import Action
from nardy.records.transcript import Transcript, WrittenGame, WrittenMove, in_record, nackgammon

DEEPEST_NESTING = 500
TAGS = {"DT": "EventDate", "EV": "Event", "RO": "Round", "PC": "Site", "AN": "Annotator"}
COLOURS = "WB"

_START = re.compile(r"\(\s*+;\s*+[A-Za-z]++\s*+\[")
_VALUE = r"\[[^\\\]]*+(?:\\.[^\\\]]*+)*+\]"
_TOKEN = re.compile(rf"\s*+(?:([();])|([A-Za-z]++)((?:\s*+{_VALUE})++))", re.DOTALL)
_VALUES = re.compile(_VALUE, re.DOTALL)
_WANTED = {*TAGS, *"GM AP MI PW PB RU RE GC C W B AE AW AB PL DI CV CP".split()}  # noqa: SIM905
_CUBE_WORDS = {"double": Action.DOUBLE, "take": Action.TAKE, "drop": Action.PASS, "pass": Action.PASS}

Node = dict[str, list[str]]


def looks_like_sgf(text: str) -> bool:
    start = _START.search(text, 0, 10_000)
    return start is not None and not text[text.rfind("\n", 0, start.start()) + 1 : start.start()].strip()


def _nodes(text: str) -> Iterator[tuple[int, bool, Node]]:
    """The line of each node of each game's main line, whether it is a root, and the properties that matter."""
    start = _START.search(text)
    assert start is not None
    position = counted = start.start()
    line, depth, on_main_line, is_root = text.count("\n", 0, position) + 1, 0, True, True
    pending: tuple[int, bool, Node] | None = None
    while token := _TOKEN.match(text, position):
        position = token.end()
        if token[2]:
            if pending and (name := token[2].upper()) in _WANTED:
                values = (re.sub(r"\\\n|\\(.)", r"\1", value[1:-1]) for value in _VALUES.findall(token[3]))
                pending[2].setdefault(name, []).extend(values)
            continue
        line, counted = line + text.count("\n", counted, position), position
        if pending:
            yield pending
            pending = None
        if token[1] == "(":
            if depth == 0:
                on_main_line = is_root = True
            depth += 1
            if depth > DEEPEST_NESTING:
                raise RecordError(f"variations are nested deeper than the limit of {DEEPEST_NESTING}", line)
        elif depth == 0:
            raise RecordError(f"{token[1]!r} stands outside any game", line)
        elif token[1] == ")":
            depth, on_main_line = depth - 1, False
        elif on_main_line:
            pending, is_root = (line, is_root, {}), False

    rest = text[position:].lstrip()
    if rest or depth:
        cause = f"cannot read {quoted(rest[:30])}" if rest else "the file ends in the middle of a game"
        raise RecordError(cause, line + text.count("\n", counted, len(text) - len(rest)))


def read(text: str) -> Transcript:
    transcript = Transcript()
    for line, is_root, node in _nodes(text):
        try:
            if is_root:
                _read_root(node, transcript, transcript.add_game(line))
            _read_node(node, line, transcript, is_root=is_root)
        except NardyError as error:
            raise in_record(error, line) from error
    return transcript


def _first(node: Node, name: str) -> str:
    return node.get(name, [""])[0]


def _number(name: str, text: str) -> int:
    if not re.fullmatch(r"\s*[0-9]{1,9}\s*", text):
        raise NardyError(f"{name} is {quoted(text)}, not a number")
    return int(text.strip())


def _read_root(node: Node, transcript: Transcript, game: WrittenGame) -> None:
    if _first(node, "GM").strip() != "6":
        raise NardyError("this SGF game is not backgammon, which is GM[6]")
    info = {key.strip().lower(): value for key, _, value in (item.partition(":") for item in node.get("MI", []))}
    rules = {rule.strip().lower() for item in node.get("RU", []) for rule in item.split(":")}
    if any(rule.startswith("hypergammon") for rule in rules):
        raise NardyError("hypergammon is not backgammon")
    length = _number("the match length", info.get("length", "0"))

    if len(transcript.games) == 1:
        transcript.length = length
        transcript.players = (_first(node, "PW"), _first(node, "PB"))
        transcript.tags = {tag: _first(node, name) for name, tag in TAGS.items() if name in node}
        transcript.comment = _first(node, "GC")
        transcript.rules = {"crawford": not length or "crawford" in rules or "RU" not in node}
        if "jacoby" in rules:
            transcript.rules["jacoby"] = True
        if "nocube" in rules:
            transcript.rules["max_cube"] = 1
    elif length != transcript.length:
        raise NardyError("a match of another length begins here; a file holds one match")

    if "ws" in info or "bs" in info:
        game.score = (_number("White's score", info.get("ws", "0")), _number("Black's score", info.get("bs", "0")))
    # Not every program marks the Crawford game, so an unmarked game is mostly judged by the score.
    if "crawfordgame" in rules or ("crawford" in rules and _would_be_marked(node, transcript)):
        game.crawford = "crawfordgame" in rules
    game.board = nackgammon() if "nackgammon" in rules else None
    if result := re.fullmatch(r"\s*([WB])\+([0-9]{0,9})\s*[A-Z]*\s*", _first(node, "RE").upper()):
        game.winner, game.points = COLOURS.index(result[1]), int(result[2]) if result[2] else None


def _would_be_marked(node: Node, transcript: Transcript) -> bool:
    return len(transcript.games) == 1 and _first(node, "AP").lower().startswith(("gnu backgammon", "nardy"))


def _place(letter: str, player: int) -> int:
    if letter in "yz":
        return BAR if letter == "y" else OFF
    point = ord(letter) - ord("a") + 1
    return BAR - point if player else point


def _read_node(node: Node, line: int, transcript: Transcript, *, is_root: bool) -> None:
    game = transcript.games[-1]
    if node.keys() & {"AE", "AW", "AB", "CV", "CP"}:
        if any(move.action != Action.ROLL for move in game.moves):
            raise NardyError("the board or the cube is edited in the middle of a game, which a match cannot hold")
        _read_set_up(node, game)
    if colour := _first(node, "PL").strip().upper():
        game.roller = int(colour in ("B", "2"))

    for player, colour in enumerate(COLOURS):
        if colour in node:
            if game.moves and game.moves[-1].action == Action.ROLL:
                game.moves.pop()
            transcript.add_move(_read_move(_first(node, colour).strip().lower(), line, player))
            game.roller = 1 - player if game.moves[-1].dice else game.roller
    if "DI" in node and not node.keys() & {"W", "B"} and _first(node, "DI") != "00":
        if game.moves and game.moves[-1].action == Action.ROLL:
            game.moves.pop()
        transcript.add_move(WrittenMove(line, game.roller or 0, Action.ROLL, dice(_first(node, "DI"))))
    if comment := _first(node, "C"):
        owner = game.moves[-1] if game.moves and not is_root else game
        owner.comment = f"{owner.comment}\n{comment}" if owner.comment else comment


def _read_move(text: str, line: int, player: int) -> WrittenMove:
    if text in _CUBE_WORDS:
        return WrittenMove(line, player, _CUBE_WORDS[text])
    if not re.fullmatch(rf"[0-9]{{2}}(?:[a-y][a-z]){{0,{MOST_STEPS}}}", text):
        raise NardyError(f"cannot read {quoted(text)} as a move")
    places = [_place(letter, player) for letter in text[2:]]
    play = WrittenPlay(tuple(zip(places[::2], places[1::2], strict=True))) if places else None
    return WrittenMove(line, player, Action.PLAY, dice(text[:2]), play)


def _letters(values: list[str]) -> Iterator[str]:
    for value in filter(None, values):
        if not re.fullmatch(r"[a-z](:[a-z])?", value.lower()):
            raise NardyError(f"cannot read {quoted(value)} as a point")
        yield from map(chr, range(ord(value.lower()[0]), ord(value.lower()[-1]) + 1))


def _read_set_up(node: Node, game: WrittenGame) -> None:
    if node.keys() & {"AE", "AW", "AB"}:
        board = game.board or Position.start()
        sides = [[0, *board.mover], [0, *board.opponent]]
        for player, side in enumerate(sides):
            for letter in _letters(node.get("AE", [])):
                side[_place(letter, player)] = 0
            for letter in _letters(node.get(f"A{COLOURS[player]}", [])):
                side[_place(letter, player)] += 1
        game.board = Position(sides[0][1:], sides[1][1:])
    if "CV" in node:
        game.cube = cube_value("the cube", _number("the cube", _first(node, "CV")))
    if "CP" in node:
        game.holder = {"w": 0, "b": 1}.get(_first(node, "CP").strip().lower())
