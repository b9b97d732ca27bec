"""Translates errors and warnings, which the core and the library word in English.

A message is put together from parts: a file, a line, a cause, and perhaps a cause of that. So a catalogue has a
template for each part, such as "cannot read {}: {}", and whatever fills a template is translated in its turn.
"""

import re
import tomllib
from functools import cache
from pathlib import Path

_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_LATIN = re.compile("[A-Za-z]")
# A longer message is mostly a user's text, and would be slow to take apart.
_LONGEST_MESSAGE = 600


class Messages:
    def __init__(self, catalogue: Path) -> None:
        templates = tomllib.loads(catalogue.read_text(encoding="utf-8"))
        self._patterns = [(_pattern_of(english), translation) for english, translation in templates.items()]

    def translate(self, english: str) -> str:
        """What no template fits stays as it is, and so does a quoted value, which may be a user's text."""

        @cache
        def translated(part: str) -> str:
            if _QUOTED.fullmatch(part):
                return part
            fits = ((pattern.fullmatch(part), translation) for pattern, translation in self._patterns)
            readings = [translation.format(*map(translated, found.groups())) for found, translation in fits if found]
            # Several templates may fit, and the right one leaves the least English.
            return min([*readings, part], key=lambda reading: len(_LATIN.findall(reading)))

        return translated(english) if len(english) <= _LONGEST_MESSAGE else english


def _pattern_of(template: str) -> re.Pattern[str]:
    escaped = re.escape(template)
    return re.compile(escaped.replace(re.escape("{}"), "(.+?)").replace(re.escape("{#}"), "([0-9][0-9,]*)"))
