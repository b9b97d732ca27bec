"""Tools for programs that keep and compare analyses. `Engine.analyse` makes one."""

from nardy.analysis.files import SUFFIXES
from nardy.analysis.merging import Method, is_analysis_of, lacks_rollouts_of, moved_to, with_rollouts_of
from nardy.analysis.players import standings
from nardy.analysis.profiling import Profile, ProfileRow, profiles
from nardy.analysis.ratings import mark

__all__ = [
    "SUFFIXES",
    "Method",
    "Profile",
    "ProfileRow",
    "is_analysis_of",
    "lacks_rollouts_of",
    "mark",
    "moved_to",
    "profiles",
    "standings",
    "with_rollouts_of",
]
