"""A position with everything else that bears on a decision."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from nardy._support import checks
from nardy._support.files import PathLike
from nardy._values import Value
from nardy.board import scoring
from nardy.board.cube import Cube
from nardy.board.position import Play, Position
from nardy.board.rules import STANDARD, Rules
from nardy.diagram import ids, pasted
from nardy.diagram.board_svg import arrows, board_svg
from nardy.diagram.board_text import board_text
from nardy.diagram.diagram import Diagram, from_seat
from nardy.errors import NardyError


@dataclass(frozen=True)
class Situation(Value):
    """A position with dice, cube, score and rules: what an XGID or a full GNU ID holds."""

    position: Position = field(default_factory=Position.start)
    dice: tuple[int, int] | None = None
    """The higher first; None before the roll."""
    cube: Cube = field(default_factory=Cube)
    score: tuple[int, int] = (0, 0)
    """The mover's points, and the opponent's."""
    match_length: int = 0
    """0 for money."""
    crawford: bool = False
    """Whether this is the Crawford game."""
    rules: Rules = STANDARD
    seat: int = 1
    """Where the mover sits, which ids and pictures keep: 0 at the top, 1 at the bottom."""
    double_offered: bool = False
    """Whether the mover has doubled and awaits the answer. `cube` is still the old one."""

    def __post_init__(self) -> None:
        checks.instance("the position", self.position, Position)
        checks.instance("the cube", self.cube, Cube)
        checks.instance("rules", self.rules, Rules)
        length = checks.whole_number("the match length", self.match_length, 0, ids.MOST_POINTS)
        score = tuple(checks.whole_number("a score", each, 0, 10**9) for each in checks.pair("the score", self.score))
        # At 1-away 1-away the cube is dead anyway, and programs differ on the flag.
        crawford = checks.flag("crawford", self.crawford) and not (length and min(score) == length - 1)
        for name, value in (
            ("dice", None if self.dice is None else checks.dice(self.dice)),
            ("match_length", length),
            ("score", score),
            ("crawford", crawford),
            ("seat", checks.whole_number("the seat", self.seat, 0, 1)),
            ("double_offered", checks.flag("double_offered", self.double_offered)),
        ):
            object.__setattr__(self, name, value)
        self._check_consistency()

    def _check_consistency(self) -> None:
        if self.match_length and max(self.score) >= self.match_length:
            raise NardyError(f"a {self.match_length}-point match is over at a score of {self.score[0]}-{self.score[1]}")
        if self.cube.value > self.rules.max_cube:
            raise NardyError(f"the cube is {self.cube.value}, above its limit of {self.rules.max_cube}")
        if self.crawford and not (self.rules.crawford and max(self.score) == self.match_length - 1):
            raise NardyError("the Crawford game needs a match with the Crawford rule in which a player is 1-away")
        if self.crawford and (self.cube.value > 1 or self.double_offered):
            raise NardyError("the cube cannot be turned in the Crawford game")
        if self.double_offered and (self.dice or self.cube.owner == "opponent"):
            raise NardyError("a player cannot double after rolling, or with the opponent's cube")

    @classmethod
    def parse(cls, text: str, rules: Rules = STANDARD) -> Situation:
        """Finds an XGID, a GNU ID, an OGID or Snowie's line in the text. `rules` supplies what the id leaves open."""
        return situation_of(pasted.parse(checks.instance("an id", text, str)), checks.instance("rules", rules, Rules))

    @classmethod
    def load(cls, path: PathLike, rules: Rules = STANDARD) -> Situation:
        """Reads a file of one position: an .xgp, an .sgf, or text with an id in it."""
        return _file_readers[0](path, checks.instance("rules", rules, Rules))

    @property
    def xgid(self) -> str:
        return ids.write_xgid(diagram_of(self))

    @property
    def gnubg_id(self) -> str:
        return ids.write_gnubg_id(diagram_of(self))

    @property
    def away(self) -> tuple[int, int] | None:
        """The points that the mover and the opponent still need, or None for money."""
        return (self.match_length - self.score[0], self.match_length - self.score[1]) if self.match_length else None

    @property
    def may_double(self) -> bool:
        """Whether the mover may double at the start of this turn."""
        limit = scoring.cube_limit(self.away[0] if self.away else None, crawford=self.crawford, rules=self.rules)
        return self.cube.value < limit and self.cube.owner != "opponent" and not self.position.is_over

    def after(self, play: Play | None) -> Situation:
        """The opponent's turn after `play`, or after no move."""
        if play is not None and checks.instance("the play", play, Play).position != self.position:
            raise NardyError(f"the play {play} belongs to another position")
        return replace(
            self,
            position=self.position.flipped() if play is None else play.result,
            dice=None,
            cube=Cube.held_by(self.cube.holder(self.seat), self.cube.value, 1 - self.seat),
            score=self.score[::-1],
            seat=1 - self.seat,
            double_offered=False,
        )

    def svg(self, play: Play | None = None, *, players: tuple[str, str] | None = None) -> str:
        """A picture of the board, with arrows for `play`. `players` names seat 0 and seat 1."""
        if play is not None and (not isinstance(play, Play) or play.position != self.position):
            raise NardyError("the play to draw must be a Play of this position")
        for name in checks.pair("players", players) if players else ():
            checks.instance("a player's name", name, str)
        diagram = diagram_of(self)
        return board_svg(diagram, *([arrows(diagram, play.steps, play.hits)] if play else []), players=players)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return board_text(diagram_of(self))

    def __repr__(self) -> str:
        plain = Situation.parse(self.xgid).rules == self.rules
        return f"Situation.parse({self.xgid!r}{'' if plain else f', {self.rules!r}'})"


