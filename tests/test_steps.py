"""Plays that are made die by die."""

import random

import pytest
from helpers import ROLLS, position, random_position
from nardy import Game, IllegalPlayError, NardyError, Play, Position, Rules

BANS = [Rules(hit_and_hide=ban) for ban in ("allowed", "not_at_home", "never")]


def drags(board, dice, rules, made=()):
    """Every order of steps after which there is no next one."""
    steps = board.next_steps(dice, made, rules)
    assert len(set(steps)) == len(steps)
    if not steps:
        yield made
    for step in steps:
        yield from drags(board, dice, rules, (*made, step))


def positions(count):
    """Anything that can exist, and positions of random games, which are full of blots."""
    dice, board = random.Random(1), Position.start()
    for _ in range(count):
        plays = board.legal_plays(dice.choice(ROLLS))
        board = dice.choice(plays).result if plays else board.flipped()
        board = Position.start() if board.is_over else board
        yield dice.choice([board, random_position(dice)]), dice.choice(ROLLS)


def test_dragging_in_every_way_reaches_exactly_the_legal_plays():
    """A dead end would be a result that no legal play has."""
    narrowed = blocked = 0
    for board, dice in positions(500):
        reached = []
        for rules in BANS:
            ends = {tuple(sorted(step[:2] for step in made)) for made in drags(board, dice, rules) if made}
            reached.append({Play(board, steps).result for steps in ends})
            assert reached[-1] == {play.result for play in board.legal_plays(dice, rules)}, (board, dice, rules)
        narrowed += reached[0] != reached[2]
        blocked += not reached[0]
    assert narrowed > 20
    assert blocked > 3


def test_every_step_moves_by_a_die_that_is_left():
    for board, dice in positions(100):
        for made in drags(board, dice, BANS[2]):
            left = list(dice) * (2 if dice[0] == dice[1] else 1)
            for source, target, die in made:
                left.remove(die)
                assert target == max(source - die, 0)


@pytest.mark.parametrize(
    ("board", "dice", "made", "rules", "expected"),
    [
        (position({13: 1}, {23: 2}), (6, 5), [], Rules(), [(13, 7, 6)]),  # only one die fits, so the larger
        (position({13: 1, 2: 1}, {18: 2}), (6, 1), [], Rules(), [(13, 12, 1)]),  # 2/1 would leave no six
        (position({2: 1}, {6: 1}), (6, 5), [], Rules(), [(2, 0, 6), (2, 0, 5)]),
        (position({2: 1}, {6: 1}), (6, 1), [(2, 0)], Rules(), []),
        (position({8: 1, 4: 2}, {20: 1}), (3, 1), [(8, 5)], Rules(), [(5, 4, 1), (4, 3, 1)]),
        (position({8: 1, 4: 2}, {20: 1}), (3, 1), [(8, 5)], Rules.russian(), [(4, 3, 1)]),
    ],
)
def test_known_steps(board, dice, made, rules, expected):
    assert board.next_steps(dice, made, rules) == expected


@pytest.mark.parametrize(
    ("made", "error", "cause"),
    [
        ([(13, 12)], IllegalPlayError, "step 1, 13/12"),
        ([(8, 5, 1)], IllegalPlayError, "step 1"),
        ([(8, 5), (6, 5), (6, 5)], IllegalPlayError, "step 3"),
        ([(8, 26)], NardyError, "place"),
        ([(8, 5, 0)], NardyError, "die"),
        ((8, 5), NardyError, "source, target"),
        ("8/5", NardyError, "a list"),
    ],
)
def test_steps_that_begin_no_play_are_refused(made, error, cause):
    with pytest.raises(error, match=cause):
        Position.start().next_steps((3, 1), made)


def test_a_game_takes_a_whole_play_as_its_steps():
    game = Game(dice="31")
    game.roll()
    for steps, cause in (([], "must be played"), ([(8, 5)], "in full")):
        with pytest.raises(IllegalPlayError, match=cause):
            game.play(steps)
    game.play([(6, 5, 1), (8, 5)])
    assert str(game.moves[-1]) == "31: 8/5 6/5"
