import re
import subprocess
import sys

from helpers import ROOT, START


def run(name, *arguments):
    command = [sys.executable, ROOT / "examples" / name, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_best_plays(tmp_path):
    path = tmp_path / "positions.csv"
    path.write_text(f"name,xgid\nbad,hello\npoint,XGID={START}:0:0:1:31:0:0:0:0:10\n")
    _, bad, good = run("best_plays.py", path).splitlines()
    assert "neither an XGID" in bad
    assert "8/5 6/5" in good


def test_the_learner_learns():
    before, after = map(float, re.findall(r"(\S+) points", run("learner.py", "--steps", 1000, "--games", 100)))
    assert after > before + 1
