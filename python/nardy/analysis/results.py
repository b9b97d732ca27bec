"""What an analysis reports. Losses and luck are equities per unit of the cube, normalised in a match."""

from dataclasses import dataclass, field
from typing import Any, Literal

from nardy._values import Value
from nardy.analysis import kinds
from nardy.analysis.kinds import CubeErrorKind, PositionKind
from nardy.board.position import Play
from nardy.board.situation import Situation
from nardy.games.match import Match
from nardy.search.depth import Depth
from nardy.search.evaluation import CubeDecision, RankedPlay
from nardy.search.match_equity import MatchEquityTable

Mark = Literal["doubtful", "bad", "very bad"]
LuckMark = Literal["very unlucky", "unlucky", "lucky", "very lucky"]
Interval = tuple[float, float]


@dataclass(frozen=True)
class Decision(Value):
    """A checker play, forced or not, or a turn at which the cube could be turned or had to be answered."""

    game: int
    """The number of its game, counting from 1."""
    turn: int
    """The number of its turn in that game, counting from 1."""
    player: int
    """Who made it: 0 or 1."""
    kind: Literal["play", "double", "take"]
    """Whether it is a checker play, a chance to double, or the answer to a double."""
    situation: Situation
    """Where it was made, seen by the player on roll. For a take that is the doubler."""
    made: str
    """What was done, such as "8/5 6/5" or "no double". It is empty for a blocked roll, and if `is_open`."""
    best: str
    """What should have been done, in the same words."""
    loss: float
    """The equity that was given up. It is 0 for the best choice."""
    mark: Mark | None
    """It is "doubtful", "bad" or "very bad" for a mistake, and otherwise None."""
    winning_chance: float | None
    """The player's chance after the best choice: of the match, or for money of the game.

    None if it was not analysed.
    """
    counts_for_gnubg: bool
    """Whether GNU Backgammon's error rate counts it: an unforced play, or a close or actual cube decision."""
    counts_for_xg: bool
    """Whether the performance rating in eXtreme Gammon's style counts it."""
    legal: bool
    """False if it broke the rules. It is then not judged."""
    play: Play | None
    """The play that was made. It is None for a decision about the cube."""
    best_play: Play | None
    """The play that should have been made. It is None for a decision about the cube."""
    move: int | None
    """Its index in the game's `moves`. Not doubling has the index of the play that followed."""
    candidates: tuple[RankedPlay, ...]
    """The best plays and the one that was made. Those that were studied most deeply come first."""
    cube: CubeDecision | None
    """The right action with the cube, seen by the doubler. It is None for a checker play."""
    loss_interval: Interval | None
    """The 95% interval of the loss, if it was rolled out."""
    gnubg_loss: float
    """The loss as GNU Backgammon charges it, which is as if nobody could beaver."""
    stake: float
    """What an equity of 1 is worth here: in the chance of winning the match, or for money in points."""

    @property
    def is_open(self) -> bool:
        """Whether it is a lone position's, and has not been made. It then has its candidates or cube, but no loss."""
        return not self.made and self.play is None

    @property
    def position_kind(self) -> PositionKind:
        """The kind of position in which it was made, such as "opening", "holding game" or "race"."""
        return kinds.position_kind(self.situation)

    @property
    def cube_error_kind(self) -> CubeErrorKind | None:
        """What a wrong choice is called here, such as "missed double", whether or not one was made.

        It is None for a checker play, and for a decision that was not analysed.
        """
        return None if self.cube is None else kinds.cube_error_kind(self.cube.action, is_answer=self.kind == "take")


@dataclass(frozen=True)
class RollLuck(Value):
    """How lucky one roll was."""

    game: int
    """The number of its game, counting from 1."""
    turn: int
    """The number of its turn in that game, counting from 1."""
    player: int
    """Who rolled: 0 or 1."""
    situation: Situation
    """The situation, with the dice that came."""
    luck: float
    """The equity that the roll gained, compared with an average roll."""
    mark: LuckMark | None
    """It is "lucky" or "unlucky" beyond 0.3, "very lucky" or "very unlucky" beyond 0.6, and otherwise None."""
    move: int | None
    """The index of the roll's play in the game's `moves`."""
    stake: float
    """What an equity of 1 is worth here: in the chance of winning the match, or for money in points."""


