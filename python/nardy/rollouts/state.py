"""A rollout's progress, and the statistics that decide when a candidate has had enough."""

import math
from dataclasses import dataclass

from nardy import _core

# The chance, over a whole run however long, that the truly best candidate is dropped.
RISK_OF_DROPPING_THE_BEST = 0.01
_ROUND = 1296


def next_review(trials: int) -> tuple[int, int]:
    """The first count of trials above `trials` at which stopping rules are tried, and which review that is, from 1.

    Reviews depend on nothing else, so threads, clusters and interruptions cannot change a decision.
    """
    due, number = _ROUND // 4, 1
    while due <= trials:
        due += _ROUND // 4 if due < _ROUND else _ROUND * math.ceil(due / _ROUND / 10)
        number += 1
    return due, number


@dataclass(eq=False)
class State:
    trials: int
    active: list[int]
    sums: _core.Sums
    job: _core.RolloutJob

    def estimates(self, candidate: int) -> list[tuple[float, float]]:
        """The mean and standard error of the equity, then of the five probabilities."""
        if self.trials == 0:
            return [(math.nan, math.inf)] * 6
        return self.job.estimates(self.sums, candidate)

    def difference(self, candidate: int, rival: int) -> tuple[float, float]:
        """The mean and standard error of one's equity less the other's, over the trials that both played."""
        return self.job.difference(self.sums, candidate, rival)

    def leader(self) -> int:
        return max(self.active, key=lambda candidate: self.estimates(candidate)[0][0])

    def review_due(self) -> int | None:
        """The number of the review that falls at the present count of trials, if one does."""
        due, number = next_review(self.trials - 1)
        return number if due == self.trials else None

    def drop_beaten(self, candidates: int, review: int) -> None:
        """Each review and each rival gets a share of the risk, and the shares add up to no more than the whole."""
        from statistics import NormalDist

        if len(self.active) > 1:
            threshold = -NormalDist().inv_cdf(RISK_OF_DROPPING_THE_BEST / (review * (review + 1)) / (candidates - 1))
            leader = self.leader()
            gaps = {candidate: self.difference(leader, candidate) for candidate in self.active}
            self.active = [candidate for candidate, (gap, error) in gaps.items() if gap <= threshold * error]

    def worst_error(self) -> float:
        """Of the differences from the leader or, with one candidate left, of its equity."""
        leader = self.leader()
        errors = [self.difference(leader, candidate)[1] for candidate in self.active if candidate != leader]
        return max(errors, default=self.estimates(leader)[0][1])
