import socket

import nardy
import pytest
from helpers import running
from nardy.bots import fibs

LINE = (
    "board:P0:P1:7:6:3:-1:0:0:0:0:0:4:0:3:0:0:0:-4:4:0:0:0:-3:0:-5:0:0:0:0:1:2:"
    "-1:5:2:5:2:1:1:1:0:1:-1:0:25:1:2:0:0:0:0:0:0"
)


@pytest.fixture(scope="module")
def port():
    with running("bot", "--port", 0, "--plies", 1) as bot:
        yield int(bot.stdout.readline().rpartition(":")[2])


def test_a_board_line_is_read_for_seat_0():
    situation, awaits_answer = fibs.parse(LINE, nardy.Rules())
    assert not awaits_answer
    assert situation.seat == 0
    assert situation.dice == (5, 2)
    assert situation.score == (6, 3)
    assert situation.crawford
    assert (situation.position.mover[24], situation.position.opponent[24]) == (1, 2)


def test_malformed_lines_and_dropped_clients_do_not_stop_it(port):
    with socket.create_connection(("127.0.0.1", port)) as dropped:
        dropped.sendall(LINE[:50].encode())
    with socket.create_connection(("127.0.0.1", port), timeout=30) as client, client.makefile("r") as replies:
        for bad in (b"hello", b"\xff\xfe", b"9" * 10_000, LINE.replace(":4:0:3:", ":40:0:3:").encode()):
            client.sendall(bad + b"\n\0")
            assert replies.readline() == "\n"
        client.sendall(LINE.encode() + b"\n\0")
        assert fibs.parse(LINE, nardy.Rules())[0].position.parse_play(replies.readline(), (5, 2)).steps[0][0] == 25


@pytest.mark.parametrize("seat", [0, 1])
def test_gnubg_plays_whole_matches_against_it(gnubg, engine, port, tmp_path, seat):
    paths = [tmp_path / f"{seed}.sgf" for seed in range(3)]
    script = [
        "set display off", f"set player {1 - seat} gnubg", f"set player {1 - seat} chequerplay evaluation plies 0",
        f"set player {1 - seat} cubedecision evaluation plies 0", f"set player {seat} external 127.0.0.1:{port}",
    ]  # fmt: skip
    for seed, path in enumerate(paths):
        script += [f"set seed {seed + 10 * seat}", "new match 7", f"save match {path}"]
    gnubg("\n".join(f"do({command!r})" for command in script))

    answers = []
    for path in paths:
        match = nardy.read_match(path)  # a forfeited or illegal move would warn, which fails the test
        assert match.is_over
        # The bot judged the very situations that the record holds, or it would seem to have made errors.
        decisions = [each for each in engine.analyse(match, 1).decisions if each.player == seat]
        assert max(each.loss for each in decisions) < 1e-3
        answers += [each for each in decisions if each.kind == "take"]
    assert answers


@pytest.mark.parametrize("seat", [0, 1])
def test_it_beavers_a_wild_double_as_gnubgs_default_rules_allow(gnubg, seat):
    with running("bot", "--port", 0, "--plies", 0) as bot:
        port = int(bot.stdout.readline().rpartition(":")[2])
        script = [
            "set player 0 human", "set player 1 human", "new session", "set automatic roll off", "set board simple "
            + "0 -2 0 0 0 0 5 0 3 0 0 0 -5 5 0 0 0 -3 0 -5 0 0 0 0 0 2", f"set turn {1 - seat}",
            f"set player {seat} external 127.0.0.1:{port}", "double", "take",
        ]  # fmt: skip
        output = gnubg(
            "\n".join(f"do({command!r})" for command in script) + "\nprint('cube', gnubg.cubeinfo()['cube'])"
        )
    assert "cube 4" in output
