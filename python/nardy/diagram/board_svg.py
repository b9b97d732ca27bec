"""The board as SVG. Seat 1 has the light checkers, and the points are numbered for the mover."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from nardy._support.text import element, markup
from nardy.diagram.arrows import arrows, routes
from nardy.diagram.board_layout import (
    BOTTOM,
    HEIGHT,
    LEFT,
    MIDDLE,
    NAME_Y,
    OWNED_CUBE_Y,
    POINT,
    RADIUS,
    STACK,
    THROW_X,
    TOP,
    WIDTH,
    Layout,
)
from nardy.diagram.captions import stakes_caption, turn_caption
from nardy.diagram.diagram import CHECKERS, Diagram, borne_off, pips
from nardy.diagram.looks import Look
from nardy.diagram.notation import BAR, OFF, Step

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

# These are the pips of each face, in a grid of three by three.
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}
_NUMBER_Y = (TOP - 6, BOTTOM + 15)
_FOOTER_TYPE = 21
_FOOTER_LINE = 28
# SVG cannot wrap text, and a line of this many letters fits in any usual font.
_LETTERS_IN_LINE = 50
_PLAIN = Look()


def _rect(x: int, y: int, width: int, height: int, fill: str, radius: int = 0, **more: Any) -> Element:
    return element("rect", x=x, y=y, width=width, height=height, rx=radius, fill=fill, **more)


class _Painter:
    def __init__(self, look: Look) -> None:
        self.look = look
        self.theme = look.theme
        self.layout = Layout(look.is_mirrored, look.lower_seat)

    def board(self, *content: Element, height: int = HEIGHT) -> Element:
        """The empty board, with `content` on top."""
        theme = self.theme
        shapes = [_rect(0, 0, WIDTH, height, theme.frame, 0 if theme.is_for_print else 12)]
        if theme.is_for_print:
            shapes.append(_rect(LEFT, TOP, 13 * POINT, BOTTOM - TOP, "#e4e4e4", **self._outline(3)))
        for half in (0, 1):
            shapes.append(_rect(LEFT + half * 7 * POINT, TOP, 6 * POINT, BOTTOM - TOP, theme.felt, **self._outline(3)))
        for y in (TOP, BOTTOM - 202):
            shapes.append(_rect(self.layout.tray_x - 23, y, 46, 202, theme.tray, 4, **self._outline(1.5)))
        for point in range(1, 25):
            base, length = (TOP, 190) if point > 12 else (BOTTOM, -190)
            outline = f"M{self.layout.point_x(point) - 21} {base}h42l-21 {length}z"
            shapes.append(element("path", d=outline, fill=theme.points[point % 2], **self._outline(1.2)))
        return element(
            "svg", *shapes, *content, xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {WIDTH} {height}", width=WIDTH,
            height=height, role="img", font_family="sans-serif", font_size=20 if theme.is_for_print else 15,
            text_anchor="middle", fill=theme.ink,
        )  # fmt: skip

    def _outline(self, width: float) -> dict[str, Any]:
        return {"stroke": self.theme.ink, "stroke_width": width} if self.theme.is_for_print else {}

    def numbers(self, seat: int) -> Element:
        is_for_print = self.theme.is_for_print
        labels = [
            element(
                "text",
                text=point if self.layout.is_below(seat) else BAR - point,
                x=self.layout.point_x(point),
                y=_NUMBER_Y[0] if point > 12 else _NUMBER_Y[1] + (6 if is_for_print else 0),
            )
            for point in range(1, 25)
        ]
        return element("g", *labels, font_size=19 if is_for_print else 12, opacity=1 if is_for_print else ".75")

    def die(self, seat: int, die: int, x: int = 0, y: int = 0) -> Iterator[Element]:
        paint = self.theme.seats[seat]
        yield _rect(x - 19, y - 19, 38, 38, paint.fill, 7, **self._outline(2))
        for row, column in (divmod(int(pip), 3) for pip in _PIPS[die]):
            yield element("circle", cx=x + 10 * (column - 1), cy=y + 10 * (row - 1), r=3.6, fill=paint.ink)

    def pieces(self, diagram: Diagram) -> Iterator[Element]:
        """Everything on the board that changes from turn to turn."""
        yield self.numbers(diagram.seat)
        for seat, paint in enumerate(self.theme.seats):
            yield element("g", *self._checkers(diagram, seat), fill=paint.fill, stroke=paint.edge, stroke_width=2)
            yield from self._standing(diagram, seat)
        if not self.theme.is_for_print:
            stakes = stakes_caption(diagram, self.look.say)
            yield element("text", text=stakes, x=WIDTH - 14, y=27, text_anchor="end", font_size=13)
        yield from self._cube(diagram)
        throw_x = THROW_X[self.layout.is_below(diagram.seat)]
        for index, die in enumerate(diagram.dice or ()):
            yield from self.die(diagram.seat, die, throw_x - 25 + 50 * index, MIDDLE)

    def _checkers(self, diagram: Diagram, seat: int) -> Iterator[Element]:
        side = diagram.sides[seat]
        paint = self.theme.seats[seat]
        size = 24 if self.theme.is_for_print else 18
        for place, count in enumerate(side, 1):
            for x, y in (self.layout.centre(seat, place, level) for level in range(min(count, STACK))):
                yield element("circle", cx=x, cy=y, r=RADIUS - 1)
            if count > STACK:
                yield element("text", text=count, x=x, y=y + size // 3, fill=paint.ink, stroke="none", font_size=size)
        # Black checkers that lie side by side need a gap between them.
        thickness = 8 if self.theme.is_for_print else 10
        for x, y in (self.layout.centre(seat, OFF, level) for level in range(borne_off(side, diagram.checkers))):
            yield _rect(x - 19, y - thickness // 2, 38, thickness, paint.fill, 3)

    def _standing(self, diagram: Diagram, seat: int) -> Iterator[Element]:
        """A player's colour, name, score and pips."""
        say = self.look.say
        paint = self.theme.seats[seat]
        is_below = self.layout.is_below(seat)
        y = NAME_Y[is_below] + (6 if is_below and self.theme.is_for_print else 0)
        ring = self.theme.highlight if seat == diagram.seat else paint.edge
        yield element("circle", cx=LEFT // 2, cy=y - 5, r=9, fill=paint.fill, stroke=ring, stroke_width=3)
        name = self.name(seat) if self.look.players or self.theme.is_for_print else ""
        parts = [name[:24], f"{say('score')} {diagram.score[seat]}", f"{say('pips')} {pips(diagram.sides[seat])}"]
        yield element("text", text=" · ".join(filter(None, parts)), x=LEFT, y=y, text_anchor="start")

    def _cube(self, diagram: Diagram) -> Iterator[Element]:
        value = diagram.cube
        x = self.layout.cube_x
        y = MIDDLE if diagram.holder is None else OWNED_CUBE_Y[self.layout.is_below(diagram.holder)]
        if diagram.double_offered:
            value = 2 * value
            x = THROW_X[self.layout.is_below(1 - diagram.seat)]
            y = MIDDLE
        paint = self.theme.cube
        yield _rect(x - 21, y - 21, 42, 42, paint.fill, 7, **self._outline(2))
        size = 22 if value < 100 else 13
        face = "–" if diagram.crawford else value
        yield element("text", text=face, x=x, y=y + size // 3, fill=paint.ink, font_weight="bold", font_size=size)

    def name(self, seat: int) -> str:
        say = self.look.say
        colours = (say("Black"), say("White")) if self.theme.is_for_print else (say("Dark"), say("Light"))
        return (self.look.players or colours)[seat]

    def footer(self, diagram: Diagram) -> list[str]:
        """The lines of text under the board."""
        paragraphs = self.look.caption.splitlines()
        if self.theme.is_for_print:
            say = self.look.say
            facts = [f"{stakes_caption(diagram, say)}.", f"{turn_caption(diagram, self.name(diagram.seat)[:24], say)}."]
            in_one_line = " ".join(facts)
            paragraphs[:0] = [in_one_line] if len(in_one_line) <= _LETTERS_IN_LINE else facts
        if not paragraphs:
            return []

        import textwrap

        return [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, _LETTERS_IN_LINE)]


def board_svg(diagram: Diagram, look: Look = _PLAIN, steps: tuple[Step, ...] = (), hits: tuple[int, ...] = ()) -> str:
    """`steps` and `hits` are those of a play to draw."""
    painter = _Painter(look)
    content = [element("title", text=turn_caption(diagram, painter.name(diagram.seat), look.say))]
    content += painter.pieces(diagram)
    footer = painter.footer(diagram)
    for number, line in enumerate(footer, 1):
        y = HEIGHT - 4 + number * _FOOTER_LINE
        content.append(element("text", text=line, x=WIDTH // 2, y=y, font_size=_FOOTER_TYPE))
    if steps:
        content += arrows(diagram, painter.layout, look.theme, routes(steps, hits))
    height = HEIGHT + len(footer) * _FOOTER_LINE + (12 if footer else 0)
    return markup(painter.board(*content, height=height))


def kit() -> tuple[Element, dict[str, Any]]:
    """For a page that draws its own positions: the empty board with the parts that it needs, and where they go."""
    painter = _Painter(_PLAIN)
    layout = painter.layout
    parts = []
    for seat, (fill, edge, _) in enumerate(painter.theme.seats):
        paint = {"fill": fill, "stroke": edge, "stroke_width": 2}
        parts.append(element("g", element("circle", r=RADIUS - 1), id=f"checker{seat}", **paint))
        parts.append(element("g", _rect(-19, -5, 38, 10, fill, 3), id=f"off{seat}", **paint))
        parts += (element("g", *painter.die(seat, die), id=f"die{seat}{die}") for die in _PIPS)
    centres = [
        [
            [layout.centre(seat, place, level) for level in range(CHECKERS if place == OFF else STACK)]
            for place in range(BAR + 1)
        ]
        for seat in (0, 1)
    ]
    places = {"centres": centres, "middle": MIDDLE, "left": LEFT, "inks": [paint.ink for paint in painter.theme.seats]}
    places |= {"throwX": THROW_X, "cubeX": layout.cube_x, "cubeY": OWNED_CUBE_Y, "nameY": NAME_Y, "numberY": _NUMBER_Y}
    board = painter.board(element("defs", *parts), element("g", class_="pieces"), element("g", class_="arrows"))
    return board, places
