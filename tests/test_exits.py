"""However a process ends, it ends cleanly."""

import signal
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from helpers import COMMAND, running
from test_bot import LINE

BUSY = """
import nardy, numpy, threading, time
engine, start = nardy.Engine(2, network="fast"), nardy.Position.start()
boards = numpy.array([(start.mover, start.opponent)] * 100_000)
def for_ever(work):
    while True:
        work()
for work in (
    lambda: engine.hint(start, 1, dice="43"),
    lambda: engine.hint(start, 4, dice="43"),
    lambda: engine.rollout(start, 10**9),
    lambda: engine.evaluate_batch(boards),
    lambda: engine.self_play(10**5, progress=lambda *_: time.sleep(0.01)),
    lambda: nardy.duel(nardy.Bot(engine=engine, plies=0), lambda results: numpy.zeros(len(results)), 10**5),
):
    threading.Thread(target=for_ever, args=[work], daemon=True).start()
class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)  # so that every thread asks for the GIL while Python is exiting
slow = Slow()
time.sleep(0.3)
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and limits")


def test_python_exits_while_threads_are_in_the_core():
    for _ in range(3):
        done = subprocess.run([sys.executable, "-c", BUSY], capture_output=True, text=True, timeout=60)
        assert (done.returncode, done.stderr) == (0, "")


@linux_only
def test_ctrl_c_ends_a_busy_bot():
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job would inherit ignoring it
    with running("bot", "--port", 0, "--plies", 4, stderr=subprocess.PIPE, preexec_fn=heed) as bot:
        port = int(bot.stdout.readline().rpartition(":")[2])
        with socket.create_connection(("127.0.0.1", port)) as client:
            client.sendall(f"{LINE}\n".encode() * 100)
            time.sleep(0.3)
            bot.send_signal(signal.SIGINT)
            assert (bot.communicate(timeout=30)[1].strip(), bot.returncode) == ("", 130)


@linux_only
@pytest.mark.parametrize("words", [["hint", "--json"], ["hint"], ["show"], ["rollout", "--trials", "2", "--csv"]])
def test_output_that_cannot_be_written_is_our_error(words):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "nardy: cannot write the output: No space left on device\n")


@linux_only
def test_too_many_threads_for_the_memory_is_our_error():
    limited = ["sh", "-c", 'ulimit -v 2000000; exec "$@"', "sh", *COMMAND, "rollout", "--threads", "1024", "--json"]
    done = subprocess.run(limited, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1
    assert "fewer" in done.stderr
