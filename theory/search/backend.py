"""The Hypothesis backend through which our choices reach a user's strategies.

Hypothesis calls this interface experimental, so pyproject.toml caps its version.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider

from theory.search.choices import Choices

NAME = "lemmacheck"

NextCase = Callable[[], AbstractContextManager[Choices]]
"""It is entered for each case, and left once the check has run on it."""

next_case: ContextVar[NextCase] = ContextVar("next_case")

_MEAN_LENGTH = 5


class _Provider(PrimitiveProvider):
    _choices: Choices

    @contextmanager
    def per_test_case_context_manager(self) -> Iterator[None]:
        with next_case.get()() as self._choices:
            yield

    def draw_boolean(self, p: float = 0.5) -> bool:
        return p >= 1 if p <= 0 or p >= 1 else self._choices.boolean(p)

    def draw_integer(
        self, min_value: int | None = None, max_value: int | None = None, **_: Any
    ) -> int:
        return self._choices.integer(min_value, max_value)

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        allow_nan: bool = True,
        smallest_nonzero_magnitude: float,
    ) -> float:
        value = float(self._choices.real(min_value, max_value, allow_nan=allow_nan))
        if 0 < abs(value) < smallest_nonzero_magnitude:
            value = math.copysign(smallest_nonzero_magnitude, value)
        # Hypothesis takes -0.0 to lie below 0.0.
        return min_value if value <= min_value else max_value if value >= max_value else value

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 10**10) -> str:
        places = self._sequence(len(intervals), min_size, max_size)
        return "".join(map(intervals.char_in_shrink_order, places))

    def draw_bytes(self, min_size: int = 0, max_size: int = 10**10) -> bytes:
        return bytes(self._sequence(256, min_size, max_size))

    def _sequence(self, letters: int, shortest: int, longest: int) -> list[int]:
        drawn: list[int] = []
        while letters and len(drawn) < longest:
            if len(drawn) >= shortest and not self._choices.boolean(1 - 1 / _MEAN_LENGTH):
                break
            is_plain = letters > 256 and not self._choices.boolean(0.3)
            drawn.append(self._choices.integer(0, 127 if is_plain else letters - 1))
        return drawn


AVAILABLE_PROVIDERS[NAME] = f"{__name__}._Provider"
