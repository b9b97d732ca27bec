"""Whether default rollouts have the means of long plain ones, and how many plain trials a default trial is worth."""

import argparse
import math
import statistics
from dataclasses import replace

import nardy
from intervals import POSITIONS as MOSTLY_LOPSIDED
from workloads import contact_positions

TRIALS = 648
PLAIN_TRIALS = {"strong": 3888, "fast": 38_880}


def situations() -> list[nardy.Situation]:
    """There are thirty: those of intervals.py, and positions from self-play with each of several cubes and scores."""
    centred = nardy.Situation()
    settings = [
        centred,
        replace(centred, cube=nardy.Cube(2, "opponent")),
        replace(centred, cube=nardy.Cube(16, "opponent")),
        replace(centred, match_length=7, score=(1, 4)),
        replace(centred, match_length=5, score=(3, 1)),
        replace(centred, match_length=11, score=(2, 5), cube=nardy.Cube(4, "opponent")),
        replace(centred, match_length=25, score=(3, 8), cube=nardy.Cube(8, "mover")),
    ]
    played = zip(contact_positions(3 * len(settings)), 3 * settings, strict=True)
    lopsided = (nardy.Situation.parse(f"XGID={xgid}") for xgid in MOSTLY_LOPSIDED.values())
    return [*lopsided, *(replace(setting, position=position) for position, setting in played)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--network", choices=PLAIN_TRIALS, default="strong")
    network = parser.parse_args().network
    engine = nardy.Engine(1, network=network)
    worth, gaps = [], []
    for seed, situation in enumerate(situations()):
        default = engine.rollout(situation, TRIALS, seed=seed)
        plain = engine.rollout(situation, PLAIN_TRIALS[network], seed=seed + 1000, variance_reduction=False)
        worth.append(plain.trials / default.trials * (plain.standard_error / default.standard_error) ** 2)
        gaps.append((default.equity - plain.equity) / math.hypot(default.standard_error, plain.standard_error))
    typical_gap = math.sqrt(statistics.mean(gap**2 for gap in gaps))
    print(
        f"{network}, {len(gaps)} positions: the means differ by {typical_gap:.2f} standard errors (root mean square), "
        f"by {statistics.mean(gaps):+.2f} on average and by {max(map(abs, gaps)):.2f} at most; "
        f"a default trial is worth a median of {statistics.median(worth):.0f} plain ones"
    )


if __name__ == "__main__":
    main()
