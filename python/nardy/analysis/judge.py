"""Searches each turn of a match."""

from dataclasses import replace

from nardy import _core
from nardy._support.checks import Dice
from nardy._support.progress import Progress
from nardy.analysis import ratings
from nardy.analysis.evidence import OURS, Evidence, Findings
from nardy.analysis.results import MatchAnalysis
from nardy.analysis.turns import Place, Turn, turns_of
from nardy.analysis.verdicts import conclude
from nardy.errors import NardyError
from nardy.games.match import Match, match_from, match_log
from nardy.search.evaluation import CubeDecision
from nardy.search.searcher import Searcher, mean_over_rolls

KEPT_PLAYS = 8


def _search(searcher: Searcher, turn: Turn, plies: int) -> tuple[Evidence, CubeDecision | None]:
    """Also the next turn's cube action, which the search of the play has found."""
    cube = searcher.cube(turn.before_roll, plies) if turn.has_cube_decision and not turn.follows_play else None
    luck = _luck(searcher, turn, turn.move.dice) if turn.move.dice else None
    if turn.move.play is None:
        return Evidence((), cube, luck), None
    ranking, reply = searcher.review(turn.situation, turn.move.play, plies, KEPT_PLAYS)
    if len(ranking) > KEPT_PLAYS and ranking[-1].play != turn.move.play and ratings.is_choice_for_xg(ranking[:-1]):
        ranking.pop()  # the worst play is needed only to show that there was a choice
    return Evidence(tuple(ranking), cube, luck), reply


def _luck(searcher: Searcher, turn: Turn, dice: Dice) -> float:
    """The 0-ply equity after this roll, less its mean over all rolls."""
    situation = turn.situation
    equities = searcher.roll_equities(situation, cubeful=True)
    if not turn.is_opening:
        return equities[dice] - mean_over_rolls(equities)
    # Either player might have opened.
    doubles = situation.rules.opening == "reroll"
    theirs = searcher.roll_equities(situation.after(None), cubeful=True)
    return equities[dice] - (mean_over_rolls(equities, doubles=doubles) - mean_over_rolls(theirs, doubles=doubles)) / 2


def analyse(searcher: Searcher, match: Match, plies: int, progress: Progress | None) -> MatchAnalysis:
    from concurrent.futures import CancelledError, ThreadPoolExecutor

    turns, alone = list(turns_of(match)), replace(searcher, threads=1)
    evidence: dict[Place, Evidence] = {}
    last_reply, is_wanted = None, True

    def check() -> None:
        if not is_wanted:
            raise CancelledError

    pool = ThreadPoolExecutor(searcher.threads)
    try:
        try:
            results = pool.map(lambda turn: _core.watched(lambda: _search(alone, turn, plies), check), turns)
        except RuntimeError as error:
            raise NardyError(f"cannot start {searcher.threads} threads ({error}): ask for fewer") from error
        for turn, (found, reply) in zip(turns, results, strict=True):
            evidence[turn.place], last_reply = found._replace(cube=found.cube or last_reply), reply
            _core.check_watch()
            if progress:
                progress(len(evidence), len(turns))
    finally:
        is_wanted = False
        pool.shutdown(wait=False, cancel_futures=True)
    return conclude(match_from(match_log(match)), turns, Findings(OURS, plies, searcher.table, evidence))
