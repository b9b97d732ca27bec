"""The training loop, for either device. It needs the extra `train`, or on a GPU the extra `gpu`."""

import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from nardy import _core
from nardy._support import checks
from nardy._support.files import PathLike, as_path
from nardy._support.writing import make_folder, periodic_save, write_atomically
from nardy.errors import NardyError
from nardy.gpu.device import HOST, Device
from nardy.gpu.finding import cuda
from nardy.search.spec import network_file
from nardy.training.checkpoint import Checkpoint
from nardy.training.cube import CubeRecipe
from nardy.training.export import Floats, part_of
from nardy.training.recipes import NetworkRecipe, Recipe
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


def _check_kind(saved: Mapping[str, Floats], path: Path, *, is_of_cube: bool, from_zero: bool | None) -> None:
    """`from_zero` is None if the caller leaves that to the checkpoint."""
    if part_of(saved, "cube"):
        needed = None if is_of_cube else "--cube"
    elif is_of_cube:
        needed = "no --cube"
    elif part_of(saved, "teacher"):
        needed = "no --network" if from_zero is False else None
    else:
        needed = "no --from-zero" if from_zero else None
    if needed:
        raise NardyError(f"{path} goes on only with {needed}, as other options train other networks")


def _restore(recipe: Recipe, saved: Mapping[str, Floats], path: Path) -> None:
    if isinstance(recipe, CubeRecipe) and not recipe.corrects_the_network_of(saved):
        raise NardyError(f"{path} holds the cube of another network; give the --network that it was begun with")
    if isinstance(recipe, NetworkRecipe) and not recipe.is_taught_as(saved):
        raise NardyError(f"{path} has learnt from another judge; give the --network that it was begun with")
    for name, learner in recipe.learners.items():
        if own := part_of(saved, name):
            learner.restore(own)


def _checked_gpu() -> Device:
    with checks.needs_extra("gpu"):
        from nardy.gpu.self_check import checked_player

        return checked_player(cuda(), _core.Model.named(_core.DEFAULT_NETWORK, "")).device


class Trainer:
    """Trains networks by self-play in `folder`. It resumes from the checkpoint there, if there is one.

    It fits `fast`, the scout and the pruner to the judge of `network`, which is named as for an Engine. With
    `from_zero` it first trains a judge of its own. If you give neither, a new run on the `device` "cpu" learns from
    "strong", and one on "cuda" begins from zero. With `cube_for`, which also names a network, it trains only that one's
    cube network. Between rounds, PyTorch's threads and random numbers are as the caller left them.

    Raises NardyError if the checkpoint is damaged or is of other training, and if `network` has no judge.
    """

    def __init__(
        self,
        folder: PathLike,
        seed: int,
        device: str = "cpu",
        cube_for: PathLike | bytes | None = None,
        *,
        network: PathLike | bytes | None = None,
        from_zero: bool = False,
    ) -> None:
        checks.one_of("device", device, ("cpu", "cuda"))
        if (cube_for is not None) + (network is not None) + checks.flag("from_zero", from_zero) > 1:
            raise NardyError("give only one of cube_for, network and from_zero")
        named = network_file(network if cube_for is None else cube_for)
        self._device = HOST if device == "cpu" else _checked_gpu()
        self._folder = as_path(folder)
        make_folder(self._folder)
        path = self._folder / CHECKPOINT_NAME
        checkpoint = Checkpoint.load(path) if path.exists() else Checkpoint(0, {})
        saved = checkpoint.weights
        is_chosen = from_zero or network is not None
        if saved:
            _check_kind(saved, path, is_of_cube=cube_for is not None, from_zero=from_zero if is_chosen else None)
        if not is_chosen:
            from_zero = bool(part_of(saved, "teacher")) if saved else device == "cuda"

        self._done = checkpoint.rounds
        self._torch = TorchSettings(self._device, seed + self._done)
        try:
            with self._device.in_use(), self._torch.in_force():
                if cube_for is None:
                    own_seed = (seed << 32) + self._done
                    self._recipe: Recipe = NetworkRecipe(self._device, own_seed, None if from_zero else named, saved)
                else:
                    self._recipe = CubeRecipe(named, seed)
                if saved:
                    _restore(self._recipe, saved, path)
        except (RuntimeError, KeyError) as error:
            if not saved:
                raise
            raise NardyError(f"{path} holds the weights of another kind of network") from error

    @property
    def network_paths(self) -> list[Path]:
        """The files that `save_networks` writes."""
        return [self._folder / name for name in self._recipe.file_names]

    def train(self, rounds: int) -> Iterator[Report]:
        """Goes on until `rounds` rounds are done in all, and yields a report after each.

        Raises NardyError if a run from zero would then leave its small networks less than their quarter of the rounds.
        """
        if max(rounds, self._done) < (least := self._recipe.least_rounds):
            raise NardyError(
                f"the small networks learn only after the teacher, so this run needs --rounds {least} or more",
                reason="untrained",
                least=least,
            )
        if self._done >= rounds:
            return
        coming = self._recipe.play(self._done, rounds)
        with ThreadPoolExecutor(max(1, (os.cpu_count() or 1) // 2)) as helpers:
            while self._done < rounds:
                with self._device.in_use(), self._torch.in_force():
                    lessons = next(coming)
                    losses = {name: self._recipe.learners[name].fit(each, helpers) for name, each in lessons.items()}
                self._done += 1
                if self._done == rounds:
                    self._save_progress()
                elif self._done % ROUNDS_PER_SAVE == 0:
                    with periodic_save():
                        self._save_progress()
                yield Report(self._done, losses)

    def _save_progress(self) -> None:
        with self._device.in_use():
            weights = self._recipe.weights()
        Checkpoint(self._done, weights).save(self._folder / CHECKPOINT_NAME)
        self._save_networks(is_last=False)

    def save_networks(self) -> list[Path]:
        """Writes the networks as they now stand, and returns their paths.

        Raises NardyError if it cannot write, or if a run from zero is still training its teacher.
        """
        if self._recipe.is_teacher_ahead(self._done):
            raise NardyError("the small networks have not yet learnt from the teacher, so train on", reason="untrained")
        return self._save_networks(is_last=True)

    def _save_networks(self, *, is_last: bool) -> list[Path]:
        with self._device.in_use(), self._torch.in_force():
            files = {self._folder / name: data for name, data in self._recipe.files(is_last=is_last).items()}
        for path, data in files.items():
            write_atomically(path, data)
        return list(files)
