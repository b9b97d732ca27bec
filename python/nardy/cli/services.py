"""The commands that run until they are stopped: `nardy serve`, `nardy bot` and `nardy train`."""

import ipaddress
import os
import secrets
import socket
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nardy import (
    MOST_PLIES,
    Bot,
    Engine,
    Level,
    NardyError,
)
from nardy._support import checks
from nardy._support.files import has_content
from nardy._support.locks import sole_writer
from nardy._support.machine import usable_cores
from nardy._support.writing import make_folder
from nardy.cli import common, speech
from nardy.cli.overwriting import ForceOption, Output, check_outputs
from nardy.external import ExternalPlayer
from nardy.server.limits import Limits

if TYPE_CHECKING:
    from nardy.server.folder import ServerFolder

HostOption = Annotated[str, typer.Option(help="The address to listen on.")]
PortOption = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 picks a free one.")]
NoTokenOption = Annotated[
    bool, typer.Option("--no-token", help="Beyond loopback, serve anyone who can connect, with no token.")
]


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise NardyError(f"cannot listen on {host} port {port}: {error.strerror}") from error
    # Connections inherit it. Without it a reply in two parts waits 40 ms for the first to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def _address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def serve(
    host: HostOption = "127.0.0.1",
    port: PortOption = 8000,
    token: Annotated[str | None, typer.Option(envvar="NARDY_TOKEN", help="Require this bearer token.")] = None,
    no_token: NoTokenOption = False,
    max_body: Annotated[int, typer.Option(min=1, help="The largest request, in bytes.")] = Limits.max_body,
    max_plies: Annotated[
        int, typer.Option(min=0, max=MOST_PLIES, help="The deepest search. The rollout levels need 3.")
    ] = Limits.max_plies,
    max_trials: Annotated[int, typer.Option(min=1, help="The most trials of a rollout.")] = Limits.max_trials,
    max_seconds: Annotated[
        int, typer.Option(min=1, help="The longest that a rollout or an analysis runs.")
    ] = Limits.max_seconds,
    max_jobs: Annotated[int, typer.Option(min=1, help="The most rollouts running or queued.")] = Limits.max_jobs,
    max_searches: Annotated[
        int, typer.Option(min=1, help="The most deep searches and analyses that a worker has in hand.")
    ] = Limits.max_searches,
    keep_seconds: Annotated[
        int, typer.Option(min=1, help="How long a finished rollout is kept.")
    ] = Limits.keep_seconds,
    workers: Annotated[int, typer.Option(min=1, max=256, help="How many processes answer requests.")] = 1,
    folder: Annotated[
        Path | None,
        typer.Option(help="Where rollouts and the key to verifiable dice are kept. By default, in your user's data."),
    ] = None,
    access_log: Annotated[bool, typer.Option("--access-log", help="Print a line of JSON for each request.")] = False,
    grace_seconds: Annotated[
        int, typer.Option(min=1, help="How long the requests in hand may take once the server is told to stop.")
    ] = 8,
    threads: Annotated[int | None, typer.Option(help="For rollouts. By default, every core but one.")] = None,
    device: common.DeviceOption = common.Device.CPU,
    network: common.NetworkOption = None,
    met: common.TableOption = None,
    rules: Annotated[
        common.Preset | None, typer.Option(help="The rules for requests that name none, and the page's first choice.")
    ] = None,
    start_position: common.StartOption = None,
    lang: speech.LanguageOption = None,
    cors: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="Let pages from this origin call the API; may be repeated."),
    ] = None,
) -> None:
    """Serve the HTTP API, and a page to play, review and study on."""
    # Typer takes an empty variable for one that is not set, and a script that meant to set a token would never know.
    if (os.environ.get("NARDY_TOKEN") if token is None else token.strip()) == "" and not no_token:
        raise NardyError("the token in --token or NARDY_TOKEN is empty: give one, leave it out, or give --no-token")
    if token and no_token:
        raise NardyError("--no-token cannot go with a token in --token or NARDY_TOKEN")
    with checks.needs_extra("server"):
        from nardy.server.app import create_app
        from nardy.server.workers import serve_alone, serve_in_workers

    engine = common.make_engine(threads if threads is not None else max(1, usable_cores() - 1), network, met, device)
    limits = Limits(max_body, max_plies, max_trials, max_seconds, max_jobs, max_searches, keep_seconds)
    with _listen(host, port) as listener:
        is_local = _is_loopback(listener)
        made = None if token or no_token or is_local else secrets.token_urlsafe(24)
        start = common.chosen_rules(rules, start_position).start
        make_app = partial(
            create_app,
            engine,
            limits,
            token=token or made,
            origins=cors or (),
            loopback_name=host if is_local else None,
            preset=rules,
            start=start,
            folder=_server_folder(folder, port),
            access_log=access_log,
        )
        app = make_app()  # Bad options are refused here, and not by each worker.
        print(f"Listening on http://{_address(listener)}", flush=True)
        if made:
            print(f"Token: {made}", flush=True)
        if workers == 1:
            serve_alone(app, listener, grace_seconds)
        else:
            serve_in_workers(make_app, listener, workers, grace_seconds)


