"""Loads the compiled kernels and launches them, through NVIDIA's driver."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from cuda.bindings import driver

from nardy import _core
from nardy.gpu.device import gpu_failure, out_of_memory

# A thread has at most 255 registers, so a block of this many fits any GPU, whatever its kernel. It is whole warps.
_THREADS_PER_BLOCK = 128
_Arguments = ctypes.c_int64 * (_core.struct_sizes()["Arguments"] // 8)


def checked(answer: tuple[Any, ...]) -> Any:
    """The result of a call of the driver or of NVRTC, which both give a status first. Raises NardyError."""
    status, *results = answer
    if status:
        raise out_of_memory() if status.name == "CUDA_ERROR_OUT_OF_MEMORY" else gpu_failure(status.name)
    return results[0] if results else None


def driver_version() -> str:
    """The driver's API tells only which CUDA it supports. Linux also has its exact release."""
    major, rest = divmod(checked(driver.cuDriverGetVersion()), 1000)
    supported = f"for CUDA {major}.{rest // 10}"
    with suppress(OSError):
        return f"{Path('/sys/module/nvidia/version').read_text(encoding='utf-8').strip()} {supported}"
    return supported


class Context:
    """The primary context of one GPU, which is the one that PyTorch uses. It lasts as long as the process."""

    def __init__(self, ordinal: int) -> None:
        checked(driver.cuInit(0))
        self._context = checked(driver.cuDevicePrimaryCtxRetain(checked(driver.cuDeviceGet(ordinal))))

    @contextmanager
    def current(self) -> Iterator[None]:
        """A new thread has no context, and unlike PyTorch the driver does not give it one."""
        checked(driver.cuCtxPushCurrent(self._context))
        try:
            yield
        finally:
            driver.cuCtxPopCurrent()  # An error here could only repeat an earlier one, and would hide it.


class Program:
    """The kernels, loaded in the current context."""

    def __init__(self, code: bytes) -> None:
        module = checked(driver.cuModuleLoadData(code))
        self._kernel = cache(lambda name: checked(driver.cuModuleGetFunction(module, f"nardy_{name}".encode())))

    def launch(self, kernel: str, count: int, words: Sequence[int], stream: int) -> None:
        """The driver copies the arguments before it returns, also into a graph that is being recorded."""
        values = ctypes.c_int64(count), _Arguments(*words)
        addresses = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        grid = -(-count // _THREADS_PER_BLOCK), 1, 1
        block = _THREADS_PER_BLOCK, 1, 1
        shared_bytes = 0
        function = self._kernel(kernel)
        checked(driver.cuLaunchKernel(function, *grid, *block, shared_bytes, stream, ctypes.addressof(addresses), 0))
