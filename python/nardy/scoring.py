"""What a game is worth, and who may double."""

from typing import TypeVar

from nardy.position import Position
from nardy.rules import Rules

T = TypeVar("T")

SINGLE, GAMMON, BACKGAMMON = 1, 2, 3


def from_seat(pair: tuple[T, T], seat: int) -> tuple[T, T]:
    """Reorders a pair between seat order and (mover, opponent), when `seat` is on roll."""
    return (pair[1], pair[0]) if seat else pair


def size_of_loss(position: Position, rules: Rules) -> int:
    """SINGLE, GAMMON or BACKGAMMON: what the player on roll loses if the game ends with the checkers as they are."""
    if position.borne_off[0]:
        return SINGLE
    return BACKGAMMON if any(position.mover[24 if rules.backgammon == "bar_only" else 18 :]) else GAMMON


def points_won(size: int, cube: int, *, centred: bool, money: bool, rules: Rules) -> int:
    return cube if money and rules.jacoby and centred else size * cube


def why_no_double(cube: int, away: int | None, *, crawford: bool, rules: Rules) -> str | None:
    """What forbids a double by a player with access to the cube who needs `away` points (None for money)."""
    if crawford:
        return "there is no cube in the Crawford game"
    if cube >= rules.max_cube:
        return f"the cube is at its limit of {rules.max_cube}"
    if away is not None and cube >= away:
        return "the cube is dead: winning this game already wins the match"
    return None
