"""Analyses match files with nardy and with GNU Backgammon, both at 2-ply on one thread, and compares the two.

With --rollout-over it also times the rollouts of each match's mistakes, on two threads.
Error rates are compared in matches of 100 decisions or more.
GNU Backgammon is given each match as nardy writes it in SGF, as it cannot read every dialect.
"""

import argparse
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import nardy
from nardy._support.language import ENGLISH
from nardy.analysis import ratings
from nardy.reports.report import report_html
from peers import run_gnubg

LEAST_DECISIONS = 100

_SCRIPT = """
do("set analysis chequerplay evaluation plies 2", "set analysis cubedecision evaluation plies 2", "load match {path}")
seconds = timed(lambda: do("analyse match"))
match = gnubg.match(statistics=1, boards=0)
very_bad = [
    (number, sum(earlier["action"] == "move" for earlier in game["game"][:index]) + 1)
    for number, game in enumerate(match["games"], 1)
    for index, move in enumerate(game["game"])
    if move["action"] == "move" and move.get("analysis", dict()).get("skill") == "very bad"
]
result = dict(seconds=seconds, very_bad=very_bad, players=[match["stats"][side] for side in "XO"])
"""


def gnubg_analysis(match: nardy.Match) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "match.sgf")
        nardy.write_match(match, path)
        return run_gnubg(_SCRIPT.format(path=path))[0]


def gnubg_error_rate(statistics: dict[str, Any]) -> tuple[float, int]:
    moves, cube = statistics["moves"], statistics["cube"]
    decisions = moves["unforced-moves"] + cube["close-cube"]
    # For the cube, "error-skill" is a rate and not a total.
    cube_loss = sum(loss for name, loss in cube.items() if name.startswith("err-") and name.endswith("-skill"))
    return 1000 * (moves["error-skill"] + cube_loss) / max(decisions, 1), decisions


def time_rollouts(analysis: nardy.MatchAnalysis, over: float) -> str:
    began = time.perf_counter()
    deeper = nardy.Engine(threads=2).analyse(analysis, rollout_over=over)
    seconds = time.perf_counter() - began
    pairs = [(old, new) for old, new in zip(analysis.decisions, deeper.decisions, strict=True) if old.loss > over]
    clear = sum(len(set(map(ratings.mark, new.loss_interval or (0, 1)))) == 1 for _, new in pairs)
    changed = sum(old.mark != new.mark for old, new in pairs)
    return f"{len(pairs)} mistakes rolled out in {seconds:.0f} s: {clear} marks are clear, and {changed} changed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--rollout-over", type=float, metavar="LOSS")
    options = parser.parse_args()
    warnings.simplefilter("ignore", nardy.RecordWarning)
    engine = nardy.Engine(threads=1)
    our_seconds = their_seconds = 0.0
    close: list[bool] = []
    marks: list[str | None] = []
    analyses = []
    for path in options.files:
        match = nardy.read_match(path)
        began = time.process_time()
        analyses.append(ours := engine.analyse(match))
        seconds = time.process_time() - began
        theirs = gnubg_analysis(match)
        our_seconds, their_seconds = our_seconds + seconds, their_seconds + theirs["seconds"]
        print(f"{path.name:24} {seconds:.1f} s, gnubg {theirs['seconds']:.1f} s: {theirs['seconds'] / seconds:.1f}x")
        if options.rollout_over is not None:
            print(f"{path.name:24} {time_rollouts(ours, options.rollout_over)}")

        plays = {(decision.game, decision.turn): decision for decision in ours.decisions if decision.kind == "play"}
        marks += (plays[game, turn].mark for game, turn in theirs["very_bad"])
        rates = [gnubg_error_rate(statistics) for statistics in theirs["players"]]
        for player, (rate, decisions) in zip(ours.players, rates, strict=True):
            agrees = abs(player.gnubg_error_rate - rate) <= max(1, rate / 10)
            if sum(count for _, count in rates) >= LEAST_DECISIONS:
                close.append(agrees)
                print(
                    f"{path.name:24} {player.gnubg_error_rate:5.1f} over {player.gnubg_decisions:3} decisions, "
                    f"gnubg {rate:5.1f} over {decisions:3}{'' if agrees else '  apart'}",
                    flush=True,
                )

    print(f"The page of {len(analyses)} matches takes {len(report_html(analyses, ENGLISH).encode()) / 1e6:.1f} MB")
    print(f"{sum(close)} of {len(close)} error rates are within 10% or 1 point")
    print(
        f"Of gnubg's {len(marks)} very bad plays, {sum(map(bool, marks))} are marked, "
        f"{marks.count('very bad')} as very bad"
    )
    print(f"{our_seconds:.1f} s, gnubg {their_seconds:.1f} s: {their_seconds / our_seconds:.1f}x")


if __name__ == "__main__":
    main()
