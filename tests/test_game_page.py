"""Playing on the page that `nardy serve` offers."""

import nardy
import pytest
from browsing import ENTER, LAPTOP, PHONE, RIGHT, TAB
from helpers import NAMES, position, running, wait_until

# It would run if the page took it for markup.
NAME = "<img src=x onerror=alert(1)>"


def rolled(board, dice, rules=nardy.Rules()):  # noqa: B008
    match = nardy.Match(5, NAMES, rules)
    match.new_game(start=nardy.Situation(board)).roll(dice)
    return match


def trials_shown(page):
    return max(int("".join(filter(str.isdigit, cell))) for cell in page.texts(".plays td:nth-child(2)"))


def rolled_out(page):
    wait_until(lambda: page["#state"].get_attribute("data-state") == "finished")
    return trials_shown(page)


@pytest.mark.parametrize(
    ("language", "rules", "size", "ending"),
    [("en", "standard", LAPTOP, "won the match"), ("ru", "russian", PHONE, "Победа в матче")],
)
def test_a_game_is_played_reviewed_edited_rolled_out_and_found_again(
    page, address, engine, language, rules, size, ending
):
    page.visit(address, size)
    for name, value in (("language", language), ("rules", rules), ("length", 1)):
        page.choose(name, value)
    page.type("name", NAME)
    page.type("seed", "моя <b>фраза</b>")
    page.click("#new")
    played = page.play_to_the_end(nardy.Bot("beginner", engine))
    match = page.record()
    assert ending in page["#status"].text
    assert (match.players[1], match.rules == nardy.Rules.russian()) == (NAME, rules == "russian")
    assert [
        move.play if move.play.steps else None for move in match.games[0].moves if move.player and move.play
    ] == played
    page.click("#play-proof button")
    rolls = nardy.verify_dice(match)
    assert wait_until(lambda: page["#play-proof p"].text).endswith(f": {rolls}.")
    assert "моя <b>фраза</b>" in page["#play-proof"].text
    page.photograph("end")

    page.click("#review")
    assert NAME in page["#title"].get_attribute("textContent")
    page.click("#to-summary")
    page.photograph("summary")
    page.click(".worst a")
    mistakes = [each for each in engine.analyse(match).mistakes if each.player == 1]
    worst = next(each for each in mistakes if each.situation.xgid == page[".xgid"].text)
    assert worst.loss == pytest.approx(mistakes[0].loss, abs=0.001)
    assert f"{worst.loss:.3f}" in page[".verdict"].text
    page.photograph("review")

    page.click("#edit")
    assert page["#id"].get_attribute("value") == worst.situation.xgid
    assert len(page.all(".plays .played")) == 1
    page.type("match-length", "7\t")
    page.settle()
    board = worst.situation.position
    source = next(place for place in range(25, 0, -1) if board.mover[place - 1])
    target = next(place for place in range(24, 0, -1) if place != source and board.opponent[24 - place] < 2)
    page.move(source, target)
    edited = nardy.Situation(board.moved(source, target), worst.situation.dice, match_length=7, rules=match.rules)
    assert edited.xgid in page.browser.current_url

    page.type("trials", "40")
    page.click("#roll-out")
    assert rolled_out(page) == 40
    page.click("#roll-out")
    assert rolled_out(page) == 80
    page.photograph("rollout")
    table = page.texts(".plays td")
    study = page.browser.current_url

    page.reload()
    assert (page.browser.current_url, page.texts(".plays td")) == (study, table)
    page.click("#to-source")
    assert page[".xgid"].text == worst.situation.xgid
    page.click("#to-play")
    page.click("#new")
    page.click("#to-matches")
    assert [NAME in title for title in page.texts("#kept-matches a")] == [True]
    assert page.record().games[0].moves == []
    page.photograph("matches")
    saved = nardy.read_match(page.download("#kept-matches .save"))
    assert (saved.games[0].moves, nardy.verify_dice(saved)) == (match.games[0].moves, rolls)
    assert saved.tags["EventDate"][:4] in page["#kept-matches small"].text
    page.click("#kept-rollouts a")
    assert page.texts(".plays td") == table
    page.click("#to-players")
    assert page["#player"].get_attribute("value") == NAME
    page.photograph("players")
    page.click("#to-drill")
    page.photograph("drill")
    assert page.all("img") == []


