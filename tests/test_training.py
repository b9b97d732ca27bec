import shutil

import nardy
import numpy as np
import pytest
from float_networks import boards_of
from helpers import SAMPLES, position
from nardy import _core
from nardy.training import export
from nardy.training.checkpoint import Checkpoint

AHEAD = position({3: 5, 7: 1}, {13: 10, 8: 5})


@pytest.fixture
def recipes(monkeypatch):
    """With little rounds, and the host form in place of a GPU."""
    pytest.importorskip("torch", reason="training needs the extra `train`")
    from nardy.training import recipes

    monkeypatch.setenv("NARDY_CUDA", "host")
    for recipe, sizes in {
        recipes.SmallNetwork: {"PAIRS": 256, "RANKINGS": 64, "QUICK_SAMPLES": 5000, "SAMPLES": 300, "REFILL_ROUNDS": 2},
        recipes.ShippedNetworks: {
            "WIDTH": 64, "BLOCKS": 2, "GAMES": 96, "TURNS": 6, "OPENING_TURNS": 30, "CAPACITY": 20_000, "PAIRS": 128,
            "STEPS": 30, "RATE": 5e-3, "STUDENT_STEPS": 30, "STUDENT_RATE": 1e-2, "PRUNER_STEPS": 8, "RANKINGS": 64,
            "CHAINED_PAIRS": 2000, "SCOUT": recipes.ShippedNetworks.FAST,
        },
    }.items():  # fmt: skip
        for name, size in sizes.items():
            monkeypatch.setattr(recipe, name, size)
    return recipes


def knows_who_is_ahead(path):
    engine = nardy.Engine(network=path)
    return engine.evaluate(AHEAD).probabilities.win > 0.7 > 0.3 > engine.evaluate(AHEAD.flipped()).probabilities.win


def test_training_learns_resumes_and_exports(recipes, cli, tmp_path):
    from nardy.training.trainer import Trainer

    assert cli("train", tmp_path, "--rounds", 2)[0] == 0
    assert [report.round for report in Trainer(tmp_path, seed=1).train(14)] == list(range(3, 15))
    assert knows_who_is_ahead(tmp_path / "network.nardy")


def test_a_checkpoint_of_version_1_goes_on(recipes, cli, tmp_path):
    shutil.copy(SAMPLES / "training-v1.npz", tmp_path / "checkpoint.npz")
    status, _, errors = cli("train", tmp_path, "--device", "cuda")
    assert (status, "only with --device cpu" in errors) == (2, True)
    stored = export.network_file(Checkpoint.load(tmp_path / "checkpoint.npz").weights)
    assert cli("train", tmp_path, "--rounds", 7)[0] == 0
    assert (tmp_path / "network.nardy").read_bytes() == stored
    status, output, _ = cli("train", tmp_path, "--rounds", 8)
    assert (status, output.startswith("round 8: loss")) == (0, True)
    assert (tmp_path / "network.nardy").read_bytes()[8] == export.FILE_VERSION


def test_the_whole_recipe_resumes_and_makes_both_networks(recipes, cli, tmp_path):
    from nardy.training.trainer import Trainer

    stopped = next(report for report in Trainer(tmp_path, 1, "cuda").train(16) if report.round == 11)
    assert (list(stopped.losses), Checkpoint.load(tmp_path / "checkpoint.npz").rounds) == (["teacher", "pruner"], 10)
    status, output, _ = cli("train", tmp_path, "--device", "cuda", "--rounds", 16)
    assert (status, output.startswith("round 16: fast's loss")) == (0, True)
    assert knows_who_is_ahead(tmp_path / "fast.nardy")
    assert knows_who_is_ahead(tmp_path / "strong.nardy")
    assert "only with --device cuda" in cli("train", tmp_path)[2]


def test_a_student_computes_what_the_engine_makes_of_it(recipes):
    import torch
    from nardy.gpu.device import HOST
    from nardy.training.learner import value_batch
    from nardy.training.model import Gated, Pruner

    torch.manual_seed(1)
    student = Gated(recipes.ShippedNetworks.FAST).requires_grad_(False)
    student.biases[-1].normal_()
    samples, _ = _core.self_play(_core.Model.named("fast", ""), 1, 2000, False, 0.0)
    logits, _ = student.logits(value_batch(HOST, HOST.copy_structs(samples))[0])
    file = export.file_of(
        [export.gated_network(student.arrays(), student.shape.wiring)], export.FloatPruner(**Pruner().arrays())
    )
    errors = nardy.Engine(network=file).evaluate_batch(boards_of(samples))[:, 0] - logits[::2, 0].sigmoid().numpy()
    assert np.mean(np.abs(errors) < 0.002) > 0.98  # the rest are solved races


def test_a_damaged_training_checkpoint_is_refused(tmp_path):
    (tmp_path / "checkpoint.npz").write_bytes((SAMPLES / "training-v2.npz").read_bytes()[:2000])
    with pytest.raises(nardy.NardyError, match="damaged"):
        Checkpoint.load(tmp_path / "checkpoint.npz")
