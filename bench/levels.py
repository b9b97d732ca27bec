"""Each level's error rate in 7-point matches against itself, by GNU Backgammon's 2-ply, and its duel with `expert`."""

import argparse
from statistics import stdev

import nardy
from analysis import gnubg_analysis, gnubg_error_rate

LEVELS = ("beginner", "casual", "advanced", "expert", "world-class")


def self_match(bot: nardy.Bot, seed: int) -> nardy.Match:
    match = nardy.Match(7, seed=seed)
    while not match.is_over:
        game = match.new_game()
        while not game.is_over:
            bot.act(game)
    return match


def error_rate(level: str, engine: nardy.Engine, least_decisions: int) -> str:
    rates: list[tuple[float, int]] = []
    while (decisions := sum(count for _, count in rates)) < least_decisions or len(rates) < 4:
        match = self_match(nardy.Bot(level, engine, len(rates)), len(rates))
        rates += map(gnubg_error_rate, gnubg_analysis(match)["players"])
    mean = sum(rate * count for rate, count in rates) / decisions
    error = stdev((rate - mean) * count for rate, count in rates) * len(rates) ** 0.5 / decisions
    return f"error rate {mean:.1f}, standard error {error:.1f}, over {decisions:,} decisions"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decisions", type=int, default=1500)
    parser.add_argument("--games", type=int, default=1000)
    options, engine = parser.parse_args(), nardy.Engine(1)
    for level in LEVELS:
        result = nardy.duel(nardy.Bot(level, engine), nardy.Bot("expert", engine), options.games, 1, cubeful=True)
        against = f"{result.mean:+.3f} points a cubeful game against expert, standard error {result.standard_error:.3f}"
        print(f"{level}: {error_rate(level, engine, options.decisions)}; {against}", flush=True)


if __name__ == "__main__":
    main()
