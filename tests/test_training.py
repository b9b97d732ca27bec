import shutil

import nardy
import numpy as np
import pytest
from float_networks import boards_of, inputs_of
from helpers import NETWORK_V1, SAMPLES, board_of, position
from nardy import _core
from nardy.search.spec import network_file
from nardy.training import export
from nardy.training.checkpoint import Checkpoint
from nardy.training.restoring import small_networks_of

AHEAD = position({3: 5, 7: 1}, {13: 10, 8: 5})


@pytest.fixture
def recipes(monkeypatch, host_form):
    """With little rounds, and the host form in place of a GPU."""
    from nardy.training import recipes, teachers
    from nardy.training.cube import CubeRecipe

    little = teachers.Sizes(
        games=96, turns=6, capacity=20_000, pairs=128, teacher_steps=30, student_steps=30, pruner_steps=8
    )
    for recipe, sizes in {
        CubeRecipe: {"SAMPLES": 6000, "STEPS": 40, "BATCH": 512, "CAPACITY": 50_000, "REFILL_ROUNDS": 2},
        recipes.NetworkRecipe: {"ON_A_CPU": little, "ON_A_GPU": little, "SCOUT": recipes.NetworkRecipe.FAST},
        teachers.LearningTeacher: {
            "WIDTH": 64, "BLOCKS": 2, "OPENING_TURNS": 30, "RATE": 5e-3, "student_rate": 1e-2, "CHAINED_PAIRS": 2000,
        },
    }.items():  # fmt: skip
        for name, size in sizes.items():
            monkeypatch.setattr(recipe, name, size)
    return recipes


def knows_who_is_ahead(path):
    engine = nardy.Engine(network=path)
    return engine.evaluate(AHEAD).probabilities.win > 0.7 > 0.3 > engine.evaluate(AHEAD.flipped()).probabilities.win


def test_the_small_networks_go_on_from_the_shipped_ones_and_the_judge_is_kept(recipes, cli, tmp_path, engine, fast):
    assert cli("train", tmp_path, "--rounds", 1)[0] == 0
    status, output, _ = cli("train", tmp_path, "--rounds", 2)
    assert status == 0
    assert output.startswith("round 2: fast's loss")

    at_a_score = nardy.Situation(score=(3, 1), match_length=5)
    strong, small = (nardy.Engine(network=tmp_path / name) for name in ("strong.nardy", "fast.nardy"))
    assert strong.network_id != engine.network_id
    assert strong.cube(at_a_score, 0) == engine.cube(at_a_score, 0)
    assert 0 < abs(small.cube(at_a_score, 0).no_double - fast.cube(at_a_score, 0).no_double) < 0.05
    assert "another judge" in cli("train", tmp_path, "--rounds", 3, "--network", with_another_judge(tmp_path))[2]
    assert "no --from-zero" in cli("train", tmp_path, "--rounds", 3, "--from-zero")[2]


def with_another_judge(folder):
    scout, pruner = small_networks_of(_core.Model.named("fast", ""))
    (path := folder / "other.nardy").write_bytes(export.file_of([scout, scout], pruner))
    return path


@pytest.mark.parametrize("name", ["fast", "strong"])
def test_a_network_file_comes_back_whole_from_its_floats(name):
    file = network_file(name)
    gated, pruner = small_networks_of(_core.Model(file, ""))
    networks = [export.gated_network(export.gated_arrays(gated))]
    if name == "strong":
        networks.append(export.judge_of(file, gated, pruner))
    assert export.with_cube_of(export.file_of(networks, pruner), file) == file


def test_a_network_with_no_judge_cannot_teach(recipes, cli, tmp_path):
    status, _, errors = cli("train", tmp_path, "--network", "fast")
    assert (status, list(tmp_path.glob("*.n*"))) == (2, [])
    assert "no scout and judge" in errors


@pytest.mark.parametrize("version", [1, 2])
def test_a_cpus_old_network_goes_on_as_fast_and_learns_from_the_judge(
    recipes, cli, tmp_path, engine, version, monkeypatch
):
    monkeypatch.setattr(recipes.ReadyJudge, "student_rate", 2e-2)
    shutil.copy(SAMPLES / f"training-v{version}.npz", tmp_path / "checkpoint.npz")
    boards = engine.self_play(10, seed=1).boards

    def error_after(rounds):
        assert cli("train", tmp_path, "--rounds", rounds)[0] == 0
        trained = nardy.Engine(network=tmp_path / "fast.nardy")
        return trained, np.abs(trained.evaluate_batch(boards) - engine.evaluate_batch(boards)).mean()

    stored, before = error_after(7)
    assert stored.evaluate(nardy.Position.start()).probabilities.win == pytest.approx(0.7311, abs=1e-4)
    assert error_after(12)[1] < 0.95 * before


