"""A match, or a money session: a series of games and their score."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nardy._support import checks
from nardy._values import Value
from nardy.board.rules import STANDARD, Rules
from nardy.board.situation import Situation
from nardy.diagram.ids import MOST_POINTS
from nardy.errors import IllegalActionError, NardyError
from nardy.games import documents
from nardy.games.committed_dice import CommittedDice, DiceProof, commitment_to, no_proof, proof_in, tags_of
from nardy.games.dice import AnyDice, Script, chosen_dice, dice_from_fields
from nardy.games.game import Game
from nardy.games.log import GameLog, MatchLog, setting_of
from nardy.games.schema import MatchDocument
from nardy.games.setup import merged_with_start


class Match(Value):
    """A match to `length` points, or a money session if that is 0. `seed` and `dice` give the dice, as for a `Game`.

    With a `secret` in their place, its dice are ones that the players can verify. Each player must then `add_seed`
    before the first roll. Raises NardyError for a bad argument.

    >>> match = nardy.Match(5, ("Anna", "Boris"), seed=1)
    >>> match.new_game().resign(2, player=1)
    >>> match.score
    (2, 0)
    """

    players: tuple[str, str]
    """The names of players 0 and 1. They may be changed freely, as may `tags` and `comment`."""
    tags: dict[str, str]
    """What else the record says of the match, under names such as "Event" and "Site"."""
    comment: str
    """What the record says about the match as a whole."""
    games: list[Game]
    """The games so far. The last one may still be going on."""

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
        secret: str | None = None,
    ) -> None:
        self._length = checks.whole_number("the match length", length, 0, MOST_POINTS)
        self._rules = checks.instance("rules", rules, Rules)
        self._forfeited_by: int | None = None
        try:
            self.tags = dict(tags or {})
        except (TypeError, ValueError):
            raise checks.refusal("tags", tags, "a mapping of text to text") from None
        self.players = checks.pair("players", players)
        self.comment = comment
        self.games = []
        self._check_texts()
        if secret is not None and self.dice_proof is None:
            self.tags |= tags_of(DiceProof(commitment_to(secret)))
        self._dice = chosen_dice(seed, dice, secret, self.dice_proof)

    @property
    def length(self) -> int:
        """The points that win the match. It is 0 for a money session."""
        return self._length

    @property
    def rules(self) -> Rules:
        """The rules that its games are played by."""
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
        """The player who has won the match. It is None until then. A money session has one only by a forfeit."""
        if self._forfeited_by is not None:
            return 1 - self._forfeited_by
        return next((player for player in (0, 1) if 0 < self.length <= self.score[player]), None)

    @property
    def is_over(self) -> bool:
        """Whether a player has won the match."""
        return self.winner is not None

    @property
    def forfeited_by(self) -> int | None:
        """The player who has forfeited the match, or None."""
        return self._forfeited_by

    @property
    def dice_proof(self) -> DiceProof | None:
        """The commitment, the seeds and any revealed secret that its `tags` hold. It is None for other dice."""
        return proof_in(self.tags)

    def new_game(
        self, *, score: tuple[int, int] | None = None, crawford: bool | None = None, start: Situation | None = None
    ) -> Game:
        """Begins the next game and returns it.

        `score` and `crawford` follow from the games so far, unless they are given. `start` sets the game up, as it does
        for a `Game`. Raises IllegalActionError if the last game is not over or the match is, and NardyError if `start`
        contradicts the match's length or rules, or if its dice are verifiable.
        """
        if start is not None and isinstance(self._dice, CommittedDice):
            raise NardyError("with verifiable dice, a game cannot begin from a set-up position")
        _, _, score, crawford = merged_with_start(start, self.rules, self.length, score, crawford)
        # A start that merely repeats the score does not ask to leave a game unfinished.
        follows_on = score is None or (start is not None and score == self.score)
        if follows_on and self._has_game_in_play:
            raise IllegalActionError("cannot begin a game: the last one is not over")
        if (follows_on and self.is_over) or self._forfeited_by is not None:
            raise IllegalActionError("cannot begin a game: the match is over")
        game = Game._of_log(GameLog(self._next_setting(score, crawford), start), self._dice, len(self.games))
        game._catch_up_with(start)
        self.games.append(game)
        return game

    def forfeit(self, player: int, size: int = 1) -> None:
        """Ends the match or the session with `player` as its loser, whatever the score.

        The player first resigns any game in play, at the `size` of `Game.resign`. Raises IllegalActionError if the
        match is over.
        """
        player = checks.whole_number("the player who forfeits", player, 0, 1)
        if self.is_over:
            raise IllegalActionError("cannot forfeit: the match is over", reason="match_over")
        if self._has_game_in_play:
            self.games[-1].resign(size, player)
        self._forfeited_by = player

    def add_seed(self, player: int, seed: str) -> None:
        """Adds a player's `seed` to verifiable dice. It is any line of text, chosen after seeing the commitment.

        Raises IllegalActionError if that player has already added another, and NardyError if the dice are not
        verifiable.
        """
        dice = self._committed_dice()
        dice.add_seed(player, seed)
        self.tags |= tags_of(dice.proof)

    def reveal_secret(self) -> None:
        """Puts the secret of verifiable dice into the record, so that `verify_dice` can check it. No roll can follow.

        Raises IllegalActionError until the match is over or, for money, until the game is.
        """
        dice = self._committed_dice()
        if not self.is_over and (self.length or self._has_game_in_play):
            raise IllegalActionError("the secret cannot be revealed while play goes on", reason="still_playing")
        dice.reveal()
        self.tags |= tags_of(dice.proof)

    def undo(self) -> None:
        """Takes back the last action. A game in which nothing has happened is taken back whole.

        A forfeit counts as one action, and its resignation as another. Raises IllegalActionError if there is no game.
        """
        if self._forfeited_by is not None:
            self._forfeited_by = None
        elif not self.games:
            raise IllegalActionError("there is nothing to undo", reason="nothing_to_undo")
        elif self.games[-1].can_undo:
            self.games[-1].undo()
        else:
            self.games.pop()

    def to_dict(self) -> MatchDocument:
        """Returns the match as the plain dicts and lists of its JSON file. Nothing in them foretells its dice."""
        return documents.match_document(self._to_log())

    @classmethod
    def from_dict(
        cls,
        document: Mapping[str, Any],
        *,
        seed: int | None = None,
        dice: Script | None = None,
        secret: str | None = None,
    ) -> Match:
        """Returns the match that `to_dict` gave `document` for.

        Its further dice come from `seed` or from a script of `dice`. Verifiable dice need their `secret` instead.
        Raises NardyError if the document is no match, if its moves do not fit the board, or if the secret is another's.

        >>> nardy.Match.from_dict(nardy.Match(7).to_dict()).length
        7
        """
        log = documents.read_match_document(document)
        return cls._of_log(log, chosen_dice(seed, dice, secret, proof_in(log.tags)))

    @classmethod
    def _of_log(cls, log: MatchLog, dice: AnyDice | None = None) -> Match:
        match = cls(log.length, log.players, log.rules, tags=log.tags, comment=log.comment)
        match._dice = dice or match._dice
        match._forfeited_by = log.forfeited_by
        for game in log.games:
            match._add_game(game)
        return match

    def _to_log(self) -> MatchLog:
        games = [game._to_log() for game in self.games]
        return MatchLog(self.length, self.players, self.rules, self.tags, self.comment, games, self._forfeited_by)

    @property
    def _has_game_in_play(self) -> bool:
        return bool(self.games) and not self.games[-1].is_over

    def _committed_dice(self) -> CommittedDice:
        if not isinstance(self._dice, CommittedDice):
            raise no_proof()
        return self._dice

    def _add_game(self, log: GameLog) -> None:
        self.games.append(Game._of_log(log, self._dice, len(self.games)))

    def _next_setting(self, score: tuple[int, int] | None, crawford: bool | None) -> Situation:
        score = self.score if score is None else checks.pair("the score", score)
        if crawford is None:
            match_point = self.length - 1
            last = self.games[-1] if self.games else None
            is_first = last is None or match_point not in last.start_score or (last.crawford and not last.is_over)
            crawford = self.length > 0 and self.rules.crawford and match_point in score and is_first
        return setting_of(self.rules, self.length, score, crawford)

    def _check_texts(self) -> None:
        texts = (*checks.pair("players", self.players), self.comment, *self.tags, *self.tags.values())
        for text in (*texts, *(game.comment for game in self.games)):
            checks.instance("a name, tag or comment", text, str)

    def _fields(self) -> dict[str, Any]:
        return {**self._dice.fields(), "throws": [game._state.throws for game in self.games], "match": self.to_dict()}

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Match:
        match = cls._of_log(documents.read_match_document(fields["match"]), dice_from_fields(fields))
        for game, throws in zip(match.games, fields["throws"], strict=False):
            game._count_throws(throws)
        return match

    def __repr__(self) -> str:
        kind = f"to {self.length}" if self.length else "for money"
        score = ", ".join(f"{name!r} {points}" for name, points in zip(self.players, self.score, strict=True))
        return f"<Match {kind}: {score}, {len(self.games)} games>"


def as_match(value: Match | Game) -> Match:
    """A lone game gets a match of its own."""
    if not isinstance(value, Game):
        return checks.instance("the match", value, Match)
    match = Match(value.match_length, rules=value.rules)
    match.games.append(value)
    return match
