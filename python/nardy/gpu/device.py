"""Where the kernels run. `Device` itself is the host form, which runs each of them as a loop on the CPU."""

import platform
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from nardy import _core
from nardy.errors import NardyError
from nardy.gpu.arguments import Kernel, checked_words, name_of_kernel

# An item is a position with a roll. Kernels number the plays of all their items in 32 bits.
MOST_ITEMS = (2**31 - 1) // _core.MOST_PLAYS

_STRUCT_SIZES = _core.struct_sizes()

Numbers = NDArray[Any]


def out_of_memory() -> NardyError:
    return NardyError("the GPU ran out of memory: free some, or go on with the CPU", reason="out_of_memory")


def gpu_failure(cause: str) -> NardyError:
    return NardyError(f"the GPU has failed, so go on with the CPU: {cause}", reason="gpu_failed", cause=cause)


def finite(results: Numbers) -> Numbers:
    """A 16-bit float can overflow in a position that the self-check has not tried. Raises NardyError if one has."""
    if not np.isfinite(results).all():
        raise gpu_failure("NaN")
    return results


class Device:
    is_gpu = False
    place = torch.device("cpu")
    real = torch.float32
    most_items = 1 << 14
    """How many items are worked on at once. All other sizes follow from it, so it bounds the memory."""
    description = f"the host form on {platform.machine()}, PyTorch {torch.__version__}"
    """It names the hardware and the libraries, as they can change what is computed."""
    _short_floats = torch.bfloat16
    _has_quick_short_floats = bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    def empty(self, *shape: int, dtype: torch.dtype | None = None) -> Tensor:
        return torch.empty(shape, dtype=dtype or self.real, device=self.place)

    def zeros(self, *shape: int, dtype: torch.dtype | None = None) -> Tensor:
        return self.empty(*shape, dtype=dtype).zero_()

    def structs(self, name: str, count: int) -> Tensor:
        """Rows of 64-bit words, which PyTorch moves faster than bytes."""
        return self.empty(count, _STRUCT_SIZES[name] // 8, dtype=torch.int64)

    def copy(self, array: ArrayLike, dtype: torch.dtype | None = None) -> Tensor:
        """It copies even on the CPU, because PyTorch aligns its memory as the kernels need, and NumPy does not."""
        return torch.as_tensor(array).to(self.place, dtype, copy=True, memory_format=torch.contiguous_format)

    def copy_structs(self, rows: ArrayLike) -> Tensor:
        return self.copy(rows).view(torch.int64)

    def run(self, count: int, kernel: Kernel) -> None:
        """Calls a kernel from `kernels` for each index below `count`."""
        if count:
            self._launch(name_of_kernel(type(kernel).__name__), count, checked_words(kernel, self.place, self.real))

    def _launch(self, kernel: str, count: int, words: list[int]) -> None:
        _core.run_on_host(kernel, count, words)

    def replayed(self, work: Callable[[], None]) -> Callable[[], None]:
        """A quicker `work`, which must launch the same kernels on the same tensors every time."""
        return work

    def in_short_floats(self) -> AbstractContextManager[Any]:
        """Within this, training multiplies matrices in 16-bit floats, where that is quicker."""
        # The cache would keep old weights until the end of `in_use`, and a graph cannot use it at all.
        return torch.autocast(
            self.place.type, self._short_floats, enabled=self._has_quick_short_floats, cache_enabled=False
        )

    def _attached(self) -> AbstractContextManager[Any]:
        """Within this, the calling thread may use the device."""
        return nullcontext()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """All work on the device goes inside this. A generator must not yield from there, as it belongs to a thread."""
        try:
            # The caller's own autocast would change the type of every product.
            with self._attached(), torch.autocast(self.place.type, enabled=False):
                yield
        except RuntimeError as error:
            # PyTorch has no type of error for what its libraries report.
            if any(sign in str(error) for sign in ("out of memory", "ALLOC_FAILED")):
                raise out_of_memory() from None
            if "CUDA" in str(error):
                raise gpu_failure(str(error).partition("\n")[0]) from error
            raise


HOST = Device()
