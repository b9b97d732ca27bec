"""Versioned pickles. They name a class by its public name, so modules and private fields are free to change."""

import dataclasses
from enum import StrEnum
from typing import Any

from nardy._value_migrations import MIGRATIONS
from nardy.errors import NardyError

_CLASSES: dict[str, type["Value"]] = {}


def _version_of(name: str) -> int:
    return 1 + len(MIGRATIONS.get(name, ()))


def restore(version: int, name: str, fields: dict[str, Any]) -> Any:
    """Stored pickles call this: it must keep its name and module."""
    if name not in _CLASSES:
        raise NardyError(f"this pickle holds a {name}, which only a later release has")
    if not 1 <= version <= _version_of(name):
        raise NardyError(f"this pickle of a {name} has version {version}, and this release reads {_version_of(name)}")
    for migrate in MIGRATIONS.get(name, ())[version - 1 :]:
        fields = migrate(fields)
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
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self._our_class()) if field.init}

    def _our_class(self) -> Any:
        return next(kind for kind in type(self).__mro__ if _CLASSES.get(kind.__name__) is kind)

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Any:
        return cls(**fields)

    def __reduce__(self) -> tuple[Any, ...]:
        ours = self._our_class()
        stored = _version_of(ours.__name__), ours.__name__, self._fields()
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
