"""A term's rigorous value: a fraction for as long as that lasts, and then one of Arb's balls."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from typing import Any

import flint
from flint import arb, fmpq

from theory.notation.grammar import MAX_POWER
from theory.notation.terms import Term

Value = Any
"""An `fmpq`, or an `arb` that holds the true value. One that is not finite says nothing. A vector
is a tuple of them."""
Instance = Mapping[str, Any]
"""A value for each symbol. A sequence is a mapping, and a function has `value` and `gradient`."""

UNKNOWN = arb("nan")
_MOST_TERMS, _MOST_BITS = 5000, 20_000

_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SIGNS |= {"=": operator.eq, "!=": operator.ne}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}


@contextmanager
def precisely(bits: int = 256) -> Iterator[None]:
    before, flint.ctx.prec = flint.ctx.prec, bits
    try:
        yield
    finally:
        flint.ctx.prec = before


def is_finite(value: Value) -> bool:
    if isinstance(value, tuple):
        return all(map(is_finite, value))
    return isinstance(value, fmpq) or value.is_finite()


def has_sign(difference: Value, sign: str) -> bool | None:
    """None if the ball cannot tell."""
    if not is_finite(difference):
        return None
    if _SIGNS[sign](difference, 0):
        return True
    return False if _SIGNS[_OPPOSITES[sign]](difference, 0) else None


def holds(condition: Term, at: Instance) -> bool | None:
    """None if the balls cannot tell, or a side is not defined there."""
    if condition.op in ("and", "or"):
        parts, decisive = {holds(each, at) for each in condition.parts}, condition.op == "or"
        return decisive if decisive in parts else None if None in parts else not decisive
    left, *right = (value_of(each, at) for each in condition.parts)
    if condition.op == "defined":
        return is_finite(left) or None
    if isinstance(left, tuple):
        return has_sign(sum(abs(a - b) for a, b in zip(left, *right, strict=True)), condition.name)
    return has_sign(left - right[0], condition.name)


def value_of(term: Term, at: Instance) -> Value:
    match term.op:
        case "number":
            return fmpq(*term.value.as_integer_ratio())
        case "symbol":
            return at[term.name]
        case "constant":
            return arb.const_e() if term.name == "e" else arb.pi()
        case "cases":
            is_met = holds(term.parts[0], at)
            return UNKNOWN if is_met is None else value_of(term.parts[1 if is_met else 2], at)
        case "sum" | "product":
            return _folded(term, at)
    parts = [value_of(each, at) for each in term.parts]
    match term.op:
        case "add" if term.is_vector:
            return (*map(sum, zip(*parts, strict=True)),)
        case "add":
            return sum(parts)
        case "times" | "over":
            factors = parts if term.op == "times" else [parts[0], power(parts[1], fmpq(-1))]
            scale = math.prod(each for each in factors if not isinstance(each, tuple))
            vector = next((each for each in factors if isinstance(each, tuple)), None)
            return scale if vector is None else (*(scale * each for each in vector),)
        case "power":
            return power(*parts)
        case "inner":
            return sum(a * b for a, b in zip(*parts, strict=True))
        case "norm":
            return power(sum(each * each for each in parts[0]), fmpq(1, 2))
        case "entry":
            return at[term.name].get(_whole(parts[0]), UNKNOWN)
        case "apply" | "gradient":
            function = at[term.name]
            return (function.value if term.op == "apply" else function.gradient)(parts[0])
    return FUNCTIONS[term.name](*parts) if all(map(is_finite, parts)) else UNKNOWN


def power(base: Value, exponent: Value) -> Value:
    """0^0 is 1, and a negative number has whole powers only."""
    if not (is_finite(base) and is_finite(exponent)):
        return UNKNOWN
    if isinstance(base, fmpq) and not base:
        return fmpq(0) if exponent > 0 else fmpq(1) if exponent == 0 else UNKNOWN
    if not isinstance(exponent, fmpq) or max(abs(exponent.p), exponent.q) > 10 * MAX_POWER:
        return (exponent * arb(base).log()).exp()
    if exponent < 0:
        return 1 / whole if (whole := power(base, -exponent)) != 0 else UNKNOWN
    top, bottom = int(exponent.p), int(exponent.q)
    if isinstance(base, fmpq) and base.height_bits() * top > _MOST_BITS * bottom:
        base = arb(base)
    if bottom == 1:
        # Arb's own power takes a ball around 0 for a branch point.
        return base**top if base != 0 else math.prod([base] * top, start=fmpq(1))
    if isinstance(base, fmpq) and base > 0:
        root = fmpq(base.p.root(bottom), base.q.root(bottom))
        if root**bottom == base:
            return root**top
    return arb(base).root(bottom) ** top if base > 0 else UNKNOWN


def _folded(term: Term, at: Instance) -> Value:
    low, high = (_whole(value_of(each, at)) for each in term.parts[:2])
    if low is None or high is None or not -1 <= high - low < _MOST_TERMS:
        return UNKNOWN
    values = (value_of(term.parts[2], {**at, term.name: fmpq(k)}) for k in range(low, high + 1))
    return sum(values, fmpq(0)) if term.op == "sum" else math.prod(values, start=fmpq(1))


def _whole(value: Value) -> int | None:
    return int(value) if isinstance(value, fmpq) and value.q == 1 else None


def _analytic(name: str, at: int, value: int) -> Callable[[Value], Value]:
    """It stays a fraction at the one rational place where it has a rational value."""
    return lambda x: fmpq(value) if x == at else getattr(arb(x), name)()


def _extreme(name: str, choose: Callable[..., Value]) -> Callable[..., Value]:
    def of(*values: Value) -> Value:
        beats = operator.ge if name == "max" else operator.le
        best = choose(range(len(values)), key=lambda k: arb(values[k]).mid())
        if all(beats(values[best], each) for k, each in enumerate(values) if k != best):
            return values[best]
        return reduce(getattr(arb, name), map(arb, values))

    return of


def _rounded(name: str) -> Callable[[Value], Value]:
    def of(x: Value) -> Value:
        whole = getattr(x, name)()
        exact = whole.unique_fmpz() if isinstance(whole, arb) and abs(whole) < 1e300 else whole
        return whole if exact is None or isinstance(exact, arb) else fmpq(exact)

    return of


def _gamma(x: Value) -> Value:
    whole = _whole(x) or 0
    return fmpq(math.factorial(whole - 1)) if 0 < whole < MAX_POWER else arb(x).gamma()


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: _analytic(name, 0, 1) for name in ("exp", "cos", "cosh")},
    **{name: _analytic(name, 0, 0) for name in ("sin", "tan", "atan", "sinh", "tanh", "erf")},
    **{name: _rounded(name) for name in ("floor", "ceil")},
    "log": _analytic("log", 1, 0),
    "W": _analytic("lambertw", 0, 0),
    "Gamma": _gamma,
    "abs": abs,
    "max": _extreme("max", max),
    "min": _extreme("min", min),
}
