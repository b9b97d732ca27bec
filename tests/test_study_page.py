"""Studying positions and match files on the page that `nardy serve` offers."""

import json

import nardy
import pytest
from browsing import LAPTOP, PHONE
from helpers import COMMENT, NAMES, START, blunders, position, verifiable_match, wait_until
from nardy import Cube, Situation

DARK_OFF = 26


def shown(page):
    return Situation.parse(page["#id"].get_attribute("value"))


def written(page, name, match):
    nardy.write_match(match, page.folder / name)
    return page.folder / name


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_a_position_is_set_up_from_an_empty_board(page, address, engine, size):
    page.visit(address, size, path="/position")
    assert "Best play" in page[".verdict"].text
    page.photograph("study")
    if size == PHONE:
        page.click("#editing summary")
    page.click("#clear")
    for place in (0, 5, 2, 0, DARK_OFF, 24, 23, DARK_OFF):
        page.click(f"[data-place='{place}']")
    page.choose("dice", "")
    page.choose("cube-holder", 1)
    page.type("match-length", "7\t")
    page.type("score0", "2\t")
    page.settle()
    page.choose("study-rules", "russian")
    rules = nardy.Rules.russian()
    expected = Situation(position({5: 1, 2: 1}, {1: 1, 2: 1}), None, Cube(2, "mover"), (0, 2), 7, rules=rules)
    assert shown(page).xgid == expected.xgid
    assert engine.cube(expected).action in page[".cube h3"].text

    page.reload()
    if size == PHONE:
        page.click("#editing summary")
    assert (shown(page).xgid, page["#study-rules"].get_attribute("value")) == (expected.xgid, "russian")
    page.browser.back()
    wait_until(lambda: page["#study-rules"].get_attribute("value") == "standard")
    page.settle()
    page.type("score1", "9\t")
    assert "is over" in page.error()
    assert not page["#roll-out"].is_enabled()
    page.photograph("refused")
    page.type("id", "<b>hello</b>\n")
    assert "'<b>hello</b>' is neither" in page.error()


@pytest.mark.parametrize(("size", "language", "words"), [(LAPTOP, "en", "less no double"), (PHONE, "ru", "минус")])
def test_a_rollout_of_the_cube_narrows_goes_on_after_a_reload_and_stops(page, address, size, language, words):
    def margin():
        return float(page.texts(".note")[0].partition("±")[2][:5])

    page.visit(address, size, path=f"/#study?id=XGID={START}:0:0:1:00:0:0:0:0:10")
    page.choose("language", language)
    page.type("trials", "1000000")
    page.click("#roll-out")
    wait_until(lambda: "±" in "".join(page.texts(".options")))
    first = margin()
    assert words in page.texts(".note")[0]
    assert len(page.texts(".odds tr")) == 6
    page.reload()
    wait_until(lambda: margin() < first)
    page.photograph("cube-rollout")
    page.click("#stop")
    wait_until(lambda: page["#state"].get_attribute("data-state") == "cancelled")


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_a_dropped_file_opens_for_review_and_can_be_played_on(page, address, size):
    page.visit(address, size)
    path = written(page, "<i>.json", blunders(comment=COMMENT))
    for _ in range(2):
        page.drop(path)
        page.settle()
    assert page[".label"].text == "31: 6/2"
    page.click("[data-go=on]")
    assert page[".comment"].text == COMMENT
    page.browser.execute_script("byId('trials').value = 1000000")  # so that it is still running when it is stopped
    page.click("#to-rollout")
    page.click("#stop")
    page.click("#to-source")
    page.click("[data-go=on]")
    page.click("[data-go=on]")
    page.click("#play-on")
    assert page["#status"].text == "Take or pass?"
    assert page.record().length == 7

    page.click("#to-matches")
    assert NAMES[0] in page.texts("#kept-matches a")[-1]
    assert len(page.all("#kept-matches .save")) == 2
    assert page.download("#kept-matches li:last-child .save").read_bytes() == path.read_bytes()
    review = page.download("#kept-matches li:last-child .save-page")
    page.click("#kept-matches li:last-child .delete", confirm=True)
    assert (len(page.all("#kept-matches li")), page.all("img, i")) == (1, [])
    page.open_file(review.read_text(encoding="utf-8"), size)
    assert page[".label"].text == "31: 6/2"


def test_a_file_that_is_no_match_keeps_no_other_out(page, address):
    page.visit(address)
    page.choose("language", "ru")
    (page.folder / "notes.txt").write_text("hello", encoding="utf-8")
    page.drop(page.folder / "notes.txt", written(page, "good.json", blunders()))
    assert page.error().startswith("notes.txt: строка 1: это не")
    assert len(page.all("#kept-matches li")) == 1


def test_the_page_catches_a_changed_roll(page, address):
    match = verifiable_match(nardy.Rules.russian())
    document = match.to_dict()
    last = next(move for move in reversed(document["games"][-1]["moves"]) if "dice" in move)
    page.visit(address)
    for dice, verdict in (
        (last["dice"], "Every roll"),
        ([6, 6] if last["dice"] != [6, 6] else [5, 5], "do not follow"),
    ):
        last["dice"] = dice
        (page.folder / "match.json").write_text(json.dumps(document), encoding="utf-8")
        page.drop(page.folder / "match.json")
        page.settle()
        page.click("#to-summary")
        page.click("#summary-proof button")
        assert verdict in wait_until(lambda: page["#summary-proof p"].text)


def test_the_drill_hides_each_answer_until_it_has_been_tried(page, address, engine):
    match = blunders(names=("Anna", "Boris"))
    first, second = (each for each in engine.analyse(match).mistakes if each.player == 0)
    page.visit(address)
    page.drop(written(page, "match.json", match))
    page.settle()
    page.click("#to-players")
    profile = nardy.analysis.profiles([engine.analyse(match)], "Anna")[0]
    opening = profile.positions[0]
    assert page.texts("#by-position td")[:5] == [
        "opening", str(opening.decisions), "2", f"{opening.loss:.3f}", f"{opening.error_rate:.1f}",
    ]  # fmt: skip
    page.click("#to-drill")
    for mistake in (first, second):
        assert not any(word in page["#table"].text for word in ("8/5", "6/2", "Loss", "Right action"))
        assert page.all(".arrows *") == []
        if mistake.kind == "play":
            page.move(25 - 13, 25 - 9)  # The spots are numbered for the light checkers.
            page.click("#answer")
            assert page[".verdict"].text.startswith("Wrong. Best: 8/5 6/5. Loss 0.")
            assert page[".plays .played button"].text == "13/9"
            page.photograph("drill-answer")
        else:
            page.click("#drill-actions button")
            assert page[".verdict"].text == "Right."
        assert f"{mistake.loss:.3f}" in page[".note"].text
        page.click("#next")
    page.click("#by-cube-error a")
    assert page[".where"].text == "Problem 1 of 1"
