"""Judging the decisions and the luck of a match."""
