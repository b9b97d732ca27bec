import ast
import gettext
import re
import tomllib
from pathlib import Path
from typing import get_args

import nardy
import pytest
from babel.messages import pofile
from helpers import ROOT, START, position
from nardy._support.language import ENGLISH, Language
from nardy.analysis import ratings
from nardy.analysis.results import LuckMark, Mark
from nardy.board.position import OBJECTIONS as PLAY_OBJECTIONS
from nardy.cli import terminal_game
from nardy.games.state import OBJECTIONS, Ending
from nardy.reports import analysis_words, whole_page
from nardy.rollouts.results import Status

PACKAGE = Path(nardy.__file__).parent
FOLDER = PACKAGE / "_support" / "locale"
with (FOLDER / "ru" / "LC_MESSAGES" / "nardy.po").open("rb") as file:
    MESSAGES = [message for message in pofile.read_po(file) if message.id]
PHRASES = {message.id: message.string for message in MESSAGES if not message.context}


def spoken(node):
    """The texts that an argument of `say` can be."""
    if isinstance(node, ast.IfExp):
        return spoken(node.body) | spoken(node.orelse)
    return {node.value} if isinstance(node, ast.Constant) else set()


def phrases_in_the_source():
    calls = [
        node
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
    ]
    said = [spoken(call.args[0]) for call in calls if ast.unparse(call.func) in ("say", "self._say", "self")]
    names = [
        *nardy.CubeAction,
        *get_args(Mark),
        *get_args(LuckMark),
        *get_args(Ending),
        *get_args(Status),
        *(name for _, name in ratings._RATINGS),
        "Awful",
    ]
    return set().union(
        *said,
        *(name.split("/") for name in names),
        analysis_words.summary_rows([], ENGLISH)[0],
        analysis_words.mistake_rows(None, [], ENGLISH)[0],
        [terminal_game._HELP],
        whole_page.phrases(),
    )


def test_every_phrase_has_its_translation_and_no_other_does():
    assert phrases_in_the_source() == PHRASES.keys()
    for phrase, russian in PHRASES.items():
        assert re.search("[а-я]", russian, re.IGNORECASE), phrase
        assert set(re.findall("{.*?}", russian)) == set(re.findall("{.*?}", phrase))


def test_every_refusal_in_a_game_has_its_translation():
    reasons = {*OBJECTIONS, *PLAY_OBJECTIONS, "must_play", "malformed_play", "ambiguous_play"}
    assert reasons == {message.id for message in MESSAGES if message.context == "reason"}


def test_the_compiled_catalogue_is_up_to_date():
    compiled = gettext.translation("nardy", FOLDER, ["ru"])
    for message in MESSAGES:
        found = compiled.pgettext(message.context, message.id) if message.context else compiled.gettext(message.id)
        assert found == message.string, "run `make words`"


@pytest.mark.parametrize(
    ("board", "text", "russian"),
    [
        (nardy.Position.start(), "13/12 13/10", "пункт 12 закрыт"),
        (position({13: 1}, {15: 1, 13: 1}), "13/9", "уточните: 13/10*/9 или 13/12*/9"),
        (position({25: 1}, {1: 2, 5: 2}), "bar/22", "возможно только бар/21"),
    ],
)
def test_a_cause_is_worded_from_its_reason_and_fields(board, text, russian):
    with pytest.raises(nardy.NardyError) as refused:
        board.parse_play(text, (3, 1))
    refused.value.args = ("some other English",)
    assert (Language("ru").cause(refused.value), ENGLISH.cause(refused.value)) == (russian, "some other English")


def wordings(node):
    """The texts that an expression can be, with 7 in place of each value."""
    if isinstance(node, ast.IfExp):
        return wordings(node.body) + wordings(node.orelse)
    if isinstance(node, ast.JoinedStr):
        return ["".join(part.value if isinstance(part, ast.Constant) else "7" for part in node.values)]
    return [node.value] if isinstance(node, ast.Constant) else []


def test_every_error_that_a_command_or_the_server_can_raise_has_its_translation():
    errors = [
        text
        for path in PACKAGE.rglob("*.py")
        if path.parent.name != "envs"
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
        and re.fullmatch(r"(Nardy|Record|\w+Play|IllegalAction|Refusal)Error", ast.unparse(node.func))
        for text in wordings(node.args[0])
    ]
    # In the first few of these a value is itself a word, and the rest can come only from a program's arrays.
    exempt = r"cannot 7|a 7 ID|this needs|7, not of|board 7:|7 must be an array|[7\W]*$"
    russian = Language("ru")
    assert len(errors) > 150
    assert [text for text in errors if russian.message(text) == text and not re.match(exempt, text)] == []


def test_every_translated_message_is_still_in_the_source():
    paths = [*PACKAGE.rglob("*.py"), *(ROOT / "cpp").rglob("*.cpp"), *(ROOT / "cpp").rglob("*.h")]
    words = set(re.findall("[A-Za-z]+", " ".join(path.read_text(encoding="utf-8") for path in paths)))
    templates = tomllib.loads((FOLDER / "ru" / "messages.toml").read_text(encoding="utf-8"))
    for english, russian in templates.items():
        places = len(re.findall(r"\{#?\}", english))
        if english[0].isupper():  # The message is the system's or a library's, and Russian may leave out a part.
            assert russian.format(*[""] * places)
        else:
            assert places == len(re.findall(r"\{\d?\}", russian)), english
            assert set(re.findall("[A-Za-z]+", english)) <= words, english


@pytest.mark.parametrize(
    ("command", "russian"),
    [
        (["hint", "--plies", 9], "глубина (plies): нужно целое число от 0 до 4, а не 9"),
        (["hint", f"XGID={START}:0:0:1:00:7:0:0:5:10"], "матч до 5 при счёте 7-0 уже окончен"),
        (["analyse", "game 1 and 2.mat"], "не удалось прочитать game 1 and 2.mat: нет такого файла или папки"),
        (["rollout", f"XGID={START}:1:-1:1:00:0:0:0:0:10", "--cube"], "куб недоступен: он у соперника"),
        (["show", "--dice", "the cube"], "зары: нужно две цифры, например 31, а не 'the cube'"),
        (["rollout", "--dice", 31, "--play", "13/12 13/10"], "13/12 13/10 — недопустимый ход для 31: пункт 12 закрыт"),
    ],
)
def test_errors_are_in_the_chosen_language(cli, monkeypatch, command, russian):
    assert cli(*command, "--lang", "ru") == (2, "", f"nardy: {russian}\n")
    assert not re.search("[а-я]", cli(*command)[2])
    monkeypatch.setenv("LC_ALL", "ru_RU.UTF-8")
    assert cli(*command) == (2, "", f"nardy: {russian}\n")


@pytest.mark.parametrize("question", [[], ["--dice", 31], ["--cube"]])
def test_a_rollout_is_shown_in_the_language_of_the_locale(cli, monkeypatch, question):
    monkeypatch.setenv("LC_ALL", "ru_RU.UTF-8")
    output = cli("rollout", "--trials", 4, *question)[1]
    assert "Партий: 4" in output
    assert re.findall("[a-z]{3,}", output) == []
