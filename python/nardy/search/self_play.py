"""Whole games of the engine against itself, as arrays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from nardy import _core
from nardy._support import checks
from nardy._support.progress import Progress, counting
from nardy._values import Value
from nardy.board.position import Play, Position
from nardy.board.situation import Situation
from nardy.errors import NardyError
from nardy.games.log import GameLog, setting_of
from nardy.games.match import Match
from nardy.games.moves import Action, Move

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MOST_GAMES = 10**9
# What the players did with the cube, by how many times it has grown since the last turn.
_CUBE_ACTIONS = {1: (), 2: (Action.DOUBLE, Action.TAKE), 4: (Action.DOUBLE, Action.BEAVER, Action.TAKE)}


@dataclass(frozen=True, eq=False, repr=False)
class SelfPlay(Value):
    """Games from `Engine.self_play`, as NumPy arrays. `len` gives the number of games.

    The turns of game i are the rows `offsets[i]:offsets[i + 1]`. Player 0 moves first, and then the players alternate.
    """

    boards: NDArray[np.uint8]
    """The board before each turn, seen by its player. The shape is (turns, 2, 25)."""
    dice: NDArray[np.uint8]
    """The roll of each turn, with the higher die first. The shape is (turns, 2)."""
    steps: NDArray[np.uint8]
    """The steps of each play, as in `Play.steps`, and then zeros. The shape is (turns, 4, 2)."""
    cubes: NDArray[np.uint16]
    """The cube's value when the dice of each turn are rolled."""
    cube_owners: NDArray[np.int8]
    """For each turn, 1 if the cube is the mover's, -1 if it is the opponent's, and 0 if it is in the centre."""
    offsets: NDArray[np.int64]
    """The row at which each game's turns begin, and last the number of all turns."""
    points: NDArray[np.int32]
    """What player 0 won or lost in each game, cube included. A game that is given up after 10,000 turns has 0."""
    passed: NDArray[np.bool_]
    """Whether each game ended with a double that was passed. Such a double makes no turn."""
    start: Situation
    """Where each game began, and under which rules."""
    has_opening_throw: bool
    """Whether the games began with the opening throw, and not from a position that was set up."""
    seed: int
    """The seed of the dice. With it, the same call plays the same games."""
    cubeful: bool
    """Whether the games were played with the cube."""

    def __len__(self) -> int:
        return len(self.points)

    def match(self, index: int) -> Match:
        """Returns a match, or a money session, that holds the one game with this `index`.

        Raises NardyError if there is no such game.
        """
        return self.session([index])

    def session(self, indices: Iterable[int] | None = None) -> Match:
        """Returns a money session of the games with these `indices`, which by default are all of them.

        Raises NardyError if there is no such game, or if several games were played at the same match score.
        """
        start = self.start
        if not self.cubeful:
            # The record must say that there was no cube, or an analysis would find missed doubles in it.
            start = replace(start, rules=replace(start.rules, max_cube=start.cube.value))
        match = Match(start.match_length, rules=start.rules)
        for given in range(len(self)) if indices is None else indices:
            index = checks.whole_number("the game", given, -len(self), len(self) - 1) % len(self)
            if match.games and match.length:
                raise NardyError("games at the same match score cannot follow each other in one match")
            score = match.score if match.games else start.score
            log = GameLog(
                setting_of(start.rules, start.match_length, score, start.crawford),
                None if self.has_opening_throw else start,
                moves=[*self._moves(index)],
                points=abs(int(self.points[index])),
            )
            match._add_game(log)
        return match

    def _moves(self, index: int) -> Iterator[Move]:
        turns = slice(self.offsets[index], self.offsets[index + 1])
        arrays = (self.boards, self.dice, self.steps, self.cubes)
        player = 0
        cube = self.start.cube.value
        for board, (high, low), steps, new_cube in zip(*(array[turns].tolist() for array in arrays), strict=True):
            for count, action in enumerate(_CUBE_ACTIONS[new_cube // cube]):
                yield Move((player + count) % 2, action)
            made = tuple((source, target) for source, target in steps if source)
            yield Move(player, Action.PLAY, (high, low), Play(Position(*board), made))
            player = 1 - player
            cube = new_cube
        if self.passed[index]:
            yield Move(player, Action.DOUBLE)
            yield Move(1 - player, Action.PASS)

    def __repr__(self) -> str:
        return f"<SelfPlay of {len(self):,} games, {len(self.boards):,} turns>"


def play_games(
    engine: _core.Engine,
    start: Situation,
    *,
    games: int,
    depth: int,
    seed: int,
    has_opening_throw: bool,
    cubeful: bool,
    progress: Progress | None,
) -> SelfPlay:
    if start.position.is_over:
        raise NardyError("a game cannot start from a position in which it is over", reason="game_over")
    # Without the cube the Jacoby rule is off, and the record must score the games alike.
    rules = replace(start.rules, jacoby=start.rules.jacoby and cubeful)
    start = replace(start, seat=0, double_offered=False, rules=rules)
    with counting(progress, games) as count:
        arrays = engine.self_play(start._for_core, has_opening_throw, depth, cubeful, seed, games, count)
    return SelfPlay(**arrays, start=start, has_opening_throw=has_opening_throw, seed=seed, cubeful=cubeful)
