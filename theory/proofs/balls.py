"""Rigorous values of the expressions that a proof goes through."""

import math
import operator
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import sympy as sp
from flint import acb, arb, fmpq

from theory.notation.values import FUNCTIONS, UNKNOWN, Value, has_sign, is_finite, power

Expr = Any
"""An expression or a condition of SymPy's."""
Point = Mapping[Expr, Value]


class Choice(sp.Function):  # type: ignore[misc]
    """Its second argument where the first is at least 0, and elsewhere its third."""

    is_real = True

    @classmethod
    def eval(cls, gap: Expr, then: Expr, otherwise: Expr) -> Expr:
        known = has_sign(compiled(gap)({}), ">=") if gap.is_number else None
        return then if known or then == otherwise else None if known is None else otherwise


@lru_cache(maxsize=4096)
def compiled(expression: Expr) -> Callable[[Point], Value]:
    if expression.is_Symbol:
        return operator.itemgetter(expression)
    if expression.is_Rational:
        value = fmpq(expression.p, expression.q)
        return lambda _: value
    if expression in _CONSTANTS:
        return lambda _: _CONSTANTS[expression]()
    parts, combine = [*map(compiled, expression.args)], _OPERATIONS.get(expression.func)
    if isinstance(expression, Choice):
        return lambda at: (
            UNKNOWN if (met := has_sign(parts[0](at), ">=")) is None else parts[2 - met](at)
        )
    return lambda at: combine(*[part(at) for part in parts]) if combine else UNKNOWN


def is_met(condition: Expr, at: Point) -> bool | None:
    """None if the balls cannot tell, or a side is not defined there."""
    if condition in (sp.true, sp.false):
        return bool(condition)
    if isinstance(condition, sp.Not):
        return None if (inner := is_met(condition.args[0], at)) is None else not inner
    if isinstance(condition, sp.And | sp.Or):
        parts, decisive = (
            {is_met(each, at) for each in condition.args},
            isinstance(condition, sp.Or),
        )
        return decisive if decisive in parts else None if None in parts else not decisive
    difference = compiled(condition.lhs)(at) - compiled(condition.rhs)(at)
    return has_sign(difference, condition.rel_op.replace("==", "="))


def middle(value: Value) -> Value:
    """To compare values by, where rigour is not needed."""
    return arb(value).mid() if is_finite(value) else arb(math.inf)


def below(value: Value, parts: int) -> Value:
    """The fraction in so many parts that is next below the ball's midpoint."""
    return fmpq((value * parts).mid().floor().unique_fmpz(), parts)


def _polygamma(order: Value, x: Value) -> Value:
    is_narrow = x > 0 and arb(x).rad() < 1
    return acb(x).polygamma(acb(order)).real if is_narrow else UNKNOWN


_CONSTANTS = {sp.E: arb.const_e, sp.pi: arb.pi, sp.EulerGamma: arb.const_euler}
_OPERATIONS: dict[Any, Any] = {
    **{getattr(sp, name): FUNCTIONS[name] for name in ("exp", "log", "sin", "cos", "atan", "erf")},
    sp.Add: lambda *terms: sum(terms),
    sp.Mul: lambda *factors: math.prod(factors),
    sp.Pow: power,
    sp.Abs: abs,
    sp.gamma: FUNCTIONS["Gamma"],
    sp.polygamma: _polygamma,
    sp.LambertW: FUNCTIONS["W"],
}
