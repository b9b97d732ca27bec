"""Turns float weights into a network file. The shapes and scales mirror cpp/network/shape.h."""

import struct
import zlib
from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nardy.errors import NardyError

Floats = NDArray[np.float32]

PLACES, LEVELS, CHECKERS = 26, 5, 15
CHECKER_ROWS = 2 * PLACES * LEVELS
FEATURES = 24
WIDTH, HIDDEN, OUTPUTS, PADDED_OUTPUTS = 512, 32, 5, 16
PRUNER_WIDTH, PRUNER_CONTEXTS = 128, 42

ACCUMULATOR_SCALE, ACTIVATION_SCALE, DENSE_SCALE, PRUNER_OUTPUT_SCALE = 2**11, 2**10, 2**12, 2**9
MOST_FACTOR, MOST_HIDDEN = 2.0, 8.0


class Wiring(IntEnum):
    PLAIN = 0
    RESIDUAL = 1
    CHAINED = 2


class Learnt(IntEnum):
    CHANCES = 0
    CUBE = 1
    SCALED_CUBE = 2


FIRST_SHAPE = (WIDTH // 2, WIDTH // 2, HIDDEN, 1, Wiring.PLAIN, 2, Learnt.CHANCES)


class Layer(NamedTuple):
    weights: Floats
    """A row for each input."""
    bias: Floats


class FloatNetwork(NamedTuple):
    """A gated network. With twelve outputs, those of the cube are scaled."""

    checkers: Floats
    bias: Floats
    features: Floats
    heads: Sequence[Sequence[Layer]]
    """The layers of each: from the products, any square ones, and to the outputs."""
    wiring: Wiring

    @property
    def shape(self) -> tuple[int, ...]:
        """The fields of the core's Shape."""
        second, *middle, output = self.heads[0]
        products, hidden = second.weights.shape
        learnt = Learnt.CHANCES if len(output.bias) == OUTPUTS else Learnt.SCALED_CUBE
        return products, self.features.shape[1], hidden, len(middle), self.wiring, len(self.heads), learnt


class Link(NamedTuple):
    gains: Floats
    onward: Floats
    output: Layer


class Chain(NamedTuple):
    """A chained network, already in the file's whole numbers."""

    checkers: Floats
    bias: Floats
    features: Floats
    links: Sequence[Link]

    @property
    def shape(self) -> tuple[int, ...]:
        return 0, len(self.bias), len(self.links[0].gains), len(self.links), Wiring.CHAINED, 1, Learnt.CUBE


class FloatPruner(NamedTuple):
    position: Floats
    context: Floats
    change: Floats
    output: Floats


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


def _dense(layer: Layer, *, is_output: bool = False) -> bytes:
    outputs = PADDED_OUTPUTS if is_output else len(layer.bias)
    padding = (0, outputs - len(layer.bias))
    pairs = np.pad(layer.weights, ((0, 0), padding)).reshape(-1, 2, outputs).transpose(0, 2, 1)
    # The engine truncates a hidden layer's sums, so half a step in the bias makes that rounding.
    shifted = np.pad(layer.bias, padding) + np.float32(0 if is_output else 0.5 / ACTIVATION_SCALE)
    return _fixed(pairs, DENSE_SCALE) + _fixed(shifted, DENSE_SCALE * ACTIVATION_SCALE, "<i4")


def _chained(network: Chain) -> bytes:
    parts = [_fixed(array, 1) for array in (network.checkers, network.bias, network.features)]
    for gains, onward, (weights, bias) in network.links:
        output = Layer(weights / np.float32(DENSE_SCALE), bias / np.float32(DENSE_SCALE * ACTIVATION_SCALE))
        parts += [_fixed(gains, 1), _fixed(onward, 1), _dense(output, is_output=True)]
    return b"".join(parts)


def _gated(network: FloatNetwork) -> bytes:
    parts = [_fixed(array, ACCUMULATOR_SCALE) for array in (network.checkers, network.bias, network.features)]
    for *hidden, output in network.heads:
        parts += [*map(_dense, hidden), _dense(output, is_output=True)]
    return b"".join(parts)


def file_of(networks: Sequence[FloatNetwork | Chain], pruner: FloatPruner) -> bytes:
    """The network file of one network, or of a scout and a judge. It has the lowest version that can hold them."""
    shapes, pruner_width = [network.shape for network in networks], pruner.position.shape[1]
    version = 1 if (shapes, pruner_width) == ([FIRST_SHAPE], PRUNER_WIDTH) else 2
    layout = np.array([pruner_width, len(shapes), *chain(*shapes)], "<i4")
    parts = [] if version == 1 else [layout.tobytes()]
    parts += [_chained(network) if isinstance(network, Chain) else _gated(network) for network in networks]
    parts += [_fixed(rows, ACCUMULATOR_SCALE) for rows in (pruner.position, pruner.context, pruner.change)]
    parts.append(_fixed(pruner.output, PRUNER_OUTPUT_SCALE))
    payload = b"".join(parts)
    return struct.pack("<8sII", b"NARDYNET", version, zlib.crc32(payload)) + payload


def main_network(weights: Mapping[str, Floats]) -> FloatNetwork:
    """From the float weights of a checkpoint."""
    heads = [
        [
            Layer(weights[f"main.{head}.{layer}.weight"].T, weights[f"main.{head}.{layer}.bias"])
            for layer in ("second", "third", "output")
        ]
        for head in ("contact", "race")
    ]
    return FloatNetwork(weights["main.checkers"], weights["main.bias"], weights["main.features"], heads, Wiring.PLAIN)


def network_file(weights: Mapping[str, Floats]) -> bytes:
    """The bytes of the network file for the float weights of a checkpoint."""
    return file_of([main_network(weights)], FloatPruner(*(weights[f"pruner.{name}"] for name in FloatPruner._fields)))
