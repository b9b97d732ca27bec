"""Forms of the host device for the GPU's tests. They need PyTorch."""

import torch
from nardy.gpu.device import Device
from torch.overrides import TorchFunctionMode

PRODUCTS = (torch.mm, torch.addmm, torch.Tensor.matmul, torch.Tensor.__matmul__)


class SummedInLongFloats(TorchFunctionMode):
    """Multiplies 16-bit matrices as a GPU does. PyTorch's own way on a CPU is very slow."""

    def __torch_function__(self, function, types, arguments=(), options=None):
        options = options or {}
        if function not in PRODUCTS or any(each.dtype != torch.float16 for each in arguments):
            return function(*arguments, **options)
        product = function(*(each.float() for each in arguments)).half()
        return options["out"].copy_(product) if "out" in options else product


class ShortFloats(Device):
    """The host form with a GPU's 16-bit floats, and with rubbish in its new memory, as a GPU has."""

    real = torch.float16
    description = "the host form in 16 bits"

    def empty(self, *shape, dtype=None):
        tensor = super().empty(*shape, dtype=dtype)
        tensor.view(-1).view(torch.uint8).fill_(0xFF)
        return tensor

    def run(self, count, kernel):
        """The host's kernels take 32 bits, so they work on copies, which are then rounded."""
        short = {name: each for name, each in kernel._asdict().items() if getattr(each, "dtype", None) == self.real}
        long = {name: each.float() for name, each in short.items()}
        Device().run(count, kernel._replace(**long))
        for name, each in short.items():
            each.copy_(long[name])

    def _attached(self):
        return SummedInLongFloats()
