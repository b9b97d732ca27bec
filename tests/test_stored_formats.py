"""What users stored with a release must open in every later one. Never regenerate the samples: add new ones."""

import json
import pickle
import shutil
from dataclasses import fields, replace
from pathlib import Path

import nardy
import numpy as np
import pytest
from helpers import SAMPLES, START, random_match, story
from nardy import Action, Rules, Situation
from nardy.training import export
from nardy.training.checkpoint import Checkpoint

ROLLED = f"XGID={START}:0:0:1:31:1:2:0:7:10"
# The figures for networks are those of the releases that wrote them, which rounded a judge's units less.
ROUNDING_OF_A_JUDGE = 5e-4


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


def test_pickle_version_1_of_bots_duels_and_self_play():
    bot, result, games = pickle.loads((SAMPLES / "players-v1.pickle").read_bytes())
    assert repr(bot).startswith("<Bot casual")
    assert bot.engine.threads == 1
    assert result.games == 4
    assert result.seed == 3
    assert games.match(1).games[0].points == abs(games.points[1]) > 0


def test_an_older_pickle_of_an_analysis_says_why_it_cannot_be_saved(tmp_path):
    analysis = pickle.loads((SAMPLES / "values-v1.pickle").read_bytes())[-4]
    assert (analysis.decisions[0].candidates, len(analysis.records())) == ((), len(analysis.decisions))
    with pytest.raises(nardy.NardyError, match="analyse again"):
        nardy.write_analysis(analysis, tmp_path / "saved.json")


def test_analysis_version_1():
    pickled, rolls, values = pickle.loads((SAMPLES / "analysis-v1.pickle").read_bytes())
    assert (nardy.read_analysis(SAMPLES / "analysis-v1.json"), len(rolls.plays), values.gammon_values) == (
        pickled,
        21,
        (0.5, 0.5),
    )
    for analysis in (pickled, nardy.read_analysis(SAMPLES / "analysis-v1.sgf")):
        assert [(each.best, round(each.loss, 3)) for each in analysis.mistakes] == [
            ("take", 1.77),
            ("no double", 0.531),
            ("8/5 6/5", 0.445),
        ]
        assert (analysis.decisions[0].candidates[0].trials, analysis.match.score) == (324, (1, 0))


def test_an_analysis_at_a_level():
    """Its pickle is of version 3, and the values in it are of version 2."""
    pickled = pickle.loads((SAMPLES / "analysis-level.pickle").read_bytes())
    assert nardy.read_analysis(SAMPLES / "analysis-level.json") == pickled
    assert {pickled.level, pickled.decisions[0].candidates[0].level} == {"quick-rollout"}


@pytest.mark.parametrize(("version", "options"), [(1, []), (2, ["--length", 2])])
def test_self_play_arrays(cli, tmp_path, version, options):
    """NumPy is their reader, so what is written now must keep the sample's names and types."""
    assert cli("selfplay", tmp_path / "now.npz", "--games", 1, *options)[0] == 0
    with np.load(SAMPLES / f"selfplay-v{version}.npz") as stored, np.load(tmp_path / "now.npz") as now:
        assert stored["version"] == now["version"] == version
        assert stored["boards"].shape == (stored["offsets"][-1], 2, 25)
        assert all(
            (now[name].dtype.type, now[name].ndim) == (each.dtype.type, each.ndim) for name, each in stored.items()
        )


def test_pickles_of_self_play_and_duels():
    games, result = pickle.loads((SAMPLES / "contests-v1.pickle").read_bytes())
    assert games.scores.tolist() == [[2, 4] if player else [4, 2] for player in games.players]
    assert games.crawford.all()
    assert games.match(1).games[0].points == abs(games.points[1])
    assert (result.games, result.played) == (2, None)

    games, result = pickle.loads((SAMPLES / "contests-v2.pickle").read_bytes())
    assert games.match(0).is_over
    assert result.match(1).players == ("expert", "casual")


def test_match_version_1():
    match = nardy.read_match(SAMPLES / "match-v1.json")
    assert (match.players, match.score, match.tags, match.comment) == (
        ("Аня", "Boris"),
        (0, 9),
        {"Event": "Sample"},
        "A sample",
    )
    assert match.rules == Rules(opening="reroll", hit_and_hide="never", max_cube=64, beavers=True)
    never_moves = {Action.ACCEPT, Action.DECLINE}
    assert {move.action for game in match.games for move in game.moves} == set(Action) - never_moves
    assert [(move.comment, move.legal) for move in match.games[0].moves[:2]] == [("Best", True), ("", False)]


