"""Many situations, in whatever form they come, as the arrays that the core loops over."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from nardy import _core
from nardy._support import checks
from nardy.board.batch import integer_array, is_one_roll, rows_outside
from nardy.board.position import Position, core_board
from nardy.board.rules import Rules, core_rules
from nardy.board.situation import Situation, as_situation
from nardy.diagram.diagram import CHECKERS
from nardy.errors import NardyError
from nardy.search.stakes import core_frame

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_LEFT_OUT = -1


@dataclass
class Rows:
    boards: NDArray[np.uint8]
    dice: NDArray[np.uint8]
    """Zeros before the roll."""
    frame_numbers: NDArray[np.int32]
    frames: list[_core.Frame]
    errors: dict[int, str] = field(default_factory=dict)
    """Why a row is left out."""

    def refuse(self, row: int, error: NardyError) -> None:
        self.frame_numbers[row] = _LEFT_OUT
        self.errors.setdefault(row, str(error))

    def only(self, wanted: NDArray[np.bool_]) -> Rows:
        kept = wanted.nonzero()[0].tolist()
        errors = {place: self.errors[row] for place, row in enumerate(kept) if row in self.errors}
        return Rows(self.boards[wanted], self.dice[wanted], self.frame_numbers[wanted], self.frames, errors)

    def have_no_cube(self) -> NDArray[np.bool_]:
        import numpy as np

        # The last entry is for the rows that are left out.
        return np.array([*(frame.max_cube == 1 for frame in self.frames), False])[self.frame_numbers]

    @property
    def for_core(self) -> tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.int32], list[_core.Frame]]:
        return self.boards, self.dice, self.frame_numbers, self.frames


def read_rows(situations: Any, rules: Rules, dice: Any = None) -> Rows:
    """`rules` supplies what ids, positions and boards leave open. `dice` is one roll, or one for each row."""
    import numpy as np

    plain = Situation(rules=rules)
    if len(getattr(situations, "shape", ())) == 3:
        items: Any = integer_array("boards", situations, (2, 25))
        unread = rows_outside(items, 0, CHECKERS)
        no_dice, numbers = np.zeros((len(items), 2), np.uint8), np.zeros(len(items), np.int32)
        rows = Rows(items.astype(np.uint8, order="C", copy=False), no_dice, numbers, [core_frame(plain)])
    else:
        items = _column("situations", situations, "a sequence or one column, or an array of the shape (N, 2, 25)")
        rows = Rows(*_core.read_ids(items, core_rules(rules)))
        unread = (rows.frame_numbers == _LEFT_OUT).nonzero()[0].tolist()
    _read_singly(rows, items, unread, plain)
    if dice is not None:
        _set_dice(rows, dice)
    return rows


def _column(name: str, values: Any, wanted: str) -> tuple[Any, ...]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise checks.refusal(name, values, wanted)
    if len(shape := getattr(values, "shape", [0])) != 1:
        raise NardyError(f"{name} must be {wanted}, not of the shape {tuple(shape)}")
    return tuple(values.tolist() if hasattr(values, "tolist") else values)


def _read_singly(rows: Rows, items: Any, unread: list[int], plain: Situation) -> None:
    """Objects, ids with other text around them, and whatever is wrong."""
    numbers: dict[_core.Frame, int] = {}
    for row in unread:
        try:
            position, situation = _read(items[row], plain)
        except NardyError as error:
            rows.refuse(row, error)
            continue
        rows.boards[row].flat = memoryview(core_board(position))
        if situation.dice:
            rows.dice[row] = situation.dice
        rows.frame_numbers[row] = numbers.setdefault(core_frame(situation), len(rows.frames) + len(numbers))
    rows.frames += numbers


def _read(item: Any, plain: Situation) -> tuple[Position, Situation]:
    """The checkers, and a situation that has all else."""
    if isinstance(item, Position):
        return item, plain
    if isinstance(item, Iterable) and not isinstance(item, str | bytes):
        return Position(*checks.pair("a board", item.tolist() if hasattr(item, "tolist") else item)), plain
    situation = as_situation(item, plain.rules)
    return situation.position, situation


def _set_dice(rows: Rows, dice: Any) -> None:
    import numpy as np

    if is_one_roll(dice):
        rows.dice[:] = checks.dice(dice)
        return
    is_array = len(getattr(dice, "shape", ())) == 2
    rolls = integer_array("dice", dice, (2,)) if is_array else _column("dice", dice, "one roll, or one for each row")
    if len(rolls) != len(rows.dice):
        raise NardyError(f"there are {len(rows.dice):,} situations but {len(rolls):,} rolls")
    unread: Iterable[int] = range(len(rolls))
    if isinstance(rolls, np.ndarray):
        rows.dice[:], unread = rolls, rows_outside(rolls, 1, 6)
        rolls = rolls.tolist() if unread else ()
    for row in unread:
        try:
            if (roll := rolls[row]) is not None:  # pandas reads a column of rolls such as 31 as numbers
                rows.dice[row] = checks.dice(str(roll) if isinstance(roll, int) and 0 <= roll < 100 else roll)
        except NardyError as error:
            rows.refuse(row, error)
