"""The doubling cube, and the names of what to do with it."""

from dataclasses import dataclass
from typing import Literal, Self

from nardy._support import checks
from nardy._values import Name, Value

_OWNERS = ("centre", "mover", "opponent")


@dataclass(frozen=True)
class Cube(Value):
    """The doubling cube, seen by the player on roll.

    Raises NardyError for a value that is no power of two, or for an unknown owner.
    """

    value: int = 1
    """What the game is being played for: 1, 2, 4 and so on."""
    owner: Literal["centre", "mover", "opponent"] = "centre"
    """Who may turn it next. Either player may while it is in the centre."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", checks.cube_value("the cube", self.value))
        checks.one_of("the cube's owner", self.owner, _OWNERS)

    @classmethod
    def _held_by(cls, holder: int | None, value: int, seat: int) -> Self:
        """The cube that the player in seat `holder` owns, when `seat` is on roll. None holds a centred cube."""
        if holder is None:
            return cls(value, "centre")
        return cls(value, "mover" if holder == seat else "opponent")


class CubeAction(Name):
    """The right action with the cube, and the right answer to it. Each is also its name as text.

    >>> action = nardy.CubeAction("too good/pass")
    >>> action.doubles, action.answer
    (False, 'pass')
    """

    NOT_AVAILABLE = "cube not available"
    """The rules do not let the player on roll double."""
    NO_DOUBLE = "no double"
    """The player should not double, and a double would be taken."""
    NO_DOUBLE_BEAVER = "no double/beaver"
    """The player should not double, and a double would be beavered."""
    DOUBLE_TAKE = "double/take"
    """The player should double, and the opponent should take."""
    DOUBLE_PASS = "double/pass"
    """The player should double, and the opponent should pass."""
    DOUBLE_BEAVER = "double/beaver"
    """The player should double, though the opponent should beaver. This can happen under the Jacoby rule."""
    NO_REDOUBLE = "no redouble"
    """The player should keep the cube, and a redouble would be taken."""
    NO_REDOUBLE_BEAVER = "no redouble/beaver"
    """The player should keep the cube, and a redouble would be beavered."""
    REDOUBLE_TAKE = "redouble/take"
    """The player should redouble, and the opponent should take."""
    REDOUBLE_PASS = "redouble/pass"
    """The player should redouble, and the opponent should pass."""
    REDOUBLE_BEAVER = "redouble/beaver"
    """The player should redouble, though the opponent should beaver."""
    TOO_GOOD_TAKE = "too good/take"
    """The player should play on for a gammon, and a double would be taken."""
    TOO_GOOD_PASS = "too good/pass"
    """The player should play on for a gammon, and a double would be passed."""

    @property
    def doubles(self) -> bool:
        """Whether the player on roll should double."""
        return self.startswith(("double", "redouble"))

    @property
    def answer(self) -> str:
        """What the opponent should say to a double: "take", "pass" or "beaver"."""
        return self.partition("/")[2] or "take"
