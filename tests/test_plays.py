import pickle
import random

import nardy
import plain_generator
import pytest
from helpers import ROLLS, START, position, random_position
from nardy import Position, Rules, Situation


def plays_of(xgid):
    situation = Situation.parse(xgid + ":0:0:0:0:10")
    return [str(play) for play in situation.position.legal_plays(situation.dice)]


@pytest.mark.parametrize(
    ("xgid", "expected"),
    [
        pytest.param("----b-M-A-------b-cdd---A-:0:0:1:62", ["24/22 8/2"], id="both dice must be played"),
        pytest.param("-N-----------b------m---A-:0:0:1:65", ["24/18"], id="only one die plays: the larger"),
        pytest.param("-b-B-C---A-------------cj-:0:0:1:64", ["9/5 5/off"], id="the small die first lets both play"),
        pytest.param("-aD-A-------------------a-:0:0:1:64", ["4/off 2/off"], id="one result is one play"),
        pytest.param("-b-B--B-------------m-----:0:0:1:55", [], id="a blocked rear checker stops bearing off"),
        pytest.param("-C---------------------df-:0:0:1:11", ["1/off(3)"], id="the game ends with dice unused"),
    ],
)
def test_rule(xgid, expected):
    assert plays_of(xgid) == expected


def test_a_hit_on_the_way_is_another_play():
    board = Situation.parse("-a---aE-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10").position
    assert len(board.legal_plays((3, 1))) == 18
    assert board.parse_play("8/5*/4", (3, 1)).hits == (5,)
    assert board.parse_play("8/4", (3, 1)).hits == ()
    assert str(board.parse_play("8/5 6/5", (3, 1))) == "8/5* 6/5"


def test_the_last_checker_may_leave_without_hitting():
    plays = position({6: 1}, {20: 1, 6: 14}).legal_plays((6, 1))
    assert {str(play) for play in plays} == {"6/off", "6/5*/off"}


@pytest.mark.parametrize("rule", ["allowed", "not_at_home", "never"])
def test_generator_agrees_with_a_plain_one(rule):
    dice = random.Random(rule)
    for _ in range(250):
        board = random_position(dice)
        for roll in dice.sample(ROLLS, 6):
            found = [
                (play.result.mover, play.result.opponent) for play in board.legal_plays(roll, Rules(hit_and_hide=rule))
            ]
            assert sorted(found) == sorted(plain_generator.results(board, roll, rule)), (board, roll)


@pytest.mark.parametrize(
    ("board", "counts"),
    [
        pytest.param(Position.start(), [447, 202782], id="start"),
        pytest.param(position({25: 2, 13: 3, 6: 2}, {25: 1, 6: 2, 5: 2, 4: 2, 3: 1, 20: 1}), [36, 4832], id="bar"),
        pytest.param(position({7: 1, 5: 2, 2: 1}, {24: 1, 21: 1}), [80, 4752], id="bearing off"),
        pytest.param(position({24: 1, 1: 14}, {12: 2, 6: 13}), [21, 2446, 58820], id="larger die"),
    ],
)
def test_perft(board, counts):
    """Plays of all 21 rolls, to each depth. The counts come from plain_generator, and a blocked roll is one play."""
    boards = [board]
    for count in counts:
        boards = [
            result
            for each in boards
            for roll in ROLLS
            for result in [play.result for play in each.legal_plays(roll)] or [each.flipped()]
        ]
        assert len(boards) == count


def test_hitting_and_hiding_is_refused_by_name():
    board = position({8: 1, 4: 2, 13: 2}, {20: 1, 6: 5})
    assert board.parse_play("8/5*/4", (3, 1)).hits == (5,)
    with pytest.raises(nardy.IllegalActionError, match="hide"):
        board.parse_play("8/5*/4", (3, 1), Rules.russian())


