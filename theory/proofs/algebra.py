"""Ask Z3 whether conditions can all hold.

It knows real algebra. Each exponential and logarithm becomes an unknown, tied to its argument and
to the others by their tangents. So "no" is sound, and a model is only a place to look.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, permutations
from typing import Any

import sympy as sp
import z3
from flint import arb, fmpq

from theory._interrupts import uninterrupted
from theory.proofs import balls
from theory.proofs.balls import Choice, Expr

# Z3's own deterministic measure of work.
_WORK = 300_000
# Its polynomial arithmetic does not always count as work. This only guards against a hang.
_MILLISECONDS = 1500
_OPERATORS = {"<": "__lt__", "<=": "__le__", ">": "__gt__", ">=": "__ge__", "==": "__eq__"}


class _Foreign(Exception):
    """SymPy has produced something that is no real function of ours."""


def are_impossible(conditions: Iterable[Expr]) -> bool:
    return solve(conditions) is None


@uninterrupted()
def solve(conditions: Iterable[Expr]) -> balls.Point | None:
    """None if they cannot all hold. Otherwise Z3's guess at where they do, which may be empty."""
    conditions, terms = [*map(sp.sympify, conditions)], _Terms()
    solver = z3.SolverFor("QF_NRA", ctx=terms.context)
    solver.set(rlimit=_WORK, timeout=_MILLISECONDS, ctrl_c=False)  # Ctrl-C is left to Python.
    try:
        solver.add(*map(terms.of, conditions))
    except _Foreign:
        return {}
    solver.add(*terms.facts, *terms.between_unknowns())
    if (outcome := solver.check()) != z3.sat:
        return None if outcome == z3.unsat else {}
    symbols = set().union(*(each.free_symbols for each in conditions))
    values = {each: solver.model().eval(terms.of(each), model_completion=True) for each in symbols}
    near = {k: v.approx(40) if z3.is_algebraic_value(v) else v for k, v in values.items()}
    return {k: fmpq(v.numerator_as_long(), v.denominator_as_long()) for k, v in near.items()}


