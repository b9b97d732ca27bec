"""A network file's integers as floats, and their matrix products. cpp/network/shape.h describes the integers.

Every matrix of inputs or of units here has a row for each of them, and a column for each position.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from nardy import _core
from nardy._core import ACCUMULATOR_SCALE, DENSE_SCALE, INPUTS, PADDED_OUTPUTS, WORD_SCALE
from nardy.gpu import kernels
from nardy.gpu.device import Device, Numbers

# The inputs are the checker rows, the features, and then some that are always 1.
_FIRST_CONSTANT = _core.CHECKER_ROWS + _core.FEATURES
_LOGIT_SCALE = DENSE_SCALE * _core.ACTIVATION_SCALE
# A chained network's sums fill a 16-bit word. Divided by this, they suit 16-bit floats.
_CHAINED_UNIT = 2**12
_NUMBERS_IN_PACK = 8
# A play moves at most four checkers, and hits at most four.
_MOST_CHANGED_PLACES = 8


class Network(Protocol):
    learnt: _core.Learnt
    heads: int
    rows: int
    """How many rows it is given: the inputs, and then any room for its own use."""

    def __call__(self, inputs: Tensor, heads: Tensor) -> Tensor:
        """Returns the logits. `heads` has each position's head, and any further columns of `inputs` are padding."""


def _first_layer(weights: _core.Weights) -> Numbers:
    """The checkers' weights, the features' weights and the bias as one matrix, with a row for each unit."""
    bias = weights.bias[0]
    features = weights.features
    matrix = np.zeros((len(bias), INPUTS))
    matrix[:, : _core.CHECKER_ROWS] = weights.checkers.T
    # Only the first units see the features.
    matrix[: features.shape[1], _core.CHECKER_ROWS : _FIRST_CONSTANT] = features.T
    # A bias has more bits than a 16-bit float, so two of the constant inputs share it.
    matrix[:, _FIRST_CONSTANT] = bias.astype(np.float16)
    matrix[:, _FIRST_CONSTANT + 1] = bias - matrix[:, _FIRST_CONSTANT]
    return matrix


def _matrix_of(layer: _core.Dense) -> Numbers:
    """The CPU keeps the weights of two inputs side by side. This gives a row for each output."""
    pairs = layer.pairs
    by_pair_output_and_half = pairs.reshape(len(pairs), -1, 2)
    return by_pair_output_and_half.transpose(1, 0, 2).reshape(-1, 2 * len(pairs))


class _StackedLayer(NamedTuple):
    """The same layer of every head, one head below another."""

    weights: Tensor
    bias: Tensor


