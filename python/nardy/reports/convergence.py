"""A chart of how a rollout's candidates converge, each with its 95% interval."""

import math
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from nardy._support.text import element, markup
from nardy.rollouts.results import margin

_COLOURS = ("#1b6ca8", "#d1495b", "#2a9d58", "#e08e0b", "#7b4bb7", "#00a3a3", "#8a5a44", "#666666")
_LEFT = 70
_RIGHT = 640
_TOP = 44
_BOTTOM = 400
_WIDTH = 900
_LINE = 20


class Estimate(NamedTuple):
    trials: int
    equity: float
    standard_error: float


def _ticks(low: float, high: float) -> list[float]:
    rough = (high - low) / 6
    step = min(size for factor in (1, 2, 5, 10) if (size := factor * 10.0 ** math.floor(math.log10(rough))) >= rough)
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


class Convergence:
    def __init__(self) -> None:
        self._series: dict[str, list[Estimate]] = {}

    def add(self, name: str, estimate: Estimate) -> None:
        """Keeps the latest estimate, and earlier ones a few percent apart, so a long run needs little memory."""
        series = self._series.setdefault(name, [])
        if not math.isfinite(estimate.standard_error):
            return
        is_crowded = len(series) > 1 and series[-1].trials < 1.03 * series[-2].trials
        if is_crowded or (series and series[-1].trials == estimate.trials):
            series.pop()
        series.append(estimate)

    def svg(self, title: str) -> str:
        named = sorted(
            ((name, series) for name, series in self._series.items() if series), key=lambda item: -item[1][-1].equity
        )
        height = max(_BOTTOM + 50, _TOP + _LINE * (len(named) + 1))
        shapes = [
            element("rect", width="100%", height="100%", fill="white"),
            element("text", text=title, x=_LEFT, y=24),
        ]
        svg = element(
            "svg", *shapes, *(_chart(named) if named else ()), xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {_WIDTH} {height}", width=_WIDTH, font_family="sans-serif", font_size=13,
        )  # fmt: skip
        return markup(svg)


def _chart(named: list[tuple[str, list[Estimate]]]) -> Iterator[Element]:
    last = max(series[-1].trials for _, series in named)
    # The first few trials would stretch the scale until nothing could be seen.
    shown = [
        (name, [estimate for estimate in series if estimate.trials >= min(36, last / 4)] or series)
        for name, series in named
    ]
    estimates = [estimate for _, series in shown for estimate in series]
    first = min(last / 2, *(estimate.trials for estimate in estimates))
    low = min(estimate.equity - margin(estimate.standard_error) for estimate in estimates) - 0.001
    high = max(estimate.equity + margin(estimate.standard_error) for estimate in estimates) + 0.001

    def x(trials: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * math.log(trials / first) / math.log(last / first), 1)

    def y(equity: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (equity - low) / (high - low), 1)

    def line(series: list[Estimate], margins: int) -> str:
        return " ".join(f"{x(trials)},{y(equity + margins * margin(error))}" for trials, equity, error in series)

    caption = "trials (equity with 95% intervals)"
    yield element("text", text=caption, x=(_LEFT + _RIGHT) / 2, y=_BOTTOM + 40, text_anchor="middle")
    for tick in _ticks(low, high):
        yield element("path", d=f"M{_LEFT} {y(tick)}H{_RIGHT}", stroke="#ddd")
        yield element("text", text=f"{tick:+.4g}", x=_LEFT - 8, y=y(tick), dy=4, text_anchor="end")
    for trials in (factor * 10**power for power in range(10) for factor in (1, 3)):
        if first <= trials <= last:
            yield element("path", d=f"M{x(trials)} {_TOP}V{_BOTTOM}", stroke="#ddd")
            yield element("text", text=f"{trials:,}", x=x(trials), y=_BOTTOM + 18, text_anchor="middle")
    for index, (name, series) in enumerate(shown):
        colour = _COLOURS[index % len(_COLOURS)]
        trials, equity, _ = series[-1]
        yield element("polygon", points=f"{line(series, 1)} {line(series[::-1], -1)}", fill=colour, opacity=".15")
        yield element("polyline", points=line(series, 0), fill="none", stroke=colour, stroke_width=2)
        yield element("circle", cx=x(trials), cy=y(equity), r=3, fill=colour)
        yield element("text", text=f"{equity:+.4f} {name}", x=_RIGHT + 16, y=_TOP + 10 + _LINE * index, fill=colour)
