import random
import zlib

import nardy
import numpy as np
import pytest
from helpers import ROOT, SAMPLES, position, random_position
from nardy import _core
from nardy.training import export
from nardy.training.checkpoint import Checkpoint

SHIPPED = Checkpoint.load(ROOT / "data" / "checkpoint.npz")


def as_array(positions):
    return np.array([(each.mover, each.opponent) for each in positions])


@pytest.fixture(scope="module")
def boards():
    """Half from self-play, and half absurd."""
    dice = random.Random(1)
    samples, _ = _core.self_play(_core.Model(None, ""), 1, 50_000, False, 0.0, 0.05)
    played = samples[:50_000, :52].reshape(-1, 2, 26)[:, :, 1:]
    absurd = as_array(random_position(dice) for _ in range(62_000))
    return np.concatenate([played, absurd[absurd[:, :, 6:].any(axis=(1, 2))][:50_000]])


def float_chances(boards, weights):
    """The network as it was trained, written again with NumPy."""
    samples = np.zeros((len(boards), 144), np.uint8)
    samples[:, :104] = np.tile(np.pad(boards, ((0, 0), (0, 0), (1, 0))).reshape(-1, 52), 2)
    inputs = _core.value_batch(samples)[0][::2]
    sums = inputs[:, :260] @ weights["main.checkers"] + weights["main.bias"]
    sums[:, :256] += inputs[:, 260:] @ weights["main.features"]
    products = sums[:, :256].clip(0, 2) * sums[:, 256:].clip(0, 2)

    def head(name):
        values = products
        for layer in ("second", "third", "output"):
            values = values.clip(0, 8) @ weights[f"main.{name}.{layer}.weight"].T + weights[f"main.{name}.{layer}.bias"]
        return 1 / (1 + np.exp(-values.clip(-30, 30)))

    rearmost = (np.arange(1, 26) * (boards > 0)).max(axis=2)
    is_race = rearmost.sum(axis=1) <= 25
    win, *given = np.where(is_race[:, None], head("race"), head("contact")).T
    may_be_gammoned, may_be_backgammoned = (boards.sum(axis=2) == 15).T, (~is_race[:, None] | (rearmost > 18)).T
    gammon, lose_gammon = win * given[0] * may_be_gammoned[1], (1 - win) * given[2] * may_be_gammoned[0]
    return np.stack(
        [
            win,
            gammon,
            gammon * given[1] * may_be_backgammoned[1],
            lose_gammon,
            lose_gammon * given[3] * may_be_backgammoned[0],
        ],
        1,
    )


def test_the_quantised_network_is_close_to_the_float_one_at_worst(engine, boards):
    floats = np.concatenate([float_chances(part, SHIPPED.weights) for part in np.array_split(boards, 10)])
    errors = np.abs((engine.evaluate_batch(boards) - floats) @ [2, 1, 1, -1, -1])
    print(f"worst {errors.max():.4f}, median {np.median(errors):.5f}")
    assert len(errors) == 100_000
    assert errors.max() < 0.01


def test_the_shipped_network_is_the_export_of_the_shipped_checkpoint(engine):
    assert nardy.Engine(network=export.network_file(SHIPPED.weights)).network_id == engine.network_id


@pytest.mark.parametrize("kernel", _core.available_kernels())
def test_every_kernel_gives_the_same_bits(kernel, engine, boards, monkeypatch):
    monkeypatch.setenv("NARDY_KERNEL", kernel)
    other, start = nardy.Engine(threads=1), nardy.Position.start()
    assert other.kernel == kernel
    assert np.array_equal(other.evaluate_batch(boards[::10]), engine.evaluate_batch(boards)[::10])
    assert other.rollout(start, 6, seed=1) == engine.rollout(start, 6, seed=1)


def test_a_batch_equals_single_evaluations_and_is_consistent(engine):
    dice = random.Random(3)
    positions = [random_position(dice) for _ in range(500)] + [position({}, {6: 15})]
    chances = engine.evaluate_batch(as_array(positions))
    assert chances.dtype == np.float32
    assert chances.tolist() == [list(engine.evaluate(each).probabilities) for each in positions]
    win, gammon, backgammon, lose_gammon, lose_backgammon = chances.T
    assert np.all((backgammon >= 0) & (backgammon <= gammon) & (gammon <= win) & (win <= 1))
    assert np.all((lose_backgammon >= 0) & (lose_backgammon <= lose_gammon) & (lose_gammon <= 1 - win + 1e-6))


def test_batches_take_any_integer_layout(engine, boards):
    some = boards[:5000]
    expected = engine.evaluate_batch(some)
    types = ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i2", ">i4")
    for variant in (*map(some.astype, types), np.asfortranarray(some), some.tolist()):
        assert np.array_equal(engine.evaluate_batch(variant), expected)
    assert engine.evaluate_batch(some[:0]).shape == (0, 5)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros((2, 25), int), "shape"),
        (np.zeros((1, 2, 26), int), "shape"),
        (np.zeros((1, 2, 25)), "integers"),
        ([[1], [1, 2]], "array of integers"),
        (None, "shape"),
        (np.full((9000, 2, 25), 257), "board [0-9]+: the mover has 257"),
        (np.full((1, 2, 25), -1, np.int8), "-1 checkers"),
        (np.ones((1, 2, 25), np.uint8), "25 checkers"),
        (np.eye(2, 25, dtype=np.int16)[None] * 256, "256 checkers on point 1"),
        (np.eye(2, 25, 24, dtype=np.uint8)[None] * 16, "16 checkers on the bar"),
        (np.full((1, 2, 25), 15, np.uint8), "375 checkers"),
    ],
)
def test_wrong_arrays_are_refused(engine, array, cause):
    with pytest.raises(nardy.NardyError, match=cause):
        engine.evaluate_batch(array)


def test_a_bad_network_file_is_refused():
    good = (SAMPLES / "network-v1.nardy").read_bytes()
    huge = b"\xff\x7f" * (len(good) // 2 - 8)
    for data, cause in (
        (b"hello", "not a nardy network"),
        (good[:8] + b"\x09" + good[9:], "version 9"),
        (good[:-1], "length"),
        (good[:-1] + bytes([good[-1] ^ 1]), "checksum"),
        (good[:12] + zlib.crc32(huge).to_bytes(4, "little") + huge, "overflow"),
    ):
        with pytest.raises(nardy.NardyError, match=cause):
            nardy.Engine(network=data)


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
