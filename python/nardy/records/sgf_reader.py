"""Reads GNU Backgammon's .sgf files. White is player 0, and the letters a to x are White's points 1 to 24."""

import re
from collections.abc import Iterator
from functools import lru_cache

from nardy._support.checks import Dice, cube_value, dice, quoted
from nardy.board.position import Position
from nardy.diagram.notation import BAR, MOST_STEPS, OFF, WrittenPlay
from nardy.errors import NardyError, RecordError
from nardy.games.moves import Action
from nardy.records import stated_rules
from nardy.records.sgf_nodes import ANALYSIS, Node, Nodes
from nardy.records.transcript import Fault, Restatement, Transcript, WrittenGame, WrittenMove, in_record, nackgammon

TAGS = {"DT": "EventDate", "EV": "Event", "RO": "Round", "PC": "Site", "AN": "Annotator"}
COLOURS = "WB"
ANALYSER = "AY"
"""A property of our own, for analysis that is not by the program that wrote the file."""

_OF_THE_MATCH = {*TAGS, "PW", "PB", "GC", stated_rules.SGF_PROPERTY}
_WANTED = {*_OF_THE_MATCH, ANALYSER, *"GM AP MI RU RE C W B AE AW AB PL DI CV CP CO".split()}  # noqa: SIM905
_OF_THE_FORMAT = {"FF", "CA"}
# In an analysis these are its marks and totals, and elsewhere somebody's own judgement.
_MARKS = {"BM", "DO", "IT", "TE", "GB", "GW", "GS", "MR", "CR", "BC", "DC"}
_KNOWN_INFO = {"length", "game", "ws", "bs"}
_KNOWN_RULES = {"", "crawford", "crawfordgame", "jacoby", "nocube", "nackgammon"}
_CUBE_WORDS = {"double": Action.DOUBLE, "take": Action.TAKE, "drop": Action.PASS, "pass": Action.PASS}
_SET_UP = {"AE", "AW", "AB", "CV", "CP", "CO"}


def read(text: str, *, with_analysis: bool) -> Transcript:
    transcript = Transcript()
    nodes = Nodes(text, _WANTED | ANALYSIS if with_analysis else _WANTED, transcript.left_out)
    first_root: Node = {}
    for entry in nodes:
        if isinstance(entry, Fault):
            transcript.games[-1].entries.append(entry)
            continue
        line, is_root, node = entry
        if is_root:
            first_root = first_root or node
            nodes.passed_over.update(name for name in _OF_THE_MATCH & node.keys() if node[name] != first_root.get(name))
            try:
                _read_root(node, transcript, transcript.add_game(line))
            except NardyError as error:
                raise in_record(error, line) from error
        try:
            _read_node(node, line, transcript, is_root=is_root)
        except RecordError:  # a limit
            raise
        except NardyError as error:
            transcript.games[-1].entries.append(Fault(line, str(error)))
    accounted_for = _OF_THE_FORMAT | (ANALYSIS | _MARKS if "analysis" in transcript.left_out else set())
    if unread := nodes.passed_over - accounted_for:
        transcript.left_out.add(f"SGF properties ({', '.join(sorted(unread)[:20])})")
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
    if info.keys() - _KNOWN_INFO or rules - _KNOWN_RULES:
        transcript.left_out.add("unknown entries of MI or RU")

    if len(transcript.games) == 1:
        transcript.length = length
        transcript.players = (_first(node, "PW"), _first(node, "PB"))
        transcript.tags = {tag: _first(node, name) for name, tag in TAGS.items() if name in node}
        transcript.comment = _first(node, "GC")
        transcript.tagged_rules = stated_rules.read(_first(node, stated_rules.SGF_PROPERTY))
        transcript.analyser = _first(node, ANALYSER) or _first(node, "AP").partition(":")[0]
        transcript.rules = {"crawford": not length or "crawford" in rules or not ("RU" in node or _states_rules(node))}
        if "jacoby" in rules:
            transcript.rules["jacoby"] = True
        if "nocube" in rules:
            transcript.rules["max_cube"] = 1
    elif length != transcript.length:
        raise NardyError("a match of another length begins here; a file holds one match")

    if "ws" in info or "bs" in info:
        game.score = (_number("White's score", info.get("ws", "0")), _number("Black's score", info.get("bs", "0")))
    # Not every program marks the Crawford game, so an unmarked game is mostly judged by the score.
    if "crawfordgame" in rules or ("crawford" in rules and len(transcript.games) == 1 and _states_rules(node)):
        game.crawford = "crawfordgame" in rules
    game.board = nackgammon() if "nackgammon" in rules else None
    if result := re.fullmatch(r"\s*([WB])\+([0-9]{0,9})\s*[A-Z]*\s*", _first(node, "RE").upper()):
        game.winner = COLOURS.index(result[1])
        game.points = int(result[2]) if result[2] else None
    elif _first(node, "RE").strip():
        transcript.left_out.add("statement of a result")


