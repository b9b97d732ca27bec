"""The words that go with a board."""

from nardy._support.language import Language
from nardy.diagram.diagram import Diagram


def stakes_caption(diagram: Diagram, say: Language) -> str:
    if diagram.length:
        parts = {say("Match to {length}", length=diagram.length): True, say("Crawford game"): diagram.crawford}
    else:
        parts = {say("Money game"): True, say("Jacoby rule"): diagram.jacoby, say("beavers"): diagram.beavers}
    return ", ".join(part for part, applies in parts.items() if applies)


def turn_caption(diagram: Diagram, player: str, say: Language) -> str:
    if not all(map(any, diagram.sides)):
        return say("The game is over")
    if diagram.dice:
        return say("{player} to play {dice}", player=player, dice=f"{diagram.dice[0]}{diagram.dice[1]}")
    return say("{player} doubled" if diagram.double_offered else "{player} on roll", player=player)
