"""`nardy rollout`."""

import logging
import math
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Annotated, Any

import typer

from nardy._support import checks
from nardy._support.files import check_folder_of, write_atomically
from nardy.board.rules import PRESETS
from nardy.cli import common, rollout_output, tables
from nardy.cli.common import option
from nardy.engine import searcher_of
from nardy.errors import NardyError
from nardy.reports import documents
from nardy.rollouts import batch
from nardy.rollouts.options import Plan, RolloutOptions
from nardy.rollouts.questions import Question, roll_out
from nardy.rollouts.ranges import LOST
from nardy.rollouts.results import AnyRollout, BatchRow

_WHAT, _STOP, _HOW, _OUT = "What to roll out", "When to stop", "How trials are played", "Output"


def rollout(
    id_words: common.IdArgument = None,
    dice: common.DiceOption = None,
    cube: Annotated[bool, option(_WHAT, "Roll out no double against double/take.", "--cube")] = False,
    top: Annotated[int, option(_WHAT, "With dice: how many of the best plays to compare.")] = 5,
    play: Annotated[list[str] | None, option(_WHAT, "With dice: a play to compare. Repeat it for each.")] = None,
    source: Annotated[Path | None, option(_WHAT, "Every id in a text or CSV file.", "--from")] = None,
    trials: Annotated[int | None, option(_STOP, "1,296 unless another option says when to stop.")] = None,
    seconds: Annotated[float | None, option(_STOP, "Stop after this long.")] = None,
    target_error: Annotated[float | None, option(_STOP, "Stop at this standard error.")] = None,
    drop_beaten: Annotated[bool, option(_STOP, "Give clearly beaten plays no more trials.")] = True,
    seed: Annotated[int | None, option(_HOW, "By default the checkpoint's, or a random one.")] = None,
    plies: Annotated[int, option(_HOW, "The depth of checker play.")] = 0,
    cube_plies: Annotated[int | None, option(_HOW, "The depth of cube play; by default --plies.")] = None,
    cubeless: Annotated[bool, option(_HOW, "Play without the cube.", "--cubeless")] = False,
    variance_reduction: Annotated[bool, option(_HOW, "Subtract each roll's luck.")] = True,
    stop_at_database: Annotated[bool, option(_HOW, "Score bear-offs from the databases.")] = True,
    truncate: Annotated[int | None, option(_HOW, "Score trials with the evaluator after this many turns.")] = None,
    opening: Annotated[bool, option(_HOW, "Treat the first turn as a game's first.", "--opening")] = False,
    checkpoint: Annotated[Path | None, option(_OUT, "Save here, and resume from here. With --from, a folder.")] = None,
    plot: Annotated[Path | None, option(_OUT, "Draw how the equities converge, as SVG.")] = None,
    as_json: Annotated[
        bool, option(_OUT, "Print JSON; with --from, JSON Lines, which is its default.", "--json")
    ] = False,
    as_csv: Annotated[bool, option(_OUT, "Print CSV.", "--csv")] = False,
    scheduler: Annotated[str | None, typer.Option(help="Run the trials on the Dask cluster at this address.")] = None,
    rules: common.RulesOption = common.Preset.STANDARD,
    threads: common.ThreadsOption = None,
    device: common.DeviceOption = common.Device.CPU,
    network: common.NetworkOption = None,
    met: common.TableOption = None,
) -> None:
    """Roll out a position. With dice, compare its best plays."""
    common.one_format(json=as_json, csv=as_csv)
    if source and (id_words or dice or play or plot):
        raise NardyError("--from has its own positions, so it cannot go with an ID, --dice, --play or --plot")
    read = [common.position_file(id_words), source, network, met]
    common.check_apart({"--checkpoint": checkpoint, "--plot": plot}, read)
    situation = common.read_situation(id_words, dice, rules)
    # With a cluster, only its workers need a GPU.
    engine = common.make_engine(threads, network, met, common.Device.CPU if scheduler else device)
    searcher = replace(searcher_of(engine), device=device.value)
    if play and (cube or not situation.dice):
        raise NardyError("--play needs dice, and cannot go with --cube")
    if plot:
        check_folder_of(plot)
    cancel = Event()
    options = RolloutOptions(
        seed=seed, plies=plies, cube_plies=cube_plies, cubeful=not cubeless, variance_reduction=variance_reduction,
        stop_at_database=stop_at_database, truncate=truncate, opening=opening, seconds=seconds,
        target_error=target_error, checkpoint=checkpoint, cancel=cancel,
    )  # fmt: skip
    plan, question = Plan.of(trials, options), Question(cube, top, play, drop_beaten)

    with ExitStack() as stack:
        if scheduler:
            plan = replace(plan, executor=stack.enter_context(_dask_client(scheduler)))
        stack.enter_context(common.ctrl_c_sets(cancel))
        if source:
            rows = batch.roll_out_many(searcher, source, question, plan, PRESETS[rules])
            failed = _print_rows(rows, source, as_csv=as_csv)
            raise typer.Exit(common.INTERRUPTED if cancel.is_set() else 2 if failed else 0)
        if not (as_json or as_csv):
            print(f"{situation}\n{situation.xgid}\n", flush=True)
        failure = None
        try:
            with rollout_output.Monitor(plan) as monitor:
                result = roll_out(searcher, situation, question, plan, monitor)
        except NardyError as error:
            if error.reason != LOST:
                raise
            result, failure = error.fields["result"], error

        if as_json:
            common.print_json(documents.rollout(situation, result))
        elif as_csv:
            rollout_output.print_csv_heading()
            rollout_output.print_row(BatchRow(1, situation.xgid, situation, result), as_csv=True)
        else:
            common.console().print(tables.rollout_table(result))
            print(_footnote(result, plan, monitor.seconds), flush=True)
    if plot:
        write_atomically(plot, monitor.convergence.svg(situation.xgid).encode())
    if failure:
        raise failure
    if cancel.is_set():
        raise typer.Exit(common.INTERRUPTED)


def _footnote(result: AnyRollout, plan: Plan, seconds: float) -> str:
    leader, settings = tables.leader(result), plan.settings
    method = [
        f"{settings.plies}-ply",
        f"cubeful with {settings.cube_plies}-ply cube" if settings.cubeful else "cubeless",
        "variance reduction" if settings.variance_reduction else "",
        f"truncated after {settings.truncate} turns" if settings.truncate else "",
    ]
    counts = f"{leader.trials:,} trials, seed {leader.seed} ({leader.status}, {seconds:.1f} s)"
    meaning = "± is a 95% interval" if math.isfinite(leader.standard_error) else "That is too few for an interval"
    return f"\n{counts}. {meaning}.\n{', '.join(filter(None, method))}."


def _print_rows(rows: Iterable[BatchRow], source: Path, *, as_csv: bool) -> bool:
    """Returns whether any row failed."""
    failed = False
    if as_csv:
        rollout_output.print_csv_heading()
    for row in rows:
        rollout_output.print_row(row, as_csv=as_csv)
        if row.error and not row.result:  # one with both is followed by the error itself
            failed = True
            common.complain(f"{source}, line {row.line}: {row.error}")
    return failed


def _dask_client(address: str) -> Any:
    with checks.needs_extra("dask"):
        from distributed import Client
    for name in ("distributed.client", "tornado.application"):  # our own error says when the scheduler is lost
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NardyError(f"cannot reach a Dask scheduler at {address}: {error}") from error
