"""The checkers, and the plays that move them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from nardy import _core
from nardy._support import checks
from nardy._values import Value
from nardy.board.places import Checkers, Place, checked_place, side_counts
from nardy.board.rules import STANDARD, Rules, checked_rules
from nardy.diagram import ids, notation
from nardy.diagram.board_svg import board_svg
from nardy.diagram.board_text import board_text
from nardy.diagram.diagram import CHECKERS, Diagram, borne_off, pips
from nardy.diagram.notation import BAR, OFF, DieStep, Step
from nardy.errors import AmbiguousPlayError, IllegalPlayError, NardyError

# Why a play is illegal, by the reason that its error gives.
OBJECTIONS = {
    "blocked": "the roll cannot be played",
    "too_few_on_bar": "too few checkers are on the bar",
    "too_few_on_point": "too few checkers are on point {point}",
    "backwards": "checkers move towards point 1",
    "closed_point": "point {point} is closed",
    "must_enter": "checkers on the bar must enter first",
    "not_home": "bearing off needs every checker home",
    "hit_and_hide": "a checker that hits may not then hide on its own side's point",
    "forced": "it must be {plays}",
    "dice_unused": "it does not use the dice in full",
}


class Position(Value):
    """The checkers alone, seen by the player on roll. A position never changes.

    `mover` and `opponent` each map that side's own points, or "bar", to the number of its checkers there. Either may
    also be 25 counts, for points 1 to 24 and then the bar. The rest of a side's 15 are borne off. Raises NardyError for
    a position that cannot exist.

    `print` draws a position as text, and a notebook shows it as a picture.

    >>> position = nardy.Position({2: 2}, {1: 1})
    >>> position.pips, position.borne_off
    ((4, 1), (13, 14))
    """

    __slots__ = ("_board",)
    _board: bytes

    def __init__(self, mover: Checkers, opponent: Checkers) -> None:
        self._board = _core.checked_board(side_counts("mover", mover) + side_counts("opponent", opponent))

    @classmethod
    def _of(cls, board: bytes) -> Self:
        """For boards that are known to be sound."""
        position = object.__new__(cls)
        position._board = board
        return position

    @classmethod
    def start(cls, rules: Rules = STANDARD) -> Self:
        """Returns the position in which a game by these `rules` begins."""
        return cls._of(checked_rules(rules)._for_core.start)

    @classmethod
    def from_id(cls, text: str) -> Self:
        """Returns the position that a GNU Position ID describes. Raises NardyError if `text` is not one.

        `Situation.parse` reads the other kinds of id.
        """
        return cls(*ids.read_position_id(checks.instance("a position ID", text, str)))

    @property
    def id(self) -> str:
        """The GNU Position ID, such as "4HPwATDgc/ABMA"."""
        return _core.write_position_id(self._board)

    @property
    def mover(self) -> tuple[int, ...]:
        """The counts of the player on roll: points 1 to 24, and then the bar."""
        return tuple(self._board[:BAR])

    @property
    def opponent(self) -> tuple[int, ...]:
        """The counts of the other player, in that player's own numbering."""
        return tuple(self._board[BAR:])

    @property
    def pips(self) -> tuple[int, int]:
        """The mover's pip count, and the opponent's."""
        return pips(self.mover), pips(self.opponent)

    @property
    def effective_pips(self) -> tuple[float | None, float | None]:
        """The effective pip counts of the mover and the opponent. Each is None unless that side has every checker home.

        A side's count is the mean number of rolls that it needs, times the 8.167 pips of a mean roll.
        """
        return _core.effective_pips(self._board), _core.effective_pips(self.flipped()._board)

    @property
    def borne_off(self) -> tuple[int, int]:
        """How many checkers the mover has borne off, and how many the opponent has.

        It counts from 15. `Situation.borne_off` knows the rules, and so is right for Hypergammon too.
        """
        return borne_off(self._board[:BAR]), borne_off(self._board[BAR:])

    @property
    def is_over(self) -> bool:
        """Whether either side has borne off all its checkers."""
        return CHECKERS in self.borne_off

    @property
    def is_race(self) -> bool:
        """Whether the two sides have passed each other, so that no checker can be hit or blocked."""
        return _core.is_race(self._board)

    @property
    def key(self) -> int:
        """A 64-bit hash of the position. It is the same on every machine and in every release."""
        return _core.key(self._board)

    def flipped(self) -> Self:
        """Returns the same checkers with the other player on roll."""
        return self._of(self._board[BAR:] + self._board[:BAR])

    def moved(self, source: Place, target: Place, *, side: str = "mover", count: int = 1) -> Self:
        """Returns the position with `count` checkers put elsewhere. This is an edit, so it needs no dice and no rules.

        `side` is "mover" or "opponent", and the places are that side's own points, "bar" or "off". A blot on the target
        goes to the bar, and the same player stays on roll. Raises NardyError if the source has too few checkers, or if
        the other side has made the target.

        >>> nardy.Position.start().moved(13, 9).moved(24, 20, side="opponent").pips
        (163, 163)
        """
        checks.one_of("side", side, ("mover", "opponent"))
        source, target = checked_place(source), checked_place(target)
        count = checks.whole_number("count", count, 1, CHECKERS)
        seen = self if side == "mover" else self.flipped()
        there = [seen.borne_off[0], *seen.mover][source]
        if there < count:
            place = {OFF: "borne off", BAR: "on the bar"}.get(source, f"on point {source}")
            raise NardyError(f"the {side} has {there} checkers {place}, too few to move {count}")
        if seen._opposing(target) > 1:
            raise NardyError(f"the {side} cannot have a checker on point {target}, which the other side has made")
        result = Play(seen, ((source, target),) * count).result
        return self._of((result.flipped() if side == "mover" else result)._board)

    def legal_plays(self, dice: Sequence[int] | str, rules: Rules = STANDARD) -> list[Play]:
        """Returns one play for each distinct result of `dice`, or none if the roll is blocked.

        Dice are a pair such as (3, 1), or text such as "31". Raises NardyError for dice that cannot be.

        >>> len(nardy.Position.start().legal_plays((3, 1)))
        16
        """
        packed = _core.legal_plays(self._board, checks.dice(dice), checked_rules(rules)._for_core)
        return [Play(self, steps) for steps in packed]

    def next_steps(
        self, dice: Sequence[int] | str, made: Iterable[Sequence[int]] = (), rules: Rules = STANDARD
    ) -> list[DieStep]:
        """Returns each step that can still become a legal play of `dice`, after the steps that were `made`.

        A step is (source, target, die), where the bar is 25 and off is 0. One that was made may leave out its die.
        There are no next steps once the play is whole. Raises IllegalPlayError unless `made` begins a legal play.

        >>> nardy.Position.start().next_steps((6, 5), made=[(24, 18)])
        [(18, 13, 5), (13, 8, 5), (8, 3, 5)]
        """
        return play_so_far(self, dice, made, rules).next

    def parse_play(self, text: str, dice: Sequence[int] | str, rules: Rules = STANDARD) -> Play:
        """Returns the legal play of `dice` that `text` describes in standard notation.

        Raises MalformedPlayError if the text is no play, IllegalPlayError if it is not legal here, and
        AmbiguousPlayError if it fits several plays.

        >>> nardy.Position.start().parse_play("8-5, 6-5", (3, 1))
        <Play 8/5 6/5>
        """
        return find_play(self, notation.parse(checks.instance("a play", text, str)), checks.dice(dice), rules)

    def _diagram(self) -> Diagram:
        return Diagram((self.opponent, self.mover))

    def _opposing(self, point: int) -> int:
        """The opponent's checkers on the mover's point."""
        return self._board[2 * BAR - 1 - point] if OFF < point < BAR else 0

    def _fields(self) -> dict[str, Any]:
        return {"mover": self.mover, "opponent": self.opponent}

    def __eq__(self, other: object) -> bool:
        return self._board == other._board if isinstance(other, Position) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._board)

    def __repr__(self) -> str:
        return f"Position.from_id({self.id!r})"

    def __str__(self) -> str:
        return board_text(self._diagram())

    def _repr_svg_(self) -> str:
        return board_svg(self._diagram())


