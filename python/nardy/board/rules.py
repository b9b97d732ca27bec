"""The options on which backgammon players differ."""

from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Literal, Self

from nardy import _core
from nardy._support import checks
from nardy._values import Value

_CHOICES = {
    "opening": ("shared_roll", "reroll"),
    "hit_and_hide": ("allowed", "not_at_home", "never"),
    "backgammon": ("bar_or_home", "bar_only"),
}


@dataclass(frozen=True, kw_only=True)
class Rules(Value):
    """The international game by default. docs/rules.md explains each option."""

    opening: Literal["shared_roll", "reroll"] = "shared_roll"
    hit_and_hide: Literal["allowed", "not_at_home", "never"] = "allowed"
    backgammon: Literal["bar_or_home", "bar_only"] = "bar_or_home"
    max_cube: int = 1024
    jacoby: bool = False
    beavers: bool = False
    crawford: bool = True

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            checks.one_of(name, getattr(self, name), choices)
        object.__setattr__(self, "max_cube", checks.cube_value("max_cube", self.max_cube))
        for name in ("jacoby", "beavers", "crawford"):
            object.__setattr__(self, name, checks.flag(name, getattr(self, name)))

    @classmethod
    def russian(cls) -> Self:
        """The Russian home game."""
        return cls(opening="reroll", hit_and_hide="never", backgammon="bar_only", max_cube=64)


def core_rules(rules: Rules) -> _core.Rules:
    return _core_rules(checks.instance("rules", rules, Rules))


@lru_cache(maxsize=256)
def _core_rules(rules: Rules) -> _core.Rules:
    return _core.Rules(
        hit_and_hide=_CHOICES["hit_and_hide"].index(rules.hit_and_hide),
        backgammon_on_bar_only=rules.backgammon == "bar_only",
        max_cube=rules.max_cube,
        jacoby=rules.jacoby,
        beavers=rules.beavers,
        crawford=rules.crawford,
        opening_reroll=rules.opening == "reroll",
    )


STANDARD = Rules()
PRESETS = {"standard": STANDARD, "russian": Rules.russian()}


def conflict_of(rules: Rules, asked: Rules | str) -> str | None:
    """The first way in which `rules` are not those asked for. A preset's name asks only for its house rules."""
    wanted = asdict(asked) if isinstance(asked, Rules) else {name: getattr(PRESETS[asked], name) for name in _CHOICES}
    for name, value in wanted.items():
        if getattr(rules, name) != value:
            return f"{name}={getattr(rules, name)!r}, not {value!r}"
    return None
