"""A game at one moment: what may be done next, and what follows from it."""

from dataclasses import replace
from typing import Literal, NamedTuple

from nardy._support import checks
from nardy.board import scoring
from nardy.board.cube import Cube
from nardy.board.position import Play, Position
from nardy.board.situation import Situation
from nardy.diagram.diagram import from_seat
from nardy.errors import IllegalActionError, IllegalPlayError, NardyError
from nardy.games.moves import Action, Move

Ending = Literal["single", "gammon", "backgammon", "pass", "resignation"]
"""How a game ended: "single", "gammon", "backgammon", "pass" or "resignation"."""
_SIZES: tuple[Ending, ...] = ("single", "gammon", "backgammon")
_ANSWERS = (Action.TAKE, Action.PASS, Action.BEAVER)
_OFFER_ANSWERS = (Action.ACCEPT, Action.DECLINE)
_MOST_CUBE = 2**15
# Why an action is illegal, by the reason that its error gives.
OBJECTIONS = {
    "game_over": "the game is over",
    "out_of_turn": "it is the other player's turn",
    "no_double": "nobody has doubled",
    "must_answer": "the double must be answered first",
    "no_offer": "nobody has offered to resign",
    "must_answer_offer": "the offer to resign must be answered first",
    "not_rolled": "the dice have not been rolled",
    "not_played": "the roll must be played first",
    "first_turn": "nobody doubles before the first roll",
    "no_beavers": "beavers are not allowed in this game",
    "opponents_cube": "the opponent owns the cube",
    "crawford": "there is no cube in the Crawford game",
    "cube_at_limit": "the cube is at its limit",
    "dead_cube": "the cube is dead: winning this game already wins the match",
}


def refusal(action: Action, reason: str) -> IllegalActionError:
    return IllegalActionError(f"cannot {action}: {OBJECTIONS[reason]}", reason=reason, action=action)


def opening_winner(throw: checks.Dice) -> int | None:
    """The throw is player 0's die and then player 1's. Nobody wins a tie."""
    first, second = throw
    if first == second:
        return None
    return 0 if first > second else 1


class Result(NamedTuple):
    winner: int
    points: int
    ending: Ending


