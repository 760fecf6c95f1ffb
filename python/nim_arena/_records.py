"""Makes result objects of the library's JSON, by their type annotations."""

import dataclasses
import functools
import json
import types
import typing
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


def read(kind: type[Result], text: str, **given: Any) -> Result:
    """A field that the class does not declare still becomes an attribute, so Python never lags behind Rust."""
    return typing.cast(Result, _converted(kind, json.loads(text), given))


_hints: Callable[[Any], dict[str, Any]] = functools.cache(typing.get_type_hints)


def _converted(kind: Any, value: Any, given: dict[str, Any] | None = None) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if value is None:
        return None
    if origin is types.UnionType:
        return _converted(arguments[0], value)
    if origin in (list, tuple):
        return origin(value if arguments[0] is int else (_converted(arguments[0], item) for item in value))
    if not dataclasses.is_dataclass(kind):
        return value
    record: Any = object.__new__(typing.cast(type, kind))
    hints = _hints(kind)
    vars(record).update({name: _converted(hints.get(name), field) for name, field in value.items()}, **given or {})
    return record
