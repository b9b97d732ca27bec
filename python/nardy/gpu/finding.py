"""Finds the device that is called cuda."""

import os
from functools import cache
from threading import Lock

import torch

from nardy.errors import NardyError
from nardy.gpu.device import HOST, Device

_finding = Lock()


@cache
def _first_gpu() -> Device:
    from nardy.gpu.nvidia import Gpu  # The host form needs none of NVIDIA's packages.

    return Gpu()


def cuda() -> Device:
    """The first GPU that the process can see, or the host form if NARDY_CUDA is "host". Raises NardyError."""
    if os.environ.get("NARDY_CUDA") == "host":
        return HOST
    if torch.version.cuda is None:
        raise NardyError(f"the device cuda needs PyTorch's build for CUDA, and {torch.__version__} is for the CPU only")
    if not torch.cuda.is_available():
        raise NardyError(
            f"the device cuda needs an NVIDIA GPU with a driver for CUDA {torch.version.cuda}, and none was found"
        )
    with _finding:
        return _first_gpu()
