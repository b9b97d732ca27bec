"""The C library gives the answers that Python does. Set NARDY_C_LIBRARY to the built library to run these."""

import ctypes
import os
import random
from ctypes import Structure, byref, c_double, c_int32, c_size_t, c_uint8, c_uint64, c_void_p

import pytest
from helpers import SAMPLES, random_situation
from nardy import Engine, Situation

pytestmark = pytest.mark.skipif(
    "NARDY_C_LIBRARY" not in os.environ, reason="NARDY_C_LIBRARY does not name the C library"
)


def structure(**fields):
    return type("Structure", (Structure,), {"_fields_": list(fields.items())})


CSituation = structure(board=c_uint8 * 50, numbers=c_int32 * 12)
CCube = structure(chances=c_double * 5, equities=c_double * 3, may_double=c_int32)
CPlay = structure(step_count=c_int32, steps=c_uint8 * 8, result=c_uint8 * 50)
CRanked = structure(play=CPlay, chances=c_double * 5, equity=c_double, plies=c_int32)
COptions = structure(trials=c_uint64, seed=c_uint64, numbers=c_int32 * 6)
CResult = structure(trials=c_uint64, chances=c_double * 5, equity=c_double, standard_error=c_double)


@pytest.fixture(scope="module")
def c():
    library, handle = ctypes.CDLL(os.environ["NARDY_C_LIBRARY"]), c_void_p()
    assert library.nardy_engine_create(2, byref(handle), None) == 0
    yield library, handle
    library.nardy_engine_destroy(handle)


def to_c(situation):
    rules = situation.rules
    numbers = (
        situation.cube.value, ["centre", "mover", "opponent"].index(situation.cube.owner), situation.match_length,
        *situation.score, situation.crawford, ["allowed", "not_at_home", "never"].index(rules.hit_and_hide),
        rules.backgammon == "bar_only", rules.max_cube, rules.jacoby, rules.beavers, rules.crawford,
    )  # fmt: skip
    return byref(CSituation(situation.position.mover + situation.position.opponent, numbers))


def test_ids_are_read_as_python_reads_them(c):
    (library, _), dice = c, random.Random(1)
    for _ in range(200):
        situation, roll = random_situation(dice), (c_int32 * 2)()
        for text in (situation.xgid, situation.gnubg_id):
            found, expected = to_c(Situation(rules=situation.rules)), Situation.parse(text, situation.rules)
            assert library.nardy_read_id(text.encode(), found, roll, None) == 0
            assert (bytes(found._obj), tuple(roll)) == (bytes(to_c(expected)._obj), expected.dice or (0, 0))
    message = ctypes.create_string_buffer(256)
    assert library.nardy_read_id(b"hello", found, None, message) == 1
    assert b"neither an XGID" in message.value


def test_every_kind_of_score_and_cube_gives_pythons_answers(c, engine):
    (library, handle), dice = c, random.Random(1)
    for _ in range(400):
        situation = random_situation(dice)
        found, expected = CCube(), engine.cube(situation, 1)
        assert library.nardy_cube(handle, to_c(situation), 1, byref(found), None) == 0
        assert list(found.equities) == pytest.approx(
            [expected.no_double, expected.double_take, expected.double_pass], abs=1e-5
        )
        assert found.may_double == situation.may_double

        best, count, ranking = CRanked(), c_size_t(), engine.hint(situation, 0, dice=(4, 2))
        assert library.nardy_hint(handle, to_c(situation), 4, 2, 0, byref(best), c_size_t(1), byref(count), None) == 0
        assert count.value == len(ranking)
        assert not ranking or tuple(best.play.result) == ranking[0].play.result.mover + ranking[0].play.result.opponent


def test_a_cancelled_rollout_holds_pythons_result_for_its_trials(c, engine):
    (library, handle), result = c, CResult()
    enough = ctypes.CFUNCTYPE(c_int32, ctypes.POINTER(CResult), c_void_p)(lambda so_far, _: so_far[0].trials > 20)
    options = COptions(10**6, 5, (0, 0, 0, 1, 1, 1))
    assert library.nardy_rollout(handle, to_c(Situation()), byref(options), enough, None, byref(result), None) == 2
    expected = engine.rollout(Situation(), result.trials, seed=5)
    assert (result.equity, result.standard_error) == (expected.equity, expected.standard_error)


def test_bad_input_gives_a_status_and_a_message(c):
    message = ctypes.create_string_buffer(256)
    assert c[0].nardy_legal_plays(to_c(Situation()), 7, 1, None, c_size_t(0), byref(c_size_t()), message) == 1
    assert b"not 7" in message.value


def test_the_network_is_chosen_by_name_or_given_as_bytes(c):
    library, file, message = c[0], (SAMPLES / "network-v1.nardy").read_bytes(), ctypes.create_string_buffer(256)
    for network, create, *arguments in (
        ("fast", library.nardy_engine_create_named, b"fast"),
        ("first", library.nardy_engine_create_named, b"first"),
        (file, library.nardy_engine_create_from_bytes, file, c_size_t(len(file))),
    ):
        handle, found = c_void_p(), CCube()
        assert create(1, *arguments, byref(handle), None) == 0
        assert library.nardy_cube(handle, to_c(Situation()), 0, byref(found), None) == 0
        library.nardy_engine_destroy(handle)
        assert found.equities[0] == Engine(network=network).cube(Situation(), 0).no_double

    for cause, create, *arguments in (
        (b"no network is called 'best'", library.nardy_engine_create_named, b"best"),
        (b"network is NULL", library.nardy_engine_create_named, None),
        (b"wrong length", library.nardy_engine_create_from_bytes, file, c_size_t(1000)),
    ):
        assert create(1, *arguments, byref(c_void_p()), message) == 1
        assert cause in message.value
