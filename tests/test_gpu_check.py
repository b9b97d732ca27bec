"""The self-check refuses a device that is wrong, and only such a one."""

import nardy
import pytest
from helpers import NETWORK_V1, needs


@pytest.fixture(autouse=True)
def nothing_remembered(host_form, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("nardy.gpu.ranges._loaded", {})


def refusal(network="fast"):
    with pytest.raises(nardy.NardyError) as caught:
        nardy.Engine(network=network, device="cuda")
    assert caught.value.reason == "self_check"
    return caught.value


def plant(monkeypatch, names, fault):
    """`fault` is given each launch of those kernels, as a function that takes any changes to its arguments."""
    from nardy.gpu.device import HOST

    right = HOST.run

    def run(count, kernel):
        def launch(**changes):
            right(count, kernel._replace(**changes))

        return fault(launch, kernel) if type(kernel).__name__ in names.split() else launch()

    monkeypatch.setattr(HOST, "run", run)


def skipped(launch, kernel):
    pass


def with_the_first_rules(launch, kernel):
    launch(rulebooks=kernel.rulebooks[:1].repeat(len(kernel.rulebooks), 1))


def with_one_head(launch, kernel):
    launch()
    kernel.heads.zero_()


def with_scores_reversed(launch, kernel):
    launch()
    kernel.scores.neg_()


def with_the_last_play(launch, kernel):
    kernel.picks.copy_(kernel.ends - 1)


def with_no_double_worth_making(launch, kernel):
    verdicts = kernel.verdicts.clone()
    verdicts.view(needs("torch").float32)[:, 6] = -9  # the equity of double/take
    launch(verdicts=verdicts)


def with_an_illegal_address(launch, kernel):
    raise RuntimeError("CUDA error: an illegal memory access was encountered\nand some advice")


@pytest.mark.parametrize(
    ("network", "kernels", "fault", "stage"),
    [
        ("fast", "CountPlays ListPlays", with_the_first_rules, "legal plays"),
        ("fast", "RollDice", lambda launch, kernel: launch(turn=min(kernel.turn, 2)), "dice"),
        ("fast", "RollDice", lambda launch, kernel: launch(trials=kernel.trials.flip(0)), "dice"),
        ("fast", "Encode", with_one_head, "evaluations"),
        ("fast", "MultiplyHalves", skipped, "evaluations"),
        ("fast", "TakeHead", lambda launch, _: launch(residual=False), "evaluations"),
        ("fast", "TakeHead", with_an_illegal_address, "evaluations"),
        ("fast", "GiveVerdicts", lambda launch, _: launch(cube_weights=None), "cube equities"),
        ("fast", "GiveVerdicts", lambda launch, _: launch(learnt=nardy._core.Learnt.CUBE), "cube equities"),
        ("fast", "ScorePlays", with_scores_reversed, "chosen plays"),
        ("fast", "Pick", with_the_last_play, "chosen plays"),
        ("fast", "SubtractLuck", skipped, "trials"),
        ("fast", "EndOrDouble", with_no_double_worth_making, "trials"),
        ("strong", "ScreenCube", with_no_double_worth_making, "trials"),
    ],
)
def test_a_fault_in_a_kernel_or_in_the_dice_is_caught(monkeypatch, network, kernels, fault, stage):
    plant(monkeypatch, kernels, fault)
    assert refusal(network).fields["stage"] == stage


@pytest.mark.parametrize(
    ("network", "scale", "factor"),
    [
        ("fast", "ACCUMULATOR_SCALE", 1.03),
        ("fast", "DENSE_SCALE", 1.03),
        ("strong", "WORD_SCALE", 1.03),
        ("fast", "_LOGIT_SCALE", 2),
    ],
)
def test_a_wrong_scale_of_the_weights_is_caught(monkeypatch, network, scale, factor):
    """With a gated network the last scale is only that of the biases, so a small error in it hardly shows."""
    from nardy.gpu import networks

    monkeypatch.setattr(networks, scale, getattr(networks, scale) * factor)
    assert refusal(network).fields["stage"] == "evaluations"


@pytest.mark.parametrize("network", ["strong", "fast", NETWORK_V1], ids=["strong", "fast", "v1"])
def test_the_rounding_of_16_bits_is_no_fault(monkeypatch, network):
    from devices import ShortFloats

    boards = nardy.Engine(network="fast").self_play(2, seed=1).boards
    in_32_bits = nardy.Engine(network=network, device="cuda").evaluate_batch(boards)
    monkeypatch.setattr("nardy.gpu.finding.HOST", ShortFloats())
    in_16_bits = nardy.Engine(network=network, device="cuda").evaluate_batch(boards)
    assert 1e-5 < abs(in_16_bits - in_32_bits).max() < 0.005


def test_a_refusal_says_what_to_report_and_is_not_remembered(monkeypatch, cli, tmp_path):
    with monkeypatch.context() as patch:
        plant(patch, "SubtractLuck", skipped)
        for command in (["rollout", "--network", "fast"], ["train", tmp_path / "folder"]):
            status, output, errors = cli(*command, "--device", "cuda")
            assert (status, output) == (2, "")
            for part in ('"trials"', "device cpu", "report", "host form", "PyTorch 2", nardy.__version__):
                assert part in errors
        assert nardy.Engine(network="fast").network_id in refusal().fields["report"]
    assert nardy.Engine(network="fast", device="cuda").device == "cuda"


def test_a_pass_is_remembered_for_that_device_build_and_network(monkeypatch):
    from nardy.gpu import self_check
    from nardy.gpu.device import HOST

    checks = []
    monkeypatch.setattr(self_check, "check", lambda *given: checks.append(given))

    def is_checked(network):
        checks.clear()
        self_check.checked_player(HOST, nardy._core.Model.named(network, ""))
        return bool(checks)

    assert [is_checked(name) for name in ("fast", "fast", "strong")] == [True, False, True]
    monkeypatch.setattr(HOST, "description", "a GPU with a new driver")
    assert [is_checked("fast"), is_checked("fast")] == [True, False]
    monkeypatch.setattr("nardy.gpu.remembering.this_build", lambda: "the next build")
    assert is_checked("fast")
