import contextlib
import importlib
import io
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from functools import partial
from pathlib import Path

import nardy
import pytest
from nardy import Action, Cube, Rules

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "tests" / "samples"
# A network that has learnt only the chances, so the cube comes from the formula.
NETWORK_V1 = SAMPLES / "network-v1.nardy"
START = "-b----E-C---eE---c-e----B-"
ROLLS = [(high, low) for high in range(1, 7) for low in range(1, high + 1)]
PLAIN = {"cubeful": False, "variance_reduction": False}
RULE_SETS = [Rules(), Rules.russian(), Rules(jacoby=True, beavers=True), Rules(crawford=False, max_cube=8)]
COMMAND = [sys.executable, "-m", "nardy"]
ON_WINDOWS = sys.platform == "win32"
windows_only = pytest.mark.skipif(not ON_WINDOWS, reason="needs Windows")


def position(mover, opponent):
    """From {point: checkers} for each side, in its own numbering."""
    return nardy.Position(mover, opponent)


def random_position(dice):
    """Anything that can exist: scattered, stacked, bearing off or on the bar."""
    sides = [{}, {}]
    for own, other in (sides, sides[::-1]):
        places = [place for place in range(1, dice.choice([7, 9, 26, 26])) if 25 - place not in other] or [25]
        places = dice.sample(places, dice.randint(1, len(places))) + [25] * (dice.random() < 0.15)
        for place in dice.choices(places, k=dice.choice([15, 15, 15, dice.randint(1, 15)])):
            own[place] = own.get(place, 0) + 1
    return position(*sides)


def random_bearoff(dice, *checkers):
    """With these numbers of checkers for the mover and the opponent."""
    return position(*(Counter(dice.choices(range(1, 7), k=count)) for count in checkers))


def random_situation(dice):
    """Any position, at any score, with any cube, under any rules, and rolled or not."""
    rules = dice.choice(RULE_SETS)
    length = dice.choice([0, 0, 1, 3, 5, 9, 40])
    score = (dice.randrange(length or 9), dice.randrange(length or 9))
    crawford = rules.crawford and length - 1 in score and dice.random() < 0.5
    cube = Cube() if crawford else dice.choice([Cube(), Cube(2, "mover"), Cube(2, "opponent"), Cube(8, "mover")])
    roll = dice.choice([None, dice.choice(ROLLS)])
    return nardy.Situation(random_position(dice), roll, cube, score, length, crawford, rules, dice.randrange(2))


def board_of(position):
    return [position.mover, position.opponent]


