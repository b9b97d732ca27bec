"""Python's single calls, its columns, C and HTTP give the same answers, and the same reasons for a refusal."""

import ctypes
import random
import re
from collections import Counter
from ctypes import byref, c_char_p, c_double, c_int32, c_size_t

import nardy
import pytest
from c_library import CCube, CRanked, CSituation, library_and_engine
from helpers import ROOT, START, random_situation

PLIES = 1
CHANCES = ("win", "win_gammon", "win_backgammon", "lose_gammon", "lose_backgammon")
EQUITIES = ("no_double", "double_take", "double_pass")
BAD_IDS = [
    f"XGID={START}:0:0:1:31:7:0:0:5:10",
    f"XGID={START}:4:1:1:31:0:0:0:0:3",
    f"XGID={START}:0:0:1:31:1:2:1:7:10",
    f"XGID={START}:1:1:1:31:6:2:1:7:10",
    f"XGID={START}:1:-1:1:D:0:0:0:0:10",
    f"XGID={START}:0:0:1:31:0:0:0:999:10",
    f"XGID={START}:0:0:1:71:0:0:0:0:10",
    f"XGID={START[:-1]}A:0:0:1:31:0:0:0:0:10",
    "XGID=--------------------------:0:0:1:31:0:0:0:0:10",
    "XGID=---O----------------------:0:0:1:31:0:0:0:0:10",
    "XGID=hello",
]


def ids():
    """Sound ones, and ones in which a field has been replaced at random."""
    dice = random.Random(26)
    sound = [random_situation(dice).xgid for _ in range(150)]
    spoilt = []
    for xgid in sound:
        fields = xgid.split(":")
        place = dice.randrange(1, len(fields))
        # Python finds an id amid other text, as C does not, so it would take a last field that is no number for such
        # text.
        fields[place] = dice.choice(["0", "1", "2", "9", "300", *(["-1", "D"] if place < len(fields) - 1 else [])])
        spoilt.append(":".join(fields))
    return [*sound, *spoilt, *BAD_IDS]


IDS = ids()


def single_calls(engine, xgid, question):
    """Each door gives the reason for a refusal, or else the play or action with its chances and equities."""
    try:
        if question == "cube":
            cube = engine.cube(xgid, PLIES)
            return str(cube.action), *cube.probabilities, *(getattr(cube, name) for name in EQUITIES)
        plays = engine.hint(xgid, PLIES, top=1)
        return (str(plays[0].play), *plays[0].probabilities, plays[0].equity) if plays else "blocked"
    except nardy.NardyError as error:
        return error.reason


@pytest.fixture(scope="module", params=["cube", "hint"])
def question(request):
    return request.param


@pytest.fixture(scope="module")
def expected(engine, question):
    return {xgid: single_calls(engine, xgid, question) for xgid in IDS}


def test_the_situations_are_of_every_kind(expected, question):
    reasons = Counter(answer if isinstance(answer, str) else "answered" for answer in expected.values())
    refusals = {
        "bad_input",
        "match_over",
        "cube_above_limit",
        "impossible_crawford",
        "impossible_double",
        "beyond_table",
    }
    refusals |= {"impossible_position", *(["no_dice", "game_over", "blocked"] if question == "hint" else [])}
    assert refusals <= reasons.keys()
    assert reasons["answered"] > 80


def test_the_columns(engine, expected, question):
    columns = engine.cube_many(IDS, PLIES) if question == "cube" else engine.hint_many(IDS, PLIES)
    names = ("action", *CHANCES, *EQUITIES) if question == "cube" else ("play", *CHANCES, "equity")
    for row, xgid in enumerate(IDS):
        answer = tuple(columns[name][row] for name in names)
        assert (columns["reason"][row] or (answer if answer[0] else "blocked")) == expected[xgid], xgid
        if not columns["reason"][row]:
            assert columns["warning"][row] == (nardy.Situation.parse(xgid).warning or "")


def test_http(engine, expected, question):
    testclient = pytest.importorskip("fastapi.testclient", reason="needs the extra `server`")
    from nardy.server.app import create_app
    from nardy.server.limits import Limits

    def over_http(client, xgid):
        found = client.post(f"/v1/{question}", json={"id": xgid, "plies": PLIES}).json()
        if "reason" in found:
            return found["reason"]
        if question == "cube":
            return found["action"], *found["probabilities"].values(), *(found[name] for name in EQUITIES)
        if "plays" not in found:  # Without dice this route gives the cube action, and /plays gives the refusal.
            return client.post("/v1/plays", json={"id": xgid}).json()["reason"]
        return next(
            ((best["play"], *best["probabilities"].values(), best["equity"]) for best in found["plays"]), "blocked"
        )

    with testclient.TestClient(create_app(engine, Limits())) as client:
        assert {xgid: over_http(client, xgid) for xgid in IDS} == expected


