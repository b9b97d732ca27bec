"""Rewrites a residual network as a chained one in integers, which a CPU can run. docs/engine.md has the method."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from nardy._core import ACTIVATION_SCALE, BYTE_SCALE, CHECKER_ROWS, DENSE_SCALE, FEATURES, WORD_SCALE
from nardy.training.export import Chain, Floats, Layer, Link, accumulator_bounds

# A matrix here has a row for each input, one for a constant, and one for each unit of the layers before it.
CONSTANT = CHECKER_ROWS + FEATURES
FIRST_UNIT = CONSTANT + 1

LOGIT = DENSE_SCALE * ACTIVATION_SCALE
# These leave room for what least squares adds, and for positions beyond the sample.
MOST_BOUND = 0.88 * WORD_SCALE
MOST_SAMPLED = 0.82 * WORD_SCALE
MOST_WEIGHT = 0.97


class Block(NamedTuple):
    """stream += relu(inner(stream)) @ outer"""

    inner: Layer
    outer: Floats


class Residual(NamedTuple):
    first: Layer
    blocks: Sequence[Block]
    last: Layer


def chain_of(network: Residual, inputs: Floats) -> Chain:
    """`inputs` has a row of checker rows and features for each of many varied positions."""
    inputs = np.pad(inputs, ((0, 0), (0, 1)), constant_values=1).astype(np.float32)
    matrices, sums = _multiplied_out(network, inputs)
    _add_carriers(matrices, sums, inputs)
    scales, gains = _scales_and_gains(matrices[:-1], sums[:-1])

    # Each layer is fitted to what the rounded layers before it really give.
    seen = inputs
    units = np.ones(FIRST_UNIT, np.float32)
    rounded = []
    for matrix, wanted, scale, gain in zip(matrices, sums, scales, gains, strict=False):
        rounded.append(_fitted(seen, wanted * scale, matrix * scale / units[:, None], _to_bytes))
        activations = (seen @ rounded[-1]).clip(0, WORD_SCALE - 1) * (gain / WORD_SCALE)
        seen = np.hstack([seen, activations.round()])
        units = np.hstack([units, scale * gain / WORD_SCALE])
    prior = (matrices[-1] * LOGIT / units[:, None])[CONSTANT:]
    output = _fitted(seen[:, CONSTANT:], sums[-1] * LOGIT, prior, lambda _, weights: weights.round())
    return _packed(rounded, gains, output)


def _multiplied_out(network: Residual, inputs: Floats) -> tuple[list[Floats], list[Floats]]:
    """The matrix and the sampled sums of each layer, and last of the outputs."""
    matrices = []
    sums = []
    stream = np.vstack(network.first).astype(np.float64)
    sampled = inputs @ stream.astype(np.float32)
    for inner, outer in (*network.blocks, (network.last, None)):
        matrix = stream @ inner.weights
        found = (sampled @ inner.weights + inner.bias).astype(np.float32)
        matrix[CONSTANT] += inner.bias
        if outer is not None:
            sampled = sampled + found.clip(min=0) @ outer
            # relu(z) = z + relu(-z), so a unit that is mostly on becomes a linear term and one that is mostly off.
            mostly_on = (found > 0).mean(axis=0) > 0.5
            stream = np.vstack([stream + (matrix * mostly_on) @ outer, outer])
            matrix[:, mostly_on] *= -1
            found[:, mostly_on] *= -1
        matrices.append(matrix.astype(np.float32))
        sums.append(found)
    return matrices, sums


def _add_carriers(matrices: list[Floats], sums: list[Floats], inputs: Floats) -> None:
    """Outputs read only units, so the last layer's least useful ones are replaced by the inputs' own share."""
    last, output = matrices[-2:]
    usefulness = sums[-2].clip(min=0).std(axis=0) * np.linalg.norm(output[len(last) :], axis=1)
    carried = np.flatnonzero(output.any(axis=0))
    for unit, column in zip(np.argsort(usefulness), carried, strict=False):
        last[:, unit] = 0
        last[:CONSTANT, unit] = output[:CONSTANT, column]
        lift = _bounds(last[:, unit : unit + 1])[0]  # keeps it on in every position
        last[CONSTANT, unit] = lift
        sums[-2][:, unit] = inputs @ last[:FIRST_UNIT, unit]
        output[len(last) + unit] = 0
        output[len(last) + unit, column] = 1
        output[CONSTANT, column] -= lift


def _bounds(matrix: Floats) -> Floats:
    return accumulator_bounds(matrix[:CHECKER_ROWS], matrix[CONSTANT], matrix[CHECKER_ROWS:CONSTANT])


def _scales_and_gains(matrices: list[Floats], sums: list[Floats]) -> tuple[list[Floats], list[Floats]]:
    """Scales make each sum fill a word, and gains make each unit's largest weight fill a byte."""
    width = matrices[0].shape[1]
    scales: list[Floats] = []
    largest = np.zeros(width * len(matrices), np.float32)
    for matrix, found in zip(matrices, sums, strict=True):
        weights = np.abs(matrix[FIRST_UNIT:]) / np.hstack([[], *scales])[:, None]
        room = [_bounds(matrix) / MOST_BOUND, np.abs(found).max(axis=0) / MOST_SAMPLED]
        scales.append(1 / np.max([*room, weights.max(axis=0, initial=0) / MOST_WEIGHT], axis=0).astype(np.float32))
        largest[: len(weights)] = np.maximum(largest[: len(weights)], (weights * scales[-1]).max(axis=1))
    largest[-width:] = 1
    gains = (largest / MOST_WEIGHT * WORD_SCALE).round().clip(WORD_SCALE / 64, WORD_SCALE - 1)
    return scales, np.split(gains, len(matrices))


