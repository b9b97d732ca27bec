"""A position with everything else that bears on a decision."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from nardy import _checks, scoring
from nardy._values import Value
from nardy.cube import Cube
from nardy.errors import NardyError
from nardy.position import Play, Position
from nardy.rules import STANDARD, Rules

# What a GNU ID can hold.
MOST_POINTS = 2**15 - 1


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
        _checks.instance("the position", self.position, Position)
        _checks.instance("the cube", self.cube, Cube)
        _checks.instance("rules", self.rules, Rules)
        length = _checks.whole_number("the match length", self.match_length, 0, MOST_POINTS)
        score = tuple(
            _checks.whole_number("a score", points, 0, 10**9) for points in _checks.pair("the score", self.score)
        )
        # At 1-away 1-away the cube is dead anyway, and programs differ on the flag.
        crawford = _checks.flag("crawford", self.crawford) and not (length and min(score) == length - 1)
        for name, value in (
            ("dice", None if self.dice is None else _checks.dice(self.dice)),
            ("match_length", length),
            ("score", score),
            ("crawford", crawford),
            ("seat", _checks.whole_number("the seat", self.seat, 0, 1)),
            ("double_offered", _checks.flag("double_offered", self.double_offered)),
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
        """Reads an XGID, a full GNU ID or a position ID. `rules` supplies the options that the id leaves open."""
        from nardy.formats import ids

        return ids.parse(_checks.instance("an id", text, str), _checks.instance("rules", rules, Rules))

    @property
    def xgid(self) -> str:
        from nardy.formats import ids

        return ids.write_xgid(self._within_id_limits())

    @property
    def gnubg_id(self) -> str:
        from nardy.formats import ids

        return ids.write_gnubg_id(self._within_id_limits())

    def _within_id_limits(self) -> Situation:
        """A long money session's score does not fit in an id, and bears on no decision."""
        return self if max(self.score) <= MOST_POINTS else replace(self, score=(0, 0))

    @property
    def away(self) -> tuple[int, int] | None:
        """The points that the mover and the opponent still need, or None for money."""
        return (self.match_length - self.score[0], self.match_length - self.score[1]) if self.match_length else None

    @property
    def may_double(self) -> bool:
        """Whether the mover may double at the start of this turn."""
        away = self.away[0] if self.away else None
        forbidden = scoring.why_no_double(self.cube.value, away, crawford=self.crawford, rules=self.rules)
        return not (forbidden or self.cube.owner == "opponent" or self.position.is_over)

    def after(self, play: Play | None) -> Situation:
        """The opponent's turn after `play`, or after no move."""
        if play is not None and _checks.instance("the play", play, Play).position != self.position:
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
        from nardy.render.board_svg import board_svg

        return board_svg(self, play, players)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        from nardy.render.board_text import board_text

        return board_text(self)

    def __repr__(self) -> str:
        plain = Situation.parse(self.xgid).rules == self.rules
        return f"Situation.parse({self.xgid!r}{'' if plain else f', {self.rules!r}'})"


SituationLike = Situation | Position | str


def as_situation(value: SituationLike) -> Situation:
    if isinstance(value, Situation):
        return value
    if isinstance(value, Position):
        return Situation(value)
    if isinstance(value, str):
        return Situation.parse(value)
    raise NardyError(f"expected a Situation, a Position or an id, not {_checks.quoted(value)}")