@dataclass(frozen=True)
class PlayerSummary(Value):
    """One player's totals. They are counted as in GNU Backgammon, except for the marks and the fields that begin `xg`.

    The last five are chances of winning the match, or for money points. They are NaN for a mixture of the two.
    """

    name: str
    """The player's name."""
    checker_loss: float
    """The equity lost by checker plays."""
    cube_loss: float
    """The equity lost by decisions about the cube."""
    luck: float
    """The sum of the luck of the player's rolls."""
    rolls: int
    """How many rolls the player had."""
    doubtful: int
    """How many decisions are marked "doubtful"."""
    bad: int
    """How many decisions are marked "bad"."""
    very_bad: int
    """How many decisions are marked "very bad"."""
    gnubg_decisions: int
    """How many decisions count for the error rate."""
    gnubg_error_rate: float
    """1,000 x (checker_loss + cube_loss) / gnubg_decisions."""
    gnubg_rating: str | None
    """The name for that error rate, such as "Expert". It is None if no decision counts."""
    xg_decisions: int
    """How many decisions count for the performance rating."""
    xg_loss: float
    """The equity lost by those decisions."""
    xg_performance_rating: float
    """500 x xg_loss / xg_decisions."""
    gnubg_error_rate_interval: Interval | None
    """The error rate's 95% interval, allowing only for the chance errors of rollouts. It is None without any."""
    xg_performance_rating_interval: Interval | None
    """The same interval for the performance rating."""
    missed_doubles: int | None
    """How often the player should have doubled and did not. Counts are None in pickles that lack them."""
    missed_double_loss: float
    """The equity lost by missed doubles."""
    wrong_doubles: int | None
    """How often the player doubled and should not have."""
    wrong_double_loss: float
    """The equity lost by wrong doubles."""
    wrong_takes: int | None
    """How often the player took and should have passed."""
    wrong_take_loss: float
    """The equity lost by wrong takes."""
    wrong_passes: int | None
    """How often the player passed and should have taken."""
    wrong_pass_loss: float
    """The equity lost by wrong passes."""
    jokers: int | None
    """How many rolls are marked lucky or very lucky."""
    anti_jokers: int | None
    """How many rolls are marked unlucky or very unlucky."""
    checker_cost: float
    """What the mistakes with the checkers cost."""
    cube_cost: float
    """What the mistakes with the cube cost."""
    luck_worth: float
    """What the player's luck was worth."""
    result: float
    """What the finished games gained."""
    luck_adjusted_result: float
    """The result, less the luck that the player had and the opponent did not."""


@dataclass(frozen=True, repr=False)
class MatchAnalysis(Value):
    """The verdict on every decision and roll of a match. `Engine.analyse` and `read_analysis` give one.

    Losses and luck are equities, on the scale of an `Evaluation`.
    """

    match_length: int
    """The length of the match. It is 0 for money."""
    score: tuple[int, int]
    """The final points of players 0 and 1."""
    plies: int
    """The depth of the search."""
    players: tuple[PlayerSummary, PlayerSummary]
    """The totals of players 0 and 1."""
    decisions: tuple[Decision, ...]
    """Every decision, in the order of play."""
    rolls: tuple[RollLuck, ...]
    """The luck of every roll, in the order of play."""
    left_out: tuple[str, ...]
    """For each game that is judged only up to the damage in its record: which it is, and where and why it stops."""
    analyser: str
    """The program whose evaluations these are."""
    match: Match | None = field(compare=False)
    """A copy of the match that was analysed."""
    match_equities: MatchEquityTable | None = field(compare=False)
    """The match equity table that was used. It is None for Kazaross-XG2."""
    level: str | None = None
    """The level of short rollouts that followed the search, such as "quick-rollout". It is None if there was none."""

    @property
    def _depth(self) -> Depth:
        return Depth(self.plies, self.level)

    @property
    def mistakes(self) -> list[Decision]:
        """The decisions that have a mark, the worst first."""
        return sorted((decision for decision in self.decisions if decision.mark), key=lambda decision: -decision.loss)

    def records(self) -> list[dict[str, Any]]:
        """Returns a flat dict for each decision, as `pandas.DataFrame` takes them. A play's row has its roll's luck."""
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
                "position_kind": decision.position_kind,
                "cube_error_kind": decision.cube_error_kind,
            }
            for decision in self.decisions
        ]

    def __repr__(self) -> str:
        rates = ", ".join(f"{player.name!r} {player.gnubg_error_rate:.1f}" for player in self.players)
        return f"<MatchAnalysis of {len(self.decisions)} decisions by {self.analyser}; error rates {rates}>"
