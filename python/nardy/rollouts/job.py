"""Everything that decides a rollout's trials, in a form that can travel to a worker."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from nardy import _core
from nardy.board.position import Position, core_board
from nardy.board.rules import core_rules
from nardy.board.situation import Situation
from nardy.rollouts.checkpoint import digest
from nardy.rollouts.options import Settings
from nardy.search.searcher import Searcher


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
    situation: Situation
    candidates: tuple[Candidate, ...]
    settings: Settings
    seed: int

    @property
    def no_opening_double(self) -> bool:
        return self.settings.opening and self.situation.rules.opening == "shared_roll" and not self.candidates[0].played

    def for_core(self) -> _core.RolloutJob:
        own = self.settings
        settings = _core.RolloutSettings(
            seed=self.seed,
            plies=own.plies,
            cube_plies=own.cube_plies,
            most_turns=own.truncate or _core.LONGEST_TRIAL,
            variance_reduction=own.variance_reduction,
            stop_at_database=own.stop_at_database,
            no_opening_double=self.no_opening_double,
        )
        stakes = self.searcher.stakes(self.situation, cubeful=own.cubeful).for_core
        starts = [(core_board(candidate.position), *candidate[1:]) for candidate in self.candidates]
        return _core.RolloutJob(self.searcher.model, core_rules(self.situation.rules), stakes, starts, settings)

    def identity(self) -> dict[str, Any]:
        """What a checkpoint must agree on, as JSON values. A new key needs an entry in `checkpoint.IMPLIED`."""
        rules, settings = self.situation.rules, self.settings
        table = self.searcher.table if self.situation.match_length else None
        chances = table and digest(repr((table.before_crawford, table.after_crawford)))[:16]
        return {
            "position": self.situation.xgid,
            "opening rule": rules.opening,
            "hit_and_hide": rules.hit_and_hide,
            "backgammon": rules.backgammon,
            "max_cube": rules.max_cube,
            "jacoby": rules.jacoby,
            "beavers": rules.beavers,
            "crawford": rules.crawford,
            "network": self.searcher.network_id,
            "match equity table": chances,
            "plies": settings.plies,
            "cube_plies": settings.cube_plies,
            "cubeful": settings.cubeful,
            "variance_reduction": settings.variance_reduction,
            "stop_at_database": settings.stop_at_database,
            "truncate": settings.truncate,
            "opening": settings.opening,
            "exact_endings": self.searcher.exact_endings,
            "seed": self.seed,
            "set of candidates": [[candidate.position.id, *candidate[1:]] for candidate in self.candidates],
        }
