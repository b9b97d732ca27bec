"""Whole matches against GNU Backgammon or another release of nardy, with paired dice and the luck taken out."""

import argparse
import math
import random
import statistics
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import nardy
from opponents import Opponent, opponent


class Result(NamedTuple):
    """nardy's share of one match or more."""

    won: float
    luck: float
    """What its rolls added to its chance of winning, less what the opponent's added to theirs."""


def luck_of(engine: nardy.Engine, rolled: nardy.Situation, *, is_opening: bool) -> float:
    """In the roller's chance of winning the match. It averages to zero, however poor the engine's values."""
    return engine.luck(rolled, opening=is_opening) * engine.stake(rolled)


def play_game(game: nardy.Game, bot: nardy.Bot, other: Opponent, seat: int, dice: random.Random) -> float:
    """Returns the luck of the bot, which has `seat`."""
    luck = 0.0
    game.roll(dice.sample(range(1, 7), 2))
    is_opening = True
    while not game.is_over:
        situation, actions = game.situation, game.legal_actions
        player, sign = (bot, 1) if game.player == seat else (other, -1)
        if situation.dice:
            luck += sign * luck_of(bot.engine, situation, is_opening=is_opening)
            is_opening = False
            plays = game.legal_plays
            game.play(player.play(situation) if len(plays) > 1 else next(iter(plays), None))
        elif nardy.Action.TAKE in actions:
            (game.take if player.answer(situation) == nardy.Action.TAKE else game.pass_)()
        elif nardy.Action.DOUBLE in actions and player.doubles(situation):
            game.double()
        else:
            game.roll((dice.randint(1, 6), dice.randint(1, 6)))
    return luck


def play_match(length: int, bot: nardy.Bot, other: Opponent, seat: int, seed: str) -> Result:
    """Each game's dice depend only on the seed and the game's number."""
    match, luck = nardy.Match(length), 0.0
    while not match.is_over:
        dice = random.Random(f"{seed} {len(match.games)}")
        luck += play_game(match.new_game(), bot, other, seat, dice)
    return Result(match.winner == seat, luck)


def play_pairs(options: argparse.Namespace, numbers: range) -> list[Result]:
    """A pair is two matches with the same dice, and the seats exchanged."""
    bot = nardy.Bot(engine=nardy.Engine(1, network=options.network), plies=options.plies)
    pairs = []
    with opponent(options.release, options.plies) as other:
        for number in numbers:
            first, second = (
                play_match(options.length, bot, other, seat, f"{options.seed} {number}") for seat in (0, 1)
            )
            pairs.append(Result((first.won + second.won) / 2, (first.luck + second.luck) / 2))
    return pairs


def described(shares: list[float]) -> str:
    mean, error = statistics.fmean(shares), statistics.stdev(shares) / math.sqrt(len(shares))
    return (
        f"{mean:.2%}, standard error {error:.2%}, 95% interval {mean - 1.96 * error:.2%} to {mean + 1.96 * error:.2%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", metavar="PYTHON", help="play the nardy of this interpreter, not GNU Backgammon")
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--length", type=int, default=5)
    parser.add_argument("--plies", type=int, default=2, help="for both players")
    parser.add_argument("--network", help="strong (the default), fast or a file")
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    shares = [range(first, options.pairs, options.processes) for first in range(options.processes)]
    with ProcessPoolExecutor(options.processes) as pool:
        pairs = [pair for share in pool.map(partial(play_pairs, options), shares) for pair in share]
    print(f"nardy's share of {2 * len(pairs):,} matches to {options.length}, at {options.plies}-ply")
    print(f"as they ended: {described([pair.won for pair in pairs])}")
    print(f"without the luck: {described([pair.won - pair.luck for pair in pairs])}")


if __name__ == "__main__":
    main()
