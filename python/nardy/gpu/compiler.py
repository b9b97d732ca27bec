"""Compiles the kernels with NVRTC, which needs neither a toolkit nor a GPU."""

from collections.abc import Callable
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from cuda.bindings import nvrtc

from nardy import _core
from nardy.errors import NardyError
from nardy.gpu.driver import checked
from nardy.gpu.remembering import remembered

_SOURCE = Path(__file__).parent / "source"
# NVRTC has no standard library, so NVIDIA's stands in for it. A toolkit's own copy of that may be too old.
_LIBRARY = "nvidia-cuda-cccl"
_STANDARD_HEADERS = "algorithm array bit cmath cstddef cstdint cstring optional span type_traits utility"


def version() -> str:
    status, major, minor = nvrtc.nvrtcVersion()
    checked((status,))
    return f"{major}.{minor}"


def known_architectures() -> list[int]:
    """As in 90 for sm_90, from the oldest up."""
    return sorted(checked(nvrtc.nvrtcGetSupportedArchs()))


def target_for(architecture: int) -> str:
    """For a GPU that the compiler does not know, this is portable code, which the GPU's own driver finishes."""
    known = known_architectures()
    if architecture in known:
        return f"sm_{architecture}"
    if architecture < known[0]:
        raise NardyError(f"this GPU is too old: it is sm_{architecture}, and NVRTC {version()} needs sm_{known[0]}")
    return f"compute_{max(each for each in known if each < architecture)}"


def _output(program: Any, get_size: Callable[..., Any], get: Callable[..., Any]) -> bytes:
    output = bytearray(checked(get_size(program)))
    checked(get(program, output))
    return bytes(output)


def compiled(target: str) -> bytes:
    """The code for a target such as sm_90 or compute_90."""
    names = _STANDARD_HEADERS.split()
    headers = [f"#include <cuda/std/{name}>\nnamespace std {{ using namespace cuda::std; }}".encode() for name in names]
    options = [
        "-std=c++20",
        "-default-device",
        f"-arch={target}",
        "-fmad=false",  # The CPU does not fuse a product with a sum either, and exact ties decide some doubles.
        f"-DNARDY_HOST_LAYOUT={_core.KERNEL_LAYOUT}",
        f"-I{_SOURCE}",
        f"-I{distribution(_LIBRARY).locate_file('nvidia/cu13/include/cccl')}",
        "-diag-suppress=161",  # It is about GCC's pragmas.
    ]
    source = (_SOURCE / "cuda" / "program.cu").read_bytes()
    program = checked(nvrtc.nvrtcCreateProgram(source, b"program.cu", len(names), headers, [*map(str.encode, names)]))
    try:
        (status,) = nvrtc.nvrtcCompileProgram(program, len(options), [*map(str.encode, options)])
        if status:
            log = _output(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog)
            raise NardyError(f"the kernels cannot be compiled for {target}: {log[:-1].decode().strip()}")
        if target.startswith("compute_"):
            return _output(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX)
        return _output(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN)
    finally:
        nvrtc.nvrtcDestroyProgram(program)


def code_for(architecture: int) -> bytes:
    """Compiling is slow, so the code is kept in the user's cache."""
    target = target_for(architecture)
    tools = f"NVRTC {version()}, library {distribution(_LIBRARY).version}"
    return remembered(f"{target}.cubin", tools, lambda: compiled(target))