class Play(Value):
    """A way to play a roll. Get one from a position, a situation or an engine.

    `str(play)` is its standard notation, such as "bar/22 13/7*(2)". Two plays are equal if they lead from the same
    position to the same result.

    >>> play = nardy.Position.start().parse_play("8/5 6/5", "31")
    >>> play.steps, play.result.id
    (((8, 5), (6, 5)), 'sGfwATDgc/ABMA')
    """

    __slots__ = ("_position", "_result", "_steps")

    def __init__(self, position: Position, steps: int | tuple[Step, ...], result: Position | None = None) -> None:
        # Most plays are never looked at, so steps stay packed, and the result unmade, until they are asked for.
        self._position = position
        self._steps = steps
        self._result = result

    @property
    def position(self) -> Position:
        """The position before the play."""
        return self._position

    @property
    def steps(self) -> tuple[Step, ...]:
        """The source and the target for each die, in a legal order. The bar is 25 and off is 0."""
        if not isinstance(self._steps, int):
            return self._steps
        # The core packs each step into two bytes, and leaves zeros for those that are not made.
        places = self._steps.to_bytes(8, "little")
        return tuple(step for step in zip(places[::2], places[1::2], strict=True) if step[0])

    @property
    def hits(self) -> tuple[int, ...]:
        """The points on which it hits, in the mover's numbering and with the highest first."""
        return tuple(sorted({end for _, end in self.steps if self._position._opposing(end) == 1}, reverse=True))

    @property
    def result(self) -> Position:
        """The position after the play, with the opponent on roll."""
        if self._result is None:
            board = self._position._board
            steps = self._steps
            self._result = Position._of(_core.after(board, steps)) if isinstance(steps, int) else self._walk()
        return self._result

    def _walk(self) -> Position:
        """Follows steps that need not be legal, as real matches have them."""
        mover = [0, *self._position.mover]
        opponent = [0, *self._position.opponent]
        for start, end in self.steps:
            mover[start] -= 1
            mover[end] += 1
        for point in self.hits:
            opponent[BAR - point] = 0
            opponent[BAR] += 1
        return Position(mover[1:], opponent[1:]).flipped()

    def _fields(self) -> dict[str, Any]:
        return {"position": self._position, "steps": self.steps, "result": self.result}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Play):
            return NotImplemented
        return (self._position, self.result) == (other._position, other.result)

    def __hash__(self) -> int:
        return hash((self._position, self.result))

    def __str__(self) -> str:
        return notation.write(self.steps, self.hits)

    def __repr__(self) -> str:
        return f"<Play {str(self) or 'with no steps'}>"


