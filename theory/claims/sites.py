"""A check's comparisons, told apart by where they are called from, and what each has shown."""

import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING

from theory.judging.comparisons import Worst
from theory.judging.operands import as_float
from theory.results.records import Rate

if TYPE_CHECKING:
    from theory.claims.case import Case

Place = tuple[tuple[str, int], ...]
"""The files and lines of the calls that lead to a comparison, the innermost first."""

_OURS = (str(Path(__file__).parent), str(Path(__file__).parents[1] / "search"))
_DRIVERS = (
    "runner.py",
    "exploring.py",
    "declaration.py",
    "pieces.py",
    "long_inputs.py",
    "small_chances.py",
)
_SIZES_KEPT = 200
# Sides that are the same for so many different inputs do not depend on them.
_MANY_CASES = 5
_NEAR = 1e-3
# Of many rounding errors, about one in a hundred agrees with its reruns by chance.
_BY_CHANCE = 0.1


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
    suspicions: list[str] = field(default_factory=list)
    """Why it was seen broken, but not to the standard of a refutation."""
    roundings: Counter[str] = field(default_factory=Counter)
    """How many of its violations came out `suspect`, and how many were plainly rounding."""
    trials: int = 0
    """How many it has drawn past the first batch of each test."""
    refuted_at: int = 0
    """The most that a refutation has taken."""
    tests: int = 0
    blind: list[str] = field(default_factory=list)
    """For each of those tests whose bound was out of reach, what it has established."""
    chances: "list[tuple[Rate, Case]]" = field(default_factory=list)
    """If it bounds a probability from above, each test with its case."""
    events_sought: int = 0
    """While it is followed down, a test starts with the trials for so many at its bound."""

    def __str__(self) -> str:
        file, line = self.place[0] if self.place else ("", 0)
        return " at ".join(filter(None, [self.what, f"{Path(file).name}:{line}"]))

    def note(self, worst: Worst, measured: object) -> None:
        self.is_numeric, self.has_size = True, self.has_size or measured != 0
        if len(self._sizes) < _SIZES_KEPT:
            self._sizes.append(_size(worst))
        if len(self._sides) < 2:
            self._sides.add((worst.small, worst.large))

    @property
    def suspicion(self) -> str | None:
        is_chance = 0 < self.roundings["suspect"] <= _BY_CHANCE * self.roundings["holds"]
        return None if is_chance else next(iter(self.suspicions), None)

    def can_fail(self, cases: int) -> bool:
        """Whether its own numbers show that, with no control."""
        # With 0 on the measured side, the other may be what is measured, if it comes near 0.
        is_near_zero = bool(self._sizes) and min(self._sizes) < _NEAR * max(self._sizes)
        return (self.has_size or is_near_zero) and not (
            self.is_numeric and cases >= _MANY_CASES and len(self._sides) < 2
        )


def _size(worst: Worst) -> float:
    return max(abs(as_float(worst.small)), abs(as_float(worst.large)))
