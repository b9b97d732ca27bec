"""Opens saved rollouts, and extends them from their files alone."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from nardy import _core
from nardy._support import checks
from nardy._support.files import PathLike, as_path, is_folder, is_same_file
from nardy._values import Value
from nardy.board.position import Play, named_plays
from nardy.board.situation import Situation
from nardy.errors import NardyError
from nardy.rollouts import checkpoint
from nardy.rollouts.checkpoint import Checkpoint
from nardy.rollouts.options import Plan, RolloutOptions, options_of
from nardy.rollouts.questions import Question
from nardy.rollouts.results import AnyRollout, PlayRollouts, RolloutResult
from nardy.rollouts.summary import result_of
from nardy.search.searcher import Searcher

R = TypeVar("R", bound=RolloutResult)


@dataclass(frozen=True)
class SavedRollout(Value):
    """What a checkpoint holds."""

    path: Path = field(compare=False)
    situation: Situation
    options: RolloutOptions = field(hash=False)
    """How its trials were played, and their seed."""
    result: AnyRollout = field(hash=False)
    """What the rollout returned: a RolloutResult, a CubeRollout, or a list with a PlayRollout for each play."""
    drop_beaten: bool
    network_id: str

    def _fields(self) -> dict[str, Any]:
        """A pickled Path opens only on the kind of system that made it."""
        return super()._fields() | {"path": str(self.path)}

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Self:
        fields["path"] = Path(fields["path"])
        return cls(**fields)


def read_rollout(path: PathLike) -> SavedRollout | list[SavedRollout]:
    """Opens a rollout's checkpoint, of this release or an earlier one. A folder gives a list of all that are in it.

    It needs no network and no search, and may be called while the rollout is running.
    Raises NardyError if a file cannot be read, is no checkpoint, or is damaged.
    """
    path = as_path(path)
    if is_folder(path):
        return [saved_rollout(checkpoint.load(each)) for each in checkpoints_in(path)]
    return saved_rollout(checkpoint.load(path))


def checkpoints_in(folder: Path) -> list[Path]:
    """The oldest come first, which is usually the order of the list that they were made from."""
    found = [path for path in folder.glob("[!.]*") if checkpoint.is_checkpoint(path)]
    if not found:
        raise NardyError(f"the folder {folder} has no rollout checkpoint")
    return sorted(found, key=lambda path: (path.stat().st_mtime_ns, path))


def saved_rollout(stored: Checkpoint) -> SavedRollout:
    state, job = stored.state, stored.state.job
    result = result_of(state)
    if stored.table_id is not None and stored.table_id != checkpoint.table_id(job.searcher.table):
        if isinstance(result, RolloutResult):
            result = _without_table(result)
        else:
            result = PlayRollouts(_without_table(row) for row in result)
    options = options_of(job.settings, job.seed)
    return SavedRollout(stored.path, job.situation, options, result, state.drop_beaten, stored.origin.network_id)


def _without_table(result: R) -> R:
    """Blanks the two figures that need a match equity table which the file names but does not hold."""
    return replace(result, cubeless_equity=math.nan, match_winning_chance=None)


@dataclass(frozen=True, eq=False)
class Extension:
    """What to add to a saved rollout. Whatever is None stays as the file has it."""

    trials: int | None
    top: int | None
    plays: Iterable[Play | str] | None
    drop_beaten: bool | None
    options: RolloutOptions

    @property
    def is_empty(self) -> bool:
        return (self.trials, self.top, self.plays, self.drop_beaten) == (None, None, None, None) and not self.options

    def of(self, stored: Checkpoint, searcher: Searcher) -> tuple[Searcher, Question, Plan]:
        """Returns the arguments for `roll_out`."""
        searcher = replace(searcher, table=searcher.table or stored.state.job.searcher.table)
        return searcher, self._question(stored), self._plan(stored)

    def _plan(self, stored: Checkpoint) -> Plan:
        job, named = stored.state.job, self.options.get("checkpoint")
        if named is not None and not is_same_file(as_path(named), stored.path):
            raise NardyError(f"{stored.path} is a checkpoint and is carried on in place. To keep it, copy it first")
        plan = Plan.of(self.trials, {**options_of(job.settings, job.seed), **self.options, "checkpoint": stored.path})
        # With nothing to say when to stop, new plays catch up with the others and no trial is added.
        return plan if self.trials or plan.seconds or plan.target_error else replace(plan, trials=0)

    def _question(self, stored: Checkpoint) -> Question:
        state, situation = stored.state, stored.state.job.situation
        drop_beaten = state.drop_beaten if self.drop_beaten is None else checks.flag("drop_beaten", self.drop_beaten)
        if self.top is None and self.plays is None:
            return Question(situation, state.job.kind, drop_beaten=drop_beaten)
        if situation.dice is None:
            raise stored.refusal("has no dice, so it cannot take plays")
        top = 0 if self.top is None else checks.whole_number("top", self.top, 1, _core.MOST_CANDIDATES)
        plays = named_plays(
            situation.position, () if self.plays is None else self.plays, situation.dice, situation.rules
        )
        return Question(situation, "plays", top, plays, drop_beaten, revives=True)
