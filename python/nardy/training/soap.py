"""The SOAP optimiser: Adam in the eigenbasis of each matrix's gradient statistics (Vyas et al., 2024)."""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM_DECAY, VARIANCE_DECAY = 0.95, 0.99
STEPS_PER_BASIS = 40
# Rotating a longer axis costs more time than it saves.
LONGEST_ROTATED_AXIS = 300


class _State:
    def __init__(self, parameter: Tensor) -> None:
        self.parameter = parameter
        self.momentum = torch.zeros_like(parameter)
        self.variance = torch.zeros_like(parameter)
        sizes = enumerate(parameter.shape if parameter.dim() == 2 else ())
        self.bases = {axis: torch.eye(size) for axis, size in sizes if size <= LONGEST_ROTATED_AXIS}
        self.statistics = {axis: torch.zeros_like(basis) for axis, basis in self.bases.items()}

    def rotated(self, matrix: Tensor, *, back: bool = False) -> Tensor:
        for axis, basis in self.bases.items():
            turn = basis.T if back else basis
            matrix = turn.T @ matrix if axis == 0 else matrix @ turn
        return matrix

    def observe(self, gradient: Tensor) -> None:
        for axis, statistic in self.statistics.items():
            rows = gradient if axis == 0 else gradient.T
            statistic.addmm_(rows, rows.T, beta=VARIANCE_DECAY)

    def renew_bases(self) -> None:
        for axis, statistic in self.statistics.items():
            scaled = statistic.double() / (statistic.trace() + 1e-30)
            basis = torch.linalg.eigh(scaled + 1e-10 * torch.eye(len(scaled)))[1].float()
            turn = self.bases[axis].T @ basis
            self.bases[axis] = basis
            if axis == 0:
                self.momentum, self.variance = turn.T @ self.momentum, turn.T.square() @ self.variance
            else:
                self.momentum, self.variance = self.momentum @ turn, self.variance @ turn.square()


class Soap:
    def __init__(self, parameters: Iterable[Tensor], weight_decay: float) -> None:
        self._states = [_State(parameter) for parameter in parameters]
        self._weight_decay = weight_decay
        self._steps = 0

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Applies the gradients and clears them."""
        self._steps += 1
        correction = (1 - VARIANCE_DECAY**self._steps) ** 0.5 / (1 - MOMENTUM_DECAY**self._steps)
        rate *= min(1, self._steps / 200)
        for state in self._states:
            parameter, gradient = state.parameter, state.parameter.grad
            if gradient is None:
                continue
            if self._steps % 2 == 1:
                state.observe(gradient)
            if self._steps % STEPS_PER_BASIS == 1:
                state.renew_bases()
            gradient = state.rotated(gradient)
            state.momentum.lerp_(gradient, 1 - MOMENTUM_DECAY)
            state.variance.lerp_(gradient.square(), 1 - VARIANCE_DECAY)
            direction = state.rotated(state.momentum / state.variance.sqrt().add_(1e-10), back=True)
            if parameter.dim() == 2:
                parameter.mul_(1 - rate * self._weight_decay)
            parameter.sub_(direction, alpha=rate * correction)
            parameter.grad = None
