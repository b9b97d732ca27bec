"""A chart of how a rollout's candidates converge, each with its 95% interval."""

import math
from typing import NamedTuple

from nardy.text import markup

_COLOURS = ("#1b6ca8", "#d1495b", "#2a9d58", "#e08e0b", "#7b4bb7", "#00a3a3", "#8a5a44", "#666666")
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 640, 44, 400
_WIDTH, _LINE = 900, 20


class Reading(NamedTuple):
    trials: int
    equity: float
    standard_error: float


def _ticks(low: float, high: float) -> list[float]:
    rough = (high - low) / 6
    step = min(size for factor in (1, 2, 5, 10) if (size := factor * 10.0 ** math.floor(math.log10(rough))) >= rough)
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


class Convergence:
    def __init__(self) -> None:
        self._series: dict[str, list[Reading]] = {}

    def add(self, name: str, reading: Reading) -> None:
        """Keeps the latest reading, and earlier ones a few percent apart, so a long run needs little memory."""
        series = self._series.setdefault(name, [])
        if not math.isfinite(reading.standard_error):
            return
        if series and (
            series[-1].trials == reading.trials or (len(series) > 1 and series[-1].trials < 1.03 * series[-2].trials)
        ):
            series.pop()
        series.append(reading)

    def svg(self, title: str) -> str:
        named = sorted(
            ((name, series) for name, series in self._series.items() if series), key=lambda item: -item[1][-1].equity
        )
        height = max(_BOTTOM + 50, _TOP + _LINE * (len(named) + 1))
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" '
            'font-family="sans-serif" font-size="13">'
            f'<rect width="100%" height="100%" fill="white"/><text x="{_LEFT}" y="24">{markup(title)}</text>'
            f"{''.join(_chart(named)) if named else ''}</svg>"
        )


def _chart(named: list[tuple[str, list[Reading]]]) -> list[str]:
    last = max(series[-1].trials for _, series in named)
    # The first few trials would stretch the scale until nothing could be seen.
    shown = [
        (name, [reading for reading in series if reading.trials >= min(36, last / 4)] or series)
        for name, series in named
    ]
    readings = [reading for _, series in shown for reading in series]
    first = min(last / 2, *(reading.trials for reading in readings))
    low = min(reading.equity - 1.96 * reading.standard_error for reading in readings) - 0.001
    high = max(reading.equity + 1.96 * reading.standard_error for reading in readings) + 0.001

    def x(trials: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * math.log(trials / first) / math.log(last / first)

    def y(equity: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (equity - low) / (high - low)

    def line(series: list[Reading], errors: float) -> str:
        return " ".join(f"{x(trials):.1f},{y(equity + errors * error):.1f}" for trials, equity, error in series)

    shapes = [
        f'<text x="{(_LEFT + _RIGHT) / 2}" y="{_BOTTOM + 40}" text-anchor="middle">'
        "trials (equity with 95% intervals)</text>"
    ]
    for tick in _ticks(low, high):
        shapes.append(
            f'<path d="M{_LEFT} {y(tick):.1f}H{_RIGHT}" stroke="#ddd"/>'
            f'<text x="{_LEFT - 8}" y="{y(tick) + 4:.1f}" text-anchor="end">{tick:+.4g}</text>'
        )
    for trials in (
        factor * 10**power for power in range(10) for factor in (1, 3) if first <= factor * 10**power <= last
    ):
        shapes.append(
            f'<path d="M{x(trials):.1f} {_TOP}V{_BOTTOM}" stroke="#ddd"/>'
            f'<text x="{x(trials):.1f}" y="{_BOTTOM + 18}" text-anchor="middle">{trials:,}</text>'
        )
    for index, (name, series) in enumerate(shown):
        colour = _COLOURS[index % len(_COLOURS)]
        shapes.append(
            f'<polygon points="{line(series, 1.96)} {line(series[::-1], -1.96)}" fill="{colour}" opacity=".15"/>'
        )
        shapes.append(f'<polyline points="{line(series, 0)}" fill="none" stroke="{colour}" stroke-width="2"/>')
        shapes.append(
            f'<circle cx="{x(series[-1].trials):.1f}" cy="{y(series[-1].equity):.1f}" r="3" fill="{colour}"/>'
        )
        shapes.append(
            f'<text x="{_RIGHT + 16}" y="{_TOP + 10 + _LINE * index}" fill="{colour}">'
            f"{series[-1].equity:+.4f} {markup(name)}</text>"
        )
    return shapes
