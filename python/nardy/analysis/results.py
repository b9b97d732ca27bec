"""What an analysis reports. Losses and luck are equities per unit of the cube, normalised in a match."""

from dataclasses import dataclass
from typing import Any, Literal

from nardy._values import Value
from nardy.board.position import Play
from nardy.board.situation import Situation

Mark = Literal["doubtful", "bad", "very bad"]


@dataclass(frozen=True)
class Decision(Value):
    """A checker play, forced or not, or a turn at which the cube could be turned or had to be answered."""

    game: int
    """Counting from 1, as does `turn`."""
    turn: int
    player: int
    kind: Literal["play", "double", "take"]
    situation: Situation
    """Seen by the player on roll, who for a take is the doubler."""
    made: str
    best: str
    loss: float
    mark: Mark | None
    winning_chance: float
    """The player's, after the best choice: of the match, or for money of the game."""
    counts_for_gnubg: bool
    """Whether GNU Backgammon's error rate counts it: an unforced play, or a close or actual cube decision."""
    counts_for_xg: bool
    legal: bool = True
    """What broke the rules is not judged."""
    play: Play | None = None
    best_play: Play | None = None


@dataclass(frozen=True)
class RollLuck(Value):
    game: int
    turn: int
    player: int
    situation: Situation
    """With the dice that came."""
    luck: float


@dataclass(frozen=True)
class PlayerSummary(Value):
    name: str
    checker_loss: float
    cube_loss: float
    luck: float
    rolls: int
    doubtful: int
    bad: int
    very_bad: int
    gnubg_decisions: int
    gnubg_error_rate: float
    """1,000 x all equity lost / gnubg_decisions."""
    gnubg_rating: str | None
    """None with no decisions."""
    xg_decisions: int
    xg_loss: float
    xg_performance_rating: float
    """500 x xg_loss / xg_decisions."""


@dataclass(frozen=True, repr=False)
class MatchAnalysis(Value):
    match_length: int
    score: tuple[int, int]
    plies: int
    players: tuple[PlayerSummary, PlayerSummary]
    decisions: tuple[Decision, ...]
    rolls: tuple[RollLuck, ...]
    left_out: tuple[str, ...] = ()
    """For each game that is judged only up to the damage in its record: which it is, and where and why it stops."""

    @property
    def mistakes(self) -> list[Decision]:
        """The decisions that have a mark, the worst first."""
        return sorted((decision for decision in self.decisions if decision.mark), key=lambda decision: -decision.loss)

    def records(self) -> list[dict[str, Any]]:
        """A flat row for each decision, as `pandas.DataFrame` takes them. A play's row has its roll's luck."""
        luck = {(roll.game, roll.turn): roll.luck for roll in self.rolls}
        return [
            {
                "game": decision.game,
                "turn": decision.turn,
                "player": decision.player,
                "name": self.players[decision.player].name,
                "kind": decision.kind,
                "xgid": decision.situation.xgid,
                "dice": "".join(map(str, decision.situation.dice or ())),
                "made": decision.made,
                "best": decision.best,
                "loss": decision.loss,
                "mark": decision.mark,
                "luck": luck.get((decision.game, decision.turn)) if decision.kind == "play" else None,
                "winning_chance": decision.winning_chance,
                "counts_for_gnubg": decision.counts_for_gnubg,
                "counts_for_xg": decision.counts_for_xg,
                "legal": decision.legal,
            }
            for decision in self.decisions
        ]

    def __repr__(self) -> str:
        rates = ", ".join(f"{player.name!r} {player.gnubg_error_rate:.1f}" for player in self.players)
        return f"<MatchAnalysis of {len(self.decisions)} decisions; error rates {rates}>"