@dataclass(frozen=True)
class PlaySoFar(Value):
    """A play that is being made step by step. A step is (source, target, die), where the bar is 25 and off is 0."""

    position: Position
    """The checkers after the steps that were made, with the same player still on roll."""
    made: list[DieStep]
    """The steps that were made, each with its die."""
    next: list[DieStep]
    """Each step that can still become a legal play. There are none once the play is whole."""


def _die_step(step: object) -> DieStep:
    """A step that leaves out its die gets 0 for it."""
    if isinstance(step, str) or not isinstance(step, Iterable) or len(numbers := list(step)) not in (2, 3):
        raise checks.refusal("a step", step, "(source, target) or (source, target, die)")
    source, target, *die = numbers
    source, target = (checks.whole_number("a step's place", place, OFF, BAR) for place in (source, target))
    return source, target, checks.whole_number("a step's die", die[0], 1, 6) if die else 0


def play_so_far(position: Position, dice: Sequence[int] | str, made: Iterable[object], rules: Rules) -> PlaySoFar:
    if isinstance(made, str) or not isinstance(made, Iterable):
        raise checks.refusal("the steps", made, "a list such as [(8, 5), (6, 5)]")
    roll = checks.dice(dice)
    core_rules = checked_rules(rules)._for_core
    steps = [_die_step(step) for step in made]
    try:
        board, steps_made, next_steps = _core.play_so_far(position._board, roll, core_rules, steps)
    except NardyError as error:
        reason, fields = _objection_to_steps(position, roll, steps, rules)
        message = f"{error}: {OBJECTIONS[reason].format_map(fields)}" if reason else str(error)
        raise IllegalPlayError(message, reason=reason, dice=roll, **fields) from None
    return PlaySoFar(Position._of(board), steps_made, next_steps)


def _objection_to_steps(
    position: Position, dice: checks.Dice, steps: list[DieStep], rules: Rules
) -> tuple[str | None, dict[str, Any]]:
    """Finds why the first illegal step is so. Returns a key of OBJECTIONS, if one fits, and its fields."""

    def board_after(count: int, by_rules: Rules) -> bytes | None:
        try:
            return _core.play_so_far(position._board, dice, by_rules._for_core, steps[:count])[0]
        except NardyError:
            return None

    illegal = next((index for index in range(len(steps)) if board_after(index + 1, rules) is None), None)
    if illegal is None:
        return None, {}
    before = Position._of(board_after(illegal, rules) or position._board)
    start, end, _ = steps[illegal]
    if not position.legal_plays(dice, rules):
        return "blocked", {}
    if objection := _objection_on_board(before, [(start, end)]):
        return objection
    if board_after(illegal + 1, STANDARD) and rules.hit_and_hide != "allowed":
        return "hit_and_hide", {"point": end}
    return None, {}


