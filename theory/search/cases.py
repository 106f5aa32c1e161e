"""Write the inputs of a check as JSON, and read them back for replay."""

import dataclasses
import math
import sys
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from pydantic import BaseModel, JsonValue

from theory.errors import InputError

_LONGEST_DESCRIPTION = 400


class Unreadable(InputError):
    """A stored input cannot be rebuilt, so only the search that found it can replay it."""


def plain(value: Any) -> JsonValue:
    """A measurement as strict JSON, to be read by people."""
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value if value is None or isinstance(value, bool | int | str) else str(value)


def describe(inputs: Mapping[str, Any]) -> str:
    text = ", ".join(f"{name} = {_short(value)}" for name, value in inputs.items())
    return text if len(text) <= _LONGEST_DESCRIPTION else f"{text[:_LONGEST_DESCRIPTION]}…"


def _short(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, tuple | list):
        return f"({', '.join(map(_short, value))})"
    if (fields := _fields(value)) is not None:
        return f"({describe(fields)})"
    return " ".join(str(value).split())


def _fields(value: Any) -> dict[str, Any] | None:
    if isinstance(value, BaseModel):
        return dict(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
    return None


def encode(value: Any) -> JsonValue:
    """An input as strict JSON. Anything but a scalar or a list carries its type under `"$"`."""
    if isinstance(value, np.generic):
        return encode(value.item())
    if isinstance(value, float) and not math.isfinite(value):
        return {"$": "float", "value": str(value)}
    if value is None or type(value) in (bool, int, float, str):
        return value
    if type(value) is list:
        return [encode(each) for each in value]
    if type(value) is tuple:
        return {"$": "tuple", "value": encode(list(value))}
    if type(value) is dict:
        return {"$": "dict", "value": [encode(list(pair)) for pair in value.items()]}
    if isinstance(value, Fraction):
        return {"$": "fraction", "value": str(value)}
    if isinstance(value, np.ndarray):
        return {"$": "array", "value": encode(value.tolist()), "dtype": value.dtype.str}
    if (fields := _fields(value)) is not None:
        kind = f"{type(value).__module__}:{type(value).__qualname__}"
        return {"$": "record", "type": kind, "value": {k: encode(v) for k, v in fields.items()}}
    return {"$": "opaque", "value": type(value).__qualname__}


def decode(stored: Any) -> Any:
    match stored:
        case list():
            return [decode(each) for each in stored]
        case {"$": "float", "value": str(text)}:
            return float(text)
        case {"$": "fraction", "value": str(text)}:
            return Fraction(text)
        case {"$": "tuple", "value": items}:
            return tuple(decode(items))
        case {"$": "dict", "value": pairs}:
            return dict(decode(pairs))
        case {"$": "array", "value": items, "dtype": str(dtype)}:
            return np.array(decode(items), dtype=dtype)
        case {"$": "record", "type": str(kind), "value": dict(fields)}:
            return _record_type(kind)(**{name: decode(each) for name, each in fields.items()})
        case dict():
            raise Unreadable(f"an input of type {stored.get('value')} cannot be stored")
    return stored


def _record_type(kind: str) -> type:
    """A dataclass or model that the checks have already imported. A file imports nothing."""
    module, _, name = kind.partition(":")
    found = vars(sys.modules[module]).get(name) if module in sys.modules else None
    if isinstance(found, type) and (
        dataclasses.is_dataclass(found) or issubclass(found, BaseModel)
    ):
        return found
    raise Unreadable(f"the checks define no {name}")
