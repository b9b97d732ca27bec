"""Processor time and peak memory of fresh processes: starting up, long rollouts, and long records. For Linux."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nardy


def measure(what: str, code: str) -> None:
    began = os.times()
    script = f"import nardy\n{code}\nprint(open('/proc/self/status').read())"
    status = subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True, check=True).stdout
    peak = int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024
    seconds = sum(os.times()[2:4]) - sum(began[2:4])
    print(f"{what}: {seconds:.2f} s, {peak:.0f} MB", flush=True)


def start() -> None:
    measure("Python, import nardy and a first 2-ply hint", "nardy.Engine().hint(nardy.Position.start(), dice=(4, 3))")


def rollouts() -> None:
    for trials in (10_000, 10_000_000):
        options = f"{trials}, cubeful=False, variance_reduction=False, truncate=6"
        measure(
            f"{trials:,} short plain trials", f"nardy.Engine(network='fast').rollout(nardy.Position.start(), {options})"
        )


def records() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for games in (1000, 10_000):
            session = nardy.Engine(network="fast").self_play(games, seed=1).session()
            for suffix in ("mat", "sgf", "json"):
                path, began = Path(folder, f"session.{suffix}"), time.process_time()
                nardy.write_match(session, path)
                written = f"{path.stat().st_size / 2**20:.1f} MB, written in {time.process_time() - began:.1f} s"
                measure(f"reading {games:,} games of .{suffix} ({written})", f"nardy.read_match({str(path)!r})")


SECTIONS = {section.__name__: section for section in (start, rollouts, records)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    for section_name in parser.parse_args().sections or SECTIONS:
        SECTIONS[section_name]()
