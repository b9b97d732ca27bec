"""No command replaces a file that a user keeps, unless nothing of it is lost or --force is given."""

import json
import os
import pickle
import shutil
import stat
import subprocess
from pathlib import Path
from typing import get_args, get_type_hints

import nardy
import pytest
from helpers import NETWORK_V1, SAMPLES, START, blunders, random_match, running, story, wait_until
from nardy.cli import app
from test_dialects import SGF

NAMES = ("Anna", "Boris")
QUICK = "--plies 0 --network fast"
ROLLOUT = "rollout --trials 1 --truncate 1 --network fast"

# For each parameter that names something to write, the ways to aim it at a file.
OUTPUTS = {
    ("analyse", "save"): [f"analyse mine.mat {QUICK} --save"],
    ("analyse", "html"): [f"analyse mine.mat {QUICK} --html"],
    ("analyse", "checkpoint"): [f"analyse mine.mat {QUICK} --rollout-over 9 --checkpoint"],
    ("book", "make"): ["book --make"],
    ("convert", "target"): ["convert mine.mat"],
    ("duel", "save"): ["duel fast fast --games 2 --save"],
    ("hint", "svg"): [f"hint --rolls {QUICK} --svg"],
    ("play", "record"): ["play --length 1 --name Nobody"],
    ("rollout", "checkpoint"): [f"{ROLLOUT} --checkpoint", f"{ROLLOUT} --from mine.txt --checkpoint"],
    ("rollout", "plot"): [f"{ROLLOUT} --plot"],
    ("rollout", "text_folder"): [f"{ROLLOUT} --from mine.txt --text-folder"],
    ("selfplay", "target"): ["selfplay --games 1 --network fast"],
    ("serve", "folder"): ["serve --port 0 --folder"],
    ("show", "png"): ["show --png"],
    ("show", "svg"): ["show --svg"],
    ("train", "folder"): ["train --rounds 1"],
}
INPUTS = {"file", "files", "source", "met"}
REPLACEABLE = {"svg": ".svg", "plot": ".svg", "png": ".png", "html": ".html"}
KINDS_REPLACED = {option: (".html",) if option == "html" else (".svg", ".png") for option in REPLACEABLE}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nardy.write_match(short_match(), "mine.mat")
    Path("mine.txt").write_text(f"XGID={START}:0:0:1:00:0:0:0:0:10", encoding="utf-8")


def short_match(first_play="6/2", names=NAMES):
    match = nardy.Match(7, names, dice="31 42")
    game = match.new_game()
    for play in (first_play, "8/4 6/4"):
        game.roll()
        game.play(play)
    return match


@pytest.fixture(scope="module")
def kept_files(fast, tmp_path_factory):
    """One of each kind, none of which has anything to do with mine.mat."""
    folder, match = tmp_path_factory.mktemp("kept"), random_match(1, nardy.Rules(), 3)
    for suffix in ("mat", "txt", "sgf", "json"):
        nardy.write_match(match, folder / f"match.{suffix}")
    fast.rollout(nardy.Position.start(), 2, truncate=3, checkpoint=folder / "rollout.json")
    for name in ("analysis-v1.json", "analysis-v1.sgf", "rollout-v1.json", "selfplay-v1.npz", "training-v2.npz"):
        shutil.copy(SAMPLES / name, folder)
    shutil.copy(NETWORK_V1, folder)
    for name, content in {
        "results.pickle": pickle.dumps(match),
        "match.xg": b"RGMH" + bytes(100),
        "ids.csv": b"title,id\nStart,4HPwATDgc/ABMA\n",
        "table.xml": b"<?xml version='1.0'?><met></met>",
        "notes.txt": "Заметки".encode("cp1251"),
        "settings.json": b'{"theme": "dark"}',
        "no-extension": b"Notes",
        "board.svg": nardy.Situation(nardy.Position.start()).svg().encode(),
        "report.html": b"<!doctype html><title>A match</title>",
    }.items():
        (folder / name).write_bytes(content)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_every_path_that_a_command_takes_is_known_as_an_input_or_an_output():
    commands = {each.callback.__name__: get_type_hints(each.callback) for each in app.registered_commands}
    paths = {
        (command, name)
        for command, parameters in commands.items()
        for name, kind in parameters.items()
        if Path in (kind, *get_args(kind)) and name not in INPUTS
    }
    assert paths == OUTPUTS.keys()
    # A book takes hours to make, so nothing replaces one. A server replaces nothing but its own checkpoints.
    assert all("force" in commands[command] for command, _ in OUTPUTS if command not in ("book", "serve"))


