"""Keeps what is slow to make in the user's cache: the compiled kernels, and the passes of the self-check."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

from nardy import _core
from nardy._support.writing import make_folder, write_atomically
from nardy.errors import NardyError

_DIGEST_SIZE = sha256().digest_size


@cache
def this_build() -> str:
    """It changes with the kernels and with the Python that drives them, even within one release."""
    folder = Path(__file__).parent
    paths = sorted([*folder.glob("*.py"), *folder.glob("source/*/*")])
    return f"{_core.VERSION} ({sha256(b''.join(path.read_bytes() for path in paths)).hexdigest()[:12]})"


def remembered(name: str, conditions: str, make: Callable[[], bytes]) -> bytes:
    """What `make` gave for this build under the same `conditions`. If that is missing or damaged, it is made again.

    The cache may be read-only or full, and then nothing is kept.
    """
    key = f"{name}, {conditions}, nardy {this_build()}".encode()
    path = user_cache_path("nardy") / f"{sha256(key).hexdigest()[:20]}-{name}"
    with suppress(OSError):
        kept = path.read_bytes()
        digest, data = kept[:_DIGEST_SIZE], kept[_DIGEST_SIZE:]
        if digest == sha256(key + data).digest():
            return data
    data = make()
    with suppress(NardyError):
        make_folder(path.parent)
        write_atomically(path, sha256(key + data).digest() + data)
    return data
