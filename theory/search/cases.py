"""Write the inputs of a check as JSON, and read them back for replay."""

import dataclasses
import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from itertools import groupby, product
from typing import Any

import numpy as np
from hypothesis.strategies import DataObject
from pydantic import BaseModel, JsonValue

from theory.errors import Inconclusive, InputError
from theory.judging.operands import spelled

_LONGEST_DESCRIPTION = 400
_DEEPEST, _MOST_LISTED = 30, 16


class Unreadable(InputError):
    """A stored input cannot be rebuilt, so only the search that found it can replay it."""


class Draws:
    """Stands in for the object of `st.data()`. It keeps what is drawn, or plays that back."""

    def __init__(self, data: Any = None, stored: Iterable[Any] = ()) -> None:
        self._data, self._stored = data, iter(stored)
        self.encoded: list[JsonValue] = []
        self.described: list[str] = []
        self.after_draw: Callable[[], None] = lambda: None

    def draw(self, strategy: Any, label: object = None) -> Any:
        value = self._data.draw(strategy, label=label) if self._data else next(self._stored, Draws)
        if value is Draws:
            raise Inconclusive("the check draws more values than were stored")
        self.encoded.append(encode(value))
        self.described.append(f"{label} = {_short(value)}" if label else _short(value))
        self.after_draw()
        return value


def with_draws(drawn: Mapping[str, Any]) -> dict[str, Any]:
    return {k: Draws(v) if isinstance(v, DataObject) else v for k, v in drawn.items()}


def plain(value: Any, depth: int = 0) -> JsonValue:
    """A measurement as strict JSON, to be read by people."""
    if depth > _DEEPEST:
        return "…"
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()  # A long double stays what it is.
    if isinstance(value, Mapping):
        return {
            str(plain(key) if isinstance(key, int) else key): plain(each, depth + 1)
            for key, each in value.items()
        }
    if isinstance(value, list | tuple):
        return [plain(each, depth + 1) for each in value]
    if isinstance(value, float | np.floating):
        return float(value) if math.isfinite(value) else str(value)
    if _is_long(value):
        return spelled(value)
    return value if value is None or isinstance(value, bool | int | str) else str(value)


def describe(inputs: Mapping[str, Any]) -> dict[str, str]:
    return {name: _short(value) for name, value in inputs.items()}


def as_line(described: Mapping[str, str]) -> str:
    text = ", ".join(f"{name} = {value}" for name, value in described.items())
    return text if len(text) <= _LONGEST_DESCRIPTION else f"{text[:_LONGEST_DESCRIPTION]}…"


def _short(value: Any) -> str:
    if isinstance(value, float) or _is_long(value):
        return spelled(value)
    if isinstance(value, Draws):
        return f"({', '.join(value.described)})"
    if isinstance(value, tuple | list):
        return _abridged([*map(_short, value)])
    if isinstance(value, np.ndarray) and value.ndim and len(value) > _MOST_LISTED:
        return _short(value.tolist())
    if isinstance(value, np.ndarray) and not value.size:
        return f"an empty array of shape {value.shape}"
    if (fields := _fields(value)) is not None:
        return f"({as_line(describe(fields))})"
    return " ".join(str(value).split())


