"""Frozen dataclasses as JSON and named arrays, and back. This is what stands in for pickle."""

import json
from abc import ABC
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from inspect import isabstract
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, ClassVar, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from newsdesk.files import write_bytes

Record = TypeVar("Record")
Arrays = dict[str, np.ndarray]


class Tagged(ABC):
    """A seam. Each of its implementations is stored with its `kind`, and found again by it."""

    kind: ClassVar[str]


def flatten(value: Any, arrays: Arrays, name: str = "") -> Any:
    """`value` as JSON data. Each array moves into `arrays`, and leaves its name there behind."""
    if isinstance(value, np.ndarray):
        arrays[name] = np.ascontiguousarray(value)
        return name
    if names := _field_names(value.__class__):
        tag = ("kind",) if isinstance(value, Tagged) else ()
        value = {field: getattr(value, field) for field in tag + names}
    if isinstance(value, dict):
        prefix = name and f"{name}."
        return {key: flatten(item, arrays, f"{prefix}{key}") for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [flatten(item, arrays, f"{name}.{at}") for at, item in enumerate(value)]
    return value


def build(kind: Any, data: Any, arrays: Arrays) -> Any:
    """The inverse of `flatten`, led by type hints. Data of another shape raises."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for choice in arguments:
            try:
                return build(choice, data, arrays)
            except (TypeError, AttributeError):
                continue
    elif kind is np.ndarray and isinstance(data, str):
        return arrays[data]
    elif origin is tuple and isinstance(data, list):
        return tuple(build(arguments[0], item, arrays) for item in data)
    elif origin is dict:
        return {key: build(arguments[1], item, arrays) for key, item in data.items()}
    elif origin is Literal:
        if data in arguments:
            return data
    elif isabstract(kind):
        rest = dict(data)
        return build(_implementations(kind)[rest.pop("kind")], rest, arrays)
    elif _field_names(kind):
        hints = _hints(kind)
        return kind(**{key: build(hints[key], item, arrays) for key, item in data.items()})
    elif kind is Any or (kind in (str, int, float, bool, NoneType) and type(data) is kind):
        return data
    elif kind is float and type(data) is int:
        return float(data)
    raise TypeError(f"{data!r:.40} is not of the expected type")


def save_record(path: Path, record: Any) -> None:
    """Write a record as one safetensors file, with the JSON in its header."""
    arrays: Arrays = {}
    data = flatten(record, arrays)
    # One metadata key, since safetensors writes several in an order that varies.
    write_bytes(path, save(arrays, {"record": json.dumps(data)}))


def load_record(
    path: Path, kind: type[Record], migrate: Callable[[Any], Any] = lambda data: data
) -> Record:
    with safe_open(path, "numpy") as file:
        arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        return build(kind, migrate(json.loads(file.metadata()["record"])), arrays)


def _implementations(seam: type[Tagged]) -> dict[str, type]:
    if not isabstract(seam):
        return {seam.kind: seam}
    return {
        key: kind for each in seam.__subclasses__() for key, kind in _implementations(each).items()
    }


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    if is_dataclass(kind):
        return tuple(field.name for field in fields(kind))
    return getattr(kind, "_fields", ())


@cache
def _hints(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind)
