"""nardy's speed compared with GNU Backgammon's and bgsage's, on one thread, in one run.

Name sections to run only those.
"""

import argparse
import re
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from statistics import median

import nardy
import numpy as np
from peers import POSITIONS, bgsage_board, run_gnubg
from workloads import self_play_turns

ENGINES = {network: nardy.Engine(1, network=network) for network in ("strong", "fast")}
ENGINE = ENGINES["strong"]
TARGET_ERROR = 0.005


def seconds(action: Callable[[], object]) -> float:
    began = time.process_time()
    action()
    return time.process_time() - began


def compare(what: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{what}: {ours:,.0f} a second, {peer} {theirs:,.3f}: {ours / theirs:.1f}x", flush=True)


def gnubg_rollout(position: str, trials: int, *commands: str, full: bool, plies: int = 0) -> tuple[float, str]:
    """The seconds that the commands take, and what they print."""
    switch = "on" if full else "off"
    settings = [f"trials {trials}", "seed 1", f"chequerplay plies {plies}", f"cubedecision plies {plies}"]
    settings += [f"{name} {switch}" for name in ("varredn", "cubeful", "chequerplay cubeful")]
    set_up = [
        "set jacoby off",
        "new session",
        *(f"set rollout {setting}" for setting in settings),
        f"set gnubgid {position}:cAkAAAAAAAAE",
    ]
    return run_gnubg(f"do(*{set_up!r})\nresult = timed(lambda: do(*{commands!r}))")


def rollouts() -> None:
    """Each of our workloads is timed once, whatever it is compared with."""
    size = len(POSITIONS)
    for name, full, our_trials, their_trials_by_plies in (
        ("plain trials", False, 2592, {0: 1296}),
        ("cubeful trials with variance reduction", True, 648, {0: 72, 2: 6}),
    ):
        their_rates = {}
        for plies, trials in their_trials_by_plies.items():
            theirs = sum(gnubg_rollout(each, trials, "rollout", full=full, plies=plies)[0] for each in POSITIONS)
            their_rates[plies] = trials * size / theirs
        for network, engine in ENGINES.items():
            count = our_trials * (1 if network == "strong" else 3)
            roll_out = partial(engine.rollout, trials=count, seed=1, cubeful=full, variance_reduction=full)
            ours = sum(seconds(partial(roll_out, position)) for position in POSITIONS)
            for plies, their_rate in their_rates.items():
                compare(f"{network}, {name}", count * size / ours, f"gnubg at {plies}-ply", their_rate)


def precision() -> None:
    """The cube action, by the error of no double. An error falls with the root of the time, so runs are scaled."""
    import bgsage

    totals = dict.fromkeys(("nardy", "gnubg", "bgsage"), 0.0)

    def add(name: str, taken: float, error: float) -> None:
        totals[name] += taken * (error / TARGET_ERROR) ** 2 / len(POSITIONS)

    for position in POSITIONS:
        began = time.process_time()
        error = ENGINE.rollout_cube(position, 2592, seed=1).no_double_error
        add("nardy", time.process_time() - began, error)
        taken, output = gnubg_rollout(
            position, 216, "hint", "cmark cube set rollout", "analyse rollout cube", "hint", full=True
        )
        add("gnubg", taken, float(re.findall(r"([\d.]+)\]", output)[-2]))
        sage = bgsage.BgBotAnalyzer(eval_level="rollout", n_trials=216, parallel_threads=1)
        began = time.process_time()
        found = sage.cube_action(bgsage_board(nardy.Position.from_id(position)), jacoby=False, beaver=False)
        add("bgsage", time.process_time() - began, found.equity_nd_se)
    for name, total in totals.items():
        print(f"{name} reaches a standard error of {TARGET_ERROR} in {total:.1f} s: {total / totals['nardy']:.1f}x")


def search() -> None:
    turns = [(position, dice) for position, dice in self_play_turns(400) if len(position.legal_plays(dice)) > 1]
    ids = [nardy.Situation(position, dice).gnubg_id for position, dice in turns]
    theirs, _ = run_gnubg(
        "do('new session', 'set evaluation chequerplay evaluation plies 2')\n"
        "do('set evaluation chequerplay evaluation cubeful off')\n"
        f"result = sum(do('set gnubgid ' + id) or timed(lambda: do('hint 1')) for id in {ids!r})"
    )
    for network, engine in ENGINES.items():
        ours = sum(seconds(partial(engine.hint, position, 2, dice=dice, cubeful=False)) for position, dice in turns)
        compare(f"{network}, 2-ply hints", len(turns) / ours, "gnubg", len(turns) / theirs)


def evaluation() -> None:
    """Both are brief, so they take turns: a busy machine then slows them alike."""
    boards = np.array([(position.mover, position.opponent) for position, _ in self_play_turns(50_000)] * 20)
    batches = {"in the order of play": boards, "shuffled": np.random.default_rng(1).permutation(boards)}
    for (name, whole), (network, engine) in product(batches.items(), ENGINES.items()):
        batch = whole[:10_000] if network == "strong" else whole
        ours, theirs = [], []
        for _ in range(7):
            theirs.append(float(re.findall(r"result: (\d+)", run_gnubg("do('calibrate 100')")[1])[-1]))
            ours.append(len(batch) / seconds(partial(engine.evaluate_batch, batch)))
        compare(f"{network}, evaluate_batch, {name}", median(ours), "gnubg's calibrate", median(theirs))


def plays() -> None:
    import bgsage

    turns = self_play_turns(20_000)
    boards = [(bgsage_board(position), *dice) for position, dice in turns]
    ours = seconds(lambda: sum(len(position.legal_plays(dice)) for position, dice in turns))
    theirs = seconds(lambda: sum(len(bgsage.possible_moves(*board)) for board in boards))
    compare("calls of legal_plays", len(turns) / ours, "bgsage", len(turns) / theirs)


def threads() -> None:
    """Wall-clock time, so nothing else should be running."""
    for full, trials in ((False, 5184), (True, 1296)):
        gains = []
        for seed in range(7):
            times = []
            for count in (1, 2):
                began = time.perf_counter()
                nardy.Engine(count).rollout(POSITIONS[0], trials, seed=seed, cubeful=full, variance_reduction=full)
                times.append(time.perf_counter() - began)
            gains.append(times[0] / times[1])
        print(f"two threads, {'cubeful with variance reduction' if full else 'plain'}: {median(gains):.2f}x one")


SECTIONS = {section.__name__: section for section in (rollouts, precision, search, evaluation, plays, threads)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    print(ENGINE)
    for section_name in parser.parse_args().sections or SECTIONS:
        SECTIONS[section_name]()
