"""Two players against each other, with paired dice and the luck taken out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from nardy import _core
from nardy._support import checks
from nardy._support.progress import Progress, counting
from nardy._values import Value
from nardy.board.rules import STANDARD, Rules, checked_rules
from nardy.bots.bot import Bot
from nardy.engine import Engine
from nardy.errors import NardyError
from nardy.search.self_play import MOST_GAMES

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Scorer = Callable[["NDArray[np.uint8]"], "ArrayLike"]
_LONGEST_MATCH = 256


@dataclass(frozen=True)
class DuelResult(Value):
    """What `duel` found, for its first duellist."""

    games: int
    """How many games were played, or how many matches."""
    mean: float
    """For money, the points won per game. For matches, the share that were won less the share that were lost."""
    standard_error: float
    """The standard error of the mean."""
    interval: tuple[float, float]
    """The 95% interval of the mean. For matches it lies within -1 and +1."""
    seed: int
    """The seed of the dice. Giving it again repeats the duel."""


def duel(
    a: Bot | Scorer,
    b: Bot | Scorer,
    games: int = 10_000,
    seed: int | None = None,
    match_length: int = 0,
    cubeful: bool = False,
    *,
    rules: Rules = STANDARD,
    progress: Progress | None = None,
) -> DuelResult:
    """Measures duellist `a` against `b`, over pairs of games that have the same dice. The luck is taken out.

    It plays `games` money games or, with a `match_length`, that many matches. Without `cubeful` nobody doubles.
    `progress` is called with the number that are done, and of all. It uses as many threads as the bots' engines have.

    A duellist is a Bot, or a function that scores plays. The function gets an array of the shape (M, 2, 25), with the
    board after each play and the opponent on roll. It returns M scores, and the highest of each roll is played.
    Raises NardyError if a function is asked to handle the cube, or gives bad scores.

    >>> nardy.duel(nardy.Bot("expert"), nardy.Bot("beginner"), games=200, seed=1).mean > 0
    True
    """
    pairs = (checks.whole_number("games", games, 1, MOST_GAMES) + 1) // 2
    seed = checks.seed(seed)
    measurer = Engine(network="strong")
    with counting(progress, 2 * pairs) as count:
        found = _core.duel(
            first=_for_core(a),
            second=_for_core(b),
            measurer=measurer._spec.model,
            rules=checked_rules(rules)._for_core,
            match_length=checks.whole_number("the match length", match_length, 0, _LONGEST_MATCH),
            cubeful=checks.flag("cubeful", cubeful),
            seed=seed,
            pairs=pairs,
            threads=max((each.engine.threads for each in (a, b) if isinstance(each, Bot)), default=measurer.threads),
            progress=count,
        )
    return DuelResult(2 * pairs, found.mean, found.standard_error, (found.low, found.high), seed)


def _for_core(duellist: Bot | Scorer) -> _core.Bot | Callable[[Any], Any]:
    import numpy as np

    if isinstance(duellist, Bot):
        return duellist._for_core()
    if not callable(duellist):
        raise checks.refusal("a duellist", duellist, "a Bot, or a function from results to scores")

    def checked_scores(results: NDArray[np.uint8]) -> NDArray[np.float64]:
        given = duellist(results)
        try:
            scores = np.asarray(given, np.float64)
        except (TypeError, ValueError):
            raise checks.refusal("a duellist's scores", given, "numbers") from None
        if scores.shape not in ((len(results),), (len(results), 1)):
            raise NardyError(f"a duellist gave scores of the shape {scores.shape} for {len(results):,} results")
        if np.isnan(scores).any():
            raise NardyError("a duellist gave a score that is not a number")
        return scores

    return checked_scores
