"""How often a rollout's 95% interval holds the truth, with few trials: python bench/intervals.py [REPEATS]

The truth is the mean of a long rollout with variance reduction, which makes the same plays.
"""

import statistics
import sys
from itertools import product

import nardy

TRIALS, TRUE_TRIALS = (36, 72, 324), 15_552
MONEY = ":0:0:1:00:0:0:0:0:10"
POSITIONS = {
    "the start": "-b----E-C---eE---c-e----B-" + MONEY,
    "a holding game, 3-away 5-away": "--aB-BBBB---bB-b-bbbbbA-A-:0:0:1:00:2:4:0:7:10",
    "a close race": "--BBBCC-AA-A---a-a-cdbbb--" + MONEY,
    "a race 5% from lost": "---BBCC-AA-C-----aaccbbba-" + MONEY,
    "bearing off past a last checker": "-aBB---------------bbbbbb-" + MONEY,
    "a closed board, with the opponent's cube": "aBBBCCC------------ccbbbb-:1:-1:1:00:0:0:0:0:10",
    "hoping for a shot, owning the cube": "---BBCCC-------------ddcB-:1:1:1:00:0:0:0:0:10",
    "saving the gammon": "---BCCD--A-A-A--------bbb-" + MONEY,
    "needing two doubles, 2-away 4-away": "-BBB-AA--------------abb--:0:0:1:00:3:1:0:5:10",
}


def main() -> None:
    engine, repeats = nardy.Engine(network="fast"), int(sys.argv[1]) if sys.argv[1:] else 100
    truths = {
        (name, cubeful): engine.rollout(f"XGID={xgid}", TRUE_TRIALS, seed=0, cubeful=cubeful).equity
        for (name, xgid), cubeful in product(POSITIONS.items(), (False, True))
    }
    for cubeful, reduced, trials in product((False, True), (False, True), TRIALS):
        covered, widths = {}, []
        for name, xgid in POSITIONS.items():
            results = [
                engine.rollout(f"XGID={xgid}", trials, seed=seed, cubeful=cubeful, variance_reduction=reduced)
                for seed in range(1, repeats + 1)
            ]
            truth = truths[name, cubeful]
            covered[name] = statistics.mean(each.interval[0] <= truth <= each.interval[1] for each in results)
            if spread := statistics.stdev(each.equity for each in results):
                widths.append(statistics.mean(each.standard_error for each in results) / spread)
        worst = min(covered, key=lambda name: covered[name])
        print(
            f"{'cubeful' if cubeful else 'cubeless'}, {'reduced' if reduced else 'plain'}, {trials} trials: "
            f"{statistics.mean(covered.values()):.1%}, least {covered[worst]:.0%} ({worst}); "
            f"the median error is {statistics.median(widths):.2f} times the true one",
            flush=True,
        )


if __name__ == "__main__":
    main()
