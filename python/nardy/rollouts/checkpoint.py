"""Rollout checkpoints: JSON with a version and a checksum. docs/formats.md describes the fields."""

import base64
import json
import zlib
from pathlib import Path
from typing import Any

from nardy import _core
from nardy._support import checks
from nardy._support.files import read_limited, write_atomically
from nardy.errors import NardyError
from nardy.rollouts.state import State

FORMAT, VERSION = "nardy-rollout", 1
# What a checkpoint means when it lacks a key of the identity that came after it.
IMPLIED: dict[str, Any] = {"exact_endings": False}
_MOST_BYTES = 16 << 20


def digest(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode()).hexdigest()


def _checksum(document: dict[str, Any]) -> str:
    return digest(json.dumps(document, sort_keys=True))


def save(path: Path, identity: dict[str, Any], state: State) -> None:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "rollout": identity,
        "trials": state.trials,
        "active": state.active,
        "sums": base64.b64encode(zlib.compress(state.sums.to_bytes(), 1)).decode(),
    }
    write_atomically(path, json.dumps({**document, "checksum": _checksum(document)}).encode() + b"\n")


class Stored:
    """A checkpoint that has been read and found whole."""

    def __init__(self, path: Path) -> None:
        self._path = path
        data = read_limited(path, _MOST_BYTES)
        try:
            self._document = document = json.loads(data)
            is_ours = document["format"] == FORMAT
        except (ValueError, TypeError, KeyError, RecursionError):
            is_ours = False
        if not is_ours:
            raise self._refusal("is damaged, or is not a rollout checkpoint")
        if (version := document.get("version")) != VERSION:
            raise self._refusal(f"has version {checks.quoted(version)}, and this release reads {VERSION}")
        if document.pop("checksum", None) != _checksum(document) or not isinstance(document.get("rollout"), dict):
            raise self._refusal("is damaged: its checksum does not match")
        self._identity = IMPLIED | document["rollout"]
        self.seed = checks.whole_number("the checkpoint's seed", self._identity.get("seed"), 0, 2**64 - 1)
        self.network_id = str(self._identity.get("network"))
        self.exact_endings = bool(self._identity["exact_endings"])

    def _refusal(self, cause: str) -> NardyError:
        return NardyError(f"the checkpoint {self._path} {cause}; it was left as it is")

    def restore(self, identity: dict[str, Any], state: State) -> None:
        """Fills a new `state`. Raises NardyError if the checkpoint is another rollout's."""
        for name, value in identity.items():
            if (stored := self._identity.get(name)) != value:
                detail = "" if isinstance(value, list) else f" ({stored}, not {value})"
                raise self._refusal(f"was made with another {name}{detail}")
        try:
            sums = zlib.decompressobj().decompress(base64.b64decode(self._document["sums"]), _MOST_BYTES)
            state.sums = _core.Sums.from_bytes(len(state.active), sums)
            state.trials = checks.whole_number("trials", self._document["trials"], 0, _core.MOST_TRIALS)
            state.active = [candidate for candidate in state.active if candidate in self._document["active"]]
        except (ValueError, TypeError, KeyError, zlib.error) as error:
            raise self._refusal("is damaged") from error
        if {state.sums.trials(candidate) for candidate in state.active} != {state.trials}:
            raise self._refusal("is damaged: its counts of trials disagree")