def test_a_run_from_zero_resumes_on_either_device_and_makes_both_networks(recipes, form, cli, tmp_path):
    from nardy.training.trainer import Trainer

    stopped = next(report for report in Trainer(tmp_path, 1, "cuda").train(16) if report.round == 11)
    assert (list(stopped.losses), Checkpoint.load(tmp_path / "checkpoint.npz").rounds) == (["teacher", "pruner"], 10)
    assert "no --network" in cli("train", tmp_path, "--network", "strong")[2]
    status, output, _ = cli("train", tmp_path, "--rounds", 16)
    assert status == 0
    assert output.startswith("round 16: fast's loss")
    assert knows_who_is_ahead(tmp_path / "fast.nardy")
    assert knows_who_is_ahead(tmp_path / "strong.nardy")


@pytest.mark.parametrize("version", [3, 4])
def test_small_networks_that_have_not_had_their_rounds_are_not_written(recipes, cli, tmp_path, monkeypatch, version):
    from nardy.training import trainer

    monkeypatch.setattr(trainer, "ROUNDS_PER_SAVE", 6)
    stopped = trainer.Trainer(tmp_path, 1, "cuda")
    next(report for report in stopped.train(100) if report.round == 6)
    with pytest.raises(nardy.NardyError, match="not yet learnt"):
        stopped.save_networks()
    path = tmp_path / "checkpoint.npz"
    if version == 3:
        weights = Checkpoint.load(path).weights
        del weights["teachers_rounds"]
        np.savez(path, version=3, rounds=6, **weights)
    for rounds in (1, 6):
        status, _, errors = cli("train", tmp_path, "--rounds", rounds, "--device", "cuda")
        assert status == 2
        assert "needs --rounds 7 or more" in errors
        assert not list(tmp_path.glob("*.nardy"))
    assert "fast's loss" in cli("train", tmp_path, "--rounds", 7)[1]
    assert len(list(tmp_path.glob("*.nardy"))) == 2
    assert cli("train", tmp_path, "--rounds", 7)[0] == 0


def test_a_long_teacher_is_not_followed_by_a_token_round(recipes, cli, tmp_path):
    from nardy.gpu.device import HOST

    weights = recipes.NetworkRecipe(HOST, 1, None, {}).weights() | {"teachers_rounds": np.asarray(1000)}
    for done, asked in ((1000, 1001), (1003, 1003)):
        Checkpoint(done, weights).save(tmp_path / "checkpoint.npz")
        assert "needs --rounds 1333 or more" in cli("train", tmp_path, "--rounds", asked)[2]


def test_a_device_fits_the_small_networks_to_a_ready_judge(recipes, form, tmp_path):
    from nardy.training.trainer import Trainer

    trainer = Trainer(tmp_path, 1, "cuda", network="strong")
    assert all(0 < loss < 1 for report in trainer.train(3) for loss in report.losses.values())
    assert all(map(knows_who_is_ahead, trainer.save_networks()))


def test_the_cube_learns_resumes_and_leaves_the_other_networks_alone(recipes, cli, tmp_path):
    start = ("train", tmp_path, "--cube", "--network", "fast")
    assert cli(*start, "--rounds", 2)[0] == 0
    status, output, _ = cli(*start, "--rounds", 24)
    assert status == 0
    assert output.startswith("round 10: cube's loss")
    learnt, formula = (tmp_path / "network.nardy").read_bytes(), export.without_cube(network_file("fast"))
    assert export.without_cube(learnt) == formula

    # It never saw the shipped cube network, so it can come nearer to that only by learning the same things.
    boards = nardy.Engine(network="fast").self_play(30, seed=1).boards.tolist()
    situations = [nardy.Situation(nardy.Position(*board), score=(3, 1), match_length=5) for board in boards]
    shipped, *others = (
        nardy.Engine(network=network).cube_many(situations, plies=0)["no_double"]
        for network in ("fast", learnt, formula)
    )
    with_it, without_it = (np.abs(equities - shipped).mean() for equities in others)
    assert with_it < 0.8 * without_it


def test_a_stored_checkpoint_of_a_cube_goes_on(recipes, cli, tmp_path):
    shutil.copy(SAMPLES / "training-v2-cube.npz", tmp_path / "checkpoint.npz")
    start = ("train", tmp_path, "--cube", "--network")
    assert cli(*start, SAMPLES / "network-v2.nardy", "--rounds", 7)[0] == 0
    found = nardy.Engine(network=tmp_path / "network.nardy").cube(nardy.Situation(match_length=7), 0)
    assert found.no_double == pytest.approx(1.019893, abs=5e-4)

    # The folder's own file holds the network that is being corrected.
    status, output, _ = cli(*start, tmp_path / "network.nardy", "--rounds", 8)
    assert status == 0
    assert output.startswith("round 8: cube's loss")


