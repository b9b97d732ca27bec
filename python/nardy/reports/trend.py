"""A chart of one player's error rate, match by match."""

import math
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from nardy._support.text import element

_WIDTH = 500
_LEFT = 44
_RIGHT = 486
_TOP = 12
_BOTTOM = 130


class Point(NamedTuple):
    rate: float
    date: str
    title: str
    link: str


def trend_svg(points: Sequence[Point]) -> Element:
    """There must be two points or more."""
    most = 10 * math.ceil(max(1, *(point.rate for point in points)) / 10)

    def height(rate: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * rate / most, 1)

    shapes = []
    for rate in (0, most // 2, most):
        shapes.append(element("path", class_="grid", d=f"M{_LEFT} {height(rate)}H{_RIGHT}"))
        shapes.append(element("text", text=rate, x=_LEFT - 10, y=height(rate) + 4, text_anchor="end"))
    shapes.append(element("text", text=points[0].date, x=_LEFT, y=_BOTTOM + 18))
    shapes.append(element("text", text=points[-1].date, x=_RIGHT, y=_BOTTOM + 18, text_anchor="end"))
    xs = [round(_LEFT + (_RIGHT - _LEFT) * index / (len(points) - 1), 1) for index in range(len(points))]
    shapes.append(
        element("polyline", points=" ".join(f"{x},{height(each.rate)}" for x, each in zip(xs, points, strict=True)))
    )
    for x, point in zip(xs, points, strict=True):
        dot = element(
            "circle", element("title", text=f"{point.rate:.1f}: {point.title}"), cx=x, cy=height(point.rate), r=5
        )
        shapes.append(element("a", dot, href=point.link))
    return element("svg", *shapes, class_="trend", viewBox=f"0 0 {_WIDTH} {_BOTTOM + 26}")
