"""How hard to look at a decision: a number of plies, or a level of short rollouts."""

from typing import NamedTuple, Self

from nardy import _core
from nardy._support import checks

MOST_PLIES = _core.MOST_PLIES
"""The deepest search, which is 4-ply."""

_DEPTH_OF_LEVEL = _core.level_depths()
_LEVEL_OF_DEPTH = {depth: level for level, depth in _DEPTH_OF_LEVEL.items()}

ROLLOUT_LEVELS: tuple[str, ...] = tuple(_LEVEL_OF_DEPTH[depth] for depth in sorted(_LEVEL_OF_DEPTH))
"""The levels that may be given in place of plies: "quick-rollout" and "deep-rollout"."""


def checked_plies(plies: int, name: str = "plies") -> int:
    return checks.whole_number(name, plies, 0, MOST_PLIES)


class Depth(NamedTuple):
    """A depth as results state it. With a level, `plies` is that of the search from which its rollouts begin."""

    plies: int
    level: str | None = None

    @classmethod
    def asked(cls, plies: int | None, level: str | None, usual: int) -> Self:
        """From a caller's arguments, of which at most one may be given."""
        if level is None:
            return cls(usual if plies is None else checked_plies(plies))
        if plies is not None:
            raise checks.refusal("plies", plies, "left out when a level is given")
        return cls.of_level(level)

    @classmethod
    def of_level(cls, level: str) -> Self:
        checks.one_of("the level", level, ROLLOUT_LEVELS)
        return cls(_core.PLIES_OF_LEVELS, str(level))

    @classmethod
    def of_core(cls, depth: int) -> Self:
        level = _LEVEL_OF_DEPTH.get(depth)
        return cls(_core.PLIES_OF_LEVELS, level) if level else cls(depth)

    @property
    def for_core(self) -> int:
        """The core has one number for both. A greater one looks harder."""
        return _DEPTH_OF_LEVEL[self.level] if self.level else self.plies


def depth_for_core(plies: int | None, level: str | None, usual: int) -> int:
    return Depth.asked(plies, level, usual).for_core
