"""What a game is worth, and who may double."""

from nardy.board.position import Position
from nardy.board.rules import Rules

SINGLE, GAMMON, BACKGAMMON = 1, 2, 3


def size_of_loss(position: Position, rules: Rules) -> int:
    """SINGLE, GAMMON or BACKGAMMON: what the player on roll loses if the game ends with the checkers as they are."""
    if position.borne_off[0]:
        return SINGLE
    return BACKGAMMON if any(position.mover[24 if rules.backgammon == "bar_only" else 18 :]) else GAMMON


def points_won(size: int, cube: int, *, centred: bool, money: bool, rules: Rules) -> int:
    return cube if money and rules.jacoby and centred else size * cube


def cube_limit(away: int | None, *, crawford: bool, rules: Rules) -> int:
    """A player with access to the cube, who needs `away` points (None for money), may double a cube below this."""
    return 1 if crawford else min(rules.max_cube, away or rules.max_cube)
