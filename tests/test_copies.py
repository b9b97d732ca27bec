"""Copies and pickles of games, and of users' subclasses."""

import copy
import itertools
import pickle
from dataclasses import dataclass

import nardy
import pytest

COPIERS = [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]
RULES = [nardy.Rules(), nardy.Rules.russian()]


def act(game):
    """Returns the dice, if it rolls."""
    if nardy.Action.ROLL in game.legal_actions:
        return game.roll()
    return game.play(next(iter(game.legal_plays), None))


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("rules", RULES)
def test_a_copy_rolls_the_dice_of_the_original_also_after_undoing(copier, rules):
    for seed, actions in itertools.product(range(30), range(6)):
        match = nardy.Match(5, rules=rules, seed=seed)
        match.new_game().resign(player=0)
        game = match.new_game()
        for _ in range(actions):
            act(game)
        games = [game, copier(game), copier(match).games[-1], copier(copier(game))]
        for _ in range(seed % (actions + 1)):
            for each in games:
                each.undo()
        assert len({tuple(act(each) for _ in range(5)) for each in games}) == 1


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("script", ["11 31 42 65 21", [(1, 1), (3, 1), "42", (6, 5), (2, 1)]])
def test_a_copy_goes_on_with_the_script(copier, script):
    game = nardy.Game(dice=script)
    assert [act(game) for _ in range(3)] == [(3, 1), None, (4, 2)]
    for each in (copier(game), game):
        each.undo()
        assert [act(each) for _ in range(5)] == [(4, 2), None, (6, 5), None, (2, 1)]


def test_an_endless_script_is_copied_but_not_pickled():
    game = nardy.Game(dice=((number % 5 + 2, 1) for number in itertools.count()))
    assert [game.roll(), copy.deepcopy(game).situation.dice] == [(2, 1)] * 2
    assert len({tuple(act(each) for _ in range(9)) for each in (copy.deepcopy(game), game)}) == 1
    with pytest.warns(UserWarning, match="other dice"):
        assert pickle.loads(pickle.dumps(game)).moves == game.moves


class NamedEngine(nardy.Engine):
    def __init__(self, name):
        super().__init__(3, network="fast")
        self.name = name


class Match(nardy.Match):
    pass


class Place(nardy.Position):
    pass


@dataclass(frozen=True)
class ClubRules(nardy.Rules):
    club: str = ""


@pytest.mark.parametrize("copier", COPIERS)
def test_a_subclass_keeps_its_type_and_its_own_attributes(copier, fast):
    engine, start = copier(NamedEngine("Анна")), nardy.Position.start()
    assert (type(engine), engine.name, engine.threads, engine.evaluate(start)) == (
        NamedEngine,
        "Анна",
        3,
        fast.evaluate(start),
    )
    match = Match(7, seed=1)
    match.new_game().roll()
    assert (type(copier(match)), copier(match).games[0].moves) == (Match, match.games[0].moves)
    assert copier(ClubRules(jacoby=True, club="ours")) == ClubRules(jacoby=True, club="ours")
    place = copier(Place(start.mover, start.opponent))
    assert (type(place), place.id) == (Place, start.id)
