"""Translates errors and warnings, which the core and the library word in English.

A message is put together from parts: a file, a line, a cause, and perhaps a cause of that. So a catalogue has a
template for each part, such as "cannot read {}: {}", and whatever fills a template is translated in its turn.
"""

import re
import tomllib
from pathlib import Path


class Messages:
    def __init__(self, catalogue: Path) -> None:
        templates = tomllib.loads(catalogue.read_text(encoding="utf-8"))
        # The template with the most words of its own is the surest, so it is tried first.
        by_sureness = sorted(templates, key=lambda template: -len(template.replace("{}", "")))
        self._patterns = [(_pattern_of(template), templates[template]) for template in by_sureness]

    def translate(self, english: str) -> str:
        """What no template fits stays as it is, and so does a quoted value, which may be a user's text."""
        if re.fullmatch(r"'[^']*'|\"[^\"]*\"", english):
            return english
        for pattern, translation in self._patterns:
            if found := pattern.fullmatch(english):
                return str(translation).format(*map(self.translate, found.groups()))
        return english


def _pattern_of(template: str) -> re.Pattern[str]:
    return re.compile("(.*?)".join(map(re.escape, template.split("{}"))), re.DOTALL)
