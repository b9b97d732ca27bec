"""Versioned pickles. They name a class by its public name, so modules and private fields are free to change."""

import dataclasses
from typing import Any

from nardy.errors import NardyError

PICKLE_VERSION = 1


def restore(version: int, name: str, fields: dict[str, Any]) -> Any:
    """Stored pickles call this: it must keep its name and module."""
    import nardy

    if version != PICKLE_VERSION:
        raise NardyError(f"this pickle has version {version}, and this release reads {PICKLE_VERSION}")
    return getattr(nardy, name)._from_fields(fields)


class Value:
    """Pickles as keyword arguments: a dataclass's fields, unless `_fields` says otherwise."""

    __slots__ = ()

    def _fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}  # type: ignore[arg-type]

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Any:
        return cls(**fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (PICKLE_VERSION, type(self).__name__, self._fields())
