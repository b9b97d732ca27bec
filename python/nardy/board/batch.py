"""Boards and dice as arrays, and the plays of many at once."""

from __future__ import annotations

from collections.abc import Iterable, Sized
from typing import TYPE_CHECKING, Any

from nardy import _core
from nardy._support import checks
from nardy.board.rules import STANDARD, Rules, checked_rules
from nardy.errors import NardyError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


def integer_array(name: str, value: ArrayLike, row: tuple[int, ...]) -> NDArray[Any]:
    """Returns `value` as an array of integers with the shape (N, *row), or raises NardyError."""
    import numpy as np

    wanted = f"{name} must be an array of integers with the shape (N, {', '.join(map(str, row))})"
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise NardyError(wanted) from error
    if array.shape == (0,):
        return np.zeros((0, *row), np.uint8)
    if array.shape[1:] != row or array.dtype.kind not in "iu":
        raise NardyError(f"{wanted}, not of {array.dtype} with the shape {array.shape}")
    return array


def rows_outside(array: NDArray[Any], least: int, most: int) -> list[int]:
    """Returns the rows that have a number which is out of range."""
    import numpy as np

    if array.size == 0 or least <= array.min() <= array.max() <= most:
        return []
    return [
        int(row) for row in np.flatnonzero(((array < least) | (array > most)).any(axis=tuple(range(1, array.ndim))))
    ]


def is_one_roll(dice: Any) -> bool:
    import numpy as np

    if isinstance(dice, str) or not isinstance(dice, Iterable):
        return True
    is_pair = isinstance(dice, Sized) and len(dice) == 2
    return is_pair and all(isinstance(die, int | np.integer) and die < 10 for die in dice)


def _bytes(name: str, value: ArrayLike, row: tuple[int, ...]) -> NDArray[np.uint8]:
    """The core checks the rest, but would not see a number that wraps."""
    array = integer_array(name, value, row)
    if array.dtype != "uint8" and (bad := rows_outside(array, 0, 255)):
        numbers = array[bad[0]]
        number = numbers.min() if numbers.min() < 0 else numbers.max()
        raise NardyError(f"board {bad[0]}: {name} cannot hold the number {number}")
    return array.astype("uint8", order="C", copy=False)


def legal_plays_batch(
    boards: ArrayLike, dice: ArrayLike, rules: Rules = STANDARD
) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """Finds every legal play of many boards at once, as arrays.

    `boards` has the shape (N, 2, 25), with the mover's counts first. `dice` has the shape (N, 2), or is one roll for
    all. Returns `results` and `offsets`. The results of board i are `results[offsets[i]:offsets[i + 1]]`, each with the
    opponent on roll, in the order of `Position.legal_plays`. A blocked roll or a finished game has one result, in which
    the turn has passed. Raises NardyError if any board or roll is impossible.

    >>> start = nardy.Position.start()
    >>> results, offsets = nardy.legal_plays_batch([(start.mover, start.opponent)] * 2, [(3, 1), (6, 5)])
    >>> results.shape, offsets.tolist()
    ((23, 2, 25), [0, 16, 23])
    """
    import numpy as np

    boards = _bytes("boards", boards, (2, 25))
    rolls = np.tile(checks.dice(dice), (len(boards), 1)) if is_one_roll(dice) else dice
    rolls = _bytes("dice", rolls, (2,))
    if len(rolls) != len(boards):
        raise NardyError(f"there are {len(boards):,} boards but {len(rolls):,} rolls")
    return _core.legal_plays_batch(boards, rolls, checked_rules(rules)._for_core)


def points_batch(boards: ArrayLike, rules: Rules = STANDARD) -> NDArray[np.int8]:
    """Scores boards of the shape (N, 2, 25). Returns the points of each one's player on roll, without the cube.

    The score is 0 while a game goes on. The play that ends a game leaves its loser on roll, so that result has -1, -2
    or -3. Raises NardyError if any board is impossible.
    """
    return _core.points_batch(_bytes("boards", boards, (2, 25)), checked_rules(rules)._for_core)