@pytest.mark.parametrize(("option", "command"), [(key[1], each) for key, ways in OUTPUTS.items() for each in ways])
def test_no_output_harms_a_kept_file(cli, kept_files, option, command):
    for name, content in kept_files.items():
        if Path(name).suffix in KINDS_REPLACED.get(option, ()):
            continue
        Path(name).write_bytes(content)
        status, _, errors = cli(*command.split(), name)
        assert status == 2
        assert Path(name).read_bytes() == content
        assert name in errors or "extra" in errors


@pytest.mark.parametrize(("command", "option"), [key for key in OUTPUTS if key[1] in REPLACEABLE])
def test_a_picture_or_page_is_replaced_by_its_own_kind_alone(cli, kept_files, command, option):
    words, name = OUTPUTS[command, option][0].split(), f"new{REPLACEABLE[option]}"
    assert [cli(*words, name)[0] for _ in range(2)] == [0, 0]
    Path(name).write_bytes(kept_files["match.mat"])
    assert (cli(*words, name)[0], Path(name).read_bytes()) == (2, kept_files["match.mat"])


@pytest.mark.parametrize(
    "command",
    [
        f"analyse mine.mat {QUICK} --save",
        "convert mine.mat",
        f"{ROLLOUT} --checkpoint",
        "selfplay --games 1",
        "show --svg",
    ],
)
def test_force_replaces_a_file_unless_it_is_read_only(cli, kept_files, command):
    path = Path("kept.svg" if "--svg" in command else "kept.json")
    path.write_bytes(before := kept_files["match.json"])
    path.chmod(stat.S_IREAD)
    status, _, errors = cli(*command.split(), path, "--force")
    assert status == 2
    assert "read-only" in errors
    assert path.read_bytes() == before
    path.chmod(stat.S_IREAD | stat.S_IWRITE)
    assert cli(*command.split(), path, "--force")[0] == 0
    assert path.read_bytes() != before


def test_pythons_writers_replace_any_file_but_a_read_only_one(fast):
    nardy.write_match(blunders(), path := Path("kept.json"))
    nardy.write_match(match := short_match(), path)
    path.chmod(stat.S_IREAD)
    for write, value in ((nardy.write_match, blunders()), (nardy.write_analysis, fast.analyse(match, 0))):
        with pytest.raises(nardy.NardyError, match="read-only"):
            write(value, path)
    assert story(nardy.read_match(path)) == story(match)


@pytest.mark.parametrize("command", [f"analyse {{year}} {QUICK} --save out", "convert {year} out"])
def test_matches_of_the_same_name_both_remain_in_a_folder(cli, command):
    matches = {"2023": short_match(), "2024": short_match("8/5 6/5")}
    for year, match in matches.items():
        Path(year).mkdir()
        nardy.write_match(match, f"{year}/final.txt")
    assert [cli(*command.format(year=year).split())[0] for year in [*matches, *matches]] == [0] * 4
    found = {path.name: story(nardy.read_match(path)) for path in Path("out").iterdir()}
    assert found == {"final.json": story(matches["2023"]), "final-2.json": story(matches["2024"])}


