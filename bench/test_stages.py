"""Each stage through the Python API. Run with `pytest bench`."""

import nardy
import numpy as np
import pytest
from workloads import self_play_turns

ENGINE = nardy.Engine(threads=1, network="fast")
TURNS = self_play_turns(1000)


def test_generation(benchmark):
    assert benchmark(lambda: sum(len(position.legal_plays(dice)) for position, dice in TURNS)) > len(TURNS)


def test_hashing(benchmark):
    assert len(benchmark(lambda: {position.key for position, _ in TURNS})) == len({position for position, _ in TURNS})


def test_evaluation(benchmark):
    boards = np.array([(position.mover, position.opponent) for position, _ in TURNS])
    assert benchmark(ENGINE.evaluate_batch, boards).shape == (len(TURNS), 5)


def test_search(benchmark):
    assert any(benchmark(lambda: [ENGINE.best_play(position, dice, plies=2) for position, dice in TURNS[:50]]))


@pytest.mark.parametrize("full", [False, True], ids=["plain", "cubeful with variance reduction"])
def test_rollouts(benchmark, full):
    trials = 108 if full else 2592
    result = benchmark(ENGINE.rollout, nardy.Position.start(), trials, seed=1, cubeful=full, variance_reduction=full)
    assert result.trials == trials
