import nardy
import pytest
from helpers import ROOT, position
from nardy.training.checkpoint import Checkpoint


def test_training_learns_resumes_and_exports(cli, tmp_path, monkeypatch):
    pytest.importorskip("torch", reason="training needs the extra `train`")
    from nardy.training import trainer

    monkeypatch.setattr(trainer, "PAIRS_PER_STEP", 256)
    monkeypatch.setattr(trainer, "RANKINGS_PER_STEP", 64)
    monkeypatch.setattr(trainer, "QUICK_SAMPLES", 5000)
    assert cli("train", tmp_path, "--rounds", 2)[0] == 0
    reports = list(trainer.train(tmp_path, 14, seed=1))
    assert [report.round for report in reports] == list(range(3, 15))
    trained = nardy.Engine(network=tmp_path / "network.nardy")
    ahead = position({3: 5, 7: 1}, {13: 10, 8: 5})
    assert trained.evaluate(ahead).probabilities.win > 0.7 > 0.3 > trained.evaluate(ahead.flipped()).probabilities.win


def test_a_damaged_training_checkpoint_is_refused(tmp_path):
    (tmp_path / "checkpoint.npz").write_bytes((ROOT / "data" / "checkpoint.npz").read_bytes()[:5000])
    with pytest.raises(nardy.NardyError, match="damaged"):
        Checkpoint.load(tmp_path / "checkpoint.npz")