def test_a_match_of_several_games_goes_on_after_a_review_and_can_be_given_up(page, address):
    page.visit(address, match=rolled(position({2: 2}, {6: 5, 5: 5}), (6, 1)))
    page.move(2, 0)
    page.move(2, 1)
    page.click("#play")
    page.click("#accept" if page["#accept"].is_displayed() else "#double")
    assert page.record().score == (0, 1)
    page.click("#review")
    assert page[".label"].text == str(page.record().games[0].moves[0])
    page.click("#to-play")
    page.click("#start")
    page.click("#roll")
    assert len(page.record().games) == 2
    page.click("#forfeit", confirm=True)
    assert page.record().forfeited_by == 1


def test_only_legal_steps_are_offered_and_they_can_be_taken_back(page, address):
    def marks(kind):
        return sorted(int(each.get_attribute("data-ring")) for each in page.all(kind))

    page.visit(address, match=rolled(position({8: 1, 4: 2}, {20: 1}), (3, 1), nardy.Rules.russian()))
    page.move(8, 5, drag=True)
    assert (marks(".source"), page["#play"].is_enabled()) == ([4], False)  # the hitter may not hide on the 4-point
    page.move(5, 4, drag=True)
    page.click("#undo")
    page.click("[data-place='8']")
    assert marks(".target") == [4, 5, 7]
    assert "pips 16" in page["svg"].text
    page.move(8, 4, drag=True)
    page.reload()
    page.click("#play")
    assert page.record().games[0].moves[0].play.steps == ((8, 7), (7, 4))


def test_a_turn_is_played_by_keyboard_on_a_board_that_has_been_turned(page, address):
    def focused():
        return page.browser.switch_to.active_element.get_attribute("aria-label")

    def step(source, target):
        for point in (source, target):
            wait_until(lambda point=point: focused() == str(point) or page.keys(RIGHT), 10)
            page.keys(ENTER)

    page.visit(address, match=rolled(nardy.Position.start(), (3, 1)))
    before = page["[data-place='6']"].rect
    page.click("#flip")
    page.click("#mirror")
    page.reload()
    after = page["[data-place='6']"].rect
    assert after["x"] < before["x"]
    assert after["y"] < before["y"]
    wait_until(lambda: focused() == "24" or page.keys(TAB), 10)
    step(8, 5)
    step(6, 5)
    page.photograph("turned")
    page.keys(ENTER)
    assert str(page.record().games[0].moves[0]) == "31: 8/5 6/5"
    assert page.browser.switch_to.active_element.get_attribute("id") == "roll"


def test_hints_and_resignations(page, address, engine):
    page.visit(address, match=rolled(nardy.Position.start(), (3, 1)))
    page.click("#hint")
    best = engine.hint(page.record().games[0].situation)[0]
    assert page.texts(".plays td")[:3] == ["8/5 6/5", "2-ply", f"{best.equity:+.3f}"]
    assert len(page.all(".arrows [transform]")) == 2
    page.photograph("hint")
    page.visit(address, match=rolled(position({13: 15}, {1: 2}), (3, 1)))
    page.click("#resign", confirm=True)
    assert "declines" in page["#status"].text
    page.choose("size", 2)
    page.click("#resign", confirm=True)
    assert page.record().score == (2, 0)


def test_studying_a_move_keeps_the_game(page, address):
    page.visit(address, match=rolled(nardy.Position.start(), (3, 1)))
    page.move(24, 20)
    page.click("#play")
    moves = page.texts(".moves a span")
    page.click(".moves a")
    assert (page.texts(".moves a span"), page[".plays .played button"].text) == (moves, "24/20")
    page.click("#to-source")
    assert page.texts(".moves a span") == moves


def test_a_stale_tab_does_not_write_over_the_match(page, address):
    page.visit(address, match=rolled(nardy.Position.start(), (3, 1)))
    first, here = page.browser.current_window_handle, page.browser.current_url
    page.browser.switch_to.new_window("tab")
    page.browser.get(here)
    page.settle()
    page.move(24, 20)
    page.click("#play")
    page.browser.close()
    page.browser.switch_to.window(first)
    page["[data-place='8']"].click()
    page["[data-place='5']"].click()
    assert "another tab" in page.error()
    page.click("#retry")
    assert page.texts(".moves a span")[0] == "31: 24/20"


def test_a_match_of_nackgammon_can_be_chosen(page, address):
    page.visit(address)
    page.choose("start-position", "nackgammon")
    page.click("#new")
    assert page.record().rules.start == "nackgammon"


@pytest.mark.usefixtures("address")
def test_the_page_asks_for_a_token(page):
    with running("serve", "--port", 0, "--token", "sesame") as server:
        page.visit(server.stdout.readline().split()[-1], settles=False)
        assert "token" in page.error()
        page.type("token", "sesame\t")
        page.settle()
        page.reload()
        assert page["#status"].text == "Roll the dice"
