"""The engine: evaluation, search, rollouts and analysis behind one object."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from nardy import _checks, _core
from nardy._files import PathLike, read_limited
from nardy._values import Value
from nardy.errors import NardyError
from nardy.evaluation import CubeDecision, Evaluation, Probabilities, RankedPlay, cube_action, cubeless_equity
from nardy.match_equity import MatchEquityTable
from nardy.position import Play
from nardy.situation import Situation, SituationLike, as_situation
from nardy.stakes import Stakes, stakes_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from nardy.analysis.results import MatchAnalysis
    from nardy.match import Match
    from nardy.rollouts.options import RolloutOptions
    from nardy.rollouts.results import BatchRow, CubeRollout, PlayRollout, RolloutResult

MOST_PLIES = 4
MOST_THREADS = 1024
_MOST_NETWORK_BYTES = 64 << 20


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def checked_plies(plies: int, name: str = "plies") -> int:
    return _checks.whole_number(name, plies, 0, MOST_PLIES)


def _name_or_bytes(network: PathLike | bytes | None) -> str | bytes | None:
    if network is None or isinstance(network, bytes):
        return network
    if isinstance(network, str) and network in _core.NETWORKS and not Path(network).is_file():
        return network
    try:
        return read_limited(network, _MOST_NETWORK_BYTES)
    except NardyError as error:
        raise NardyError(f"{error}; a network is a file, or one of {', '.join(_core.NETWORKS)}") from error


def with_dice(situation: SituationLike, dice: Sequence[int] | str | None) -> tuple[Situation, _checks.Dice]:
    situation = as_situation(situation)
    roll = situation.dice if dice is None else _checks.dice(dice)
    if roll is None:
        raise NardyError("there are no dice to play: give them, or use an id that has them")
    return situation, roll


class Engine(Value):
    """Answers questions about backgammon. It may be shared between threads, and pickled.

    Wherever it takes a situation it also takes an id, or a bare Position, which means money with a centred cube.
    Plies count as in GNU Backgammon: 0 is the bare network, and 4 the deepest search.

    `threads` is for rollouts, batches, analysis and deep searches, and by default is every core that the process may
    use. `network` is "strong" (the default), "fast", "first" (the first release's), a network file or its bytes.
    `match_equities` replaces the Kazaross-XG2 table.
    """

    def __init__(
        self,
        threads: int | None = None,
        *,
        network: PathLike | bytes | None = None,
        match_equities: MatchEquityTable | None = None,
    ) -> None:
        self._asked_threads = None if threads is None else _checks.whole_number("threads", threads, 1, MOST_THREADS)
        self._threads = self._asked_threads or min(usable_cores(), MOST_THREADS)
        self._network = _name_or_bytes(network)
        self._table = (
            None if match_equities is None else _checks.instance("match_equities", match_equities, MatchEquityTable)
        )
        source = _core.DEFAULT_NETWORK if self._network is None else self._network
        self._model = _core.Model(source, os.environ.get("NARDY_KERNEL", ""))

    @property
    def threads(self) -> int:
        return self._threads

    @property
    def network_id(self) -> str:
        """The network's checksum."""
        return f"{self._model.checksum:08x}"

    @property
    def kernel(self) -> str:
        """The instruction set in use: avx512, avx2, neon or portable. NARDY_KERNEL in the environment picks one."""
        return self._model.kernel

    def evaluate(self, situation: SituationLike, plies: int = 0) -> Evaluation:
        """The situation's value: given the best action with the cube or, if it has dice, the best play of them."""
        situation = as_situation(situation)
        found: Evaluation
        if situation.dice is None or situation.position.is_over:
            found = self.cube(situation, plies)
        elif ranking := self.hint(situation, plies, top=1):
            found = ranking[0]
        else:
            reply = self.cube(situation.after(None), plies)
            _, gammon, backgammon, lose_gammon, lose_backgammon = reply.probabilities
            chances = (reply.probabilities.lose, lose_gammon, lose_backgammon, gammon, backgammon)
            return Evaluation(*self._valuer(situation)(chances, -reply.equity), plies)
        return Evaluation(found.probabilities, found.equity, found.cubeless_equity, found.match_winning_chance, plies)

    def evaluate_batch(self, boards: ArrayLike) -> NDArray[np.float32]:
        """The five 0-ply probabilities of each board: integers of shape (N, 2, 25), mover first, give (N, 5)."""
        import numpy as np

        try:
            array = np.asarray(boards)
        except (TypeError, ValueError) as error:
            raise NardyError("boards must be an array of integers with the shape (N, 2, 25)") from error
        return self._model.evaluate_batch(array, self._threads)

    def best_play(
        self, situation: SituationLike, dice: Sequence[int] | str | None = None, plies: int = 0, cubeful: bool = False
    ) -> Play | None:
        """The play that a rollout with these settings would make, or None if the roll is blocked."""
        situation, roll = with_dice(situation, dice)
        steps = self._model.best_play(*self._question(situation, cubeful), *roll, checked_plies(plies), self._threads)
        return Play(situation.position, steps) if steps else None

    def hint(
        self,
        situation: SituationLike,
        plies: int = 2,
        *,
        dice: Sequence[int] | str | None = None,
        cubeful: bool = True,
        top: int | None = None,
    ) -> list[RankedPlay]:
        """Every legal play, or the first `top`. Only promising ones are searched to `plies`, and they come first."""
        top = None if top is None else _checks.whole_number("top", top, 1, 10**6)
        return self._rank(*with_dice(situation, dice), plies, cubeful=cubeful, top=top)

    def cube(self, situation: SituationLike, plies: int = 2) -> CubeDecision:
        """The action with the cube at the start of the turn, whatever dice the situation has."""
        situation = as_situation(situation)
        chances, no_double, take, drop = self._model.verdict(*self._question(situation, True), checked_plies(plies))
        value = self._valuer(situation)(chances, max(no_double, min(take, drop)))
        return CubeDecision(*value, plies, no_double, take, drop, cube_action(situation, no_double, take, drop))

    def rollout(
        self,
        situation: SituationLike,
        trials: int | None = None,
        *,
        progress: Callable[[RolloutResult], object] | None = None,
        **options: Unpack[RolloutOptions],
    ) -> RolloutResult:
        """Plays the situation out many times; if it has dice, from the best play of them.

        There are 1,296 trials unless `trials`, `seconds` or `target_error` says when to stop. RolloutOptions lists the
        options. `progress` gets the result so far several times a second.
        """
        from nardy.rollouts import questions

        return questions.roll_out_position(self, as_situation(situation), trials, progress, options)

    def rollout_plays(
        self,
        situation: SituationLike,
        top: int = 5,
        *,
        plays: Iterable[Play | str] | None = None,
        dice: Sequence[int] | str | None = None,
        trials: int | None = None,
        drop_beaten: bool = True,
        progress: Callable[[list[PlayRollout]], object] | None = None,
        **options: Unpack[RolloutOptions],
    ) -> list[PlayRollout]:
        """Rolls out the `top` plays of a 2-ply hint, or `plays`, with the same dice. The best comes first.

        With `drop_beaten`, a play that is clearly worse than another gets no more trials.
        """
        from nardy.rollouts import questions

        situation, roll = with_dice(situation, dice)
        situation = replace(situation, dice=roll, double_offered=False)
        return questions.roll_out_plays(self, situation, top, plays, trials, drop_beaten, progress, options)

    def rollout_cube(
        self,
        situation: SituationLike,
        trials: int | None = None,
        *,
        progress: Callable[[CubeRollout], object] | None = None,
        **options: Unpack[RolloutOptions],
    ) -> CubeRollout:
        """Rolls out no double against double/take, with the same dice."""
        from nardy.rollouts import questions

        return questions.roll_out_cube(self, as_situation(situation), trials, progress, options)

    def rollout_many(
        self,
        situations: Iterable[SituationLike] | PathLike,
        trials: int | None = None,
        *,
        top: int = 5,
        cube: bool = False,
        **options: Unpack[RolloutOptions],
    ) -> Iterator[BatchRow]:
        """Rolls out each situation, or each id in a text or CSV file. A bad one gives a row with an error.

        Situations with dice have their `top` plays compared; with `cube`, each has its cube action rolled out.
        Here `checkpoint` is a folder, which gets a file for each situation.
        """
        from nardy.rollouts import batch

        return batch.roll_out_many(self, situations, trials, options, top=top, cube=cube)

    def analyse(
        self, match: Match, plies: int = 2, *, progress: Callable[[int, int], object] | None = None
    ) -> MatchAnalysis:
        """Judges every decision and roll. `progress` gets the number of turns done, and of all turns."""
        from nardy.analysis.judge import analyse

        return analyse(self, match, checked_plies(plies), progress)

    def _stakes(self, situation: Situation, cubeful: bool) -> Stakes:
        return stakes_of(situation, self._table, cubeful=_checks.flag("cubeful", cubeful))

    def _question(self, situation: Situation, cubeful: bool) -> tuple[bytes, _core.Rules, _core.Stakes]:
        return situation.position._board, situation.rules._for_core, self._stakes(situation, cubeful).for_core

    def _valuer(
        self, situation: Situation
    ) -> Callable[[Iterable[float], float], tuple[Probabilities, float, float, float | None]]:
        """Turns the core's chances and equity into the fields that every result begins with."""
        stakes = self._stakes(situation, False)

        def fields(chances: Iterable[float], equity: float) -> tuple[Probabilities, float, float, float | None]:
            probabilities = Probabilities(*chances)
            return probabilities, equity, cubeless_equity(probabilities, stakes), stakes.match_winning_chance(equity)

        return fields

    def _rank(
        self,
        situation: Situation,
        dice: _checks.Dice,
        plies: int,
        *,
        cubeful: bool = True,
        least: int = 2,
        required: Play | None = None,
        top: int | None = None,
    ) -> list[RankedPlay]:
        """At least `least` plays, and `required`, reach the full depth."""
        key = required.result.key if required else 0
        rows = self._model.rank_plays(
            *self._question(situation, cubeful), *dice, checked_plies(plies), least, key, self._threads
        )
        valuer, position = self._valuer(situation), situation.position
        return [
            RankedPlay(*valuer(chances, equity), depth, Play(position, steps))
            for steps, chances, equity, depth in rows[:top]
        ]

    def _fields(self) -> dict[str, Any]:
        return {"threads": self._asked_threads, "network": self._network, "match_equities": self._table}

    def __repr__(self) -> str:
        return f"<Engine network={self.network_id} kernel={self.kernel} threads={self._threads}>"
