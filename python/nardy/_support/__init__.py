"""Plumbing that knows nothing of backgammon."""
