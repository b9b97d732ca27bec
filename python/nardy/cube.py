"""The doubling cube, and the names of what to do with it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, Self

from nardy import _checks
from nardy._values import PICKLE_VERSION, Value, restore
from nardy.errors import NardyError

OWNERS = ("centre", "mover", "opponent")


@dataclass(frozen=True)
class Cube(Value):
    """The cube, seen by the player on roll."""

    value: int = 1
    owner: Literal["centre", "mover", "opponent"] = "centre"

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", _checks.cube_value("the cube", self.value))
        if self.owner not in OWNERS:
            raise NardyError(f"the cube's owner must be one of {', '.join(OWNERS)}, not {_checks.quoted(self.owner)}")

    @classmethod
    def held_by(cls, holder: int | None, value: int, seat: int) -> Self:
        """The cube that the player in seat `holder` (None for the centre) owns, when `seat` is on roll."""
        return cls(value, "centre" if holder is None else "mover" if holder == seat else "opponent")

    def holder(self, seat: int) -> int | None:
        """The owner's seat when `seat` is on roll, or None for the centre."""
        return {"centre": None, "mover": seat, "opponent": 1 - seat}[self.owner]


class Name(StrEnum):
    """A public name that pickles with a version."""

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Self:
        return cls(fields["value"])

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return restore, (PICKLE_VERSION, type(self).__name__, {"value": self.value})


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


def name_action(no_double: float, double_take: float, double_pass: float, *, owned: bool, beavers: bool) -> CubeAction:
    answer = "pass" if double_pass <= double_take else "beaver" if beavers and double_take < 0 else "take"
    verb = "redouble" if owned else "double"
    # A sure single win is cashed, not called too good.
    if min(double_take, double_pass) > no_double or (answer == "pass" and no_double <= double_pass + 1e-6):
        return CubeAction(f"{verb}/{answer}")
    if no_double > double_pass and answer != "beaver":
        return CubeAction(f"too good/{answer}")
    return CubeAction(f"no {verb}/beaver" if answer == "beaver" else f"no {verb}")
