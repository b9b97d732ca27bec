"""The board as SVG. Seat 1 has the light checkers and sits at the bottom; points are numbered for the mover."""

import math
from collections.abc import Iterator

from nardy.errors import NardyError
from nardy.formats import notation
from nardy.formats.notation import BAR, OFF
from nardy.language import ENGLISH, Language
from nardy.position import Play
from nardy.render.captions import stakes_caption, turn_caption
from nardy.scoring import from_seat
from nardy.situation import Situation
from nardy.text import markup

PLAYED_COLOUR, BEST_COLOUR = "#ffb000", "#35d0ff"

_WIDTH, _HEIGHT = 700, 576
_POINT, _RADIUS, _STACK = 44, 20, 5
_LEFT, _TOP, _BOTTOM = 64, 62, 514
_MIDDLE = (_TOP + _BOTTOM) // 2
_BAR_X, _TRAY_X, _CUBE_X = _LEFT + 6 * _POINT + _POINT // 2, 668, 32
_WOOD, _RECESS, _FELT, _INK = "#4a2f1d", "#2f1c10", "#1f5c46", "#f1e4c8"
_POINT_PAINT = ("#a8432f", "#d9c08c")
# Fill, edge and text of each seat's checkers.
_PAINT = (("#23232b", "#8a8a99", "#f7f1e3"), ("#f7f1e3", "#8d8168", "#23232b"))
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}


def _text(x: float, y: float, text: object, attributes: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}"{attributes}>{markup(str(text))}</text>'


def _rect(x: float, y: float, width: float, height: float, fill: str, radius: int = 0) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{radius}" fill="{fill}"/>'


def _point_x(point: int) -> int:
    """For the bottom player's point."""
    column = point - 13 if point > 12 else 12 - point
    return _LEFT + (column + (column > 5)) * _POINT + _POINT // 2


def _centre(seat: int, place: int, level: int) -> tuple[int, int]:
    """Where a seat's checker lies on its own `place`, at `level` in the stack."""
    rise = min(level, _STACK - 1) * 2 * _RADIUS
    if place == BAR:
        return _BAR_X, _MIDDLE + (-1 if seat else 1) * (45 + rise)
    if place == OFF:
        return _TRAY_X, (_BOTTOM - 8 - 13 * level) if seat else (_TOP + 8 + 13 * level)
    point = place if seat else BAR - place
    return _point_x(point), _TOP + _RADIUS + 1 + rise if point > 12 else _BOTTOM - _RADIUS - 1 - rise


def frame(content: str) -> str:
    """The empty board, with `content` on top."""
    shapes = [_rect(0, 0, _WIDTH, _HEIGHT, _WOOD, 12)]
    shapes += [_rect(_LEFT + half * 7 * _POINT, _TOP, 6 * _POINT, _BOTTOM - _TOP, _FELT) for half in (0, 1)]
    shapes += [_rect(_TRAY_X - 23, y, 46, 202, _RECESS, 4) for y in (_TOP, _BOTTOM - 202)]
    for point in range(1, 25):
        base, length = (_TOP, 190) if point > 12 else (_BOTTOM, -190)
        shapes.append(f'<path d="M{_point_x(point) - 21} {base}h42l-21 {length}z" fill="{_POINT_PAINT[point % 2]}"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" height="{_HEIGHT}" '
        f'role="img" font-family="sans-serif" font-size="15" text-anchor="middle" fill="{_INK}">'
        f"{''.join(shapes)}{content}</svg>"
    )


def _checkers(seat: int, counts: tuple[int, ...], borne_off: int) -> Iterator[str]:
    fill, edge, ink = _PAINT[seat]
    yield f'<g fill="{fill}" stroke="{edge}" stroke-width="2">'
    for place, count in enumerate(counts, 1):
        for level in range(min(count, _STACK)):
            yield '<circle cx="{}" cy="{}" r="{}"/>'.format(*_centre(seat, place, level), _RADIUS - 1)
        if count > _STACK:
            x, y = _centre(seat, place, _STACK)
            yield _text(x, y + 6, count, f' fill="{ink}" stroke="none" font-size="18"')
    for level in range(borne_off):
        x, y = _centre(seat, OFF, level)
        yield _rect(x - 19, y - 5, 38, 10, fill, 3)
    yield "</g>"


def _dice(seat: int, dice: tuple[int, int]) -> Iterator[str]:
    fill, _, ink = _PAINT[seat]
    for index, die in enumerate(dice):
        x = _LEFT + (10 if seat else 3) * _POINT - 25 + 50 * index
        yield _rect(x - 19, _MIDDLE - 19, 38, 38, fill, 7)
        for row, column in (divmod(int(pip), 3) for pip in _PIPS[die]):
            yield f'<circle cx="{x + 10 * (column - 1)}" cy="{_MIDDLE + 10 * (row - 1)}" r="3.6" fill="{ink}"/>'


