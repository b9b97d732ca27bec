"""`nardy play`: a match against the engine in the terminal."""

import contextlib
import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from nardy import (
    Action,
    Bot,
    Engine,
    Game,
    Level,
    Match,
    NardyError,
    Play,
    Record,
    Situation,
    read_record,
    write_match,
)
from nardy._support import checks
from nardy._support.files import has_content
from nardy._support.language import Language
from nardy._support.locks import sole_writer
from nardy._support.text import one_line
from nardy._support.writing import periodic_save
from nardy.analysis import mark
from nardy.cli import common, speech
from nardy.cli.kept_records import KeptRecord, not_carried
from nardy.cli.overwriting import EVERYTHING, ForceOption, Output, check_outputs
from nardy.reports import boards, terminal

_HUMAN = 1
_LENGTH = 5
_HELP = "Type a move such as 8/5 6/5, or: hint, undo, board, resign [gammon|backgammon], quit."
_WORDS = {
    "roll": "roll r бросить бросок зары", "double": "double d удвоить дабл куб", "take": "take t принять да",
    "pass": "pass p drop пас нет", "beaver": "beaver бивер", "hint": "hint h подсказка", "undo": "undo u отмена",
    "board": "board доска", "resign": "resign сдаться", "quit": "quit q exit выход", "help": "help ? помощь",
}  # fmt: skip
_COMMANDS = {word: command for command, words in _WORDS.items() for word in words.split()}
_YES = ("y", "yes", "д", "да")
_SIZES = {"": 1, "single": 1, "ойн": 1, "1": 1, "gammon": 2, "марс": 2, "2": 2, "backgammon": 3, "кокс": 3, "3": 3}


