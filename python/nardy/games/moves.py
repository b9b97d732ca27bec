"""What players do, as a game records it."""

from dataclasses import dataclass

from nardy._values import Name, Value
from nardy.board.position import Play


class Action(Name):
    ROLL = "roll"
    PLAY = "play"
    DOUBLE = "double"
    TAKE = "take"
    PASS = "pass"
    BEAVER = "beaver"
    RESIGN = "resign"
    ACCEPT = "accept"
    """This and DECLINE answer an offer to resign. They are never moves: an accepted offer is a RESIGN."""
    DECLINE = "decline"


@dataclass(frozen=True, slots=True)
class Move(Value):
    """One action by player 0 or 1. A roll is a move of its own only until it is played."""

    player: int
    action: Action
    dice: tuple[int, int] | None = None
    play: Play | None = None
    """It has no steps if the roll was blocked."""
    points: int = 0
    """What a resignation concedes, cube included."""
    legal: bool = True
    """False for a play or a double that broke the rules but stood."""
    comment: str = ""

    def __str__(self) -> str:
        if self.dice is None:
            return self.action.value
        return f"{self.dice[0]}{self.dice[1]}: {self.play or ''}".rstrip()
