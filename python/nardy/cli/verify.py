"""`nardy verify`."""

from pathlib import Path
from typing import Annotated

import typer

from nardy import read_match, verify_dice
from nardy._support.checks import located
from nardy._support.text import one_line
from nardy.cli import common, speech


def verify(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A match that had verifiable dice.")],
    commitment: Annotated[str | None, typer.Option(help="The commitment that you were shown before the match.")] = None,
    secret: Annotated[str | None, typer.Option(help="For a record that was saved before it was revealed.")] = None,
    encoding: common.EncodingOption = None,
    lang: speech.LanguageOption = None,
) -> None:
    """Check that every roll of a match follows from the site's secret and the players' seeds."""
    match = read_match(file, encoding=encoding)
    with located(file):
        rolls = verify_dice(match, commitment=commitment, secret=secret)
    say = speech.language()
    proof = match.dice_proof
    assert proof is not None, "a match without one has been refused"
    print(say("Every roll follows from the secret and the seeds. Rolls checked: {rolls}.", rolls=rolls))
    print(f"{say('Commitment')}: {proof.commitment}")
    for name, seed in zip(match.players, proof.seeds, strict=True):
        print(one_line(f"{say('Seed of {player}', player=name)}: {seed or ''}"))
    print(say("This counts only if the commitment and your seed are those that you saw before the match."))
