import nardy
import pytest
from helpers import START
from nardy import MatchEquityTable
from nardy.search.match_equity import default_table

XML = """<?xml version="1.0"?>
<!DOCTYPE met PUBLIC "-//GNU Backgammon//DTD Match Equity Tables//EN" "met.dtd">
<met><info><name>Tiny</name><length>2</length></info>
<pre-crawford-table type="explicit">
<row><me>0.5</me><me>0.7</me></row><row><me>0.3</me><me>0.5</me></row></pre-crawford-table>
<post-crawford-table type="explicit" player="both"><row><me>0.5</me><me>0.48</me></row></post-crawford-table></met>
"""


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "table.xml").write_text(text, encoding)
    return MatchEquityTable.load(tmp_path / "table.xml")


def test_the_default_table_has_the_published_figures():
    table = default_table()
    assert table.chance(1, 2) == pytest.approx(0.67736)
    assert table.chance(2, 1, after_crawford=True) == pytest.approx(0.48803)
    assert (table.chance(0, 3), table.chance(3, -1)) == (1, 0)


def test_an_extended_table_is_fair_and_ordered(tmp_path):
    for table in (default_table(), load(tmp_path, XML)):
        for away in range(1, 70):
            for other in range(1, away + 1):
                assert table.chance(away, other) + table.chance(other, away) == pytest.approx(1)
                assert 0 < table.chance(away + 1, other) < table.chance(away, other) <= 0.5


def test_the_extension_comes_close_to_the_rows_that_it_is_not_given():
    full = default_table()
    short = MatchEquityTable("short", [row[:15] for row in full.before_crawford[:15]], full.after_crawford[:15])
    assert (
        max(
            abs(short.chance(away, other) - full.chance(away, other))
            for away in range(16, 26)
            for other in range(1, 26)
        )
        < 0.015
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_engine_uses_a_loaded_table(tmp_path, encoding):
    table, xgid = load(tmp_path, XML, encoding), f"{START}:0:0:1:00:0:0:0:2:10"
    assert (table.name, table.chance(1, 2)) == ("Tiny", pytest.approx(0.7))
    # At 2-away 2-away a single game leads to 0.7 or 0.3, and the equity runs from +1 to -1 between them.
    value = nardy.Engine(match_equities=table).evaluate(xgid)
    assert value.match_winning_chance == pytest.approx(0.5 + 0.2 * value.equity)
    chances = value.probabilities
    gammons = chances.win_gammon - chances.lose_gammon
    assert value.cubeless_equity == pytest.approx(chances.win - chances.lose + 1.5 * gammons, abs=1e-6)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('pre-crawford-table type="explicit"', 'pre-crawford-table type="zadeh"', "formula"),
        ("0.7", "70", "from 0 to 1"),
        ("0.7", "many", "not a number"),
        ("0.7", "0.2", "fall"),
        ("<me>0.7</me>", "", "columns"),
        ("</met>", "", "well formed"),
        ('"met.dtd"', '"met.dtd" [<!ENTITY a "b">]', "entities"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, old, new, cause):
    with pytest.raises(nardy.NardyError, match=cause):
        load(tmp_path, XML.replace(old, new))
