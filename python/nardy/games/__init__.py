"""Games and matches, as they are played and kept."""