FileReader = Callable[[PathLike, Rules], Situation]
_file_readers: list[FileReader] = []


def reads_files(reader: FileReader) -> FileReader:
    """The layer that knows the formats lends `Situation.load` its body, as this one may not import it."""
    _file_readers.append(reader)
    return reader


def diagram_of(situation: Situation) -> Diagram:
    seat, position, cube, rules = situation.seat, situation.position, situation.cube, situation.rules
    return Diagram(
        from_seat((position.mover, position.opponent), seat), seat, situation.dice, cube.value, cube.holder(seat),
        from_seat(situation.score, seat), situation.match_length, situation.crawford, situation.double_offered,
        rules.jacoby, rules.beavers, rules.max_cube,
    )  # fmt: skip


def situation_of(diagram: Diagram, rules: Rules) -> Situation:
    """`rules` supplies what the diagram leaves open."""
    seat, max_cube = diagram.seat, diagram.max_cube or max(rules.max_cube, diagram.cube)
    if diagram.jacoby or diagram.beavers or max_cube != rules.max_cube:
        jacoby, beavers = rules.jacoby or diagram.jacoby, rules.beavers or diagram.beavers
        rules = replace(rules, jacoby=jacoby, beavers=beavers, max_cube=max_cube)
    return Situation(
        Position(*from_seat(diagram.sides, seat)), diagram.dice, Cube.held_by(diagram.holder, diagram.cube, seat),
        from_seat(diagram.score, seat), diagram.length, diagram.crawford, rules, seat, diagram.double_offered,
    )  # fmt: skip


_LIMIT_OF_ONE = "its limit is 1: an XGID that ends in 0 has no cube, so end it in 10 to play with one"
# Some programs mean "no limit" by that 0, so whoever gives such an id must be told.
NO_CUBE = f"the cube is not available, as {_LIMIT_OF_ONE}"


def why_no_double(situation: Situation) -> str:
    """For a situation in which the mover may not double."""
    if situation.rules.max_cube == 1:
        return _LIMIT_OF_ONE
    reasons = {
        "the game is over": situation.position.is_over,
        "the opponent owns it": situation.cube.owner == "opponent",
        "this is the Crawford game": situation.crawford,
        "it is at its limit": situation.cube.value >= situation.rules.max_cube,
    }
    return next((reason for reason, holds in reasons.items() if holds), "winning this game already wins the match")


def dice_to_play(situation: Situation, dice: Sequence[int] | str | None = None) -> checks.Dice:
    """`dice`, or else the situation's own."""
    roll = situation.dice if dice is None else checks.dice(dice)
    if roll is None:
        raise NardyError("there are no dice to play: give them, or use an id that has them", reason="no_dice")
    return roll


def with_dice(situation: Situation, dice: Sequence[int] | str | None) -> Situation:
    return situation if dice is None else replace(situation, dice=checks.dice(dice), double_offered=False)


SituationLike = Situation | Position | str


def as_situation(value: SituationLike, rules: Rules = STANDARD) -> Situation:
    """`rules` supplies what a position or an id leaves open."""
    if isinstance(value, Situation):
        return value
    if isinstance(value, Position):
        return Situation(value, rules=rules)
    if isinstance(value, str):
        return Situation.parse(value, rules)
    raise NardyError(f"expected a Situation, a Position or an id, not {checks.quoted(value)}")
