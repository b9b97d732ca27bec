"""Random networks, and what their float weights compute, written again with NumPy."""

from itertools import pairwise

import numpy as np
from nardy import _core
from nardy.training import chain, export


def random_network(products=128, featured=128, hidden=32, depth=1, wiring=_core.Wiring.RESIDUAL, heads=1):
    draw = np.random.default_rng(products + hidden).normal

    def layer(inputs, outputs):
        return export.Layer(draw(0, inputs**-0.5, (inputs, outputs)), draw(0, 0.2, outputs))

    sizes = [products, *[hidden] * (depth + 1), 12]
    first = draw(0, 0.1, (260, 2 * products)), draw(0.2, 0.1, 2 * products), draw(0, 0.1, (24, featured))
    return export.FloatNetwork(*first, [[layer(*pair) for pair in pairwise(sizes)] for _ in range(heads)], wiring)


def random_pruner(width):
    draw = np.random.default_rng(width).normal
    return export.FloatPruner(*(draw(0.02, 0.1, (rows, width)) for rows in (260, 42, 260)), draw(0, 4, width // 2))


def random_cube():
    draw = np.random.default_rng(3).normal
    sizes = pairwise([40, 96, 32, 8])
    layers = (export.Layer(draw(0, inputs**-0.5, (inputs, units)), draw(0, 0.2, units)) for inputs, units in sizes)
    return export.FloatCube(draw(0, 0.05, (260, 96)), *layers)


def random_residual(width, blocks):
    draw = np.random.default_rng(width).normal

    def layer(inputs, outputs, spread):
        return export.Layer(draw(0, spread, (inputs, outputs)), draw(0, 0.3, outputs))

    first = layer(284, width, 0.1)
    middle = [
        chain.Block(layer(width, width, width**-0.5), draw(0, 0.3 * width**-0.5, (width, width))) for _ in range(blocks)
    ]
    middle[-1].outer[::4] = 0  # units that can be spared, as in a trained network
    return chain.Residual(first, middle, layer(width, 12, width**-0.5))


def boards_of(structs):
    """From rows of bytes that begin with the core's Position."""
    return structs.view(np.uint8)[:, :96].reshape(-1, 2, 48)[:, :, 1:26]


def inputs_of(boards):
    examples = np.zeros((len(boards), _core.struct_sizes()["ValueSample"] // 2), np.uint8)
    examples[:, :96] = _core.nodes_of(boards, 0)[0][:, :96]
    inputs, labels = (np.empty((len(boards), size), np.float32) for size in (_core.INPUTS, _core.LABEL_SIZE))
    _core.run_on_host("read_examples", len(boards), [array.ctypes.data for array in (examples, inputs, labels)])
    return inputs[:, :284]


def _residual_logits(inputs, network):
    stream = inputs @ network.first.weights + network.first.bias
    for inner, outer in network.blocks:
        stream = stream + (stream @ inner.weights + inner.bias).clip(min=0) @ outer
    return stream @ network.last.weights + network.last.bias


def _gated_logits(inputs, network, heads):
    sums = inputs[:, :260] @ network.checkers + network.bias
    sums[:, : network.features.shape[1]] += inputs[:, 260:] @ network.features
    products = np.multiply(*np.split(sums.clip(0, 2), 2, axis=1))

    def head(second, *layers):
        sums = products @ second.weights + second.bias
        for layer in layers[:-1]:
            sums = sums * (network.wiring == _core.Wiring.RESIDUAL) + sums.clip(0, 8) @ layer.weights + layer.bias
        return sums.clip(0, 8) @ layers[-1].weights + layers[-1].bias

    return np.array([head(*layers) for layers in network.heads])[heads, np.arange(len(inputs))]


def float_chances(boards, network):
    rearmost = (np.arange(1, 26) * (boards > 0)).max(axis=2)
    is_race, (ours_back, theirs_back) = rearmost.sum(axis=1) <= 25, (rearmost > 18).T
    if isinstance(network, chain.Residual):
        logits = _residual_logits(inputs_of(boards), network)
    else:
        contact_head = ours_back + theirs_back * (2 + (boards[:, 0, 24] > 0)) if len(network.heads) == 6 else 0
        logits = _gated_logits(inputs_of(boards), network, np.where(is_race, -1, contact_head))

    win, *given = 1 / (1 + np.exp(-logits[:, :5].clip(-30, 30).T))
    may_be_gammoned, may_be_backgammoned = (boards.sum(axis=2) == 15).T, (~is_race[:, None] | (rearmost > 18)).T
    gammon, lose_gammon = win * given[0] * may_be_gammoned[1], (1 - win) * given[2] * may_be_gammoned[0]
    backgammon = gammon * given[1] * may_be_backgammoned[1]
    return np.stack([win, gammon, backgammon, lose_gammon, lose_gammon * given[3] * may_be_backgammoned[0]], 1)
