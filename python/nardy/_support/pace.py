"""Sizes batches of work by the clock."""

from nardy._core import Pace

__all__ = ["Pace"]