def test_a_match_with_its_start_and_properties():
    """Its pickle has rules and moves of version 2."""
    pickled, rules, moves = pickle.loads((SAMPLES / "nackgammon-v1.pickle").read_bytes())
    match = nardy.read_match(SAMPLES / "nackgammon-v1.json")
    assert (story(pickled), rules, moves) == (story(match), match.rules, match.games[0].moves)
    assert (match.rules.start, match.games[0].properties) == ("nackgammon", (("WR", "1812"),))
    assert moves[0].properties == match.games[0].moves[0].properties == (("WL", "85.2"),)


def test_a_match_with_verifiable_dice_its_opening_throws_and_a_forfeit():
    match = nardy.read_match(SAMPLES / "verifiable-v1.json")
    pickled, profile = pickle.loads((SAMPLES / "verifiable-v1.pickle").read_bytes())
    assert match.to_dict() == pickled.to_dict()
    assert (nardy.verify_dice(match), match.forfeited_by, match.games[0].opening_throws) == (53, 1, [(5, 5), (1, 5)])
    assert (profile.name, profile.positions[0].mistakes, profile.mistakes[0].position_kind) == ("Anna", 2, "opening")


def test_network_version_1(sample_engine):
    assert sample_engine.evaluate(nardy.Position.start()).probabilities.win == 0.5264143347740173


def test_network_version_2():
    found = nardy.Engine(network=SAMPLES / "network-v2.nardy").cube(nardy.Position.start(), 0)
    assert (found.probabilities.win, found.double_take) == pytest.approx((0.746382, 0.967339), abs=ROUNDING_OF_A_JUDGE)


def test_network_version_3():
    """It is the sample of version 2 with a cube network, which shifts the chances and the equities at a score."""
    found = nardy.Engine(network=SAMPLES / "network-v3.nardy").cube(f"XGID={START}:0:0:1:00:1:2:0:7:10", 0)
    assert (found.probabilities.win, found.no_double) == pytest.approx((0.755794, 1.007195), abs=ROUNDING_OF_A_JUDGE)


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_training_checkpoint(version):
    checkpoint = Checkpoint.load(SAMPLES / f"training-v{version}.npz")
    fast, pruner = (export.part_of(checkpoint.weights, name) for name in ("fast", "pruner"))
    engine = nardy.Engine(network=export.file_of([export.gated_network(fast)], export.FloatPruner(**pruner)))
    assert (checkpoint.rounds, engine.evaluate(nardy.Position.start()).probabilities.win) == (
        7,
        pytest.approx(0.7311, abs=1e-4),
    )


@pytest.mark.parametrize(
    ("name", "options", "equities"),
    [
        ("rollout-v1.json", {}, [0.22890959845648873, -0.011544916364881728]),
        ("rollout-v1-first.json", {"cube_plies": 1}, [1.8061049514346652, 1.600296417872111]),
    ],
)
def test_a_checkpoint_of_the_first_release_shows_its_result_and_takes_no_more(
    engine, tmp_path, name, options, equities
):
    """The equities are those that the releases before 0.2.0 give."""
    saved = nardy.read_rollout(path := Path(shutil.copy(SAMPLES / name, tmp_path)))
    assert [play.equity for play in saved.result] == equities
    trials = saved.result[0].trials
    assert engine.rollout_plays(saved.situation, 2, trials=trials, checkpoint=path, **options) == saved.result
    with pytest.raises(nardy.NardyError, match="plays differently"):
        engine.extend_rollout(path, trials + 1)
    assert path.read_bytes() == (SAMPLES / name).read_bytes()


def test_a_folder_of_checkpoints_of_version_1():
    """The values are those that the release which wrote them printed."""
    (cube,) = (saved.result for saved in nardy.read_rollout(SAMPLES / "rollouts-v1"))
    assert (cube.trials, cube.no_double, cube.double_take) == (8, 0.07763326168060303, -0.08939027786254883)


def test_rollout_checkpoint_version_2():
    saved = nardy.read_rollout(SAMPLES / "rollout-v2.json")
    assert (saved.situation, saved.options["truncate"]) == (Situation.parse(ROLLED, Rules.russian()), 3)
    assert [(str(row.play), row.trials, row.status, row.equity) for row in saved.result] == [
        ("8/5 6/5", 400, "finished", 0.2957387399673462),
        ("24/23 13/10", 324, "beaten", 0.05483456894203469),
    ]


