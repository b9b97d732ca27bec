"""The views of one position, as rows of words."""

from nardy._support.language import Language
from nardy.reports.cells import Cells
from nardy.search.rows import Columns
from nardy.search.study import ScoreValues


def _away(own: int, crawford: bool) -> str:
    return "1C" if own == 1 and crawford else str(own)


def score_cells(table: Columns, say: Language) -> Cells:
    """A row for what the mover needs, and a column for the opponent. The first score is money, which is left out."""
    answers = map(say.play, table["play"]) if "play" in table else map(say.action, table["action"])
    cells = {
        (_away(own, crawford), _away(other, crawford)): f"{answer}\n{equity:+.3f}"
        for own, other, crawford, answer, equity in zip(
            table["away"], table["opponent_away"], table["crawford"], answers, table["equity"], strict=True
        )
    }
    money = cells.pop(("0", "0"))
    names = sorted({own for own, _ in cells}, key=lambda name: (int(name.rstrip("C")), name != "1C"))
    rows = [[own, *(cells.get((own, other), "") for other in names)] for own in names]
    return [[say("Away"), *names], *rows, [say("Money"), money]]


def value_cells(values: ScoreValues, say: Language) -> Cells:
    points = {
        say("Take point, dead cube"): values.dead_take_points,
        say("Take point, live cube"): values.live_take_points,
    }
    prices = {
        say("Gammon value"): values.gammon_values,
        say("Backgammon value, over a gammon"): values.backgammon_values,
        say("Gammon value after a double"): values.doubled_gammon_values,
    }
    return [
        ["", say("On roll"), say("Opponent")],
        *([name, *("" if each is None else f"{each:.1%}" for each in pair)] for name, pair in points.items()),
        *([name, *(f"{each:.3f}" for each in pair)] for name, pair in prices.items()),
    ]
