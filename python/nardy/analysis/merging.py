"""What a new analysis keeps of an earlier one of the same match."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from nardy.analysis.evidence import Evidence, Rolled
from nardy.analysis.results import MatchAnalysis
from nardy.analysis.turns import turns_of
from nardy.analysis.verdicts import conclude, grounds
from nardy.games.match import Match
from nardy.search.match_equity import MatchEquityTable


def is_of(analysis: MatchAnalysis, match: Match) -> bool:
    """Whether `match` has the turns that were analysed, under the same rules, and perhaps later ones."""
    analysed, turns = grounds(analysis)[1], list(turns_of(match))
    return len(analysed) <= len(turns) and all(
        (old.place, old.situation, old.move.play) == (new.place, new.situation, new.move.play)
        for old, new in zip(analysed, turns, strict=False)
        if old.move.play
    )


def moved_to(analysis: MatchAnalysis, match: Match) -> MatchAnalysis:
    """The same findings, with the names, tags and comments of `match`."""
    return conclude(match, list(turns_of(match)), grounds(analysis)[2])


class Search(NamedTuple):
    """How an analysis is made, rollouts aside."""

    analyser: str
    plies: int
    table: MatchEquityTable | None

    @classmethod
    def of(cls, analysis: MatchAnalysis) -> Self:
        return cls(analysis.analyser, analysis.plies, analysis.match_equities)

    def shares_values_with(self, saved: MatchAnalysis) -> bool:
        """Whether their equities mean the same, so that the saved rollouts still hold."""
        return not saved.match_length or saved.match_equities == self.table

    def loss_of(self, saved: MatchAnalysis) -> str | None:
        """What is lost if this search takes the place of the saved one."""
        if not self.analyser.startswith(saved.analyser):
            return f"its analysis by {saved.analyser}"
        if saved.plies > self.plies:
            return f"its deeper analysis, at {saved.plies}-ply"
        return None if self.shares_values_with(saved) else "its analysis with another match equity table"


def lost_rollouts(saved: MatchAnalysis, new: MatchAnalysis) -> str | None:
    evidence = grounds(new)[2].evidence
    for place, old in grounds(saved)[2].evidence.items():
        if _with_longer_rollouts(old, now := evidence.get(place, Evidence())) is not now:
            return "its rollouts"
    return None


def with_rollouts_of(saved: MatchAnalysis, analysis: MatchAnalysis) -> MatchAnalysis:
    """`analysis`, with each rollout of `saved` that has more trials than its own."""
    match, turns, findings = grounds(analysis)
    for place, old in grounds(saved)[2].evidence.items():
        findings.evidence[place] = _with_longer_rollouts(old, findings.evidence.get(place, Evidence()))
    return conclude(match, turns, findings)


def _with_longer_rollouts(old: Evidence, new: Evidence) -> Evidence:
    if _most_trials([old.cube]) > _most_trials([new.cube]):
        new = new._replace(cube=old.cube)
    if _most_trials(old.candidates) > _most_trials(new.candidates):
        rolled = [each for each in old.candidates if isinstance(each, Rolled)]
        others = [each for each in new.candidates if all(each.play != kept.play for kept in rolled)]
        new = new._replace(candidates=(*rolled, *others))
    return new


def _most_trials(values: Iterable[object]) -> int:
    """The count is -1 if nothing was rolled out, because a rollout of unknown length has 0."""
    return max((value.trials for value in values if isinstance(value, Rolled)), default=-1)
