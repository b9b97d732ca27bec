"""Where a game's dice come from."""

from collections.abc import Iterable, Sequence

from nardy._support import checks
from nardy.errors import IllegalActionError, NardyError

Script = Iterable[Sequence[int] | str]


class DiceSource:
    """Dice from a seed or a script. A throw that is undone comes again, so undoing cannot fish for better dice."""

    def __init__(self, seed: int | None, script: Script | None) -> None:
        if seed is not None and script is not None:
            raise NardyError("dice come from a seed or from a script, not both")
        self.seed = checks.seed(seed)
        self._script = None if script is None else iter(script.split() if isinstance(script, str) else script)
        self._scripted: dict[tuple[int, int], checks.Dice] = {}

    def throw(self, game: int, number: int) -> checks.Dice:
        if self._script is None:
            from hashlib import blake2b

            digest = blake2b(f"{self.seed} {game} {number}".encode(), digest_size=8).digest()
            first, second = divmod(int.from_bytes(digest, "little") % 36, 6)
            return first + 1, second + 1
        if (game, number) not in self._scripted:
            if (dice := next(self._script, None)) is None:
                raise IllegalActionError("the script of dice has run out")
            self._scripted[game, number] = checks.thrown_dice(dice)
        return self._scripted[game, number]
