"""Boards, charts and reports, for terminals and browsers."""
