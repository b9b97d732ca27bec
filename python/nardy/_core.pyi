from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

VERSION: str
BEAVER_FACTOR: int
MOST_TRIALS: int
MOST_CANDIDATES: int
LONGEST_TRIAL: int
MOST_POINTS: int
LEAST_HINTED: int
ACTION_NAMES: list[str]
NETWORKS: dict[str, int]
DEFAULT_NETWORK: str

_Chances = tuple[float, float, float, float, float]
_Floats = NDArray[np.float32]
_Rows = NDArray[np.uint8]
_RowsInParts = tuple[_Rows, _Rows, NDArray[np.int32], list[Frame]]

class Rules:
    def __init__(
        self,
        *,
        hit_and_hide: int,
        backgammon_on_bar_only: bool,
        max_cube: int,
        jacoby: bool,
        beavers: bool,
        crawford: bool,
        opening_reroll: bool,
    ) -> None: ...

def checked_board(counts: Sequence[int], /) -> bytes: ...
def key(board: bytes, /) -> int: ...
def legal_plays(board: bytes, first: int, second: int, rules: Rules, /) -> list[int]: ...
def play_so_far(
    board: bytes, first: int, second: int, rules: Rules, made: Sequence[Sequence[int]], /
) -> tuple[bytes, list[tuple[int, int, int]], list[tuple[int, int, int]]]: ...
def fitting_plays(board: bytes, turn: bytes, rules: Rules, /) -> list[int]: ...
def follow(board: bytes, turns: Sequence[bytes], rules: Rules, /) -> tuple[bytes, bytes]: ...
def after(board: bytes, play: int, /) -> bytes: ...
def legal_plays_batch(boards: _Rows, dice: _Rows, rules: Rules, /) -> tuple[_Rows, NDArray[np.int64]]: ...
def points_batch(boards: _Rows, rules: Rules, /) -> NDArray[np.int8]: ...
def read_id(
    text: bytes, /
) -> tuple[bytes, int, list[int], int, int | None, list[int], int, bool, bool, bool, bool, int | None]: ...
def read_ids(items: tuple[Any, ...], rules: Rules, /) -> tuple[_Rows, _Rows, NDArray[np.int32], list[Frame]]: ...
def write_xgid(
    diagram: tuple[bytes, int, Sequence[int], int, int | None, Sequence[int], int, bool, bool, bool, bool, int | None],
    /,
) -> str: ...
def write_gnu_id(
    diagram: tuple[bytes, int, Sequence[int], int, int | None, Sequence[int], int, bool, bool, bool, bool, int | None],
    /,
) -> str: ...
def write_position_id(board: bytes, /) -> str: ...
def read_move(word: bytes, /) -> tuple[list[tuple[int, int]], int]: ...
def routes(steps: Sequence[tuple[int, int]], /) -> list[list[int]]: ...
def write_play(steps: Sequence[tuple[int, int]], hits: int, /) -> str: ...
def effective_pips(board: bytes, /) -> float | None: ...
def available_kernels() -> list[str]: ...

class Stakes:
    def is_beavered(self, taken: float, level: int, /) -> bool: ...
    def action(self, no_double: float, double_take: float, double_pass: float, /) -> str: ...

class Frame:
    def __init__(self, away: Sequence[int], cube: int, owner: int, crawford: bool, rules: Rules, /) -> None: ...

class MatchEquities:
    def __init__(self, before_crawford: Sequence[Sequence[float]], after_crawford: Sequence[float], /) -> None: ...
    @staticmethod
    def standard() -> MatchEquities: ...
    def chance(self, away: int, other_away: int, after_crawford: bool, /) -> float: ...

class MatchValues:
    def __init__(self, table: MatchEquities, away: Sequence[int], cube: int, crawford_rule: bool, /) -> None: ...
    def winning_chance(self, equity: float, /) -> float: ...

class Terms:
    def __init__(
        self,
        *,
        cube: int,
        owner: int,
        points: Sequence[int],
        cube_limit: Sequence[int],
        beavers: bool,
        match: MatchValues | None,
    ) -> None: ...
    def worth(self, player: int, size: int, level: int, /) -> float: ...
    def cubeless_equity(self, chances: Sequence[float], /) -> float: ...
    def stakes(self) -> Stakes: ...

