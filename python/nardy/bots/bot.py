"""The engine as a player of a chosen strength."""

import random
from enum import StrEnum

from nardy.board.position import Play
from nardy.board.situation import Situation
from nardy.engine import Engine, searcher_of
from nardy.games.game import Game
from nardy.games.moves import Action


class Level(StrEnum):
    BEGINNER = "beginner"
    CASUAL = "casual"
    ADVANCED = "advanced"
    EXPERT = "expert"
    WORLD_CLASS = "world-class"


# The depth of search, and the spread of the noise that is added to equities.
STRENGTHS = {
    Level.BEGINNER: (0, 0.15),
    Level.CASUAL: (0, 0.07),
    Level.ADVANCED: (0, 0.03),
    Level.EXPERT: (0, 0.0),
    Level.WORLD_CLASS: (2, 0.0),
}


class Bot:
    def __init__(self, engine: Engine, plies: int, noise: float = 0.0, seed: int | None = None) -> None:
        self._engine, self._plies, self._noise, self._random = engine, plies, noise, random.Random(seed)

    def _blurred(self, equity: float) -> float:
        return equity + self._random.gauss(0, self._noise)

    def play(self, situation: Situation) -> Play | None:
        deepest = [ranked for ranked in self._engine.hint(situation, self._plies) if ranked.plies == self._plies]
        return max(deepest, key=lambda ranked: self._blurred(ranked.equity)).play if deepest else None

    def doubles(self, situation: Situation) -> bool:
        cube = self._engine.cube(situation, self._plies)
        if not self._noise:
            return cube.action.doubles
        return self._blurred(min(cube.double_take, cube.double_pass)) > cube.no_double

    def answer(self, situation: Situation) -> Action:
        """To a double by the player on roll. A beaver is always taken."""
        if not situation.may_double:
            return Action.TAKE
        cube = self._engine.cube(situation, self._plies)
        if cube.action.answer == "beaver":
            return Action.BEAVER
        return Action.TAKE if self._blurred(cube.double_take) < cube.double_pass else Action.PASS

    def act(self, game: Game) -> None:
        actions, situation = game.legal_actions, game.situation
        if Action.PLAY in actions:
            game.play(self.play(situation))
        elif Action.TAKE in actions:
            {Action.TAKE: game.take, Action.PASS: game.pass_, Action.BEAVER: game.beaver}[self.answer(situation)]()
        elif Action.DOUBLE in actions and self.doubles(situation):
            game.double()
        else:
            game.roll()

    def accepts_resignation(self, game: Game, size: int, resigner: int) -> bool:
        """Whether the offer is worth about as much as playing on."""
        situation = game.situation
        equity = self._engine.evaluate(situation, self._plies).equity
        to_mover, to_opponent = searcher_of(self._engine).stakes(situation, cubeful=True).wins
        offered, expected = (to_opponent, -equity) if situation.seat == resigner else (to_mover, equity)
        return offered[size - 1] >= expected - 0.01
