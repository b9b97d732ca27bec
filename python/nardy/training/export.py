"""Turns float weights into a network file. cpp/network/shape.h describes its shapes and scales."""

import struct
import zlib
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nardy import _core
from nardy._core import (
    ACCUMULATOR_SCALE,
    ACTIVATION_SCALE,
    CHANCES,
    DENSE_SCALE,
    PADDED_OUTPUTS,
    PLACES,
    PRUNER_OUTPUT_SCALE,
    PRUNER_WIDTH,
    ROWS_PER_PLACE,
    Learnt,
    Wiring,
)
from nardy.diagram.diagram import CHECKERS
from nardy.errors import NardyError

Floats = NDArray[np.float32]

# A file of version 3 is one of version 2 with a cube network at its end.
VERSION_WITHOUT_CUBE = 2
VERSION_WITH_CUBE = 3
_HEADER = struct.Struct("<8sII")


class Shape(NamedTuple):
    products: int
    featured: int
    hidden: int
    depth: int
    wiring: Wiring
    heads: int
    learnt: Learnt


FIRST_SHAPE = Shape(*_core.first_shape())
"""The one shape that a file of version 1 can have."""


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
    def shape(self) -> Shape:
        second, *middle, output = self.heads[0]
        products, hidden = second.weights.shape
        learnt = Learnt.CHANCES if len(output.bias) == CHANCES else Learnt.SCALED_CUBE
        return Shape(products, self.features.shape[1], hidden, len(middle), self.wiring, len(self.heads), learnt)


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
    def shape(self) -> Shape:
        return Shape(0, len(self.bias), len(self.links[0].gains), len(self.links), Wiring.CHAINED, 1, Learnt.CUBE)


class StoredJudge(NamedTuple):
    """A judge of any shape, as a file holds it."""

    shape: Shape
    payload: bytes


class FloatPruner(NamedTuple):
    position: Floats
    context: Floats
    change: Floats
    output: Floats

    def whole_numbers(self) -> list[Floats]:
        return [*(np.rint(rows * ACCUMULATOR_SCALE) for rows in self[:3]), np.rint(self.output * PRUNER_OUTPUT_SCALE)]


class FloatCube(NamedTuple):
    checkers: Floats
    first: Layer
    second: Layer
    output: Layer


def accumulator_bounds(rows: Floats, bias: Floats | float = 0.0, features: Floats | None = None) -> Floats:
    """Gives for each lane a magnitude that no position can make it exceed."""
    bounds = []
    for sign in (1, -1):
        gains = sign * rows.reshape(2, PLACES, ROWS_PER_PLACE, -1)
        shared = gains[:, :, -1].max(axis=1, keepdims=True).clip(min=0)
        largest = np.sort(gains[:, :, :-1].reshape(2, PLACES * (ROWS_PER_PLACE - 1), -1), axis=1)[:, -CHECKERS:]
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


def _cube(network: FloatCube) -> bytes:
    hidden = _dense(network.first) + _dense(network.second)
    return _fixed(network.checkers, ACTIVATION_SCALE) + hidden + _dense(network.output, is_output=True)


def _layout(shapes: Sequence[Shape], pruner_width: int) -> bytes:
    return np.array([pruner_width, len(shapes), *chain(*shapes)], "<i4").tobytes()


def _with_header(payload: bytes, version: int) -> bytes:
    return _HEADER.pack(b"NARDYNET", version, zlib.crc32(payload)) + payload


def _payload(network: FloatNetwork | Chain | StoredJudge) -> bytes:
    if isinstance(network, StoredJudge):
        return network.payload
    return _chained(network) if isinstance(network, Chain) else _gated(network)


def _pruner(pruner: FloatPruner) -> bytes:
    return b"".join(_fixed(rows, 1) for rows in pruner.whole_numbers())


def file_of(networks: Sequence[FloatNetwork | Chain | StoredJudge], pruner: FloatPruner) -> bytes:
    """The network file of one network, or of a scout and a judge."""
    layout = _layout([network.shape for network in networks], pruner.position.shape[1])
    return _with_header(b"".join([layout, *map(_payload, networks), _pruner(pruner)]), VERSION_WITHOUT_CUBE)


def judge_of(file: bytes, scout: FloatNetwork, pruner: FloatPruner) -> StoredJudge:
    """The judge of a sound file, which lies between these other networks of that file."""
    payload = without_cube(file)[_HEADER.size :]
    layout_size = len(_layout([scout.shape, scout.shape], PRUNER_WIDTH))
    shape = Shape(*np.frombuffer(payload[:layout_size], "<i4")[-len(Shape._fields) :].tolist())
    return StoredJudge(shape, payload[layout_size + len(_gated(scout)) : -len(_pruner(pruner))])


def without_cube(file: bytes) -> bytes:
    """A sound network file of any version, as a file of version 2."""
    _, version, _ = _HEADER.unpack_from(file)
    payload = file[_HEADER.size :]
    if version == 1:
        payload = _layout([FIRST_SHAPE], PRUNER_WIDTH) + payload
    elif version == VERSION_WITH_CUBE:
        payload = payload[: -_core.struct_sizes()["CubeWeights"]]
    return _with_header(payload, VERSION_WITHOUT_CUBE)


def with_cube(file: bytes, cube: FloatCube) -> bytes:
    """A sound network file of any version, with this cube network in place of any that it has."""
    return _with_header(without_cube(file)[_HEADER.size :] + _cube(cube), VERSION_WITH_CUBE)


def with_cube_of(file: bytes, other: bytes) -> bytes:
    """A file of version 2, with any cube network that the `other` has."""
    _, version, _ = _HEADER.unpack_from(other)
    if version != VERSION_WITH_CUBE:
        return file
    return _with_header(file[_HEADER.size :] + other[-_core.struct_sizes()["CubeWeights"] :], VERSION_WITH_CUBE)


def part_of(weights: Mapping[str, Floats], network: str) -> dict[str, Floats]:
    """One network's weights, from those of a checkpoint."""
    prefix = f"{network}."
    return {name.removeprefix(prefix): array for name, array in weights.items() if name.startswith(prefix)}


def gated_network(weights: Mapping[str, Floats]) -> FloatNetwork:
    """Makes one from its weights in a checkpoint, where each later layer is a stack with a matrix for each head."""
    depths = range(sum(name.startswith("weights.") for name in weights))
    layers = [map(Layer, weights[f"weights.{depth}"], weights[f"biases.{depth}"]) for depth in depths]
    wiring = Wiring.RESIDUAL if weights["wiring"] == Wiring.RESIDUAL else Wiring.PLAIN
    return FloatNetwork(weights["checkers"], weights["bias"], weights["features"], [*zip(*layers, strict=True)], wiring)


def gated_arrays(network: FloatNetwork) -> dict[str, Floats]:
    """The reverse of `gated_network`."""
    arrays = {"checkers": network.checkers, "bias": network.bias, "features": network.features}
    for depth, layers in enumerate(zip(*network.heads, strict=True)):
        arrays[f"weights.{depth}"] = np.stack([layer.weights for layer in layers])
        arrays[f"biases.{depth}"] = np.stack([layer.bias for layer in layers])
    return arrays | {"wiring": np.asarray(network.wiring, np.float32)}
