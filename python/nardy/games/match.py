"""A match, or a money session: a series of games and their score."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nardy._support import checks
from nardy._values import Value
from nardy.board.rules import STANDARD, Rules
from nardy.board.situation import Situation
from nardy.diagram.ids import MOST_POINTS
from nardy.errors import IllegalActionError
from nardy.games import documents
from nardy.games.dice import DiceSource, Script
from nardy.games.game import Game, count_throws, game_from, game_log, throws_of
from nardy.games.log import GameLog, MatchLog, frame_of


class Match(Value):
    """A match to `length` points, or a money session if that is 0. `seed` and `dice` are as for Game.

    `players`, `tags` (such as Event and Site) and `comment` may be changed freely.
    """

    def __init__(
        self,
        length: int = 0,
        players: tuple[str, str] = ("Player 1", "Player 2"),
        rules: Rules = STANDARD,
        *,
        seed: int | None = None,
        dice: Script | None = None,
        tags: Mapping[str, str] | None = None,
        comment: str = "",
    ) -> None:
        self._length = checks.whole_number("the match length", length, 0, MOST_POINTS)
        self._rules = checks.instance("rules", rules, Rules)
        self._dice = DiceSource(seed, dice)
        try:
            self.tags = dict(tags or {})
        except (TypeError, ValueError):
            raise checks.refusal("tags", tags, "a mapping of text to text") from None
        self.players, self.comment = checks.pair("players", players), comment
        self.games: list[Game] = []
        check_texts(self)

    @property
    def length(self) -> int:
        return self._length

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def score(self) -> tuple[int, int]:
        """The points of players 0 and 1."""
        if not self.games:
            return 0, 0
        game = self.games[-1]
        first, second = game.start_score
        return (first + game.points, second) if game.winner == 0 else (first, second + game.points)

    @property
    def winner(self) -> int | None:
        return next((player for player in (0, 1) if 0 < self.length <= self.score[player]), None)

    @property
    def is_over(self) -> bool:
        return self.winner is not None

    def new_game(
        self, *, score: tuple[int, int] | None = None, crawford: bool | None = None, start: Situation | None = None
    ) -> Game:
        """Begins the next game. `score` and `crawford` follow from the games so far, unless they are given."""
        if score is None and self.games and not self.games[-1].is_over:
            raise IllegalActionError("cannot begin a game: the last one is not over")
        if score is None and self.is_over:
            raise IllegalActionError("cannot begin a game: the match is over")
        return add_game(self, GameLog(next_frame(self, score, crawford), start))

    def undo(self) -> None:
        """Takes back the last action. A game in which nothing has happened is taken back whole."""
        if not self.games:
            raise IllegalActionError("there is nothing to undo", reason="nothing_to_undo")
        try:
            self.games[-1].undo()
        except IllegalActionError:
            self.games.pop()

    def _fields(self) -> dict[str, Any]:
        return {
            **self._dice.fields(),
            "throws": [*map(throws_of, self.games)],
            "match": documents.match_document(match_log(self)),
        }

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Match:
        match = match_from(documents.read_match_document(fields["match"]), DiceSource.from_fields(fields))
        for game, throws in zip(match.games, fields["throws"], strict=False):
            count_throws(game, throws)
        return match

    def __repr__(self) -> str:
        kind = f"to {self.length}" if self.length else "for money"
        score = ", ".join(f"{name!r} {points}" for name, points in zip(self.players, self.score, strict=True))
        return f"<Match {kind}: {score}, {len(self.games)} games>"


def next_frame(match: Match, score: tuple[int, int] | None, crawford: bool | None) -> Situation:
    score = match.score if score is None else checks.pair("the score", score)
    if crawford is None:
        match_point, last = match.length - 1, match.games[-1] if match.games else None
        is_first = last is None or match_point not in last.start_score or (last.crawford and not last.is_over)
        crawford = match.length > 0 and match.rules.crawford and match_point in score and is_first
    return frame_of(match.rules, match.length, score, crawford)


def add_game(match: Match, log: GameLog) -> Game:
    match.games.append(game_from(log, match._dice, len(match.games)))
    return match.games[-1]


def as_match(value: Match | Game) -> Match:
    """A lone game gets a match of its own."""
    if not isinstance(value, Game):
        return checks.instance("the match", value, Match)
    match = Match(value.match_length, rules=value.rules)
    match.games.append(value)
    return match


def check_texts(match: Match) -> None:
    texts = (*checks.pair("players", match.players), match.comment, *match.tags, *match.tags.values())
    for text in (*texts, *(game.comment for game in match.games)):
        checks.instance("a name, tag or comment", text, str)


def match_log(match: Match) -> MatchLog:
    return MatchLog(match.length, match.players, match.rules, match.tags, match.comment, [*map(game_log, match.games)])


def match_from(log: MatchLog, dice: DiceSource | None = None) -> Match:
    match = Match(log.length, log.players, log.rules, tags=log.tags, comment=log.comment)
    match._dice = dice or match._dice
    for game in log.games:
        add_game(match, game)
    return match
