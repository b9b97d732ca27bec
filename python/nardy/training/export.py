"""Turns float weights into a network file. The shapes and scales mirror cpp/network/weights.h."""

import struct
import zlib
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from nardy.errors import NardyError

Floats = NDArray[np.float32]

FILE_VERSION = 1
PLACES, LEVELS, CHECKERS = 26, 5, 15
CHECKER_ROWS = 2 * PLACES * LEVELS
FEATURES = 24
WIDTH, HIDDEN, OUTPUTS, PADDED_OUTPUTS = 512, 32, 5, 16
PRUNER_WIDTH, PRUNER_CONTEXTS = 128, 42

ACCUMULATOR_SCALE, ACTIVATION_SCALE, DENSE_SCALE, PRUNER_OUTPUT_SCALE = 2**11, 2**10, 2**12, 2**9
MOST_FACTOR, MOST_HIDDEN = 2.0, 8.0


def accumulator_bounds(rows: Floats, bias: Floats | float = 0.0, features: Floats | None = None) -> Floats:
    """For each lane, a magnitude that no position can make it exceed."""
    bounds = []
    for sign in (1, -1):
        gains = sign * rows.reshape(2, PLACES, LEVELS, -1)
        shared = gains[:, :, -1].max(axis=1, keepdims=True).clip(min=0)
        largest = np.sort(gains[:, :, :-1].reshape(2, PLACES * (LEVELS - 1), -1), axis=1)[:, -CHECKERS:]
        bound = np.maximum(largest, shared).sum(axis=(0, 1)) + sign * bias
        if features is not None:
            bound[: features.shape[1]] += (sign * features).clip(min=0).sum(axis=0)
        bounds.append(bound)
    return np.asarray(np.maximum(*bounds), dtype=np.float32)


def _fixed(values: Floats, scale: int, kind: str = "<i2") -> bytes:
    rounded = np.rint(values.astype(np.float64) * scale)
    if not np.all(np.abs(rounded) <= np.iinfo(kind).max):
        raise NardyError("a weight does not fit its integer type")
    return rounded.astype(kind).tobytes()


def _dense(weights: Floats, bias: Floats, outputs: int, *, truncated: bool) -> bytes:
    padding = (0, outputs - len(bias))
    pairs = np.pad(weights, ((0, 0), padding)).reshape(-1, 2, outputs).transpose(0, 2, 1)
    # The engine truncates a hidden layer's sums, so half a step in the bias makes that rounding.
    shifted = np.pad(bias, padding) + np.float32(0.5 / ACTIVATION_SCALE if truncated else 0)
    return _fixed(pairs, DENSE_SCALE) + _fixed(shifted, DENSE_SCALE * ACTIVATION_SCALE, "<i4")


def network_file(weights: Mapping[str, Floats]) -> bytes:
    """The bytes of the network file for the float weights of a checkpoint."""
    parts = [_fixed(weights[f"main.{name}"], ACCUMULATOR_SCALE) for name in ("checkers", "bias", "features")]
    for head in ("contact", "race"):
        for layer, outputs in (("second", HIDDEN), ("third", HIDDEN), ("output", PADDED_OUTPUTS)):
            name = f"main.{head}.{layer}"
            parts.append(
                _dense(weights[f"{name}.weight"].T, weights[f"{name}.bias"], outputs, truncated=layer != "output")
            )
    parts += [_fixed(weights[f"pruner.{name}"], ACCUMULATOR_SCALE) for name in ("position", "context", "change")]
    parts.append(_fixed(weights["pruner.output"], PRUNER_OUTPUT_SCALE))
    payload = b"".join(parts)
    return struct.pack("<8sII", b"NARDYNET", FILE_VERSION, zlib.crc32(payload)) + payload
