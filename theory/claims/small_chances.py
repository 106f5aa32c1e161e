"""Follow a bound on a probability down to the smallest that trials can reach.

A search gives each of its inputs one batch, which sees no event rarer than about 1 in 300. So a
case in which the event was seen is taken up again. Each of its choices in turn is moved to where
the bound is 1e-2, 1e-3 and so on, with the others at their worst, and there the trials are spent.
Every input comes whole from the check's strategies, so it keeps whatever ties them together.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import Any

from theory._seeds import seeded
from theory.claims.attempt import Attempt
from theory.claims.case import Case
from theory.claims.sites import Site
from theory.judging.tails import FEW, meeting, telling
from theory.results.records import Rate
from theory.search import cases
from theory.search.choices import Key, movable
from theory.search.inputs import Given, Inputs, Search

__tracebackhide__ = True

Line = list[tuple[float, Case]]
"""Cases, each with the least bound that the check sets in it."""

_DEPTHS = (1e-2, 1e-3, 1e-4, 1e-5)
# A choice is followed if it takes the bound down by this factor, and to under the first depth.
_FALL = 10
# The other choices are settled at about this depth.
_CONTEST = 2e-3
# There are trials for so many events at the bound: to see a plain excess, and to rank two cases.
_TO_SEE, _TO_RANK = 10, 50
# For each example of the search: inputs looked at, rivals in that contest, and events for a trend.
_PROBES, _RIVALS, _TO_MEASURE = 2, 0.24, 16
# Where no choice moves the bound, this share of the examples is tried again.
_AGAIN = 0.1


@dataclass
class SmallChances:
    attempt: Attempt
    site: Site
    given: Given
    body: Callable[..., object]
    judge: Callable[[Mapping[str, Any]], None]
    """It takes inputs as they are stored."""
    can_judge: Callable[[Case], bool]
    examples: int
    deadline: float

    def search(self) -> None:
        tested = [each for each in self.site.chances if self.can_judge(each[1])]
        if not (drawn := [each for each in tested if each[1].choices]):
            return
        _, start = max(drawn, key=lambda each: _promise(each[0]))
        followed = [self._follow(start, moved) for moved in movable(start.choices)]
        if not any(followed):
            self._try_again(case for rate, case in tested if _is_a_rung(rate.bound))

    def _follow(self, start: Case, moved: Collection[Key]) -> bool:
        line = self._varied(start, moved)
        bounds = [bound for bound, _ in line]
        if not line or min(bounds) > min(max(bounds) / _FALL, _DEPTHS[0]):
            return False
        line = self._varied(self._worst(*_nearest(line, _CONTEST), moved), moved) or line
        rates: list[Rate] = []
        for bound, case in dict(_nearest(line, depth) for depth in _DEPTHS).items():
            if _is_a_rung(bound):
                is_seen = not rates or rates[-1].events >= FEW
                rates += self._measured(case, _TO_MEASURE * self.examples if is_seen else _TO_SEE)
        self._doubt_a_rise(rates, min(bound for bound, _ in line))
        return True

    def _try_again(self, tested: Iterable[Case]) -> None:
        """The bound is a constant, or the check has a loop over several."""
        distinct = {each.seed: each for each in tested}.values()
        nearest = sorted(distinct, key=lambda each: each.scores[self.site.place], reverse=True)
        for rank, case in enumerate(nearest[: math.ceil(_AGAIN * self.examples)]):
            if rates := self._measured(case, _TO_SEE if rank else _TO_MEASURE * self.examples):
                self._doubt_a_rise(rates, rates[-1].bound)

    def _varied(self, start: Case, moved: Collection[Key]) -> Line:
        """Cases that differ from `start` in those choices alone. No trial is drawn."""
        attempt, found = self.attempt, dict[int, tuple[float, Case]]()
        rng = seeded(attempt.run.seed, attempt.claim.id, repr([*moved]))
        held = {key: value for key, value in start.choices.items() if key not in moved}
        search = Search(_PROBES * self.examples, rng, held=held)

        def probe(drawn: Inputs) -> None:
            attempt.begin(inputs := cases.with_draws(drawn))
            case = attempt.case
            search.spent += 1
            # What misses a premise, or crashes, is left out.
            with suppress(Exception), attempt.set_aside("scoring") as scores:
                self.body(**inputs)
                case.choices = search.choices
                found[case.seed] = math.exp(-scores[self.site.place].value), case
            is_level = len(found) > self._rivals and len({e for e, _ in found.values()}) == 1
            attempt.findings.is_cut_short |= (is_late := monotonic() > self.deadline)
            if is_level or is_late:
                search.stop()

        search.run(Given(self.given.strategies), probe, shrink=False)
        return [(bound, case) for bound, case in found.values() if bound and self.can_judge(case)]

    @property
    def _rivals(self) -> int:
        return math.ceil(_RIVALS * self.examples)

    def _worst(self, bound: float, start: Case, kept: Collection[Key]) -> Case:
        """Of the cases with about that bound, the one in which the event comes nearest to it."""
        if not (others := [key for key in start.choices if key not in kept]):
            return start
        alike = (case for each, case in self._varied(start, others) if _apart(each, bound) < 1)
        rivals = [start, *alike][: self._rivals]
        return max(rivals, key=lambda each: sum(map(_share, self._measured(each, _TO_RANK))))

    def _measured(self, case: Case, events: int) -> list[Rate]:
        """Its tests, by falling bound."""
        site, before = self.site, len(self.site.chances)
        site.events_sought = events
        try:
            self.judge(case.encoded)
        finally:
            site.events_sought = 0
        return sorted((each for each, _ in site.chances[before:]), key=lambda e: -e.bound)

    def _doubt_a_rise(self, rates: list[Rate], least: float) -> None:
        if least < (met := meeting(rates)):
            shares = (f"{_share(e):.2g} at {e.bound:.2g}" for e in telling(rates)[::-1])
            self.attempt.findings.doubts.append(
                f"{self.site.what or 'the probability'} gains on its bound, and may pass it at "
                f"{met:.0e}. Their ratio is {', '.join(shares)}, and the claim goes down to "
                f"{least:.0e}. Trials cannot follow: compare an exact tail by `at_most`"
            )


def _promise(rate: Rate) -> tuple[bool, float]:
    """The event was seen under a small bound or, failing that, the bound is large."""
    is_seen = rate.events >= FEW
    return is_seen, -rate.bound if is_seen else rate.bound


def _is_a_rung(bound: float) -> bool:
    return _DEPTHS[-1] / 10 < bound < _DEPTHS[0] * 10


def _share(rate: Rate) -> float:
    return rate.events / rate.trials / rate.bound


def _apart(bound: float, other: float) -> float:
    return abs(math.log(bound) - math.log(other))


def _nearest(line: Line, depth: float) -> tuple[float, Case]:
    return min(line, key=lambda each: _apart(each[0], depth))
