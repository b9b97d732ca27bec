"""The engine: evaluation, search, rollouts and analysis behind one object."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

from nardy import _core
from nardy._support import checks
from nardy._support.files import PathLike, as_path, read_limited
from nardy._support.progress import Progress
from nardy._values import Value
from nardy.analysis import judge
from nardy.analysis.deepen import Budget, deepen
from nardy.analysis.results import MatchAnalysis
from nardy.board.position import Play, named_plays
from nardy.board.rules import STANDARD, Rules
from nardy.board.situation import Situation, SituationLike, as_situation, dice_to_play, with_dice
from nardy.errors import NardyError
from nardy.games.game import Game
from nardy.games.match import Match, as_match
from nardy.rollouts import batch, checkpoint, questions
from nardy.rollouts.devices import DEVICES, gpu_of
from nardy.rollouts.options import Plan, RolloutOptions
from nardy.rollouts.questions import Asking
from nardy.rollouts.results import AnyRollout, BatchRow, CubeRollout, PlayRollout, RolloutResult
from nardy.rollouts.saved import Extension
from nardy.search import many, self_play, study
from nardy.search.evaluation import CubeDecision, Evaluation, RankedPlay, Ranking
from nardy.search.match_equity import MatchEquityTable
from nardy.search.rows import read_rows
from nardy.search.searcher import MOST_TOP, Searcher, checked_plies
from nardy.search.self_play import SelfPlay
from nardy.search.study import ScoreValues, TemperatureMap

if TYPE_CHECKING:
    from threading import Event

    import numpy as np
    from numpy.typing import ArrayLike, NDArray

MOST_THREADS = 1024
_MOST_NETWORK_BYTES = 64 << 20


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _name_or_bytes(network: PathLike | bytes | None) -> str | bytes | None:
    if network is None or isinstance(network, bytes):
        return network
    if isinstance(network, str) and network in _core.NETWORKS and not Path(network).is_file():
        return network
    try:
        return read_limited(network, _MOST_NETWORK_BYTES)
    except NardyError as error:
        error.args = (f"{error}; a network is a file, or one of {', '.join(_core.NETWORKS)}",)
        raise


def network_file(network: PathLike | None) -> bytes:
    """The bytes of a network, which is named as for an Engine. They are not checked."""
    found = _name_or_bytes(network)
    return found if isinstance(found, bytes) else _core.network_file(found or _core.DEFAULT_NETWORK)


class Engine(Value):
    """Answers questions about backgammon. It may be shared between threads, and pickled.

    Wherever it takes a situation it also takes an id, or a bare Position, which means money with a centred cube.
    Plies count as in GNU Backgammon: 0 is the bare network, and 4 the deepest search.

    `threads` is for rollouts, batches, analysis and deep searches, and by default is every core that the process may
    use. `network` is "strong" (the default), "fast", a network file or its bytes.
    `match_equities` replaces the Kazaross-XG2 table. With `device="cuda"`, rollouts and `evaluate_batch` run on a GPU.
    """

    def __init__(
        self,
        threads: int | None = None,
        *,
        network: PathLike | bytes | None = None,
        match_equities: MatchEquityTable | None = None,
        device: str = "cpu",
    ) -> None:
        checks.one_of("device", device, DEVICES)
        self._asked_threads = None if threads is None else checks.whole_number("threads", threads, 1, MOST_THREADS)
        table = None if match_equities is None else checks.instance("match_equities", match_equities, MatchEquityTable)
        threads = self._asked_threads or min(usable_cores(), MOST_THREADS)
        self._searcher = Searcher(_name_or_bytes(network), table, threads, device=str(device))
        self._model = self._searcher.model  # so that a bad network is refused at once
        if device == "cuda":
            gpu_of(self._searcher)  # and so is a missing GPU

    @property
    def device(self) -> str:
        return self._searcher.device

    @property
    def threads(self) -> int:
        return self._searcher.threads

    @property
    def network_id(self) -> str:
        """The network's checksum."""
        return self._searcher.network_id

    @property
    def kernel(self) -> str:
        """The instruction set in use: avx512, avx2, neon or portable. NARDY_KERNEL in the environment picks one."""
        return self._model.kernel

    def evaluate(self, situation: SituationLike, plies: int = 0) -> Evaluation:
        """The situation's value: given the best action with the cube or, if it has dice, the best play of them."""
        return self._searcher.evaluate(as_situation(situation), checked_plies(plies))

    def evaluate_batch(self, boards: ArrayLike) -> NDArray[np.float32]:
        """The five 0-ply probabilities of each board: integers of shape (N, 2, 25), mover first, give (N, 5)."""
        import numpy as np

        try:
            array = np.asarray(boards)
        except (TypeError, ValueError) as error:
            raise NardyError("boards must be an array of integers with the shape (N, 2, 25)") from error
        if self.device == "cuda":
            return gpu_of(self._searcher).player.evaluate_batch(self._model, array, self.threads)
        return self._model.evaluate_batch(array, self.threads)

    def best_play(
        self, situation: SituationLike, dice: Sequence[int] | str | None = None, plies: int = 0, cubeful: bool = False
    ) -> Play | None:
        """The play that a rollout with these settings would make, or None if the roll is blocked."""
        situation, cubeful = as_situation(situation), checks.flag("cubeful", cubeful)
        return self._searcher.best_play(situation, dice_to_play(situation, dice), checked_plies(plies), cubeful=cubeful)

    def hint(
        self,
        situation: SituationLike,
        plies: int = 2,
        *,
        dice: Sequence[int] | str | None = None,
        cubeful: bool = True,
        top: int | None = None,
        plays: Iterable[Play | str] | None = None,
        width: int | None = None,
    ) -> list[RankedPlay]:
        """Every legal play, or the first `top`. Only promising ones are searched to `plies`, and they come first.

        Those are the plays near the best, or else the `width` best. `plays` join them, and are listed whatever `top`.
        """
        top = None if top is None else checks.whole_number("top", top, 1, MOST_TOP)
        situation, plies, cubeful = as_situation(situation), checked_plies(plies), checks.flag("cubeful", cubeful)
        roll = dice_to_play(situation, dice)
        least, most = (
            (_core.LEAST_HINTED, MOST_TOP) if width is None else [checks.whole_number("width", width, 1, MOST_TOP)] * 2
        )
        named = [] if plays is None else named_plays(situation.position, plays, roll, situation.rules)
        return Ranking(
            self._searcher.hint(situation, roll, plies, cubeful=cubeful, top=top, least=least, most=most, named=named)
        )

    def cube(self, situation: SituationLike, plies: int = 2) -> CubeDecision:
        """The action with the cube at the start of the turn, whatever dice the situation has."""
        return self._searcher.cube(as_situation(situation), checked_plies(plies))

    def score_table(self, situation: SituationLike, most_away: int = 5, plies: int = 2) -> many.Columns:
        """The best play or, without dice, the cube action for money and at each score up to `most_away`.

        The columns are `away`, `opponent_away` (both 0 for money), `crawford`, and those of `hint_many` or `cube_many`.
        """
        most_away = checks.whole_number("most_away", most_away, 1, study.MOST_AWAY)
        return study.score_table(self._searcher, as_situation(situation), most_away, checked_plies(plies))

    def temperature_map(self, situation: SituationLike, plies: int = 2, *, cubeful: bool = True) -> TemperatureMap:
        """The best play of each roll and its equity, whatever dice the situation has."""
        cubeful = checks.flag("cubeful", cubeful)
        return study.temperature_map(self._searcher, as_situation(situation), checked_plies(plies), cubeful=cubeful)

    def score_values(self, situation: SituationLike) -> ScoreValues:
        """Both players' take points and gammon values, at the situation's score and cube."""
        return study.score_values(self._searcher, as_situation(situation))

    def evaluate_many(
        self,
        situations: Iterable[SituationLike] | ArrayLike,
        plies: int = 0,
        *,
        rules: Rules = STANDARD,
        progress: Progress | None = None,
    ) -> many.Columns:
        """`evaluate` for a sequence or Series of situations, or an (N, 2, 25) array, as a dict of NumPy columns.

        `row` is the place in the input, and `error` is "" or why that row has no answer. `rules` supplies what ids,
        positions and boards leave open. `progress` gets the number of rows done, and of all rows.
        """
        return many.evaluate(self._searcher, read_rows(situations, rules), checked_plies(plies), progress)

    def hint_many(
        self,
        situations: Iterable[SituationLike] | ArrayLike,
        plies: int = 2,
        top: int | None = 1,
        dice: Iterable[Any] | None = None,
        *,
        cubeful: bool = True,
        rules: Rules = STANDARD,
        progress: Progress | None = None,
    ) -> many.Columns:
        """Likewise for `hint`, with a row for each of the `top` plays. `dice` is one roll, or one for each situation.

        `result` is a position ID. A blocked roll has one row, with no `play`.
        """
        top = MOST_TOP if top is None else checks.whole_number("top", top, 1, MOST_TOP)
        rows, cubeful = read_rows(situations, rules, dice), checks.flag("cubeful", cubeful)
        return many.hint(self._searcher, rows, checked_plies(plies), top, cubeful=cubeful, progress=progress)

    def cube_many(
        self,
        situations: Iterable[SituationLike] | ArrayLike,
        plies: int = 2,
        *,
        rules: Rules = STANDARD,
        progress: Progress | None = None,
    ) -> many.Columns:
        """Likewise for `cube`."""
        return many.cube(self._searcher, read_rows(situations, rules), checked_plies(plies), progress)

    def self_play(
        self,
        games: int,
        seed: int | None = None,
        *,
        start: SituationLike | None = None,
        cubeful: bool = False,
        plies: int = 0,
        rules: Rules = STANDARD,
        progress: Progress | None = None,
    ) -> SelfPlay:
        """Whole games against itself, from the opening throw or from `start`, whose dice are the first roll.

        `rules` supplies what `start` leaves open. `progress` gets the number of games done, and of all games.
        """
        situation = Situation(rules=rules) if start is None else as_situation(start, rules)
        return self_play.play(
            self._searcher, situation, checks.whole_number("games", games, 0, self_play.MOST_GAMES),
            checked_plies(plies), checks.seed(seed), progress,
            has_opening_throw=start is None, cubeful=checks.flag("cubeful", cubeful),
        )  # fmt: skip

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
        question = questions.of_position(as_situation(situation))
        return cast("RolloutResult", questions.roll_out(self._searcher, question, Plan.of(trials, options), progress))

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
        question = questions.of_plays(with_dice(as_situation(situation), dice), top, plays, drop_beaten=drop_beaten)
        rolled = questions.roll_out(self._searcher, question, Plan.of(trials, options), progress)
        return cast("list[PlayRollout]", rolled)

    def rollout_cube(
        self,
        situation: SituationLike,
        trials: int | None = None,
        *,
        progress: Callable[[CubeRollout], object] | None = None,
        **options: Unpack[RolloutOptions],
    ) -> CubeRollout:
        """Rolls out no double against double/take, with the same dice."""
        question = questions.of_cube(as_situation(situation))
        return cast("CubeRollout", questions.roll_out(self._searcher, question, Plan.of(trials, options), progress))

    def extend_rollout(
        self,
        path: PathLike,
        trials: int | None = None,
        *,
        top: int | None = None,
        plays: Iterable[Play | str] | None = None,
        drop_beaten: bool | None = None,
        progress: Callable[[Any], object] | None = None,
        **options: Unpack[RolloutOptions],
    ) -> AnyRollout:
        """Carries a checkpoint on with its own options: to `trials` in all, or with more `plays` or a larger `top`.

        New plays, and dropped ones that are named again, catch up on the same dice.
        """
        extension = Extension(trials, top, plays, drop_beaten, options)
        return questions.roll_out(*extension.of(checkpoint.load(as_path(path)), self._searcher), progress)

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

        Situations with dice have their `top` plays compared; with `cube`, the others have their cube action rolled out.
        Here `checkpoint` is a folder, which gets a file for each situation.
        """
        asking = Asking(checks.flag("cube", cube), top)
        return batch.roll_out_many(self._searcher, batch.items_of(situations), asking, Plan.of(trials, options))

    def analyse(
        self,
        match: Match | Game | MatchAnalysis,
        plies: int = 2,
        *,
        progress: Progress | None = None,
        rollout_over: float | None = None,
        trials: int | None = None,
        seconds: float | None = None,
        seed: int | None = None,
        checkpoint: PathLike | None = None,
        cancel: Event | None = None,
    ) -> MatchAnalysis:
        """Judges a match or a lone game, and rolls out each mistake that loses more than `rollout_over`.

        An analysis is not searched again, only rolled out. A rollout ends when its mark is clear, or after `trials`
        (5,184); all end after `seconds`, or when `cancel` is set. `checkpoint` is a folder to save to and resume from.
        `progress` gets the number of turns done and of all turns, and then the same for the rollouts.
        """
        checks.callback("progress", progress)
        budget, plies = Budget.of(rollout_over, trials, seconds, seed, checkpoint, cancel), checked_plies(plies)
        found = (
            match
            if isinstance(match, MatchAnalysis)
            else judge.analyse(self._searcher, as_match(match), plies, progress)
        )
        return deepen(self._searcher, found, budget, progress).analysis if budget else found

    def _fields(self) -> dict[str, Any]:
        searcher = self._searcher
        fields = {"threads": self._asked_threads, "network": searcher.network, "match_equities": searcher.table}
        return fields if self.device == "cpu" else {**fields, "device": self.device}

    def __repr__(self) -> str:
        device = "" if self.device == "cpu" else f" device={self.device}"
        return f"<Engine network={self.network_id} kernel={self.kernel} threads={self.threads}{device}>"


def searcher_of(engine: Engine) -> Searcher:
    """For the layers above, which need more than the public methods."""
    return engine._searcher
