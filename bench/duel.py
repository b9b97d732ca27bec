"""Cubeless money games between the play that rollouts make and GNU Backgammon's 0-ply, by `nardy.duel`."""

import argparse

import gnubg_nn
import nardy
import numpy as np
from numpy.typing import NDArray


def gnubg_scores(results: NDArray[np.uint8]) -> list[float]:
    """Its equity for the player who has just played."""
    scores = []
    for (mover, opponent), points in zip(results.tolist(), nardy.points_batch(results).tolist(), strict=True):
        if points:
            scores.append(-float(points))
            continue
        win, gammon, backgammon, lose_gammon, lose_backgammon = gnubg_nn.probabilities([opponent, mover], 0)
        scores.append(1 - 2 * win - gammon - backgammon + lose_gammon + lose_backgammon)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--network", help="strong (the default), fast, or a file")
    options = parser.parse_args()
    bot = nardy.Bot(engine=nardy.Engine(network=options.network), plies=0)
    result = nardy.duel(bot, gnubg_scores, options.games, options.seed)
    print(
        f"{result.mean:+.4f} points a game over {result.games:,} games; standard error {result.standard_error:.4f}, "
        f"95% interval {result.interval[0]:+.4f} to {result.interval[1]:+.4f}"
    )


if __name__ == "__main__":
    main()
