"""A player's errors by kind of position and of cube error."""

import csv
import io
import json
import pickle
from dataclasses import replace

import nardy
import pytest
from helpers import blunders, random_match
from nardy import CubeAction, Situation
from nardy.analysis import kinds, profiles, standings

START = "24:2 13:5 8:3 6:5"


@pytest.mark.parametrize(
    ("set_up", "kind"),
    [
        (f"{START} / {START}", "opening"),
        ("31: 8/5 6/5; 43: 24/21 13/9", "opening"),
        ("24:1 22:1 13:2 11:1 8:2 6:3 5:2 4:2 9:1 / 24:1 23:1 13:3 9:1 8:2 6:3 7:2 4:2", "middle game"),
        ("24:2 13:3 8:2 6:4 3:2 1:2 / bar:2 13:5 8:3 6:5", "blitz"),
        ("23:2 8:2 7:2 6:3 5:2 4:2 13:2 / 24:2 13:3 8:3 6:3 5:2 4:2", "prime"),
        ("20:2 13:3 8:3 6:3 5:2 4:2 / 13:4 8:4 6:5 4:2", "holding game"),
        ("20:2 13:5 8:3 6:5 / 21:2 13:5 8:3 6:5", "holding game"),
        ("24:2 22:2 13:3 8:2 6:4 5:2 / 8:3 7:2 6:4 5:3 4:3", "back game"),
        ("13:2 8:3 6:5 5:5 / 10:2 8:3 6:5 5:5", "race"),
        ("6:5 5:5 / 6:3 4:3", "bear-off"),
        ("6:3 5:3 4:3 3:2 / 24:2 6:3 5:3 4:3 3:2 2:2", "bear-off"),
    ],
)
def test_textbook_positions_have_their_kind_whoever_is_on_roll(set_up, kind):
    situation = Situation.parse(set_up)
    assert (kinds.position_kind(situation), kinds.position_kind(situation.after(None))) == (kind, kind)


def test_the_start_of_nackgammon_is_an_opening_and_no_back_game():
    assert kinds.position_kind(Situation(rules=nardy.Rules(start="nackgammon"))) == "opening"


@pytest.mark.parametrize(
    ("right", "of_doubler", "of_answer"),
    [
        (CubeAction.NO_REDOUBLE, "early double", "wrong pass"),
        (CubeAction.DOUBLE_TAKE, "missed double", "wrong pass"),
        (CubeAction.REDOUBLE_PASS, "missed cash", "wrong take"),
        (CubeAction.TOO_GOOD_PASS, "too good to double", "wrong take"),
    ],
)
def test_a_cube_error_is_named_by_what_was_right(right, of_doubler, of_answer):
    assert [kinds.cube_error_kind(right, is_answer=each) for each in (False, True)] == [of_doubler, of_answer]


@pytest.fixture(scope="module")
def analyses(fast):
    return [fast.analyse(random_match(seed, nardy.Rules(), length), 0) for seed, length in ((1, 7), (2, 0), (3, 11))]


def test_a_profile_adds_up_to_the_standings(analyses):
    totals = {each.name: each for each in standings(analyses)}
    for profile in profiles(analyses):
        total = totals[profile.name]
        cube = {row.kind: row.loss for row in profile.cube}
        assert sum(row.decisions for row in profile.positions) == total.gnubg_decisions
        assert sum(row.loss for row in profile.positions) == pytest.approx(total.checker_loss + total.cube_loss)
        assert sum(row.mistakes for row in profile.positions) == len(profile.mistakes) > 50
        assert [
            cube["missed double"] + cube["missed cash"],
            cube["early double"] + cube["too good to double"],
            cube["wrong take"],
            cube["wrong pass"],
        ] == pytest.approx(
            [total.missed_double_loss, total.wrong_double_loss, total.wrong_take_loss, total.wrong_pass_loss], abs=1e-3
        )
        losses = [each.loss for each in profile.mistakes]
        assert losses == sorted(losses, reverse=True)
        brief = replace(profile, mistakes=profile.mistakes[:2])
        assert pickle.loads(pickle.dumps(brief)) == brief


def test_the_command_gives_a_profile_as_a_table_csv_and_json(cli, tmp_path):
    for number, name in enumerate(("=Anna", "Anya")):
        nardy.write_match(blunders(names=(name, "Boris")), tmp_path / f"{number}.json")

    def output(*options):
        status, text, _ = cli("analyse", tmp_path, "--plies", 0, "--player", "=Anna", "--player", "Anya", *options)
        assert status == 0
        return text

    table = output("--profile")
    assert "=Anna. Matches: 2" in table
    assert next(line for line in table.splitlines() if line.startswith("early double")).split()[2:4] == ["2", "2"]
    assert "раннее удвоение" in output("--profile", "--lang", "ru")
    rows = list(csv.DictReader(io.StringIO(output("--profile", "--csv"))))
    assert [rows[0][name] for name in ("name", "by", "kind", "mistakes")] == ["'=Anna", "position", "opening", "4"]
    (profile,) = json.loads(output("--profile", "--json"))["profiles"]
    assert [str(row["loss"]) for row in profile["positions"] + profile["cube"]] == [row["loss"] for row in rows]
    decisions = list(csv.DictReader(io.StringIO(output("--csv"))))
    assert [(row["position_kind"], row["cube_error_kind"]) for row in decisions[:2]] == [
        ("opening", ""),
        ("opening", "early double"),
    ]
