"""One game, with its history and its dice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from nardy._support import checks
from nardy._values import Value
from nardy.board.position import Play, PlayLike, checked_play
from nardy.board.rules import Rules
from nardy.board.situation import Situation
from nardy.errors import IllegalActionError
from nardy.games import documents, history
from nardy.games.dice import AnyDice, DiceSource, Script, dice_from_fields
from nardy.games.log import GameLog, Offer, setting_of
from nardy.games.moves import Action, Move, Properties
from nardy.games.setup import merged_with_start
from nardy.games.state import Ending, GameState, refusal


class Game(Value):
    """One game between players 0 and 1. An action that the rules forbid raises IllegalActionError and changes nothing.

    Its dice come from `seed`, from a script of `dice` such as "31 65", or from the caller of `roll`. It is played for
    money by the standard rules, unless `rules`, `match_length`, `score` and `crawford` say otherwise.

    With `start` it begins from that situation and not with the opening throw. It keeps the situation's cube, score,
    rules and dice, and raises NardyError if another argument contradicts them. A `Match` makes its own games.

    >>> game = nardy.Game(dice="31 65")
    >>> game.roll(), game.player
    ((3, 1), 0)
    >>> game.play("8/5 6/5")
    >>> [str(action) for action in game.legal_actions]
    ['roll', 'double', 'resign']
    """

    comment: str
    """What the record says about the game as a whole. It may be changed freely."""

    def __init__(
        self,
        rules: Rules | None = None,
        *,
        seed: int | None = None,
        dice: Script | None = None,
        match_length: int | None = None,
        score: tuple[int, int] | None = None,
        crawford: bool | None = None,
        start: Situation | None = None,
    ) -> None:
        rules, length, score, crawford = merged_with_start(start, rules, match_length, score, crawford)
        setting = setting_of(rules, length, (0, 0) if score is None else score, False if crawford is None else crawford)
        self._open(GameLog(setting, start), DiceSource(seed, dice), 0)
        self._catch_up_with(start)

    @classmethod
    def _of_log(cls, log: GameLog, dice: AnyDice, number: int) -> Game:
        game = cls.__new__(cls)
        game._open(log, dice, number)
        return game

    def _open(self, log: GameLog, dice: AnyDice, number: int) -> None:
        """`number` is the game's place in its match, on which its dice depend."""
        self._first_log = log
        self._dice = dice
        self._number = number
        self._opening_throws = list(log.opening_throws)
        self.comment = log.comment
        state = log.last or history.unfold(log)[1]
        self._state = state.awarded(log.points) if state.result else state
        self._start = None if log.start is None else GameState.first(log.setting, log.start).situation
        self._set_offers(log.offers)

    def _catch_up_with(self, start: Situation | None) -> None:
        """A set-up is the start of a turn, so a roll or a double that has been made there is the game's first move."""
        if start is not None and start.dice:
            self.roll(start.dice)
        elif start is not None and start.double_offered:
            self.double()

    @cached_property
    def _history(self) -> history.History:
        return history.unfold(self._first_log)[0]

    @property
    def rules(self) -> Rules:
        """The rules that it is played by."""
        return self._state.setting.rules

    @property
    def match_length(self) -> int:
        """The length of its match. It is 0 for money."""
        return self._state.setting.match_length

    @property
    def start_score(self) -> tuple[int, int]:
        """The points of players 0 and 1 before this game."""
        return self._state.setting.score

    @property
    def crawford(self) -> bool:
        """Whether it is the Crawford game."""
        return self._state.setting.crawford

    @property
    def start(self) -> Situation | None:
        """The situation that it was set up from, before any roll. It is None for a game from the usual start."""
        return self._start

    @property
    def opening_throws(self) -> list[tuple[int, int]]:
        """The throws for the first turn, each as player 0's die and player 1's. All but the last are ties.

        The list is empty if they are not known, as in a game that was set up or was read from a .mat file.
        """
        return list(self._opening_throws)

    @property
    def situation(self) -> Situation:
        """The game as it stands, seen by the player on roll, whose number is its `seat`."""
        return self._state.situation

    @property
    def player(self) -> int | None:
        """Who must act now. It is None before the opening throw and after the end."""
        return self._state.player

    @property
    def is_over(self) -> bool:
        """Whether the game has ended, in any way."""
        return self._state.result is not None

    @property
    def winner(self) -> int | None:
        """The player who has won. It is None until the end."""
        return self._state.result.winner if self._state.result else None

    @property
    def points(self) -> int:
        """What the winner scores, cube included. It is 0 until the end."""
        return self._state.result.points if self._state.result else 0

    @property
    def ending(self) -> Ending | None:
        """How the game ended. It is None until the end."""
        return self._state.result.ending if self._state.result else None

    @property
    def damage(self) -> str:
        """Where and why the game's record could not be followed. It is empty for a sound game.

        A damaged game has its moves up to there. If its result is known, a resignation then stands for the rest.
        """
        return self._first_log.damage

    @property
    def properties(self) -> Properties:
        """What an SGF file says about the game that nardy keeps but does not use, as pairs such as ("WR", "1812")."""
        return self._first_log.properties

    @property
    def resignation_offer(self) -> tuple[int, int] | None:
        """The player and the size of an offer to resign that awaits its answer, or None."""
        offer = self._open_offer
        return (offer.player, offer.size) if offer else None

    @property
    def moves(self) -> list[Move]:
        """The moves so far, in order."""
        return [move for _, move in self._recorded()]

    def replay(self) -> Iterator[tuple[Situation, Move]]:
        """Yields each move with the situation in which it was made. A play's situation has its dice."""
        return ((state.situation, move) for state, move in self._recorded())

    @property
    def legal_actions(self) -> list[Action]:
        """The actions that the rules allow now."""
        return [action for action in Action if not self._state.objection(action)]

    @property
    def legal_plays(self) -> list[Play]:
        """The plays of the dice that were rolled. The list is empty before the roll, and if the roll is blocked."""
        state = self._state
        return state.position.legal_plays(state.dice, self.rules) if state.dice and not state.result else []

    @property
    def can_undo(self) -> bool:
        """Whether `undo` has anything to take back."""
        return bool(self._history or self._open_offer) or self._was_just_declined

    def check(self, action: Action, player: int | None = None) -> None:
        """Raises the IllegalActionError that `action` would raise now, and otherwise does nothing.

        With `player`, it must also be that player's turn.
        """
        self._state.require(checks.instance("the action", action, Action), player)

    def roll(self, dice: Sequence[int] | str | None = None) -> tuple[int, int]:
        """Rolls the dice, or takes the `dice` that the caller has rolled, and returns them.

        The first call is the opening throw, which is player 0's die and then player 1's. A tie from the caller decides
        nothing. Under the "reroll" opening, the player with the higher die then rolls again.
        """
        state = self._state
        state.require(Action.ROLL)
        throws: list[checks.Dice] = []
        while not throws or (state.roller is None and dice is None):
            throws.append(self._dice.throw(self._number, state.throws) if dice is None else checks.thrown_dice(dice))
            state = state.thrown(*throws[-1])
        if self._state.roller is None:
            self._opening_throws += throws
        if state.roller is None:
            self._state = state
        else:
            self._advance(state, Move(state.roller, Action.ROLL, state.dice) if state.dice else None)
        return throws[-1]

    def play(self, play: PlayLike = None) -> None:
        """Plays the roll.

        `play` is a Play, text such as "8/5 6/5", or a list of steps. A blocked roll is played as None.

        Raises the errors of `Position.parse_play`.
        """
        state = self._state
        state.require(Action.PLAY)
        play = checked_play(state.position, play, checks.dice(state.dice), self.rules)
        self._make(Move(state.roller or 0, Action.PLAY, state.dice, play))

    def double(self) -> None:
        """Offers the cube. The other player must then `take`, `pass_` or `beaver`."""
        self._turn_cube(Action.DOUBLE)

    def take(self) -> None:
        """Takes the double, or the beaver."""
        self._turn_cube(Action.TAKE)

    def pass_(self) -> None:
        """Passes the double, which loses the game at the cube's old value."""
        self._turn_cube(Action.PASS)

    def beaver(self) -> None:
        """Answers a double, or a beaver, by doubling again. The other player must then answer."""
        self._turn_cube(Action.BEAVER)

    def resign(self, size: int = 1, player: int | None = None) -> None:
        """Ends the game at once, with `player` conceding it. By default that is the player who must act.

        `size` is 1 for a single game, 2 for a gammon and 3 for a backgammon.
        """
        offer = self._checked_offer(size, player)
        self._make(Move(offer.player, Action.RESIGN, points=self._state.points(offer.size)))

    def offer_resignation(self, size: int = 1, player: int | None = None) -> None:
        """Offers to resign, with the arguments of `resign`. The other player must then `accept` or `decline`."""
        if self.resignation_offer:
            raise refusal(Action.RESIGN, "must_answer_offer")
        self._set_offers([*self._offers, self._checked_offer(size, player)])

    def accept(self) -> None:
        """Accepts the offer to resign, which ends the game."""
        self._state.require(Action.ACCEPT)
        offer = self._offers[-1]
        self.resign(offer.size, offer.player)

    def decline(self) -> None:
        """Declines the offer to resign. The game goes on where it stood."""
        self._state.require(Action.DECLINE)
        *earlier, offer = self._offers
        self._set_offers([*earlier, offer._replace(declined=True, after=self._actions)])

    def undo(self) -> None:
        """Takes back the last action. A roll, an offer to resign and its decline each count as one.

        A roll that is taken back comes again.
        """
        if self._open_offer:
            self._set_offers(self._offers[:-1])
        elif self._was_just_declined:
            *earlier, offer = self._offers
            self._set_offers([*earlier, offer._replace(declined=False)])
        elif self._history:
            self._state = self._history.pop()[0]
            if self._state.roller is None:
                del self._opening_throws[self._state.throws :]
        else:
            raise IllegalActionError("there is nothing to undo", reason="nothing_to_undo")

    def annotate(self, comment: str) -> None:
        """Sets the last move's comment. Raises IllegalActionError if there is no move yet."""
        if not self._history or (move := self._history[-1][1]) is None:
            raise IllegalActionError("there is no move to comment on")
        self._history[-1] = (self._history[-1][0], replace(move, comment=checks.instance("a comment", comment, str)))

    def _record(self, move: Move) -> None:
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

    @property
    def _open_offer(self) -> Offer | None:
        return self._offers[-1] if self._offers and not self._offers[-1].declined else None

    @property
    def _actions(self) -> int:
        """How many rolls, plays and cube actions there have been. Saving and loading does not change the count."""
        return sum(move is not None for _, move in self._history)

    @property
    def _was_just_declined(self) -> bool:
        return bool(self._offers) and self._offers[-1].after == self._actions

    def _has_declined(self, player: int, size: int) -> bool:
        """Whether the last offer was this one, and was declined."""
        return any(offer.declined and (offer.player, offer.size) == (player, size) for offer in self._offers[-1:])

    def _set_offers(self, offers: list[Offer]) -> None:
        self._offers = offers
        offer = self._open_offer
        self._state = self._state._replace(resigner=offer.player if offer else None)

    def _make(self, move: Move) -> None:
        # An offer is not part of the history, so undoing a resignation does not bring it back.
        state = self._state._replace(resigner=None) if move.action == Action.RESIGN else self._state
        self._state = history.extend(self._history, state, move)
        if self._state.result:
            self._offers = []

    def _advance(self, state: GameState, move: Move | None) -> None:
        self._history.append((self._state, move))
        self._state = state

    def _recorded(self) -> list[tuple[GameState, Move]]:
        entries: list[tuple[GameState, Move]] = []
        for state, move in self._history:
            if move is not None:
                if move.action == Action.PLAY:
                    entries.pop()  # its roll
                entries.append((state, move))
        return entries

    def _to_log(self) -> GameLog:
        moves = self.moves
        has_lone_opening_throw = self.start is None and not any(move.dice for move in moves)
        return GameLog(
            setting=self._state.setting,
            start=self.start,
            comment=self.comment,
            opener=self._state.roller if has_lone_opening_throw else None,
            moves=list(moves),
            points=self.points,
            damage=self.damage,
            last=self._state,
            offers=self._offers,
            properties=self.properties,
            opening_throws=self.opening_throws,
        )

    def _count_throws(self, throws: int | None) -> None:
        """The next dice depend on how many throws there have been, and an older pickle has no `opening_throws`."""
        if throws is not None and throws != self._state.throws and self._history:
            self._history = history.with_more_throws(self._history, throws - self._state.throws)
            self._state = self._state._replace(throws=throws)

    def _fields(self) -> dict[str, Any]:
        return {
            "rules": self.rules,
            "match_length": self.match_length,
            "throws": self._state.throws,
            **self._dice.fields(),
            "number": self._number,
            "game": documents.game_document(self._to_log()),
        }

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Game:
        log = documents.read_game_document(fields["game"], fields["rules"], fields["match_length"])
        game = cls._of_log(log, dice_from_fields(fields), fields["number"])
        game._count_throws(fields["throws"])
        return game

    def __repr__(self) -> str:
        result = f"player {self.winner} wins {self.points}" if self.is_over else "unfinished"
        return f"<Game from {self.start_score[0]}-{self.start_score[1]}, {len(self.moves)} moves, {result}>"
