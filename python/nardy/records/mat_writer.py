"""Writes Jellyfish .mat files in the dialect of GNU Backgammon, which other programs read."""

import re
from collections.abc import Iterator

from nardy._support.text import one_line
from nardy.board.situation import Situation
from nardy.diagram.ids import write_xg_board
from nardy.errors import NardyError
from nardy.games.game import Game
from nardy.games.match import Match
from nardy.games.moves import Action, Move
from nardy.records import stated_rules
from nardy.records.losses import dated, kept_by_json_alone, properties_of, written_steps

_OWN_TAGS = {"player1", "player2", "variation", "crawford", "jacoby", "beaver", "beavers", "cubelimit", "nardyrules"}
_VARIATIONS = {"standard": "Backgammon", "nackgammon": "NackGammon", "hypergammon": "HyperGammon (3)"}
_CELL_WIDTH = 27


def _name(name: str, player: int) -> str:
    """A colon would end the name, and a leading semicolon would make its line a comment.

    GNU Backgammon crashes on an empty one.
    """
    return one_line(name).replace(":", " ").lstrip(";# ")[:200].strip() or f"Player {player + 1}"


def _holds_tag(key: str, value: str) -> bool:
    plain_key = re.fullmatch(r"\w(?:[\w .-]*\w)?", key) and key.lower().replace(" ", "") not in _OWN_TAGS
    return bool(plain_key) and one_line(value) == value


def losses(match: Match) -> Iterator[str]:
    yield from kept_by_json_alone(match)
    yield from (
        f"the name {name!r} as it is"
        for player, name in enumerate(match.players)
        if name and _name(name, player) != name
    )
    yield from (f"the tag {key!r}" for key, value in match.tags.items() if not _holds_tag(key, value))
    if any(game.comment or any(move.comment for move in game.moves) for game in match.games):
        yield "comments on games and moves"
    kept = (properties for game in match.games for properties in properties_of(game))
    if names := sorted({name for properties in kept for name, _ in properties}):
        yield f"SGF properties ({', '.join(names[:20])})"
    first = match.games[0] if match.games else None
    if first and match.rules.crawford and not first.crawford and first.start_score.count(match.length - 1) == 1:
        yield "that the first game comes after the Crawford game"


def write(match: Match) -> str:
    rules = match.rules
    names = [_name(name, player) for player, name in enumerate(match.players)]
    switches = {"Crawford": rules.crawford} if match.length else {"Jacoby": rules.jacoby, "Beaver": rules.beavers}
    tags = {
        **{key: value for key, value in dated(match.tags, ".").items() if _holds_tag(key, value)},
        "Player 1": names[0],
        "Player 2": names[1],
        "Variation": _VARIATIONS[rules.start],
        **{key: "On" if value else "Off" for key, value in switches.items()},
        "CubeLimit": str(rules.max_cube),
    }
    said_above = ("max_cube", "crawford") if match.length else ("max_cube", "jacoby", "beavers")
    if other_rules := stated_rules.write(rules, said_elsewhere=said_above):
        tags[stated_rules.MAT_TAG] = other_rules
    lines = [f'; [{key} "{value}"]' for key, value in tags.items()]
    # The second space keeps a comment from being read as a tag.
    lines += [f";  {one_line(line)}".rstrip() for line in match.comment.splitlines()]
    lines += ["", f" {match.length} point match", ""]
    for number, game in enumerate(match.games, 1):
        left, right = (f"{name} : {points}" for name, points in zip(names, game.start_score, strict=True))
        lines += [f" Game {number}", f" {left:<30} {right}", *_game_lines(game), ""]
    return "\n".join(lines)


def _game_lines(game: Game) -> Iterator[str]:
    # GNU Backgammon drops a game that is resigned before its first roll, unless its board is stated.
    if game.start is not None or [move.action for move in game.moves] == [Action.RESIGN]:
        start = (game.start or Situation(rules=game.rules))._diagram()
        if (start.cube == 1) != (start.holder is None):
            raise NardyError(
                ".mat cannot hold a set-up with a centred cube above 1, or an owned cube of 1; use .sgf or .json"
            )
        cube = (start.cube.bit_length() - 1) * (1 if start.holder else -1)
        yield f"; Set Pos={write_xg_board(*reversed(start.sides))}/{cube}"

    rows: list[list[str]] = []
    for player, cell in _cells(game):
        if not rows or rows[-1][1] or (player == 0):
            rows.append(["", ""])
        rows[-1][player] = cell
    for number, (left, right) in enumerate(rows, 1):
        yield f"{number:3}) {left:<{_CELL_WIDTH}} {right}"
    if game.winner is not None:
        yield f"{'':{6 + game.winner * (_CELL_WIDTH + 1)}}Wins {game.points} point{'' if game.points == 1 else 's'}"


def _cells(game: Game) -> Iterator[tuple[int, str]]:
    moves = game.moves
    offered = game.start.cube.value if game.start else 1
    after_beaver = False
    last_roll = max((index for index, move in enumerate(moves) if move.dice), default=-1)
    for index, move in enumerate(moves):
        if move.action in (Action.DOUBLE, Action.BEAVER):
            offered *= 2
            # GNU Backgammon reads the next roll as the take of a beaver, even if that roll is in the next game.
            # So a beaver with no roll after it is written as a second double.
            after_beaver = move.action == Action.BEAVER and index < last_roll
            yield move.player, f" {'Beavers' if after_beaver else 'Doubles'} => {offered}"
        elif move.action == Action.PASS:
            yield move.player, " Drops"
        elif move.action == Action.TAKE and not after_beaver:
            yield move.player, " Takes"
        elif move.dice is not None:
            yield move.player, f"{move.dice[0]}{move.dice[1]}: {_play_text(move)}"


def _play_text(move: Move) -> str:
    if move.play is None:
        return "???"
    if not move.play.steps and not move.legal:
        return "Cannot Move"
    words = []
    unstarred = set(move.play.hits)
    for start, end in move.play.steps if move.legal else written_steps(move.play):
        words.append(f"{start}/{end}*" if end in unstarred else f"{start}/{end}")
        unstarred.discard(end)
    return " ".join(words)
