"""An external player for GNU Backgammon, which connects and sends a line for each decision."""

import contextlib
import socket
import threading
from collections.abc import Callable
from dataclasses import dataclass

from nardy.engine import Engine
from nardy.errors import NardyError
from nardy.formats import fibs
from nardy.formats.notation import WrittenPlay
from nardy.rules import Rules

LONGEST_LINE = 4096
MOST_CLIENTS = 64


@dataclass(frozen=True)
class Bot:
    engine: Engine
    plies: int
    rules: Rules

    def reply(self, line: str) -> str:
        """Raises NardyError for a malformed line."""
        situation = fibs.parse(line, self.rules)
        if fibs.awaits_answer(line):
            return "drop" if self.engine.cube(situation, self.plies).action.answer == "pass" else "take"
        if situation.dice is None:
            return "double" if self.engine.cube(situation, self.plies).action.doubles else "roll"
        play = self.engine.best_play(situation, plies=self.plies, cubeful=True)
        if play is not None and play.result.is_over:
            # GNU Backgammon wants both dice played even by the last checker, when they can be.
            endings = (other for other in situation.position.legal_plays(situation.dice) if other.result.is_over)
            play = max(endings, key=lambda ending: len(ending.steps))
        return str(WrittenPlay(play.steps)) if play else ""


class BotServer:
    def __init__(self, bot: Bot, log: Callable[[str], None]) -> None:
        self._bot, self._log = bot, log
        self._seats = threading.BoundedSemaphore(MOST_CLIENTS)

    def serve(self, listener: socket.socket) -> None:
        """Gives each client a thread, until interrupted."""
        listener.settimeout(0.2)  # on Windows, Ctrl-C does not interrupt accept()
        while True:
            try:
                connection = listener.accept()[0]
            except (TimeoutError, ConnectionError):
                continue
            if self._seats.acquire(blocking=False):
                threading.Thread(target=self._converse, args=(connection,), daemon=True).start()
            else:
                connection.close()

    def _converse(self, connection: socket.socket) -> None:
        try:
            with contextlib.suppress(OSError), connection, connection.makefile("rb") as incoming:
                while line := incoming.readline(LONGEST_LINE):
                    tail = line
                    while tail and not tail.endswith(b"\n"):  # the rest of an overlong line is dropped
                        tail = incoming.readline(LONGEST_LINE)
                    # Each line is followed by a NUL, which arrives in front of the next.
                    if text := line.replace(b"\0", b"").decode(errors="replace").strip():
                        connection.sendall(f"{self._reply(text)}\n".encode())
        finally:
            self._seats.release()

    def _reply(self, line: str) -> str:
        try:
            return self._bot.reply(line)
        except NardyError as error:
            self._log(str(error))
            return ""  # any other text could crash GNU Backgammon
