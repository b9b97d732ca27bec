"""A game keeps all of the situation that it starts from, or refuses it."""

import pickle
import random
from dataclasses import replace

import nardy
import pytest
from helpers import random_situation
from nardy import Game, Match, Rules, Situation


def test_a_game_stands_as_its_start_does():
    dice = random.Random(1)
    for start in (random_situation(dice) for _ in range(200)):
        if start.may_double and not start.dice and dice.random() < 0.3:
            start = replace(start, double_offered=True)
        game = Game(start=start)
        assert game.situation == pickle.loads(pickle.dumps(game)).situation == start
        assert Match(start.match_length, rules=start.rules).new_game(start=start).situation == start


def test_a_bare_position_takes_the_games_own_setting():
    game = Game(Rules.russian(), match_length=5, score=(1, 2), start=Situation(seat=0))
    assert game.situation == Situation(score=(1, 2), match_length=5, rules=Rules.russian(), seat=0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"match_length": 0}, "match_length=7"),
        ({"score": (0, 0)}, r"score=\(2, 6\)"),
        ({"crawford": False}, "crawford=True"),
        ({"rules": Rules()}, "max_cube=64"),
    ],
)
def test_a_contradiction_is_refused(options, cause):
    start = Situation(score=(6, 2), match_length=7, crawford=True, rules=Rules(max_cube=64))
    with pytest.raises(nardy.NardyError, match=cause):
        Game(start=start, **options)


def test_a_match_refuses_a_start_from_another_and_stays_as_it_was():
    match = Match(5)
    with pytest.raises(nardy.NardyError, match="match_length=7"):
        match.new_game(start=Situation(match_length=7))
    assert match.games == []
