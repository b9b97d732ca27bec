"""Compares a device with the CPU before its first use, because a wrong result would look just like a right one."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from nardy import _core
from nardy.errors import NardyError
from nardy.gpu import kernels
from nardy.gpu.cases import TRIALS, TURNS_OF_DICE, cases_for
from nardy.gpu.device import Device, Numbers
from nardy.gpu.player import ROLLS, Player, every_roll, legal_plays
from nardy.gpu.remembering import remembered, this_build
from nardy.gpu.wave import Order, Wave

# A verdict is five chances, and then the equities of no double, double/take and double/pass.
_CHANCES = slice(_core.CHANCES)
_EQUITIES = slice(_core.CHANCES, None)


def _gaps(found: Numbers, wanted: Numbers) -> Numbers:
    """A result is a row of numbers, and its gap is that of the one that differs most."""
    return np.asarray(np.abs(found - wanted).max(axis=-1))


def _best_equities(verdicts: Numbers) -> Numbers:
    no_double, double_take, double_pass = np.moveaxis(verdicts[..., _EQUITIES], -1, 0)
    return np.asarray(np.maximum(no_double, np.minimum(double_take, double_pass)))


class Comparison:
    """Asks a device about all the cases at once, as a wave would.

    Each method returns a row for each case, of how far the device's results are from the CPU's.
    """

    def __init__(self, player: Player, model: _core.Model) -> None:
        self.cases = cases_for(model)
        self._references = [case.reference for case in self.cases]
        self._player = player
        self._device = player.device
        self._rulebooks = self._stacked(case.dealer.rulebook() for case in self.cases)
        self._starts = self._stacked(case.dealer.starts(place) for place, case in enumerate(self.cases))
        self._verdicts = np.stack([each.verdicts.view(np.float32) for each in self._references])

    def legal_plays(self) -> Numbers:
        rolls = every_roll(self._device, self._starts)
        ends, listed = legal_plays(self._device, self._rulebooks, self._starts, rolls)
        # A listed play begins with the play itself.
        found = np.split(listed[:, 0].cpu().numpy(), ends[:-1].cpu().numpy())
        gaps = np.empty((len(self.cases), ROLLS))
        for place, reference in enumerate(self._references):
            wanted_ends = reference.play_counts.view(np.int32).cumsum()
            for roll, wanted in enumerate(np.split(reference.plays.view(np.int64)[:, 0], wanted_ends[:-1])):
                gaps[place, roll] = not np.array_equal(found[roll * len(self.cases) + place], wanted)
        return gaps

    def dice(self) -> Numbers:
        device = self._device
        dice = self._stacked(case.dealer.deal(0, TRIALS) for case in self.cases)
        trials = torch.arange(len(dice), device=device.place)
        rolls = device.empty(TURNS_OF_DICE, len(dice), dtype=torch.uint8)
        for turn in range(TURNS_OF_DICE):
            device.run(len(dice), kernels.RollDice(trials=trials, dice=dice, turn=turn, rolls=rolls[turn]))
        wanted = np.stack([each.rolls[:, 0] for each in self._references])
        return np.asarray(rolls.cpu().numpy().T.reshape(wanted.shape) != wanted)

    def evaluations(self) -> Numbers:
        wanted = np.stack([each.chances.view(np.float32) for each in self._references])
        return _gaps(self._assessed(formula_alone=True)[..., _CHANCES], wanted)

    def cube_equities(self) -> Numbers:
        return _gaps(self._assessed(formula_alone=False), self._verdicts)

    def chosen_plays(self) -> Numbers:
        """Plays are compared by their worth, so that a tie may go either way."""
        rolls = every_roll(self._device, self._starts)
        picks, _, verdicts = self._player.choose(self._rulebooks, self._starts, rolls, judged=True, valued=True)
        by_roll = verdicts[picks].cpu().numpy().view(np.float32).reshape(ROLLS, len(self.cases), -1)
        judged = self._verdicts[:, ROLLS:]
        return np.asarray(np.abs(_best_equities(by_roll).T - _best_equities(judged)))

    def trials(self) -> Numbers:
        gaps = np.empty((len(self.cases), TRIALS))
        for reduces in (False, True):
            places = [place for place, case in enumerate(self.cases) if case.reduces == reduces]
            orders = [Order(self.cases[place].dealer, 0, TRIALS, [0]) for place in places]
            results = Wave(self._player, orders, reduces=reduces).play(should_stop=lambda: False)
            for place, totals in zip(places, results or (), strict=True):
                gaps[place] = _gaps(totals[:, 0], self._references[place].totals.view(np.float64))
        return gaps

    def _stacked(self, rows: Iterable[Numbers]) -> Tensor:
        return self._device.copy(np.vstack(list(rows)))

    def _assessed(self, *, formula_alone: bool) -> Numbers:
        """For each case, the scout's verdicts on the results of the CPU's plays, and then the judge's."""
        player = self._player
        nodes = self._stacked(each.results(place) for place, each in enumerate(self._references))
        every_row = torch.arange(len(nodes), device=self._device.place)
        by_network = []
        for network in (player.scout, player.judge):
            verdicts = self._device.structs("Verdict", len(nodes))
            player.assess(network, self._rulebooks, nodes, every_row, verdicts, formula_alone=formula_alone)
            by_network.append(verdicts.cpu().numpy().view(np.float32).reshape(len(self.cases), ROLLS, -1))
        return np.hstack(by_network)


