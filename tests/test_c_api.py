"""The C library gives the answers that Python does. Set NARDY_C_LIBRARY to the built library to run these."""

import ctypes
import random
from ctypes import byref, c_double, c_int32, c_size_t, c_void_p
from dataclasses import replace

import pytest
from c_library import (
    CCube,
    CCubeRollout,
    COptions,
    CPlay,
    CPlayRollout,
    CRanked,
    CResult,
    CSituation,
    library_and_engine,
)
from helpers import SAMPLES, board_of, random_situation
from nardy import Engine, Rules, Situation


@pytest.fixture(scope="module")
def c():
    with library_and_engine() as opened:
        yield opened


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


def test_ids_plays_and_steps_are_written_as_python_writes_them(c):
    (library, _), dice, text, size = c, random.Random(2), ctypes.create_string_buffer(96), c_size_t(96)
    for _ in range(300):
        situation, roll = replace(random_situation(dice), seat=1), (dice.randint(1, 6), dice.randint(1, 6))
        position, rules = situation.position, situation.rules
        for kind, expected in enumerate((situation.xgid, situation.gnubg_id, position.id)):
            assert library.nardy_write_id(to_c(situation), *(situation.dice or (0, 0)), kind, text, size, None) == 0
            assert text.value.decode() == expected

        for expected in position.legal_plays(roll, rules)[:5]:
            play = CPlay()
            assert library.nardy_read_play(to_c(situation), *roll, str(expected).encode(), byref(play), None) == 0
            assert library.nardy_write_play(to_c(situation), byref(play), text, size, None) == 0
            assert (text.value.decode(), tuple(play.result)) == (str(expected), sum(board_of(expected.result), ()))

        made, steps, count = position.next_steps(roll, (), rules)[:1], (c_int32 * 3 * 30)(), c_size_t()
        given = (c_int32 * 3 * len(made))(*made), c_size_t(len(made))
        assert (
            library.nardy_next_steps(to_c(situation), *roll, *given, None, steps, c_size_t(30), byref(count), None) == 0
        )
        assert [*map(tuple, steps[: count.value])] == position.next_steps(roll, made, rules)


def test_a_batch_gives_pythons_chances(c, engine):
    (library, handle), dice = c, random.Random(3)
    boards = [board_of(random_situation(dice).position) for _ in range(100)]
    data, found = bytes(count for board in boards for side in board for count in side), (c_double * 5 * 100)()
    assert library.nardy_evaluate_batch(handle, data, c_size_t(100), found, None) == 0
    assert [*map(list, found)] == engine.evaluate_batch(boards).tolist()


def test_rollouts_of_plays_give_pythons_results(c, engine):
    (library, handle), options = c, COptions(30, 5, (0, 0, 0, 1, 1, 1))
    situation, texts = Situation(dice=(3, 1), score=(1, 3), match_length=5), ["8/5 6/5", "24/20", "13/9"]
    plays, found = (CPlay * 3)(), (CPlayRollout * 3)()
    for text, play in zip(texts, plays, strict=True):
        assert library.nardy_read_play(to_c(situation), 3, 1, text.encode(), byref(play), None) == 0
    asked = to_c(situation), plays, c_size_t(3), byref(options)
    assert library.nardy_rollout_plays(handle, *asked, None, None, found, None) == 0
    expected = engine.rollout_plays(situation, plays=texts, trials=30, seed=5, drop_beaten=False)
    assert {
        text: (row.result.equity, row.difference, row.difference_error) for text, row in zip(texts, found, strict=True)
    } == {str(row.play): (row.equity, row.difference, row.difference_error) for row in expected}


@pytest.mark.parametrize("rules", [Rules(), Rules(beavers=True, jacoby=True)])
def test_a_rollout_of_the_cube_gives_pythons_result(c, engine, rules):
    (library, handle), options, found = c, COptions(30, 5, (0, 0, 0, 1, 1, 1)), CCubeRollout()
    situation, action = Situation(rules=rules), ctypes.c_char_p()
    assert library.nardy_rollout_cube(handle, to_c(situation), byref(options), None, None, byref(found), None) == 0
    equities, expected = (found.no_double.equity, found.double_take.equity), engine.rollout_cube(situation, 30, seed=5)
    assert library.nardy_cube_action(to_c(situation), *map(c_double, equities), byref(action), None) == 0
    assert (*equities, found.difference_error) == (expected.no_double, expected.double_take, expected.difference_error)
    assert action.value.decode() == expected.action


def test_bad_input_gives_a_status_and_a_message(c):
    message = ctypes.create_string_buffer(256)
    assert c[0].nardy_legal_plays(to_c(Situation()), 7, 1, None, c_size_t(0), byref(c_size_t()), message) == 1
    assert b"not 7" in message.value


def test_the_network_is_chosen_by_name_or_given_as_bytes(c):
    library, file, message = c[0], (SAMPLES / "network-v1.nardy").read_bytes(), ctypes.create_string_buffer(256)
    for network, create, *arguments in (
        ("fast", library.nardy_engine_create_named, b"fast"),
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
