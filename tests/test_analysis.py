import csv
import json
from xml.etree import ElementTree

import nardy
import pytest
from helpers import NAMES, blunders, position, random_match
from nardy import Match, Rules, Situation
from nardy.search.match_equity import default_table


@pytest.fixture(scope="module")
def match():
    return blunders()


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
    rematch = nardy.read_match(saved)
    nardy.write_match(nardy.Match.from_dict(rematch.to_dict() | {"length": 9}), tmp_path / "rematch.json")
    status, output, errors = cli("analyse", saved, tmp_path / "missing.mat", tmp_path / "rematch.json", "--json")
    document = json.loads(output)
    assert status == 2
    assert len(document["matches"]) == 2
    assert len(document["errors"]) == 1
    assert "missing.mat" in errors
    assert [player["gnubg_decisions"] for player in document["players"]] == [4, 4]


def test_names_stay_text_in_tables_and_spreadsheets(cli, saved):
    output = cli("analyze", saved, "--lang", "ru")[1]
    assert "[bold]$b" in output
    assert "\x1b" not in output
    assert "не удваивать" in output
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


def test_the_evidence_is_what_hint_and_cube_say(engine):
    decisions = engine.analyse(random_match(3, Rules(beavers=True), 0), 1).decisions[:150]
    decisions += engine.analyse(random_match(4, Rules(), 5), 1).decisions[:150]
    for decision in decisions:
        if decision.kind != "play":
            assert decision.cube == engine.cube(decision.situation, 1)
            continue
        best, (made,) = decision.candidates[0], [each for each in decision.candidates if each.play == decision.play]
        assert (best.plies, made.plies, decision.loss) == (1, 1, best.equity - made.equity)
        assert len(decision.candidates) <= 10
        if made.play.steps:
            assert made in engine.hint(decision.situation, 1, plays=[made.play])


def test_totals_are_also_in_match_winning_chances(engine, match):
    analysis, chance = engine.analyse(match), default_table().chance
    (first, second), stake = analysis.players, chance(6, 7) - 0.5
    assert (first.wrong_doubles, first.missed_doubles, second.wrong_passes, second.wrong_takes) == (1, 0, 1, 0)
    assert (first.wrong_double_loss, second.wrong_pass_loss) == (first.cube_loss, second.cube_loss)
    assert (first.checker_cost, second.cube_cost) == pytest.approx(
        (stake * first.checker_loss, stake * second.cube_loss)
    )
    assert (first.result, second.result) == pytest.approx((stake, -stake))
    assert first.luck_adjusted_result == pytest.approx(stake * (1 - first.luck + second.luck))


def test_a_missed_beaver_is_a_mistake_that_gnubgs_error_rate_leaves_out(engine):
    match = Match(rules=Rules(jacoby=True, beavers=True), dice="31")
    game = match.new_game()
    game.roll()
    game.play("8/5 6/5")
    game.double()
    game.take()
    analysis = engine.analyse(match)
    _, double, take = analysis.decisions
    assert (take.best, take.mark, take.loss) == ("beaver", "very bad", -take.cube.double_take / 2)
    assert double.loss == pytest.approx(double.gnubg_loss + take.loss)
    assert [each.gnubg_error_rate for each in analysis.players] == [0, pytest.approx(492, abs=60)]  # gnubg's own


def test_an_analysis_keeps_its_own_copy_of_the_match(fast):
    analysis = fast.analyse(match := blunders(), 0)
    match.undo()
    assert analysis.match.score == (1, 0)


def test_one_player_is_picked(cli, saved, tmp_path):
    nardy.write_match(blunders(names=("Anna", NAMES[0])), other := tmp_path / "other.json")
    rows = list(csv.DictReader(cli("analyse", saved, other, "--player", "Anna", "--csv")[1].splitlines()))
    assert [(row["file"], row["made"]) for row in rows] == [(str(other), "6/2"), (str(other), "double")]
    document = json.loads(cli("analyse", saved, other, "--player", NAMES[0], "--json")[1])
    assert (len(document["matches"]), [each["wrong_passes"] for each in document["players"]]) == (2, [1])
    assert document["matches"][0]["decisions"][0]["candidates"][0]["play"] == "8/5 6/5"
    status, _, errors = cli("analyse", other, "--player", "Ana")
    assert status == 2
    assert "the players are 'Anna'" in errors
