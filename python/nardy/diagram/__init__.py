"""Plain numbers as text and pictures."""