def _server_folder(chosen: Path | None, port: int) -> "ServerFolder":
    """By default each port has its own, so that two servers do not run each other's rollouts."""
    from platformdirs import user_data_path

    from nardy.server.folder import ServerFolder

    if chosen is not None:
        return ServerFolder(chosen)
    if port:  # Nobody could find a server on a chance port again after a restart.
        try:
            return ServerFolder(user_data_path("nardy", appauthor=False) / f"port-{port}")
        except NardyError as error:
            speech.warn_of([f"{error}; without --folder, nothing will outlast this server"])
    return ServerFolder.temporary()


def bot(
    port: PortOption = 8001,
    host: HostOption = "127.0.0.1",
    plies: common.PliesOption = None,
    level: Annotated[Level, typer.Option(help="Its strength, in place of --plies.")] = Level.WORLD_CLASS,
    jacoby: Annotated[bool, typer.Option(help="Whether money games have the Jacoby rule.")] = True,
    beavers: Annotated[bool, typer.Option(help="Whether money games allow beavers.")] = True,
    rules: common.RulesOption = common.Preset.STANDARD,
    no_token: NoTokenOption = False,
    threads: common.ThreadsOption = None,
    network: common.NetworkOption = None,
    met: common.TableOption = None,
    lang: speech.LanguageOption = None,
) -> None:
    """Be an external player for GNU Backgammon."""
    player = Bot(level, common.make_engine(threads, network, met), plies=plies)
    with _listen(host, port) as listener:
        if not (no_token or _is_loopback(listener)):
            raise NardyError("this protocol has no token, so listening beyond loopback needs --no-token")
        print(f"Listening. In GNU Backgammon: set player 0 external {_address(listener)}", flush=True)
        ExternalPlayer(
            listener, player, common.chosen_rules(rules, None, jacoby=jacoby, beavers=beavers), speech.complain
        ).serve_forever()


def train(
    folder: Annotated[Path, typer.Argument(help="Where the checkpoint and the networks are kept.")] = Path("training"),
    rounds: Annotated[int, typer.Option(help="How many rounds in all, with those already done.")] = 2650,
    seed: int = 1,
    device: Annotated[common.Device, typer.Option(help="Where to train; cuda is an NVIDIA GPU.")] = common.Device.CPU,
    network: Annotated[
        str | None, typer.Option(help="The network whose judge teaches, or whose cube is trained. By default, strong.")
    ] = None,
    from_zero: Annotated[
        bool, typer.Option("--from-zero", help="First train a judge of your own. On a GPU this is the default.")
    ] = False,
    cube: Annotated[bool, typer.Option("--cube", help="Train only the cube for match scores.")] = False,
    lang: speech.LanguageOption = None,
    force: ForceOption = False,
) -> None:
    """Train networks by self-play. It resumes from the folder's checkpoint."""
    rounds = checks.whole_number("rounds", rounds, 1, 10**9)
    seed = checks.whole_number("seed", seed, 0, 2**32 - 1)
    if from_zero and (cube or network is not None):
        raise NardyError("--from-zero trains new networks, so it cannot go with --network or --cube")
    if cube and device != "cpu":
        raise NardyError("the cube is trained on the CPU, so --cube does not go with --device cuda")
    cube_for = (network or "strong") if cube else None
    if network is not None:
        Engine(network=network)  # A bad network is refused before the folder is made.
    with checks.needs_extra("train" if device == "cpu" else "gpu"):
        from nardy.training.trainer import CHECKPOINT_NAME, ROUNDS_PER_SAVE, Trainer

    make_folder(folder)
    with sole_writer(folder / CHECKPOINT_NAME):
        trainer = Trainer(folder, seed, device.value, cube_for, network=None if cube else network, from_zero=from_zero)
        # The networks beside a checkpoint are its own, and the checkpoint goes on to better ones.
        lost = None if has_content(folder / CHECKPOINT_NAME) else "a network that has no checkpoint beside it"
        check_outputs([Output("training", path, lambda _: lost) for path in trainer.network_paths], force=force)
        with common.progress_bar("Training") as progress:
            for report in trainer.train(rounds):
                progress(report.round, rounds)
                if report.round % ROUNDS_PER_SAVE == 0 or report.round == rounds:
                    print(f"round {report.round}: {_losses(report.losses)}", flush=True)
        for path in trainer.save_networks():
            print(f"The network is {path}")


def _losses(losses: dict[str, float]) -> str:
    return ", ".join(f"{name}'s loss {loss:.5f}" for name, loss in losses.items())
