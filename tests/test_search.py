from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

import nardy
import pytest
from helpers import ROLLS, START, interrupted, position
from nardy import Cube, Rules, Situation

LAST_ROLL = "--A--A------------------a-:0:0:1:00:0:0:0:0:10"
TOO_GOOD = "-A-Bb-DBB---bBa---bcbbaA-A:0:0:-1:00:4:0:{}:0:8"


def test_the_best_opening_plays_are_found(engine):
    for dice, best in (("31", "8/5 6/5"), ("61", "13/7 8/7"), ("42", "8/4 6/4"), ("65", "24/13")):
        assert {str(engine.best_play(nardy.Position.start(), dice, plies)) for plies in (0, 1, 2)} == {best}


def test_whose_score_is_whose(engine):
    """The expected equities are those of rollouts."""
    assert engine.cube(f"{START}:0:0:1:00:3:5:0:7:10").no_double == pytest.approx(0.48, abs=0.03)
    for swapped in (f"{START}:0:0:1:00:5:3:0:7:10", f"{START}:0:0:-1:00:3:5:0:7:10"):
        assert engine.cube(swapped).no_double == pytest.approx(-0.2, abs=0.03)


@pytest.mark.parametrize("plies", [0, 1, 2])
def test_crawford_and_after(engine, plies):
    assert engine.cube(f"{START}:0:0:1:00:5:6:0:7:10", plies).action.doubles
    assert engine.cube(f"{START}:0:0:1:00:5:6:1:7:10", plies).action == "cube not available"
    assert engine.cube(f"{START}:0:0:1:00:6:5:0:7:10", plies).action == "cube not available"


def test_too_good_and_jacoby(engine):
    assert engine.cube(TOO_GOOD.format(0)).action == "too good/pass"
    assert engine.cube(TOO_GOOD.format(1)).action == "double/pass"


@pytest.mark.parametrize("plies", [0, 2])
def test_an_exact_last_roll(engine, plies):
    cube = engine.cube(LAST_ROLL, plies)
    assert list(cube.probabilities) == [pytest.approx(19 / 36, abs=2e-5), 0, 0, 0, 0]
    assert (cube.no_double, cube.double_take) == pytest.approx((2 / 36, 4 / 36), abs=1e-4)
    assert cube.action == "double/take"


def test_cube_actions_are_named_for_the_owner_and_for_beavers(engine):
    close, behind = Situation.parse(LAST_ROLL).position, position({6: 2}, {1: 1})
    assert engine.cube(Situation(close, cube=Cube(2, "mover"))).action == "redouble/take"
    assert engine.cube(Situation(behind, cube=Cube(2, "mover"))).action == "no redouble"
    assert engine.cube(Situation(close, cube=Cube(2, "opponent"))).action == "cube not available"
    assert engine.cube(Situation(close, cube=Cube(64, "mover"), rules=Rules.russian())).action == "cube not available"
    assert engine.cube(position({1: 1}, {1: 1})).action == "double/pass"
    beavered = engine.cube(Situation(behind, rules=Rules(beavers=True)))
    assert beavered.action == "no double/beaver"
    assert beavered.double_take == pytest.approx(2 * engine.cube(behind).double_take)


def test_among_equal_plays_the_one_that_ends_the_game_comes_first(engine):
    xgid = "--A-A------------------e--:0:0:1:42:0:0:0:0:10"
    assert str(engine.hint(xgid)[0].play) == str(engine.best_play(xgid)) == "4/off 2/off"


def test_each_candidate_states_its_depth_and_deeper_ones_rank_first(engine):
    ranking = engine.hint(f"{START}:0:0:1:21:0:0:0:0:10")
    assert {ranked.play for ranked in ranking} == set(nardy.Position.start().legal_plays((2, 1)))
    assert (ranking[1].plies, ranking[-1].plies) == (2, 0)
    assert all((a.plies, a.equity) >= (b.plies, b.equity) for a, b in pairwise(ranking))


def test_stakes_never_mix_between_threads(engine):
    questions = [f"{START}:0:0:1:00:0:0:0:0:10", f"{START}:0:0:1:00:3:5:0:7:10"]
    expected = [nardy.Engine(threads=1).cube(question) for question in questions]
    assert expected[0].match_winning_chance is None
    assert 0.25 < expected[1].match_winning_chance < 0.75
    assert abs(expected[0].no_double - expected[1].no_double) > 0.01
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(engine.cube, questions * 20)) == expected * 20


