import csv
import json
from xml.etree import ElementTree

import nardy
import pytest
from helpers import position, random_match
from nardy import Match, Rules, Situation

NAMES = ('=1+1</script><img src=x onerror="document.title=1">', "[bold]$b\x1b[31m")


@pytest.fixture(scope="module")
def match():
    """Player 0 blunders with 31 and doubles far too soon; player 1 wrongly passes."""
    match = Match(7, NAMES, dice="31 42")
    game = match.new_game()
    for play in ("6/2", "8/4 6/4"):
        game.roll()
        game.play(play)
    game.double()
    game.pass_()
    return match


@pytest.fixture
def saved(match, tmp_path):
    nardy.write_match(match, tmp_path / "match.json")
    return tmp_path / "match.json"


def test_every_decision_is_judged(engine, match):
    analysis = engine.analyse(match)
    assert [(each.player, each.made, each.best, each.mark) for each in analysis.decisions] == [
        (0, "6/2", "8/5 6/5", "very bad"),
        (1, "no double", "no double", None),
        (1, "8/4 6/4", "8/4 6/4", None),
        (0, "double", "no double", "very bad"),
        (1, "pass", "take", "very bad"),
    ]
    blunder, _, _, double, answer = analysis.decisions
    cube = engine.cube(double.situation)
    assert (double.loss, answer.loss) == pytest.approx((cube.no_double - cube.double_take, 1 - cube.double_take))
    first, second = analysis.players
    assert (first.gnubg_decisions, second.gnubg_decisions) == (2, 2)
    assert first.gnubg_error_rate == pytest.approx(1000 * (blunder.loss + double.loss) / 2)
    assert first.xg_performance_rating == pytest.approx(first.gnubg_error_rate / 2)
    assert analysis.mistakes[0] == answer


def test_luck_is_the_swing_of_the_roll(engine):
    match = Match(dice=["66"], rules=Rules(max_cube=1))
    game = match.new_game(start=Situation(position({1: 4}, {1: 1})))
    game.roll()
    assert engine.analyse(match).rolls[0].luck == pytest.approx(1 - (2 / 6 - 1), abs=1e-4)


def test_the_engine_finds_no_fault_with_itself_under_house_rules(engine):
    match = Match(1, rules=Rules.russian(), seed=4)
    game = match.new_game()
    game.roll()
    while not game.is_over:
        game.roll()
        game.play(engine.best_play(game.situation, plies=1, cubeful=True))
    assert [player.gnubg_error_rate for player in engine.analyse(match, 1).players] == [0, 0]


def test_threads_do_not_change_an_analysis_and_progress_is_reported():
    match, seen = random_match(3, Rules(beavers=True), 0), []
    assert nardy.Engine(1).analyse(match, 1) == nardy.Engine(4).analyse(
        match, 1, progress=lambda *counts: seen.append(counts)
    )
    assert seen[-1] == (len(seen), len(seen))


def test_a_bad_file_is_reported_and_the_rest_go_on(cli, saved, tmp_path):
    status, output, errors = cli("analyse", saved, tmp_path / "missing.mat", saved, "--json")
    document = json.loads(output)
    assert (status, len(document["matches"]), len(document["errors"]), "missing.mat" in errors) == (2, 2, 1, True)
    assert [player["gnubg_decisions"] for player in document["players"]] == [4, 4]


def test_names_stay_text_in_tables_and_spreadsheets(cli, saved):
    output = cli("analyze", saved, "--lang", "ru")[1]
    assert ("[bold]$b" in output, "\x1b" in output, "не удваивать" in output) == (True, False, True)
    rows = list(csv.DictReader(cli("analyse", saved, "--csv")[1].splitlines()))
    assert rows[0]["name"] == "'" + NAMES[0]
    assert Situation.parse(rows[0]["xgid"]).dice == (3, 1)


def test_the_svg_board_has_every_checker_an_arrow_and_safe_names():
    situation = Situation(dice=(6, 5))
    picture = ElementTree.fromstring(situation.svg(situation.position.parse_play("24/13", "65"), players=NAMES))
    assert len(picture.findall(".//{*}circle[@r='19']")) == 30
    assert len(picture.findall(".//{*}path[@transform]")) == 1
    assert "=1+1</script>" in "".join(picture.itertext())
    assert situation.position._repr_svg_() == Situation()._repr_svg_()


def test_the_page_steps_through_the_moves_in_a_browser(cli, saved, browser, tmp_path):
    page = tmp_path / "report.html"
    assert cli("analyse", saved, "--html", page)[0] == 0
    browser.get(page.as_uri())

    def find(selector):
        return browser.find_element("css selector", selector)

    assert NAMES[0] in browser.title
    assert not browser.find_elements("css selector", "img")
    assert (find(".played b").text, find(".best b").text) == ("6/2", "8/5 6/5")
    find(".best").click()
    assert len(browser.find_elements("css selector", ".arrows [transform]")) == 2
    find("body").send_keys("\ue014")  # the right arrow
    assert find(".played b").text == "8/4 6/4"
    find("body").send_keys("\ue015")  # down, to the next mistake
    assert find(".played b").text == "double"
    find("[data-step]").click()
    assert find(".played b").text == "pass"
    find("[data-go=back]").click()
    assert find(".played b").text == "double"
    assert browser.get_log("browser") == []
