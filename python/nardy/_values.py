"""Versioned pickles. They name a class by its public name, so modules and private fields are free to change."""

import dataclasses
from enum import StrEnum
from typing import Any

from nardy.errors import NardyError

PICKLE_VERSION = 1
_CLASSES: dict[str, type["Value"]] = {}


def restore(version: int, name: str, fields: dict[str, Any]) -> Any:
    """Stored pickles call this: it must keep its name and module."""
    if version != PICKLE_VERSION:
        raise NardyError(f"this pickle has version {version}, and this release reads {PICKLE_VERSION}")
    return _CLASSES[name]._from_fields(fields)


class Value:
    """Pickles as keyword arguments: a dataclass's fields, unless `_fields` says otherwise."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("nardy."):  # a user's subclass must not take a name of ours
            _CLASSES[cls.__name__] = cls

    def _fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}  # type: ignore[arg-type]

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Any:
        return cls(**fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (PICKLE_VERSION, type(self).__name__, self._fields())


class Name(Value, StrEnum):
    """A public name that pickles with a version."""

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return self.__reduce__()

    def _fields(self) -> dict[str, Any]:
        return {"value": self.value}