def _states_rules(root: Node) -> bool:
    """Whether its program names every rule that applies, so that silence means that a rule is off."""
    return _first(root, "AP").lower().startswith(("gnu backgammon", "nardy"))


def _place(letter: str, player: int) -> int:
    if letter in "yz":
        return BAR if letter == "y" else OFF
    point = ord(letter) - ord("a") + 1
    return BAR - point if player else point


def _read_node(node: Node, line: int, transcript: Transcript, *, is_root: bool) -> None:
    game = transcript.games[-1]
    if not _SET_UP.isdisjoint(node):
        if any(move.action != Action.ROLL for move in game.moves):
            game.entries.append(_restatement(node, line))
        else:
            _read_set_up(node, game)
    if "PL" in node and (colour := _first(node, "PL").strip().upper()):
        game.roller = int(colour in ("B", "2"))

    for player, colour in enumerate(COLOURS):
        if colour in node:
            _add_move(transcript, WrittenMove(line, player, *_read_move(node[colour][0], player)))
            game.roller = 1 - player if game.moves[-1].dice else game.roller
    if "DI" in node and not node.keys() & {"W", "B"} and _first(node, "DI") != "00":
        _add_move(transcript, WrittenMove(line, game.roller or 0, Action.ROLL, dice(_first(node, "DI"))))
    if not ANALYSIS.isdisjoint(node) and game.moves and node.keys() & {"W", "B", "DI"}:
        game.moves[-1].analysis = node
    if "C" in node and (comment := _first(node, "C")):
        owner = game.moves[-1] if game.moves and not is_root else game
        owner.comment = f"{owner.comment}\n{comment}" if owner.comment else comment


def _add_move(transcript: Transcript, move: WrittenMove) -> None:
    """It takes the place of a roll that was only shown."""
    game = transcript.games[-1]
    if game.moves and game.moves[-1].action is Action.ROLL:
        shown = game.moves.pop()
        del game.entries[next(index for index in reversed(range(len(game.entries))) if game.entries[index] is shown)]
    transcript.add_move(move)


@lru_cache(maxsize=1 << 15)
def _read_move(written: str, player: int) -> tuple[Action, Dice | None, WrittenPlay | None, bytes | None]:
    if (text := written.strip().lower()) in _CUBE_WORDS:
        return _CUBE_WORDS[text], None, None, None
    if not re.fullmatch(rf"[0-9]{{2}}(?:[a-y][a-z]){{0,{MOST_STEPS}}}", text):
        raise NardyError(f"cannot read {quoted(text)} as a move")
    play = written_play(text[2:], player)
    roll = dice(text[:2])
    return Action.PLAY, roll, play if play.steps else None, play.packed(roll)


def written_play(letters: str, player: int) -> WrittenPlay:
    places = [_place(letter, player) for letter in letters]
    return WrittenPlay(tuple(zip(places[::2], places[1::2], strict=True)))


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
    if owner := _first(node, "CP") or _first(node, "CO"):
        game.holder = {"w": 0, "b": 1}.get(owner.strip().lower())


def _restatement(node: Node, line: int) -> Restatement:
    if node.keys() & {"AE", "AW", "AB"} and len(set(_letters(node.get("AE", []))) - {"z"}) < BAR:
        raise NardyError("the board is edited in the middle of a game")
    _read_set_up(node, stated := WrittenGame(line))
    holders = (stated.holder,) if node.keys() & {"CP", "CO"} else (None, 0, 1)
    return Restatement(line, stated.board, stated.cube if "CV" in node else None, holders)
