"""The GPU path beside the CPU's: in its host form everywhere, and on a GPU where there is one."""

import importlib
import json
import os
import pickle
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import nardy
import numpy as np
import pytest
from float_networks import boards_of, inputs_of, random_network, random_pruner, random_residual
from helpers import NETWORK_V1, needs, position, random_position
from nardy import _core
from nardy.rollouts.job import Job
from nardy.rollouts.options import trial_options
from nardy.training import chain, export

START = nardy.Position.start()
MONEY, SCORE = (
    "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:3:0:10",
    "XGID=--aB-BBBB---bB-b-bbbbbA-A-:0:0:1:00:2:4:0:7:10",
)
LATE = "XGID=-BBBBBA-A-------a-abbbbb--:0:0:1:00:1:2:0:5:10"
RULES = [nardy.Rules(), nardy.Rules.russian(), nardy.Rules(hit_and_hide="never", backgammon="bar_only")]
NACKGAMMON = nardy.Situation(rules=nardy.Rules(start="nackgammon", beavers=True))
TO_EQUITY = [2, 1, 1, -1, -1]


@pytest.fixture
def gpu(form):
    return nardy.Engine(2, network="fast", device="cuda")


@pytest.fixture(scope="module")
def boards(fast):
    dice = random.Random(1)
    absurd = [(each.mover, each.opponent) for each in (random_position(dice) for _ in range(300))]
    return np.concatenate([fast.self_play(60, seed=1).boards[::5], absurd])


def situations_of(boards, rules, **score):
    positions = [nardy.Position(*board.tolist()) for board in boards]
    return [nardy.Situation(each, rules=rules, **score) for each in positions if sum(each.mover) and sum(each.opponent)]


def on_the_device(engine, situations, cubeful=True):
    """The player, the table and the nodes."""
    from nardy.rollouts.devices import gpu_of

    player, options = gpu_of(engine._spec).player, trial_options(nardy.rollout_options(cubeful=cubeful), 0)
    job = Job(engine._spec, situations[0], "position", (), options)
    rulebook = _core.Dealer(engine._spec.model, job.core).rulebook()
    jobs = (replace(job, situation=each) for each in situations)
    nodes = np.vstack([_core.Dealer(engine._spec.model, each.core).starts(0) for each in jobs])
    return player, player.device.copy(rulebook), player.device.copy_structs(nodes)


@pytest.mark.parametrize("rules", RULES)
def test_the_plays_are_the_legal_ones(gpu, boards, rules):
    from nardy.gpu.player import every_roll, legal_plays
    from nardy.search.study import ROLLS

    situations = situations_of(boards[::3], rules)
    player, table, nodes = on_the_device(gpu, situations)
    with player.device.in_use():
        ends, _ = legal_plays(player.device, table, nodes, every_roll(player.device, nodes))
    assert np.diff(ends.tolist(), prepend=0).tolist() == [
        len(each.position.legal_plays(dice, rules)) or 1 for dice in ROLLS for each in situations
    ]


@pytest.mark.parametrize("network", ["strong", "fast", NETWORK_V1], ids=["strong", "fast", "v1"])
@pytest.mark.parametrize(
    ("rules", "score"), [*((rules, {}) for rules in RULES), (RULES[0], {"match_length": 7, "score": (2, 4)})]
)
def test_it_chooses_the_plays_of_the_cpu(form, boards, network, rules, score):
    from nardy.search.study import ROLLS

    engine, situations = nardy.Engine(network=network, device="cuda"), situations_of(boards, rules, **score)
    player, table, nodes = on_the_device(engine, situations)
    rolls = np.random.default_rng(1).integers(21, size=len(nodes), dtype=np.uint8)
    with player.device.in_use():
        picks, children, _ = player.choose(table, nodes, player.device.copy(rolls), judged=True, valued=False)
    losses = []
    for situation, roll, board in zip(situations, rolls, boards_of(children[picks].cpu().numpy()), strict=True):
        play, result = engine.best_play(situation, ROLLS[roll], cubeful=True), nardy.Position(*board.tolist())
        if result != (play.result if play else situation.position.flipped()):
            (own,) = [each for each in situation.position.legal_plays(ROLLS[roll], rules) if each.result == result]
            ours, theirs = (engine.evaluate(situation.after(each)).equity for each in (own, play))
            losses.append(ours - theirs)
    # Floats round otherwise than integers, so near ties can go either way, also at the edge of the pruner's margin.
    assert len(losses) < 0.04 * len(situations)
    assert sum(abs(loss) > 0.003 for loss in losses) < 0.005 * len(situations)
    assert abs(sum(losses)) < 1e-4 * len(situations)


