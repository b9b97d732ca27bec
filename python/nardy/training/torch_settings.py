"""PyTorch's settings belong to the whole process, so training only borrows them for each piece of work."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from nardy.gpu.device import Device


class TorchSettings:
    def __init__(self, device: Device, seed: int) -> None:
        self._generators = [torch.default_generator, *([torch.cuda.default_generators[0]] if device.is_gpu else [])]
        self._random_states = [torch.Generator(each.device).manual_seed(seed).get_state() for each in self._generators]

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """The engine plays on the other cores, so PyTorch gets one thread."""
        threads = torch.get_num_threads()
        # PyTorch cannot be asked whether it flushes denormal numbers, so we try one.
        flushed = (torch.tensor(1e-30) * 1e-10).item() == 0
        self._swap_random_states()
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        try:
            yield
        finally:
            torch.set_flush_denormal(flushed)
            torch.set_num_threads(threads)
            self._swap_random_states()

    def _swap_random_states(self) -> None:
        others = [generator.get_state() for generator in self._generators]
        for generator, state in zip(self._generators, self._random_states, strict=True):
            generator.set_state(state)
        self._random_states = others