def play(
    record: Annotated[
        Path | None, typer.Argument(help="The record to keep, or to resume. By default, a new nardy-N.json.")
    ] = None,
    length: Annotated[int | None, typer.Option(help="The points of the match, 5 by default; 0 is for money.")] = None,
    level: Annotated[
        Level | None, typer.Option(help="The engine's strength. By default the record's, or world-class.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="Your name in the record.")] = None,
    rules: common.OptionalRulesOption = None,
    start_position: common.StartOption = None,
    jacoby: common.JacobyOption = False,
    beavers: common.BeaversOption = False,
    seed: Annotated[int | None, typer.Option(help="For the dice.")] = None,
    tutored: Annotated[bool, typer.Option("--tutor", help="Warn before a bad move.")] = False,
    threads: common.ThreadsOption = None,
    network: common.NetworkOption = None,
    met: common.TableOption = None,
    lang: speech.LanguageOption = None,
    force: ForceOption = False,
) -> None:
    """Play a match or a money session against the engine. The record is saved after every turn."""
    say = speech.language()
    path = record or next(path for number in itertools.count(1) if not (path := Path(f"nardy-{number}.json")).exists())
    if path.suffix.lower() != ".json":
        raise NardyError(
            f"the record must be a .json file, which loses nothing; `nardy convert` can make one from or to {path}"
        )
    engine = common.make_engine(threads, network, met)
    with sole_writer(path):
        # With --force, a file that is no record may be replaced.
        kept = read_record(path) if has_content(path) and not force else KeptRecord.at(path).record
        check_outputs([Output("playing on", path, lambda _: _loss(kept))], [network, met], force=force)
        if kept:
            speech.warn_of(kept.warnings)
            # With a seed, even a match that was begun with a server's verifiable dice can go on.
            match = Match.from_dict(kept.match.to_dict(), seed=checks.seed(seed))
            asked = {
                "--length": length,
                "--name": name,
                "--jacoby": jacoby or None,
                "--beavers": beavers or None,
                "--start-position": start_position and start_position.value,
            }
            _check_agrees(match, path, asked, rules)
            print(say("Resuming {path}", path=path))
        else:
            chosen = common.chosen_rules(rules, start_position, jacoby=jacoby, beavers=beavers)
            match = Match(_LENGTH if length is None else length, ("nardy", name or say("You")), chosen, seed=seed)
        engine.evaluate(Situation(rules=match.rules))  # A game that the engine cannot play is refused before it begins.
        _sit_down(match, path, engine, level, seed, say, tutored=tutored)


def _loss(kept: Record | None) -> str | None:
    if kept is None:
        return EVERYTHING
    lost = not_carried(kept, None)
    if kept.is_encoding_guessed:
        lost.append("its names, if their encoding is guessed wrongly")
    return "; ".join(lost) or None


def _check_agrees(match: Match, path: Path, asked: Mapping[str, object], preset: str | None) -> None:
    """A match that is under way cannot change, so an option that asks for another is refused."""
    rules = match.rules
    own = {
        "--length": match.length,
        "--name": match.players[_HUMAN],
        "--jacoby": rules.jacoby,
        "--beavers": rules.beavers,
        "--start-position": rules.start,
    }
    for option, value in asked.items():
        if value not in (None, own[option]):
            raise _misfit(option, path, f"{own[option]!r}, not {value!r}")
    if preset and (conflict := rules.conflict_with(preset)):
        raise _misfit("--rules", path, conflict)


def _misfit(option: str, path: Path, conflict: str) -> NardyError:
    return NardyError(f"{option} does not fit the match in {path}, which has {conflict}: name a new record")


def _sit_down(
    match: Match, path: Path, engine: Engine, level: Level | None, seed: int | None, say: Language, *, tutored: bool
) -> None:
    level = level or next((known for known in Level if known == match.tags.get("Level")), Level.WORLD_CLASS)
    match.tags["Level"] = level.value

    with contextlib.suppress(ImportError):
        import readline  # noqa: F401  # gives input() line editing
    print(say(_HELP))
    try:
        _Session(match, path, engine, Bot(level, engine, seed), say, tutored=tutored).run()
    except (KeyboardInterrupt, EOFError):
        print()
    write_match(match, path)
    print(say("Saved in {path}", path=path))


class _Session:
    def __init__(
        self, match: Match, path: Path, engine: Engine, opponent: Bot, say: Language, *, tutored: bool
    ) -> None:
        self._tutored = tutored
        self._match = match
        self._path = path
        self._engine = engine
        self._opponent = opponent
        self._say = say
        self._names = [one_line(name) for name in match.players]
        self._shown = ""

    def run(self) -> None:
        match = self._match
        say = self._say
        while not match.is_over:
            if not match.games:
                self._begin_game()
            game = match.games[-1]
            if not game.is_over and self._is_automatic(game):
                self._act_unasked(game)
                continue
            with periodic_save():
                write_match(match, self._path)
            words = input(f"{self._prompt(game)}> ").lower().split()
            command = _COMMANDS.get(words[0], "play") if words else ""
            if command == "quit":
                return
            try:
                self._obey(game, command, words)
            except NardyError as error:
                print(say("That is not allowed: {cause}", cause=one_line(say.cause(error))))
        print(say("{player} won the match.", player=self._names[match.winner or 0]))

    def _begin_game(self) -> None:
        self._match.new_game()
        print(f"\n{self._say('Game {number}', number=len(self._match.games))}")

    def _is_automatic(self, game: Game) -> bool:
        """Whether the next action needs no word from the human."""
        choices = set(game.legal_actions) - {Action.RESIGN}
        return game.player != _HUMAN or choices == {Action.ROLL} or (choices == {Action.PLAY} and not game.legal_plays)

    def _act_unasked(self, game: Game) -> None:
        if game.player is None:
            print(f"{self._say('Opening throw')}: {self._by_name(game.roll())}")
            return
        if game.player != _HUMAN:
            self._opponent.act(game)
        elif Action.ROLL in game.legal_actions:
            game.roll()
        else:
            game.play(None)
        self._announce(game)

    def _by_name(self, numbers: tuple[int, int]) -> str:
        return ", ".join(f"{name} {number}" for name, number in zip(self._names, numbers, strict=True))

    def _announce(self, game: Game) -> None:
        move = game.moves[-1]
        say = self._say
        if move.play is not None and move.dice:
            print(f"{self._names[move.player]}: {move.dice[0]}{move.dice[1]}  {say.play(str(move.play))}")
        elif move.action not in (Action.ROLL, Action.RESIGN):
            print(f"{self._names[move.player]}: {say(move.action)}")
        if game.winner is not None and game.ending:
            outcome = {"player": self._names[game.winner], "points": game.points, "ending": say(game.ending)}
            print(
                say(
                    "{player} won {points} ({ending}). Score: {score}",
                    **outcome,
                    score=self._by_name(self._match.score),
                )
            )

    def _prompt(self, game: Game) -> str:
        """Draws the board too, if it has changed."""
        if game.is_over:
            return self._say("Enter starts the next game; or quit")
        if (board := boards.as_text(game.situation, self._say, self._match.players)) != self._shown:
            self._shown = board
            print(f"\n{board}")
        actions = game.legal_actions
        if Action.TAKE in actions:
            return self._say("take, pass or beaver" if Action.BEAVER in actions else "take or pass")
        return self._say("Your play" if Action.PLAY in actions else "Enter rolls; or double")

    def _obey(self, game: Game, command: str, words: list[str]) -> None:
        actions = {"double": game.double, "take": game.take, "pass": game.pass_, "beaver": game.beaver}
        if not command and game.is_over:
            self._begin_game()
        elif not command and len(game.legal_plays) == 1:
            game.play(game.legal_plays[0])
            self._announce(game)
        elif command in (*actions, "roll") or (not command and Action.ROLL in game.legal_actions):
            if self._is_meant(game, Action(command or "roll")):
                actions.get(command, game.roll)()
                self._announce(game)
        elif command == "play":
            self._play(game, " ".join(words))
        elif command == "resign" and (size := _SIZES.get(" ".join(words[1:]))):
            self._resign(game, size)
        elif command == "hint" and not game.is_over:
            self._hint(game)
        elif command == "undo":
            self._undo()
        elif command == "board":
            self._shown = ""
        else:
            print(self._say(_HELP))

    def _confirms(self, question: str) -> bool:
        return input(f"{question} {self._say('(yes or no)')}> ").strip().lower() in _YES

    def _is_meant(self, game: Game, choice: Action | Play) -> bool:
        """The tutor questions a bad choice, and does not give the better one away."""
        loss = self._engine.loss(game, choice) if self._tutored else 0.0
        verdict = mark(loss)
        if verdict is None or verdict == "doubtful":
            return True
        warning = self._say("Tutor: {mark}, it loses {loss}.", mark=self._say(verdict), loss=f"{loss:.3f}")
        return self._confirms(f"{warning} {self._say('Go ahead?')}")

    def _play(self, game: Game, text: str) -> None:
        if game.legal_plays and not self._is_meant(game, game.situation.parse_play(text)):
            return
        game.play(text)
        self._announce(game)

    def _resign(self, game: Game, size: int) -> None:
        ending = self._say(("single", "gammon", "backgammon")[size - 1])
        if not game.is_over and not self._confirms(self._say("Resign this game ({ending})?", ending=ending)):
            return
        game.offer_resignation(size, _HUMAN)
        self._opponent.act(game)
        if game.is_over:
            self._announce(game)
        else:
            print(self._say("The engine declines, as it expects to win more."))

    def _hint(self, game: Game) -> None:
        situation = game.situation
        engine = self._engine
        if situation.dice:
            common.console().print(terminal.plays_table(engine.hint(situation, top=5), self._say))
        else:
            common.console().print(terminal.cube_table(engine.cube(situation), self._say))

    def _undo(self) -> None:
        """Goes back to the human's last choice in this game."""
        game = self._match.games[-1]
        chose = (
            move.action != Action.ROLL and (move.play is None or move.play.steps)
            for move in game.moves
            if move.player == _HUMAN
        )
        if not any(chose):
            print(self._say("There is nothing to undo."))
            return
        game.undo()
        while self._is_automatic(game):
            game.undo()
