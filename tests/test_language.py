import ast
import gettext
import re
from pathlib import Path
from typing import get_args

import nardy
import pytest
from babel.messages import pofile
from helpers import position
from nardy._support.language import ENGLISH, Language
from nardy.analysis import ratings
from nardy.analysis.results import LuckMark, Mark
from nardy.board.position import OBJECTIONS as PLAY_OBJECTIONS
from nardy.cli import terminal_game
from nardy.games.state import OBJECTIONS, Ending
from nardy.reports import analysis_words, report
from nardy.server.page_words import PHRASES as PAGE_PHRASES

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
        *(name for _, name in ratings._RATINGS),
        "Awful",
    ]
    return set().union(
        *said,
        *(name.split("/") for name in names),
        report._PHRASES.values(),
        analysis_words.summary_rows([], ENGLISH)[0],
        analysis_words.mistake_rows(None, [], ENGLISH)[0],
        [terminal_game._HELP],
        PAGE_PHRASES,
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
