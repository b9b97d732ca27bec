"""Dice that follow from a site's secret and the players' seeds. docs/dice.md is the specification."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from nardy._support import checks
from nardy._values import Value
from nardy.errors import IllegalActionError, NardyError

_COMMITMENT_TAG = "Dice Commitment"
_SEED_TAGS = ("Dice Seed 1", "Dice Seed 2")
_SECRET_TAG = "Dice Secret"
_LONGEST_SEED = 100
# The bytes below this give each face equally often.
_FAIR_BYTES = 252


@dataclass(frozen=True)
class DiceProof(Value):
    """What a match's record says of its verifiable dice. `verify_dice` checks every roll against it."""

    commitment: str
    """The SHA-256 of the secret, as 64 hexadecimal digits."""
    seeds: tuple[str | None, str | None] = (None, None)
    """The seeds of players 0 and 1. One that has not been added yet is None."""
    secret: str | None = None
    """It is None until it has been revealed."""


def proof_in(tags: Mapping[str, str]) -> DiceProof | None:
    """A proof is kept in a match's tags, so that a .mat file holds it too."""
    if _COMMITMENT_TAG not in tags:
        return None
    first, second = map(tags.get, _SEED_TAGS)
    return DiceProof(tags[_COMMITMENT_TAG], (first, second), tags.get(_SECRET_TAG))


def tags_of(proof: DiceProof) -> dict[str, str]:
    tags = {
        _COMMITMENT_TAG: proof.commitment,
        **dict(zip(_SEED_TAGS, proof.seeds, strict=True)),
        _SECRET_TAG: proof.secret,
    }
    return {name: value for name, value in tags.items() if value is not None}


def no_proof() -> NardyError:
    return NardyError("this match does not have verifiable dice", reason="no_proof")


def commitment_to(secret: str) -> str:
    """A shorter secret could be guessed. HMAC would replace a longer one by its SHA-256, which is the commitment."""
    from hashlib import sha256

    if not isinstance(secret, str) or not re.fullmatch("[!-~]{32,64}", secret):
        # The usual refusal would quote the secret, and messages end up in logs.
        raise NardyError("a secret is 32 to 64 characters of ASCII, with no spaces", reason="bad_value", name="secret")
    return sha256(secret.encode()).hexdigest()


class CommittedDice:
    """A match that was read without its `secret` has its proof, but cannot roll."""

    def __init__(self, proof: DiceProof, secret: str | None) -> None:
        if secret is not None and commitment_to(secret) != proof.commitment:
            raise NardyError("the secret is not the one that the match is committed to", reason="wrong_secret")
        self.proof = proof
        self._secret = secret

    def add_seed(self, player: int, seed: str) -> None:
        player = checks.whole_number("the player", player, 0, 1)
        if not isinstance(seed, str) or not seed.isprintable() or not 0 < len(seed) <= _LONGEST_SEED:
            raise checks.refusal("a player's seed", seed, f"one line of 1 to {_LONGEST_SEED} characters")
        first, second = self.proof.seeds
        if self.proof.seeds[player] not in (None, seed):
            raise IllegalActionError("that player has already added a seed", reason="has_seed")
        self.proof = replace(self.proof, seeds=(seed, second) if player == 0 else (first, seed))

    def reveal(self) -> None:
        self.proof = replace(self.proof, secret=self.proof.secret or self._needed_secret())

    def throw(self, game: int, number: int) -> checks.Dice:
        """Both count from 0, and every throw of a game has a number: the opening's, and its ties, too."""
        import hmac

        if self.proof.secret is not None:
            raise IllegalActionError("the secret has been revealed, so the match is closed", reason="revealed")
        if None in self.proof.seeds:
            raise IllegalActionError("each player must first add a seed", reason="no_seed")
        message = "\n".join(map(str, [*self.proof.seeds, game + 1, number + 1]))
        digest = hmac.digest(self._needed_secret().encode(), message.encode(errors="replace"), "sha256")
        first, second, *_ = (byte % 6 + 1 for byte in digest if byte < _FAIR_BYTES)
        return first, second

    def _needed_secret(self) -> str:
        if self._secret is None:
            raise NardyError(
                "this match has verifiable dice, and cannot go on without their secret", reason="no_secret"
            )
        return self._secret

    def fields(self) -> dict[str, Any]:
        """What a pickle or a copy of a game keeps of its dice."""
        return {"proof": self.proof, "secret": self._secret}
