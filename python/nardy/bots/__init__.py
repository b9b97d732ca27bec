"""The engine as a player."""
