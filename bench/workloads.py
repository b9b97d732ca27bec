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
