"""One game, as a state machine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from nardy import _checks, scoring
from nardy._values import Value
from nardy.cube import Cube
from nardy.dice import DiceSource, Script
from nardy.errors import IllegalActionError, NardyError
from nardy.moves import Action, Move
from nardy.position import Play, Position
from nardy.rules import STANDARD, Rules
from nardy.situation import Situation

Ending = Literal["single", "gammon", "backgammon", "pass", "resignation"]
_SIZES: tuple[Ending, ...] = ("single", "gammon", "backgammon")
_ANSWERS = (Action.TAKE, Action.PASS, Action.BEAVER)
_MOST_CUBE = 2**15


class _Result(NamedTuple):
    winner: int
    points: int
    ending: Ending


class _State(NamedTuple):
    position: Position
    roller: int | None = None
    """None until the opening throw."""
    dice: _checks.Dice | None = None
    cube: int = 1
    holder: int | None = None
    asked: int | None = None
    """Who must answer a double or a beaver."""
    first_turn: bool = True
    throws: int = 0
    result: _Result | None = None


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
        self._frame = Situation(score=score, match_length=match_length, crawford=crawford, rules=rules, seat=0)
        self._dice, self._number = DiceSource(seed, dice), 0
        self._state = _State(Position.start())
        self._history: list[tuple[_State, Move | None]] = []
        self._start: Situation | None = None
        self.comment = ""
        if start is not None:
            _checks.instance("start", start, Situation)
            if start.position.is_over:
                raise NardyError("a game cannot start from a position in which it is over")
            self._state = _State(
                start.position, start.seat, None, start.cube.value, start.cube.holder(start.seat), first_turn=False
            )
            self._start = self.situation

    @property
    def rules(self) -> Rules:
        return self._frame.rules

    @property
    def match_length(self) -> int:
        return self._frame.match_length

    @property
    def start_score(self) -> tuple[int, int]:
        return self._frame.score

    @property
    def crawford(self) -> bool:
        return self._frame.crawford

    @property
    def start(self) -> Situation | None:
        """The set-up, or None for a game from the usual start."""
        return self._start

    @property
    def situation(self) -> Situation:
        """The game as it stands, seen by the player on roll, whose number is its `seat`."""
        return self._situation(self._state)

    @property
    def player(self) -> int | None:
        """Who must act: None before the opening throw and after the end."""
        state = self._state
        return None if state.result else state.roller if state.asked is None else state.asked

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
    def moves(self) -> list[Move]:
        return [move for _, move in self._recorded()]

    def replay(self) -> Iterator[tuple[Situation, Move]]:
        """Each move, after the situation in which it was made. A play's situation has its dice."""
        return ((self._situation(state), move) for state, move in self._recorded())

    @property
    def legal_actions(self) -> list[Action]:
        return [action for action in Action if not self._objection(action)]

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
        self._require(Action.ROLL)
        state = self._state
        while True:
            first, second = self._dice.throw(self._number, state.throws) if dice is None else _checks.thrown_dice(dice)
            state = state._replace(throws=state.throws + 1)
            if state.roller is not None or first != second:
                break
            if dice is not None:
                return first, second

        roller = int(second > first) if state.roller is None else state.roller
        if state.roller is None and self.rules.opening == "reroll":
            self._advance(state._replace(roller=roller), None)
        else:
            rolled = (max(first, second), min(first, second))
            self._advance(state._replace(roller=roller, dice=rolled), Move(roller, Action.ROLL, rolled))
        return first, second

    def play(self, play: Play | str | None = None) -> None:
        """Plays the roll. A blocked roll is played as None."""
        self._require(Action.PLAY)
        self._play(self._state, self._checked_play(self._state, play))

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
        self._require(Action.RESIGN)
        player = self.player if player is None else _checks.whole_number("the player", player, 0, 1)
        if player is None:
            raise IllegalActionError("nobody is on roll yet, so say which player resigns")
        points = self._points(_checks.whole_number("the size of a resignation", size, 1, 3), self._state)
        self.record(Move(player, Action.RESIGN, points=points))

    def undo(self) -> None:
        """Takes back the last action, which may be a roll."""
        if not self._history:
            raise IllegalActionError("there is nothing to undo")
        self._state = self._history.pop()[0]

    def annotate(self, comment: str) -> None:
        """Sets the last move's comment."""
        if not self._history or (move := self._history[-1][1]) is None:
            raise IllegalActionError("there is no move to comment on")
        self._history[-1] = (self._history[-1][0], replace(move, comment=_checks.instance("a comment", comment, str)))

    def record(self, move: Move) -> None:
        """Makes a move of a record: a play brings its own roll, and the first mover wins the opening throw.

        A move that is marked as not legal must be made in turn, but may break the other rules.
        """
        if _checks.instance("the move", move, Move).action == Action.PLAY:
            play = self._checked_play(self._rolled(move), move.play) if move.legal else move.play
            move = replace(move, play=play)
        self._record(move)

    def _record(self, move: Move) -> None:
        """As `record`, for a play whose legality the caller has settled."""
        state = self._state
        player = _checks.whole_number("the player", move.player, 0, 1)
        if move.action == Action.RESIGN:
            self._require(Action.RESIGN)
            points = _checks.whole_number("the points conceded", move.points, 1, 10**6)
            self._advance(state._replace(result=_Result(1 - player, points, "resignation")), move)
        elif move.action == Action.ROLL:
            self._require(Action.ROLL)
            self._advance(self._rolled(move), move)
        elif move.action == Action.PLAY:
            rolled = self._rolled(move)
            if move.play is None or move.play.position != state.position:
                raise IllegalActionError("the play belongs to another position")
            self._play(rolled, move.play, move)
        else:
            self._turn_cube(move.action, move)

    def _rolled(self, move: Move) -> _State:
        """The state once `move`'s player has rolled its dice."""
        state, dice = self._state, _checks.dice(move.dice)
        self._require(Action.PLAY if state.dice else Action.ROLL, move.player)
        if state.dice not in (None, dice):
            raise IllegalActionError("other dice were rolled")
        if state.first_turn and dice[0] == dice[1] and self.rules.opening == "shared_roll":
            raise IllegalActionError("the opening roll cannot be a double")
        return state if state.dice else state._replace(roller=move.player, dice=dice, throws=state.throws + 1)

    def _checked_play(self, state: _State, play: Play | str | None) -> Play:
        assert state.dice is not None
        if isinstance(play, str) and play.strip():
            return state.position.parse_play(play, state.dice, self.rules)
        legal = state.position.legal_plays(state.dice, self.rules)
        if play is None or isinstance(play, str) or not _checks.instance("the play", play, Play).steps:
            if legal:
                raise IllegalActionError(f"the roll must be played, for example as {legal[0]}")
            return Play(state.position, ())
        if play not in legal:
            raise IllegalActionError(f"{play} is not a legal play of {state.dice[0]}{state.dice[1]} here")
        return legal[legal.index(play)]

    def _play(self, rolled: _State, play: Play, move: Move | None = None) -> None:
        assert rolled.roller is not None
        assert rolled.dice is not None
        position, result = play.result, None
        if not any(position.opponent):
            size = scoring.size_of_loss(position, self.rules)
            result = _Result(rolled.roller, self._points(size, rolled), _SIZES[size - 1])
        if self._state.dice is None:
            self._advance(rolled, None)
        after = _State(
            position, 1 - rolled.roller, None, rolled.cube, rolled.holder, None, False, rolled.throws, result
        )
        self._advance(after, move or Move(rolled.roller, Action.PLAY, rolled.dice, play))

    def _turn_cube(self, action: Action, move: Move | None = None) -> None:
        self._require(action, move.player if move else None, lenient=move is not None and not move.legal)
        state, player, roller = self._state, self.player, self._state.roller
        assert roller is not None
        assert player is not None
        if action == Action.DOUBLE:
            state = state._replace(asked=1 - player)
        elif action == Action.PASS:
            state = state._replace(asked=None, result=_Result(1 - player, state.cube, "pass"))
        else:
            # However often it is beavered, the cube ends with the player who was first doubled.
            asked = 1 - player if action == Action.BEAVER else None
            state = state._replace(cube=2 * state.cube, holder=1 - roller, asked=asked)
        self._advance(state, move or Move(player, action))

    def _open(self, player: int) -> None:
        """For a record that ends between the opening throw and the roll."""
        if self._state.roller is not None or self.is_over or self.rules.opening != "reroll":
            raise IllegalActionError("the opening throw does not stand alone here")
        self._advance(self._state._replace(roller=_checks.whole_number("the opener", player, 0, 1), throws=1), None)

    def _award(self, points: int) -> None:
        """For a record whose players scored the game otherwise than the rules do."""
        if self._state.result is None:
            raise IllegalActionError("an unfinished game scores no points")
        points = _checks.whole_number("the points won", points, 1, 10**6)
        self._state = self._state._replace(result=self._state.result._replace(points=points))

    def _advance(self, state: _State, move: Move | None) -> None:
        self._history.append((self._state, move))
        self._state = state

    def _recorded(self) -> list[tuple[_State, Move]]:
        entries = [(state, move) for state, move in self._history if move is not None]
        played = [move.action == Action.PLAY for _, move in entries[1:]] + [False]
        return [
            entry
            for entry, next_is_play in zip(entries, played, strict=False)
            if entry[1].action != Action.ROLL or not next_is_play
        ]

    def _points(self, size: int, state: _State) -> int:
        return scoring.points_won(
            size, state.cube, centred=state.holder is None, money=not self.match_length, rules=self.rules
        )

    def _situation(self, state: _State) -> Situation:
        seat, rules = state.roller or 0, self.rules
        # A record may hold doubles that the rules forbade.
        return Situation(
            state.position,
            state.dice,
            Cube.held_by(state.holder, state.cube, seat),
            scoring.from_seat(self.start_score, seat),
            self.match_length,
            self.crawford and state.cube == 1 and state.asked is None,
            rules if state.cube <= rules.max_cube else replace(rules, max_cube=state.cube),
            seat,
            state.asked is not None and state.holder != 1 - seat and not state.result,
        )

    def _require(self, action: Action, player: int | None = None, *, lenient: bool = False) -> None:
        objection = self._objection(action, lenient=lenient)
        if not objection and player is not None and self.player not in (None, player):
            objection = "it is the other player's turn"
        if objection:
            raise IllegalActionError(f"cannot {action}: {objection}")

    def _objection(self, action: Action, *, lenient: bool = False) -> str | None:
        state = self._state
        if state.result:
            return "the game is over"
        if action == Action.RESIGN:
            return None
        if (state.asked is not None) != (action in _ANSWERS):
            return "nobody has doubled" if state.asked is None else "the double must be answered first"
        if (state.dice is not None) != (action == Action.PLAY):
            return "the dice have not been rolled" if state.dice is None else "the roll must be played first"
        if action in (Action.DOUBLE, Action.BEAVER):
            return self._cube_objection(action, lenient=lenient)
        return None

    def _cube_objection(self, action: Action, *, lenient: bool) -> str | None:
        state = self._state
        if state.first_turn or state.roller is None:
            return "nobody doubles before the first roll"
        offered = state.cube if action == Action.DOUBLE else 2 * state.cube
        if lenient and offered < _MOST_CUBE:
            return None
        if action == Action.BEAVER and (self.match_length or not self.rules.beavers):
            return "beavers are not allowed in this game"
        if action == Action.DOUBLE and state.holder not in (None, state.roller):
            return "the opponent owns the cube"
        away = self.match_length - self.start_score[state.roller] if self.match_length else None
        return scoring.why_no_double(offered, away, crawford=self.crawford, rules=self.rules)

    def _fields(self) -> dict[str, Any]:
        from nardy.formats import match_json

        document = match_json.game_document(self)
        return {
            "rules": self.rules,
            "match_length": self.match_length,
            "seed": self._dice.seed,
            "number": self._number,
            "game": document,
        }

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Game:
        from nardy.formats import match_json

        game = cls(
            fields["rules"],
            match_length=fields["match_length"],
            seed=fields["seed"],
            **match_json.game_setup(fields["game"]),
        )
        game._number = fields["number"]
        match_json.replay_game(fields["game"], game)
        return game

    def __repr__(self) -> str:
        result = f"player {self.winner} wins {self.points}" if self.is_over else "unfinished"
        return f"<Game from {self.start_score[0]}-{self.start_score[1]}, {len(self.moves)} moves, {result}>"