@pytest.mark.parametrize("network", ["strong", "fast", NETWORK_V1, "shapes"], ids=["strong", "fast", "v1", "shapes"])
def test_a_batch_has_the_chances_of_the_cpu(form, boards, network):
    if network == "shapes":
        judge = chain.chain_of(random_residual(64, 2), inputs_of(np.tile(boards, (3, 1, 1))))
        files = [export.file_of([each], random_pruner(64)) for each in (judge, random_network(384, 256, 96, 2, 0, 2))]
    for each in files if network == "shapes" else [network]:
        found, wanted = (nardy.Engine(network=each, device=device).evaluate_batch(boards) for device in ("cuda", "cpu"))
        errors = (found - wanted) @ TO_EQUITY
        assert 0 < np.abs(errors).max() < 0.015
        assert abs(errors.mean()) < 0.0005


def test_a_batch_solves_small_races_and_names_a_bad_board(gpu, fast):
    race = position({9: 1, 3: 1}, {11: 1})
    small = np.array([(race.mover, race.opponent)] * 20_000)
    assert np.array_equal(gpu.evaluate_batch(small), fast.evaluate_batch(small))
    assert gpu.evaluate_batch(small[:0]).shape == (0, 5)
    small[19_999, 0, 0] = 257
    for wrong, cause in ((small, "board 19999: the mover has 257"), (small[0], "shape"), (small / 2, "integers")):
        with pytest.raises(nardy.NardyError, match=cause):
            gpu.evaluate_batch(wrong)


def assert_alike(found, wanted, errors=1.0):
    """The GPU's trials do not split, so its error may be up to a few times the CPU's."""
    assert (found.trials, found.seed, found.status) == (wanted.trials, wanted.seed, wanted.status)
    allowed = errors * max(found.standard_error, wanted.standard_error) + 1e-3
    assert found.equity == pytest.approx(wanted.equity, abs=allowed)
    assert 0.7 * wanted.standard_error - 1e-3 < found.standard_error < 3 * wanted.standard_error + 1e-3
    assert list(found.probabilities) == pytest.approx(list(wanted.probabilities), abs=allowed)


@pytest.mark.parametrize(
    ("network", "xgid", "rules", "trials", "options"),
    [
        ("fast", MONEY, RULES[0], 72, {}),
        ("fast", MONEY, RULES[1], 72, {"opening": True}),
        ("fast", MONEY, RULES[2], 648, {"variance_reduction": False}),
        ("fast", SCORE, RULES[0], 72, {}),
        ("fast", NACKGAMMON.xgid, NACKGAMMON.rules, 72, {"opening": True, "truncate": 9}),
        (NETWORK_V1, SCORE, RULES[0], 648, {"variance_reduction": False, "cubeful": False, "stop_at_database": False}),
        ("strong", SCORE, RULES[0], 36, {"truncate": 7}),
        ("strong", MONEY, RULES[0], 36, {"variance_reduction": False, "cubeful": False}),
        ("strong", LATE, RULES[0], 72, {}),
    ],
)
def test_a_rollout_agrees_with_the_cpu(form, network, xgid, rules, trials, options):
    situation = nardy.Situation.parse(xgid, rules)
    engines = [nardy.Engine(2, network=network, device=device) for device in ("cuda", "cpu")]
    assert_alike(*(engine.rollout(situation, trials, seed=3, **options) for engine in engines), errors=2)


def test_trials_have_the_dice_of_the_cpu(gpu, fast):
    """In a small bear-off every play is exact, so the same dice give the same games."""
    ending = position({6: 2, 4: 2, 2: 1}, {6: 1, 5: 2, 3: 2})
    options = {"cubeful": False, "variance_reduction": False, "stop_at_database": False}
    found, wanted, other = (
        each.rollout(ending, 3000, seed=seed, **options) for each, seed in ((gpu, 1), (fast, 1), (gpu, 2))
    )
    assert abs(found.equity - wanted.equity) < 0.002 < abs(found.equity - other.equity)


