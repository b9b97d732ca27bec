"""Passes the core's counts on to a user's callback."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from nardy._support import checks

Progress = Callable[[int, int], object]
_SECONDS_BETWEEN = 0.1


@contextmanager
def counting(progress: Progress | None, total: int) -> Iterator[Callable[[int], None]]:
    """Tells `progress` how many are done, and of how many: a few times a second, and once at the end."""
    checks.callback("progress", progress)
    told = time.monotonic()

    def count(done: int) -> None:
        nonlocal told
        if progress is not None and done < total and time.monotonic() - told > _SECONDS_BETWEEN:
            progress(done, total)
            told = time.monotonic()

    yield count
    if progress is not None:
        progress(total, total)
