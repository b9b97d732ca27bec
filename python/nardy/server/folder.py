"""The folder that a server's workers share, and that outlasts them. docs/formats.md describes what is in it."""

import hmac
import secrets
import shutil
import sqlite3
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from nardy import NardyError
from nardy._support.files import failure
from nardy._support.writing import make_folder

VERSION = 1
_TABLES = (
    "CREATE TABLE dice (key BLOB NOT NULL)",
    """CREATE TABLE jobs (
        id TEXT PRIMARY KEY, question TEXT NOT NULL, goal TEXT NOT NULL, state TEXT NOT NULL, error TEXT,
        is_cancelled INTEGER NOT NULL, seconds_spent REAL NOT NULL, queued_at REAL NOT NULL, ended_at REAL
    )""",
)
_SECONDS_TO_WAIT_FOR_WRITER = 30


class ServerFolder:
    """Makes the folder if need be. Raises NardyError if it cannot be used."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.rollouts = self.path / "rollouts"
        self._database = self.path / "server.sqlite"
        make_folder(self.rollouts)
        try:
            self._database.touch(mode=0o600)  # Whoever reads the key can foretell dice.
            with self.changing() as database:
                self._dice_key = self._prepare(database)
        except OSError as error:
            raise failure("write", self._database, error) from error
        except sqlite3.Error as error:
            raise NardyError(f"cannot use {self._database}: {error}", reason="cannot_write") from error

    @classmethod
    def temporary(cls) -> Self:
        """It is removed when this process has done with it."""
        folder = cls(Path(tempfile.mkdtemp(prefix="nardy-")))
        weakref.finalize(folder, shutil.rmtree, folder.path, ignore_errors=True)
        return folder

    def _prepare(self, database: sqlite3.Connection) -> bytes:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version == 0:
            for table in _TABLES:
                database.execute(table)
            database.execute("INSERT INTO dice VALUES (?)", [secrets.token_bytes(32)])
            database.execute(f"PRAGMA user_version = {VERSION}")
        elif version != VERSION:
            raise NardyError(f"{self._database} has version {version}, and this release reads {VERSION}")
        return bytes(database.execute("SELECT key FROM dice").fetchone()[0])

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        database = sqlite3.connect(self._database, timeout=_SECONDS_TO_WAIT_FOR_WRITER, isolation_level=None)
        with closing(database):
            database.row_factory = sqlite3.Row
            yield database

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        """No other worker writes meanwhile, and an error undoes the changes."""
        with self.reading() as database, database:
            database.execute("BEGIN IMMEDIATE")
            yield database

    def secret_for(self, ticket: str) -> str:
        """The secret of a match's dice, which a client that holds only the ticket cannot work out."""
        return hmac.digest(self._dice_key, ticket.encode(errors="replace"), "sha256").hex()
