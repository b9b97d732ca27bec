"""The SOAP optimiser: Adam in the eigenbasis of each matrix's gradient statistics (Vyas et al., 2024).

A step only changes tensors in place, and decides nothing from their values, so that a GPU can replay it as a graph.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor, Future

import torch
from torch import Tensor

MOMENTUM_DECAY = 0.95
VARIANCE_DECAY = 0.99
WARM_UP_STEPS = 200
_ROWS = -2
_COLUMNS = -1


def _turned(matrix: Tensor, turns: dict[int, Tensor]) -> Tensor:
    for axis, turn in turns.items():
        matrix = turn.mT @ matrix if axis == _ROWS else matrix @ turn
    return matrix


def _eigenvectors(statistic: Tensor) -> Tensor:
    scaled = statistic.double() / (statistic.trace() + 1e-30)
    vectors: Tensor = torch.linalg.eigh(scaled + 1e-10 * torch.eye(len(scaled)))[1]
    return vectors.float()


class _State:
    """The optimiser's state for one parameter, which is a bias, a matrix or a stack of matrices."""

    def __init__(self, parameter: Tensor, is_bias: bool, longest_axis: int) -> None:
        self.parameter = parameter
        self.is_bias = is_bias
        self._momentum = torch.zeros_like(parameter)
        self._variance = torch.zeros_like(parameter)
        axes = [axis for axis in (_ROWS, _COLUMNS) if not is_bias and parameter.shape[axis] <= longest_axis]
        self._bases = {
            axis: torch.eye(parameter.shape[axis], device=parameter.device).repeat(*parameter.shape[:-2], 1, 1)
            for axis in axes
        }
        self._statistics = {axis: torch.zeros_like(basis) for axis, basis in self._bases.items()}
        self._coming: dict[int, list[Future[Tensor]]] = {}

    def observe(self, gradient: Tensor) -> None:
        for axis, statistic in self._statistics.items():
            rows = gradient if axis == _ROWS else gradient.mT
            statistic.lerp_(rows @ rows.mT, 1 - VARIANCE_DECAY)

    def direction(self, gradient: Tensor) -> Tensor:
        gradient = _turned(gradient, self._bases)
        self._momentum.lerp_(gradient, 1 - MOMENTUM_DECAY)
        self._variance.mul_(VARIANCE_DECAY).addcmul_(gradient, gradient, value=1 - VARIANCE_DECAY)
        back = {axis: basis.mT for axis, basis in self._bases.items()}
        return _turned(self._momentum / self._variance.sqrt().add_(1e-12), back)

    def renew_bases(self, helpers: Executor) -> None:
        for axis, parts in self._coming.items():
            old = self._bases[axis]
            new = torch.stack([part.result() for part in parts]).view(old.shape).to(old.device)
            turn = old.mT @ new
            self._momentum.copy_(_turned(self._momentum, {axis: turn}))
            self._variance.copy_(_turned(self._variance, {axis: turn.square()}))
            old.copy_(new)
        for axis, statistic in self._statistics.items():
            matrices = statistic.to("cpu", copy=True).view(-1, *statistic.shape[-2:])
            self._coming[axis] = [helpers.submit(_eigenvectors, matrix) for matrix in matrices]


class Soap:
    def __init__(self, named: Iterable[tuple[str, Tensor]], weight_decay: float, longest_axis: int) -> None:
        """Axes above `longest_axis` are not rotated, as that would cost more time than it saves."""
        self._states = [_State(each, "bias" in name or each.dim() == 1, longest_axis) for name, each in named]
        self.parameters = [state.parameter for state in self._states]
        self._weight_decay = weight_decay
        self.rate, self._steps = (self.parameters[0].new_zeros(()) for _ in range(2))

    @torch.no_grad()
    def step(self, gradients: Sequence[Tensor], *, observe: bool) -> None:
        """Only the gradients' direction counts. `observe` also adds them to the statistics."""
        gradients = [each.nan_to_num(0, 0, 0) for each in gradients]  # 16-bit floats can overflow
        norm = torch.stack([each.norm() for each in gradients]).norm() + 1e-12
        steps = self._steps.add_(1)
        rate = self.rate * (steps / WARM_UP_STEPS).clamp(max=1)
        size = rate * (1 - torch.pow(VARIANCE_DECAY, steps)).sqrt() / (torch.pow(MOMENTUM_DECAY, steps) - 1)
        kept = 1 - rate * self._weight_decay
        for state, gradient in zip(self._states, gradients, strict=True):
            gradient /= norm
            if observe:
                state.observe(gradient)
            if not state.is_bias:
                state.parameter.mul_(kept)
            state.parameter.addcmul_(state.direction(gradient), size)

    @torch.no_grad()
    def renew_bases(self, helpers: Executor) -> None:
        """Takes the eigenvectors that the last call asked the CPU for, and asks for new ones."""
        for state in self._states:
            state.renew_bases(helpers)
