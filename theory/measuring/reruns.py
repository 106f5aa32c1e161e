"""Measure a computation's rounding error, by running it again while the processor rounds otherwise.

An excess that is rounding moves by about its own size, or changes sign. A real one stays put.
"""

import ctypes
import math
import random
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from types import FrameType
from typing import Any, TypeVar

import numpy as np

from theory.store.code import is_users

T = TypeVar("T")

is_altered = ContextVar("is_altered", default=False)
"""Whether this is such a rerun. What is computed in one must not come from a cache, or go there."""

_C = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
_NEAREST = 0
# <fenv.h>'s three directed modes on x86, on ARM, on Windows, and on POWER, RISC-V and s390.
_KNOWN_MODES = (*(k << bit for bit in (10, 22, 8, 0) for k in (1, 2, 3)),)
# Errors of a unit or two can agree in all four modes. So a short computation is also run with the
# mode drawn afresh for each instruction. In a longer one they add up, and cannot agree.
_SHUFFLES, _SHORT = 6, 50_000
# Libraries ignore the mode in these, or follow it loosely, so their results are moved by hand.
_NAMES = "sin cos tan asin acos atan exp expm1 log log1p sinh cosh tanh erf erfc lgamma"
_ELEMENTARY = {id(vars(m)[name]) for m in (math, np) for name in _NAMES.split() if name in vars(m)}


class Reruns:
    """For code that may have bound functions of `math` or NumPy in these namespaces."""

    def __init__(self, namespaces: Iterable[dict[str, Any]] = ()) -> None:
        self._bound = [
            (namespace, name, value)
            for namespace in (vars(math), vars(np), *namespaces)
            for name, value in namespace.items()
            if id(value) in _ELEMENTARY
        ]

    def of(self, function: Callable[[], T]) -> Iterator[T]:
        """Its result in each rerun that it survives: it may have been written for one mode."""
        shuffled = [(_NEAREST, _Shuffle(seed)) for seed in range(_SHUFFLES * bool(_modes()))]
        for mode, shuffle in [*((mode, None) for mode in _modes()), *shuffled]:
            results = []
            with suppress(Exception), self._altered(mode, shuffle):
                results.append(function())
            yield from results
            if shuffle and shuffle.left <= 0:
                break

    @contextmanager
    def _altered(self, mode: int, tracer: Any = None) -> Iterator[None]:
        before, traced, token = _C.fegetround(), sys.gettrace(), is_altered.set(True)
        present = [namespace[name] for namespace, name, _ in self._bound]
        try:
            for namespace, name, function in self._bound:
                namespace[name] = partial(_obeying, function)
            sys.settrace(tracer or traced)
            with warnings.catch_warnings(action="ignore"):
                _C.fesetround(mode)
                yield
        finally:
            sys.settrace(traced)
            _C.fesetround(before)
            is_altered.reset(token)
            for (namespace, name, _), function in zip(self._bound, present, strict=True):
                namespace[name] = function


class _Shuffle:
    """A trace function that draws a mode before each instruction of the user's own code."""

    def __init__(self, seed: int) -> None:
        self.left, self._drawn = _SHORT, _drawn_modes(seed)

    def __call__(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "call" and not is_users(frame.f_code.co_filename):
            return None
        self.left, frame.f_trace_opcodes = self.left - 1, True
        _C.fesetround(self._drawn[self.left % len(self._drawn)])
        if self.left <= 0:
            sys.settrace(None)
        return self


@cache
def _modes() -> tuple[int, ...]:
    before = _C.fegetround()
    taken = [mode for mode in _KNOWN_MODES if not _C.fesetround(mode) and _C.fegetround() == mode]
    _C.fesetround(before)
    return (*taken[:3],)


@cache
def _drawn_modes(seed: int) -> list[int]:
    return random.Random(seed).choices((_NEAREST, *_modes()), k=4999)


def _obeying(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Its result, moved in the last place as the present mode would move it."""
    result = function(*arguments, **options)
    slight = result * 2.0**-70
    return result + slight - slight
