"""Threads for the work of requests, arranged so that slow work holds up neither other work nor the event loop."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

# Such a thread still gets a tenth of an ordinary one's time, so a busy machine does not starve it.
_NICENESS = 10


def give_way(thread_id: int) -> None:
    """Lets other threads go first. Only Linux has a priority for each thread, and it cannot be raised again."""
    if sys.platform == "linux":
        with suppress(OSError):  # The thread may have ended, or the server may run at a lower priority already.
            os.setpriority(os.PRIO_PROCESS, thread_id, _NICENESS)


class _Seat:
    """One thread, which takes one piece of work after another."""

    def __init__(self) -> None:
        self.executor = ThreadPoolExecutor(1, "request")
        self._thread_id = self.executor.submit(threading.get_native_id)

    def retire(self) -> None:
        """The thread finishes its present work at a low priority, and then ends."""
        self._thread_id.add_done_callback(lambda found: give_way(found.result()))
        self.executor.shutdown(wait=False)


class Lane:
    """Runs `width` pieces of work at a time, in the order in which they came.

    A lane is narrow because every thread that runs Python makes the event loop wait for it. But nobody can tell
    beforehand which work will be slow: any position may be an ending that takes a second to solve. So work that
    outlasts the lane's `patience` is set aside, to finish at a low priority while the next begins.
    """

    def __init__(self, width: int, patience: float) -> None:
        self._places = asyncio.Semaphore(width)
        self._patience = patience
        self._free_seats: list[_Seat] = []
        self._set_aside = 0

    async def run(self, work: Callable[[], T]) -> T:
        async with self._places:
            seat = self._free_seats.pop() if self._free_seats else _Seat()
            result = asyncio.wrap_future(seat.executor.submit(work))
            try:
                # If everything is slow, the server is overloaded, and ever more threads would only make that worse.
                await asyncio.wait([result], timeout=self._patience * (1 + self._set_aside))
            except asyncio.CancelledError:
                result.cancel()
                seat.retire()
                raise
            if result.done():
                self._free_seats.append(seat)
                return result.result()
            seat.retire()
        self._set_aside += 1
        try:
            return await result
        finally:
            self._set_aside -= 1
