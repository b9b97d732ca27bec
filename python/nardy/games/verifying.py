"""Checks that a record has the dice that its secret and seeds give."""

from dataclasses import replace

from nardy._support import checks
from nardy.errors import NardyError
from nardy.games.committed_dice import CommittedDice, no_proof
from nardy.games.game import Game
from nardy.games.match import Match
from nardy.games.state import opening_winner


def verify_dice(match: Match, *, commitment: str | None = None, secret: str | None = None) -> int:
    """Checks every roll of a match that had verifiable dice, and returns how many there are.

    `commitment` is the one that you were shown before the match. Give it, or else compare it with the record's
    `dice_proof` yourself, as you should your seed. `secret` is for a record that was saved before it was revealed.

    Raises NardyError if anything does not fit. For a roll, its reason is "wrong_dice", and its fields name the `game`
    and the `turn`.

    >>> match = nardy.Match(1, secret="c0ffee" * 10)
    >>> match.add_seed(0, "Anna's seed")
    >>> match.add_seed(1, "Boris's seed")
    >>> dice = match.new_game().roll()
    >>> match.forfeit(0)
    >>> match.reveal_secret()
    >>> nardy.verify_dice(match)
    1
    """
    proof = checks.instance("the match", match, Match).dice_proof
    if proof is None:
        raise no_proof()
    if (
        commitment is not None
        and checks.instance("the commitment", commitment, str).strip().lower() != proof.commitment
    ):
        raise NardyError(f"the record has another commitment: {proof.commitment}", reason="wrong_commitment")
    secret = proof.secret if secret is None else secret
    if secret is None:
        raise NardyError("the secret of these dice has not been revealed yet", reason="no_secret")
    dice = CommittedDice(replace(proof, secret=None), secret)
    rolls = 0
    for number, game in enumerate(match.games):
        with checks.located(f"game {number + 1}"):
            rolls += _verify_game(game, number, dice)
    return rolls


def _verify_game(game: Game, number: int, dice: CommittedDice) -> int:
    def wrong(turn: int, cause: str) -> NardyError:
        return NardyError(f"turn {turn}: {cause}", reason="wrong_dice", game=number + 1, turn=turn)

    if game.damage:
        raise NardyError(f"its record is damaged, so its dice cannot be checked: {game.damage}", reason="bad_record")
    rolls = [move for move in game.moves if move.dice]
    if not rolls and not game.opening_throws:
        return 0
    opening = _opening_throws(dice, number)
    # Only JSON records these throws, but any record shows who won them. A set-up would let the site choose who begins.
    are_as_recorded = game.start is None and game.opening_throws == opening[: len(game.opening_throws)]
    if not are_as_recorded or (rolls and rolls[0].player != opening_winner(opening[-1])):
        first_die, second_die = opening[-1]
        raise wrong(1, f"the secret gives the opening throw {first_die}-{second_die}, and the record has another")
    first_throw = len(opening) - 1 if game.rules.opening == "shared_roll" else len(opening)
    for index, move in enumerate(rolls):
        high, low = checks.dice(dice.throw(number, first_throw + index))
        if move.dice != (high, low):
            recorded = "".join(map(str, move.dice or ()))
            raise wrong(index + 1, f"the secret gives {high}{low}, but the record has {recorded}")
    return len(rolls)


def _opening_throws(dice: CommittedDice, game: int) -> list[checks.Dice]:
    throws = [dice.throw(game, 0)]
    while opening_winner(throws[-1]) is None:
        throws.append(dice.throw(game, len(throws)))
    return throws