def _cube(situation: Situation) -> Iterator[str]:
    value, x = situation.cube.value, _CUBE_X
    y = {None: _MIDDLE, 0: _TOP + 22, 1: _BOTTOM - 22}[situation.cube.holder(situation.seat)]
    if situation.double_offered:
        value, x, y = 2 * value, _LEFT + (3 if situation.seat else 10) * _POINT, _MIDDLE
    yield _rect(x - 21, y - 21, 42, 42, "#fffdf6", 7)
    size = 22 if value < 100 else 13
    yield _text(
        x, y + size // 3, "–" if situation.crawford else value, f' fill="#23232b" font-weight="bold" font-size="{size}"'
    )


def pieces(situation: Situation, players: tuple[str, str] | None, say: Language) -> str:
    """Everything on the board that changes from turn to turn."""
    position, mover = situation.position, situation.seat
    names = players or ("", "")
    shapes = ['<g font-size="12" opacity=".75">']
    shapes += [
        _text(_point_x(point), _TOP - 6 if point > 12 else _BOTTOM + 15, point if mover else BAR - point)
        for point in range(1, 25)
    ]
    shapes.append("</g>")
    for seat, y in enumerate((27, _HEIGHT - 17)):
        counts = from_seat((position.mover, position.opponent), mover)[seat]
        off, pips, score = (
            from_seat(pair, mover)[seat] for pair in (position.borne_off, position.pips, situation.score)
        )
        shapes += _checkers(seat, counts, off)
        ring = PLAYED_COLOUR if seat == mover else _PAINT[seat][1]
        shapes.append(
            f'<circle cx="{_CUBE_X}" cy="{y - 5}" r="9" fill="{_PAINT[seat][0]}" stroke="{ring}" stroke-width="3"/>'
        )
        label = " · ".join(filter(None, [names[seat][:24], f"{say('score')} {score}", f"{say('pips')} {pips}"]))
        shapes.append(_text(_LEFT, y, label, ' text-anchor="start"'))
    shapes.append(_text(_WIDTH - 14, 27, stakes_caption(situation, say), ' text-anchor="end" font-size="13"'))
    shapes += _cube(situation)
    if situation.dice:
        shapes += _dice(mover, situation.dice)
    return "".join(shapes)


def _arrow(start: tuple[int, int], end: tuple[int, int]) -> str:
    length = math.dist(start, end)
    # Along one row an arrow bows towards the middle of the board, clear of the checkers in between.
    bow = min(length / 4, 50) * (1 if start[1] < _MIDDLE else -1) if (start[1] < _MIDDLE) == (end[1] < _MIDDLE) else 0
    control = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2 + bow)
    angle = math.degrees(math.atan2(end[1] - control[1], end[0] - control[0]))
    return (
        f'<path d="M{start[0]} {start[1]}Q{control[0]:.0f} {control[1]:.0f} {end[0]} {end[1]}" fill="none"/>'
        f'<path d="M4 0l-13 -6v12z" transform="translate({end[0]} {end[1]})rotate({angle:.0f})"/>'
    )


def arrows(situation: Situation, play: Play, colour: str = PLAYED_COLOUR) -> str:
    seat, counts = situation.seat, [situation.position.borne_off[0], *situation.position.mover]
    shapes = []
    for route in notation.routes(play.steps):
        counts[route[0]] -= 1
        start = _centre(seat, route[0], max(counts[route[0]], 0))
        for place in (*(place for place in route[1:-1] if place in play.hits), route[-1]):
            end = _centre(seat, place, max(counts[place], 0))
            shapes.append(_arrow(start, end))
            start = end
        counts[route[-1]] += 1
    pen = 'stroke-width="5" stroke-linecap="round" stroke-linejoin="round" opacity=".92"'
    return f'<g fill="{colour}" stroke="{colour}" {pen}>{"".join(shapes)}</g>'


def board_svg(situation: Situation, play: Play | None = None, players: tuple[str, str] | None = None) -> str:
    if play is not None and (not isinstance(play, Play) or play.position != situation.position):
        raise NardyError("the play to draw must be a Play of this position")
    mover = players[situation.seat] if players else ("Dark", "Light")[situation.seat]
    title = f"<title>{markup(turn_caption(situation, mover, ENGLISH))}</title>"
    return frame(title + pieces(situation, players, ENGLISH) + (arrows(situation, play) if play else ""))
