"""The training loop, for either device."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import torch

from nardy._support.files import make_folder, write_atomically
from nardy.errors import NardyError
from nardy.gpu.device import HOST, cuda
from nardy.training.checkpoint import Checkpoint
from nardy.training.cube import CubeRecipe
from nardy.training.export import part_of
from nardy.training.learner import weights_of
from nardy.training.recipes import Recipe, ShippedNetworks, SmallNetwork

CHECKPOINT_NAME = "checkpoint.npz"
ROUNDS_PER_SAVE = 10


@dataclass(frozen=True)
class Report:
    round: int
    losses: dict[str, float]
    """The mean over the round, for each network that learnt."""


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
    """It resumes from the checkpoint in `folder`, if there is one. With `cube_for`, the bytes of a network file, it
    trains only that file's cube network."""

    def __init__(self, folder: Path, seed: int, device: str = "cpu", cube_for: bytes | None = None) -> None:
        self._device = HOST if device == "cpu" else cuda()
        self._folder, path = folder, folder / CHECKPOINT_NAME
        make_folder(folder)
        checkpoint = Checkpoint.load(path) if path.exists() else None
        self._done = checkpoint.rounds if checkpoint else 0
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        torch.backends.cuda.matmul.allow_tf32 = True
        torch.manual_seed(seed + self._done)
        with self._device.in_use():
            self._recipe = self._new_recipe(seed, device, cube_for)
            if checkpoint:
                _restore(self._recipe, checkpoint, path)

    def _new_recipe(self, seed: int, device: str, cube_for: bytes | None) -> Recipe:
        if cube_for is not None:
            return CubeRecipe(cube_for, seed)
        if device == "cpu":
            return SmallNetwork(seed)
        return ShippedNetworks(self._device, (seed << 32) + self._done)

    @property
    def network_paths(self) -> list[Path]:
        return [self._folder / name for name in self._recipe.file_names]

    def train(self, rounds: int) -> Iterator[Report]:
        """Goes on until `rounds` rounds are done in all."""
        with self._device.in_use(), ThreadPoolExecutor(max(1, (os.cpu_count() or 1) // 2)) as helpers:
            for lessons in self._recipe.play(self._done, rounds) if self._done < rounds else ():
                losses = {name: self._recipe.learners[name].fit(lesson, helpers) for name, lesson in lessons.items()}
                self._done += 1
                if self._done % ROUNDS_PER_SAVE == 0 or self._done == rounds:
                    Checkpoint(self._done, weights_of(self._recipe.learners)).save(self._folder / CHECKPOINT_NAME)
                    self.save_networks(is_last=False)
                yield Report(self._done, losses)

    def save_networks(self, *, is_last: bool = True) -> list[Path]:
        with self._device.in_use():
            files = {self._folder / name: data for name, data in self._recipe.files(is_last=is_last).items()}
        for path, data in files.items():
            write_atomically(path, data)
        return list(files)
