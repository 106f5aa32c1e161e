"""Search the largest lists and arrays that a check allows.

It takes turns between three ways: climbing a pattern's few numbers, polishing every entry of the
best pattern, and polishing a random start. A case of equality attracts every climb and breaks
nothing, so a climb that reaches one ends there.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from theory.judging.comparisons import Score
from theory.search.candidates import Candidate
from theory.search.spaces import Rejected, Space

Probe = Callable[[dict[str, Any]], Mapping[Hashable, Score]]
"""How near inputs come to breaking each comparison. It is empty if they miss a premise."""

# The share of the effort that each way gets.
_SHARES = {"patterns": 0.45, "polish": 0.2, "restart": 0.35}
_DRAWN, _STARTS, _STALE, _GRADIENTS = 40, 4, 30, 60
_EQUAL = 1e-7
_FAR = -50.0


class _Spent(Exception):
    pass


class _Equal(Exception):
    pass


class _Broken(Exception):
    pass


def effort_for(variables: int, examples: int) -> int:
    """How many calls so many variables get, beside the check's `examples`."""
    return round(examples * min(1 + variables / 20, 8))


def height(score: Score | None) -> float:
    """One number in the order of the scores. It is 0 at the bound."""
    if score is None:
        return _FAR
    if score.rank == 1:
        return math.expm1(min(score.value, 50))
    size = math.asinh(min(abs(score.value), 1e15))
    return size if score.rank else 0 if size < _EQUAL**2 else -1 - size


