"""Ranges of trials on a GPU. Rollouts that run at the same time, on any threads, share its waves."""

import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from threading import Condition, Lock

from nardy import _core
from nardy._support.pace import Pace
from nardy.gpu.device import Device
from nardy.gpu.finding import cuda
from nardy.gpu.player import ROLLS, Player
from nardy.gpu.self_check import checked_player
from nardy.gpu.wave import Order, Totals, Wave

_MOST_ORDERS = 1024
_MOST_NETWORKS = 4
# The longest trials leave the GPU nearly idle at the end of each wave, so waves are long.
_SECONDS_PER_WAVE = 2.0


@dataclass(eq=False)
class _Request:
    order: Order
    reduces: bool
    totals: Totals | None = None


class Waves:
    """Whichever thread finds the GPU free plays the next wave, for all that wait."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self._changed = Condition()
        self._is_busy = False
        self._waiting: list[_Request] = []

    def ranges(
        self, dealer: _core.Dealer, should_stop: Callable[[], bool], threads: int, limit: int, *, reduces: bool
    ) -> "GpuRanges":
        return GpuRanges(self, dealer, should_stop, threads, limit, reduces=reduces)

    def most_games(self, *, reduces: bool) -> int:
        """With variance reduction, a game takes as long as ROLLS without."""
        return 4 * self.player.device.most_items // (ROLLS if reduces else 1)

    def play(self, order: Order, should_stop: Callable[[], bool], *, reduces: bool) -> Totals | None:
        request = _Request(order, reduces)
        with self._changed:
            self._waiting.append(request)
        try:
            while request.totals is None and not should_stop():
                with self._changed:
                    if self._is_busy or request.totals is not None:
                        self._changed.wait_for(lambda: not self._is_busy, timeout=0.05)
                        continue
                    self._is_busy = True
                    requests = self._sharing_a_wave_with(request)
                try:
                    self._serve(requests, should_stop)
                finally:
                    with self._changed:
                        self._is_busy = False
                        self._changed.notify_all()
            return request.totals
        finally:
            with self._changed:
                self._waiting.remove(request)

    def _sharing_a_wave_with(self, first: _Request) -> list[_Request]:
        requests = [first]
        room = self.most_games(reduces=first.reduces) - first.order.games
        for other in self._waiting:
            is_alike = other is not first and other.reduces == first.reduces
            if is_alike and other.totals is None and other.order.games <= room and len(requests) < _MOST_ORDERS:
                requests.append(other)
                room -= other.order.games
        return requests

    def _serve(self, requests: list[_Request], should_stop: Callable[[], bool]) -> None:
        """If it is stopped, the other requests are left waiting."""
        with self.player.device.in_use():
            orders = [request.order for request in requests]
            results = Wave(self.player, orders, reduces=requests[0].reduces).play(should_stop)
        for request, totals in zip(requests, results or (), strict=False):
            request.totals = totals


_loaded: dict[tuple[Device, int], Waves] = {}
_loading = Lock()


def waves_of(model: _core.Model) -> Waves:
    """The process keeps the latest few networks on the GPU. Raises NardyError if there is none that works."""
    with _loading:
        key = cuda(), model.checksum
        _loaded[key] = waves = _loaded.pop(key, None) or Waves(checked_player(key[0], model))
        if len(_loaded) > _MOST_NETWORKS:
            del _loaded[next(iter(_loaded))]
        return waves


class GpuRanges:
    """Plays one rollout's ranges of trials.

    A wave takes as long for a few trials as for thousands. So it goes on past the end of a short range, though not past
    `limit`, and its totals are kept until they are asked for.
    """

    def __init__(
        self,
        waves: Waves,
        dealer: _core.Dealer,
        should_stop: Callable[[], bool],
        threads: int,
        limit: int,
        *,
        reduces: bool,
    ) -> None:
        self._waves = waves
        self._dealer = dealer
        self._should_stop = should_stop
        self._threads = threads
        self._limit = limit
        self._reduces = reduces
        self._pace = Pace()
        self._played: tuple[Order, Totals] | None = None

    def run(self, first: int, end: int, active: list[int]) -> Generator[tuple[int, _core.Sums], None, None]:
        while first < end and not self._should_stop():
            if self._played is None or first >= self._played[0].first + self._played[0].trials:
                self._played = self._play(first, active)
                continue
            order, totals = self._played
            totals = totals[first - order.first : end - order.first]
            if active != order.active:
                totals = totals[:, [order.active.index(candidate) for candidate in active]]
            yield len(totals), self._dealer.tally(first, active, totals, self._threads)
            first += len(totals)

    def _play(self, first: int, active: list[int]) -> tuple[Order, Totals] | None:
        most_games = self._waves.most_games(reduces=self._reduces)
        games = min(max(self._pace.items_in(_SECONDS_PER_WAVE), most_games // 16), most_games)
        order = Order(self._dealer, first, min(max(1, games // len(active)), self._limit - first), active)
        began = time.perf_counter()
        totals = self._waves.play(order, self._should_stop, reduces=self._reduces)
        self._pace.learn(order.games, time.perf_counter() - began)
        return None if totals is None else (order, totals)