def test_a_cube_can_be_trained_for_a_network_of_version_1(recipes, cli, tmp_path, sample_engine):
    assert cli("train", tmp_path, "--cube", "--network", NETWORK_V1, "--rounds", 1)[0] == 0
    trained, start = nardy.Engine(network=tmp_path / "network.nardy"), nardy.Position.start()
    assert trained.cube(start, 0) == sample_engine.cube(start, 0)
    at_a_score = nardy.Situation(start, score=(3, 1), match_length=5)
    assert trained.cube(at_a_score, 0).no_double != sample_engine.cube(at_a_score, 0).no_double


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "only with --cube"),
        (["--cube", "--network", "strong"], "cube of another network"),
        (["--cube", "--from-zero"], "cannot go with"),
        (["--cube", "--device", "cuda"], "trained on the CPU"),
        (["--cube", "--network", SAMPLES / "match-v1.json"], "not a nardy network"),
    ],
)
def test_a_cubes_checkpoint_goes_on_only_as_it_began(recipes, cli, tmp_path, options, cause):
    assert cli("train", tmp_path, "--cube", "--network", "fast", "--rounds", 1)[0] == 0
    stored = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, errors = cli("train", tmp_path, "--rounds", 2, *options)
    assert status == 2
    assert cause in errors
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == stored


def test_the_cube_network_computes_what_the_engine_makes_of_it(recipes):
    """Python cannot see the engine's other inputs, so only the checkers have weights here."""
    import torch
    from nardy.training.cube import CubeNetwork

    torch.manual_seed(1)
    network = CubeNetwork(0).requires_grad_(False)
    network.first.weight.zero_()
    network.checkers.normal_(0, 0.2)
    network.output.weight[5:].normal_(0, 0.3)
    formula = export.without_cube(network_file("fast"))
    engines = [nardy.Engine(network=file) for file in (export.with_cube(formula, network.exported()), formula)]
    for board in (nardy.Position.start(), nardy.Position.from_id("Ys/gASjM5uABBg")):
        checkers = torch.from_numpy(inputs_of(np.array([board_of(board)]))[:, :260])
        output = network.outputs(checkers, torch.zeros(1, 40))[0, 5].item()
        learnt, plain = (engine.cube(nardy.Situation(board, match_length=7), 0) for engine in engines)
        scale = 0.1 * 4 * plain.probabilities.win * plain.probabilities.lose
        assert abs(output) > 0.05
        assert learnt.no_double - plain.no_double == pytest.approx(output * scale, abs=5e-4)


def test_a_student_computes_what_the_engine_makes_of_it(recipes):
    import torch
    from nardy.gpu.device import HOST
    from nardy.training.learner import value_batch
    from nardy.training.model import Gated, Pruner

    torch.manual_seed(1)
    student = Gated(recipes.NetworkRecipe.FAST).requires_grad_(False)
    student.biases[-1].normal_()
    samples, _ = _core.judged_self_play(_core.Model.named("fast", ""), 1, 2000)
    logits, _ = student.logits(value_batch(HOST, HOST.copy_structs(samples))[0])
    file = export.file_of([export.gated_network(student.arrays())], export.FloatPruner(**Pruner().arrays()))
    errors = nardy.Engine(network=file).evaluate_batch(boards_of(samples))[:, 0] - logits[::2, 0].sigmoid().numpy()
    assert np.mean(np.abs(errors) < 0.002) > 0.95  # the rest are solved races


def test_a_damaged_training_checkpoint_is_refused(tmp_path):
    (tmp_path / "checkpoint.npz").write_bytes((SAMPLES / "training-v2.npz").read_bytes()[:2000])
    with pytest.raises(nardy.NardyError, match="damaged"):
        Checkpoint.load(tmp_path / "checkpoint.npz")


def test_training_leaves_pytorchs_settings_as_they_were(recipes, tmp_path):
    import torch
    from nardy.training.trainer import Trainer

    def settings():
        keeps_tiny_numbers = torch.tensor(1e-30) * 1e-10 > 0
        return torch.get_num_threads(), torch.get_rng_state().tolist(), bool(keeps_tiny_numbers)

    threads = torch.get_num_threads()
    torch.set_num_threads(3)
    before = settings()
    trainer = Trainer(tmp_path, seed=1)
    assert [settings() for _ in trainer.train(2)] == [before, before]
    torch.set_num_threads(threads)


@pytest.mark.parametrize("name", ["fast", "strong"])
def test_the_recipe_has_the_shapes_of_the_shipped_networks(name):
    shipped = pytest.importorskip("nardy.training.recipes", reason="training needs the extra `train`").NetworkRecipe
    # The first network's shape follows the header, the pruner's width and the number of networks.
    stated = np.frombuffer(network_file(name), "<i4", count=7, offset=24)
    assert tuple(stated) == (shipped.FAST if name == "fast" else shipped.SCOUT)


def test_a_run_keeps_the_shapes_that_it_was_begun_with(recipes, monkeypatch, tmp_path):
    from nardy.training.trainer import Trainer

    with monkeypatch.context() as earlier:
        earlier.setattr(recipes.NetworkRecipe, "FAST", recipes.NetworkRecipe.FAST._replace(featured=256))
        list(Trainer(tmp_path, 1, "cuda").train(1))
    assert [report.round for report in Trainer(tmp_path, 1, "cuda").train(2)] == [2]
    assert Checkpoint.load(tmp_path / "checkpoint.npz").weights["fast.features"].shape == (24, 256)
