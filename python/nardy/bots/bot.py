"""The engine as a player of a chosen strength."""

from enum import StrEnum
from typing import Any
from zlib import crc32

from nardy import _core
from nardy._support import checks
from nardy._values import Value
from nardy.board.position import Play
from nardy.board.situation import Situation, SituationLike, as_situation, dice_to_play
from nardy.bots.resigning import possible_losses
from nardy.engine import Engine, searcher_of
from nardy.games.game import Game, was_declined
from nardy.games.moves import Action
from nardy.search.searcher import checked_plies


class Level(StrEnum):
    BEGINNER = "beginner"
    CASUAL = "casual"
    ADVANCED = "advanced"
    EXPERT = "expert"
    WORLD_CLASS = "world-class"


# The depth of search, and the spread of the noise that is added to equities.
_SKILLS = {
    Level.BEGINNER: (0, 0.15),
    Level.CASUAL: (0, 0.07),
    Level.ADVANCED: (0, 0.03),
    Level.EXPERT: (0, 0.0),
    Level.WORLD_CLASS: (2, 0.0),
}
_ANSWERS = (Action.TAKE, Action.PASS, Action.BEAVER)
# The equity that it forgoes to accept a resignation.
_GRACE = 0.01


class Bot(Value):
    """A player at a `level`: "beginner", "casual", "advanced", "expert" or "world-class".

    With `plies` in place of a level, it searches that deep and makes no errors on purpose. Its errors depend only on
    `seed` and the situation, so it may be shared between threads. `engine` is by default a new Engine.
    """

    def __init__(
        self,
        level: str = "world-class",
        engine: Engine | None = None,
        seed: int | None = None,
        *,
        plies: int | None = None,
    ) -> None:
        checks.one_of("the level", level, tuple(Level))
        if plies is not None and level != Level.WORLD_CLASS:
            raise checks.refusal("plies", plies, "left out when a level is given")
        self._level, self._seed = Level(level), checks.seed(seed)
        self._plies = None if plies is None else checked_plies(plies)
        self._engine = Engine() if engine is None else checks.instance("the engine", engine, Engine)
        self._depth, noise = _SKILLS[self._level] if self._plies is None else (self._plies, 0)
        self._for_core = searcher_of(self._engine).bot(self._depth, noise)

    @property
    def engine(self) -> Engine:
        return self._engine

    def act(self, game: Game, *, resign: bool = False) -> None:
        """Takes the next action, whoever's turn it is: rolls, plays, doubles, or answers a double or an offer.

        With `resign`, it offers to resign a game whose result is certain, once, in place of rolling.
        """
        actions, situation = checks.instance("the game", game, Game).legal_actions, game.situation
        if offer := game.resignation_offer:
            player, size = offer
            (game.accept if self.accepts(situation, size, player) else game.decline)()
        elif Action.PLAY in actions:
            game.play(self.play(situation))
        elif Action.TAKE in actions:
            {Action.TAKE: game.take, Action.PASS: game.pass_, Action.BEAVER: game.beaver}[self.answer(situation)]()
        elif Action.DOUBLE in actions and self.doubles(situation):
            game.double()
        elif resign and (size := self.resigns(situation)) and not was_declined(game, situation.seat, size):
            game.offer_resignation(size)
        else:
            game.roll()

    def play(self, situation: SituationLike) -> Play | None:
        """Its play of the situation's dice, or None if they are blocked."""
        situation = as_situation(situation)
        steps = self._for_core.play(*self._question(situation), *dice_to_play(situation), self._engine.threads)
        return Play(situation.position, steps) if steps else None

    def doubles(self, situation: SituationLike) -> bool:
        """Whether it would double at the start of this turn."""
        return self._for_core.doubles(*self._question(as_situation(situation)))

    def answer(self, situation: SituationLike) -> Action:
        """To a double by the player on roll. A beaver is always taken."""
        return _ANSWERS[self._for_core.answer(*self._question(as_situation(situation)))]

    def resigns(self, situation: SituationLike) -> int:
        """The size that the player on roll would offer to resign: 0 unless no dice can change the result."""
        situation = as_situation(situation)
        worths = [self._worth(situation, size, situation.seat) for size in (1, 2, 3)]
        possible = {worths[size - 1] for size in possible_losses(situation.position, situation.rules)}
        return worths.index(possible.pop()) + 1 if len(possible) == 1 else 0

    def accepts(self, situation: SituationLike, size: int, seat: int) -> bool:
        """Whether a resignation by the player in `seat` is worth about as much as playing on."""
        situation, seat = as_situation(situation), checks.whole_number("the seat", seat, 0, 1)
        worth = self._worth(situation, checks.whole_number("the size of a resignation", size, 1, 3), seat)
        if situation.dice is None:
            equity = self._engine.evaluate(situation, self._depth).equity
        elif plays := self._engine.hint(situation, self._depth, top=1):
            equity = plays[0].equity
        else:
            equity = -self._engine.evaluate(situation.after(None), self._depth).equity
        return worth >= (-equity if seat == situation.seat else equity) - _GRACE

    def _worth(self, situation: Situation, size: int, resigner: int) -> float:
        """Of a resignation, to the other player."""
        terms = searcher_of(self._engine).stakes(situation, cubeful=True).terms
        return terms.worth(int(resigner == situation.seat), size, 0)

    def _question(self, situation: Situation) -> tuple[bytes, _core.Rules, _core.Stakes, int]:
        return *searcher_of(self._engine).question(situation), self._seed ^ crc32(situation.xgid.encode())

    def _fields(self) -> dict[str, Any]:
        return {"level": self._level.value, "engine": self._engine, "seed": self._seed, "plies": self._plies}

    def __repr__(self) -> str:
        skill = self._level.value if self._plies is None else f"{self._plies}-ply"
        return f"<Bot {skill}, network={self._engine.network_id}>"


def core_bot(bot: Bot) -> _core.Bot:
    return bot._for_core


def depth_of(bot: Bot) -> int:
    return bot._depth
