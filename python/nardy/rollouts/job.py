"""Everything that decides a rollout's trials, in a form that can travel to a worker."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any, NamedTuple

from nardy import _core
from nardy.engine import Engine
from nardy.position import Position
from nardy.rollouts.options import Settings
from nardy.situation import Situation


class Candidate(NamedTuple):
    """Where one candidate's trials begin."""

    position: Position
    played: bool = False
    """Whether the turn has passed to the opponent."""
    doubled: bool = False
    may_double: bool = True


@dataclass(frozen=True)
class Job:
    engine: Engine
    situation: Situation
    candidates: tuple[Candidate, ...]
    settings: Settings
    seed: int

    @property
    def no_opening_double(self) -> bool:
        return self.settings.opening and self.situation.rules.opening == "shared_roll" and not self.candidates[0].played

    def start(self, threads: int) -> _core.Rollout:
        settings = self.settings
        _, rules, stakes = self.engine._question(self.situation, settings.cubeful)
        return _core.Rollout(
            self.engine._model if settings.exact_endings else self.engine._model.without_exact_endings(),
            rules,
            stakes,
            [(candidate.position._board, *candidate[1:]) for candidate in self.candidates],
            self.seed,
            settings.plies,
            settings.cube_plies,
            settings.truncate,
            settings.variance_reduction,
            settings.stop_at_database,
            self.no_opening_double,
            threads,
        )

    def identity(self) -> dict[str, Any]:
        """What a checkpoint must agree on, as JSON values. A new key needs an entry in `checkpoint.IMPLIED`."""
        rules, settings = self.situation.rules, self.settings
        table = self.engine._table if self.situation.match_length else None
        chances = table and sha256(repr((table.before_crawford, table.after_crawford)).encode()).hexdigest()[:16]
        return {
            "position": self.situation.xgid,
            "opening rule": rules.opening,
            "hit_and_hide": rules.hit_and_hide,
            "backgammon": rules.backgammon,
            "max_cube": rules.max_cube,
            "jacoby": rules.jacoby,
            "beavers": rules.beavers,
            "crawford": rules.crawford,
            "network": self.engine.network_id,
            "match equity table": chances,
            "plies": settings.plies,
            "cube_plies": settings.cube_plies,
            "cubeful": settings.cubeful,
            "variance_reduction": settings.variance_reduction,
            "stop_at_database": settings.stop_at_database,
            "truncate": settings.truncate,
            "opening": settings.opening,
            "exact_endings": settings.exact_endings,
            "seed": self.seed,
            "set of candidates": [[candidate.position.id, *candidate[1:]] for candidate in self.candidates],
        }
