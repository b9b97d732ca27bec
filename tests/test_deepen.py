"""Rolling out the mistakes of an analysis."""

import json
from dataclasses import replace
from threading import Event

import nardy
import pytest
from helpers import blunders, position


@pytest.fixture(scope="module")
def searched(fast):
    return fast.analyse(blunders(), 1)


@pytest.fixture(scope="module")
def rolled(fast, searched):
    return fast.analyse(searched, rollout_over=0.08)


def test_verdicts_and_ratings_follow_the_rollouts(fast, searched, rolled):
    blunder, _, good, double, answer = rolled.decisions
    best, (made,) = blunder.candidates[0], [each for each in blunder.candidates if each.play == blunder.play]
    assert [isinstance(each, nardy.RolledPlay) for each in blunder.candidates[:5]] == [True] * 4 + [False]
    assert (str(best.play), best.trials, blunder.loss) == ("8/5 6/5", 324, pytest.approx(best.equity - made.equity))
    assert (answer.cube, answer.loss) == (double.cube, 1 - double.cube.double_take)
    assert good == searched.decisions[2]
    for old, new in zip(searched.mistakes, rolled.mistakes, strict=True):
        assert 0.12 < new.loss_interval[0] < new.loss < new.loss_interval[1]
        assert 0 < abs(new.loss - old.loss) < 0.1
    player = rolled.players[0]
    assert player.gnubg_error_rate == pytest.approx(500 * (blunder.loss + double.loss))
    assert player.gnubg_error_rate_interval[0] < player.gnubg_error_rate < player.gnubg_error_rate_interval[1]
    assert nardy.Engine(1, network="fast").analyse(blunders(), 1, rollout_over=0.08) == rolled


def test_a_rollout_acquits_a_play_that_the_search_misjudged(fast):
    match = blunders()
    while match.games[0].situation.position != nardy.Position.start():
        match.undo()
    match.games[0].play("8/5 6/5")
    analysis = fast.analyse(match, 0)
    (decision,) = analysis.decisions
    made, rival = decision.candidates[:2]
    misjudged = replace(decision, candidates=(replace(rival, equity=made.equity + 0.1), made))
    (again,) = fast.analyse(replace(analysis, decisions=(misjudged,)), rollout_over=0.08).decisions
    assert (again.best, again.loss, again.loss_interval, again.mark) == ("8/5 6/5", 0, (0, 0), None)


def test_a_missed_double_is_rolled_out(fast):
    match = nardy.Match(dice="21")
    game = match.new_game(start=nardy.Situation(position({5: 5, 6: 5, 7: 5}, {6: 5, 7: 5, 8: 5})))
    game.roll()
    game.play(fast.best_play(game.situation))
    missed = fast.analyse(match, 0, rollout_over=0.001, trials=36).decisions[0]
    assert (missed.made, missed.cube.trials, missed.loss) == ("no double", 36, 1 - missed.cube.no_double)


def test_an_unclear_verdict_takes_the_whole_budget_and_can_be_taken_further(fast, tmp_path):
    match = nardy.Match(dice="31")
    game = match.new_game()
    game.roll()
    game.play("24/20")

    def trials(analysis):
        return analysis.decisions[0].candidates[0].trials

    short = fast.analyse(match, 0, rollout_over=0, trials=2, checkpoint=tmp_path)
    longer = fast.analyse(short, rollout_over=9, trials=30, checkpoint=tmp_path)
    assert (trials(short), trials(longer), len(list(tmp_path.iterdir()))) == (2, 30, 1)
    assert longer == fast.analyse(match, 0, rollout_over=0, trials=30)


def test_an_interrupted_run_resumes_to_the_same_analysis(fast, searched, rolled, tmp_path, monkeypatch):
    cancel = Event()
    part = fast.analyse(searched, rollout_over=0.08, cancel=cancel, progress=lambda done, _: done and cancel.set())
    assert [each.loss_interval is not None for each in part.mistakes] == [True, True, False]
    nardy.write_analysis(part, tmp_path / "part.json")
    assert (
        fast.analyse(nardy.read_analysis(tmp_path / "part.json"), rollout_over=0.08, checkpoint=tmp_path / "c")
        == rolled
    )

    fast.analyse(searched, rollout_over=0.08, checkpoint=tmp_path / "c")
    monkeypatch.setattr("nardy.rollouts.ranges.ThreadRanges.run", None)  # no trial is played again
    assert fast.analyse(searched, rollout_over=0.08, checkpoint=tmp_path / "c") == rolled


def test_time_that_runs_out_leaves_the_search_standing(fast, searched):
    assert fast.analyse(searched, rollout_over=0.08, seconds=1e-9) == searched


@pytest.mark.parametrize(
    "options", [{"rollout_over": -1}, {"rollout_over": "much"}, {"trials": 9}, {"rollout_over": 0.1, "trials": 0}]
)
def test_bad_options_are_refused_before_any_work(fast, options):
    with pytest.raises(nardy.NardyError, match="must be"):
        fast.analyse(blunders(), progress=pytest.fail, **options)


def test_the_command_deepens_a_saved_analysis_in_place(cli, searched, tmp_path):
    nardy.write_analysis(searched, path := tmp_path / "saved.json")
    status, output, _ = cli("analyse", path, "--rollout-over", 0.08, "--trials", 8, "--save", path)
    blunder = json.loads(cli("analyse", path, "--json")[1])["matches"][0]["decisions"][0]
    low, high = blunder["loss_interval"]
    assert status == 0
    assert blunder["candidates"][0]["trials"] == 8
    assert f"({low:.3f}–{high:.3f})" in output


def test_the_command_says_when_the_time_ran_out_before_any_rollout(cli, tmp_path):
    nardy.write_match(blunders(), path := tmp_path / "match.json")
    status, _, errors = cli("analyse", path, "--plies", 0, "--rollout-over", 0.08, "--seconds", 0.001)
    assert status == 0
    assert "nothing was rolled out" in errors