def in_c(library, handle, xgid, question, plies=PLIES):
    error = ctypes.create_string_buffer(256)
    library.nardy_default_situation.restype = CSituation
    situation = byref(library.nardy_default_situation())
    dice = (c_int32 * 2)()
    if library.nardy_read_id(xgid.encode(), situation, dice, error):
        return library.nardy_error_reason(error).decode()
    if question == "cube":
        cube, action = CCube(), c_char_p()
        if library.nardy_cube(handle, situation, plies, byref(cube), error):
            return library.nardy_error_reason(error).decode()
        assert library.nardy_cube_action(situation, *map(c_double, cube.equities[:2]), byref(action), error) == 0
        return action.value.decode(), *cube.chances, *cube.equities
    best, count, play = CRanked(), c_size_t(), ctypes.create_string_buffer(96)
    if library.nardy_hint(handle, situation, *dice, plies, byref(best), c_size_t(1), byref(count), error):
        return library.nardy_error_reason(error).decode()
    if count.value == 0:
        return "blocked"
    assert library.nardy_write_play(situation, byref(best.play), play, c_size_t(96), error) == 0
    return play.value.decode(), *best.chances, best.equity


def test_c(expected, question):
    with library_and_engine() as (library, handle):
        for xgid in IDS:
            assert in_c(library, handle, xgid, question) == pytest.approx(expected[xgid], abs=1e-6), xgid


def test_a_level_in_c(engine):
    xgid, quick_rollout = f"XGID={START}:0:0:1:43:1:2:0:7:10", 101
    best = engine.hint(xgid, level="quick-rollout")[0]
    with library_and_engine() as (library, handle):
        found = in_c(library, handle, xgid, "hint", quick_rollout)
    assert found == pytest.approx((str(best.play), *best.probabilities, best.equity), abs=1e-6)


def test_a_level_over_http(fast):
    testclient = pytest.importorskip("fastapi.testclient", reason="needs the extra `server`")
    from nardy.server.app import create_app
    from nardy.server.limits import Limits

    request = {"id": f"XGID={START}:0:0:1:43:1:2:0:7:10", "level": "quick-rollout"}
    with testclient.TestClient(create_app(fast, Limits())) as client:
        for route, ask in (("cube", fast.cube), ("evaluate", fast.evaluate)):
            found = client.post(f"/v1/{route}", json=request).json()
            assert (found["level"], found["equity"]) == (
                "quick-rollout",
                ask(request["id"], level="quick-rollout").equity,
            )
        assert client.post("/v1/hint", json=request).json()["plays"][0]["level"] == "quick-rollout"
        assert "left out" in client.post("/v1/hint", json={**request, "plies": 1}).json()["detail"]
    with testclient.TestClient(create_app(fast, Limits(max_plies=2))) as client:
        assert "above this server's limit" in client.post("/v1/hint", json=request).json()["detail"]


def test_pythons_rule_for_who_may_double_is_the_cores(fast):
    dice = random.Random(1)
    reasons = set()
    for situation in (random_situation(dice) for _ in range(300)):
        assert situation.may_double == (fast.cube(situation, 0).action != "cube not available")
        game = nardy.Game(start=nardy.Situation(**situation._fields() | {"dice": None}))
        if situation.may_double:
            game.double()
            continue
        with pytest.raises(nardy.IllegalActionError) as in_play:
            game.double()
        with pytest.raises(nardy.IllegalActionError) as by_the_core:
            fast.rollout_cube(situation, 1)
        assert in_play.value.reason == by_the_core.value.reason
        reasons.add(in_play.value.reason)
    assert reasons == {"opponents_cube", "crawford", "cube_at_limit", "dead_cube"}


def test_a_sure_point_is_cashed_at_every_door(engine):
    sure_win = "XGID=aBBBBBB----------AbdAaAeb-:0:0:1:00:0:0:1:0:10"
    cube = engine.cube(sure_win, 0)
    assert cube.no_double == pytest.approx(cube.double_pass)
    assert cube.action == engine.cube_many([sure_win], 0)["action"][0] == "double/pass"
    assert nardy.Bot("expert", engine).doubles(sure_win)
    assert engine.rollout_cube(sure_win, 100, seed=1).action == "double/pass"


def test_the_manual_lists_every_reason():
    python = " ".join(path.read_text(encoding="utf-8") for path in (ROOT / "python").rglob("*.py"))
    reasons = {
        *re.findall(r'reason ?= ?"(\w+)"', python),
        *nardy.games.state.OBJECTIONS,
        *nardy.board.position.OBJECTIONS,
    }
    core = " ".join(path.read_text(encoding="utf-8") for path in (ROOT / "cpp").rglob("*.cpp"))
    reasons |= set(re.findall(r'(?:Error|IllegalAction)\([^;]*,\s+"([a-z_]+)"\);', core))
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "errors.md").read_text(encoding="utf-8")))
    assert {"deadlock", "in_use"} <= reasons
    assert reasons - listed == set()
