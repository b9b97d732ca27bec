"""The analysis in eXtreme Gammon's files. The layout is from GameSite 2000's description of them."""

from collections.abc import Iterator
from typing import Any

from nardy._support import checks
from nardy.analysis.evidence import ROLLOUT, Evidence, Valuer
from nardy.analysis.turns import Turn
from nardy.board.position import Play
from nardy.board.situation import dice_to_play
from nardy.records.xg_records import Analysed, Record
from nardy.rollouts.results import margin
from nardy.search.evaluation import CubeDecision, RankedPlay

_ROLLOUT_LEVEL = 100
_METHODS = {
    _ROLLOUT_LEVEL: ROLLOUT,
    998: "XG book",
    999: "XG book",
    1000: "XG Roller",
    1001: "XG Roller+",
    1002: "XG Roller++",
}
_REDUCED_3_PLY = 12
_MOST_CANDIDATES = 32
_NOT_ANALYSED = -1000


def _floats(record: Record, offset: int, count: int) -> list[float]:
    return [checks.real_number("a value", each) for each in record.fields(f"{count}f", offset)]


def _evaluation(record: Record, offset: int) -> tuple[list[float], float]:
    lose_backgammon, lose_gammon, _, *wins, equity = _floats(record, offset, 7)
    return [*wins, lose_gammon, lose_backgammon], equity


def _plies(level: int) -> int:
    """Its 1-ply is our 0-ply, and so are its codes."""
    return 2 if level == _REDUCED_3_PLY else level if 0 <= level < 10 else 0


def _study(level: int, index: int, rollouts: list[Record]) -> tuple[int, dict[str, Any], list[float]]:
    """The plies, the fields of what was rolled out, and the errors of the play or no double and of double/take."""
    if level != _ROLLOUT_LEVEL or not 0 <= index < len(rollouts):
        return _plies(level), {"method": _METHODS[level]} if level in _METHODS else {}, []
    rollout = rollouts[index]
    errors = [abs(half) / margin(1) for half in _floats(rollout, 2020, 2)]
    return _plies(rollout.number(28)), {"trials": max(rollout.number(84), 0)}, errors


def _candidates(record: Record, rollouts: list[Record], valuer: Valuer) -> Iterator[RankedPlay]:
    """An illegal play that was made stands among them, and is passed over."""
    position = valuer.situation.position
    legal = position.legal_plays(dice_to_play(valuer.situation), valuer.situation.rules) or [Play(position, ())]
    plays = {play.result: play for play in legal}
    for index in range(min(record.number(188), _MOST_CANDIDATES)):
        (level,) = record.fields("h", 1280 + 4 * index)
        if level < 0 or (play := plays.pop(record.board(192 + 26 * index).flipped(), None)) is None:
            continue
        plies, rolled, errors = _study(level, record.number(2344 + 4 * index), rollouts)
        rolled |= zip(["standard_error"], errors, strict=False)
        yield valuer.play(play, *_evaluation(record, 1408 + 28 * index), plies, **rolled)


def _cube(record: Record, rollouts: list[Record], valuer: Valuer) -> CubeDecision:
    plies, rolled, errors = _study(record.number(92), record.number(224), rollouts)
    rolled |= zip(["no_double_error", "double_take_error"], errors, strict=False)
    kept, taken = _floats(record, 152, 2)
    return valuer.cube(_evaluation(record, 124)[0], kept, taken, plies, **rolled)


def read_turn(records: Analysed, turn: Turn) -> Evidence:
    (cube, move, rollouts), valuer = records, Valuer(turn.situation)
    return Evidence(
        tuple(_candidates(move, rollouts, valuer)) if move else (),
        _cube(cube, rollouts, valuer) if cube else None,
        checks.real_number("the luck", move.real(2320)) if move and move.real(2320) != _NOT_ANALYSED else None,
    )
