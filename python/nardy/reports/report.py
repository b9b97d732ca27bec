"""Analyses as one self-contained HTML page."""

import html
import json
from collections.abc import Iterator, Sequence
from importlib.resources import files
from string import Template
from xml.etree.ElementTree import Element

from nardy._support.language import Language
from nardy._support.text import element, html_table, markup, one_line
from nardy.analysis.players import seats_by_name, standings
from nardy.analysis.results import MatchAnalysis
from nardy.records.losses import iso_date
from nardy.reports import analysis_words, boards
from nardy.reports.report_steps import Steps, paragraphs
from nardy.reports.trend import Point, trend_svg

_PHRASES = {
    "previous": "Previous", "next": "Next", "previous_mistake": "Previous mistake", "next_mistake": "Next mistake",
    "match": "Match", "moves": "Moves", "summary": "Summary", "players": "Players", "mistakes": "Mistakes",
    "only_mistakes": "Mistakes only", "no_mistakes": "No mistakes.", "play": "Play", "equity": "Equity", "loss": "Loss",
    "wins": "Win G BG", "losses": "Lose G BG", "game": "Game", "turn": "Turn", "score": "score", "pips": "pips",
    "bar": "bar", "off": "off", "no_move": "no move", "keys": "Keys: ← → step, ↑ ↓ mistakes, B the best move",
}  # fmt: skip


def _date(analysis: MatchAnalysis) -> str:
    return iso_date(analysis.match.tags) if analysis.match else ""


def _title(analysis: MatchAnalysis) -> str:
    return ", ".join(filter(None, [analysis_words.title(analysis), _date(analysis)]))


def _match_data(analysis: MatchAnalysis, steps: Steps, watched: Sequence[str], say: Language) -> dict[str, object]:
    names = [summary.name for summary in analysis.players]
    match = analysis.match
    comments = [match.comment, *(game.comment for game in match.games)] if match else []
    chance_of = say(
        "Chance that {player} wins the match" if analysis.match_length else "Chance that {player} wins the game",
        player=one_line(names[0]),
    )
    return {
        "title": _title(analysis),
        "method": ". ".join([analysis_words.method(analysis, say), *analysis_words.left_out(analysis, say)[:1]]),
        "names": list(map(one_line, names)),
        "watched": [seat for seat, name in enumerate(names) if not watched or name in watched],
        "chance_of": chance_of,
        "totals": analysis_words.totals(analysis, say),
        "notes": paragraphs(*analysis_words.left_out(analysis, say), *comments),
        "steps": list(steps.of(analysis)),
    }


def _trends(analyses: Sequence[MatchAnalysis], watched: Sequence[str], say: Language) -> Iterator[Element]:
    """Charts each player who played more than once, the busiest first. Matches without a date come last."""
    numbers = {id(analysis): number for number, analysis in enumerate(analyses, 1)}
    in_order = sorted(analyses, key=lambda analysis: (not _date(analysis), _date(analysis)))
    for name, seats in sorted(seats_by_name(in_order, watched).items(), key=lambda entry: -len(entry[1])):
        points = [
            Point(each.players[seat].gnubg_error_rate, _date(each), _title(each), f"#m{numbers[id(each)]}-summary")
            for each, seat in seats
            if each.players[seat].gnubg_decisions
        ]
        if len(points) > 1:
            heading = element("h2", text=f"{name}: {say('Error rate (GNU Backgammon)')}")
            yield element("section", heading, trend_svg(points))


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def report_html(analyses: Sequence[MatchAnalysis], say: Language, watched: Sequence[str] = ()) -> str:
    """If `watched` has names, only those players' mistakes are stops, and only their ratings are charted."""
    steps = Steps(say)
    board, layout = boards.empty_board()
    words = {name: say(phrase) for name, phrase in _PHRASES.items()}
    matches = [_match_data(analysis, steps, watched, say) for analysis in analyses]
    data = {"matches": matches, "layout": layout, "words": words, "phrases": list(steps.phrases)}
    return Template(_source("report.html")).substitute(
        {name: html.escape(word) for name, word in words.items()},
        language=say.code,
        title=html.escape(_title(analyses[0])),
        one_match="hidden" if len(analyses) == 1 else "",
        board=board,
        trends=markup(*_trends(analyses, watched, say), method="html"),
        standings=html_table(analysis_words.summary_rows(standings(analyses, *watched), say)),
        # With no "<" in it, the data cannot end its script element.
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
        style=_source("report.css"),
        script=_source("board.js") + _source("report.js"),
    )
