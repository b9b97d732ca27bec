"""One game, with its history and its dice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from nardy._support import checks
from nardy._values import Value
from nardy.board.position import Play, PlayLike, checked_play
from nardy.board.rules import STANDARD, Rules
from nardy.board.situation import Situation
from nardy.errors import IllegalActionError
from nardy.games import documents, history
from nardy.games.dice import DiceSource, Script
from nardy.games.log import GameLog, Offer, frame_of
from nardy.games.moves import Action, Move
from nardy.games.state import Ending, State, refusal


class Game(Value):
    """A game between players 0 and 1. An illegal action raises IllegalActionError and changes nothing.

    Dice come from `seed`, from a script of `dice`, or from the caller of `roll`. `start` sets up the checkers, the
    cube and the seat on roll, in place of the opening throw. A Match makes its own games.
    """

    def __init__(
        self,
        rules: Rules = STANDARD,
        *,
        seed: int | None = None,
        dice: Script | None = None,
        match_length: int = 0,
        score: tuple[int, int] = (0, 0),
        crawford: bool = False,
        start: Situation | None = None,
    ) -> None:
        self._open(GameLog(frame_of(rules, match_length, score, crawford), start), DiceSource(seed, dice), 0)

    def _open(self, log: GameLog, dice: DiceSource, number: int) -> None:
        state = log.last or history.unfold(log)[1]
        self._log, self._dice, self._number, self.comment = log, dice, number, log.comment
        self._state = state.awarded(log.points) if state.result else state
        self._start = None if log.start is None else State.first(log.frame, log.start).situation
        self._set_offer(log.offer)

    @cached_property
    def _history(self) -> history.History:
        return history.unfold(self._log)[0]

    @property
    def rules(self) -> Rules:
        return self._state.frame.rules

    @property
    def match_length(self) -> int:
        return self._state.frame.match_length

    @property
    def start_score(self) -> tuple[int, int]:
        return self._state.frame.score

    @property
    def crawford(self) -> bool:
        return self._state.frame.crawford

    @property
    def start(self) -> Situation | None:
        """The set-up, or None for a game from the usual start."""
        return self._start

    @property
    def situation(self) -> Situation:
        """The game as it stands, seen by the player on roll, whose number is its `seat`."""
        return self._state.situation

    @property
    def player(self) -> int | None:
        """Who must act: None before the opening throw and after the end."""
        return self._state.player

    @property
    def is_over(self) -> bool:
        return self._state.result is not None

    @property
    def winner(self) -> int | None:
        return self._state.result.winner if self._state.result else None

    @property
    def points(self) -> int:
        """What the winner scores, cube included; 0 until then."""
        return self._state.result.points if self._state.result else 0

    @property
    def ending(self) -> Ending | None:
        return self._state.result.ending if self._state.result else None

    @property
    def damage(self) -> str:
        """Empty, or where and why its record could not be followed.

        Such a game has its moves up to there, and then, if its result is known, a resignation that stands for it.
        """
        return self._log.damage

    @property
    def resignation_offer(self) -> tuple[int, int] | None:
        """The player and the size of an offer that awaits its answer."""
        return self._offer[:2] if self._offer and not self._offer.declined else None

    @property
    def moves(self) -> list[Move]:
        return [move for _, move in self._recorded()]

    def replay(self) -> Iterator[tuple[Situation, Move]]:
        """Each move, after the situation in which it was made. A play's situation has its dice."""
        return ((state.situation, move) for state, move in self._recorded())

    @property
    def legal_actions(self) -> list[Action]:
        return [action for action in Action if not self._state.objection(action)]

    @property
    def legal_plays(self) -> list[Play]:
        """The plays of the dice that were rolled; none before the roll, or if it is blocked."""
        state = self._state
        return state.position.legal_plays(state.dice, self.rules) if state.dice and not state.result else []

    def roll(self, dice: Sequence[int] | str | None = None) -> tuple[int, int]:
        """Rolls, or takes the caller's dice, and returns them.

        The first call is the opening throw: player 0's die, then player 1's. A tie from the caller changes nothing.
        Under the "reroll" opening, the higher player then rolls again.
        """
        state = self._state
        state.require(Action.ROLL)
        while True:
            throw = self._dice.throw(self._number, state.throws) if dice is None else checks.thrown_dice(dice)
            state = state.thrown(*throw)
            if state.roller is not None:
                self._advance(state, Move(state.roller, Action.ROLL, state.dice) if state.dice else None)
            if state.roller is not None or dice is not None:
                return throw

    def play(self, play: PlayLike = None) -> None:
        """Plays the roll, given as a Play, in notation or as its steps. A blocked roll is played as None."""
        state = self._state
        state.require(Action.PLAY)
        play = checked_play(state.position, play, checks.dice(state.dice), self.rules)
        self._make(Move(state.roller or 0, Action.PLAY, state.dice, play))

    def double(self) -> None:
        self._turn_cube(Action.DOUBLE)

    def take(self) -> None:
        self._turn_cube(Action.TAKE)

    def pass_(self) -> None:
        self._turn_cube(Action.PASS)

    def beaver(self) -> None:
        """Answers a double, or a beaver, by doubling again. The other player must then answer."""
        self._turn_cube(Action.BEAVER)

    def resign(self, size: int = 1, player: int | None = None) -> None:
        """`player`, by default the one to act, concedes a single game (1), a gammon (2) or a backgammon (3)."""
        offer = self._checked_offer(size, player)
        self._make(Move(offer.player, Action.RESIGN, points=self._state.points(offer.size)))

    def offer_resignation(self, size: int = 1, player: int | None = None) -> None:
        """As `resign`, but the other player must then `accept` or `decline`."""
        if self.resignation_offer:
            raise refusal(Action.RESIGN, "must_answer_offer")
        self._set_offer(self._checked_offer(size, player))

    def accept(self) -> None:
        self._state.require(Action.ACCEPT)
        assert self._offer is not None
        self.resign(self._offer.size, self._offer.player)

    def decline(self) -> None:
        """The game goes on where it stood."""
        self._state.require(Action.DECLINE)
        assert self._offer is not None
        self._set_offer(self._offer._replace(declined=True))

    def undo(self) -> None:
        """Takes back the last action, which may be a roll, or an offer that awaits its answer."""
        if self.resignation_offer:
            self._set_offer(None)
            return
        if not self._history:
            raise IllegalActionError("there is nothing to undo", reason="nothing_to_undo")
        self._state = self._history.pop()[0]

    def annotate(self, comment: str) -> None:
        """Sets the last move's comment."""
        if not self._history or (move := self._history[-1][1]) is None:
            raise IllegalActionError("there is no move to comment on")
        self._history[-1] = (self._history[-1][0], replace(move, comment=checks.instance("a comment", comment, str)))

    def record(self, move: Move) -> None:
        """Makes a move of a record: a play brings its own roll, and the first mover wins the opening throw.

        A move that is marked as not legal must be made in turn, but may break the other rules.
        """
        if checks.instance("the move", move, Move).action == Action.PLAY and move.legal:
            position = self._state.rolled(move).position
            move = replace(move, play=checked_play(position, move.play, checks.dice(move.dice), self.rules))
        self._make(move)

    def _turn_cube(self, action: Action) -> None:
        self._make(Move(self.player or 0, action))

    def _checked_offer(self, size: int, player: int | None) -> Offer:
        self._state.require(Action.RESIGN)
        player = self.player if player is None else checks.whole_number("the player", player, 0, 1)
        if player is None:
            raise IllegalActionError("nobody is on roll yet, so say which player resigns")
        return Offer(player, checks.whole_number("the size of a resignation", size, 1, 3))

    def _set_offer(self, offer: Offer | None) -> None:
        self._offer = offer
        self._state = self._state._replace(resigner=offer.player if offer and not offer.declined else None)

    def _make(self, move: Move) -> None:
        # An offer is not part of the history, so undoing a resignation does not bring it back.
        state = self._state._replace(resigner=None) if move.action == Action.RESIGN else self._state
        self._state = history.extend(self._history, state, move)
        if self._state.result:
            self._offer = None

    def _advance(self, state: State, move: Move | None) -> None:
        self._history.append((self._state, move))
        self._state = state

    def _recorded(self) -> list[tuple[State, Move]]:
        entries: list[tuple[State, Move]] = []
        for state, move in self._history:
            if move is not None:
                if move.action == Action.PLAY:
                    entries.pop()  # its roll
                entries.append((state, move))
        return entries

    def _fields(self) -> dict[str, Any]:
        fields = {
            "rules": self.rules,
            "match_length": self.match_length,
            "throws": throws_of(self),
            **self._dice.fields(),
        }
        return fields | {"number": self._number, "game": documents.game_document(game_log(self))}

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Game:
        log = documents.read_game_document(fields["game"], fields["rules"], fields["match_length"])
        game = game_from(log, DiceSource.from_fields(fields), fields["number"])
        count_throws(game, fields["throws"])
        return game

    def __repr__(self) -> str:
        result = f"player {self.winner} wins {self.points}" if self.is_over else "unfinished"
        return f"<Game from {self.start_score[0]}-{self.start_score[1]}, {len(self.moves)} moves, {result}>"


def game_log(game: Game) -> GameLog:
    state, moves = game._state, game.moves
    opener = state.roller if game.start is None and not any(move.dice for move in moves) else None
    return GameLog(
        state.frame, game.start, game.comment, opener, list(moves), game.points, game.damage, state, game._offer
    )


def throws_of(game: Game) -> int:
    """How often the dice have been thrown, on which the next throw depends."""
    return game._state.throws


def count_throws(game: Game, throws: int | None) -> None:
    """Gives a game that was made from its log the count of the original. None leaves the count of the log."""
    if throws is not None and throws != game._state.throws and game._history:
        game._history = history.with_more_throws(game._history, throws - game._state.throws)
        game._state = game._state._replace(throws=throws)


def was_declined(game: Game, player: int, size: int) -> bool:
    return game._offer == Offer(player, size, declined=True)


def require(game: Game, action: Action) -> None:
    game._state.require(action)


def can_undo(game: Game) -> bool:
    return bool(game._history or game.resignation_offer)


def game_from(log: GameLog, dice: DiceSource, number: int) -> Game:
    """`number` is the game's place in its match, on which its dice depend."""
    game = Game.__new__(Game)
    game._open(log, dice, number)
    return game
