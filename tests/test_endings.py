"""Small races are exact, and the backgammon rule is honoured while contact lasts."""

import random
from dataclasses import replace
from functools import cache

import nardy
import numpy as np
import pytest
from helpers import NETWORK_V1, ROLLS, position
from nardy import Cube, Rules, Situation

BAR_ONLY = Rules(backgammon="bar_only")
TABLE = nardy.MatchEquityTable.default()


def mean_over_rolls(board, value_of_result):
    best = {roll: max(value_of_result(play.result) for play in board.legal_plays(roll)) for roll in ROLLS}
    return sum(value * (1 if high == low else 2) for (high, low), value in best.items()) / 36


def worth(away, points):
    """Of a win, so that the two players' values add up to zero. `away` is None for money."""
    return points if away is None else 2 * TABLE.chance(away[0] - points, away[1]) - 1


@cache
def rolling(board, away, cube, owner):
    """The value of not doubling, by plain recursion."""
    other = {"centre": "centre", "mover": "opponent", "opponent": "mover"}[owner]
    return mean_over_rolls(
        board,
        lambda result: worth(away, cube) if result.is_over else -on_turn(result, away and away[::-1], cube, other),
    )


def on_turn(board, away, cube, owner):
    kept = rolling(board, away, cube, owner)
    if owner == "opponent" or (away and cube >= away[0]):
        return kept
    return max(kept, min(rolling(board, away, 2 * cube, "opponent"), worth(away, cube)))


@pytest.mark.parametrize("away", [None, (2, 4), (5, 3), (11, 11)])
@pytest.mark.parametrize(
    "board",
    [
        position({8: 1}, {7: 1}),
        position({10: 1, 2: 1}, {9: 1, 4: 1}),
        position({7: 1, 2: 1, 1: 1}, {4: 2, 1: 1}),
        position({1: 6}, {1: 4, 2: 1}),
        position({17: 1}, {2: 3, 1: 3}),
    ],
    ids=lambda board: board.id,
)
def test_small_races_agree_with_a_plain_recursion(engine, board, away):
    score = {"score": (11 - away[0], 11 - away[1]), "match_length": 11} if away else {}
    for cube in (Cube(), Cube(2, "mover")):
        situation = Situation(board, cube=cube, **score)
        won, lost = worth(away, cube.value), -worth(away and away[::-1], cube.value)
        states = [(cube.value, cube.owner), (2 * cube.value, "opponent") if situation.may_double else (2, "mover")]
        expected = [2 * (rolling(board, away, *state) - lost) / (won - lost) - 1 for state in states]
        for plies in (0, 2):
            found = engine.cube(situation, plies)
            assert [found.no_double, found.double_take] == pytest.approx(expected, abs=2e-4)


def test_a_last_roll_at_a_match_score(engine):
    found = engine.cube("XGID=--A--A------------------a-:0:0:1:00:0:0:0:11:10", 0)
    assert (found.no_double, found.double_take) == pytest.approx((0.056, 0.112), abs=1e-3)
    assert found.action == "double/take"


@pytest.mark.parametrize("stop_at_database", [True, False])
def test_a_rollout_of_a_race_outside_home(engine, stop_at_database):
    xgid = "XGID=--------A---------a-------:0:0:1:00:0:0:0:0:10"
    found = engine.rollout_cube(xgid, 36, seed=1, stop_at_database=stop_at_database)
    assert (found.no_double, found.double_take) == pytest.approx((0.179, 0.358), abs=1e-3)


def test_batches_solve_small_races_too(engine):
    dice = random.Random(1)
    boards = [position(*({dice.randint(1, 12): 1, dice.randint(1, 6): 1} for _ in range(2))) for _ in range(50)]
    chances = engine.evaluate_batch(np.array([(board.mover, board.opponent) for board in boards]))
    assert chances.tolist() == [list(engine.evaluate(board).probabilities) for board in boards]


@pytest.mark.parametrize("network", ["strong", "fast", NETWORK_V1], ids=["strong", "fast", "v1"])
@pytest.mark.parametrize("plies", [0, 2])
def test_home_is_no_backgammon_when_only_the_bar_counts(network, plies):
    engine, standard = nardy.Engine(network=network), Situation.parse("-cD----------------l------:0:0:1:00:0:0:0:0:10")
    assert engine.cube(standard, plies).probabilities.win_backgammon > 0.5
    found = engine.cube(replace(standard, rules=BAR_ONLY), plies)
    assert found.probabilities.win_backgammon < 0.08
    assert found.equity == pytest.approx(1.98, abs=0.06 if network in ("strong", "fast") else 0.1)
    seen_by_loser = engine.cube(Situation(standard.position.flipped(), rules=BAR_ONLY), plies)
    assert seen_by_loser.probabilities.lose_backgammon < 0.08


@pytest.mark.parametrize(
    "board", [position({6: 2, 5: 2}, {25: 5, 6: 10}), position({4: 2, 3: 2, 2: 2}, {25: 4, 6: 11})], ids=["4", "6"]
)
def test_checkers_on_the_bar_still_count_when_only_the_bar_does(engine, board):
    situation = Situation(board, rules=replace(BAR_ONLY, max_cube=1))
    rolled = engine.rollout(situation, 1296, seed=1).probabilities.win_backgammon
    assert rolled > 0.1
    assert engine.evaluate(situation).probabilities.win_backgammon == pytest.approx(rolled, rel=0.5)
