"""What the engine thinks of a situation."""