def test_self_play_leaves_the_games_in_a_folder(cli):
    assert cli("selfplay", "games", "--games", 2, "--seed", 1)[0] == 0
    before = Path("games/game-2.mat").read_bytes()
    assert (cli("selfplay", "games", "--games", 2, "--seed", 2)[0], Path("games/game-2.mat").read_bytes()) == (
        2,
        before,
    )


@pytest.mark.parametrize("name", ["saved.json", "saved.sgf"])
@pytest.mark.parametrize(
    "command",
    [f"analyse mine.mat {QUICK} --save {{}}", "analyse {0} --plies 1 --network fast --save {0}", "convert mine.mat {}"],
)
def test_saved_rollouts_are_kept(cli, fast, name, command):
    nardy.write_analysis(fast.analyse(short_match(), 0, rollout_over=0.1, trials=324), name)
    before = nardy.read_analysis(name).decisions[0]
    assert cli(*command.format(name).split())[0] == 0
    after = nardy.read_analysis(name).decisions[0]
    assert (after.candidates[:4], after.loss, after.candidates[0].trials) == (before.candidates[:4], before.loss, 324)


def test_a_deeper_analysis_is_not_replaced_by_a_shallower_one(cli, fast):
    nardy.write_analysis(analysis := fast.analyse(short_match(), 1), "saved.json")
    status, _, errors = cli(*f"analyse mine.mat {QUICK} --save saved.json".split())
    assert status == 2
    assert "deeper analysis" in errors
    assert nardy.read_analysis("saved.json") == analysis


def test_a_record_is_replaced_by_a_later_state_of_its_match_but_not_by_an_earlier_one(cli):
    (later := short_match()).games[0].double()
    later.games[0].pass_()
    nardy.write_match(later, "later.mat")
    assert [cli("convert", name, "out.json")[0] for name in ("mine.mat", "later.mat", "mine.mat")] == [0, 0, 2]
    assert story(nardy.read_match("out.json")) == story(later)


@pytest.mark.parametrize("extra", ["WR[1650]BR[1580]", "GN[Final]", "SO[A book]", "N[Key]", "TE[1]", "BM[2]", "WL[59]"])
def test_a_file_that_is_converted_onto_itself_keeps_its_properties(cli, extra):
    for text in (SGF.replace("GM[6]", f"GM[6]{extra}", 1), SGF.replace(";W[33hehefcfc]", f";W[33hehefcfc]{extra}")):
        Path("game.sgf").write_text(text, encoding="utf-8")
        assert cli("convert", "game.sgf", "game.sgf") == (0, "", "")
        assert extra in Path("game.sgf").read_text(encoding="utf-8")

        Path("plain.sgf").write_text(SGF, encoding="utf-8")
        status, _, errors = cli("convert", "plain.sgf", "game.sgf")
        assert (status, "its SGF properties" in errors) == (2, True)


def test_a_file_is_not_converted_onto_itself_on_a_guess_of_its_encoding(cli):
    nardy.write_match(short_match(names=("Иван", "Пётр")), path := Path("names.mat"))
    path.write_bytes(before := path.read_text(encoding="utf-8").encode("cp1251"))
    status, _, errors = cli("convert", path, path)
    assert status == 2
    assert "--encoding" in errors
    assert path.read_bytes() == before
    assert cli("convert", path, path, "--encoding", "cp1251")[0] == 0
    assert "Иван" in path.read_text(encoding="utf-8")


def test_an_analysis_is_printed_even_if_it_cannot_be_saved(cli, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    status, output, errors = cli(*f"analyse mine.mat {QUICK} --save saved.json --json".split())
    assert status == 2
    assert len(json.loads(output)["matches"]) == 1
    assert "No space left" in errors


def test_a_match_in_play_has_one_player(cli):
    with running("play", "match.json", "--level", "beginner", stdin=subprocess.PIPE):
        wait_until(Path("match.json").exists)
        status, _, errors = cli("play", "match.json")
    assert status == 2
    assert "in use by another run" in errors
