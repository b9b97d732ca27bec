"""A network file's integers as floats, and their matrix products. The scales mirror cpp/network/shape.h."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nardy import _core
from nardy.gpu.device import Device

INPUTS, OUTPUTS = _core.SIZES["inputs"], 16
_CONSTANT = 284
_RESIDUAL, _CHAINED = 1, 2
_ACCUMULATOR, _DENSE, _LOGIT, _WORD = 2**11, 2**12, 2**22, 2**15
# A chained network's sums fill a word; in these units they suit 16-bit floats.
_CHAINED_UNIT = 2**12
_PRUNER_LANES, _MOST_CHANGES = 64, 8

Numbers = NDArray[Any]


class Network(Protocol):
    """Its matrices have a row for each unit, and a column for each position."""

    learnt: int
    heads: int
    rows: int
    """How many rows it is given: the inputs, and then any room for its own use."""

    def __call__(self, inputs: Tensor, heads: Tensor) -> Tensor:
        """The logits. `heads` has each position's, and any further columns are padding."""


def _first_layer(checkers: Numbers, bias: Numbers, features: Numbers) -> Numbers:
    matrix = np.zeros((checkers.shape[1], INPUTS))
    matrix[:, : len(checkers)] = checkers.T
    matrix[: features.shape[1], len(checkers) : _CONSTANT] = features.T
    # A bias has more bits than a 16-bit float, so two of the constant inputs share it.
    matrix[:, _CONSTANT] = bias[0].astype(np.float16)
    matrix[:, _CONSTANT + 1] = bias[0] - matrix[:, _CONSTANT]
    return matrix


def _unpaired(pairs: Numbers) -> Numbers:
    """The weights of a Dense, with a row for each output."""
    return pairs.reshape(len(pairs), -1, 2).transpose(1, 0, 2).reshape(-1, 2 * len(pairs))


class Gated:
    """Every head's sums are made, as that is quicker than sorting the positions by head."""

    rows = INPUTS

    def __init__(self, device: Device, wiring: int, learnt: int, first: Numbers, heads: Sequence[Any]) -> None:
        self._device, self._is_residual, self.learnt, self.heads = device, wiring == _RESIDUAL, learnt, len(heads)
        self._first = device.copy(first / _ACCUMULATOR, device.real)
        self._layers = []
        for depth, layers in enumerate(zip(*heads, strict=True), 1):
            weights = np.vstack([_unpaired(pairs) for pairs, _ in layers]) / _DENSE
            # A hidden layer's bias has half a step for the CPU's truncation.
            bias = np.hstack([bias for _, bias in layers]) - (_DENSE / 2 if depth < len(heads[0]) else 0)
            self._layers.append((device.copy(weights, device.real), device.copy(bias / _LOGIT, torch.float32)))

    def __call__(self, inputs: Tensor, heads: Tensor) -> Tensor:
        device, stride = self._device, inputs.shape[1]
        units, second = (self._first @ inputs).chunk(2)
        device.run("multiply_halves", units.numel() // 8, units, second)
        sums = device.empty(0)
        for depth, (weights, bias) in enumerate(self._layers):
            width, is_last, every_head = len(bias) // self.heads, depth + 1 == len(self._layers), weights @ units
            adds = self._is_residual and depth > 0 and not is_last
            sums, units = sums if adds else device.empty(width, stride), device.empty(width, stride)
            count = len(heads) * width // OUTPUTS
            device.run(
                "take_head",
                count,
                len(heads),
                stride,
                heads,
                width,
                every_head,
                bias,
                adds,
                sums,
                None if is_last else units,
            )
        return sums


class Chained:
    """Each layer's units go below the inputs, so that the next layer is one product with all the rows so far."""

    heads = 1

    def __init__(self, device: Device, learnt: int, first: Numbers, links: Sequence[Any]) -> None:
        self._device, self.learnt, self.rows = device, learnt, INPUTS + len(first)
        layers = [[rows / _CHAINED_UNIT] for rows in np.split(first, len(links))]
        output = [np.zeros((OUTPUTS, INPUTS - _CONSTANT))]
        for depth, (gains, onward, (pairs, bias)) in enumerate(links, 1):
            gains, half = gains[0] / _WORD, gains.shape[1] // 2
            for later, start in zip(layers[depth:], range(0, onward.shape[1], half), strict=True):
                words = onward[:, start : start + half]
                later.append(np.hstack([words, words << 8]).T * gains / _WORD)
            output[0][:, 0] += bias / _LOGIT
            output.append(_unpaired(pairs) * gains * _CHAINED_UNIT / _LOGIT)
        self._layers = [device.copy(np.hstack(parts), device.real) for parts in layers]
        # Outputs are small differences of large sums, so what rounding loses gets rows of its own.
        exact = torch.from_numpy(np.hstack(output))
        self._output = device.copy(torch.cat([exact, exact - exact.to(device.real)]), device.real)

    def __call__(self, inputs: Tensor, heads: Tensor) -> Tensor:
        no_bias = self._device.zeros(inputs.shape[1])
        for weights in self._layers:
            width, known = weights.shape
            torch._addmm_activation(no_bias, weights, inputs[:known], out=inputs[known : known + width])
        return torch.add(*(self._output @ inputs[_CONSTANT:]).chunk(2))


def network_of(device: Device, parts: tuple[Any, ...]) -> Network:
    wiring, learnt, checkers, bias, features, rest = parts
    first = _first_layer(checkers, bias, features)
    return Chained(device, learnt, first, rest) if wiring == _CHAINED else Gated(device, wiring, learnt, first, rest)


def packed_pruner(device: Device, position: Numbers, context: Numbers, change: Numbers, output: Numbers) -> Tensor:
    """The core's `cuda::Pruner`, from a file's integers."""
    # The loader holds the position's sum to a word. Each of a play's changes adds one row and removes another.
    largest = _WORD + np.abs(context.astype(int)).max() + _MOST_CHANGES * np.ptp(change.astype(int), axis=0).max()
    shift = int(largest // (_WORD - 64)).bit_length()
    low, high = np.split(np.rint(np.vstack([position, context, change]) / 2**shift).astype(np.int32), 2, axis=1)
    rows = np.vstack([low + (high << 16), output.astype(np.int32)])
    lanes = np.pad(rows, ((0, 0), (0, _PRUNER_LANES - rows.shape[1])))
    return device.copy(np.append(lanes, [shift, 0, 0, 0]), torch.int32)
