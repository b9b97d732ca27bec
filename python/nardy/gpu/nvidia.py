"""A real GPU as a device. PyTorch and our kernels share its primary context, and one stream."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

import torch

from nardy import _core
from nardy.gpu import compiler
from nardy.gpu.device import MOST_ITEMS, Device
from nardy.gpu.driver import Context, Program, driver_version

# The most plays that items can have on average fill a ninth of this.
_BYTES_PER_ITEM = 80_000
_MATMUL_SETTINGS = {
    # Logits are small differences of large sums, which must therefore be added up in 32 bits.
    "allow_fp16_accumulation": False,
    "allow_fp16_reduced_precision_reduction": False,
    # Only training multiplies 32-bit floats, and it can spare their last bits.
    "fp32_precision": "tf32",
}


@contextmanager
def our_matmul_settings() -> Iterator[None]:
    """They belong to the whole process, so we only borrow them."""
    matmul = torch.backends.cuda.matmul
    callers = {name: getattr(matmul, name) for name in _MATMUL_SETTINGS}
    try:
        for name, value in _MATMUL_SETTINGS.items():
            setattr(matmul, name, value)
        yield
    finally:
        for name, value in callers.items():
            setattr(matmul, name, value)


class Gpu(Device):
    is_gpu = True
    place = torch.device("cuda", 0)
    real = torch.float16
    _short_floats = real
    _has_quick_short_floats = True

    def __init__(self) -> None:
        # Threads take turns. One wave may need most of the memory, and nothing else may run while a graph is recorded.
        self._turn = RLock()
        self._context = Context(self.place.index)
        with self.in_use():
            properties: Any = torch.cuda.get_device_properties(self.place)
            architecture = 10 * properties.major + properties.minor
            self.most_items = min(MOST_ITEMS, properties.total_memory // _BYTES_PER_ITEM) // 1024 * 1024
            self.description = (
                f"{properties.name} (sm_{architecture}, {properties.uuid}), driver {driver_version()}, "
                f"NVRTC {compiler.version()}, PyTorch {torch.__version__}"
            )
            self._program = Program(compiler.code_for(architecture))
            self._databases = [self.copy(table) for table in _core.databases()]
            self._launch("use_databases", 1, [table.data_ptr() for table in self._databases])

    def _launch(self, kernel: str, count: int, words: list[int]) -> None:
        self._program.launch(kernel, count, words, torch.cuda.current_stream(self.place).cuda_stream)

    def replayed(self, work: Callable[[], None]) -> Callable[[], None]:
        graph: torch.cuda.CUDAGraph | None = None

        def replay() -> None:
            nonlocal graph
            if graph is None:
                graph = self._run_and_record(work)
            else:
                graph.replay()

        return replay

    def _run_and_record(self, work: Callable[[], None]) -> torch.cuda.CUDAGraph:
        """The default stream cannot be recorded, and nor can what libraries set up on another stream's first use."""
        usual = torch.cuda.current_stream(self.place)
        recorded = torch.cuda.Stream(self.place)
        recorded.wait_stream(usual)
        with torch.cuda.stream(recorded):
            work()
        usual.wait_stream(recorded)
        graph = torch.cuda.CUDAGraph()
        # This records the work, and does not run it. The caller's other threads may use the GPU meanwhile.
        with torch.cuda.graph(graph, stream=recorded, capture_error_mode="thread_local"):
            work()
        return graph

    @contextmanager
    def _attached(self) -> Iterator[None]:
        """Each thread has its own current device, context and stream, and the caller may have chosen others."""
        with (
            self._turn,
            torch.cuda.device(self.place),
            self._context.current(),
            torch.cuda.stream(torch.cuda.default_stream(self.place)),
            our_matmul_settings(),
        ):
            yield
