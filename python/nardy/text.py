"""Keeps users' text as text."""

import html
import re

# Controls, line separators, overrides of direction, and what no encoding can hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """Safe for a terminal or a line of a file."""
    return _UNPRINTABLE.sub(" ", text)


def markup(text: str) -> str:
    """Safe inside HTML or SVG."""
    return html.escape(one_line(text))


def spreadsheet_cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if not isinstance(value, str):
        return value
    text = one_line(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
