"""`nardy rollout`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, cast

import typer

from nardy._support.files import has_content, is_folder
from nardy.board.rules import conflict_of
from nardy.board.situation import with_dice
from nardy.cli import common
from nardy.cli.common import option
from nardy.cli.overwriting import UNLESS_PICTURE, ForceOption, Output, check_outputs, unless_checkpoint
from nardy.cli.rollout_run import Run
from nardy.errors import NardyError
from nardy.rollouts import checkpoint as checkpoints
from nardy.rollouts.options import Plan, RolloutOptions
from nardy.rollouts.questions import DEFAULT_TOP, Asking
from nardy.rollouts.saved import Extension

_WHAT, _STOP, _HOW, _OUT = "What to roll out", "When to stop", "How trials are played", "Output"


def rollout(
    id_words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID]",
            help="An id, a file of one position, a checkpoint, or a folder of checkpoints. By default, the start.",
            show_default=False,
        ),
    ] = None,
    dice: common.DiceOption = None,
    cube: Annotated[bool, option(_WHAT, "Roll out no double against double/take.", "--cube")] = False,
    top: Annotated[int | None, option(_WHAT, "With dice: how many of the best plays to compare; 5 by default.")] = None,
    play: Annotated[list[str] | None, option(_WHAT, "With dice: a play to compare. Repeat it for each.")] = None,
    source: Annotated[Path | None, option(_WHAT, "Every id in a text or CSV file.", "--from")] = None,
    trials: Annotated[int | None, option(_STOP, "1,296 unless another option says when to stop.")] = None,
    seconds: Annotated[float | None, option(_STOP, "Stop after this long.")] = None,
    target_error: Annotated[float | None, option(_STOP, "Stop at this standard error.")] = None,
    drop_beaten: Annotated[
        bool | None, option(_STOP, "Give clearly beaten plays no more trials; on by default.")
    ] = None,
    seed: Annotated[int | None, option(_HOW, "By default the checkpoint's, or a random one.")] = None,
    plies: Annotated[int | None, option(_HOW, "The depth of checker play; 0 by default.")] = None,
    cube_plies: Annotated[int | None, option(_HOW, "The depth of cube play; by default --plies.")] = None,
    cubeless: Annotated[bool, option(_HOW, "Play without the cube.", "--cubeless")] = False,
    variance_reduction: Annotated[bool | None, option(_HOW, "Subtract each roll's luck; on by default.")] = None,
    stop_at_database: Annotated[bool | None, option(_HOW, "Score bear-offs from the databases; on by default.")] = None,
    truncate: Annotated[int | None, option(_HOW, "Score trials with the evaluator after this many turns.")] = None,
    opening: Annotated[bool, option(_HOW, "Treat the first turn as a game's first.", "--opening")] = False,
    checkpoint: Annotated[Path | None, option(_OUT, "Save here, and resume from here. With --from, a folder.")] = None,
    plot: Annotated[Path | None, option(_OUT, "Draw how the equities converge, as SVG.")] = None,
    as_json: Annotated[
        bool, option(_OUT, "Print JSON; with --from, JSON Lines, which is its default.", "--json")
    ] = False,
    as_csv: Annotated[bool, option(_OUT, "Print CSV.", "--csv")] = False,
    scheduler: Annotated[str | None, typer.Option(help="Run the trials on the Dask cluster at this address.")] = None,
    rules: common.OptionalRulesOption = None,
    threads: common.ThreadsOption = None,
    device: common.DeviceOption = common.Device.CPU,
    network: common.NetworkOption = None,
    met: common.TableOption = None,
    force: ForceOption = False,
) -> None:
    """Roll out a position. With dice, compare its best plays. Given a checkpoint, show it or carry it on."""
    common.one_format(json=as_json, csv=as_csv)
    saved = _saved_path(id_words)
    if source and (id_words or dice or play or plot):
        raise NardyError("--from has its own positions, so it cannot go with an ID, --dice, --play or --plot")
    outputs = [
        Output("--checkpoint", None if saved else checkpoint, unless_checkpoint, is_always_written=False),
        Output("--plot", plot, UNLESS_PICTURE),
    ]
    check_outputs(outputs, [common.position_file(id_words), source, network, met], force=force)
    given = {
        "seed": seed, "plies": plies, "cube_plies": cube_plies, "cubeful": False if cubeless else None,
        "variance_reduction": variance_reduction, "stop_at_database": stop_at_database, "truncate": truncate,
        "opening": opening or None, "seconds": seconds, "target_error": target_error, "checkpoint": checkpoint,
    }  # fmt: skip
    options = cast("RolloutOptions", {name: value for name, value in given.items() if value is not None})
    run = Run(threads, network, met, device, scheduler, plot, as_json, as_csv)

    if saved:
        extension = Extension(trials, top, play, drop_beaten, options)
        only_shows = extension.is_empty and not (dice or cube or rules or network or met or plot)
        if is_folder(saved) and not only_shows:
            raise NardyError(f"a folder is only shown. To carry it on, give its list: --from LIST --checkpoint {saved}")
        if is_folder(saved):
            run.show_folder(saved)
        elif only_shows:
            run.show(checkpoints.load(saved))
        else:
            _check_agrees(stored := checkpoints.load(saved), dice, rules, cube=cube)
            run.roll_out(*extension.of(stored, run.searcher(is_resuming=True)))
        return

    plan = replace(Plan.of(trials, options), force=force)
    asking = Asking(cube, DEFAULT_TOP if top is None else top, play, drop_beaten is not False)
    situation = common.read_situation(id_words, dice, rules or common.Preset.STANDARD)
    if play and (cube or not situation.dice):
        raise NardyError("--play needs dice, and cannot go with --cube")
    searcher = run.searcher(is_resuming=checkpoint is not None and (has_content(checkpoint) or is_folder(checkpoint)))
    if source:
        run.roll_out_list(searcher, source, asking, plan, situation.rules)
    else:
        run.roll_out(searcher, asking.about(situation), plan)


def _saved_path(words: list[str] | None) -> Path | None:
    """The checkpoint, or the folder of them, that the ID argument names."""
    if not words or len(words) > 1 or not words[0]:
        return None
    path = Path(words[0])
    return path if is_folder(path) or checkpoints.is_checkpoint(path) else None


def _check_agrees(stored: checkpoints.Checkpoint, dice: str | None, preset: str | None, *, cube: bool) -> None:
    job = stored.state.job
    if dice is not None and with_dice(job.situation, dice) != job.situation:
        raise stored.refusal(f"was not made with the dice {dice}")
    if preset and (conflict := conflict_of(job.situation.rules, preset)):
        raise stored.refusal(f"was made with other rules: it has {conflict}")
    if cube and job.kind != "cube":
        raise stored.refusal("is not a rollout of the cube action")
