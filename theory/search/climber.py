"""An optimiser over the unit cube, whose coordinates come into being as a check asks for them.

It alternates between random points and CMA-ES from the best of those, toward each of a check's
comparisons in turn. So flat ground and lower hills cost a few generations each.
"""

from collections.abc import Generator, Hashable, Mapping
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from theory.judging.comparisons import NO_SCORE, Score

Scores = Mapping[Hashable, Score]

_STEP = 0.2
_MOST_COORDINATES = 40
# How often a draw is a special value, such as 0 or a bound. Each random point takes one of these.
_ODDNESS = (0, 0, 0, 0, 0, 0.1, 0.3, 0.8)
_WARPED = 0.25
# A climb ends once the way to the bound is this many times the spread of a generation's scores.
_HOPELESS = 12


@dataclass
class Point:
    rng: np.random.Generator
    oddness: float = 0
    is_warped: bool = False
    """Whether ranges are spread by magnitude, and not evenly."""
    given: Mapping[Hashable, float] = field(default_factory=dict)
    used: dict[Hashable, float] = field(default_factory=dict)

    def coordinate(self, key: Hashable) -> float:
        """Between 0 and 1. Clipping is what makes the edges reachable."""
        self.used[key] = self.given[key] if key in self.given else self.rng.random()
        return min(max(float(self.used[key]), 0.0), 1.0)


class Climber:
    def __init__(self, rng: np.random.Generator, budget: int) -> None:
        self._rng, self._batch = rng, min(max(budget // 2, 1), max(20, budget // 25))
        self.has_climbed = False
        """Until it has, its points depend on the generator alone."""
        self._plan = self._search()
        self.point = next(self._plan)
        """The one to try next."""

    def tell(self, scores: Scores) -> None:
        """How near `point` came to breaking each comparison. One that it missed has no entry."""
        self.point = self._plan.send(scores)

    def _search(self) -> Generator[Point, Scores, None]:
        rng, turns = self._rng, count()
        goals: dict[Hashable, None] = {}
        while True:
            starts = []
            for _ in range(self._batch):
                point = Point(rng, rng.choice(_ODDNESS), rng.random() < _WARPED)
                goals |= dict.fromkeys(scores := (yield point))
                starts += [(point, scores)] if point.used and not point.oddness else []
            goal = [*goals][next(turns) % len(goals)] if goals else None
            if reached := [(scores[goal], point) for point, scores in starts if goal in scores]:
                self.has_climbed = True
                yield from self._climb(max(reached, key=lambda each: each[0])[1], goal)

    def _climb(self, start: Point, goal: Hashable) -> Generator[Point, Scores, None]:
        from cmaes import CMA  # It imports scipy.stats, which takes a second.

        rng, known = self._rng, dict(start.used)
        keys = [[*known][i] for i in sorted(rng.permutation(len(known))[:_MOST_COORDINATES])]
        mean = np.array([*map(known.__getitem__, keys), 0.5][: max(len(keys), 2)])
        strategy = CMA(mean, _STEP, seed=int(rng.integers(2**31)))
        best, stale, hopeless = NO_SCORE, 0, 0
        while stale < 8 + len(keys) and hopeless < 2 and not strategy.should_stop():
            tried = []
            for _ in range(strategy.population_size):
                x = strategy.ask()
                point = Point(rng, 0, start.is_warped, known | dict(zip(keys, x, strict=False)))
                score = (yield point).get(goal, NO_SCORE)
                # Beyond an edge all is flat, so among equals the nearest to the cube is the best.
                tried.append((score, -np.abs(x - x.clip(0, 1)).sum(), x, point))
            tried.sort(key=lambda each: each[:2], reverse=True)
            strategy.tell([(each[2], rank) for rank, each in enumerate(tried)])

            top, middle = tried[0][0], tried[len(tried) // 2][0]
            known = tried[0][3].used | known
            stale, best = 0 if top > best else stale + 1, max(best, top)
            is_flat = top.rank == middle.rank and abs(top.value) >= _HOPELESS * (
                top.value - middle.value
            )
            hopeless = hopeless + 1 if is_flat else 0
