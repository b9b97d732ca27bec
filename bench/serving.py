"""A `nardy serve` on loopback, and a client that is light enough to share the machine with it."""

import asyncio
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self


class Served(NamedTuple):
    port: int
    pid: int


@contextmanager
def served(*options: str) -> Iterator[Served]:
    command = [sys.executable, "-m", "nardy", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield Served(int(server.stdout.readline().rpartition(":")[2]), server.pid)
        finally:
            server.terminate()


def request(path: str, body: object = None) -> bytes:
    """It is a POST if it has a body, and otherwise a GET."""
    method, data = ("GET", "") if body is None else ("POST", json.dumps(body))
    headers = f"Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: {len(data)}"
    return f"{method} {path} HTTP/1.1\r\n{headers}\r\n\r\n{data}".encode()


class Connection:
    def __init__(self, port: int) -> None:
        self._port = port

    async def __aenter__(self) -> Self:
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self._port)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._writer.close()

    async def send(self, message: bytes) -> tuple[int, bytes]:
        """Returns the status and the body of the answer."""
        self._writer.write(message)
        head = await self._reader.readuntil(b"\r\n\r\n")
        body = await self._reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
        return int(head.split()[1]), body