class Model:
    def __init__(self, file: bytes, kernel: str, /) -> None: ...
    @staticmethod
    def named(name: str, kernel: str, /) -> Model: ...
    def without_exact_endings(self) -> Model: ...
    @property
    def checksum(self) -> int: ...
    @property
    def kernel(self) -> str: ...
    def verdict(
        self, board: bytes, rules: Rules, stakes: Stakes, plies: int, /
    ) -> tuple[_Chances, float, float, float, str]: ...
    def value_of_roll(
        self, board: bytes, rules: Rules, stakes: Stakes, first: int, second: int, plies: int, threads: int, /
    ) -> tuple[_Chances, float]: ...
    def rank_plays(
        self,
        board: bytes,
        rules: Rules,
        stakes: Stakes,
        first: int,
        second: int,
        plies: int,
        least: int,
        most: int,
        required: Sequence[int],
        threads: int,
        /,
    ) -> list[tuple[int, _Chances, float, int, bool]]: ...
    def review_play(
        self, board: bytes, rules: Rules, stakes: Stakes, first: int, second: int, plies: int, board_after: bytes, /
    ) -> tuple[list[tuple[int, _Chances, float, int, bool]], tuple[_Chances, float, float, float, str]]: ...
    def best_play(
        self, board: bytes, rules: Rules, stakes: Stakes, first: int, second: int, plies: int, threads: int, /
    ) -> int: ...
    def roll_equities(self, board: bytes, rules: Rules, stakes: Stakes, /) -> list[float]: ...
    def evaluate_batch(self, boards: NDArray[Any], threads: int, /) -> _Floats: ...

class Many:
    def __init__(
        self, model: Model, table: MatchEquities, plies: int, threads: int, progress: Callable[[int], None], /
    ) -> None: ...
    def evaluate(self, rows: _RowsInParts, /) -> tuple[NDArray[np.float64], dict[int, str]]: ...
    def cube(self, rows: _RowsInParts, /) -> tuple[NDArray[np.float64], NDArray[np.int8], dict[int, str]]: ...
    def hint(
        self, rows: _RowsInParts, top: int, cubeful: bool, /
    ) -> tuple[NDArray[np.float64], NDArray[np.int64], list[str], list[str], dict[int, str]]: ...

class Bot:
    def __init__(self, model: Model, table: MatchEquities, plies: int, noise: float, /) -> None: ...
    def play(
        self, board: bytes, rules: Rules, stakes: Stakes, seed: int, first: int, second: int, threads: int, /
    ) -> int: ...
    def doubles(self, board: bytes, rules: Rules, stakes: Stakes, seed: int, /) -> bool: ...
    def answer(self, board: bytes, rules: Rules, stakes: Stakes, seed: int, /) -> int: ...
    def play_games(
        self,
        frame: Frame,
        board: bytes | None,
        dice: tuple[int, int] | None,
        cubeful: bool,
        seed: int,
        count: int,
        threads: int,
        progress: Callable[[int], None],
        /,
    ) -> tuple[
        _Rows,
        _Rows,
        _Rows,
        NDArray[np.uint16],
        NDArray[np.int8],
        NDArray[np.int64],
        NDArray[np.int32],
        NDArray[np.bool_],
    ]: ...

def duel(
    first: Bot | Callable[[Any], Any],
    second: Bot | Callable[[Any], Any],
    measurer: Model,
    rules: Rules,
    match_length: int,
    cubeful: bool,
    seed: int,
    pairs: int,
    threads: int,
    progress: Callable[[int], None],
    /,
) -> tuple[float, float]: ...

class Sums:
    def __init__(self, candidates: int, /) -> None: ...
    @staticmethod
    def from_bytes(candidates: int, stored: bytes, /) -> Sums: ...
    def to_bytes(self) -> bytes: ...
    def merge(self, other: Sums, /) -> None: ...
    def trials(self, candidate: int, /) -> int: ...
    def estimates(self, candidate: int, no_opening_double: bool, /) -> list[tuple[float, float]]: ...
    def difference(self, later: int, earlier: int, no_opening_double: bool, /) -> tuple[float, float]: ...

class RolloutSettings:
    def __init__(
        self,
        *,
        seed: int,
        plies: int,
        cube_plies: int,
        most_turns: int,
        variance_reduction: bool,
        stop_at_database: bool,
        no_opening_double: bool,
    ) -> None: ...

class Rollout:
    def __init__(
        self,
        model: Model,
        rules: Rules,
        stakes: Stakes,
        starts: Sequence[tuple[bytes, bool, bool, bool]],
        settings: RolloutSettings,
        threads: int,
        /,
    ) -> None: ...
    def run(self, first: int, count: int, active: Sequence[int], should_stop: Callable[[], bool], /) -> Sums | None: ...

def self_play(
    model: Model, seed: int, count: int, all_rolls: bool, trace_decay: float, exploration: float, /
) -> tuple[_Rows, _Rows]: ...
def value_batch(rows: _Rows, /) -> tuple[_Floats, _Floats]: ...
def ranking_batch(rows: _Rows, /) -> tuple[_Floats, NDArray[np.int64], _Floats, _Floats]: ...
