"""A check's comparisons, told apart by where they are called from, and what each has shown."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType

import numpy as np

from theory.judging.comparisons import Worst
from theory.judging.operands import as_float
from theory.judging.rounding import Violation

Place = tuple[tuple[str, int], ...]
"""The files and lines of the calls that lead to a comparison, the innermost first."""

_OURS = (str(Path(__file__).parent), str(Path(__file__).parents[1] / "search"))
_DRIVERS = ("runner.py", "exploring.py", "declaration.py")
_SIZES_KEPT = 200
# Sides that are the same for so many different inputs do not depend on them.
_MANY_CASES = 5
_NEAR = 1e-3
# A violation may be put down to earlier rounding only if it is under this share of the sides.
_SLIGHT = 1e-6


def present_place() -> Place:
    calls = []
    frame: FrameType | None = sys._getframe(1)
    while frame and not (
        (file := frame.f_code.co_filename).startswith(_OURS) and file.endswith(_DRIVERS)
    ):
        if not file.startswith(_OURS):
            calls.append((file, frame.f_lineno))
        frame = frame.f_back
    return tuple(calls)


@dataclass
class Site:
    place: Place
    what: str
    is_numeric: bool = False
    has_size: bool = False
    """Whether its measured side was ever other than 0, so that a tighter bound would be broken."""
    _sides: set[tuple[object, object]] = field(default_factory=set)
    _sizes: list[float] = field(default_factory=list)
    _noise: tuple[float, float] = (0.0, 0.0)
    """The largest rounding that it was found to have, and the largest as a share of the sides."""

    def __str__(self) -> str:
        file, line = self.place[0] if self.place else ("", 0)
        return " at ".join(filter(None, [self.what, f"{Path(file).name}:{line}"]))

    def note(self, worst: Worst, measured: object) -> None:
        self.is_numeric, self.has_size = True, self.has_size or measured != 0
        if len(self._sizes) < _SIZES_KEPT:
            self._sizes.append(_size(worst))
        if len(self._sides) < 2:
            self._sides.add((worst.small, worst.large))

    def can_fail(self, cases: int) -> bool:
        """Whether its own numbers show that, with no control."""
        # With 0 on the measured side, the other may be what is measured, if it comes near 0.
        is_near_zero = bool(self._sizes) and min(self._sizes) < _NEAR * max(self._sizes)
        return (self.has_size or is_near_zero) and not (
            self.is_numeric and cases >= _MANY_CASES and len(self._sides) < 2
        )

    def violation(self, worst: Worst) -> Violation:
        usual, excess = float(np.quantile(self._sizes, 0.75, method="lower")), worst.excess
        if worst.small and worst.large:
            return Violation(excess, _size(worst), min(usual, 1))
        # Against 0 every value seen so far may have been rounding, which gives no unit.
        return Violation(excess, max(_size(worst), usual / 100), max(usual, 1))

    def learn(self, rounding: Violation) -> None:
        if rounding.excess <= _SLIGHT * max(rounding.size, min(rounding.usual, 1)):
            excess, share = self._noise
            self._noise = max(excess, rounding.excess), max(share, rounding.excess / rounding.size)

    def explains(self, worst: Worst) -> bool:
        """Whether the violation is no more than those that were found to be rounding."""
        if not any(self._noise):
            return False
        (excess, share), seen = self._noise, self.violation(worst)
        return seen.excess <= 4 * excess and seen.excess <= 4 * share * seen.size


def _size(worst: Worst) -> float:
    return max(abs(as_float(worst.small)), abs(as_float(worst.large)))