@dataclass
class _Terms:
    context: z3.Context = field(default_factory=z3.Context)
    facts: list[Any] = field(default_factory=list)
    _known: dict[Expr, Any] = field(default_factory=dict)
    _pairs: dict[Any, list[tuple[Any, Any]]] = field(default_factory=dict)
    """For exp and for log: each argument, with the unknown that stands for the value."""

    def of(self, e: Expr) -> Any:
        if e not in self._known:
            self._known[e] = self._made(e)
        return self._known[e]

    def between_unknowns(self) -> list[Any]:
        """exp lies above its tangents and log below, and both rise. An argument of log that is not
        positive belongs to a case which does not apply."""
        exps, logs = (self._pairs.get(each, []) for each in (sp.exp, sp.log))
        facts = [u >= v * (1 + a - b) for (a, u), (b, v) in permutations(exps, 2)]
        facts += [(a < b) == (u < v) for (a, u), (b, v) in combinations(exps, 2)]
        for (a, u), (b, v) in permutations(logs, 2):
            below = z3.And(b * (u - v) <= a - b, (a < b) == (u < v))
            facts += [z3.Implies(z3.And(a > 0, b > 0), below)]
        return facts

    def _made(self, e: Expr) -> Any:
        if e in (sp.true, sp.false):
            return z3.BoolVal(bool(e), self.context)
        if e.is_Rational:
            return z3.RealVal(Fraction(e.p, e.q), self.context)
        if e.is_Symbol:
            return z3.Real(e.name, self.context)
        if isinstance(e, sp.exp):
            return self._exponential(e.args[0])
        if e is sp.E:
            return self._exponential(sp.S.One)
        parts = [*map(self.of, e.args)]
        if e.is_Relational:
            return (
                parts[0] != parts[1]
                if e.rel_op == "!="
                else getattr(parts[0], _OPERATORS[e.rel_op])(parts[1])
            )
        if e.is_Pow and e.exp.is_Rational:
            return self._power(e.base, e.exp)
        if e.is_Pow:
            return self.of(sp.exp(e.exp * sp.log(e.base), evaluate=False))
        if e.func in _DIRECT:
            return _DIRECT[e.func](*parts)
        if isinstance(e, sp.log):
            (a,), u = parts, self._fresh(e)
            tangents = z3.And(u <= a - 1, a * u >= a - 1, (a == 1) == (u == a - 1))
            self.facts.append(z3.Implies(a > 0, tangents))
            self._pairs.setdefault(sp.log, []).append((a, u))
            return u
        if e is sp.pi or e is sp.EulerGamma or e.func in _KNOWN_OF:
            u = self._fresh(e)
            self.facts += _KNOWN_OF[e.func](parts[-1], u) if parts else []
            if e.func is sp.polygamma and e.args[0] in (0, 1):  # Its asymptotic series alternates.
                x = e.args[1]
                ends = (
                    (sp.log(x) - 1 / x, sp.log(x) - 1 / (2 * x))
                    if e.args[0] == 0
                    else (1 / x + 1 / (2 * x**2), 1 / x + 1 / x**2)
                )
                self.facts.append(
                    z3.Implies(parts[1] > 0, z3.And(u > self.of(ends[0]), u < self.of(ends[1])))
                )
            if e.func in (sp.sin, sp.cos):
                a, pi, half = parts[0], self.of(sp.pi), e.func is sp.cos
                first = z3.And(2 * a > -pi, 2 * a < pi) if half else z3.And(a > 0, a < pi)
                self.facts.append(z3.Implies(first, u > 0))
                other = self._known.get((sp.sin if half else sp.cos)(e.args[0]))
                self.facts += [] if other is None else [u * u + other * other == 1]
            return u
        raise _Foreign

    def _power(self, base: Expr, power: Expr) -> Any:
        """Z3 may give x/0 any value, so nothing is proved from one."""
        a = self.of(base)
        if power.q > 1 and power.p != 1:
            a = self.of(sp.Pow(base, sp.Rational(1, power.q), evaluate=False))
        elif power.q > 1:
            root = self._fresh(None)
            self.facts.append(
                z3.Implies(a >= 0, z3.And(root >= 0, z3.Product([root] * power.q) == a))
            )
            return root
        whole = z3.Product([a] * abs(power.p))
        return whole if power > 0 else 1 / whole

    def _exponential(self, argument: Expr) -> Any:
        """As a product of whole powers of others, so that exp(2x) is the square of exp(x)."""
        factors = []
        for term in sp.Add.make_args(sp.expand_mul(argument)):
            times, rest = term.as_coeff_Mul(rational=True)
            if times.p != 1 and abs(times.p) <= 8:
                unit = self.of(sp.exp(rest / times.q, evaluate=False))
                whole = z3.Product([unit] * abs(times.p))
                factors.append(whole if times > 0 else 1 / whole)
            elif term != argument:
                factors.append(self.of(sp.exp(term, evaluate=False)))
        a = self.of(argument)
        u = z3.Product(factors) if factors else self._fresh(sp.exp(argument))
        self.facts += [u > 0, u >= 1 + a, u * (1 - a) <= 1, (a == 0) == (u == 1 + a)]
        self._pairs.setdefault(sp.exp, []).append((a, u))
        return u

    def _fresh(self, e: Expr | None) -> Any:
        """An unknown. If it stands for a number, it gets that number's ball."""
        u = z3.FreshReal(ctx=self.context)
        ball = arb(balls.compiled(e)({}) if e is not None and e.is_number else "nan")
        if abs(ball) < 1e30 and ball.rad() < 1e-16:
            near = balls.below(ball, 10**15)
            low, high = (z3.RealVal(str(near + fmpq(by, 10**15)), self.context) for by in (-1, 2))
            self.facts += [u >= low, u <= high]
        return u


_DIRECT: dict[Any, Any] = {
    sp.Add: z3.Sum,
    sp.Mul: z3.Product,
    sp.And: z3.And,
    sp.Or: z3.Or,
    sp.Not: z3.Not,
    sp.Abs: lambda a: z3.If(a >= 0, a, -a),
    Choice: lambda gap, then, otherwise: z3.If(gap >= 0, then, otherwise),
}
# Of a function's value u at a.
_KNOWN_OF: dict[Any, Any] = {
    sp.sin: lambda a, u: [
        u >= -1,
        u <= 1,
        u * u <= a * a,
    ],
    sp.cos: lambda a, u: [u >= -1, u <= 1, 2 * u >= 2 - a * a],
    sp.atan: lambda a, u: [(a > 0) == (u > 0), (a < 0) == (u < 0)],
    sp.erf: lambda a, u: [u > -1, u < 1, (a > 0) == (u > 0), (a < 0) == (u < 0)],
    sp.gamma: lambda a, u: [z3.Implies(a > 0, u > 0)],
    sp.polygamma: lambda a, u: [],
    sp.LambertW: lambda a, u: [z3.Implies(a >= 0, z3.And(u >= 0, u <= a, (a > 0) == (u > 0)))],
}
