"""Everything that decides a rollout's trials, in a form that can travel to a worker."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal

from nardy import _core
from nardy.board.position import Play
from nardy.board.situation import Situation
from nardy.rollouts.options import TrialOptions, settings_for_core
from nardy.search.match_equity import table_for_core
from nardy.search.spec import EngineSpec

Kind = Literal["position", "plays", "cube"]


@dataclass(frozen=True, eq=False)
class Job:
    spec: EngineSpec
    """Its network is loaded only when trials are played."""
    situation: Situation
    kind: Kind
    plays: tuple[Play, ...]
    """These plays are compared. A position with dice has only its best play here."""
    options: TrialOptions
    """None of them is left out."""

    @property
    def seed(self) -> int:
        return self.options["seed"] or 0

    @property
    def candidates(self) -> int:
        return self.core.candidates

    @cached_property
    def core(self) -> _core.RolloutJob:
        situation = self.situation._for_core
        table = table_for_core(self.spec.table)
        settings = settings_for_core(self.options)
        if self.kind == "cube":
            return _core.RolloutJob.of_cube(situation, table, settings)
        if self.plays:
            return _core.RolloutJob.of_plays(situation, [play.result._board for play in self.plays], table, settings)
        return _core.RolloutJob.of_position(situation, table, settings)

    def __getstate__(self) -> dict[str, Any]:
        """A worker makes the core's job for itself."""
        return {field.name: getattr(self, field.name) for field in fields(self)}
