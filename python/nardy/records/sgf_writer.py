"""Writes .sgf files as GNU Backgammon does."""

import re
from collections.abc import Iterator, Mapping

from nardy._core import VERSION
from nardy.board.situation import Situation
from nardy.diagram.notation import BAR, OFF, Step
from nardy.games.game import Game
from nardy.games.match import Match
from nardy.games.moves import Action, Move, Properties, by_name
from nardy.records import stated_rules
from nardy.records.losses import dated, kept_by_json_alone, written_steps
from nardy.records.sgf_info import unused_match_info, unused_rules
from nardy.records.sgf_nodes import COLOURS, Node, first_value
from nardy.records.sgf_properties import ANALYSER, GAME_INFO, IN_PLAY, TAGS, TOTALS, read_result

_CUBE_WORDS = {Action.DOUBLE: "double", Action.BEAVER: "double", Action.TAKE: "take", Action.PASS: "drop"}


def losses(match: Match) -> Iterator[str]:
    yield from kept_by_json_alone(match)
    yield from (f"the tag {key!r}" for key in match.tags if key not in TAGS.values())
    if any(move.comment for game in match.games for move in game.moves[-1:] if move.action == Action.RESIGN):
        yield "comments on resignations"
    if not match.games:
        yield "a match with no game, so an empty game was added"


def write(match: Match, analysis: Mapping[tuple[int, int], str] | None = None, analyser: str = "") -> str:
    """`analysis` has further properties, by a game's number from 1 and the index of a move."""
    analysis = analysis or {}
    trees = []
    for number, game in enumerate(match.games or [Game(match.rules, match_length=match.length)]):
        # Totals that were kept would contradict a new analysis.
        kept = tuple((name, value) for name, value in game.properties if not (analysis and name == TOTALS))
        nodes = [
            _root(match, game, number) + _unused(kept) + _property(ANALYSER, analyser),
            *(_set_up(game.start) if game.start else ()),
        ]
        nodes += (
            _move(move)
            + analysis.get((number + 1, index), "")
            + _property("C", move.comment)
            + _unused(move.properties)
            for index, move in enumerate(game.moves)
            if move.action != Action.RESIGN
        )
        if not game.moves and (of_position := analysis.get((number + 1, 0))):
            nodes.append(f";{of_position}")
        trees.append("(" + "\n".join(nodes) + ")\n")
    return "".join(trees)


def _bracketed(text: str, special: str = r"[\\\]]") -> str:
    return "[" + re.sub(special, r"\\\g<0>", text.replace("\0", " ")) + "]"


def _property(name: str, text: str) -> str:
    return name + _bracketed(text, special=r"[\\\]:]") if text else ""


def _unused(properties: Properties) -> str:
    """A colon stays as it is, as it may be what parts a value in two."""
    return "".join(
        name + "".join(map(_bracketed, values))
        for name, values in by_name(properties).items()
        if name not in GAME_INFO and name not in IN_PLAY
    )


def _letter(place: int, player: int) -> str:
    if place in (BAR, OFF):
        return "y" if place == BAR else "z"
    return chr(ord("a") - 1 + (BAR - place if player else place))


def letters(steps: tuple[Step, ...], player: int) -> str:
    return "".join(_letter(place, player) for step in steps for place in step)


def _root(match: Match, game: Game, number: int) -> str:
    kept = by_name(game.properties)
    match_info = [f"length:{match.length}", f"game:{number}", f"ws:{game.start_score[0]}", f"bs:{game.start_score[1]}"]
    tags = dated(match.tags, "-")
    of_match = {**{name: tags.get(tag, "") for name, tag in TAGS.items()}, "GC": match.comment}
    parts = [
        f";FF[4]GM[6]CA[UTF-8]AP[nardy:{VERSION}]",
        "MI" + "".join(map(_bracketed, match_info + unused_match_info(kept.get("MI", [])))),
        _property("PW", match.players[0]),
        _property("PB", match.players[1]),
        "RU" + _bracketed(":".join(_rule_names(match, game) + unused_rules(kept.get("RU", [])))),
        _property("SU", first_value(kept, "SU")),
        *(_property(name, first_value(kept, name) if number else text) for name, text in of_match.items()),
        _property(stated_rules.SGF_PROPERTY, "" if number else _other_rules(match)),
        _property("RE", _result(game, kept)),
        _property("C", game.comment),
    ]
    return "".join(parts)


def _rule_names(match: Match, game: Game) -> list[str]:
    rules = match.rules
    names = {
        "NoCube": rules.max_cube == 1,
        "Crawford": match.length and rules.crawford,
        "CrawfordGame": game.crawford,
        "Jacoby": not match.length and rules.jacoby,
        "Nackgammon": rules.start == "nackgammon",
        "Hypergammon3": rules.start == "hypergammon",
    }
    return [name for name, applies in names.items() if applies]


def _result(game: Game, kept: Node) -> str:
    """The words of the file that the game came from stand for as long as they name its winner."""
    words = first_value(kept, "RE")
    stated = read_result(words)
    if words and (stated.colour if stated else None) == game.winner:
        return words
    if game.winner is None:
        return ""
    return f"{COLOURS[game.winner]}+{game.points}{'R' if game.ending == 'resignation' else ''}"


def _other_rules(match: Match) -> str:
    """Gives the rules that `RU` does not state. Those for money always appear, or a reader would guess them."""
    said = ["max_cube"] if match.rules.max_cube == 1 else []
    if match.length:
        return stated_rules.write(match.rules, said_elsewhere=[*said, "crawford"])
    return stated_rules.write(match.rules, said_elsewhere=said, always=["jacoby", "beavers"])


def _set_up(start: Situation) -> Iterator[str]:
    yield f";PL[{COLOURS[start.seat]}]"
    yield ";AE[a:y]" + "".join(
        f"A{COLOURS[player]}" + "".join(f"[{_letter(place, player)}]" * count for place, count in enumerate(side, 1))
        for player, side in enumerate(start._diagram().sides)
    )
    if start.cube.value > 1:
        yield f";CV[{start.cube.value}]"
    if (holder := start.cube_holder) is not None:
        yield f";CP[{COLOURS[holder].lower()}]"


def _move(move: Move) -> str:
    colour = COLOURS[move.player]
    if move.dice is None:
        return f";{colour}[{_CUBE_WORDS[move.action]}]"
    dice = f"{move.dice[0]}{move.dice[1]}"
    if move.play is None:
        return f";PL[{colour}]DI[{dice}]"
    steps = move.play.steps if move.legal else written_steps(move.play)
    return f";{colour}[{dice}{letters(steps, move.player)}]"
