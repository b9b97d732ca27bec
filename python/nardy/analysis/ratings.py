"""The conventions by which GNU Backgammon and eXtreme Gammon count errors. docs/analysis.md gives the sources."""

import math
from collections.abc import Iterable, Sequence

from nardy.analysis.results import Decision, Interval, LuckMark, Mark, PlayerSummary, RollLuck
from nardy.search.evaluation import CubeDecision, RankedPlay

LEAST_MISTAKE = 0.03
_MARKS: tuple[tuple[float, Mark], ...] = ((0.12, "very bad"), (0.06, "bad"), (LEAST_MISTAKE, "doubtful"))
_RATINGS = (
    (2, "Supernatural"), (5, "World class"), (8, "Expert"), (12, "Advanced"),
    (18, "Intermediate"), (26, "Casual player"), (35, "Beginner"),
)  # fmt: skip
# XG leaves out a decision whose choices differ by less than these.
XG_TRIVIAL_CUBE = 0.001
_XG_TRIVIAL_PLAY = 0.0001
# A smaller loss is the rounding of a tie.
_LEAST_CUBE_ERROR = 1e-5


def mark(loss: float) -> Mark | None:
    """Returns "doubtful" for a `loss` of 0.03 or more, "bad" from 0.06 and "very bad" from 0.12.

    A smaller one gets None.
    """
    return next((name for least, name in _MARKS if loss >= least), None)


def luck_mark(luck: float) -> LuckMark | None:
    if abs(luck) > 0.6:
        return "very lucky" if luck > 0 else "very unlucky"
    if abs(luck) > 0.3:
        return "lucky" if luck > 0 else "unlucky"
    return None


def is_close_for_gnubg(cube: CubeDecision) -> bool:
    return cube.no_double - min(cube._plain_take, cube.double_pass) < 0.16


def is_choice_for_xg(candidates: Sequence[RankedPlay]) -> bool:
    equities = [ranked.equity for ranked in candidates]
    return max(equities) - min(equities) >= _XG_TRIVIAL_PLAY


def is_obvious_for_xg(cube: CubeDecision, *, is_double_after_crawford: bool) -> bool:
    """The trailer's double after the Crawford game counts although waiting a turn would mostly cost nothing."""
    is_tie = abs(cube.no_double - cube.double_take) < XG_TRIVIAL_CUBE
    return (
        (is_tie and not is_double_after_crawford)
        or cube.no_double - min(cube.double_take, cube.double_pass) > 0.2
        or max(cube.no_double, cube.double_take) < -0.9
    )


def error_rate(loss: float, decisions: int) -> float:
    return 1000 / max(decisions, 1) * loss


def _rate_interval(rate: float, scale: float, decisions: Iterable[Decision]) -> Interval | None:
    """The rollouts are independent, so their errors add as squares."""
    reaches = [[abs(end - each.loss) for end in each.loss_interval] for each in decisions if each.loss_interval]
    if not reaches:
        return None
    below, above = (scale * math.hypot(*side) for side in zip(*reaches, strict=True))
    return max(rate - below, 0.0), rate + above


def summarise(
    name: str, decisions: Sequence[Decision], rolls: Sequence[RollLuck], *, result: float, luck_adjusted_result: float
) -> PlayerSummary:
    """Sums up one player's decisions and rolls, from one match or several."""
    plays = [each for each in decisions if each.kind == "play"]
    cubes = [each for each in decisions if each.kind != "play"]
    checker_loss = sum(each.gnubg_loss for each in plays)
    cube_loss = sum(each.gnubg_loss for each in cubes)
    missed, doubles, takes, passes = (
        [each.gnubg_loss for each in cubes if each.made == made and each.gnubg_loss > _LEAST_CUBE_ERROR]
        for made in ("no double", "double", "take", "pass")
    )
    marks = [decision.mark for decision in decisions]
    counted = sum(decision.counts_for_gnubg for decision in decisions)
    rate = error_rate(checker_loss + cube_loss, counted)
    for_xg = [decision for decision in decisions if decision.counts_for_xg]
    xg_loss = sum(decision.loss for decision in for_xg)
    xg_scale = 500 / max(len(for_xg), 1)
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
        xg_decisions=len(for_xg),
        xg_loss=xg_loss,
        xg_performance_rating=xg_scale * xg_loss,
        gnubg_error_rate_interval=_rate_interval(rate, error_rate(1, counted), decisions),
        xg_performance_rating_interval=_rate_interval(xg_scale * xg_loss, xg_scale, for_xg),
        missed_doubles=len(missed),
        missed_double_loss=sum(missed),
        wrong_doubles=len(doubles),
        wrong_double_loss=sum(doubles),
        wrong_takes=len(takes),
        wrong_take_loss=sum(takes),
        wrong_passes=len(passes),
        wrong_pass_loss=sum(passes),
        jokers=sum(roll.mark in ("lucky", "very lucky") for roll in rolls),
        anti_jokers=sum(roll.mark in ("unlucky", "very unlucky") for roll in rolls),
        checker_cost=sum(each.gnubg_loss * each.stake for each in plays),
        cube_cost=sum(each.gnubg_loss * each.stake for each in cubes),
        luck_worth=sum(roll.luck * roll.stake for roll in rolls),
        result=result,
        luck_adjusted_result=luck_adjusted_result,
    )