@dataclass
class Adversary:
    space: Space
    probe: Probe
    rng: np.random.Generator
    budget: int = 0
    calls: int = 0
    excess: float = 1e-9
    """A bound is broken only by more than this. The caller raises it past what was rounding."""
    best: dict[Hashable, tuple[float, Candidate]] = field(default_factory=dict)
    """For each comparison, the nearest case that is no equality."""
    best_pattern: dict[Hashable, tuple[float, Candidate]] = field(default_factory=dict)
    _goals: dict[Hashable, None] = field(default_factory=dict)
    _unpolished: list[tuple[float, Hashable, Candidate]] = field(default_factory=list)

    def largest(self) -> Candidate | None:
        """One with every size at its largest. None if it has no list or array to speak of."""
        for _ in range(_DRAWN):
            with suppress(Rejected):
                (candidate := Candidate(self.rng, sizes=[1.0] * 64, has_patterns=False)).inputs(
                    self.space
                )
                is_long = (
                    any(each.entries.size > 3 for each in candidate.blocks)
                    or candidate.variables > 24
                )
                return candidate if is_long else None
        return None

    def violations(self) -> Iterator[tuple[Hashable, Candidate]]:
        spent = dict.fromkeys(_SHARES, 0)
        ways = {"patterns": self._patterns, "polish": self._polish, "restart": self._restart}
        for turn in count():
            way, before = min(spent, key=lambda each: spent[each] / _SHARES[each]), self.calls
            goal = [*self._goals][turn % len(self._goals)] if self._goals else None
            try:
                with suppress(_Equal):
                    ways[way](goal)
            except _Spent:
                return
            except _Broken as broken:
                yield broken.args[0], broken.args[1]
            spent[way] += max(self.calls - before, 1)

    def height_of(self, candidate: Candidate, goal: Hashable) -> float:
        return height(self._scores(candidate).get(goal))

    def _scores(self, candidate: Candidate) -> Mapping[Hashable, Score]:
        try:
            return self.probe(candidate.inputs(self.space))
        except Rejected:
            return {}

    def _try(self, candidate: Candidate, goal: Hashable) -> float:
        if self.calls >= self.budget:
            raise _Spent
        self.calls += 1
        heights = {name: height(each) for name, each in self._scores(candidate).items()}
        self._goals |= dict.fromkeys(heights)
        is_patterned = all(each.pattern or not each.entries.ndim for each in candidate.blocks)
        for name, each in heights.items():
            if each > self.excess:
                raise _Broken(name, candidate)
            for kept in (self.best, *[self.best_pattern] * is_patterned):
                if kept.get(name, (_FAR,))[0] < each < -_EQUAL:
                    kept[name] = each, candidate
        return heights.get(goal, max(heights.values(), default=_FAR) if goal is None else _FAR)

    def _drawn(
        self, goal: Hashable, *, has_patterns: bool, largest: float
    ) -> tuple[float, Candidate]:
        """The best of a few. With the chance `largest` they are as large as may be."""
        rng, tried = self.rng, []
        reach = 1.0 if rng.random() < largest else rng.random() ** rng.choice([1, 3])
        for _ in range(_DRAWN if has_patterns else _STARTS):
            candidate = Candidate(rng, reach, has_patterns, is_warped=rng.random() < 0.4)
            found = self._try(candidate, goal)
            tried.append((found if found < -_EQUAL else _FAR, candidate))
        return max(tried, key=lambda each: each[0])

    def _patterns(self, goal: Hashable) -> None:
        found, best = self._climbed(goal, *self._drawn(goal, has_patterns=True, largest=0.75))
        self._unpolished.append((found, goal, best))

    def _polish(self, _: Hashable) -> None:
        if self._unpolished:
            self._unpolished.sort(key=lambda each: each[0])
            found, goal, start = self._unpolished.pop()
            self._polished(goal, found, start)

    def _restart(self, goal: Hashable) -> None:
        self._polished(goal, *self._drawn(goal, has_patterns=False, largest=0.4))

    def _climbed(
        self, goal: Hashable, found: float, best: Candidate, *, keeps_patterns: bool = True
    ) -> tuple[float, Candidate]:
        stale = 0
        for _ in range(10 * _STALE):
            then = self._try(moved := best.moved(keeps_patterns=keeps_patterns), goal)
            # A step counts as progress if at that pace the bound is in reach.
            stale = 0 if found - found / (4 * _STALE) < then < -_EQUAL else stale + 1
            if found <= then < -_EQUAL:
                found, best = then, moved
            if stale >= _STALE:
                break
        return found, best

    def _polished(self, goal: Hashable, found: float, start: Candidate) -> None:
        """By L-BFGS-B on differences, and then by moves that no gradient sees."""
        from scipy.optimize import minimize

        def depth(x: Any) -> float:
            return -self._try(start.with_smooth(x), goal)

        def stop_at_equality(intermediate_result: Any) -> None:
            if intermediate_result.fun < _EQUAL:
                raise _Equal

        if found > _FAR and 0 < (size := len(start.smooth)) < self.budget / 12:
            options = {
                "maxfun": min(_GRADIENTS * size, self.budget // 6),
                "maxcor": 30,
                "ftol": 1e-6 * min(-found, 1),
            }
            reached = minimize(
                depth,
                start.smooth,
                method="L-BFGS-B",
                bounds=[(0, 1)] * size,
                options=options,
                callback=stop_at_equality,
            )
            found, start = -reached.fun, start.with_smooth(reached.x)
        if not all(each.is_smooth for each in start.blocks):
            found, start = self._swept(goal, found, start)
        self._climbed(goal, found, start, keeps_patterns=False)

    def _swept(self, goal: Hashable, found: float, best: Candidate) -> tuple[float, Candidate]:
        """Try each whole number or choice at the other end, for as long as that gains."""
        places = [
            (index, place)
            for index, each in enumerate(best.blocks)
            for place in range(each.entries.size * (not each.is_smooth))
        ]
        last = self.calls + self.budget // 6
        before = _FAR
        while found > before and self.calls < last:
            before = found
            for index, place in self.rng.permutation(places)[: last - self.calls]:
                moved = best.cornered(index, place, best.blocks[index].entries.flat[place] < 0.5)
                if found <= (then := self._try(moved, goal)) < -_EQUAL:
                    found, best = then, moved
        return found, best
