"""Two players against each other, with paired dice and the luck taken out."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from nardy import _core
from nardy._support import checks
from nardy._support.progress import Progress, counting
from nardy._values import Value
from nardy.board.rules import STANDARD, Rules, core_rules
from nardy.bots.bot import Bot, core_bot
from nardy.engine import Engine, searcher_of
from nardy.errors import NardyError
from nardy.search.self_play import MOST_GAMES

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Scorer = Callable[["NDArray[np.uint8]"], "ArrayLike"]
# A pair gives exactly 0 until the two players first disagree, so a short duel may see no spread at all. The error is
# reckoned as if one more pair had strayed this far.
_UNSEEN_DEVIATION = 0.1


@dataclass(frozen=True)
class DuelResult(Value):
    """For the first duellist: points a game, or matches won less matches lost, per match."""

    games: int
    """Or matches."""
    mean: float
    standard_error: float
    interval: tuple[float, float]
    """95%."""
    seed: int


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
    """Plays `games` money games, or as many matches, rounded up to pairs that have the same dice.

    A duellist is a Bot, or a function from (M, 2, 25) results of plays, with the opponent on roll, to M scores; the
    highest score of a roll is played. A function cannot handle the cube. `progress` gets the games done, and of how
    many. The duel uses as many threads as the bots' engines have.
    """
    pairs, seed = (checks.whole_number("games", games, 1, MOST_GAMES) + 1) // 2, checks.seed(seed)
    length, cubeful = checks.whole_number("the match length", match_length, 0, 256), checks.flag("cubeful", cubeful)
    measurer = searcher_of(Engine(network="strong"))
    threads = max((each.engine.threads for each in (a, b) if isinstance(each, Bot)), default=measurer.threads)
    with counting(progress, 2 * pairs) as count:
        total, squares = _core.duel(
            _for_core(a), _for_core(b), measurer.model, core_rules(rules), length, cubeful, seed, pairs, threads, count
        )
    mean = total / pairs
    spread = max(squares - total * mean, 0) + _UNSEEN_DEVIATION**2
    error = math.sqrt(spread / (pairs - 1) / pairs) if pairs > 1 else math.inf
    margin = _student_quantile(max(pairs - 1, 1)) * error
    return DuelResult(2 * pairs, mean, error, (mean - margin, mean + margin), seed)


def _student_quantile(freedom: int) -> float:
    """Of 97.5%, within 1%."""
    return 1.96 + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3 + 3 / freedom**4


def _for_core(duellist: Bot | Scorer) -> _core.Bot | Callable[[Any], Any]:
    import numpy as np

    if isinstance(duellist, Bot):
        return core_bot(duellist)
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
