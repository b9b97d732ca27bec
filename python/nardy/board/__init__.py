"""Immutable values: the rules, the checkers, the cube and the score."""
