"""What users stored with a release must open in every later one. Never regenerate the samples: add new ones."""

import pickle
import shutil

import nardy
import pytest
from helpers import SAMPLES, START, random_match, story
from nardy import Action, Rules, Situation
from nardy.training.checkpoint import Checkpoint
from nardy.training.export import network_file

ROLLED = f"XGID={START}:0:0:1:31:1:2:0:7:10"


def one_of_each(engine):
    match, situation = random_match(5, Rules.russian(), 1), Situation.parse(ROLLED, Rules.russian())
    return [
        situation, situation.position.legal_plays("31")[0], nardy.MatchEquityTable("Tiny", [[0.5]], [0.5]),
        engine.evaluate(situation), engine.hint(situation)[0], engine.cube(situation), match.games[0].moves[0],
        engine.rollout(situation, 2, seed=1), engine.rollout_cube(situation, 2, seed=1),
        next(engine.rollout_many([situation], 2, seed=1, top=1)), engine.analyse(match, 0),
        match, match.games[0], nardy.Engine(threads=3),
    ]  # fmt: skip


def test_values_are_hashable_and_survive_pickling(engine):
    originals = one_of_each(engine)
    *values, match, game, other_engine = pickle.loads(pickle.dumps(originals))
    assert values == originals[:-3]
    assert list(map(hash, values)) == list(map(hash, originals[:-3]))
    assert (story(match), game.moves, other_engine.threads) == (story(originals[-3]), originals[-2].moves, 3)


def test_a_pickled_game_goes_on_with_the_same_dice():
    game = nardy.Match(seed=1).new_game()
    game.roll()
    game.play(game.legal_plays[0])
    assert pickle.loads(pickle.dumps(game)).roll() == game.roll()


def test_a_pickled_engine_keeps_its_network(sample_engine):
    assert pickle.loads(pickle.dumps(sample_engine)).evaluate(ROLLED) == sample_engine.evaluate(ROLLED)


def test_pickle_version_1(engine):
    stored = pickle.loads((SAMPLES / "values-v1.pickle").read_bytes())
    assert list(map(type, stored)) == list(map(type, one_of_each(engine)))
    assert stored[0] == Situation.parse(ROLLED, Rules.russian())
    assert (str(stored[4].play), stored[5].action, stored[-3].players[0]) == ("8/5 6/5", "no double", "Аня")


def test_match_version_1():
    match = nardy.read_match(SAMPLES / "match-v1.json")
    assert (match.players, match.score, match.tags, match.comment) == (
        ("Аня", "Boris"),
        (0, 9),
        {"Event": "Sample"},
        "A sample",
    )
    assert match.rules == Rules(opening="reroll", hit_and_hide="never", max_cube=64, beavers=True)
    assert {move.action for game in match.games for move in game.moves} == set(Action)
    assert [(move.comment, move.legal) for move in match.games[0].moves[:2]] == [("Best", True), ("", False)]


def test_network_version_1(sample_engine):
    assert sample_engine.evaluate(nardy.Position.start()).probabilities.win == 0.5264143347740173


def test_training_checkpoint_version_1():
    checkpoint = Checkpoint.load(SAMPLES / "training-v1.npz")
    engine = nardy.Engine(network=network_file(checkpoint.weights))
    assert (checkpoint.rounds, engine.evaluate(nardy.Position.start()).probabilities.win) == (
        7,
        pytest.approx(0.7311, abs=1e-4),
    )


def test_rollout_checkpoint_version_1(sample_engine, tmp_path):
    path = shutil.copy(SAMPLES / "rollout-v1.json", tmp_path)
    resumed = sample_engine.rollout_plays(ROLLED, 2, trials=72, checkpoint=path)
    assert resumed == sample_engine.rollout_plays(ROLLED, 2, trials=72, seed=11)