def _abridged(entries: list[str]) -> str:
    """A long list by its period or its runs, if it has few, and otherwise by its ends."""
    if len(entries) <= _MOST_LISTED:
        return f"({', '.join(entries)})"
    count = f"{len(entries):,} entries"
    if len(runs := [(each, len([*run])) for each, run in groupby(entries)]) <= _MOST_LISTED // 2:
        return f"({', '.join(each + f' {times} times' * (times > 1) for each, times in runs)})"
    for length, lead in product(range(2, _MOST_LISTED // 2 + 1), range(3)):
        if entries[lead:-length] == entries[lead + length :]:
            period = f"{', '.join(entries[lead : lead + length])} over and over"
            return f"({', '.join([*entries[:lead], 'then ' * bool(lead) + period])}; {count})"
    return f"({', '.join([*entries[:6], '…', *entries[-2:]])}; {count})"


def _is_long(value: Any) -> bool:
    """Python refuses to write very long integers in decimal, and JSON's readers to read them."""
    return isinstance(value, int | Fraction) and max(map(abs, value.as_integer_ratio())) >= 10**308


def _fields(value: Any) -> dict[str, Any] | None:
    if isinstance(value, BaseModel):
        return dict(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
    return None


def encode(value: Any) -> JsonValue:
    """An input as strict JSON. Anything but a scalar or a list carries its type under `"$"`."""
    if isinstance(value, np.float16 | np.float32 | np.longdouble):
        return {"$": "scalar", "value": str(value), "dtype": value.dtype.str}
    if isinstance(value, complex | np.complexfloating):
        return {"$": "complex", "value": str(complex(value))}
    if isinstance(value, np.generic):
        return encode(value.item())
    if isinstance(value, float) and not math.isfinite(value):
        return {"$": "float", "value": str(value)}
    if _is_long(value):
        return {"$": type(value).__name__, "value": [*map(hex, value.as_integer_ratio())]}
    if isinstance(value, str) and any("\ud800" <= each <= "\udfff" for each in value):
        return {"$": "text", "value": [*map(ord, value)]}
    if isinstance(value, Draws):
        return {"$": "draws", "value": list(value.encoded)}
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
        shape: dict[str, Any] = {} if value.size else {"shape": list(value.shape)}
        return {"$": "array", "value": encode(value.tolist()), "dtype": value.dtype.str} | shape
    if (fields := _fields(value)) is not None:
        # Pytest and the commands import a file of checks under different packages.
        module = re.sub(r"^(?!theory\.).*\.", "", type(value).__module__)
        kind = f"{module}:{type(value).__qualname__}"
        return {"$": "record", "type": kind, "value": {k: encode(v) for k, v in fields.items()}}
    return {"$": "opaque", "value": type(value).__qualname__}


def decode(stored: Any, home: str = "") -> Any:
    """`home` is the module of the check, near which the types of its inputs are sought."""
    match stored:
        case list():
            return [decode(each, home) for each in stored]
        case {"$": "float", "value": str(text)}:
            return float(text)
        case {"$": "fraction", "value": str(text)}:
            return Fraction(text)
        case {"$": "scalar", "value": str(text), "dtype": str(dtype)}:
            return np.dtype(dtype).type(text)
        case {"$": "complex", "value": str(text)}:
            return complex(text)
        case {"$": "int" | "Fraction" as kind, "value": [above, below]}:
            return int(above, 16) if kind == "int" else Fraction(int(above, 16), int(below, 16))
        case {"$": "text", "value": list(codes)}:
            return "".join(map(chr, codes))
        case {"$": "draws", "value": items}:
            return Draws(stored=decode(items, home))
        case {"$": "tuple", "value": items}:
            return tuple(decode(items, home))
        case {"$": "dict", "value": pairs}:
            return dict(decode(pairs, home))
        case {"$": "array", "value": items, "dtype": str(dtype)}:
            array = np.array(decode(items, home), dtype=dtype)
            return array.reshape(stored.get("shape", array.shape))
        case {"$": "record", "type": str(kind), "value": dict(fields)}:
            return _record_type(kind, home)(
                **{name: decode(each, home) for name, each in fields.items()}
            )
        case dict():
            raise Unreadable(f"an input of type {stored.get('value')} cannot be stored")
    return stored


def _record_type(kind: str, home: str) -> type:
    """A dataclass or model that the checks have already imported. A file imports nothing."""
    module, _, name = kind.partition(":")
    last = module.rpartition(".")[2]
    alike = [e for e in sys.modules if e.endswith(last) and e.rpartition(".")[2] == last]
    alike.sort(key=lambda each: (each != module, each.split(".")[0] != home.split(".")[0]))
    for found in (vars(sys.modules[each]).get(name) for each in alike if sys.modules[each]):
        if isinstance(found, type) and (
            dataclasses.is_dataclass(found) or issubclass(found, BaseModel)
        ):
            return found
    raise Unreadable(f"the checks define no {name}")


def fingerprint(inputs: Mapping[str, Any]) -> int | None:
    """The same for equal inputs, within a process. None if one is yet to be drawn, or cannot be
    stored."""
    text = json.dumps([*map(encode, inputs.values())])
    return None if re.search(r'"\$": "(draws|opaque)"', text) else hash(text)


def has_floats(stored: JsonValue) -> bool:
    """Of an encoded input."""
    if isinstance(stored, dict | list):
        return any(map(has_floats, stored.values() if isinstance(stored, dict) else stored))
    return isinstance(stored, float)