PlayLike = Play | str | Sequence[Sequence[int]] | None


def checked_play(position: Position, play: PlayLike, dice: checks.Dice, rules: Rules) -> Play:
    """`play`, if it is legal. None, no text or no steps is the play of a blocked roll."""
    if isinstance(play, Sequence) and not isinstance(play, str):
        so_far = play_so_far(position, dice, play, rules)
        if so_far.next and so_far.made:
            raise IllegalPlayError(f"the steps do not use {dice[0]}{dice[1]} in full", reason="dice_unused", dice=dice)
        play = Play(position, tuple(step[:2] for step in so_far.made))
    if isinstance(play, str) and play.strip():
        return position.parse_play(play, dice, rules)
    legal = position.legal_plays(dice, rules)
    if play is None or isinstance(play, str) or not checks.instance("the play", play, Play).steps:
        if legal:
            raise IllegalPlayError(f"the roll must be played, for example as {legal[0]}", reason="must_play")
        return Play(position, ())
    if play not in legal:
        raise IllegalPlayError(f"{play} is not a legal play of {dice[0]}{dice[1]} here", dice=dice)
    return legal[legal.index(play)]


def named_plays(position: Position, plays: Iterable[Play | str], dice: checks.Dice, rules: Rules) -> list[Play]:
    """The distinct ones among one play or several, which must be legal."""
    listed = plays if isinstance(plays, Iterable) and not isinstance(plays, str) else [plays]
    return list(dict.fromkeys(checked_play(position, play, dice, rules) for play in listed))


def find_play(position: Position, written: notation.WrittenPlay, dice: checks.Dice, rules: Rules) -> Play:
    fitting = _fitting(position, written, dice, rules)
    if len(fitting) > 1:
        raise AmbiguousPlayError(f"{written} is ambiguous: it may mean {' or '.join(map(str, fitting))}", plays=fitting)
    if not fitting:
        reason, fields = _objection(position, written, dice, rules)
        cause = OBJECTIONS[reason].format_map(fields | {"plays": " or ".join(map(str, fields.get("plays", ())))})
        message = f"{written} is not a legal play of {dice[0]}{dice[1]}: {cause}"
        raise IllegalPlayError(message, reason=reason, dice=dice, **fields)
    return fitting[0]


def _fitting(position: Position, written: notation.WrittenPlay, dice: checks.Dice, rules: Rules) -> list[Play]:
    found = _core.fitting_plays(position._board, written.packed(dice), checked_rules(rules)._for_core)
    return [Play(position, steps) for steps in found if steps]


def _objection(
    position: Position, written: notation.WrittenPlay, dice: checks.Dice, rules: Rules
) -> tuple[str, dict[str, Any]]:
    """Finds why a play is illegal. Returns a key of OBJECTIONS, and the fields that its message needs."""
    plays = position.legal_plays(dice, rules)
    if not plays:
        return "blocked", {}
    if objection := _objection_on_board(position, written.steps):
        return objection
    if rules.hit_and_hide != "allowed" and _fitting(position, written, dice, STANDARD):
        return "hit_and_hide", {}
    return ("forced", {"plays": plays}) if len(plays) <= 3 else ("dice_unused", {})


def _objection_on_board(position: Position, steps: Sequence[Step]) -> tuple[str, dict[str, Any]] | None:
    """Finds what would be wrong with the steps whatever the dice."""
    # These are the mover's checkers after the steps, beginning with those that the steps bear off.
    counts = [0, *position.mover]
    for start, end in steps:
        counts[start] -= 1
        counts[end] += 1
    for start, end in steps:
        if counts[start] < 0:
            return "too_few_on_bar" if start == BAR else "too_few_on_point", {"point": start}
        if end >= start:
            return "backwards", {}
        if position._opposing(end) > 1:
            return "closed_point", {"point": end}
    if counts[BAR] and any(start != BAR for start, _ in steps):
        return "must_enter", {}
    if counts[OFF] and any(counts[7:]):
        return "not_home", {}
    return None
