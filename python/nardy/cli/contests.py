"""`nardy selfplay` and `nardy duel`."""

import json
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from nardy._support import checks
from nardy._support.files import is_folder, make_folder, replacing
from nardy._support.text import one_line
from nardy.bots import duel as duels
from nardy.bots.bot import Bot, Level
from nardy.cli import common
from nardy.cli.overwriting import ForceOption, Output, check_outputs
from nardy.engine import Engine
from nardy.errors import NardyError
from nardy.records.files import write_match
from nardy.reports import documents
from nardy.search.self_play import MOST_GAMES, SelfPlay, match_of

SeedOption = Annotated[int | None, typer.Option(help="For the dice. By default, a random one.")]
CubefulOption = Annotated[bool, typer.Option("--cubeful", help="Play with the cube.")]
_ARRAYS_VERSION = 1
# A longer one could be too large to read back.
_LONGEST_SESSION = 20_000


def selfplay(
    target: Annotated[
        Path,
        typer.Argument(help="An .npz of arrays, a match file for one money session, or a folder for a file a game."),
    ],
    games: int = 100,
    start: Annotated[str | None, typer.Option(metavar="ID", help="Begin each game here.")] = None,
    seed: SeedOption = None,
    plies: common.PliesOption = 0,
    cubeful: CubefulOption = False,
    file_format: Annotated[
        common.Format, typer.Option("--format", help="Of the files in a folder.")
    ] = common.Format.MAT,
    rules: common.RulesOption = common.Preset.STANDARD,
    jacoby: common.JacobyOption = False,
    beavers: common.BeaversOption = False,
    threads: common.ThreadsOption = None,
    network: common.NetworkOption = None,
    met: common.TableOption = None,
    force: ForceOption = False,
) -> None:
    """Play games of the engine against itself, and save them."""
    chosen = common.game_rules(rules, jacoby=jacoby, beavers=beavers)
    games = checks.whole_number("games", games, 1, MOST_GAMES)
    set_up = common.parse_or_load([start], chosen) if start else None
    suffix = _checked_suffix(target, games, is_money=set_up is None or not set_up.match_length)
    read = [common.position_file([start] if start else None), network, met]
    for path in [target] if suffix else _games_in(target, games, file_format):
        check_outputs([Output("selfplay", path)], read, force=force)
    if not suffix:
        make_folder(target)
    engine = common.make_engine(threads, network, met)
    with common.progress_bar("Playing") as progress:
        played = engine.self_play(
            games, seed, start=set_up, cubeful=cubeful, plies=plies, rules=chosen, progress=progress
        )
    if suffix == ".npz":
        _write_arrays(played, target)
    elif suffix:
        write_match(match_of(played, range(games)), target)
    else:
        for index in range(games):
            write_match(played.match(index), target / _game_name(index + 1, games, file_format))
    print(f"{games:,} games and {len(played.boards):,} turns, with the seed {played.seed}, are in {target}")


def _game_name(number: int, games: int, file_format: str) -> str:
    return f"game-{number:0{len(str(games))}}.{file_format}"


def _games_in(folder: Path, games: int, file_format: str) -> Iterator[Path]:
    """The files that are there already and would be written."""
    for path in sorted(folder.glob("game-*")) if is_folder(folder) else ():
        number = int(digits) if (digits := path.stem.removeprefix("game-")).isdecimal() else 0
        if 1 <= number <= games and path.name == _game_name(number, games, file_format):
            yield path


def _checked_suffix(target: Path, games: int, *, is_money: bool) -> str:
    """Empty for a folder. What cannot be saved is refused before it is played."""
    suffix = "" if is_folder(target) else target.suffix.lower()
    if suffix not in ("", ".npz", ".mat", ".txt", ".sgf", ".json"):
        raise NardyError(f"cannot tell a format from the name {target}: end it in .npz, .mat, .txt, .sgf or .json")
    if suffix not in ("", ".npz") and games > (_LONGEST_SESSION if is_money else 1):
        limit = f"{_LONGEST_SESSION:,} money games, or one at a match score"
        raise NardyError(f"a match file takes {limit}: name a folder, or an .npz")
    return suffix


def _write_arrays(games: SelfPlay, path: Path) -> None:
    import numpy as np

    arrays: dict[str, Any] = {**vars(games), "start": games.start.xgid, "seed": np.uint64(games.seed)}
    with replacing(path) as file:
        np.savez(file, version=_ARRAYS_VERSION, rules=json.dumps(documents.plain(games.start.rules)), **arrays)


_DUELLIST = "A level or a depth, a network, or both: expert, 2-ply, fast, fast:2-ply. A network alone plays at 0-ply."


def duel(
    a: Annotated[str, typer.Argument(help=_DUELLIST)],
    b: Annotated[str, typer.Argument(help="Its opponent.")],
    games: Annotated[int, typer.Option(help="How many games, or matches.")] = 10_000,
    length: Annotated[int, typer.Option(help="The points of each match; 0 is for money.")] = 0,
    seed: SeedOption = None,
    cubeful: CubefulOption = False,
    rules: common.RulesOption = common.Preset.STANDARD,
    jacoby: common.JacobyOption = False,
    beavers: common.BeaversOption = False,
    threads: common.ThreadsOption = None,
    network: common.NetworkOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Measure one player against another, with paired dice and the luck taken out."""
    first, second = (_duellist(text, threads, network) for text in (a, b))
    chosen, began = common.game_rules(rules, jacoby=jacoby, beavers=beavers), time.monotonic()
    with common.progress_bar("Playing") as progress:
        result = duels.duel(
            first, second, games, seed, match_length=length, cubeful=cubeful, rules=chosen, progress=progress
        )
    if as_json:
        common.print_json(documents.plain(result))
        return
    mean, (low, high) = result.mean, result.interval
    score = (
        f"wins {(1 + mean) / 2:.2%} of matches: {mean:+.4f} a match" if length else f"scores {mean:+.4f} points a game"
    )
    print(one_line(f"Against {b}, {a} {score}"))
    print(f"95% interval {low:+.4f} to {high:+.4f}, standard error {result.standard_error:.4f}")
    kind = f"{'cubeful' if cubeful else 'cubeless'} {f'{length}-point matches' if length else 'money games'}"
    print(f"{result.games:,} {kind}, seed {result.seed} ({time.monotonic() - began:.1f} s)")


def _duellist(text: str, threads: int | None, default_network: str | None) -> Bot:
    network, _, skill = text.rpartition(":")
    depth = re.fullmatch(r"([0-9])(?:-?ply)?", skill)
    if depth or skill in tuple(Level):
        engine = Engine(threads, network=network or default_network)
        return Bot(engine=engine, plies=int(depth[1])) if depth else Bot(skill, engine)
    try:
        return Bot(engine=Engine(threads, network=text), plies=0)
    except NardyError as error:
        if error.reason == "cannot_read":
            error.args = (f"{error}; a level is one of {', '.join(Level)}; and a depth is like 2-ply",)
        raise
