"""The generators of random numbers that a check can reach, found without running it."""

import inspect
import random
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any, Self

import numpy as np

from theory.store.code import is_users

# What a draw goes through, in Python, NumPy, SciPy, PyTorch, JAX and Lemmacheck.
_DRAWS = re.compile(r"(\w+\.)*_?(u?random|secrets|rvs|rng|seeded|rand(n|int|perm)?)(\.\w+)*")
_MOST_OBJECTS = 5000


@dataclass
class Reach:
    """Of some functions, through the user's own code."""

    namespaces: list[dict[str, Any]] = field(default_factory=list)
    generators: list[Any] = field(default_factory=list)
    """Those that outlive a call, beside the global ones."""
    may_draw: bool = False

    @classmethod
    def of(cls, *roots: object) -> Self:
        reach, pending, seen = cls(), [*roots], dict[int, object]()
        while pending and len(seen) < _MOST_OBJECTS:
            if id(each := pending.pop()) not in seen:
                seen[id(each)] = each
                with suppress(Exception):  # A proxy may raise anything when it is looked at.
                    pending += reach._visit(each)
        return reach

    def _visit(self, value: Any) -> Iterable[object]:
        if (
            isinstance(value, np.random.Generator | np.random.RandomState)
            or type(value) is random.Random
        ):
            self.generators.append(value)
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        names = (
            home,
            getattr(value, "__name__", ""),
            type(getattr(value, "__self__", 0)).__module__,
        )
        self.may_draw |= any(
            _DRAWS.fullmatch(str(each)) for each in (*names, type(value).__module__)
        )
        match value:
            case FunctionType():
                return self._named_by(value)
            case partial():
                return [value.func, *value.args, *value.keywords.values()]
            case list() | tuple() | dict():
                return [*(value.values() if isinstance(value, dict) else value)][:100]
        if not is_users(
            getattr(sys.modules.get(home), "__file__", None) or sys.prefix + "/site-packages"
        ):
            return [getattr(value, "__wrapped__", None)] if callable(value) else []
        if inspect.ismethod(value):
            return [value.__func__, value.__self__]
        return [type(value), *(v for k, v in vars(value).items() if k != "__builtins__")]

    def _named_by(self, function: FunctionType) -> Iterator[object]:
        yield from (getattr(function, each, None) for each in ("__wrapped__", "__defaults__"))
        yield getattr(getattr(function, "hypothesis", None), "inner_test", None)
        if not is_users(function.__code__.co_filename):
            return
        if not any(function.__globals__ is each for each in self.namespaces):
            self.namespaces.append(function.__globals__)
        yield from (cell.cell_contents for cell in function.__closure__ or ())
        for name in _names_in(function.__code__):
            self.may_draw |= bool(_DRAWS.fullmatch(name))
            yield function.__globals__.get(name)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for each in code.co_consts:
        yield from _names_in(each) if isinstance(each, CodeType) else ()
