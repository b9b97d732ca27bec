"""Turns a kernel's arguments into words, and holds each to the type that it has in the C++.

A kernel trusts its pointers, so a tensor of another type or layout would give wrong numbers, and no error.
"""

import re
from functools import cache
from typing import Any, Protocol

import torch
from torch import Tensor

from nardy import _core

_PARAMETERS = _core.kernel_parameters()
_WHOLE_NUMBERS = {
    "bool": range(2),
    "uint8": range(2**8),
    "int32": range(-(2**31), 2**31),
    "int64": range(-(2**63), 2**63),
}


class Kernel(Protocol):
    """One of the named tuples of `kernels`."""

    def _asdict(self) -> dict[str, Any]: ...


@cache
def name_of_kernel(class_name: str) -> str:
    """CountPlays is count_plays in the C++."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", class_name).lower()


def _fault_in_tensor(tensor: Tensor, parameter: _core.Parameter, place: torch.device, real: torch.dtype) -> str | None:
    if tensor.device != place:
        return f"is on {tensor.device}, not on {place}"
    if not tensor.is_contiguous():
        return "is not contiguous"
    if tensor.data_ptr() % parameter.alignment:
        return f"is not aligned to {parameter.alignment} bytes"
    if parameter.type == "struct":
        # A struct is a row of numbers, or else one number.
        is_right = parameter.size in (tensor.itemsize * tensor.shape[-1], tensor.itemsize)
        return None if is_right else f"does not hold structs of {parameter.size} bytes"
    wanted = real if parameter.type == "real" else getattr(torch, parameter.type)
    return None if tensor.dtype == wanted else f"holds {tensor.dtype}, not {wanted}"


def _fault(argument: object, parameter: _core.Parameter, place: torch.device, real: torch.dtype) -> str | None:
    if not parameter.is_pointer:
        fits = isinstance(argument, int) and int(argument) in _WHOLE_NUMBERS[parameter.type]
        return None if fits else f"does not fit the type {parameter.type}"
    if isinstance(argument, Tensor):
        return _fault_in_tensor(argument, parameter, place, real)
    return None if argument is None else "is not a tensor"


def checked_words(kernel: Kernel, place: torch.device, real: torch.dtype) -> list[int]:
    """`place` and `real` are the device's. Raises TypeError, which means a mistake in nardy itself."""
    kernel_name = name_of_kernel(type(kernel).__name__)
    words = []
    for (name, argument), parameter in zip(kernel._asdict().items(), _PARAMETERS[kernel_name], strict=True):
        if fault := _fault(argument, parameter, place, real):
            raise TypeError(f"the argument {name} of the kernel {kernel_name} {fault}")
        words.append(argument.data_ptr() if isinstance(argument, Tensor) else int(argument or 0))
    return words
