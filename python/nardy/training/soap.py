"""The SOAP optimiser: Adam in the eigenbasis of each matrix's gradient statistics (Vyas et al., 2024)."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM_DECAY, VARIANCE_DECAY = 0.95, 0.99
STEPS_PER_BASIS, WARM_UP_STEPS = 40, 200
# Rotating a longer axis costs more time than it saves.
LONGEST_ROTATED_AXIS = 300


def _first_state(parameter: Tensor) -> dict[str, Any]:
    sizes = enumerate(parameter.shape if parameter.dim() == 2 else ())
    bases = {axis: torch.eye(size) for axis, size in sizes if size <= LONGEST_ROTATED_AXIS}
    statistics = {axis: torch.zeros_like(basis) for axis, basis in bases.items()}
    momentum, variance = torch.zeros_like(parameter), torch.zeros_like(parameter)
    return {"step": 0, "momentum": momentum, "variance": variance, "bases": bases, "statistics": statistics}


def _turned(matrix: Tensor, turns: dict[int, Tensor]) -> Tensor:
    for axis, turn in turns.items():
        matrix = turn.T @ matrix if axis == 0 else matrix @ turn
    return matrix


def _renew_bases(state: dict[str, Any]) -> None:
    for axis, statistic in state["statistics"].items():
        scaled = statistic.double() / (statistic.trace() + 1e-30)
        basis = torch.linalg.eigh(scaled + 1e-10 * torch.eye(len(scaled)))[1].float()
        turn, state["bases"][axis] = state["bases"][axis].T @ basis, basis
        state["momentum"] = _turned(state["momentum"], {axis: turn})
        state["variance"] = _turned(state["variance"], {axis: turn.square()})


def _direction(state: dict[str, Any], gradient: Tensor) -> Tensor:
    if state["step"] % 2 == 1:
        for axis, statistic in state["statistics"].items():
            rows = gradient if axis == 0 else gradient.T
            statistic.addmm_(rows, rows.T, beta=VARIANCE_DECAY)
    if state["step"] % STEPS_PER_BASIS == 1:
        _renew_bases(state)
    gradient = _turned(gradient, state["bases"])
    state["momentum"].lerp_(gradient, 1 - MOMENTUM_DECAY)
    state["variance"].lerp_(gradient.square(), 1 - VARIANCE_DECAY)
    back = {axis: basis.T for axis, basis in state["bases"].items()}
    return _turned(state["momentum"] / state["variance"].sqrt().add_(1e-10), back)


class Soap(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor], lr: float = 1e-3, weight_decay: float = 0.01) -> None:
        super().__init__(parameters, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for parameter in (each for each in group["params"] if each.grad is not None):
                state = self.state[parameter] = self.state[parameter] or _first_state(parameter)
                steps = state["step"] = state["step"] + 1
                rate = group["lr"] * min(1, steps / WARM_UP_STEPS)
                correction = (1 - VARIANCE_DECAY**steps) ** 0.5 / (1 - MOMENTUM_DECAY**steps)
                if parameter.dim() == 2:
                    parameter.mul_(1 - rate * group["weight_decay"])
                parameter.sub_(_direction(state, parameter.grad), alpha=rate * correction)
