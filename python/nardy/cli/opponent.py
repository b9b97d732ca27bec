"""The engine as an opponent of a chosen strength."""

import random
from enum import StrEnum

from nardy.engine import Engine
from nardy.game import Game
from nardy.moves import Action


class Level(StrEnum):
    BEGINNER = "beginner"
    CASUAL = "casual"
    ADVANCED = "advanced"
    EXPERT = "expert"
    WORLD_CLASS = "world-class"


# The depth of search, and the spread of the noise that is added to equities.
_STRENGTH = {
    Level.BEGINNER: (0, 0.15),
    Level.CASUAL: (0, 0.07),
    Level.ADVANCED: (0, 0.03),
    Level.EXPERT: (0, 0.0),
    Level.WORLD_CLASS: (2, 0.0),
}


class Opponent:
    def __init__(self, engine: Engine, level: Level, seed: int | None) -> None:
        self._engine, self._random = engine, random.Random(seed)
        self._plies, self._noise = _STRENGTH[level]

    def _blurred(self, equity: float) -> float:
        return equity + self._random.gauss(0, self._noise)

    def act(self, game: Game) -> None:
        actions, situation = game.legal_actions, game.situation
        if Action.PLAY in actions:
            ranking = self._engine.hint(situation, self._plies)
            deepest = [ranked for ranked in ranking if ranked.plies == self._plies]
            game.play(max(deepest, key=lambda ranked: self._blurred(ranked.equity)).play if deepest else None)
        elif Action.TAKE in actions:
            self._answer(game)
        elif Action.DOUBLE in actions and self._wants_to_double(game):
            game.double()
        else:
            game.roll()

    def _wants_to_double(self, game: Game) -> bool:
        cube = self._engine.cube(game.situation, self._plies)
        if not self._noise:
            return cube.action.doubles
        return self._blurred(min(cube.double_take, cube.double_pass)) > cube.no_double

    def _answer(self, game: Game) -> None:
        cube = self._engine.cube(game.situation, self._plies)
        if game.player == game.situation.seat:  # its own double was beavered
            game.take()
        elif cube.action.answer == "beaver" and Action.BEAVER in game.legal_actions:
            game.beaver()
        elif self._blurred(cube.double_take) < cube.double_pass:
            game.take()
        else:
            game.pass_()

    def accepts_resignation(self, game: Game, size: int, resigner: int) -> bool:
        """Whether the offer is worth about as much as playing on."""
        situation = game.situation
        equity = self._engine.evaluate(situation, self._plies).equity * (-1 if situation.seat == resigner else 1)
        return self._engine._stakes(situation, True).wins[situation.seat == resigner][size - 1] >= equity - 0.01
