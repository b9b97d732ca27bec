"""A situation as the two players at a board see it. Every pair is in the order of players 0 and 1."""

from dataclasses import replace
from typing import TypeVar

from nardy import Position, Situation
from nardy.reports.documents import Document

T = TypeVar("T")


def _by_player(pair: tuple[T, T], on_roll: int) -> tuple[T, T]:
    """`pair` has the player on roll first."""
    return pair if on_roll == 0 else (pair[1], pair[0])


def by_seat(situation: Situation, position: Position) -> Document:
    """`position` is the situation's own, or what some steps of its play have made of it."""
    seat = situation.seat
    moved = situation if position == situation.position else replace(situation, position=position)
    return {
        "xgid": situation.xgid,
        "board": _by_player((position.mover, position.opponent), seat),
        "borne_off": _by_player(moved.borne_off, seat),
        "pips": _by_player(position.pips, seat),
        "score": _by_player(situation.score, seat),
        "crawford": situation.crawford,
        "cube": {"value": situation.cube.value, "holder": situation.cube_holder, "offered": situation.double_offered},
        "on_roll": seat,
        "dice": situation.dice,
    }
