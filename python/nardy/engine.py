"""The engine: evaluation, search, rollouts and analysis behind one object. It checks arguments and asks the core."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack, cast

from nardy import _core
from nardy._support import checks
from nardy._support.files import PathLike, as_path
from nardy._support.machine import thread_count
from nardy._support.progress import Progress, counting
from nardy._values import Value
from nardy.analysis import deepen, gaps, searching
from nardy.analysis.results import MatchAnalysis
from nardy.board.position import Play, named_plays
from nardy.board.rules import STANDARD, Rules, checked_rules
from nardy.board.situation import Situation, SituationLike, as_situation
from nardy.errors import NardyError
from nardy.games.game import Game
from nardy.games.match import Match, as_match
from nardy.games.moves import Action
from nardy.openings.book import OpeningBook, opening_book
from nardy.openings.making import BookMaker
from nardy.records.id_list import ListedId
from nardy.rollouts import batch, checkpoint, questions, saved
from nardy.rollouts.devices import gpu_of
from nardy.rollouts.options import DEVICES, RolloutOptions, checked_trials, rollout_options
from nardy.rollouts.results import AnyRollout, BatchRow, CubeRollout, PlayRollout, RolloutResult
from nardy.search import self_play, study
from nardy.search.depth import Depth, depth_for_core
from nardy.search.evaluation import CubeDecision, Evaluation, RankedPlay, ResultList, leading_fields
from nardy.search.match_equity import MatchEquityTable, valuer_of
from nardy.search.rows import Columns, RowConditions, read_rows
from nardy.search.self_play import SelfPlay
from nardy.search.spec import EVERY_PLAY, EngineSpec, name_or_bytes
from nardy.search.study import ScoreValues, TemperatureMap
from nardy.search.terms import Terms

if TYPE_CHECKING:
    from threading import Event

    import numpy as np
    from numpy.typing import ArrayLike, NDArray


def _checked_count(name: str, count: int | None) -> int | None:
    return None if count is None else checks.whole_number(name, count, 1, EVERY_PLAY)


def _with_roll(situation: Situation, dice: Sequence[int] | str | None) -> _core.Situation:
    return situation._for_core if dice is None else situation._for_core.with_roll(checks.dice(dice))


class Engine(Value):
    """Answers questions about backgammon. An engine may be shared between threads, and pickled.

    `threads` is how many it uses for rollouts, batches, analysis and deep searches. By default that is every core that
    the process may use. `network` is "strong", which is the default, or "fast", or a network file or its bytes.
    `match_equities` replaces the Kazaross-XG2 table. With `device="cuda"`, rollouts and `evaluate_batch` run on a GPU.
    Raises NardyError if the network cannot be read, or if there is no GPU that passes its self-check.

    Wherever a method takes a situation, it also takes an id, or a bare `Position`, which means money with a centred
    cube. `plies` is the depth of search, counted as in GNU Backgammon: 0 is the bare network, and 4 is the deepest.
    It is 2 unless a method says otherwise. In its place you may give a `level`, which is "quick-rollout" or
    "deep-rollout", and goes on from a 2-ply search with short rollouts.
    Every method raises NardyError for a bad argument, and for a score beyond 256-away.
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
        count = thread_count(threads)
        if match_equities is not None:
            checks.instance("match_equities", match_equities, MatchEquityTable)
        # A pickle keeps what was asked for, so that on another machine it takes that machine's cores.
        self._asked_threads = None if threads is None else count
        self._spec = EngineSpec(name_or_bytes(network), match_equities, count, str(device))
        # A bad network and a missing GPU are refused now, and not at the first question.
        self._core = self._spec.core
        if device == "cuda":
            gpu_of(self._spec)

    @property
    def device(self) -> str:
        """Where its rollouts are played: "cpu" or "cuda"."""
        return self._spec.device

    @property
    def threads(self) -> int:
        """How many threads it uses."""
        return self._spec.threads

    @property
    def match_equities(self) -> MatchEquityTable | None:
        """The match equity table that it was given. It is None if the engine uses Kazaross-XG2."""
        return self._spec.table

    @property
    def network_id(self) -> str:
        """The checksum of its network, as eight hexadecimal digits."""
        return self._spec.network_id

    @property
    def kernel(self) -> str:
        """The instruction set in use: "avx512", "avx2", "neon" or "portable".

        NARDY_KERNEL in the environment picks one.
        """
        return self._spec.model.kernel

    def evaluate(self, situation: SituationLike, plies: int | None = None, *, level: str | None = None) -> Evaluation:
        """Returns the chances and the equity of the player on roll.

        They follow from the best action with the cube or, if the situation has dice, from the best play of them. The
        depth is 0-ply by default.

        >>> round(nardy.Engine().evaluate("4HPwATDgc/ABMA").probabilities.win, 2)
        0.53
        """
        found = self._core.evaluate(as_situation(situation)._for_core, depth_for_core(plies, level, usual=0))
        depth = Depth.of_core(found.depth)
        return Evaluation(*leading_fields(found), depth.plies, level=depth.level)

    def evaluate_batch(self, boards: ArrayLike) -> NDArray[np.float32]:
        """Returns the five 0-ply chances of each board, for money, as an array of the shape (N, 5).

        `boards` is an array of integers with the shape (N, 2, 25), with the mover's counts first. This is the quickest
        way to evaluate. Raises NardyError if any board is impossible.
        """
        import numpy as np

        try:
            array = np.asarray(boards)
        except (TypeError, ValueError) as error:
            raise NardyError("boards must be an array of integers with the shape (N, 2, 25)") from error
        if self.device == "cuda":
            return gpu_of(self._spec).player.evaluate_batch(self._core, array)
        return self._core.evaluate_batch(array)

    def best_play(
        self,
        situation: SituationLike,
        dice: Sequence[int] | str | None = None,
        plies: int | None = None,
        cubeful: bool = False,
        *,
        level: str | None = None,
    ) -> Play | None:
        """Returns the play that a rollout with these settings would make, or None if the roll is blocked.

        `dice` replaces the situation's own. At 0-ply, which is the default, this looks only at the promising plays, so
        it is quicker than `hint` and may differ from it on a close play. At a level it is the play of that level's bot.
        Raises NardyError if there are no dice.
        """
        situation = as_situation(situation)
        depth = depth_for_core(plies, level, usual=0)
        steps = self._core.best_play(_with_roll(situation, dice), depth, checks.flag("cubeful", cubeful))
        return Play(situation.position, steps) if steps else None

    def hint(
        self,
        situation: SituationLike,
        plies: int | None = None,
        *,
        level: str | None = None,
        dice: Sequence[int] | str | None = None,
        cubeful: bool = True,
        top: int | None = None,
        plays: Iterable[Play | str] | None = None,
        width: int | None = None,
    ) -> ResultList[RankedPlay]:
        """Returns the legal plays with their values, the best first. The list is empty if the roll is blocked.

        Only the plays near the best are taken to the full depth, or with `width`, exactly that many. They come first,
        and each play gives its own `plies` and `level`. `top` cuts the list short. Any `plays` that you name are taken
        to the full depth, and are listed whatever `top`. `dice` replaces the situation's own. Without `cubeful`, plays
        are ranked as if there were no cube.

        Raises NardyError if there are no dice or the game is over, and IllegalPlayError if a named play is not legal.

        >>> [str(each.play) for each in nardy.Engine().hint(nardy.Position.start(), dice="61", top=1)]
        ['13/7 8/7']
        """
        top = _checked_count("top", top) or EVERY_PLAY
        width = _checked_count("width", width)
        situation = as_situation(situation)
        asked = _with_roll(situation, dice)
        named = [] if plays is None else named_plays(situation.position, plays, asked.roll_to_play(), situation.rules)
        required = [play.result.key for play in named]
        depth = depth_for_core(plies, level, usual=2)
        cubeful = checks.flag("cubeful", cubeful)
        found = self._core.hint(asked, depth, cubeful, top, width, required)
        ranking = ResultList([RankedPlay._of(each, situation) for each in found])
        return ranking._made_by(self._spec.provenance(situation.with_dice(dice), cubeful=cubeful))

    def cube(self, situation: SituationLike, plies: int | None = None, *, level: str | None = None) -> CubeDecision:
        """Returns the right action with the cube at the start of the turn, whatever dice the situation has.

        A double that awaits its answer is judged as the position just before it.

        >>> decision = nardy.Engine().cube("XGID=--A--A------------------a-:0:0:1:00:0:0:0:0:10")
        >>> print(decision.action, round(decision.no_double, 3), round(decision.double_take, 3))
        double/take 0.056 0.111
        """
        situation = as_situation(situation)
        found = self._core.cube(situation._for_core, depth_for_core(plies, level, usual=2))
        return CubeDecision._of(found, warning=situation.warning)._made_by(self._spec.provenance(situation))

    def luck(self, situation: SituationLike, *, opening: bool = False) -> float:
        """Returns the luck of the situation's dice: the 0-ply equity after them, less its mean over all rolls.

        With `opening`, the roll is a game's first, so it might also have gone to the opponent. Raises NardyError if
        there are no dice.

        >>> round(nardy.Engine().luck(nardy.Situation(dice=(3, 1)), opening=True), 1)
        0.2
        """
        return self._core.luck(as_situation(situation)._for_core, checks.flag("opening", opening))

    def stake(self, situation: SituationLike) -> float:
        """Returns what an equity of 1 is worth in the situation: in the chance of winning the match, or in points."""
        return valuer_of(as_situation(situation), self._spec.table).stake()

    def loss(self, game: Game, choice: Play | Action, plies: int | None = None, *, level: str | None = None) -> float:
        """Returns the equity that the player who must act in `game` would lose by this `choice`.

        The game is not changed.

        The choice is a play, or an action such as `Action.DOUBLE`. To roll is to choose not to double. The loss is 0
        for the best choice, and for an action that is not allowed or has no alternative. Raises IllegalPlayError for a
        play that is not legal.

        >>> game = nardy.Game(dice="31")
        >>> dice = game.roll()
        >>> nardy.Engine().loss(game, game.situation.parse_play("24/20")) > 0.2
        True
        """
        situation = checks.instance("the game", game, Game).situation
        if isinstance(choice, Play):
            gap = gaps.play_gap(self.hint(situation, plies, level=level, top=1, plays=[choice]), choice)
        else:
            action = checks.instance("the choice", choice, Action)
            gap = gaps.action_gap(game, action, lambda before: self.cube(before, plies, level=level))
        return gap.loss if gap else 0.0

    def score_table(
        self, situation: SituationLike, most_away: int = 5, plies: int | None = None, *, level: str | None = None
    ) -> Columns:
        """Returns the best play for money and at each score up to `most_away`. Without dice it gives the cube action.

        The answer is a dict of NumPy columns with a row for each score. They are `away` and `opponent_away`, which are
        both 0 for money, `crawford`, and the answers of `hint_many` or `cube_many`.
        """
        return study.score_table(self._core, as_situation(situation), most_away, depth_for_core(plies, level, usual=2))

    def temperature_map(
        self, situation: SituationLike, plies: int | None = None, *, level: str | None = None, cubeful: bool = True
    ) -> TemperatureMap:
        """Returns the best play of each of the 21 rolls and its equity, whatever dice the situation has.

        Raises NardyError if the game is over.
        """
        cubeful = checks.flag("cubeful", cubeful)
        return study.temperature_map(
            self._core, as_situation(situation), Depth.asked(plies, level, usual=2), cubeful=cubeful
        )

    def score_values(self, situation: SituationLike) -> ScoreValues:
        """Returns both players' take points and gammon values, at the situation's score and cube."""
        found = valuer_of(as_situation(situation), self._spec.table).score_values()
        return ScoreValues(
            dead_take_points=found.dead_take_points,
            live_take_points=found.live_take_points,
            gammon_values=found.gammon_values,
            backgammon_values=found.backgammon_values,
            doubled_gammon_values=found.doubled_gammon_values,
        )

    def evaluate_many(
        self,
        situations: Iterable[SituationLike] | ArrayLike,
        plies: int | None = None,
        *,
        level: str | None = None,
        rules: Rules = STANDARD,
        progress: Progress | None = None,
        **conditions: Unpack[RowConditions],
    ) -> Columns:
        """Evaluates many situations, and returns a dict of NumPy columns that `pandas.DataFrame` takes as it is.

        `situations` is a sequence or a Series of ids, situations and positions, or an array of the shape (N, 2, 25).
        `rules` supplies what ids, positions and boards leave open. The `conditions` give cubes and scores as arrays,
        and `RowConditions` lists them. `progress` is called with the number of rows that are done, and of all rows.
        The depth is 0-ply by default.

        The columns are the five chances, `cubeless_equity` and `equity`. `row` is the place in the input. A bad row
        raises nothing: it has its cause in `error` and `reason`, which are otherwise empty. At a level there is also a
        column `level`, which is empty in a row that the level did not reach.

        >>> columns = nardy.Engine().evaluate_many(["4HPwATDgc/ABMA", "XGID=hello"])
        >>> columns["win"].round(1).tolist(), columns["reason"].tolist()
        ([0.5, nan], ['', 'bad_input'])
        """
        rows = read_rows(situations, rules, conditions)
        with counting(progress, len(rows)) as count:
            return self._core.evaluate_many(rows, depth_for_core(plies, level, usual=0), count)

    def hint_many(
        self,
        situations: Iterable[SituationLike] | ArrayLike,
        plies: int | None = None,
        top: int | None = 1,
        dice: Iterable[Any] | None = None,
        *,
        level: str | None = None,
        cubeful: bool = True,
        rules: Rules = STANDARD,
        progress: Progress | None = None,
        **conditions: Unpack[RowConditions],
    ) -> Columns:
        """Finds the `top` plays of many situations, and returns a dict of NumPy columns with a row for each play.

        `dice` is one roll for all, or one for each situation, where a blank leaves the situation its own. The other
        arguments and the first columns are those of `evaluate_many`. The further columns are `rank`, which counts from
        1, `play` in standard notation, its `result` as a position ID, `plies`, and the situation's `warning`.
        A blocked roll has one row, whose `play` is empty.

        >>> nardy.Engine().hint_many(["4HPwATDgc/ABMA"] * 2, dice=["31", "42"])["play"].tolist()
        ['8/5 6/5', '8/4 6/4']
        """
        top = _checked_count("top", top) or EVERY_PLAY
        rows = read_rows(situations, rules, conditions, dice)
        with counting(progress, len(rows)) as count:
            return self._core.hint_many(
                rows, depth_for_core(plies, level, usual=2), checks.flag("cubeful", cubeful), top, count
            )

    def cube_many(
        self,
        situations: Iterable[SituationLike] | ArrayLike,
        plies: int | None = None,
        *,
        level: str | None = None,
        rules: Rules = STANDARD,
        progress: Progress | None = None,
        **conditions: Unpack[RowConditions],
    ) -> Columns:
        """Finds the cube action of many situations, and returns a dict of NumPy columns with a row for each.

        The arguments and the first columns are those of `evaluate_many`. The further columns are `no_double`,
        `double_take`, `double_pass`, `action`, and the situation's `warning`.

        >>> nardy.Engine().cube_many(["4HPwATDgc/ABMA"])["action"].tolist()
        ['no double']
        """
        rows = read_rows(situations, rules, conditions)
        with counting(progress, len(rows)) as count:
            return self._core.cube_many(rows, depth_for_core(plies, level, usual=2), count)

    def self_play(
        self,
        games: int,
        seed: int | None = None,
        *,
        start: SituationLike | None = None,
        match_length: int = 0,
        cubeful: bool = False,
        plies: int | None = None,
        level: str | None = None,
        rules: Rules = STANDARD,
        progress: Progress | None = None,
    ) -> SelfPlay:
        """Plays whole games against itself, and returns them as arrays.

        They begin with the opening throw, or from `start`, whose dice are then the first roll. `rules` supplies what
        `start` leaves open. With a `match_length` it plays that many whole matches, not single games. Without `cubeful`
        nobody doubles, and the Jacoby rule is off. Each game or match depends only on `seed` and its own number.
        `progress` is called with the number that are done, and of all. The depth is 0-ply by default.
        Raises NardyError if the game is already over in `start`.

        >>> len(nardy.Engine(network="fast").self_play(10, seed=1))
        10
        """
        # The engine decides for itself whether to double.
        first = None if start is None else replace(as_situation(start, rules), double_offered=False)
        return self_play.play_games(
            self._core,
            Terms.of(first, rules, match_length, cubeful=cubeful, plays_on=match_length != 0),
            games=checks.whole_number("games", games, 0, self_play.MOST_GAMES),
            depth=depth_for_core(plies, level, usual=0),
            seed=checks.seed(seed),
            progress=progress,
        )

    def rollout(
        self,
        situation: SituationLike,
        trials: int | None = None,
        *,
        progress: Callable[[RolloutResult], object] | None = None,
        **options: Unpack[RolloutOptions],
    ) -> RolloutResult:
        """Plays the situation out many times, and returns the mean result. If it has dice, their best play comes first.

        There are 1,296 trials, unless `trials`, `seconds` or `target_error` says when to stop. `RolloutOptions` lists
        the options. `progress` is called with the result so far, several times a second.

        Raises NardyError if no game can end from here, or if the checkpoint or the cluster fails. If there is a result
        by then, the error has it in `fields["result"]`.

        >>> result = nardy.Engine().rollout(nardy.Position.start(), 72, seed=1)
        >>> result.trials, result.interval[0] < result.equity < result.interval[1]
        (72, True)
        """
        question = questions.of_position(as_situation(situation))
        return cast("RolloutResult", self._roll_out(question, trials, options, progress))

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
    ) -> ResultList[PlayRollout]:
        """Rolls out several plays with the same dice, and returns their results with the best first.

        The plays are the `top` ones of a 2-ply hint, or else those that `plays` names. `dice` replaces the situation's
        own. With `drop_beaten`, a play that is clearly worse than another gets no more trials. The other arguments and
        the errors are those of `rollout`. It also raises NardyError if there are no dice, or a named play is not legal.

        >>> best, second = nardy.Engine().rollout_plays(nardy.Position.start(), 2, dice="31", trials=72, seed=1)
        >>> print(best.play, second.difference < 0)
        8/5 6/5 True
        """
        question = questions.of_plays(as_situation(situation).with_dice(dice), top, plays, drop_beaten=drop_beaten)
        return cast("ResultList[PlayRollout]", self._roll_out(question, trials, options, progress))

    def rollout_cube(
        self,
        situation: SituationLike,
        trials: int | None = None,
        *,
        progress: Callable[[CubeRollout], object] | None = None,
        **options: Unpack[RolloutOptions],
    ) -> CubeRollout:
        """Rolls out no double against double/take with the same dice, and returns both equities and the action.

        The arguments and the errors are those of `rollout`. It also raises IllegalActionError if the player on roll may
        not double.
        """
        return cast(
            "CubeRollout", self._roll_out(questions.of_cube(as_situation(situation)), trials, options, progress)
        )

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
        """Carries on the checkpoint at `path` with its own options, and returns what its kind of rollout returns.

        It goes on to `trials` in all, or until `seconds` or `target_error` stops it. `plays` and a larger `top` add
        plays, which catch up on the same dice. So does a dropped play that is named again.

        Raises NardyError if the file is no checkpoint, or if an option contradicts it. One that was begun by a release
        which plays differently takes no more trials: the error then has the reason "other_play", and the saved result
        in `fields["result"]`.
        """
        stored = checkpoint.load(as_path(path))
        question = saved.question_to_extend(stored, top, plays, drop_beaten)
        options = saved.options_to_extend(stored, options)
        # With nothing to say when to stop, new plays catch up with the others and no trial is added.
        has_goal = trials is not None or options["seconds"] or options["target_error"]
        spec = replace(self._spec, table=self._spec.table or stored.state.job.spec.table)
        return questions.roll_out(spec, question, checked_trials(trials, options) if has_goal else 0, options, progress)

    def rollout_many(
        self,
        situations: Iterable[SituationLike | ListedId | tuple[SituationLike, str]] | PathLike,
        trials: int | None = None,
        *,
        top: int = 5,
        cube: bool = False,
        drop_beaten: bool = True,
        rules: Rules = STANDARD,
        progress: Callable[[BatchRow], object] | None = None,
        **options: Unpack[RolloutOptions],
    ) -> Iterator[BatchRow]:
        """Rolls out each of many situations, or each id in a text or CSV file. Yields a row for each as it is done.

        A situation with dice has its `top` plays compared. One without gets its equity or, with `cube`, its cube
        action. A row can ask its own question, in a column `ask`, or as the second of a pair: "cube", "equity",
        "top 3", or plays with semicolons between them.

        `rules` supplies what ids and positions leave open. `checkpoint` is here a folder, which gets a file for
        each situation. `progress` is called with a row whose result is the one so far. On a cluster or a GPU several
        situations run at once, so it may then be called from several threads.

        A bad situation gives a row with an error, and the rest go on. Raises NardyError if the file is no list of ids,
        or if the cluster is lost.

        >>> [row.error is None for row in nardy.Engine().rollout_many(["4HPwATDgc/ABMA", "hello"], trials=36)]
        [True, False]
        """
        checks.callback("progress", progress)
        options = rollout_options(**options)
        return batch.Batch(
            spec=replace(self._spec, device=options["device"]) if options["device"] else self._spec,
            trials=checked_trials(trials, options),
            options=options,
            top=questions.checked_top(top),
            cube=checks.flag("cube", cube),
            drop_beaten=checks.flag("drop_beaten", drop_beaten),
            rules=checked_rules(rules),
            progress=progress,
        ).rows(batch.items_of(situations))

    def make_book(
        self,
        path: PathLike,
        *,
        opening_error: float = 0.003,
        reply_error: float = 0.006,
        progress: Progress | None = None,
        cancel: Event | None = None,
    ) -> OpeningBook:
        """Rolls out an opening book into the file at `path`, or carries on the one that is there. Returns the book.

        Each opening play is rolled out until its standard error is `opening_error`, and each reply until it is
        `reply_error`. That takes hours of a core's time. `progress` is called with the number of entries that are done
        and of all entries, first for the openings and then for the replies. If `cancel` is set, the book so far is
        returned. Raises NardyError if the file is no book, or was begun with other errors or by other play.
        """
        checks.callback("progress", progress)
        maker = BookMaker(
            replace(self._spec, device="cpu", table=None),
            as_path(path),
            checks.positive_number("opening_error", opening_error),
            checks.positive_number("reply_error", reply_error),
            progress,
            rollout_options(cancel=cancel)["cancel"],
        )
        maker.make()
        return opening_book(path)

    def analyse(
        self,
        match: Match | Game | MatchAnalysis,
        plies: int | None = None,
        *,
        level: str | None = None,
        progress: Progress | None = None,
        rollout_over: float | None = None,
        trials: int | None = None,
        seconds: float | None = None,
        seed: int | None = None,
        checkpoint: PathLike | None = None,
        cancel: Event | None = None,
        force: bool = False,
    ) -> MatchAnalysis:
        """Judges every decision and roll of a match or a lone game, and returns the analysis.

        With `rollout_over`, each mistake that loses more than that is then rolled out, the worst first. If `match` is
        already an analysis, it is only rolled out. One rollout ends when its mark is clear, or after `trials`, which is
        5,184 by default. All of them end after `seconds`, or when `cancel` is set, and a RolloutWarning then counts the
        mistakes that are left. `seed`, `checkpoint` and `force` are as in `RolloutOptions`, but the checkpoint is a
        folder. `progress` is called with the number of turns that are done and of all turns, and then with the same for
        the rollouts.

        If a rollout fails, the NardyError has the analysis so far in `fields["result"]`.

        >>> analysis = nardy.Engine().analyse(nardy.read_match("final.mat"), plies=0)
        >>> analysis.mistakes[0].mark
        'very bad'
        """
        checks.callback("progress", progress)
        depth = Depth.asked(plies, level, usual=2)
        options = RolloutOptions(seconds=seconds, seed=seed, checkpoint=checkpoint, cancel=cancel, force=force)
        budget = deepen.Budget.of(rollout_over, trials, options)
        if not isinstance(match, MatchAnalysis):
            match = searching.analyse(self._spec, as_match(match), depth, progress)
        return deepen.deepen(self._spec, match, budget, progress) if budget else match

    def _roll_out(
        self,
        question: questions.Question,
        trials: int | None,
        options: RolloutOptions,
        progress: Callable[[Any], object] | None,
    ) -> AnyRollout:
        options = rollout_options(**options)
        return questions.roll_out(self._spec, question, checked_trials(trials, options), options, progress)

    def _fields(self) -> dict[str, Any]:
        fields = {"threads": self._asked_threads, "network": self._spec.network, "match_equities": self._spec.table}
        return fields if self.device == "cpu" else {**fields, "device": self.device}

    def __repr__(self) -> str:
        device = "" if self.device == "cpu" else f" device={self.device}"
        return f"<Engine network={self.network_id} kernel={self.kernel} threads={self.threads}{device}>"
