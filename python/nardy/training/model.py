"""The networks in floating point."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from nardy import _core
from nardy._core import (
    CHECKER_ROWS,
    FEATURES,
    INPUTS,
    PLACES,
    PRUNER_CONTEXTS,
    PRUNER_WIDTH,
    ROWS_PER_PLACE,
    Learnt,
    Wiring,
)
from nardy.training import chain, export
from nardy.training.export import Floats, Layer, Shape
from nardy.training.losses import ranking_loss, value_loss

# The engine skips products that are zero.
SPARSITY_WEIGHT = 2e-4
STUDENT_CUBE_WEIGHT = 0.3
TEACHER_CUBE_WEIGHT = 0.2

_ACCUMULATOR_LIMIT = 0.99 * _core.WORD_SCALE / _core.ACCUMULATOR_SCALE
_DENSE_LIMIT = 0.99 * _core.WORD_SCALE / _core.DENSE_SCALE
_SUM_LIMIT = 0.98 * 2**31 / (_core.DENSE_SCALE * _core.ACTIVATION_SCALE)


def _random(*shape: int, spread: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(shape) * spread)


def _filled(*shape: int, value: float) -> nn.Parameter:
    return nn.Parameter(torch.full(shape, value))


def _product(sums: Tensor) -> Tensor:
    return torch.mul(*functional.hardtanh(sums, 0, _core.MOST_FACTOR).chunk(2, dim=-1))


def _shrinkage(bounds: Tensor, limit: float) -> Tensor:
    return (limit / bounds).clamp(max=1)


def _first_layer_shrinkage(*parts: Tensor) -> Tensor:
    bounds = export.accumulator_bounds(*(part.detach().cpu().numpy() for part in parts))
    return _shrinkage(torch.from_numpy(bounds), _ACCUMULATOR_LIMIT).to(parts[0].device)


def keep_sums_in_range(layer: nn.Linear, most_input: float) -> None:
    """Shrinks any unit whose sum could overflow, for inputs of either sign."""
    layer.weight.clamp_(-_DENSE_LIMIT, _DENSE_LIMIT)
    factor = _shrinkage(most_input * layer.weight.abs().sum(1) + layer.bias.abs(), _SUM_LIMIT)
    layer.weight.mul_(factor[:, None])
    layer.bias.mul_(factor)


def head_of(inputs: Tensor, heads: int) -> Tensor:
    """Chooses each position's head, just as the core's `Shape::head_of` does."""
    occupied: Tensor = inputs[:, :CHECKER_ROWS:ROWS_PER_PLACE].unflatten(1, (2, PLACES))
    ours_back, theirs_back = occupied[:, :, 19:].amax(2).unbind(1)
    in_contact = (ours_back + theirs_back * (2 + occupied[:, 0, -1])) * (heads == 6)
    # Feature 9 is the mover's pips to break contact.
    return in_contact.masked_fill(inputs[:, CHECKER_ROWS + 9] == 0, heads - 1).long()


class Network(nn.Module):
    """Calling it with a batch gives the loss."""

    def keep_in_range(self) -> None:
        """Shrinks whatever could overflow the engine's integers."""

    def arrays(self) -> dict[str, Floats]:
        return {name: tensor.cpu().numpy().copy() for name, tensor in self.state_dict().items()}


