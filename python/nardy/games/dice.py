"""Where a game's dice come from."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import Any

from nardy._support import checks
from nardy.errors import IllegalActionError, NardyError
from nardy.games.committed_dice import CommittedDice, DiceProof, no_proof

Script = Iterable[Sequence[int] | str]


class _Tape:
    """A script of dice, which is read no further than it is needed. Copies of a game share it."""

    def __init__(self, script: Script) -> None:
        self._script = script.split() if isinstance(script, str) else script
        if not isinstance(self._script, Iterable):
            raise checks.refusal("dice", script, "a script of rolls")
        self._unread = iter(self._script)
        self._read: list[Sequence[int] | str] = []

    def at(self, place: int) -> Sequence[int] | str:
        self._read += islice(self._unread, max(0, place + 1 - len(self._read)))
        if place >= len(self._read):
            raise IllegalActionError("the script of dice has run out")
        return self._read[place]

    def __deepcopy__(self, _: object) -> "_Tape":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A tape is pickled as the list of its rolls, so that no pickle names this class.

        An iterator may be endless, so it is pickled as False, which `DiceSource.from_fields` takes for no script.
        """
        if isinstance(self._script, Collection):
            return list, (list(self._script),)
        warnings.warn("an iterator of dice cannot be pickled, so the copy will roll other dice", stacklevel=2)
        return bool, (False,)


class DiceSource:
    """Dice from a seed or a script. A throw that is undone comes again, so undoing cannot fish for better dice."""

    def __init__(self, seed: int | None, script: Script | None) -> None:
        if seed is not None and script is not None:
            raise NardyError("dice come from a seed or from a script, not both")
        self._seed = checks.seed(seed)
        self._tape = None if script is None else _Tape(script)
        self._place_on_tape = 0
        # What the script gave for each throw, by the number of the game and of the throw.
        self._scripted: dict[tuple[int, int], checks.Dice] = {}

    def throw(self, game: int, number: int) -> checks.Dice:
        if self._tape is None:
            from hashlib import blake2b

            digest = blake2b(f"{self._seed} {game} {number}".encode(), digest_size=8).digest()
            first, second = divmod(int.from_bytes(digest, "little") % 36, 6)
            return first + 1, second + 1
        if (game, number) not in self._scripted:
            dice = self._tape.at(self._place_on_tape)
            self._place_on_tape += 1
            self._scripted[game, number] = checks.thrown_dice(dice)
        return self._scripted[game, number]

    def fields(self) -> dict[str, Any]:
        """What a pickle or a copy of a game keeps of its dice."""
        if self._tape is None:
            return {"seed": self._seed}
        return {
            "seed": self._seed,
            "script": self._tape,
            "place": self._place_on_tape,
            "scripted": dict(self._scripted),
        }

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "DiceSource":
        """The script is a tape in a copy, and a list in a pickle. It is False or absent if the seed gives the dice."""
        source = cls(fields["seed"], None)
        script = fields.get("script", False)
        if script is not False:
            source._tape = script if isinstance(script, _Tape) else _Tape(script)
            source._place_on_tape = fields["place"]
            source._scripted = fields["scripted"]
        return source


AnyDice = DiceSource | CommittedDice


def chosen_dice(seed: int | None, script: Script | None, secret: str | None, proof: DiceProof | None) -> AnyDice:
    """A match that has a `proof` never rolls other dice by accident, but only if it is given a seed or a script."""
    wants_others = seed is not None or script is not None
    if secret is not None and wants_others:
        raise NardyError("dice that come from a secret cannot also have a seed or a script")
    if secret is not None and proof is None:
        raise no_proof()
    return DiceSource(seed, script) if proof is None or wants_others else CommittedDice(proof, secret)


def dice_from_fields(fields: dict[str, Any]) -> AnyDice:
    return CommittedDice(fields["proof"], fields["secret"]) if "proof" in fields else DiceSource.from_fields(fields)