def test_threads_do_not_change_a_deep_search():
    xgid = f"{START}:0:0:1:43:0:0:0:0:10"
    assert nardy.Engine(threads=1).hint(xgid, 3) == nardy.Engine(threads=3).hint(xgid, 3)


def test_one_ply_is_the_mean_over_all_rolls(engine):
    board = nardy.Position.from_id("Ys/gASjM5uABBg")
    replies = {roll: engine.evaluate(engine.best_play(board, roll).result).cubeless_equity for roll in ROLLS}
    mean = -sum(equity * (1 if high == low else 2) for (high, low), equity in replies.items()) / 36
    assert engine.evaluate(Situation(board, rules=Rules(max_cube=1)), 1).equity == pytest.approx(mean, abs=1e-5)


def test_a_situation_with_dice_is_worth_its_best_play(engine):
    xgid, blocked = f"{START}:0:0:1:31:0:0:0:0:10", Situation(position({25: 1}, {6: 2, 5: 2}), (6, 5))
    assert engine.evaluate(xgid).equity == engine.hint(xgid, 0)[0].equity
    assert engine.evaluate(blocked).equity == -engine.evaluate(blocked.after(None)).equity
    assert engine.best_play(blocked) is None
    assert engine.hint(blocked) == []


@cache
def exact_chance(board):
    if board.is_over:
        return 0.0
    best = {roll: min(exact_chance(play.result) for play in board.legal_plays(roll)) for roll in ROLLS}
    return 1 - sum(chance * (1 if high == low else 2) for (high, low), chance in best.items()) / 36


@pytest.mark.parametrize("board", [position({6: 1, 3: 2}, {5: 1, 2: 2}), position({1: 4, 2: 3}, {1: 5, 3: 2})])
def test_the_databases_agree_with_a_full_search(engine, board):
    assert engine.evaluate(board).probabilities.win == pytest.approx(exact_chance(board), abs=1e-4)


def test_gammons_in_a_bear_off(engine):
    # Without a double the mover needs two rolls, and 19 throws take nothing off the six point.
    chances = engine.evaluate(position({1: 4}, {6: 15})).probabilities
    assert list(chances) == [1, pytest.approx(1 / 6 + 5 / 6 * 19 / 36, abs=1e-4), 0, 0, 0]


def test_impossible_outcomes_are_exactly_zero(engine):
    assert list(engine.evaluate(position({13: 5, 6: 9}, {24: 2, 6: 12}), 1).probabilities)[1:] == [0, 0, 0, 0]
    race = engine.evaluate(position({3: 6}, {13: 8, 8: 7})).probabilities
    assert race.win_gammon > 0.9
    assert (race.win_backgammon, race.lose_gammon, race.lose_backgammon) == (0, 0, 0)


@pytest.mark.parametrize("length", [26, 64, 256])
def test_past_the_equity_table(engine, length):
    cube = engine.cube(f"{START}:0:0:1:00:0:0:0:{length}:10", 1)
    assert cube.no_double == pytest.approx(engine.cube(nardy.Position.start(), 1).no_double, abs=0.03)
    assert cube.match_winning_chance == pytest.approx(0.5, abs=0.01)
    assert -1.5 < engine.cube(f"{START}:0:0:1:00:{length - 2}:0:0:{length}:10", 1).no_double < 1


def test_a_deep_search_can_be_interrupted(engine):
    with interrupted(0.02):
        engine.hint(f"{START}:0:0:1:43:0:0:0:0:10", 4)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda engine: engine.cube(nardy.Position.start(), 5), "plies"),
        (lambda engine: engine.hint(nardy.Position.start()), "no dice"),
        (lambda engine: engine.evaluate(42), "expected a Situation"),
        (lambda engine: engine.cube(f"{START}:0:0:1:00:0:0:0:999:10"), "256-away"),
        (lambda _: nardy.Engine(threads=0), "threads"),
    ],
)
def test_bad_questions_are_refused(engine, ask, cause):
    with pytest.raises(nardy.NardyError, match=cause):
        ask(engine)
