"""Lets one thread's long calls into the core be stopped from outside."""

from collections.abc import Callable
from typing import TypeVar, cast

from nardy import _core

T = TypeVar("T")


def watched(work: Callable[[], T], check: Callable[[], object]) -> T:
    """Calls `work()` and returns its result, but lets `check` stop the engine's slow calls within it.

    During a deep search, a batch, a rollout or an analysis, `check()` is called on this thread many times a second.
    Whatever it raises ends that call and comes out of `watched`. This does for any thread what Ctrl-C does for the main
    one, so a server can give up a search whose client has left.

    >>> def give_up():
    ...     raise TimeoutError
    >>> nardy.watched(lambda: nardy.Engine().cube(nardy.Position.start(), plies=4), give_up)
    Traceback (most recent call last):
    TimeoutError
    """
    return cast("T", _core.watched(work, check))
