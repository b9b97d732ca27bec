"""Turns a network file's integers back into floats, so that training can go on from them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nardy import _core
from nardy._core import ACCUMULATOR_SCALE, ACTIVATION_SCALE, DENSE_SCALE, PRUNER_OUTPUT_SCALE
from nardy.training.export import FloatNetwork, FloatPruner, Floats, Layer


class SmallNetworks(NamedTuple):
    """The networks of a file that are fitted to a judge."""

    gated: FloatNetwork
    """The scout, or the one network of a file that has no judge."""
    pruner: FloatPruner


def _floats(whole_numbers: NDArray[Any], scale: int) -> Floats:
    return np.asarray(whole_numbers / scale, np.float32)


def _layer(layer: _core.Dense, outputs: int | None = None) -> Layer:
    """`outputs` is given for the last layer, which is padded, and whose bias has no half step for rounding."""
    pairs = layer.pairs
    weights = pairs.reshape(len(pairs), -1, 2).transpose(0, 2, 1).reshape(2 * len(pairs), -1)
    bias = layer.bias if outputs else layer.bias - DENSE_SCALE // 2
    return Layer(_floats(weights[:, :outputs], DENSE_SCALE), _floats(bias[:outputs], DENSE_SCALE * ACTIVATION_SCALE))


def _gated(weights: _core.Weights) -> FloatNetwork:
    outputs = _core.CHANCES if weights.learnt == _core.Learnt.CHANCES else _core.OUTPUTS
    heads = [[*map(_layer, head.layers[:-1]), _layer(head.layers[-1], outputs)] for head in weights.heads]
    checkers, bias, features = (
        _floats(rows, ACCUMULATOR_SCALE) for rows in (weights.checkers, weights.bias[0], weights.features)
    )
    return FloatNetwork(checkers, bias, features, heads, weights.wiring)


def small_networks_of(model: _core.Model) -> SmallNetworks:
    """The model's first network must be gated."""
    pruner = _core.pruner_of(model)
    position, context, change = (
        _floats(rows, ACCUMULATOR_SCALE) for rows in (pruner.position, pruner.context, pruner.change)
    )
    output = _floats(pruner.output[0], PRUNER_OUTPUT_SCALE)
    return SmallNetworks(_gated(_core.networks_of(model)[0]), FloatPruner(position, context, change, output))
