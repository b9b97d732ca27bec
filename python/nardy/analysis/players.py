"""Players' ratings over several matches."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from nardy.analysis.ratings import summarise
from nardy.analysis.results import Decision, MatchAnalysis, PlayerSummary

Seats = list[tuple[MatchAnalysis, int]]


def seats_by_name(analyses: Iterable[MatchAnalysis], names: Sequence[str]) -> dict[str, Seats]:
    """Each player's matches, with the player's number in each. `names` is as for `standings`."""
    analyses = list(analyses)
    have_met = any(len({each.name for each in analysis.players} & set(names)) == 2 for analysis in analyses)
    seats: dict[str, Seats] = {}
    for analysis in analyses:
        for player, summary in enumerate(analysis.players):
            if not names or summary.name in names:
                name = names[0] if names and not have_met else summary.name
                seats.setdefault(name, []).append((analysis, player))
    return seats


def decisions_in(seats: Seats) -> list[Decision]:
    return [each for analysis, player in seats for each in analysis.decisions if each.player == player]


def _over_matches(name: str, seats: Seats) -> PlayerSummary:
    rolls = [each for analysis, player in seats for each in analysis.rolls if each.player == player]
    parts = [analysis.players[player] for analysis, player in seats]
    result = sum(part.result for part in parts)
    adjusted = sum(part.luck_adjusted_result for part in parts)
    whole = summarise(name, decisions_in(seats), rolls, result=result, luck_adjusted_result=adjusted)
    if len({analysis.match_length > 0 for analysis, _ in seats}) == 1:
        return whole
    # Points and match chances cannot be added together.
    nan = math.nan
    return replace(whole, checker_cost=nan, cube_cost=nan, luck_worth=nan, result=nan, luck_adjusted_result=nan)


def standings(analyses: Iterable[MatchAnalysis], *names: str) -> list[PlayerSummary]:
    """Returns a summary of each player over all the `analyses`, with the best player first.

    With `names`, it has only those players. Several names are taken for one player's, and are summed under the first,
    unless two of them have played each other.
    """
    summaries = [_over_matches(name, seats) for name, seats in seats_by_name(analyses, names).items()]
    return sorted(summaries, key=lambda summary: (not summary.gnubg_decisions, summary.gnubg_error_rate))
