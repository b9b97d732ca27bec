"""The board in plain text. Seat 1 is X, at the bottom; the points are numbered for the player on roll."""

from nardy.language import ENGLISH, Language
from nardy.render.captions import stakes_caption, turn_caption
from nardy.scoring import from_seat
from nardy.situation import Situation
from nardy.text import one_line

_MARKS = ("O", "X")
_HEIGHT = 5


def _cell(count: int, mark: str, level: int) -> str:
    return " " * 3 if count <= level else f"{count:^3}" if level == _HEIGHT - 1 and count > _HEIGHT else f" {mark} "


def board_text(situation: Situation, players: tuple[str, str] | None = None, say: Language = ENGLISH) -> str:
    position, seat = situation.position, situation.seat
    top, bottom = from_seat((position.mover, position.opponent), seat)
    names = [f"{one_line(name)} ({mark})" for name, mark in zip(players, _MARKS, strict=True)] if players else _MARKS

    def row(points: range, bar_seat: int, level: int) -> str:
        cells = [_cell(bottom[point - 1] or top[24 - point], _MARKS[bottom[point - 1] > 0], level) for point in points]
        bar = _cell((top, bottom)[bar_seat][24], _MARKS[bar_seat], _HEIGHT - 1 - level)
        return f"|{''.join(cells[:6])}|{bar}|{''.join(cells[6:])}|"

    def edge(points: range) -> str:
        labels = [f"{point if seat else 25 - point:-^3}" for point in points]
        return f"+{''.join(labels[:6])}+---+{''.join(labels[6:])}+"

    def standing(player: int) -> list[str]:
        score, pips, off = (
            from_seat(pair, seat)[player] for pair in (situation.score, position.pips, position.borne_off)
        )
        return [names[player], f"{say('score')} {score}, {say('pips')} {pips}, {say('borne off')} {off}"]

    upper, lower = range(13, 25), range(12, 0, -1)
    rows = [
        edge(upper),
        *(row(upper, 1, level) for level in range(_HEIGHT)),
        f"|{'':18}|{say('bar').upper()}|{'':18}|",
        *(row(lower, 0, level) for level in reversed(range(_HEIGHT))),
        edge(lower),
    ]
    holder = situation.cube.holder(seat)
    place = say("in the centre") if holder is None else say("owned by {player}", player=names[holder])
    middle = [
        stakes_caption(situation, say),
        f"{say('Cube')} {situation.cube.value}, {place}",
        turn_caption(situation, names[seat], say),
    ]
    notes = [*standing(0), "", "", "", *middle, "", "", "", *standing(1)]
    return "\n".join(f"{line}  {note}".rstrip() for line, note in zip(rows, notes, strict=True))
