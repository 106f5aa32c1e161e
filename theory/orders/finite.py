"""The finite view: how far real numbers are from an asymptotic assumption."""

import math
from collections.abc import Mapping
from fractions import Fraction

from theory.orders import smt
from theory.orders.assumptions import Assumptions
from theory.orders.expression import CONSTANT, LOG_D, exp10, log10_of
from theory.orders.family import Family
from theory.orders.linear import Clause
from theory.orders.relations import Relation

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
    shown = _without_hidden(assumptions)
    variables = ["d", *shown.symbols]
    objectives = [f"x.{name}" for name in ("d", "n") if name in variables]
    # With the logarithms held fixed the problem is linear. They change so slowly that it settles.
    log10s = dict.fromkeys(variables, _LEAST_LOG10_D)
    for _ in range(50):
        logs = {name: log10_of(each, log10s) for name, each in shown.logarithms.items()}
        logs["log(d)"] = log10_of(LOG_D, log10s)
        formulas = [_under(c, level if shown.has_slack(c) else 1, logs) for c in shown.clauses]
        formulas += [f"(<= {_LEAST_LOG10_D} x.d {MAX_LOG10_D}.0)"]
        formulas += ["(>= x.n 0.0)"] if "n" in variables else []
        best = smt.solve([f"x.{name}" for name in variables], formulas, minimise=objectives)
        if best is None:
            return None
        log10s, before = {name: float(best[f"x.{name}"]) for name in variables}, log10s
        moves = (log10_of(each, log10s) - logs[name] for name, each in shown.logarithms.items())
        if max(map(abs, [log10s["d"] - before["d"], *moves])) < _PRECISION:
            return log10s
    return None


def onset_along(assumptions: Assumptions, family: Family, level: float) -> dict[str, float] | None:
    """The log10 of each symbol from where the family meets what `least_sizes` asks for, but for
    the assumptions that it meets only `up_to_a_constant`."""
    limits = [
        (each, math.log10(level) if each.strict and name not in assumptions.readings else 0)
        for name, relation in _without_hidden(assumptions).relations.items()
        for each in relation.comparisons
        if each.strict or each.slack(family.orders) != CONSTANT
    ]

    def met(log10_d: float) -> bool:
        log10s = family.log10s_at(log10_d)
        return all(each.log10_ratio(log10s) <= most for each, most in limits)

    if not met(MAX_LOG10_D):
        return None
    # Logarithms can make a ratio rise before it falls, so come down from the top.
    high: float = MAX_LOG10_D
    while high > _LEAST_LOG10_D and met(low := max(high / 1.1, _LEAST_LOG10_D)):
        high = low
    while high - low > _PRECISION:
        middle = (low + high) / 2
        low, high = (low, middle) if met(middle) else (middle, high)
    return family.log10s_at(high)


def up_to_a_constant(assumptions: Assumptions, family: Family, log10_d: float) -> list[str]:
    """The assumptions whose two sides have one order along the family, and a ratio above 1."""
    log10s = family.log10s_at(log10_d)
    return [
        name
        for name, relation in _without_hidden(assumptions).relations.items()
        for each in relation.comparisons
        if each.slack(family.orders) == CONSTANT and each.log10_ratio(log10s) > _PRECISION
    ]


def _without_hidden(assumptions: Assumptions) -> Assumptions:
    """An assumption that hides a power says nothing of any one size."""
    relations = assumptions.relations.items()
    return assumptions.without(*(k for k, r in relations if any(c.hidden for c in r.comparisons)))


def _under(clause: Clause, level: float, logs: Mapping[str, float]) -> str:
    options = []
    for atom in clause.atoms:
        monomial = atom.monomial
        powers = [*monomial.powers, ("d", monomial.order.d), ("log(d)", monomial.order.log)]
        fixed = sum(float(power) * logs[name] for name, power in powers if name in logs)
        constant = Fraction(monomial.log10_factor + fixed - math.log10(level))
        terms = [(f"x.{name}", power) for name, power in powers if name not in logs]
        options.append(f"(<= {smt.linear(terms, constant.limit_denominator(10**6))} 0.0)")
    return smt.any_of(options)