class GameState(NamedTuple):
    """Each transition gives a new state, or raises IllegalActionError."""

    setting: Situation
    """The rules, the match's length, the score in seat order, and whether this is the Crawford game."""
    position: Position
    roller: int | None = None
    """Whose turn it is. It is None until the opening throw."""
    dice: checks.Dice | None = None
    cube: int = 1
    holder: int | None = None
    asked: int | None = None
    """Who must answer a double or a beaver."""
    first_turn: bool = True
    throws: int = 0
    result: Result | None = None
    resigner: int | None = None
    """Whose offer to resign awaits its answer."""

    @staticmethod
    def first(setting: Situation, start: Situation | None) -> "GameState":
        if start is None:
            return GameState(setting, Position.start(setting.rules))
        if checks.instance("start", start, Situation).position.is_over:
            raise NardyError("a game cannot start from a position in which it is over")
        holder = start.cube_holder
        return GameState(setting, start.position, start.seat, cube=start.cube.value, holder=holder, first_turn=False)

    @property
    def player(self) -> int | None:
        if self.resigner is not None:
            return 1 - self.resigner
        if self.result:
            return None
        return self.roller if self.asked is None else self.asked

    @property
    def situation(self) -> Situation:
        setting = self.setting
        seat = self.roller or 0
        # A record may hold doubles that the rules forbade, in the Crawford game or past the cube's limit.
        return Situation(
            position=self.position,
            dice=self.dice,
            cube=Cube._held_by(self.holder, self.cube, seat),
            score=from_seat(setting.score, seat),
            match_length=setting.match_length,
            crawford=setting.crawford and self.cube == 1 and self.asked is None,
            rules=setting.rules if self.cube <= setting.rules.max_cube else replace(setting.rules, max_cube=self.cube),
            seat=seat,
            double_offered=self.asked is not None and self.holder != 1 - seat and not self.result,
        )

    def points(self, size: int) -> int:
        money = not self.setting.match_length
        return scoring.points_won(size, self.cube, centred=self.holder is None, money=money, rules=self.setting.rules)

    def thrown(self, first: int, second: int) -> "GameState":
        """Before anyone is on roll, the dice are player 0's and player 1's, and a tie decides nothing."""
        state = self._replace(throws=self.throws + 1)
        if self.roller is None:
            state = state._replace(roller=opening_winner((first, second)))
        is_roll = self.roller is not None or (first != second and self.setting.rules.opening == "shared_roll")
        return state._replace(dice=(max(first, second), min(first, second))) if is_roll else state

    def opened(self, player: int) -> "GameState":
        """Gives the turn to `player`, for a record that ends between the opening throw and the roll."""
        if self.roller is not None or self.setting.rules.opening != "reroll":
            raise IllegalActionError("the opening throw does not stand alone here")
        return self._replace(roller=checks.whole_number("the opener", player, 0, 1), throws=self.throws + 1)

    def rolled(self, move: Move) -> "GameState":
        """Gives the player of a recorded `move` its dice. The first to move won the opening throw."""
        dice = checks.dice(move.dice)
        player = checks.whole_number("the player", move.player, 0, 1)
        self.require(Action.PLAY if self.dice else Action.ROLL, player)
        if self.dice not in (None, dice):
            raise IllegalActionError("other dice were rolled")
        if self.first_turn and dice[0] == dice[1] and self.setting.rules.opening == "shared_roll":
            raise IllegalActionError("the opening roll cannot be a double")
        return self if self.dice else self._replace(roller=player, dice=dice, throws=self.throws + 1)

    def after(self, move: Move) -> "GameState":
        """A play may bring its own roll, and the caller has settled whether it is legal."""
        if move.action == Action.PLAY:
            return self.rolled(move).played(move.play)
        player = checks.whole_number("the player", move.player, 0, 1)
        if move.action == Action.RESIGN:
            self.require(Action.RESIGN)
            points = checks.whole_number("the points conceded", move.points, 1, 10**6)
            return self._replace(result=Result(1 - player, points, "resignation"))
        if move.action in _OFFER_ANSWERS:
            raise IllegalActionError(f"{move.action} is not a move: a record has only the resignation that was agreed")
        self.require(move.action, player, lenient=not move.legal)
        if move.action == Action.ROLL:
            return self.rolled(move)
        if move.action == Action.DOUBLE:
            return self._replace(asked=1 - player)
        if move.action == Action.PASS:
            return self._replace(asked=None, result=Result(1 - player, self.cube, "pass"))
        # However often it is beavered, the cube ends with the player who was first doubled.
        asked = 1 - player if move.action == Action.BEAVER else None
        return self._replace(cube=2 * self.cube, holder=0 if self.roller else 1, asked=asked)

    def awarded(self, points: int) -> "GameState":
        """Changes the points won, for a record whose players scored the game otherwise than the rules do."""
        assert self.result is not None
        return self._replace(result=self.result._replace(points=points))

    def played(self, play: Play | None) -> "GameState":
        if play is None or play.position != self.position:
            raise IllegalPlayError("the play belongs to another position")
        player = self.roller or 0
        position = play.result
        result = None
        if not any(position.opponent):
            size = scoring.size_of_loss(position, self.setting.rules)
            result = Result(player, self.points(size), _SIZES[size - 1])
        return self._at_next_turn(position, 1 - player, self.throws, result)

    def skipped(self, turns: int, position: Position) -> "GameState":
        """Jumps over turns that the core has checked, none of which turned the cube or ended the game."""
        roller = ((self.roller or 0) + turns) % 2
        return self._at_next_turn(position, roller, self.throws + turns, None)

    def _at_next_turn(self, position: Position, roller: int, throws: int, result: Result | None) -> "GameState":
        return GameState(
            self.setting,
            position,
            roller,
            cube=self.cube,
            holder=self.holder,
            first_turn=False,
            throws=throws,
            result=result,
        )

    def require(self, action: Action, player: int | None = None, *, lenient: bool = False) -> None:
        reason = self.objection(action, lenient=lenient)
        if not reason and player is not None and self.player not in (None, player):
            reason = "out_of_turn"
        if reason:
            raise refusal(action, reason)

    def objection(self, action: Action, *, lenient: bool = False) -> str | None:
        """A key of OBJECTIONS. With `lenient`, the cube may be turned against the rules, as long as that is in turn."""
        if self.result or action == Action.RESIGN:
            return "game_over" if self.result else None
        if self.resigner is not None:
            return None if action in _OFFER_ANSWERS else "must_answer_offer"
        if action in _OFFER_ANSWERS:
            return "no_offer"
        if (self.asked is not None) != (action in _ANSWERS):
            return "no_double" if self.asked is None else "must_answer"
        if (self.dice is not None) != (action == Action.PLAY):
            return "not_rolled" if self.dice is None else "not_played"
        return self._cube_objection(action, lenient=lenient) if action in (Action.DOUBLE, Action.BEAVER) else None

    def _cube_objection(self, action: Action, *, lenient: bool) -> str | None:
        setting = self.setting
        rules = setting.rules
        if self.first_turn or self.roller is None:
            return "first_turn"
        cube = self.cube if action == Action.DOUBLE else 2 * self.cube
        if lenient and cube < _MOST_CUBE:
            return None
        if action == Action.BEAVER and (setting.match_length or not rules.beavers):
            return "no_beavers"
        return scoring.why_no_double(
            cube,
            has_access=action == Action.BEAVER or self.holder in (None, self.roller),
            away=setting.away[self.roller] if setting.away else None,
            crawford=setting.crawford,
            rules=rules,
        )
