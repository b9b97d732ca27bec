"""Realistic inputs, made by self-play."""

import random

import nardy


def self_play_turns(count: int) -> list[tuple[nardy.Position, tuple[int, int]]]:
    engine, dice, position = nardy.Engine(1, network="fast"), random.Random(1), nardy.Position.start()
    turns: list[tuple[nardy.Position, tuple[int, int]]] = []
    while len(turns) < count:
        turns.append((position, (dice.randint(1, 6), dice.randint(1, 6))))
        play = engine.best_play(*turns[-1])
        position = (
            position.flipped() if play is None else nardy.Position.start() if play.result.is_over else play.result
        )
    return turns


def contact_positions(count: int) -> list[nardy.Position]:
    """Each is from a game of its own, and is neither a race nor a double that must be passed."""
    engine, dice = nardy.Engine(1, network="fast"), random.Random(1)
    positions: list[nardy.Position] = []
    while len(positions) < count:
        position = nardy.Position.start()
        for _ in range(dice.randint(4, 30)):
            play = engine.best_play(position, (dice.randint(1, 6), dice.randint(1, 6)))
            position = play.result if play else position.flipped()
        if _rearmost(position.mover) + _rearmost(position.opponent) > 25 and engine.cube(position, 0).double_take < 0.8:
            positions.append(position)
    return positions


def _rearmost(side: tuple[int, ...]) -> int:
    return max(point for point, count in enumerate(side, 1) if count)