def test_pickle_version_2(engine):
    *stored, saved = pickle.loads((SAMPLES / "values-v2.pickle").read_bytes())
    assert list(map(type, stored)) == list(map(type, one_of_each(engine)))
    assert stored[8].cut_trials == 0
    assert 0 < stored[8].double_take_probabilities.win < 1
    assert saved == nardy.read_rollout(SAMPLES / "rollout-v2.json")


def test_rollout_checkpoint_version_3():
    saved = nardy.read_rollout(SAMPLES / "rollout-v3.json")
    best = saved.result[0]
    assert (str(best.play), best.trials, best.equity) == ("8/5 6/5", 8, 0.39167141914367676)
    assert best.statistics.turns == 38.31250071525574
    assert "nardy 0.6.0, network fast" in saved.result.text()


def test_pickles_of_results_with_their_provenance_and_statistics():
    saved, hint, decision, cube, entry = pickle.loads((SAMPLES / "values-v3.pickle").read_bytes())
    assert saved == nardy.read_rollout(SAMPLES / "rollout-v3.json")
    assert cube.double_take_statistics.mover.wins
    for result in (saved.result, hint, decision, cube, entry.plays):
        assert "nardy 0.6.0" in result.text()


def test_opening_book_version_1():
    book = nardy.opening_book(SAMPLES / "book-v1.jsonl")
    best = book.entry("31:").plays[0]
    assert len(book) == 2
    assert (str(best.play), best.equity, best.standard_error, best.trials) == ("8/5 6/5", 0.2452, 0.0028, 3852)


def test_a_pickled_engine_of_the_retired_network_opens_with_fast(fast):
    assert pickle.loads((SAMPLES / "engine-v1-first.pickle").read_bytes()).network_id == fast.network_id


@pytest.mark.parametrize("name", ["rules-v1.mat", "rules-v1.sgf"])
def test_the_statement_of_rules(name):
    assert nardy.read_match(SAMPLES / name).rules == replace(Rules.russian(), beavers=True)


def test_a_checkpoint_of_the_second_release_shows_its_result_and_takes_no_more(sample_engine, tmp_path):
    path = shutil.copy(SAMPLES / "rollout-v1-exact-endings.json", tmp_path)
    assert sample_engine.rollout(ROLLED, 36, checkpoint=path).equity == 0.33060940106709796
    with pytest.raises(nardy.NardyError, match="plays differently"):
        sample_engine.rollout(ROLLED, 72, checkpoint=path)


@pytest.mark.parametrize("is_named", [False, True])
def test_a_shipped_network_of_an_earlier_release_is_not_called_another_network(tmp_path, is_named):
    path = Path(shutil.copy(SAMPLES / "rollout-v2.json", tmp_path))
    name = json.loads(path.read_text(encoding="utf-8"))["origin"]["network_name"]
    with pytest.raises(nardy.NardyError, match="plays differently"):
        nardy.Engine(network=name if is_named else None).extend_rollout(path, 500)
    assert path.read_bytes() == (SAMPLES / "rollout-v2.json").read_bytes()


def test_a_checkpoint_picks_its_own_shipped_network(engine, tmp_path):
    fast, path = nardy.Engine(network="fast"), tmp_path / "run.json"
    fast.rollout(ROLLED, 4, seed=1, checkpoint=path)
    assert engine.rollout(ROLLED, 8, checkpoint=path) == fast.rollout(ROLLED, 8, seed=1)


def test_a_checkpoint_names_every_rule_and_setting(engine, tmp_path):
    engine.rollout(ROLLED, 1, checkpoint=tmp_path / "run.json")
    document = json.loads((tmp_path / "run.json").read_text(encoding="utf-8"))
    named = document["rules"] | document["options"]
    assert {field.name for field in fields(Rules)} <= named.keys()
    assert nardy.TrialOptions.__annotations__.keys() - {"seed"} <= named.keys()


def test_pickle_version_1_of_games_with_their_count_of_throws_and_script():
    seeded, scripted = pickle.loads((SAMPLES / "dice-v1.pickle").read_bytes())
    original = nardy.Game(Rules.russian(), seed=9)
    original.roll()
    original.roll()
    for game in (seeded, original):
        game.play(game.legal_plays[0])
    assert (seeded.roll(), scripted.roll()) == (original.roll(), (4, 2))