def test_the_position_with_the_most_plays(engine):
    crowded = position(dict.fromkeys([24, 22, 20, 18, 16, 14, 13, 11, 10, 8, 7, 5, 4, 3, 2], 1), {2: 0, 25: 1})
    plays = crowded.legal_plays((1, 1))
    assert len(set(plays)) == len(plays) == len(plain_generator.results(crowded, (1, 1), "allowed")) > 2000
    assert len(engine.hint(crowded, 1, dice=(1, 1))) == len(plays)
    assert engine.best_play(crowded, (1, 1)) in plays


def test_every_play_is_read_back_from_its_notation():
    dice = random.Random(2)
    for _ in range(600):
        board, roll = random_position(dice), dice.choice(ROLLS)
        for play in board.legal_plays(roll)[:40]:
            assert board.parse_play(str(play), roll) == play


@pytest.mark.parametrize("text", ["24/18 18/13", "24/13", "24-18, 18-13", " 24 / 18 / 13 ", "24 18 18 13", "24→13"])
def test_notation_is_read_tolerantly(text):
    assert str(Position.start().parse_play(text, "65")) == "24/13"


@pytest.mark.parametrize("text", ["bar/22(2) 6/3(2)", "Bar/22 B/22 6/3x2", "25/22 (2) 6/3 6/3", "бар/22(2) 6/3(2)"])
def test_the_bar_and_repeats_have_many_spellings(text):
    assert str(position({25: 2, 6: 2}, {6: 2}).parse_play(text, (3, 3))) == "bar/22(2) 6/3(2)"


@pytest.mark.parametrize(
    ("text", "cause", "reason", "fields"),
    [
        ("7/4 7/6", "too few checkers", "too_few_on_point", {"point": 7}),
        ("13/12 13/10", "12 is closed", "closed_point", {"point": 12}),
        ("8/5", "in full", "dice_unused", {}),
        ("6/8 6/5", "towards", "backwards", {}),
    ],
)
def test_an_illegal_play_is_refused_with_its_cause(text, cause, reason, fields):
    with pytest.raises(nardy.IllegalActionError, match=cause) as refused:
        Position.start().parse_play(text, (3, 1))
    error = pickle.loads(pickle.dumps(refused.value))
    assert (type(error), error.reason, error.fields) == (nardy.IllegalPlayError, reason, {"dice": (3, 1), **fields})


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [("13/x", nardy.MalformedPlayError, "cannot read"), ("13/9", nardy.AmbiguousPlayError, "ambiguous")],
)
def test_malformed_and_ambiguous_plays_are_not_called_illegal(text, kind, cause):
    with pytest.raises(nardy.NardyError, match=cause) as refused:
        position({13: 1}, {15: 1, 13: 1}).parse_play(text, (3, 1))
    assert type(refused.value) is kind
    assert not issubclass(kind, nardy.IllegalActionError)


def test_keys_are_stable_and_tell_the_sides_apart():
    played = Position.start().parse_play("8/5 6/5", (3, 1)).result
    assert Situation.parse(START + ":0:0:1:00:0:0:0:0").position.key == 14148068832300889616
    assert len({played.key, played.flipped().key, Position.start().key}) == 3


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: position({6: 10, 5: 6}, {6: 1}), "16 checkers"),
        (lambda: position({6: 1}, {19: 1}), "both sides"),
        (lambda: position({6: -1}, {6: 1}), "-1"),
        (lambda: position({6: 1.5}, {6: 1}), "whole number"),
        (lambda: position({6: 10**30}, {6: 1}), "whole number"),
        (lambda: position({}, {}), "neither side"),
        (lambda: Position([1] * 3, None), "25 counts"),
        (lambda: Position.start().legal_plays((0, 3)), "a die"),
        (lambda: Position.start().legal_plays((7, 3)), "a die"),
        (lambda: Position.start().legal_plays((1, 2, 3)), "pair"),
        (lambda: Position.start().legal_plays((1, 2), "russian"), "Rules"),
        (lambda: nardy.Play(Position.start(), 0x0709).result, "does not fit"),
        (lambda: Rules(hit_and_hide="sometimes"), "hit_and_hide"),
    ],
)
def test_nonsense_is_refused(make, cause):
    with pytest.raises(nardy.NardyError, match=cause):
        make()
