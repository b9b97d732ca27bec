"""What an analysis reports. Losses and luck are equities per unit of the cube, normalised in a match."""

from dataclasses import dataclass, field
from typing import Any, Literal

from nardy._values import Value
from nardy.board.position import Play
from nardy.board.situation import Situation
from nardy.games.match import Match
from nardy.search.evaluation import CubeDecision, RankedPlay
from nardy.search.match_equity import MatchEquityTable

Mark = Literal["doubtful", "bad", "very bad"]
LuckMark = Literal["very unlucky", "unlucky", "lucky", "very lucky"]
Interval = tuple[float, float]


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
    winning_chance: float | None
    """The player's, after the best choice: of the match, or for money of the game. None if nobody analysed it."""
    counts_for_gnubg: bool
    """Whether GNU Backgammon's error rate counts it: an unforced play, or a close or actual cube decision."""
    counts_for_xg: bool
    legal: bool
    """What broke the rules is not judged."""
    play: Play | None
    best_play: Play | None
    move: int | None
    """Its index in the game's `moves`. Not doubling has that of the play."""
    candidates: tuple[RankedPlay, ...]
    """The best plays, and the one that was made. The most deeply studied come first."""
    cube: CubeDecision | None
    """For the doubler."""
    loss_interval: Interval | None
    """At 95%, if it was rolled out."""
    gnubg_loss: float
    """The loss as GNU Backgammon charges it, which is as if nobody could beaver."""
    stake: float
    """What an equity of 1 is worth here: in the chance of winning the match, or for money in points."""


@dataclass(frozen=True)
class RollLuck(Value):
    game: int
    turn: int
    player: int
    situation: Situation
    """With the dice that came."""
    luck: float
    mark: LuckMark | None
    move: int | None
    stake: float


@dataclass(frozen=True)
class PlayerSummary(Value):
    """But for the marks and the `xg` fields, it counts as GNU Backgammon does."""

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
    """1,000 x (checker_loss + cube_loss) / gnubg_decisions."""
    gnubg_rating: str | None
    """None with no decisions."""
    xg_decisions: int
    xg_loss: float
    xg_performance_rating: float
    """500 x xg_loss / xg_decisions."""
    gnubg_error_rate_interval: Interval | None
    """At 95%, for the chance errors of the rollouts alone. None without any."""
    xg_performance_rating_interval: Interval | None
    missed_doubles: int | None
    missed_double_loss: float
    wrong_doubles: int | None
    wrong_double_loss: float
    wrong_takes: int | None
    wrong_take_loss: float
    wrong_passes: int | None
    wrong_pass_loss: float
    jokers: int | None
    anti_jokers: int | None
    checker_cost: float
    """This and the rest are chances of winning the match, or for money points; NaN for a mixture of the two."""
    cube_cost: float
    luck_worth: float
    result: float
    """What the finished games gained."""
    luck_adjusted_result: float


@dataclass(frozen=True, repr=False)
class MatchAnalysis(Value):
    match_length: int
    score: tuple[int, int]
    plies: int
    players: tuple[PlayerSummary, PlayerSummary]
    decisions: tuple[Decision, ...]
    rolls: tuple[RollLuck, ...]
    left_out: tuple[str, ...]
    """For each game that is judged only up to the damage in its record: which it is, and where and why it stops."""
    analyser: str
    """The program whose evaluations these are."""
    match: Match | None = field(compare=False)
    """A copy of what was analysed."""
    match_equities: MatchEquityTable | None = field(compare=False)
    """None for the default table."""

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
                "cost": decision.loss * decision.stake,
                "loss_low": decision.loss_interval and decision.loss_interval[0],
                "loss_high": decision.loss_interval and decision.loss_interval[1],
                "analyser": self.analyser,
            }
            for decision in self.decisions
        ]

    def __repr__(self) -> str:
        rates = ", ".join(f"{player.name!r} {player.gnubg_error_rate:.1f}" for player in self.players)
        return f"<MatchAnalysis of {len(self.decisions)} decisions by {self.analyser}; error rates {rates}>"
