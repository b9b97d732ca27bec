"""What a training run needs in order to resume: float weights and a count of rounds, as a NumPy archive."""

import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nardy._core import Wiring
from nardy._support.writing import write_atomically
from nardy.errors import NardyError
from nardy.training.export import Floats

VERSION = 4
# Among the weights of a run from zero, this is the last round in which its teacher learnt.
TEACHERS_ROUNDS_KEY = "teachers_rounds"


def _from_version_1(weights: dict[str, Floats]) -> dict[str, Floats]:
    """It has each layer of each head apart, with a row for each output."""
    for depth, layer in enumerate(("second", "third", "output")):
        for old, new in (("weight", "weights"), ("bias", "biases")):
            heads = [weights.pop(f"main.{head}.{layer}.{old}").T for head in ("contact", "race")]
            weights[f"main.{new}.{depth}"] = np.stack(heads)
    return weights


def _from_version_2(weights: dict[str, Floats]) -> dict[str, Floats]:
    """It does not state a network's wiring. The one plain network that a CPU trained goes on as `fast`."""
    for name, wiring in (("main", Wiring.PLAIN), ("fast", Wiring.RESIDUAL), ("scout", Wiring.RESIDUAL)):
        if f"{name}.bias" in weights:
            weights[f"{name}.wiring"] = np.asarray(wiring, np.float32)
    return {re.sub(r"^main\.", "fast.", name): array for name, array in weights.items()}


def _from_version_3(weights: dict[str, Floats], rounds: int) -> dict[str, Floats]:
    """It does not say how long a teacher has learnt. It had every round if `fast` still has its first bias."""
    if "teacher.first" in weights and np.ptp(weights["fast.bias"]) == 0:
        weights[TEACHERS_ROUNDS_KEY] = np.asarray(rounds)
    return weights


@dataclass(frozen=True)
class Checkpoint:
    rounds: int
    weights: dict[str, Floats]

    def save(self, path: Path) -> None:
        archive = io.BytesIO()
        np.savez(archive, allow_pickle=False, version=VERSION, rounds=self.rounds, **self.weights)
        write_atomically(path, archive.getvalue())

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                arrays = dict(archive)
            version = int(arrays.pop("version"))
            rounds = int(arrays.pop("rounds"))
            arrays = _from_version_1(arrays) if version == 1 else arrays
            arrays = _from_version_2(arrays) if version in (1, 2) else arrays
            arrays = _from_version_3(arrays, rounds) if version in (2, 3) else arrays
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise NardyError(f"{path} is not a training checkpoint, or is damaged") from error
        if not 1 <= version <= VERSION:
            raise NardyError(f"{path} has version {version}, and this release reads 1 to {VERSION}")
        return cls(rounds, arrays)
