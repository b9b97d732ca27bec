"""The way to the GPU's code, which is loaded only when it is asked for."""

from typing import TYPE_CHECKING

from nardy._support import checks
from nardy.errors import NardyError
from nardy.rollouts.options import Settings
from nardy.search.searcher import Searcher

if TYPE_CHECKING:
    from nardy.gpu.ranges import Waves

DEVICES = ("cpu", "cuda")


def gpu_of(searcher: Searcher) -> "Waves":
    """Raises NardyError, saying what is missing."""
    with checks.needs_extra("gpu"):
        from nardy.gpu.ranges import waves_of

        return waves_of(searcher.model)


def check_device_can(searcher: Searcher, settings: Settings) -> None:
    depths = {"plies": settings.plies, "cube_plies": settings.cube_plies if settings.cubeful else 0}
    for name, plies in depths.items():
        if plies and searcher.device == "cuda":
            raise NardyError(f"a GPU plays trials at 0-ply only, so {name}={plies} needs the device cpu")
