"""Trains a tiny evaluator by self-play, then duels it.

Hundreds of games go in step through `legal_plays_batch`. Each board's value is moved towards that of its best play.
"""

import argparse

import nardy
import numpy as np
from numpy.typing import NDArray

Boards = NDArray[np.uint8]
Floats = NDArray[np.float32]
TABLES, HIDDEN, RATE = 256, 32, 0.002
START = np.array([nardy.Position.start().mover] * 2, np.uint8)
PIPS = np.arange(1, 26)
random = np.random.default_rng(1)


def features(boards: Boards) -> Floats:
    """For each place: a blot, a point, and spare checkers. Then each side's pips."""
    counts = boards.reshape(len(boards), 50)
    parts = [counts == 1, counts >= 2, np.maximum(counts, 2) / 4 - 0.5, boards @ PIPS / 100 - 1]
    return np.hstack(parts, dtype=np.float32)


def lead(boards: Boards) -> Floats:
    """A rough value from the race alone. Learning starts from it, as aimless games hardly ever end."""
    ours, theirs = (boards @ PIPS).T
    return np.asarray(np.tanh(4 * (theirs - ours) / (theirs + ours)), np.float32)


class Learner:
    """One hidden layer, fitted by RMSprop to what `lead` misses."""

    def __init__(self) -> None:
        self.weights = [random.normal(0, 0.1, shape).astype(np.float32) for shape in [(152, HIDDEN), (HIDDEN,)]]
        self.squares = [np.full_like(each, 1e-4) for each in self.weights]

    def scores(self, results: Boards) -> Floats:
        """For the player who has just played. The results have the opponent on roll."""
        first, second = self.weights
        values, points = lead(results) + np.tanh(features(results) @ first) @ second, nardy.points_batch(results)
        return -np.where(points != 0, points, values).astype(np.float32)

    def learn(self, boards: Boards, targets: Floats) -> None:
        (first, second), inputs = self.weights, features(boards)
        hidden = np.tanh(inputs @ first)
        errors = (targets - lead(boards) - hidden @ second) / len(boards)
        slopes = [inputs.T @ (np.outer(errors, second) * (1 - hidden**2)), errors @ hidden]
        for weights, squares, slope in zip(self.weights, self.squares, slopes, strict=True):
            squares += 0.01 * (slope**2 - squares)
            weights += RATE * slope / np.sqrt(squares + 1e-12)


def train(learner: Learner, steps: int) -> None:
    boards = np.tile(START, (TABLES, 1, 1))
    for _ in range(steps):
        results, offsets = nardy.legal_plays_batch(boards, random.integers(1, 7, (TABLES, 2)))
        scores = learner.scores(results)
        table = np.repeat(np.arange(TABLES), np.diff(offsets))
        best = np.lexsort((-scores, table))[offsets[:-1]]
        learner.learn(boards, scores[best])
        boards = results[best]
        boards[nardy.points_batch(boards) != 0] = START


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--games", type=int, default=2000)
    options = parser.parse_args()
    learner, rival = Learner(), nardy.Bot("beginner", nardy.Engine(network="fast"))
    for name, more in (("Untrained", 0), ("Trained", options.steps)):
        train(learner, more)
        result = nardy.duel(learner.scores, rival, options.games, seed=1)
        print(
            f"{name}: {result.mean:+.2f} points a game against a beginner, standard error {result.standard_error:.2f}"
        )
