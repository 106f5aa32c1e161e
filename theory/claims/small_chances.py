"""Follow a bound on a probability down to the smallest that trials can reach.

A search gives each of its inputs one batch, which sees no event rarer than about 1 in 300. So an
input in which the event was seen is taken up again. Each argument in turn is moved to where the
bound is 1e-2, 1e-3 and so on, with the others at their worst, and there the trials are spent.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import Any

from theory._seeds import seeded
from theory.claims.attempt import Attempt
from theory.claims.sites import Site
from theory.judging.tails import FEW, meeting
from theory.results.records import Rate
from theory.search import cases
from theory.search.inputs import Given, Inputs, Search

__tracebackhide__ = True

Stored = Mapping[str, Any]
Bounded = list[tuple[float, Stored]]
"""Inputs, each with the bound that the check sets for them."""

_DEPTHS = (1e-2, 1e-3, 1e-4, 1e-5)
# An argument is followed if it takes the bound down by this factor, and to under the first depth.
_FALL = 10
# The other arguments are chosen at about this depth, with trials for so many events at the bound.
_CONTEST, _TO_RANK = 2e-3, 50
# For each example of the search: inputs looked at, rivals in that contest, and events for a trend.
_PROBES, _RIVALS, _TO_MEASURE = 2, 0.24, 16


@dataclass
class SmallChances:
    attempt: Attempt
    site: Site
    given: Given
    body: Callable[..., object]
    judge: Callable[[Stored], None]
    decoded: Callable[[Stored], Inputs | None]
    examples: int
    deadline: float

    def search(self) -> None:
        _, start = max(self.site.chances, key=lambda each: _promise(each[0]))
        for name in self.given.strategies:
            line = self._varied(start, [name])
            bounds = [bound for bound, _ in line]
            if not line or min(bounds) > min(max(bounds) / _FALL, _DEPTHS[0]):
                continue
            if others := [each for each in self.given.strategies if each != name]:
                line = self._varied(self._worst(_nearest(line, _CONTEST), others), [name]) or line
            self._descend(line)

    def _varied(self, start: Stored, names: Iterable[str]) -> Bounded:
        """Inputs that differ from `start` in those arguments alone. No trial is drawn."""
        attempt, found = self.attempt, dict[str, tuple[float, Stored]]()
        strategies = {each: self.given.strategies[each] for each in names}
        rng = seeded(attempt.run.seed, attempt.claim.id, *strategies)
        search = Search(_PROBES * self.examples, rng)

        def probe(drawn: Inputs) -> None:
            search.spent += 1
            if monotonic() > self.deadline:
                attempt.findings.is_cut_short = True
                search.stop()
            stored = {**start, **{name: cases.encode(each) for name, each in drawn.items()}}
            # What misses a premise, crashes or cannot be stored is left out.
            with suppress(Exception), attempt.set_aside("scoring") as scores:
                self.body(**self.decoded(stored) or {})
                found[repr(stored)] = math.exp(-scores[self.site.place].value), stored

        search.run(Given(strategies), probe, shrink=False)
        return [each for each in found.values() if each[0] > 0]

    def _worst(self, start: tuple[float, Stored], names: Iterable[str]) -> Stored:
        """Of the inputs with about that bound, those in which the event comes nearest to it."""
        alike = (e for b, e in self._varied(start[1], names) if _apart(b, start[0]) < 1)
        rivals = [start[1], *alike][: math.ceil(_RIVALS * self.examples)]
        return max(rivals, key=lambda e: sum(map(_share, self._measured(e, _TO_RANK))))

    def _descend(self, line: Bounded) -> None:
        rates: list[Rate] = []
        rungs = dict(_nearest(line, depth) for depth in _DEPTHS)
        for stored in (e for b, e in rungs.items() if _DEPTHS[-1] / 10 < b < _DEPTHS[0] * 10):
            is_seen = not rates or rates[-1].events >= FEW
            rates += self._measured(stored, _TO_MEASURE * self.examples if is_seen else 1)
        if (least := min(bound for bound, _ in line)) < (met := meeting(rates)):
            shares = (f"{_share(e):.2g} at {e.bound:.2g}" for e in rates if e.events >= FEW)
            self.attempt.findings.doubts.append(
                f"{self.site.what or 'the probability'} gains on its bound, and may pass it at "
                f"{met:.0e}. Their ratio is {', '.join(shares)}, and the claim goes down to "
                f"{least:.0e}. Trials cannot follow: compare an exact tail by `at_most`"
            )

    def _measured(self, stored: Stored, events: int) -> list[Rate]:
        """The test of the least bound that the check sets for these inputs, if it sets any."""
        site, before = self.site, len(self.site.chances)
        site.events_sought = events
        try:
            self.judge(stored)
        finally:
            site.events_sought = 0
        return sorted((each for each, _ in site.chances[before:]), key=lambda e: e.bound)[:1]


def _promise(rate: Rate) -> tuple[bool, float]:
    """The event was seen under a small bound or, failing that, the bound is large."""
    is_seen = rate.events >= FEW
    return is_seen, -rate.bound if is_seen else rate.bound


def _share(rate: Rate) -> float:
    return rate.events / rate.trials / rate.bound


def _apart(bound: float, other: float) -> float:
    return abs(math.log(bound) - math.log(other))


def _nearest(line: Bounded, depth: float) -> tuple[float, Stored]:
    return min(line, key=lambda each: _apart(each[0], depth))
