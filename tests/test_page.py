"""The page of an analysis, in a real browser."""

from xml.etree import ElementTree

import nardy
import pytest
from browsing import DOWN, LAPTOP, PHONE, RIGHT, SHORT_LAPTOP, SMALL_PHONE
from helpers import COMMENT, NAMES, blunders, random_match, wait_until
from nardy._support.language import ENGLISH, Language
from nardy.reports.report import report_html


@pytest.fixture(scope="module")
def analysis(fast):
    return fast.analyse(blunders(comment=COMMENT), 1, rollout_over=0.08, trials=36)


@pytest.fixture(scope="module")
def long_analysis(fast):
    return fast.analyse(random_match(2, nardy.Rules(), 5, finish=True), 0, rollout_over=1, trials=2)


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_moves_are_stepped_through_and_users_text_stays_text(page, analysis, size):
    page.open_file(report_html([analysis], ENGLISH), size)
    assert NAMES[0] in page.browser.title
    assert (page[".label"].text, page[".plays .played button"].text) == ("31: 6/2", "6/2")
    assert "{:.3f}–{:.3f}".format(*analysis.decisions[0].loss_interval) in page[".verdict"].text
    assert len(page.all(".arrows [transform]")) == 1
    page[".plays button"].click()
    assert (page[".plays [aria-pressed=true]"].text, len(page.all(".arrows [transform]"))) == ("8/5 6/5", 2)
    page["body"].send_keys(RIGHT)
    assert (page[".label"].text, page[".comment"].text) == ("42: 8/4 6/4", COMMENT)
    page["body"].send_keys(DOWN)
    assert page[".label"].text == "double"
    assert len(page.all(".options tr")) == 3
    assert not page[".plays"].is_displayed()
    page["[data-go=back]"].click()
    page.browser.refresh()
    page.settle()
    assert page[".label"].text == "42: 8/4 6/4"
    page.all(".moves a")[-1].click()
    page.settle()
    assert page[".label"].text == "pass"
    page["#to-summary"].click()
    assert wait_until(lambda: page[".notes"].text == COMMENT, 5)
    assert NAMES[0] in page[".totals"].text
    page.all(".worst a")[-1].click()
    page.settle()
    assert page[".label"].text == "31: 6/2"
    assert (page.all("img"), len(page.all("script"))) == ([], 2)


_MISFITS = """
const [whole] = arguments, misfits = [], root = document.documentElement;
for (let index = 0; index < review.match.steps.length; index++) {
  review.go(index);
  const lowest = whole ? [".board", ".viewer nav", ".plays", ".cube", ".chart"] : [".board", ".viewer nav", ".verdict"];
  if (root.scrollWidth > root.clientWidth || (whole && root.scrollHeight > innerHeight)
      || lowest.map(find).some((part) => part.getBoundingClientRect().bottom > innerHeight)
      || find(".panel").scrollWidth > find(".panel").clientWidth) misfits.push(location.hash);
  if (index === 190) break;
}
return [innerWidth, misfits];
"""


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("size", [LAPTOP, SHORT_LAPTOP, SMALL_PHONE])
def test_it_fits_the_screen_at_every_step(page, long_analysis, analysis, size, language):
    for each in (long_analysis, analysis):
        page.open_file(report_html([each], Language(language)), size)
        assert page.browser.execute_script(_MISFITS, size != SMALL_PHONE) == [size[0], []]


def test_the_browser_draws_what_the_svg_board_does(page, long_analysis):
    plays = [each for each in long_analysis.decisions if each.play]
    page.open_file(report_html([long_analysis], ENGLISH))
    for decision in plays[:: len(plays) // 25]:
        checkers, arrowheads = page.browser.execute_script(
            """review.go(review.match.steps.findIndex((step) => step.id === arguments[0]));
            const all = (selector, read) => [...document.querySelectorAll(selector)].map(read).sort();
            return [all(".pieces [href^='#checker'][x]", (use) => `${use.getAttribute("x")} ${use.getAttribute("y")}`),
                    all(".arrows [transform]", (path) => path.getAttribute("transform").split("rotate")[0])];""",
            f"g{decision.game}-{decision.move + 1}",
        )
        picture = ElementTree.fromstring(decision.situation.svg(decision.play))
        assert checkers == sorted(
            f"{each.get('cx')} {each.get('cy')}" for each in picture.findall(".//{*}circle[@r='19']")
        )
        assert len(arrowheads) == len(picture.findall(".//{*}path[@transform]"))


def test_ratings_over_time_and_one_players_mistakes(page, cli, tmp_path):
    for name, opponent, date in (("a", "Anna", "2024.05.01"), ("b", "Anna", "2024-1-2"), ("c", "Vera", "2023.12.31")):
        nardy.write_match(blunders(names=(NAMES[0], opponent), tags={"EventDate": date}), tmp_path / f"{name}.json")

    def open_with(*options):
        assert cli("analyse", tmp_path, "--plies", 0, "--html", page.file, *options)[0] == 0
        page.open_file(page.file.read_text(encoding="utf-8"), place="#players")

    def charted():
        return [dot.get_dom_attribute("href")[1:3] for dot in page.all(".trend a")]

    open_with()
    assert (charted(), len(page.all(".standings tbody tr")), page.all("img")) == (["m3", "m2", "m1"], 3, [])
    page.choose("player", "Anna")
    assert charted() == ["m2", "m1"]
    open_with("--player", "Vera", "--player", "Anna")
    assert (charted(), page.texts("#player")) == (["m3", "m2", "m1"], ["Vera"])
    assert page.texts("#by-cube-error tr:last-child td")[:3] == ["wrong pass", "3", "3"]
    page.photograph("file-players")
    page.click(".trend a:last-child circle")
    assert page.texts(".worst span") == ["pass"]
    assert page.browser.title.endswith("2024-05-01")


def test_a_file_has_the_drill_and_both_languages_but_nothing_that_needs_a_server(page, analysis):
    page.open_file(report_html([analysis], ENGLISH), PHONE)
    assert page.texts("header a, #tools button") == ["Moves", "Summary", "Players"]
    page.choose("language", "ru")
    assert page.texts(".plays th")[0] == "Ход"
    page.click("#to-players")
    page.click("#to-drill")
    page.all(".moves a")[[each.kind for each in analysis.mistakes if each.player == 0].index("play")].click()
    page.settle()
    choices = page.texts("#choices button")
    assert choices == sorted(choices)
    assert not page[".plays"].is_displayed()
    page.photograph("file-drill")
    page.all("#choices button")[choices.index("8/5 6/5")].click()
    page.settle()
    assert page[".verdict"].text == "Верно."


def test_the_bar_is_named_in_the_pages_language(page, fast):
    match = nardy.Match()
    match.new_game(start=nardy.Situation.parse("bar:1 / 6:2; 21")).play("bar/22")
    page.open_file(report_html([fast.analyse(match, 0)], Language("ru")))
    assert page[".label"].text == "21: бар/22"


def test_a_match_without_moves_has_a_page(page, fast):
    page.open_file(report_html([fast.analyse(nardy.Match(3))], ENGLISH))
    assert page[".worst"].text == "No mistakes."
