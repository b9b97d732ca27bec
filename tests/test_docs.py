"""The examples in the README and docs/ run as they are written."""

import doctest
import re
import shlex
import shutil

import nardy
import pytest
from helpers import ROOT, random_match

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def folder_with_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nardy.write_match(random_match(1, nardy.Rules(), 3, finish=True), "final.mat")
    shutil.copy(ROOT / "bench" / "openings.txt", "positions.txt")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name)
def test_python_examples(page):
    example = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert (result.failed, result.attempted > 0) == (0, True)


COMMANDS = [
    line[2:]
    for page in PAGES
    for block in blocks(page, "console")
    for line in block.splitlines()
    if line.startswith("$ nardy")
]


@pytest.mark.parametrize("command", dict.fromkeys(COMMANDS))
def test_commands(cli, command):
    """Rollouts are cut short, by a later --trials."""
    words = shlex.split(command, comments=True)[1:]
    status, _, errors = cli(*words, *(["--trials", 4] if words[0] == "rollout" else []))
    assert (status, errors) == (0, "")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
