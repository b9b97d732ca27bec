"""Everything that decides a rollout's trials, in a form that can travel to a worker."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from nardy import _core
from nardy.board.position import Play, Position, core_board
from nardy.board.rules import core_rules
from nardy.board.situation import Situation
from nardy.rollouts.options import Settings
from nardy.search.searcher import Searcher

Kind = Literal["position", "plays", "cube"]
NO_DOUBLE, DOUBLE_TAKE = 0, 1
"""The two candidates of a cube rollout."""


class Candidate(NamedTuple):
    """Where one candidate's trials begin."""

    position: Position
    played: bool = False
    """Whether the turn has passed to the opponent."""
    doubled: bool = False
    may_double: bool = True


@dataclass(frozen=True, eq=False)
class Job:
    searcher: Searcher
    """Its network is loaded only when trials are played."""
    situation: Situation
    kind: Kind
    plays: tuple[Play, ...]
    """These plays are compared. A position with dice has only its best play here."""
    settings: Settings
    seed: int

    @property
    def candidates(self) -> list[Candidate]:
        position = self.situation.position
        if self.kind == "cube":
            return [Candidate(position, may_double=False), Candidate(position, doubled=True)]
        if self.plays:
            return [Candidate(play.result, played=True) for play in self.plays]
        return [Candidate(position, may_double=not self.settings.opening)]

    def for_core(self) -> _core.RolloutJob:
        own, rules = self.settings, self.situation.rules
        settings = _core.RolloutSettings(
            seed=self.seed,
            plies=own.plies,
            cube_plies=own.cube_plies,
            most_turns=own.truncate or _core.LONGEST_TRIAL,
            variance_reduction=own.variance_reduction,
            stop_at_database=own.stop_at_database,
            no_opening_double=own.opening and rules.opening == "shared_roll" and not self.plays,
        )
        stakes = self.searcher.stakes(self.situation, cubeful=own.cubeful).for_core
        starts = [(core_board(candidate.position), *candidate[1:]) for candidate in self.candidates]
        return _core.RolloutJob(core_rules(rules), stakes, starts, settings)
