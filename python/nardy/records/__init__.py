"""Match files, and lists of ids."""
