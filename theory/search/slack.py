"""How far a family's little-os are in force at a size, and what other constants would do."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

import numpy as np
import scipy

from theory.judging.trends import AMPLY
from theory.orders.assumptions import Assumptions
from theory.orders.family import Family
from theory.orders.relations import Comparison

# Proofs lose constants of 1e4 and more. A thin region may have no room for so much.
_AIMS = (1e-7, AMPLY / 2)
_HALVINGS = 16


def loosest(assumptions: Assumptions, family: Family, log10_d: float) -> float:
    """Of the little-os that the family meets, the largest small side over large side at that d."""
    sizes = family.log10s_at(log10_d)
    strict = [c for each in assumptions.relations.values() for c in each.comparisons if c.strict]
    # Whether one is met takes exact arithmetic, so that is asked only until one is.
    ranked = sorted(strict, key=lambda each: -each.log10_ratio(sizes))
    met = (each.log10_ratio(sizes) for each in ranked if each.holds(family.orders))
    return 10 ** min(next(met, -300), 300)


@dataclass(frozen=True)
class Slackened:
    """A family, and the least change of its constants that puts its little-os well in force."""

    family: Family
    log10_factors: Mapping[str, float]
    loosest: Comparison

    @classmethod
    def of(cls, assumptions: Assumptions, family: Family, log10_d: float) -> Self | None:
        """Each ratio's logarithm is linear in the constants', but for a max or a min."""
        sizes, symbols = family.log10s_at(log10_d), assumptions.symbols
        little_os = _little_os(assumptions, family)
        ratios = np.array([each.log10_ratio(sizes) for each in little_os])
        moved = (sizes | {name: sizes[name] + 1} for name in symbols)
        slopes = (np.array([[e.log10_ratio(at) for e in little_os] for at in moved]) - ratios).T
        for aim in (
            math.log10(each) for each in _AIMS if ratios.max(initial=-99) > math.log10(each)
        ):
            solved = scipy.optimize.linprog(
                np.ones(2 * len(symbols)), np.hstack([slopes, -slopes]), aim - ratios
            )
            if solved.success and solved.x.max() < 300:
                factors = np.subtract(*np.split(solved.x, 2))
                return cls(
                    family, dict(zip(symbols, factors, strict=True)), little_os[ratios.argmax()]
                )
        return None

    def share(self, family: Family, log10_d: float) -> float:
        """The logarithm of the loosest little-o's small side over its large one."""
        return self.loosest.log10_ratio(family.log10s_at(log10_d))

    def by(self, share: float) -> Family:
        digits = 2 if share == 1 else 6
        factors = {
            name: Fraction(f"{10 ** (share * e):.{digits}g}")
            for name, e in self.log10_factors.items()
        }
        return self.family.scaled(factors).changing(f"{self.family.name}, with other constants", {})

    def least(self, is_broken: Callable[[Family], bool]) -> Family:
        """With as little of the change as mends the bound, or with all of it."""
        broken, mended = 0.0, 1.0
        for _ in range(_HALVINGS):
            share = (broken + mended) / 2
            broken, mended = (share, mended) if is_broken(self.by(share)) else (broken, share)
        return self.by(mended)


def _little_os(assumptions: Assumptions, family: Family) -> list[Comparison]:
    relations = assumptions.relations.values()
    return [
        c for each in relations for c in each.comparisons if c.strict and c.holds(family.orders)
    ]
