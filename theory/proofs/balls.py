"""Rigorous values of expressions: fractions for as long as they last, and then Arb's balls."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, reduce
from typing import Any

import flint
import sympy as sp
from flint import arb, fmpq

from theory.proofs.reading import Expr

Value = Any
"""An `fmpq`, or an `arb` that holds the true value. One that is not finite says nothing."""
Point = Mapping[Expr, Value]

_BITS = 256
_UNKNOWN = arb("nan")


@contextmanager
def precisely() -> Iterator[None]:
    before, flint.ctx.prec = flint.ctx.prec, _BITS
    try:
        yield
    finally:
        flint.ctx.prec = before


@lru_cache(maxsize=4096)
def compiled(expression: Expr) -> Callable[[Point], Value]:
    if expression.is_Symbol:
        return operator.itemgetter(expression)
    if expression.is_Rational:
        value = fmpq(expression.p, expression.q)
        return lambda _: value
    if expression in (sp.E, sp.pi):
        return lambda _: arb.const_e() if expression is sp.E else arb.pi()
    if isinstance(expression, sp.Piecewise):
        return lambda at: _piecewise(expression, at)
    parts, combine = [*map(compiled, expression.args)], _OPERATIONS.get(expression.func)
    return lambda at: combine(*[part(at) for part in parts]) if combine else _UNKNOWN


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
    if isinstance(condition, sp.ITE):
        return is_met(condition.to_nnf(), at)
    difference = compiled(condition.lhs)(at) - compiled(condition.rhs)(at)
    if not is_finite(difference):
        return None
    if _SIGNS[condition.rel_op](difference, 0):
        return True
    return False if _SIGNS[_OPPOSITES[condition.rel_op]](difference, 0) else None


def is_finite(value: Value) -> bool:
    return isinstance(value, fmpq) or value.is_finite()


def middle(value: Value) -> Value:
    """To compare values by, where rigour is not needed."""
    return arb(value).mid() if is_finite(value) else arb(math.inf)


def below(value: Value, parts: int) -> Value:
    """The fraction in so many parts that is next below the ball's midpoint."""
    return fmpq((value * parts).mid().floor().unique_fmpz(), parts)


def _piecewise(expression: Expr, at: Point) -> Value:
    for value, condition in expression.args:
        if (met := is_met(condition, at)) is not False:
            return compiled(value)(at) if met else _UNKNOWN
    return _UNKNOWN


def _power(base: Value, power: Value) -> Value:
    if not isinstance(power, fmpq):
        return (power * arb(base).log()).exp()
    if power < 0:
        return 1 / _power(base, -power) if is_finite(base) and base != 0 else _UNKNOWN
    if power.q == 1:
        whole = int(power)
        # Arb's own power takes a ball around 0 for a branch point.
        return base**whole if isinstance(base, fmpq) or base != 0 else math.prod([base] * whole)
    if isinstance(base, fmpq) and base >= 0:
        root = fmpq(base.p.root(int(power.q)), base.q.root(int(power.q)))
        if root ** int(power.q) == base:
            return root ** int(power.p)
    return arb(base).root(int(power.q)) ** int(power.p) if base > 0 else _UNKNOWN


def _analytic(name: str, at: int, value: int) -> Callable[[Value], Value]:
    """It stays a fraction at the one rational place where it has a rational value."""
    return lambda x: fmpq(value) if x == at else getattr(arb(x), name)()


def _extreme(name: str, choose: Callable[..., Value]) -> Callable[..., Value]:
    def of(*values: Value) -> Value:
        if all(isinstance(each, fmpq) for each in values):
            return choose(values)
        return (
            reduce(getattr(arb, name), map(arb, values))
            if all(map(is_finite, values))
            else _UNKNOWN
        )

    return of


_OPERATIONS: dict[Any, Any] = {
    sp.Add: lambda *terms: sum(terms),
    sp.Mul: lambda *factors: math.prod(factors),
    sp.Pow: _power,
    sp.Abs: abs,
    sp.Max: _extreme("max", max),
    sp.Min: _extreme("min", min),
    sp.exp: _analytic("exp", 0, 1),
    sp.log: _analytic("log", 1, 0),
    sp.sin: _analytic("sin", 0, 0),
    sp.cos: _analytic("cos", 0, 1),
}
_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SIGNS |= {"==": operator.eq, "!=": operator.ne}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