class Gated:
    """The sums of every head are made for every position, as that is quicker than sorting the positions by head."""

    rows = INPUTS

    def __init__(self, device: Device, weights: _core.Weights) -> None:
        self.learnt = weights.learnt
        self.heads = len(weights.heads)
        self._device = device
        self._is_residual = weights.wiring == _core.Wiring.RESIDUAL
        self._first = device.copy(_first_layer(weights) / ACCUMULATOR_SCALE, device.real)
        *hidden, output = zip(*(head.layers for head in weights.heads), strict=True)
        # A hidden layer's bias has half a step in it, because the CPU truncates its sums. Floats do not need that.
        self._layers = [self._stacked(layers, DENSE_SCALE / 2) for layers in hidden] + [self._stacked(output, 0)]

    def _stacked(self, layers: Sequence[_core.Dense], rounding: float) -> _StackedLayer:
        weights = np.vstack([_matrix_of(layer) for layer in layers]) / DENSE_SCALE
        bias = (np.hstack([layer.bias for layer in layers]) - rounding) / _LOGIT_SCALE
        return _StackedLayer(self._device.copy(weights, self._device.real), self._device.copy(bias, torch.float32))

    def __call__(self, inputs: Tensor, heads: Tensor) -> Tensor:
        device = self._device
        stride = inputs.shape[1]
        units, factors = (self._first @ inputs).chunk(2)
        device.run(units.numel() // _NUMBERS_IN_PACK, kernels.MultiplyHalves(first=units, second=factors))
        sums = device.empty(0)
        for depth, layer in enumerate(self._layers):
            width = len(layer.bias) // self.heads
            is_output = depth + 1 == len(self._layers)
            adds_to_last_sums = self._is_residual and depth > 0 and not is_output
            every_head = layer.weights @ units
            sums = sums if adds_to_last_sums else device.empty(width, stride)
            units = device.empty(width, stride)
            take_head = kernels.TakeHead(
                columns=len(heads),
                stride=stride,
                heads=heads,
                width=width,
                every_head=every_head,
                bias=layer.bias,
                residual=adds_to_last_sums,
                sums=sums,
                hidden=None if is_output else units,
            )
            device.run(len(heads) * width // PADDED_OUTPUTS, take_head)
        return sums


def _onward_weights(link: _core.Link) -> Numbers:
    """For each later layer, a matrix with a row for each of this link's units. The CPU keeps bytes, in runs."""
    units, words = link.onward.shape
    layers = 2 * words // units
    runs = link.onward.view(np.int8).reshape(units, layers, units // (2 * _core.BYTES_IN_RUN), 2, _core.BYTES_IN_RUN)
    return runs.transpose(1, 0, 3, 2, 4).reshape(layers, units, units) / _core.BYTE_SCALE


class Chained:
    """Each layer's units go below the inputs, so that the next layer is one product with all the rows so far."""

    heads = 1

    def __init__(self, device: Device, weights: _core.Weights) -> None:
        links = weights.chain
        first = _first_layer(weights)
        self.learnt = weights.learnt
        self.rows = INPUTS + len(first)
        # Each layer's matrix is built from blocks of columns: one for the inputs, and one for each earlier layer.
        blocks = [[rows / _CHAINED_UNIT] for rows in np.split(first, len(links))]
        output_bias = np.zeros((PADDED_OUTPUTS, INPUTS - _FIRST_CONSTANT))
        output_blocks = [output_bias]
        for depth, link in enumerate(links):
            gains = link.gains[0] / WORD_SCALE
            for later, weights in zip(blocks[depth + 1 :], _onward_weights(link), strict=True):
                later.append(weights.T * gains)
            output_bias[:, 0] += link.output.bias / _LOGIT_SCALE
            output_blocks.append(_matrix_of(link.output) * gains * _CHAINED_UNIT / _LOGIT_SCALE)
        self._layers = [device.copy(np.hstack(parts), device.real) for parts in blocks]
        # Outputs are small differences of large sums, so what rounding loses gets rows of its own.
        exact = torch.from_numpy(np.hstack(output_blocks))
        self._output = device.copy(torch.cat([exact, exact - exact.to(device.real)]), device.real)

    def __call__(self, inputs: Tensor, heads: Tensor) -> Tensor:
        for weights in self._layers:
            width, known = weights.shape
            torch.mm(weights, inputs[:known], out=inputs[known : known + width]).relu_()
        rounded, lost = (self._output @ inputs[_FIRST_CONSTANT:]).chunk(2)
        return rounded + lost


def network_of(device: Device, weights: _core.Weights) -> Network:
    return Chained(device, weights) if weights.wiring == _core.Wiring.CHAINED else Gated(device, weights)


def packed_pruner(device: Device, position: Numbers, context: Numbers, change: Numbers, output: Numbers) -> Tensor:
    """Lays a file's integers out as the core's `cuda::Pruner`, which adds two 16-bit lanes in each 32-bit word."""
    # A lane must not overflow into its neighbour, so all weights are shifted down until the largest sum fits.
    # The loader holds the position's sum to a word, and each place that a play changes swaps one row for another.
    largest_change = np.ptp(change.astype(int), axis=0).max()
    largest_sum = WORD_SCALE + np.abs(context.astype(int)).max() + _MOST_CHANGED_PLACES * largest_change
    room_for_rounding = 64
    shift = int(largest_sum // (WORD_SCALE - room_for_rounding)).bit_length()

    shifted = np.rint(np.vstack([position, context, change]) / 2**shift).astype(np.int32)
    low, high = np.split(shifted, 2, axis=1)
    rows = np.vstack([low + (high << 16), output.astype(np.int32)])
    full_rows = np.pad(rows, ((0, 0), (0, _core.PRUNER_WIDTH // 2 - rows.shape[1])))
    # The struct ends with the shift, and is padded to a multiple of four words.
    return device.copy(np.append(full_rows, [shift, 0, 0, 0]), torch.int32)
