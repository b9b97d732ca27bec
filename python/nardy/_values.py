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


def restore_subclass(kind: type[Any], value: "Value") -> Any:
    """A user's subclass is stored as the value of our class. Stored pickles call this too."""
    made = object.__new__(kind)
    state: Any = object.__getstate__(value)
    for part in state if isinstance(state, tuple) else [state]:
        for name, attribute in (part or {}).items():
            object.__setattr__(made, name, attribute)
    return made


class Value:
    """Pickles as keyword arguments: a dataclass's fields, unless `_fields` says otherwise."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("nardy."):  # a user's subclass must not take a name of ours
            _CLASSES[cls.__name__] = cls

    def _fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self._our_class())}

    def _our_class(self) -> Any:
        return next(kind for kind in type(self).__mro__ if _CLASSES.get(kind.__name__) is kind)

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Any:
        return cls(**fields)

    def __reduce__(self) -> tuple[Any, ...]:
        stored = PICKLE_VERSION, (ours := self._our_class()).__name__, self._fields()
        if type(self) is ours:
            return restore, stored
        value = restore(*stored)
        own = {name: each for name, each in getattr(self, "__dict__", {}).items() if not hasattr(value, name)}
        return restore_subclass, (type(self), value), own or None


class Name(Value, StrEnum):
    """A public name that pickles with a version."""

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return self.__reduce__()

    def _fields(self) -> dict[str, Any]:
        return {"value": self.value}
