"""Analyses as one self-contained HTML page, which a reader can switch between our languages."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from nardy._support.language import LANGUAGES, Language
from nardy._support.text import one_line
from nardy.analysis.players import decisions_in, seats_by_name, standings
from nardy.analysis.profiling import ProfileRow, profile_of
from nardy.analysis.results import MatchAnalysis
from nardy.board.rules import STANDARD
from nardy.records.losses import iso_date
from nardy.reports import analysis_words
from nardy.reports.report_steps import paragraphs, steps_of
from nardy.reports.whole_page import page_html

_LANGUAGES = [Language(code) for code in LANGUAGES]


def _date(analysis: MatchAnalysis) -> str:
    return iso_date(analysis.match.tags) if analysis.match else ""


def _title(analysis: MatchAnalysis) -> str:
    return ", ".join(filter(None, [analysis_words.title(analysis), _date(analysis)]))


def _texts(analysis: MatchAnalysis, warnings: Sequence[str], say: Language) -> dict[str, object]:
    return {
        "method": analysis_words.method(analysis, say),
        "totals": analysis_words.totals(analysis, say),
        "notes": paragraphs(*analysis_words.left_out(analysis, say), *map(say.message, warnings)),
    }


def _totals(rows: Sequence[ProfileRow]) -> list[dict[str, object]]:
    return [
        {"kind": row.kind, "decisions": row.decisions, "mistakes": row.mistakes, "loss": round(row.loss, 5)}
        for row in rows
    ]


def _profile(analysis: MatchAnalysis, seat: int) -> dict[str, object]:
    profile = profile_of("", decisions_in([(analysis, seat)]), matches=1)
    return {"positions": _totals(profile.positions), "cube": _totals(profile.cube)}


def _match_data(analysis: MatchAnalysis, who: list[str | None], warnings: Sequence[str]) -> dict[str, Any]:
    """`who` has the name under which each seat counts for a profile, or None if that player is not watched."""
    match = analysis.match
    comments = [match.comment, *(game.comment for game in match.games)] if match else []
    return {
        "title": _title(analysis),
        "date": _date(analysis),
        "length": analysis.match_length,
        "rules": asdict(match.rules if match else STANDARD),
        "names": [one_line(summary.name) for summary in analysis.players],
        "who": who,
        "watched": [seat for seat, name in enumerate(who) if name is not None],
        "texts": {say.code: _texts(analysis, warnings, say) for say in _LANGUAGES},
        "comments": paragraphs(*comments),
        "profiles": [_profile(analysis, seat) for seat in (0, 1)],
        # Only the check of verifiable dice needs the record itself.
        "record": match.to_dict() if match and match.dice_proof else None,
        "steps": list(steps_of(analysis)),
    }


def report_html(
    analyses: Sequence[MatchAnalysis], say: Language, watched: Sequence[str] = (), warnings: Sequence[str] = ()
) -> str:
    """If `watched` has names, only those players' mistakes are stops, and only they have profiles.

    The page opens in the language of `say`. Each match's summary shows the `warnings`.
    """
    counted_as = {
        (id(analysis), seat): one_line(name)
        for name, seats in seats_by_name(analyses, watched).items()
        for analysis, seat in seats
    }
    matches = [_match_data(each, [counted_as.get((id(each), seat)) for seat in (0, 1)], warnings) for each in analyses]
    players = standings(analyses, *watched)
    tables = {each.code: analysis_words.summary_rows(players, each) for each in _LANGUAGES}
    return page_html(_title(analyses[0]), say.code, {"matches": matches, "standings": tables})
