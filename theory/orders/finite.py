"""The finite view: how far real numbers are from an asymptotic assumption."""

import math
from collections.abc import Mapping
from fractions import Fraction

from theory.orders import smt
from theory.orders.assumptions import Assumptions
from theory.orders.expression import Relation, exp10
from theory.orders.family import Family
from theory.orders.linear import Clause

MAX_LOG10_D = 10_000
_LEAST_LOG10_D = 1.0
# Sizes are reported to a tenth of a power of ten, so this is ample.
_PRECISION = 1e-3


def ratio_at(relation: Relation, values: Mapping[str, float]) -> float | None:
    """The small side over the large side; None if a symbol has no positive value."""
    log10s = {name: math.log10(value) for name, value in values.items() if value > 0}
    try:
        return exp10(relation.log10_ratio(log10s))
    except (KeyError, ValueError):
        return None


def least_sizes(assumptions: Assumptions, level: float) -> dict[str, float] | None:
    """The log10 of each symbol, for the least d at which any values meet the assumptions.

    Every printed little-o must have a ratio under `level`, and every other assumption at most 1.
    A sum counts as its largest term. Among such values, n is the least.
    """
    variables = ["d", *assumptions.symbols]
    objectives = [f"x.{name}" for name in ("d", "n") if name in variables]
    # With log(d) held fixed the problem is linear. It changes so slowly that iteration settles.
    log10_d = _LEAST_LOG10_D
    for _ in range(50):
        formulas = [
            _under(clause, level if assumptions.has_slack(clause.source) else 1, log10_d)
            for clause in assumptions.clauses
        ]
        formulas += [f"(<= {_LEAST_LOG10_D} x.d {MAX_LOG10_D}.0)"]
        formulas += ["(>= x.n 0.0)"] if "n" in variables else []
        best = smt.solve([f"x.{name}" for name in variables], formulas, minimise=objectives)
        if best is None:
            return None
        log10_d, previous = float(best["x.d"]), log10_d
        if abs(log10_d - previous) < _PRECISION:
            return {name: float(best[f"x.{name}"]) for name in variables}
    return None


def onset_along(assumptions: Assumptions, family: Family, level: float) -> dict[str, float] | None:
    """The log10 of each symbol from where the family keeps every little-o's ratio under `level`."""
    spaced = [each for name, each in assumptions.relations.items() if assumptions.has_slack(name)]

    def met(log10_d: float) -> bool:
        log10s = family.log10s_at(log10_d)
        return all(each.log10_ratio(log10s) <= math.log10(level) for each in spaced)

    if not met(MAX_LOG10_D):
        return None
    # Logarithms can make a ratio rise before it falls, so come down from the top.
    high: float = MAX_LOG10_D
    while high > _LEAST_LOG10_D and met(high / 1.1):
        high /= 1.1
    low = high / 1.1
    while high - low > _PRECISION:
        middle = (low + high) / 2
        low, high = (low, middle) if met(middle) else (middle, high)
    return family.log10s_at(high)


def _under(clause: Clause, level: float, log10_d: float) -> str:
    options = []
    for atom in clause.atoms:
        monomial = atom.monomial
        logs = float(monomial.order.log) * math.log10(log10_d * math.log(10))
        constant = Fraction(monomial.log10_factor + logs - math.log10(level))
        terms = [
            (f"x.{name}", power) for name, power in (*monomial.powers, ("d", monomial.order.d))
        ]
        options.append(f"(<= {smt.linear(terms, constant.limit_denominator(10**6))} 0.0)")
    return smt.any_of(options)
