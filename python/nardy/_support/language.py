"""The words that players read. English phrases are the keys of the gettext catalogues in `locale`."""

from functools import cached_property
from pathlib import Path
from typing import Any

from nardy.errors import NardyError


class Language:
    def __init__(self, code: str) -> None:
        self.code = code

    @cached_property
    def _words(self) -> Any:
        import gettext

        return gettext.translation("nardy", Path(__file__).with_name("locale"), [self.code], fallback=self.code == "en")

    def __call__(self, phrase: str, **values: object) -> str:
        return self.template(phrase).format(**values)

    def template(self, phrase: str) -> str:
        """With its braces still to be filled."""
        return str(self._words.gettext(phrase))

    def action(self, name: str) -> str:
        """A cube action such as "double/take"."""
        return "/".join(map(self, name.split("/")))

    def play(self, notation: str) -> str:
        return notation.replace("bar", self("bar")).replace("off", self("off")) or self("no move")

    def cause(self, error: NardyError) -> str:
        """Worded from the error's reason and fields, where the catalogue has that reason."""
        phrase: str = self._words.pgettext("reason", error.reason)
        plays = f" {self('or')} ".join(self.play(str(play)) for play in error.fields.get("plays", ()))
        return str(error) if phrase == error.reason else phrase.format_map(error.fields | {"plays": plays})


ENGLISH = Language("en")
