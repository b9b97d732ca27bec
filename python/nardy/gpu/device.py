"""Where the kernels run: on a GPU, or as plain loops in the host form."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import torch
from numpy.typing import ArrayLike
from torch import Tensor

from nardy import _core
from nardy.errors import NardyError
from nardy.gpu import kernels

# An item is a position with a roll. The most plays that items can have on average fill a ninth of this.
_BYTES_PER_ITEM = 80_000
_MOST_ITEMS = 1 << 20
_HOST_ITEMS = 1 << 14
_STRUCT_SIZES = _core.struct_sizes()


@cache
def name_of_kernel(class_name: str) -> str:
    """CountPlays is count_plays in the C++."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", class_name).lower()


class Device:
    """The host form, which runs each kernel as a loop on the CPU."""

    is_gpu = False
    place = torch.device("cpu")
    real = torch.float32
    most_items = _HOST_ITEMS
    """How many items are worked on at once. All other sizes follow from it, so it bounds the memory."""

    def empty(self, *shape: int, dtype: torch.dtype | None = None) -> Tensor:
        return torch.empty(shape, dtype=dtype or self.real, device=self.place)

    def zeros(self, *shape: int, dtype: torch.dtype | None = None) -> Tensor:
        return self.empty(*shape, dtype=dtype).zero_()

    def structs(self, name: str, count: int) -> Tensor:
        """Rows of 64-bit words, which PyTorch moves faster than bytes."""
        return self.empty(count, _STRUCT_SIZES[name] // 8, dtype=torch.int64)

    def copy(self, array: ArrayLike, dtype: torch.dtype | None = None) -> Tensor:
        return torch.as_tensor(array).to(self.place, dtype).contiguous()

    def copy_structs(self, rows: ArrayLike) -> Tensor:
        return self.copy(rows).view(torch.int64)

    def run(self, count: int, kernel: tuple[Tensor | int | None, ...]) -> None:
        """Calls a kernel from `kernels` for each index below `count`. Its tensors must be contiguous."""
        if count:
            words = [each.data_ptr() if isinstance(each, Tensor) else each or 0 for each in kernel]
            self._launch(name_of_kernel(type(kernel).__name__), count, words)

    def _launch(self, kernel: str, count: int, words: list[int]) -> None:
        _core.run_on_host(kernel, count, words)

    def replayed(self, work: Callable[[], None]) -> Callable[[], None]:
        """A quicker `work`, which must launch the same kernels on the same tensors every time."""
        return work

    def in_short_floats(self) -> AbstractContextManager[Any]:
        """Within this, training multiplies matrices in 16-bit floats, where that is quicker."""
        return torch.autocast("cpu", torch.bfloat16, enabled=getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())

    def _attach(self) -> None:
        """Readies the calling thread."""

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """All work on the device goes inside this."""
        try:
            self._attach()
            yield
        except RuntimeError as error:
            if not any(sign in str(error) for sign in ("out of memory", "ALLOC_FAILED")):
                raise
            raise NardyError(
                "the GPU ran out of memory: free some, or go on with the CPU", reason="out_of_memory"
            ) from None


class Gpu(Device):
    is_gpu = True
    real = torch.float16

    def __init__(self) -> None:
        from nardy.gpu.program import Program

        self.place = torch.device("cuda", 0)
        with self.in_use():
            properties: Any = torch.cuda.get_device_properties(self.place)
            self.most_items = min(_MOST_ITEMS, properties.total_memory // _BYTES_PER_ITEM // 1024 * 1024)
            self._program = Program(f"sm_{properties.major}{properties.minor}")
            self._databases = [self.copy(table) for table in _core.databases()]
            self.run(1, kernels.UseDatabases(*self._databases))
            torch.cuda.synchronize(self.place)

    def _launch(self, kernel: str, count: int, words: list[int]) -> None:
        self._program.launch(kernel, count, words, torch.cuda.current_stream(self.place).cuda_stream)

    def replayed(self, work: Callable[[], None]) -> Callable[[], None]:
        graphs: list[torch.cuda.CUDAGraph] = []

        def replay() -> None:
            if graphs:
                graphs[0].replay()
                return
            # Libraries set themselves up on a stream's first use, which cannot be recorded.
            stream = torch.cuda.Stream()
            graph = torch.cuda.CUDAGraph()
            torch.cuda.synchronize()
            with torch.cuda.stream(stream):
                work()
            with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
                work()
            graphs.append(graph)

        return replay

    def in_short_floats(self) -> AbstractContextManager[Any]:
        return torch.autocast("cuda", self.real, cache_enabled=False)

    def _attach(self) -> None:
        torch.cuda.set_device(self.place)
        torch.cuda.synchronize(self.place)


HOST = Device()
_gpu = cache(Gpu)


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
    return _gpu()
