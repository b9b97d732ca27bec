"""A match, or a money session: a series of games and their score."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nardy import _checks
from nardy._values import Value
from nardy.dice import DiceSource, Script
from nardy.errors import IllegalActionError
from nardy.game import Game
from nardy.rules import STANDARD, Rules
from nardy.situation import MOST_POINTS, Situation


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
        self._length = _checks.whole_number("the match length", length, 0, MOST_POINTS)
        self._rules = _checks.instance("rules", rules, Rules)
        self._dice = DiceSource(seed, dice)
        self.players, self.tags, self.comment = _checks.pair("players", players), dict(tags or {}), comment
        self.games: list[Game] = []
        self._check_texts()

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
        return game.start_score[0] + game.points * (game.winner == 0), game.start_score[1] + game.points * (
            game.winner == 1
        )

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
        score = self.score if score is None else _checks.pair("the score", score)
        if crawford is None:
            crawford = self._is_crawford(score)
        game = Game(self.rules, seed=0, match_length=self.length, score=score, crawford=crawford, start=start)
        game._dice, game._number = self._dice, len(self.games)
        self.games.append(game)
        return game

    def undo(self) -> None:
        """Takes back the last action. A game in which nothing has happened is taken back whole."""
        if not self.games:
            raise IllegalActionError("there is nothing to undo")
        if self.games[-1]._history:
            self.games[-1].undo()
        else:
            self.games.pop()

    def _is_crawford(self, score: tuple[int, int]) -> bool:
        match_point = self.length - 1
        if not (self.length and self.rules.crawford and match_point in score):
            return False
        last = self.games[-1] if self.games else None
        return last is None or match_point not in last.start_score or (last.crawford and not last.is_over)

    def _check_texts(self) -> None:
        texts = (*_checks.pair("players", self.players), self.comment, *self.tags, *self.tags.values())
        for text in (*texts, *(game.comment for game in self.games)):
            _checks.instance("a name, tag or comment", text, str)

    def _fields(self) -> dict[str, Any]:
        from nardy.formats import match_json

        return {"seed": self._dice.seed, "match": match_json.document(self)}

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Match:
        from nardy.formats import match_json

        return match_json.from_document(fields["match"], fields["seed"])

    def __repr__(self) -> str:
        kind = f"to {self.length}" if self.length else "for money"
        score = ", ".join(f"{name!r} {points}" for name, points in zip(self.players, self.score, strict=True))
        return f"<Match {kind}: {score}, {len(self.games)} games>"
