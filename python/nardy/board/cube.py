"""The doubling cube, and the names of what to do with it."""

from dataclasses import dataclass
from typing import Literal, Self

from nardy._support import checks
from nardy._values import Name, Value

OWNERS = ("centre", "mover", "opponent")


@dataclass(frozen=True)
class Cube(Value):
    """The cube, seen by the player on roll."""

    value: int = 1
    owner: Literal["centre", "mover", "opponent"] = "centre"

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", checks.cube_value("the cube", self.value))
        checks.one_of("the cube's owner", self.owner, OWNERS)

    @classmethod
    def held_by(cls, holder: int | None, value: int, seat: int) -> Self:
        """The cube that the player in seat `holder` (None for the centre) owns, when `seat` is on roll."""
        return cls(value, "centre" if holder is None else "mover" if holder == seat else "opponent")

    def holder(self, seat: int) -> int | None:
        """The owner's seat when `seat` is on roll, or None for the centre."""
        return {"centre": None, "mover": seat, "opponent": 1 - seat}[self.owner]


class CubeAction(Name):
    """The right action with the cube, and the right answer to it."""

    NOT_AVAILABLE = "cube not available"
    NO_DOUBLE = "no double"
    NO_DOUBLE_BEAVER = "no double/beaver"
    DOUBLE_TAKE = "double/take"
    DOUBLE_PASS = "double/pass"
    DOUBLE_BEAVER = "double/beaver"
    NO_REDOUBLE = "no redouble"
    NO_REDOUBLE_BEAVER = "no redouble/beaver"
    REDOUBLE_TAKE = "redouble/take"
    REDOUBLE_PASS = "redouble/pass"
    REDOUBLE_BEAVER = "redouble/beaver"
    TOO_GOOD_TAKE = "too good/take"
    TOO_GOOD_PASS = "too good/pass"

    @property
    def doubles(self) -> bool:
        """Whether the player on roll should double."""
        return self.startswith(("double", "redouble"))

    @property
    def answer(self) -> str:
        """What the opponent should say to a double: "take", "pass" or "beaver"."""
        return self.partition("/")[2] or "take"