class Gated(Network):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        # The sizes of the weights tell the rest of the shape.
        self.register_buffer("wiring", torch.tensor(float(shape.wiring)))
        self.checkers = _random(CHECKER_ROWS, 2 * shape.products, spread=0.05)
        self.features = _random(FEATURES, shape.featured, spread=0.1)
        self.bias = _filled(2 * shape.products, value=0.1)
        outputs = _core.CHANCES if shape.learnt == Learnt.CHANCES else _core.OUTPUTS
        layers = list(pairwise([shape.products, *[shape.hidden] * (shape.depth + 1), outputs]))
        # The heads begin alike, which the rarer ones gain from.
        self.weights = nn.ParameterList(
            torch.randn(layer).repeat(shape.heads, 1, 1) / (3 * layer[0]) ** 0.5 for layer in layers
        )
        self.biases = nn.ParameterList(torch.full((shape.heads, size), 0.2) for _, size in layers)
        nn.init.zeros_(self.biases[-1])

    def logits(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the logits, and the first layer's products."""
        features = functional.pad(self.features, (0, len(self.bias) - self.shape.featured))
        first = functional.pad(
            torch.cat([self.checkers, features, self.bias[None]]), (0, 0, 0, INPUTS - chain.FIRST_UNIT)
        )
        products = _product(inputs @ first)
        (second, bias), *middle, last = zip(self.weights, (bias[:, None] for bias in self.biases), strict=True)
        sums = (products @ second.transpose(0, 1).flatten(1)).unflatten(1, (len(second), -1)).transpose(0, 1) + bias
        with torch.autocast(inputs.device.type, enabled=False):
            for weights, bias in middle:
                found = torch.baddbmm(bias, functional.hardtanh(sums, 0, _core.MOST_HIDDEN), weights)
                sums = sums + found if self.shape.wiring == Wiring.RESIDUAL else found
            every_head = torch.baddbmm(last[1], functional.hardtanh(sums, 0, _core.MOST_HIDDEN), last[0])
        own = head_of(inputs, self.shape.heads)[None, :, None].expand(1, -1, every_head.shape[2])
        return every_head.gather(0, own)[0], products

    def forward(self, inputs: Tensor, labels: Tensor) -> Tensor:
        logits, products = self.logits(inputs)
        loss = value_loss(logits, inputs, labels, STUDENT_CUBE_WEIGHT, is_scaled=True)
        return loss + SPARSITY_WEIGHT * products.mean(dtype=torch.float32)

    def keep_in_range(self) -> None:
        factor = _first_layer_shrinkage(self.checkers, self.bias, self.features)
        for parameter in (self.checkers, self.bias, self.features):
            parameter.mul_(factor[: parameter.shape[-1]]).clamp_(-_ACCUMULATOR_LIMIT, _ACCUMULATOR_LIMIT)
        for depth, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            weights.clamp_(-_DENSE_LIMIT, _DENSE_LIMIT)
            # Inputs are never negative, so the weights of one sign bound a sum.
            one_sign = torch.maximum(weights.clamp(min=0).sum(1), -weights.clamp(max=0).sum(1))
            factor = _shrinkage(
                (_core.MOST_HIDDEN if depth else _core.MOST_FACTOR**2) * one_sign + bias.abs(), _SUM_LIMIT
            )
            weights.mul_(factor[:, None])
            bias.mul_(factor)


class Teacher(Network):
    """A linear layer, blocks of x += relu(x A + a) B, and a linear layer."""

    def __init__(self, width: int, blocks: int) -> None:
        super().__init__()
        self.first = _random(INPUTS, width, spread=0.1)
        self.inner = _random(blocks, width, width, spread=1.4 / width**0.5)
        self.inner_bias = _filled(blocks, width, value=0.0)
        self.outer = _random(blocks, width, width, spread=0.25 / width**0.5)
        self.last = _random(width, _core.PADDED_OUTPUTS, spread=0.003)
        self.last_bias = _filled(_core.PADDED_OUTPUTS, value=0.0)

    def logits(self, inputs: Tensor) -> Tensor:
        """This takes no gradients, and the weights must have the type of the inputs. Each position is a column."""
        stream = inputs.T @ self.first
        for inner, bias, outer in zip(self.inner, self.inner_bias, self.outer, strict=True):
            stream.addmm_(torch.addmm(bias, stream, inner).relu_(), outer)
        return torch.addmm(self.last_bias[:, None], self.last.T, stream.T)

    def forward(self, inputs: Tensor, labels: Tensor) -> Tensor:
        stream = inputs @ self.first
        blocks = (each.to(stream.dtype).unbind() for each in (self.inner, self.inner_bias, self.outer))
        for inner, bias, outer in zip(*blocks, strict=True):
            stream = torch.addmm(stream, torch.addmm(bias, stream, inner).relu_(), outer)
        logits = torch.addmm(self.last_bias, stream, self.last).float()
        return value_loss(logits, inputs, labels, TEACHER_CUBE_WEIGHT, is_scaled=False)

    def residual(self) -> chain.Residual:
        own = self.arrays()
        first = Layer(own["first"][: chain.CONSTANT], own["first"][chain.CONSTANT :].sum(0))
        blocks = map(chain.Block, map(Layer, own["inner"], own["inner_bias"]), own["outer"])
        last = Layer(own["last"][:, : _core.OUTPUTS], own["last_bias"][: _core.OUTPUTS])
        last.weights[:, _core.FIRST_CUBE_OUTPUT - 1] = 0  # padding
        return chain.Residual(first, list(blocks), last)


class Pruner(Network):
    def __init__(self) -> None:
        super().__init__()
        self.position = _random(CHECKER_ROWS, PRUNER_WIDTH, spread=0.05)
        self.context = _filled(PRUNER_CONTEXTS, PRUNER_WIDTH, value=0.4)
        self.change = _random(CHECKER_ROWS, PRUNER_WIDTH, spread=0.05)
        self.output = _random(PRUNER_WIDTH // 2, spread=2)

    def forward(self, positions: Tensor, contexts: Tensor, changes: Tensor, losses: Tensor) -> Tensor:
        chosen = contexts[:, None] == torch.arange(PRUNER_CONTEXTS, device=contexts.device)
        before = positions @ self.position + chosen.to(positions.dtype) @ self.context
        return ranking_loss((_product(changes @ self.change + before[:, None]) * self.output).sum(-1), losses)

    def keep_in_range(self) -> None:
        self.position.mul_(_first_layer_shrinkage(self.position))
        self.context.clamp_(-_ACCUMULATOR_LIMIT, _ACCUMULATOR_LIMIT)
        self.change.clamp_(-_ACCUMULATOR_LIMIT / 2, _ACCUMULATOR_LIMIT / 2)
        self.output.clamp_(-15.9, 15.9)
