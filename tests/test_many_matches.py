"""`nardy analyse` over several files: who counts as one player, and what counts as one match."""

import json

import nardy
import pytest
from helpers import random_match


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "club").mkdir()


def write(name, seed, players=("Anna", "Boris")):
    match = random_match(seed, nardy.Rules(), 1, finish=True)
    match.players = players
    nardy.write_match(match, f"club/{name}")
    return match


def totals(cli, *options):
    status, output, _ = cli("analyse", "club", "--plies", 0, "--json", *options)
    assert status == 0
    return {player["name"]: player["rolls"] for player in json.loads(output)["players"]}


def test_a_match_counts_once_however_many_files_hold_it(cli, tmp_path):
    match = write("a.mat", 1)
    write("b.mat", 2)
    alone = totals(cli, "--save", "club")
    assert (tmp_path / "club" / "a.json").exists()
    assert totals(cli) == totals(cli, "--save", "club") == alone

    for _ in range(6):
        match.undo()
    nardy.write_match(match, "club/0-half-way.sgf")
    assert totals(cli) == alone
    assert "a.mat is the same match as" in cli("analyse", "club", "--plies", 0)[2]


def test_several_names_are_one_player_unless_they_have_met(cli):
    write("a.mat", 1)
    write("b.mat", 2, ("Carl", "anna_99"))
    everyone = totals(cli)
    assert totals(cli, "--player", "Anna", "--player", "anna_99") == {"Anna": everyone["Anna"] + everyone["anna_99"]}
    assert totals(cli, "--player", "Anna", "--player", "Boris") == {name: everyone[name] for name in ("Anna", "Boris")}
    assert "nobody is called 'Ana'" in cli("analyse", "club", "--plies", 0, "--player", "Anna", "--player", "Ana")[2]


@pytest.mark.parametrize(
    "command",
    [["analyse"], ["convert", "club/a.mat"], ["play"], ["rollout", "--checkpoint"], ["selfplay"], ["hint", "--from"]],
)
def test_a_name_that_is_too_long_is_the_stated_cause(cli, command):
    write("a.mat", 1)
    status, _, errors = cli(*command, "x" * 300 + ".json")
    assert status == 2
    assert "too long" in errors


def test_an_analysis_that_cannot_be_saved_is_still_shown(cli, monkeypatch):
    def fail(*_):
        raise nardy.NardyError("cannot write kept.json: No space left on device")

    write("a.mat", 1)
    monkeypatch.setattr("nardy.cli.analyse.write_analysis", fail)
    status, output, errors = cli("analyse", "club/a.mat", "--plies", 0, "--save", "kept.json")
    assert status == 2
    assert "Error rate" in output
    assert "No space left" in errors
