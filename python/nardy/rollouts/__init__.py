"""Rollouts: what to roll out, when to stop, where the trials run, and how the work is kept."""