def test_a_small_race_is_exact(gpu, fast):
    race = nardy.Situation(position({9: 1, 3: 1}, {11: 1, 2: 1}), match_length=5, score=(1, 2))
    assert gpu.rollout_cube(race, 36, seed=1) == fast.rollout_cube(race, 36, seed=1)


def test_plays_and_the_cube_stop_as_on_the_cpu(gpu, fast):
    options = {"seed": 1, "truncate": 2, "trials": 2000}
    found, wanted = (each.rollout_plays(START, top=3, dice="31", **options) for each in (gpu, fast))
    assert [row.status for row in found] == ["finished", "beaten", "beaten"]
    for ours, theirs in zip(found, wanted, strict=True):
        assert_alike(ours, theirs)
    found, wanted = (each.rollout_cube(SCORE, target_error=0.05, **options) for each in (gpu, fast))
    assert (found.status, found.action, found.trials) == ("precise", wanted.action, 324)
    assert found.double_take == pytest.approx(wanted.double_take, abs=0.005)


QUICK = {"seed": 1, "variance_reduction": False, "truncate": 4}


def test_a_checkpoint_goes_from_one_device_to_the_other(gpu, fast, tmp_path):
    for engine, trials in ((gpu, 500), (fast, 1000), (gpu, 1500)):
        result = engine.rollout(START, trials, checkpoint=tmp_path / "saved.json", **QUICK)
    assert_alike(result, fast.rollout(START, 1500, **QUICK), errors=0.5)


def test_cancelling_gives_the_result_so_far(gpu):
    cancel, seen = threading.Event(), []

    def progress(result):
        seen.append(result.trials)
        cancel.set()

    result = gpu.rollout(START, 10**9, cancel=cancel, progress=progress, **QUICK)
    assert (result.status, result.trials) == ("cancelled", seen[0])
    assert gpu.rollout(START, seconds=0.2, **QUICK).status == "out of time"


def test_running_out_of_memory_is_our_error_and_keeps_the_checkpoint(gpu, tmp_path, monkeypatch):
    from nardy.gpu.wave import Wave

    def fail(*_):
        raise needs("torch").OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")

    path = tmp_path / "saved.json"
    with monkeypatch.context() as patch, pytest.raises(nardy.NardyError, match="ran out of memory"):
        gpu.rollout(START, 10**9, checkpoint=path, progress=lambda _: patch.setattr(Wave, "_move", fail), **QUICK)
    saved = json.loads(path.read_text(encoding="utf-8"))["trials"]
    assert gpu.rollout(START, saved + 36, checkpoint=path, **QUICK).trials == saved + 36 > 36


def test_the_positions_of_a_list_share_waves(gpu, fast, boards, tmp_path, monkeypatch):
    from nardy.gpu.wave import Wave

    sizes, begin = [], Wave.__init__
    monkeypatch.setattr(
        Wave, "__init__", lambda self, *given, **named: (sizes.append(len(given[1])), begin(self, *given, **named))[1]
    )
    listed = [replace(each, rules=RULES[index % 3]) for index, each in enumerate(situations_of(boards[-30:], RULES[0]))]
    listed += [SCORE, "hello", SCORE, MONEY.replace(":00:", ":43:")]
    found = list(gpu.rollout_many(listed, 108, top=2, checkpoint=tmp_path, **QUICK))
    for ours, theirs in zip(found, fast.rollout_many(listed, 108, top=2, **QUICK), strict=True):
        assert (ours.line, ours.error) == (theirs.line, theirs.error)
        if not ours.error:
            assert_alike(*(row.result[0] if row.situation.dice else row.result for row in (ours, theirs)))
    assert sum(sizes) == len(listed) - 2 > 2 * len(sizes)


def test_a_list_that_is_left_stops_its_rollouts(gpu):
    before, rows = threading.active_count(), gpu.rollout_many(["hello", MONEY, SCORE], 10**9, **QUICK)
    assert next(rows).error
    rows.close()
    assert threading.active_count() == before


