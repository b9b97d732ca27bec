"""The words that go with a board."""

from nardy.language import Language
from nardy.situation import Situation


def stakes_caption(situation: Situation, say: Language) -> str:
    rules = situation.rules
    if situation.match_length:
        parts = [say("Match to {length}", length=situation.match_length), *[say("Crawford game")] * situation.crawford]
    else:
        parts = [say("Money game"), *[say("Jacoby rule")] * rules.jacoby, *[say("beavers")] * rules.beavers]
    return ", ".join(parts)


def turn_caption(situation: Situation, player: str, say: Language) -> str:
    if situation.position.is_over:
        return say("The game is over")
    if situation.dice:
        return say("{player} to play {dice}", player=player, dice=f"{situation.dice[0]}{situation.dice[1]}")
    return say("{player} doubled" if situation.double_offered else "{player} on roll", player=player)
