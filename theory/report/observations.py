"""What a reader must be told of an observation, to check it by hand."""

import math
from fractions import Fraction

from theory.errors import InputError
from theory.orders.family import Family
from theory.results.records import ClaimResult, Counterexample, Observation, Rate

# A formula with the same constant at both of these log₁₀ d is a product of powers.
_SIZES = (1.0, 7.0)
_TELLING = 40


def is_from_an_interval(seen: Observation, claim: ClaimResult) -> bool:
    """Whether its ratio is not that of its two sides, but allows for chance."""
    if claim.basis != "statistical" or seen.ratio is None or not (seen.observed and seen.allowed):
        return False
    plain = seen.observed / seen.allowed
    return not any(math.isclose(seen.ratio, each) for each in (plain, 1 / plain))


def rate_of(seen: Observation, claim: ClaimResult) -> Rate | None:
    alike = (e for e in claim.rates if e.what == seen.what and seen.setting.endswith(e.setting))
    return next((e for e in alike if e.trials and e.events / e.trials == seen.observed), None)


def without_matrices(seen: Counterexample) -> str:
    """Its setting, for a page that sets them as tables."""
    text = seen.setting
    for each in seen.matrices.values():
        shape = f"the {len(each.rows)} × {len(each.rows[0])} matrix below"
        start = text.find(each.text[:_TELLING])
        if start >= 0:  # A long setting has been cut short.
            text = text[:start] + shape + text[start + len(each.text) :]
    return text


def simplified(formula: str) -> str:
    """`4 ((1/2) d^0.3 d^0.2)` as `2 d^(1/2)`. What is no product of powers is left as it is."""
    try:
        family = Family({"x": formula})
        order = str(family.orders["x"])
        bare = Family({"x": order})
        near, far = (10 ** (family.log10s_at(e)["x"] - bare.log10s_at(e)["x"]) for e in _SIZES)
        factor = Fraction(near).limit_denominator(1000)
    except (InputError, ArithmeticError, KeyError, ValueError):
        return formula
    if not (math.isclose(near, far) and math.isclose(near, factor)):
        return formula
    lead = str(factor) if factor.denominator == 1 or order == "1" else f"({factor})"
    simple = lead if order == "1" else order if factor == 1 else f"{lead} {order}"
    return min(formula, simple, key=_operations)


def _operations(formula: str) -> int:
    return sum(map(formula.count, " *^")) + formula.count("((")
