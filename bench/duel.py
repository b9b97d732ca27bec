"""Cubeless money games between the play that rollouts make and GNU Backgammon's 0-ply, with the luck taken out.

Luck has a mean of zero whoever measures it, so the result does not depend on the evaluator that does.
"""

import argparse
import random
import statistics

import gnubg_nn
import nardy
from nardy.board.scoring import size_of_loss
from nardy.engine import searcher_of
from nardy.rollouts.results import interval


def gnubg_result(position: nardy.Position, dice: tuple[int, int]) -> nardy.Position:
    plays = position.legal_plays(dice)
    if len(plays) < 2:
        return plays[0].result if plays else position.flipped()
    _, key = gnubg_nn.best_move([list(position.opponent), list(position.mover)], *dice, b=1)
    ours, theirs = gnubg_nn.board_from_position_key(key)
    result = nardy.Position(theirs, ours)
    assert any(play.result == result for play in plays)
    return result


def luck(engine: nardy.Engine, position: nardy.Position, dice: tuple[int, int]) -> float:
    equities = searcher_of(engine).roll_equities(nardy.Situation(position), cubeful=False)
    return equities[dice] - sum(equity * (1 if high == low else 2) for (high, low), equity in equities.items()) / 36


def game(engine: nardy.Engine, dice: random.Random, sign: int) -> float:
    """nardy's points less its luck. `sign` is 1 on nardy's turns and -1 on the other's."""
    position, total = nardy.Position.start(), 0.0
    while not position.is_over:
        low, high = sorted((dice.randint(1, 6), dice.randint(1, 6)))
        total -= sign * luck(engine, position, (high, low))
        if sign > 0:
            play = engine.best_play(position, (high, low))
            position = play.result if play else position.flipped()
        else:
            position = gnubg_result(position, (high, low))
        sign = -sign
    return total - sign * size_of_loss(position, nardy.Rules())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--network", help="strong (the default), fast, first or a file")
    options = parser.parse_args()
    engine, dice = nardy.Engine(1, network=options.network), random.Random(options.seed)
    # Each side opens one game of a pair.
    pairs = [(game(engine, dice, 1) + game(engine, dice, -1)) / 2 for _ in range(options.games // 2)]
    mean, error = statistics.fmean(pairs), statistics.stdev(pairs) / len(pairs) ** 0.5
    low, high = interval(mean, error)
    print(
        f"{mean:+.4f} points a game over {2 * len(pairs):,} games; standard error {error:.4f}, "
        f"95% interval {low:+.4f} to {high:+.4f}"
    )


if __name__ == "__main__":
    main()
