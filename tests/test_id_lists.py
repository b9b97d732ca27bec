import tracemalloc

import nardy
import pytest
from helpers import START
from nardy import read_ids

A, B, C = (f"XGID={START}:0:0:1:{dice}:0:0:0:0:10" for dice in (21, 31, 41))
POSITION, MATCH = "4HPwATDgc/ABMA", "cIkFAAAAAAAE"  # B


def outcome(text):
    try:
        return nardy.Situation.parse(text).xgid
    except nardy.NardyError:
        return None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (f'{A},"unclosed\n{B},b\n{C},"c', [(1, A), (2, B), (3, C)]),
        (f'note,xgid\n"two\nlines",{A}\n"5"" high",{B}', [(2, A), (4, B)]),
        (f'n,pasted\n1,"Position ID: {POSITION}\nMatch ID: {MATCH}"\n2,{C}', [(2, B), (4, C)]),
        (f"Позиция;Заметка\n#ИМЯ?;a\n{B};b\n;c\n#N/A;d", [(2, None), (3, B), (4, None), (5, None)]),
        (f"#NAME?,a\n{B},b", [(1, None), (2, B)]),
        (f"No,XGID\n#1,{A}\n# a comment, {B}\n#{B}\n3,{C}", [(2, A), (5, C)]),
        (f"#,XGID\n1,{A}\n2,oops\n#,XGID\n3,{C}", [(2, A), (3, None), (5, C)]),
        (
            f"Match ID\tNote\tPosition ID\n{MATCH}\tx\t{POSITION}\n{MATCH[1:]}\ty\t{POSITION}\n#REF!\tz\t{POSITION}",
            [(2, B), (3, None), (4, None)],
        ),
        (f"Position ID: {POSITION}\nMatch ID: {MATCH}\n\n{C}", [(1, B), (4, C)]),
        (f"My list\n1. {A.replace('--', '–')}\n2. {B}, hard\n3. {C}", [(2, None), (3, B), (4, C)]),
        (f"position,xgid\n{POSITION},{A}\n{POSITION},{C}", [(2, A), (3, C)]),
        (f"a,{A}\nb, or not,{B}\n{C}\nd,{A}", [(1, A), (2, B), (3, C), (4, A)]),
        (f"| n | id |\n|---|---|\n| 1 | {A} |", [(3, A)]),
        (A.replace("--", "–"), [(1, None)]),
        (f"column1,column2\nMatch ID: {MATCH},Position ID: {POSITION}", [(2, B)]),
    ],
    ids=range(15),
)
def test_every_row_of_data_gets_its_id_or_its_error(tmp_path, text, rows, encoding):
    (tmp_path / "ids").write_text(text, encoding, newline="\r\n")
    assert [(line, outcome(text)) for line, text, _ in read_ids(tmp_path / "ids")] == rows


def test_rows_stream(tmp_path):
    (tmp_path / "ids").write_text(f"Заметка,{A}\n" * 200_000, "utf-8")
    next(read_ids(tmp_path / "ids"))
    tracemalloc.start()
    try:
        assert sum(1 for _ in zip(range(5000), read_ids(tmp_path / "ids"), strict=False)) == 5000
        assert tracemalloc.get_traced_memory()[1] < 3 << 20
    finally:
        tracemalloc.stop()
