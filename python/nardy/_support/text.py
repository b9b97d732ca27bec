"""Keeps users' text as text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

# Controls, line separators, overrides of direction, and what no encoding can hold.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def one_line(text: str) -> str:
    """Safe for a terminal or a line of a file."""
    return re.sub(_UNPRINTABLE, " ", text)


def element(tag: str, *children: Element, text: object = "", **attributes: object) -> Element:
    """An element of SVG or HTML. An attribute's underscores stand for hyphens, and a last one is dropped."""
    from xml.etree.ElementTree import Element

    made = Element(tag, {name.rstrip("_").replace("_", "-"): str(value) for name, value in attributes.items()})
    made.text = one_line(str(text))
    made.extend(children)
    return made


def markup(*elements: Element, method: Literal["xml", "html"] = "xml") -> str:
    from xml.etree.ElementTree import tostring

    return "".join(tostring(each, "unicode", method) for each in elements)


def html_table(rows: Sequence[Sequence[str]], caption: str = "", attributes: Sequence[dict[str, str]] = ()) -> str:
    """The first row is the headings. `attributes` are those of the rows below it."""
    lines = [
        element("tr", *(element("td" if index else "th", text=cell) for cell in row)) for index, row in enumerate(rows)
    ]
    for line, own in zip(lines[1:], attributes, strict=False):
        line.attrib.update(own)
    parts = element("thead", lines[0]), element("tbody", *lines[1:])
    return markup(element("table", *([element("caption", text=caption)] if caption else []), *parts), method="html")


def spreadsheet_cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if not isinstance(value, str):
        return value
    text = one_line(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
