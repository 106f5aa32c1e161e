"""Measure a ladder: which sizes keep their digits, and with what error."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count, takewhile

import numpy as np

from theory.errors import ClaimError, Inconclusive
from theory.judging.comparisons import ratio
from theory.judging.operands import Number, reals
from theory.judging.rungs import UNSEEN, Rung, Sides
from theory.judging.sizes import log, raised
from theory.measuring.reruns import Reruns

Measure = Callable[[float], tuple[float, float]]

# A rung keeps its digits if four of them survive a change of the rounding mode.
_KEPT = 1e-4
# Against a plain bound, two digits of the gap have to survive too.
_CLEAR = 100
# Three fits of three rungs each, and one to spare.
_ENOUGH = 6
# The ratio of neighbouring log-sizes, where the ladder chooses them.
_STRIDE = 1.2
# Neighbours lie within this many e-folds below a rung, which is over a period of sin(log d).
_NEIGHBOURS, _NEAR = 8, 8.0
# Near enough to be the same size, and far enough to be another key for a generator.
_NUDGE = 1e-9


@dataclass
class Rungs:
    measure: Measure
    reruns: Reruns | None
    """None if the measure's error is declared, or is noise."""
    needs_its_gap: bool
    """Whether it is the difference of the two sides that has to keep its digits."""
    seen: dict[float, Rung | None] = field(default_factory=dict)
    declined: dict[float, str] = field(default_factory=dict)
    fault: Exception | None = None
    most_error: float = _KEPT

    @property
    def good(self) -> list[Rung]:
        """Among rungs that have lost their digits, one may seem to keep them by chance."""
        rungs = [each if each and self._is_good(each) else None for each in self._in_order()]
        while len(rungs) > 3 and not all(rungs[-3:]):
            rungs.pop()
        return [each for each in rungs if each]

    @property
    def above(self) -> list[Rung]:
        """Those past the good ones."""
        top = max((each.size for each in self.good), default=0)
        return [each for each in self._in_order() if each and each.size > top]

    @property
    def excuse(self) -> str:
        """Why the measure has declined a size above all those that it has given."""
        top = max((size for size, each in self.seen.items() if each), default=0)
        return next((why for size, why in self.declined.items() if size > top), "")

    def ask(self, sizes: Iterable[float]) -> None:
        """Measure at the sizes that the check was written for. Its other errors are its own."""
        for size in sizes:
            try:
                self.seen[size] = self._rung(size)
            except Inconclusive as reason:
                self.declined[size] = str(reason)

    def add(self, sizes: Iterable[float]) -> None:
        for size in sizes:
            if all(abs(log(size) / log(each) - 1) > 0.04 for each in self.seen):
                with suppress(Exception):
                    self.seen[size] = self._rung(size)

    def step_down(self) -> None:
        """Go up from the highest good rung, or from 2, until the digits end. Then fill in below."""
        if len(good := self.good) >= _ENOUGH:
            return
        start = good[-1].size if good else 2.0
        top, losses = max(self.seen, default=start), 0
        for size in takewhile(lambda size: size < top, _from(start, _STRIDE)):
            self.add([size])
            losses = 0 if (rung := self.seen.get(size)) and self._is_good(rung) else losses + 1
            if losses > 1:
                break
        for stride in (_STRIDE**0.5, _STRIDE**0.25) if losses else ():
            self.add(_whole(raised(each.size, stride)) for each in self.good[-1:])
        for size in takewhile(lambda size: size > 2, _from(start, 1 / _STRIDE**2)):
            if len(self.good) < _ENOUGH:
                self.add([size])

    def look_between(self, rng: np.random.Generator) -> None:
        """If the ratio is rough, let the worst of its neighbours stand for each rung."""
        for rung in reversed(self.good):
            x, power = log(rung.size), int(log(rung.size) / math.log(2)) - 1
            lower = rng.uniform(0, min(_NEAR, x / 8), _NEIGHBOURS)
            two = type(rung.size)(2.0) if power > 1000 else 2.0
            sizes = [*(_whole(rung.size / math.exp(e)) for e in lower), two**power]
            sizes.append(max(sizes[-1] * (1 + _NUDGE), sizes[-1] + 1))
            near = [*filter(None, map(self.glance, sorted({*sizes, rung.size})))]
            y = np.array([each.y for each in near]).clip(-1e6, 1e6)
            is_smooth = min(np.diff(y).max(initial=0), -np.diff(y).min(initial=0)) < 10 * _KEPT
            if rung is self.good[-1] and is_smooth and (rung.y > 0 or y.max() <= 0):
                return
            with suppress(Exception):
                if (worst := self._rung(near[y.argmax()].size)) and self._is_good(worst):
                    del self.seen[rung.size]
                    self.seen[worst.size] = worst

    def odd_and_even(self, size: float) -> list[float]:
        """The y at an even size and the next. All floats past 2^53 are even."""
        with suppress(Exception):
            pair = [self._rung(size), self._rung(size + 1)]
            return sorted(each.y for each in pair if each and each.error < _KEPT)
        return []

    def is_noisy(self, size: float, *, nudged: bool) -> bool:
        """Only a `nudged` size shows noise that is seeded by the size."""
        first, again = self.seen.get(size), self.glance(size * (1 + _NUDGE) if nudged else size)
        return bool(first and again and abs(first.y - again.y) > (100 if nudged else 1) * _KEPT)

    def replicate(self, total: int, sizes: Iterable[float], *, nudged: bool) -> None:
        self.reruns, self.needs_its_gap = None, False
        self.seen = {size: each and replace(each, error=0) for size, each in self.seen.items()}
        for rung in filter(None, map(self.seen.get, sizes)):
            nudges = (1 + k * _NUDGE for k in range(len(rung.draws), total))
            more = (self.glance(rung.size * e if nudged else rung.size) for e in nudges)
            self.seen[rung.size] = Rung(rung.size, (*rung.draws, *(e.sides for e in more if e)))

    def glance(self, size: float) -> Rung | None:
        """The check was not written for this call, so no failure of it is the check's fault."""
        with suppress(Exception):
            return (sides := self._sides(size)) and Rung(size, (sides,))
        return None

    def _in_order(self) -> list[Rung | None]:
        return [self.seen[size] for size in sorted(self.seen)]

    def _is_good(self, rung: Rung) -> bool:
        gap = abs(rung.y) / _CLEAR if self.needs_its_gap and self.reruns else 1
        return rung.error + UNSEEN <= min(self.most_error, gap) and any(rung.sides)

    def _rung(self, size: float) -> Rung | None:
        if (sides := self._sides(size)) is None:
            return None
        error, worst = 0.0, ratio(*sides)
        for again in self.reruns.of(lambda: self._sides(size)) if self.reruns else ():
            error = max(error, sum(map(_moved, sides, again)) if again else math.inf)
            worst = max(worst, ratio(*again) if again else math.inf)
        # What is 0 to four digits of its bound, in every mode, needs no digits of its own.
        is_nothing = error > _KEPT > worst and 0 < sides[1] < math.inf
        return Rung(size, ((0.0, sides[1]),)) if is_nothing else Rung(size, (sides,), error)

    def _sides(self, size: float) -> Sides | None:
        """None where the floats have run out."""
        try:
            with np.errstate(all="ignore"):
                observed, allowed = self.measure(size)
            if observed != observed or allowed != allowed:
                raise ArithmeticError(f"A measure gives NaN, at a size of {size:g}.")
        except (ArithmeticError, ValueError) as error:
            if not is_of_floats(error):
                raise
            self.fault = self.fault or (ClaimError(error) if "NaN" in str(error) else error)
            return None
        sides = reals(observed).item(), reals(allowed).item()
        return None if sides[0] == sides[1] and abs(sides[0]) == math.inf else sides


def is_of_floats(error: Exception) -> bool:
    """Whether it is what an overflow, or a number that has vanished, leads to."""
    words = ("math domain error", "expected a", "cannot convert float")
    return isinstance(error, ArithmeticError) or str(error).startswith(words)


def _moved(first: Number, second: Number) -> float:
    if first == second:
        return 0.0
    return abs(ratio(second, first) - 1) if (first > 0) == (second > 0) else math.inf


def _from(size: float, stride: float) -> Iterator[float]:
    return (_whole(raised(size, stride**k)) for k in count(1))


def _whole(size: float) -> float:
    return size if size > 2**53 else float(round(size))