class Tolerance(NamedTuple):
    """Under each set of conditions, at most this `share` of the results may be further than `gap` from the CPU's."""

    gap: float
    share: float


class Stage(NamedTuple):
    name: str
    compare: Callable[[Comparison], Numbers]
    tolerances: tuple[Tolerance, ...]


# Each relies only on those before it, so the first to fail is the one at fault.
STAGES = (
    Stage("legal plays", Comparison.legal_plays, (Tolerance(0, 0),)),
    Stage("dice", Comparison.dice, (Tolerance(0, 0),)),
    # A device has floats where the CPU has integers. No value may be far off, and nor may many be a little off.
    Stage("evaluations", Comparison.evaluations, (Tolerance(0.02, 0), Tolerance(0.003, 0.1))),
    Stage("cube equities", Comparison.cube_equities, (Tolerance(0.1, 0), Tolerance(0.02, 0.1))),
    # Rounding also reverses near ties. The other play is worth much the same, but its trial is then another game.
    Stage("chosen plays", Comparison.chosen_plays, (Tolerance(0.02, 0.05),)),
    Stage("trials", Comparison.trials, (Tolerance(0.03, 0.1),)),
)


def _mismatch(stage: Stage, comparison: Comparison) -> str | None:
    gaps = stage.compare(comparison)
    conditions = np.array([case.conditions for case in comparison.cases])
    for name in dict.fromkeys(conditions):
        for gap, share in stage.tolerances:
            own = gaps[conditions == name]
            wrong = np.count_nonzero(~(own <= gap))  # This counts any NaN.
            if wrong > share * own.size:
                return f"{wrong} of {own.size} results are off by over {gap}, and by {own.max():.3g} at most ({name})"
    return None


def _first_fault(stage: Stage, comparison: Comparison, device: Device) -> str | None:
    try:
        with device.in_use():
            return _mismatch(stage, comparison)
    except NardyError as error:
        if error.reason != "gpu_failed":
            raise
        return str(error.fields["cause"])


def check(player: Player, model: _core.Model) -> None:
    """Raises NardyError, which names the first stage that fails."""
    device = player.device
    with device.in_use():
        comparison = Comparison(player, model)
    for stage in STAGES:
        if fault := _first_fault(stage, comparison, device):
            report = f"{fault}; {device.description}; nardy {this_build()}; network {model.checksum:08x}"
            raise NardyError(
                f'the GPU differs from the CPU at the stage "{stage.name}" of its self-check, so it will not be used. '
                f"Go on with the device cpu, and please report this whole message: {report}",
                reason="self_check",
                stage=stage.name,
                report=report,
            )


def checked_player(device: Device, model: _core.Model) -> Player:
    """Runs the self-check, unless this build has already passed it with this network on this device."""
    player = Player(device, model)

    def pass_the_check() -> bytes:
        check(player, model)
        return b""

    remembered("passed", f"{device.description}, network {model.checksum:08x}", pass_the_check)
    return player
