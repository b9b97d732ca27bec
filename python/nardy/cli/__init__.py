"""The `nardy` command."""

import io
import os
import re
import sys
import warnings
from typing import Annotated, TextIO

import typer

from nardy import NardyError, RecordWarning, __version__
from nardy._support.file_names import cause_of
from nardy.cli import (
    analyse,
    book,
    contests,
    convert,
    hint,
    rollout,
    services,
    show,
    speech,
    terminal_game,
    verify,
    windows,
)
from nardy.cli.speech import complain

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"nardy {__version__}")
        raise typer.Exit


@app.callback()
def _nardy(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A fast backgammon engine: rollouts, hints, match analysis and play."""


for _command in (
    rollout.rollout, hint.hint, show.show, book.book, analyse.analyse, convert.convert, verify.verify,
    terminal_game.play, contests.selfplay, contests.duel, services.serve, services.bot, services.train,
):  # fmt: skip
    app.command()(_command)
app.command("analyze", hidden=True)(analyse.analyse)


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        arguments = windows.expanded(sys.argv[1:])
        windows.heed_ctrl_break()
        _use_utf8(sys.stdin)
    _use_utf8(sys.stdout)
    _use_utf8(sys.stderr)
    speech.choose(None)
    # Without its prefix an XGID would look like an option.
    prefixed = [f"XGID={word}" if re.match(r"-[-A-Za-z]{20,30}:", word) else word for word in arguments]
    with warnings.catch_warnings():
        warnings.simplefilter("always", RecordWarning)
        warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
        try:
            try:
                app(prefixed, prog_name="nardy")
            finally:
                sys.stdout.flush()
        except NardyError as error:
            complain(str(error))
        except MemoryError:
            complain("there is not enough memory; fewer --threads need less")
        except OSError as error:
            _complain_of_system(error)
        sys.exit(2)


def _use_utf8(stream: TextIO) -> None:
    """A file or a pipe would get the system's code page, which may lack the letters of a player's name."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def _complain_of_system(error: OSError) -> None:
    if error.filename is not None:
        complain(f"cannot use {os.fsdecode(error.filename)}: {cause_of(error)}")
        return
    # Files and sockets have errors of their own, so this one is about the standard output.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Otherwise Python would try again on exit.
    if windows.is_closed_pipe(error):
        sys.exit(1)  # Typer ends in the same quiet way where it recognises this.
    complain(f"cannot write the output: {error.strerror}")
