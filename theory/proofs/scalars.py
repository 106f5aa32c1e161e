"""Goals about real numbers, under conditions on them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

import sympy as sp
from sympy.core.function import AppliedUndef

from theory.proofs import algebra
from theory.proofs.balls import Expr
from theory.proofs.calculus import Calculus
from theory.proofs.domains import Conditions, ordered, symbols_of
from theory.proofs.symbolic import symbol


@dataclass
class Premises:
    conditions: Conditions
    solved: Mapping[Expr, Expr] = field(default_factory=dict)
    """The variables that equations have fixed, since few points meet an equation."""

    @classmethod
    def of(cls, conditions: Iterable[Expr]) -> Self:
        left = [part for each in conditions for part in sp.And.make_args(opaque(each))]
        solved: dict[Expr, Expr] = {}
        while found := next(filter(None, (_solution(each, left) for each in left)), None):
            left = [part for each in left for part in sp.And.make_args(_put(each, found))]
            solved = {name: each.xreplace(found) for name, each in solved.items()} | found
        return cls(frozenset(left) - {sp.true}, solved)

    def show(self, gap: Expr, sign: str, calculus: Calculus | None = None) -> bool:
        """Whether `gap` is shown to have that sign. It has to be defined."""
        calculus, gap = calculus or Calculus(), opaque(gap).xreplace(self.solved)
        ways = {"<": [-1], ">": [1], "=": [1, -1], "!": [1, -1]}[sign[0]]
        strictly = sign in ("<", ">", "!=")
        shown = (
            calculus.is_positive(way * gap, self.conditions, strictly=strictly) for way in ways
        )
        return any(shown) if sign == "!=" else all(shown)

    def imply(self, condition: Expr) -> bool:
        if algebra.are_impossible(
            [*ordered(self.conditions), ~(plain := _put(opaque(condition), self.solved))]
        ):
            return True
        options = [each for each in sp.Or.make_args(plain) if each.is_Relational]
        return any(
            Premises(self.conditions | {~e for e in options if e != each}).show(
                each.lhs - each.rhs, each.rel_op
            )
            for each in options
        )


def opaque(expression: Expr) -> Expr:
    """With a symbol for each entry of a sequence, sum or floor."""
    expression = sp.sympify(expression)
    return expression.xreplace({e: symbol(str(e)) for e in expression.atoms(AppliedUndef)})


def _put(condition: Expr, values: Mapping[Expr, Expr]) -> Expr:
    if (
        isinstance(condition, sp.Eq)
        and sp.cancel((condition.lhs - condition.rhs).xreplace(values)) == 0
    ):
        return sp.true
    return condition.xreplace(values)


def _solution(equation: Expr, others: list[Expr]) -> dict[Expr, Expr] | None:
    """For a variable in which its numerator is linear, with a slope that cannot be 0."""
    if not isinstance(equation, sp.Eq):
        return None
    gap = sp.expand(sp.together(equation.lhs - equation.rhs).as_numer_denom()[0])
    for x in reversed(symbols_of(gap)):
        rest = sp.expand(gap - (slope := gap.coeff(x)) * x)
        is_linear = slope and not (slope.has(x) or rest.has(x))
        if is_linear and (slope.is_Rational or algebra.are_impossible([*others, sp.Eq(slope, 0)])):
            return {x: -rest / slope}
    return None
