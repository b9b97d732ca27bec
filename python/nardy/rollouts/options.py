"""The options of a rollout."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self, TypedDict, cast

from nardy import _core
from nardy._support import checks
from nardy._support.files import PathLike, as_path
from nardy.search.searcher import checked_plies

if TYPE_CHECKING:
    from threading import Event

DEFAULT_TRIALS = 1296


class Cancel(Protocol):
    def is_set(self) -> bool: ...


class RolloutOptions(TypedDict, total=False):
    """The keyword arguments that every kind of rollout takes. docs/rollouts.md says more."""

    seed: int | None
    """By default the checkpoint's, or else a random one. Results report it."""
    plies: int
    """The depth of checker play; 0 by default."""
    cube_plies: int | None
    """The depth of cube play; `plies` by default."""
    cubeful: bool
    variance_reduction: bool
    stop_at_database: bool
    """This and the two above are on by default."""
    truncate: int | None
    """Score each trial with the evaluator after this many turns."""
    opening: bool
    """Treat the first turn as a game's first: nobody doubles, and the rules say whether it can be a double."""
    seconds: float | None
    """Stop after this long."""
    target_error: float | None
    """Stop at this standard error: of the equity, or of the differences between candidates."""
    checkpoint: PathLike | None
    """A file to save to as the run goes, and to resume from."""
    cancel: "Event | None"
    """Set it from any thread to get the result so far."""
    executor: Any
    """A `concurrent.futures` executor or a Dask client on which to run the trials."""


@dataclass(frozen=True, eq=False)
class Settings:
    """The options that decide how a trial goes, but for the seed."""

    plies: int
    cube_plies: int
    cubeful: bool
    variance_reduction: bool
    stop_at_database: bool
    truncate: int | None
    opening: bool


def options_of(settings: Settings, seed: int) -> RolloutOptions:
    return cast("RolloutOptions", {**asdict(settings), "seed": seed})


@dataclass(frozen=True, eq=False)
class Plan:
    """Checked options."""

    settings: Settings
    seed: int | None
    trials: int
    seconds: float | None
    target_error: float | None
    checkpoint: Path | None
    cancel: Cancel | None
    executor: Any
    is_settled: Callable[[Any], bool] | None = None
    """A further stopping rule, which is shown the result so far."""
    force: bool = False
    """Whether to begin afresh if `checkpoint` is a file that this rollout cannot carry on."""

    @classmethod
    def of(cls, trials: int | None, options: RolloutOptions) -> Self:
        if unknown := options.keys() - RolloutOptions.__annotations__.keys():
            raise TypeError(f"a rollout has no option called {min(unknown)!r}")

        def optional(name: str, check: Any, *limits: int) -> Any:
            return None if options.get(name) is None else check(name, options.get(name), *limits)

        plies, cube_plies = checked_plies(options.get("plies", 0)), options.get("cube_plies")
        settings = Settings(
            plies=plies,
            cube_plies=plies if cube_plies is None else checked_plies(cube_plies, "cube_plies"),
            cubeful=checks.flag("cubeful", options.get("cubeful", True)),
            variance_reduction=checks.flag("variance_reduction", options.get("variance_reduction", True)),
            stop_at_database=checks.flag("stop_at_database", options.get("stop_at_database", True)),
            truncate=optional("truncate", checks.whole_number, 1, _core.LONGEST_TRIAL),
            opening=checks.flag("opening", options.get("opening", False)),
        )
        seconds, target_error = (optional(name, checks.positive_number) for name in ("seconds", "target_error"))
        if trials is None:
            trials = _core.MOST_TRIALS if seconds or target_error else DEFAULT_TRIALS
        cancel, executor = options.get("cancel"), options.get("executor")
        if cancel is not None and not hasattr(cancel, "is_set"):
            raise checks.refusal("cancel", cancel, "a threading.Event")
        if executor is not None and not hasattr(executor, "submit"):
            raise checks.refusal("executor", executor, "a concurrent.futures executor or a Dask client")
        return cls(
            settings,
            optional("seed", checks.whole_number, 0, 2**64 - 1),
            checks.whole_number("trials", trials, 1, _core.MOST_TRIALS),
            seconds,
            target_error,
            optional("checkpoint", lambda _, path: as_path(path)),
            cancel,
            executor,
        )
