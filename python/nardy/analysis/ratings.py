"""The conventions by which GNU Backgammon and eXtreme Gammon count errors. docs/analysis.md gives the sources."""

from collections.abc import Sequence

from nardy.analysis.results import Decision, Mark, PlayerSummary, RollLuck
from nardy.search.evaluation import CubeDecision

_MARKS: tuple[tuple[float, Mark], ...] = ((0.12, "very bad"), (0.06, "bad"), (0.03, "doubtful"))
_RATINGS = (
    (2, "Supernatural"), (5, "World class"), (8, "Expert"), (12, "Advanced"),
    (18, "Intermediate"), (26, "Casual player"), (35, "Beginner"),
)  # fmt: skip
# XG leaves out a decision whose choices differ by less than this.
XG_TRIVIAL = 0.001


def mark(loss: float) -> Mark | None:
    return next((name for least, name in _MARKS if loss >= least), None)


def is_close_for_gnubg(cube: CubeDecision) -> bool:
    return cube.equity - min(cube.double_take, cube.double_pass) < 0.16


def is_obvious_for_xg(cube: CubeDecision) -> bool:
    return (
        abs(cube.no_double - cube.double_take) < XG_TRIVIAL
        or cube.no_double - min(cube.double_take, cube.double_pass) > 0.2
        or max(cube.no_double, cube.double_take) < -0.9
    )


def summarise(name: str, decisions: Sequence[Decision], rolls: Sequence[RollLuck]) -> PlayerSummary:
    """For one player's decisions and rolls, from one match or several."""
    checker_loss = sum(decision.loss for decision in decisions if decision.kind == "play")
    cube_loss = sum(decision.loss for decision in decisions if decision.kind != "play")
    marks = [decision.mark for decision in decisions]
    counted = sum(decision.counts_for_gnubg for decision in decisions)
    rate = 1000 * (checker_loss + cube_loss) / max(counted, 1)
    xg_losses = [decision.loss for decision in decisions if decision.counts_for_xg]
    return PlayerSummary(
        name=name,
        checker_loss=checker_loss,
        cube_loss=cube_loss,
        luck=sum(roll.luck for roll in rolls),
        rolls=len(rolls),
        doubtful=marks.count("doubtful"),
        bad=marks.count("bad"),
        very_bad=marks.count("very bad"),
        gnubg_decisions=counted,
        gnubg_error_rate=rate,
        gnubg_rating=next((rating for limit, rating in _RATINGS if rate < limit), "Awful") if counted else None,
        xg_decisions=len(xg_losses),
        xg_loss=sum(xg_losses),
        xg_performance_rating=500 * sum(xg_losses) / max(len(xg_losses), 1),
    )
