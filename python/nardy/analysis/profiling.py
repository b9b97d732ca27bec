"""Where a player goes wrong, over many matches."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, get_args

from nardy._values import Value
from nardy.analysis.kinds import CubeErrorKind, PositionKind
from nardy.analysis.players import decisions_in, seats_by_name
from nardy.analysis.ratings import error_rate
from nardy.analysis.results import Decision, MatchAnalysis


@dataclass(frozen=True)
class ProfileRow(Value):
    """A player's decisions of one kind. They are counted as for GNU Backgammon's error rate."""

    kind: str
    """A kind of position, such as "blitz", or of cube error, such as "wrong take"."""
    decisions: int
    """How many decisions there were in such positions, or in which that error could be made."""
    mistakes: int
    """How many of them have a mark."""
    loss: float
    """The equity that they lost."""
    error_rate: float
    """1,000 x loss / decisions."""


@dataclass(frozen=True, repr=False)
class Profile(Value):
    """One player's errors by kind. `profiles` gives one."""

    name: str
    """The player's name."""
    matches: int
    """How many matches it covers."""
    positions: tuple[ProfileRow, ...]
    """A row for each kind of position. Together they have every decision, with the checkers or the cube."""
    cube: tuple[ProfileRow, ...]
    """A row for each kind of cube error. Together they have the decisions about the cube once more."""
    mistakes: tuple[Decision, ...]
    """The player's mistakes, the worst first."""

    def records(self) -> list[dict[str, Any]]:
        """Returns a flat dict for each row, as `pandas.DataFrame` takes them. `by` is "position" or "cube error"."""
        groups = {"position": self.positions, "cube error": self.cube}
        return [{"name": self.name, "by": by, **asdict(row)} for by, rows in groups.items() for row in rows]

    def __repr__(self) -> str:
        return f"<Profile of {self.name!r}: {len(self.mistakes)} mistakes in {self.matches} matches>"


def profiles(analyses: Iterable[MatchAnalysis], *names: str) -> list[Profile]:
    """Returns the profile of each player over all the `analyses`, beginning with the one who played the most.

    `names` chooses among the players, as it does for `standings`.

    >>> analysis = nardy.Engine().analyse(nardy.read_match("final.mat"), plies=0)
    >>> profile = nardy.analysis.profiles([analysis])[0]
    >>> [row.kind for row in profile.positions][:3]
    ['opening', 'middle game', 'blitz']
    """
    found = [
        profile_of(name, decisions_in(seats), len(seats)) for name, seats in seats_by_name(analyses, names).items()
    ]
    return sorted(found, key=lambda profile: -profile.matches)


def profile_of(name: str, decisions: Sequence[Decision], matches: int) -> Profile:
    by_position: dict[str, list[Decision]] = {kind: [] for kind in get_args(PositionKind)}
    by_cube_error: dict[str, list[Decision]] = {kind: [] for kind in get_args(CubeErrorKind)}
    for decision in decisions:
        by_position[decision.position_kind].append(decision)
        if cube_error := decision.cube_error_kind:
            by_cube_error[cube_error].append(decision)
    mistakes = sorted((each for each in decisions if each.mark), key=lambda each: -each.loss)
    return Profile(name, matches, _rows(by_position), _rows(by_cube_error), tuple(mistakes))


def _rows(by_kind: dict[str, list[Decision]]) -> tuple[ProfileRow, ...]:
    rows = []
    for kind, decisions in by_kind.items():
        counted = sum(each.counts_for_gnubg for each in decisions)
        mistakes = sum(each.mark is not None for each in decisions)
        loss = sum((each.gnubg_loss for each in decisions), 0.0)
        rows.append(ProfileRow(kind, counted, mistakes, loss, error_rate(loss, counted)))
    return tuple(rows)
