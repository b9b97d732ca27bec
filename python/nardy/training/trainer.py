"""The training loop, for either device. It needs the extra `train`, or on a GPU the extra `gpu`."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import torch

from nardy._support import checks
from nardy._support.files import PathLike, as_path, make_folder, write_atomically
from nardy.errors import NardyError
from nardy.gpu.device import HOST, cuda
from nardy.search.spec import network_file
from nardy.training.checkpoint import Checkpoint
from nardy.training.cube import CubeRecipe
from nardy.training.export import part_of
from nardy.training.learner import weights_of
from nardy.training.recipes import Recipe, ShippedNetworks, SmallNetwork
from nardy.training.torch_settings import TorchSettings

__all__ = ["CHECKPOINT_NAME", "ROUNDS_PER_SAVE", "Report", "Trainer"]

CHECKPOINT_NAME = "checkpoint.npz"
"""The name of the checkpoint in a training folder."""
ROUNDS_PER_SAVE = 10
"""How many rounds pass between saves of the checkpoint."""


@dataclass(frozen=True)
class Report:
    """What one round of training did."""

    round: int
    """How many rounds are now done in all."""
    losses: dict[str, float]
    """The mean loss over the round, for each network that learnt."""


def _restore(recipe: Recipe, checkpoint: Checkpoint, path: Path) -> None:
    for kind in (SmallNetwork, ShippedNetworks, CubeRecipe):
        if part_of(checkpoint.weights, kind.main_learner) and not isinstance(recipe, kind):
            raise NardyError(f"{path} goes on only with {kind.options}, as other options train other networks")
    if isinstance(recipe, CubeRecipe) and not recipe.corrects_the_network_of(checkpoint.weights):
        raise NardyError(f"{path} holds the cube of another network; give the --network that it was begun with")
    try:
        for name, learner in recipe.learners.items():
            learner.restore({key: torch.from_numpy(array) for key, array in part_of(checkpoint.weights, name).items()})
    except RuntimeError as error:
        raise NardyError(f"{path} holds the weights of another kind of network") from error


class Trainer:
    """Trains networks by self-play in `folder`. It resumes from the checkpoint there, if there is one.

    On the `device` "cpu" it trains one small network, and on "cuda" those that nardy ships. With `cube_for`, which
    names a network as for an Engine, it trains only that one's cube network. Between rounds, PyTorch's threads and
    random numbers are as the caller left them. Raises NardyError if the checkpoint is damaged or is of other training.
    """

    def __init__(
        self, folder: PathLike, seed: int, device: str = "cpu", cube_for: PathLike | bytes | None = None
    ) -> None:
        checks.one_of("device", device, ("cpu", "cuda"))
        network = None if cube_for is None else network_file(cube_for)
        self._device = HOST if device == "cpu" else cuda()
        self._folder = as_path(folder)
        make_folder(self._folder)
        path = self._folder / CHECKPOINT_NAME
        checkpoint = Checkpoint.load(path) if path.exists() else None
        self._done = checkpoint.rounds if checkpoint else 0
        self._torch = TorchSettings(self._device, seed + self._done)
        with self._device.in_use(), self._torch.in_force():
            self._recipe = self._new_recipe(seed, device, network, checkpoint)
            if checkpoint:
                _restore(self._recipe, checkpoint, path)

    def _new_recipe(self, seed: int, device: str, cube_for: bytes | None, checkpoint: Checkpoint | None) -> Recipe:
        if cube_for is not None:
            return CubeRecipe(cube_for, seed)
        if device == "cpu":
            return SmallNetwork(seed)
        return ShippedNetworks(self._device, (seed << 32) + self._done, checkpoint.weights if checkpoint else {})

    @property
    def network_paths(self) -> list[Path]:
        """The files that `save_networks` writes."""
        return [self._folder / name for name in self._recipe.file_names]

    def train(self, rounds: int) -> Iterator[Report]:
        """Goes on until `rounds` rounds are done in all, and yields a report after each."""
        if self._done >= rounds:
            return
        coming = self._recipe.play(self._done, rounds)
        with self._device.in_use(), ThreadPoolExecutor(max(1, (os.cpu_count() or 1) // 2)) as helpers:
            while self._done < rounds:
                with self._torch.in_force():
                    lessons = next(coming)
                    losses = {name: self._recipe.learners[name].fit(each, helpers) for name, each in lessons.items()}
                self._done += 1
                if self._done % ROUNDS_PER_SAVE == 0 or self._done == rounds:
                    Checkpoint(self._done, weights_of(self._recipe.learners)).save(self._folder / CHECKPOINT_NAME)
                    self._save_networks(is_last=False)
                yield Report(self._done, losses)

    def save_networks(self) -> list[Path]:
        """Writes the networks as they now stand, and returns their paths. Raises NardyError if it cannot write."""
        return self._save_networks(is_last=True)

    def _save_networks(self, *, is_last: bool) -> list[Path]:
        with self._device.in_use(), self._torch.in_force():
            files = {self._folder / name: data for name, data in self._recipe.files(is_last=is_last).items()}
        for path, data in files.items():
            write_atomically(path, data)
        return list(files)