def _fitted(seen: Floats, wanted: Floats, prior: Floats, rounded: Callable[[int, Floats], Floats]) -> Floats:
    """Least squares near `prior`, rounded from the last row back with each error made up by the rows that remain."""
    gram = (seen.T @ seen).astype(np.float64)
    ridge = 1e-4 * np.maximum(gram.diagonal(), len(seen) / 3)
    inverse = np.linalg.inv(gram + np.diag(ridge))
    weights = prior + inverse @ (seen.T @ (wanted - seen @ prior.astype(np.float32)))
    shares = np.linalg.cholesky(inverse[::-1, ::-1])[::-1, ::-1]
    errors = np.zeros_like(weights)
    for row in reversed(range(len(weights))):
        exact = weights[row] - shares[row, row + 1 :] @ errors[row + 1 :]
        weights[row] = rounded(row, exact)
        errors[row] = (exact - weights[row]) / shares[row, row]
    return np.asarray(weights, np.float32)


def _to_bytes(row: int, weights: Floats) -> Floats:
    """The weights between layers are bytes."""
    if row < FIRST_UNIT:
        return weights.round()
    return np.asarray((weights * BYTE_SCALE).round().clip(1 - BYTE_SCALE, BYTE_SCALE - 1) / BYTE_SCALE)


def _words(weights: Floats) -> Floats:
    """In a file, a word is 256 times a byte for the first half of a layer, plus one for the second half."""
    first, second = np.split(weights * BYTE_SCALE, 2, axis=1)
    return np.asarray(256 * first + second, np.float32)


def _packed(matrices: list[Floats], gains: list[Floats], output: Floats) -> Chain:
    width = len(gains[0])
    links = []
    for index, weights in enumerate(np.split(output[1:], len(gains))):
        rows = slice(FIRST_UNIT + index * width, FIRST_UNIT + (index + 1) * width)
        onward = [_words(later[rows]) for later in matrices[index + 1 :]]
        bias = output[0] if index == 0 else np.zeros_like(output[0])
        links.append(Link(gains[index], np.hstack([np.zeros((width, 0)), *onward]), Layer(weights, bias)))
    first = np.hstack([matrix[:FIRST_UNIT] for matrix in matrices])
    return Chain(first[:CHECKER_ROWS], first[CONSTANT], first[CHECKER_ROWS:CONSTANT], links)