def test_workers_use_their_own_gpu(gpu, cli):
    distributed = pytest.importorskip("distributed")
    alone = gpu.rollout(START, 6000, **QUICK)
    with ThreadPoolExecutor(2) as pool:
        assert_alike(pickle.loads(pickle.dumps(gpu)).rollout(START, 6000, executor=pool, **QUICK), alone, errors=0.2)
    flags = ["--seed", 1, "--no-variance-reduction", "--truncate", 4, "--trials", 6000, "--network", "fast", "--json"]
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, dashboard_address=None) as cluster:
        status, output, _ = cli("rollout", "--device", "cuda", "--scheduler", cluster.scheduler_address, *flags)
    assert (status, json.loads(output)["equity"]) == (0, pytest.approx(alone.equity, abs=0.001))


PLAYED = {
    "cubeful": False,
    "variance_reduction": True,
    "stop_at_database": False,
    "truncate": 1,
    "opening": True,
    "seed": 2,
}
REFUSED = {"plies": 1, "cube_plies": 1, "statistics": True}


@pytest.mark.parametrize("option", nardy.TrialOptions.__annotations__)
def test_every_option_of_a_trial_is_obeyed_or_refused_by_name(gpu, fast, option):
    if option in REFUSED:
        for ask in (gpu.rollout, lambda *given, **named: gpu.rollout_many([given[0]], **named)):
            with pytest.raises(nardy.NardyError, match=rf" {option}\b.* needs? the device cpu"):
                ask(START, **{option: REFUSED[option]})
        return
    ending = position({6: 2, 5: 2, 4: 1, 2: 2}, {6: 2, 5: 2, 3: 1, 2: 2})
    usual = {"trials": 20, "seed": 1, "variance_reduction": False, "truncate": 2}
    if option == "stop_at_database":
        usual["cubeful"] = False
    found, wanted = (each.rollout(ending, **usual | {option: PLAYED[option]}).equity for each in (gpu, fast))
    assert abs(found - wanted) < 0.1 * abs(fast.rollout(ending, **usual).equity - wanted)


def test_a_game_that_the_engine_has_not_learnt_is_refused(gpu):
    with pytest.raises(nardy.NardyError, match="Hypergammon"):
        gpu.rollout(nardy.Situation(rules=nardy.Rules(start="hypergammon")))


def test_the_callers_settings_of_pytorch_change_no_result(gpu, boards):
    torch = needs("torch")
    usual = gpu.evaluate_batch(boards)
    with torch.autocast("cuda" if torch.cuda.is_available() else "cpu", torch.bfloat16), torch.inference_mode():
        assert np.array_equal(gpu.evaluate_batch(boards), usual)


def test_an_overflow_is_an_error_and_no_result(gpu, boards, monkeypatch):
    from nardy.gpu.networks import Gated

    logits = Gated.__call__
    monkeypatch.setattr(Gated, "__call__", lambda *given: logits(*given) * float("nan"))
    for ask in (lambda: gpu.evaluate_batch(boards), lambda: gpu.rollout(START, 36, **QUICK)):
        with pytest.raises(nardy.NardyError, match="GPU has failed"):
            ask()


def test_what_is_missing_is_said_in_one_line(cli):
    with pytest.raises(nardy.NardyError, match="device must be one of cpu, cuda"):
        nardy.Engine(device="gpu")
    script = "import sys; from nardy.cli import main; {}; main(['rollout', '--device', 'cuda'])"
    cases = {"sys.modules['torch'] = None": "pip install '.[gpu]'", "0": "this needs torch"}
    if importlib.util.find_spec("torch"):
        cases["0"] = "the device cuda needs"
    for setup, missing in cases.items():
        hidden = os.environ | {"CUDA_VISIBLE_DEVICES": "", "NARDY_CUDA": ""}
        done = subprocess.run(
            [sys.executable, "-c", script.format(setup)], capture_output=True, encoding="utf-8", env=hidden
        )
        assert done.returncode == 2, done.stderr
        assert done.stderr.count("\n") == 1, done.stderr
        assert missing in done.stderr, done.stderr


def test_a_plain_rollout_loads_nothing_of_the_gpu():
    script = "import nardy, sys; nardy.Engine().rollout(nardy.Position.start(), 1); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True
    ).stdout.split()
    assert {"nardy.rollouts.devices", "nardy.gpu", "torch"} & set(loaded) == {"nardy.rollouts.devices"}
