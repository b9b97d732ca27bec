"""An external player for GNU Backgammon, which connects and sends a line for each decision."""

import contextlib
import socket
import socketserver
import threading
from collections.abc import Callable
from typing import Any

from nardy.board.rules import Rules
from nardy.bots import fibs
from nardy.bots.bot import Bot
from nardy.diagram.notation import WrittenPlay
from nardy.errors import NardyError
from nardy.games.moves import Action

__all__ = ["ExternalPlayer"]

LONGEST_LINE = 4096
MOST_CLIENTS = 64
_ANSWERS = {Action.PASS: "drop", Action.TAKE: "take", Action.BEAVER: "beaver"}


def reply(bot: Bot, line: str, rules: Rules) -> str:
    """Raises NardyError for a malformed line."""
    situation, awaits_answer = fibs.parse(line, rules)
    if awaits_answer:
        return _ANSWERS[bot.answer(situation)]
    if situation.dice is None:
        return "double" if bot.doubles(situation) else "roll"
    play = bot.play(situation)
    if play is not None and play.result.is_over:
        # GNU Backgammon wants both dice played even by the last checker, when they can be.
        endings = (other for other in situation.position.legal_plays(situation.dice) if other.result.is_over)
        play = max(endings, key=lambda ending: len(ending.steps))
    return str(WrittenPlay(play.steps)) if play else ""


class ExternalPlayer(socketserver.ThreadingTCPServer):
    """Lets GNU Backgammon play against `bot`, over a socket on which `listener` is listening. Call `serve_forever()`.

    The protocol does not send the rules, so they are `rules`. `log` is called with the cause for each line that cannot
    be read.
    """

    daemon_threads = True

    def __init__(self, listener: socket.socket, bot: Bot, rules: Rules, log: Callable[[str], None]) -> None:
        # TCPServer's own constructor would make another socket.
        socketserver.BaseServer.__init__(self, listener.getsockname(), _Conversation)
        self.socket = listener
        self._bot = bot
        self._rules = rules
        self._log = log
        self._seats = threading.BoundedSemaphore(MOST_CLIENTS)

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self._seats.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        try:
            with contextlib.suppress(OSError):
                super().finish_request(request, client_address)
        finally:
            self._seats.release()

    def _answer(self, line: str) -> str:
        try:
            return reply(self._bot, line, self._rules)
        except NardyError as error:
            self._log(str(error))
            return ""  # any other text could crash GNU Backgammon


class _Conversation(socketserver.StreamRequestHandler):
    server: ExternalPlayer

    def handle(self) -> None:
        while line := self.rfile.readline(LONGEST_LINE):
            tail = line
            while tail and not tail.endswith(b"\n"):  # the rest of an overlong line is dropped
                tail = self.rfile.readline(LONGEST_LINE)
            # Each line is followed by a NUL, which arrives in front of the next.
            if text := line.replace(b"\0", b"").decode(errors="replace").strip():
                self.wfile.write(f"{self.server._answer(text)}\n".encode())