@contextlib.contextmanager
def interrupted(seconds=0.1):
    """Expects the block to end by a Ctrl-C that comes after `seconds`."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(seconds, _interrupt_this_process)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGINT, previous)


def _interrupt_this_process():
    if ON_WINDOWS:
        signal.raise_signal(signal.SIGINT)  # Windows, too, runs the handler of a real Ctrl-C on another thread.
    else:
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)


def random_match(seed, rules, length, *, finish=False):
    """Random legal actions. Unless `finish`, the last game may stop anywhere."""
    dice, match = random.Random(seed), nardy.Match(length, ("Аня", "Bob O'Neil, 2"), rules, seed=seed)
    odds = {Action.DOUBLE: 0.04, Action.PASS: 0.3, Action.BEAVER: 0.5, Action.RESIGN: 0.002}
    while not match.is_over and len(match.games) < 4 + 20 * bool(length):
        game = match.new_game()
        game.roll()
        while not game.is_over:
            if not finish and dice.random() < 0.001:
                return match
            actions = [action for action in game.legal_actions if game.moves or action != Action.RESIGN]
            action = dice.choices(actions, [odds.get(action, 1) for action in actions])[0]
            if action == Action.PLAY:
                game.play(dice.choice(game.legal_plays or [None]))
            elif action == Action.RESIGN:
                game.resign(dice.randint(1, 3))
            else:
                getattr(game, "pass_" if action == Action.PASS else action)()
    return match


NAMES = ('=1+1</script><img src=x onerror="document.title=1">', "[bold]$b\x1b[31m")
COMMENT = "<!--<script></script><img src=x>\nsecond & line"


def blunders(length=7, rules=Rules(), names=NAMES, **options):  # noqa: B008
    """Player 0 blunders with 31 and doubles far too soon; player 1 wrongly passes."""
    match = nardy.Match(length, names, rules, dice="31 42", **options)
    game = match.new_game()
    for play in ("6/2", "8/4 6/4"):
        game.roll()
        game.play(play)
    game.annotate(COMMENT)
    game.double()
    game.pass_()
    return match


SECRET = "0123456789abcdef" * 4


def verifiable_match(rules, seeds=('Аня\'s  "seed"', "b]"), length=5):
    """Its first game is played out. The second ends after a roll, as player 1 forfeits. The secret is revealed."""
    match = nardy.Match(length, ("Anna", "Boris"), rules, secret=SECRET)
    for player, seed in enumerate(seeds):
        match.add_seed(player, seed)
    for number in (1, 2):
        game = match.new_game()
        while not game.is_over and not (number == 2 and len(game.moves) > 3 and game.situation.dice):
            game.play(next(iter(game.legal_plays), None)) if game.situation.dice else game.roll()
    match.forfeit(1)
    match.reveal_secret()
    return match


def story(match):
    """All that happened in a match, for comparing."""
    games = [
        (game.start_score, game.crawford, game.winner, game.points, game.ending, game.moves) for game in match.games
    ]
    return match.length, match.players, games


def played_again(match):
    """The match once more, with Python checking every move and working out every score and Crawford game."""
    first = match.games[0]
    again = nardy.Match(match.length, match.players, match.rules)
    for game in match.games:
        setting = {"score": first.start_score, "crawford": first.crawford, "start": first.start}
        replay = again.new_game(**setting) if game is first else again.new_game()
        for move in game.moves:
            replay._record(move)
    return again


def written(match, format):
    file = io.StringIO()
    nardy.write_match(match, file, format=format)
    return file.getvalue()


def record_of(text, **options):
    return nardy.read_record(io.BytesIO(text.encode() if isinstance(text, str) else text), **options)


def as_people_save_it(text):
    """The same text, as Windows and mail programs leave it."""
    windows = text.replace("\n", "\r\n")
    quoted = "".join(f"> {line}\n" for line in text.splitlines())
    return [
        windows.encode("utf-8-sig"),
        windows.encode("utf-16"),
        text.replace("\n", " \n\n").encode(),
        f"Subject: our match\n\nHere it is.\n\n{text}\n\n-- \nAnna\n".encode(),
        f"On Monday, Anna wrote:\n{quoted}\nThanks!\n".encode(),
    ]


def needs(module):
    """Imports a module of the extra `gpu`. CI sets NARDY_REQUIRE_PEERS, so that a missing one cannot pass as a skip."""
    if os.environ.get("NARDY_REQUIRE_PEERS"):
        return importlib.import_module(module)
    return pytest.importorskip(module, reason=f"{module} comes with the extra `gpu`")


def wait_until(condition, seconds=60):
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, "timed out"
        time.sleep(0.02)
    return found


@contextlib.contextmanager
def running(*arguments, **options):
    """The `nardy` command as a process of its own, killed at the end."""
    command = [*COMMAND, *map(str, arguments)]
    if ON_WINDOWS:
        options["creationflags"] = subprocess.CREATE_NO_WINDOW  # With a console of its own, only it gets our Ctrl-C.
    else:
        options["preexec_fn"] = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job ignores it.
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, encoding="utf-8", env=os.environ | {"LC_ALL": "C.UTF-8"}, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


CTRL_C_ON_CONSOLE = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
assert kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def press_ctrl_c(process):
    """For a process from `running`. Windows sends Ctrl-C only to a whole console, so a helper joins that one."""
    if ON_WINDOWS:
        subprocess.run([sys.executable, "-c", CTRL_C_ON_CONSOLE, str(process.pid)], check=True)
    else:
        process.send_signal(signal.SIGINT)
