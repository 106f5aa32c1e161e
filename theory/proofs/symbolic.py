"""Hand a term to SymPy, and only as much of it as SymPy gets right.

It drops arguments of a Min or a Max and compares constants at low precision. So every kink is a
`Choice`, of which it knows nothing, and comparisons of constants are left to the balls.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, NamedTuple

import sympy as sp
from flint import arb
from sympy.core.function import AppliedUndef

from theory.errors import InputError
from theory.notation.grammar import MAX_POWER
from theory.notation.terms import Term
from theory.notation.values import has_sign, is_finite, value_of
from theory.proofs.balls import Choice, Expr, compiled

Vector = dict[Expr, Expr]
"""The coefficient of each vector that is no combination of others."""

RELATIONS = {"<=": sp.Le, ">=": sp.Ge, "<": sp.Lt, ">": sp.Gt, "=": sp.Eq, "!=": sp.Ne}
INDEX = sp.Symbol("index#", real=True)

_MOST_BITS, _MOST_DEGREE = 20_000, 10
_CALLS: dict[str, Callable[..., Expr]] = {
    **{name: getattr(sp, name) for name in ("exp", "sin", "cos", "atan", "erf")},
    "sinh": lambda x: (sp.exp(x) - sp.exp(-x)) / 2,
    "cosh": lambda x: (sp.exp(x) + sp.exp(-x)) / 2,
    "tanh": lambda x: 1 - 2 / (1 + sp.exp(2 * x)),
    "abs": lambda x: Choice(x, x, -x),
    "max": lambda *parts: reduce(lambda a, b: Choice(a - b, a, b), parts),
    "min": lambda *parts: reduce(lambda a, b: Choice(a - b, b, a), parts),
}


class Fold(NamedTuple):
    """A sum or a product of `term`, for `INDEX` from `low` on."""

    is_sum: bool
    term: Expr
    low: Expr


def related(left: Expr, sign: str, right: Expr) -> Expr:
    if (left - right).is_number and (
        known := has_sign(compiled(left - right)({}), sign)
    ) is not None:
        return sp.true if known else sp.false
    return RELATIONS[sign](left, right, evaluate=not (left - right).is_number)


def symbol(name: str) -> Expr:
    return sp.Symbol(name, real=True)


@dataclass
class Translator:
    wholes: frozenset[str] = frozenset()
    """A power with one of these as its exponent is taken for a product."""
    first_index: int = 1
    needs: list[tuple[Expr, str]] = field(default_factory=list)
    """What is taken for granted, each with what is wrong otherwise. SymPy cancels x/x, so these are
    noted on the way."""
    facts: list[Expr] = field(default_factory=list)
    """True of the symbols that stand for floors."""
    folds: dict[Any, Fold] = field(default_factory=dict)
    """By the function that gives each up to its argument."""
    points: dict[str, dict[Any, tuple[Vector, Expr, Vector]]] = field(default_factory=dict)
    """For a function of a class: each point named, with the value and the gradient there."""
    vectors: list[Vector] = field(default_factory=list)
    """Those that a norm or an inner product is taken of."""
    products: dict[Expr, tuple[Expr, Expr]] = field(default_factory=dict)
    """The symbols of the Gram matrix."""
    _guard: Expr = sp.true

    def given(self, condition: Term) -> Expr:
        """Where a condition is not defined, it is not met."""
        if condition.op in ("and", "or"):
            return (sp.And if condition.op == "and" else sp.Or)(*map(self.given, condition.parts))
        outer, self.needs = self.needs, []
        try:
            return sp.And(self.condition(condition), *(need for need, _ in self.needs))
        finally:
            self.needs = outer

    def condition(self, term: Term) -> Expr:
        if term.op in ("and", "or"):
            return (sp.And if term.op == "and" else sp.Or)(*map(self.condition, term.parts))
        if term.op == "defined":
            (self.vector if term.parts[0].is_vector else self.of)(term.parts[0])
            return sp.true
        return related(self.gap(term), term.name, sp.S.Zero)

    def gap(self, comparison: Term) -> Expr:
        """Its left side less its right. Of vectors, the squared length of that."""
        left, right = comparison.parts
        if not left.is_vector:
            return self.of(left) - self.of(right)
        difference = combined([(1, self.vector(left)), (-1, self.vector(right))])
        return self.inner(difference, difference)

    def of(self, term: Term) -> Expr:
        if not term.symbols and not term.has("entry", "apply") and is_too_large(term):
            raise InputError(f"{term}: is too large to work with.")
        parts = term.parts
        match term.op:
            case "number":
                return sp.Rational(term.value)
            case "symbol":
                return symbol(term.name)
            case "constant":
                return sp.E if term.name == "e" else sp.pi
            case "add" | "times":
                return (sp.Add if term.op == "add" else sp.Mul)(*map(self.of, parts))
            case "over":
                return self.of(parts[0]) * self._power(self.of(parts[1]), -sp.S.One)
            case "power" if parts[0].op == "norm" and parts[1].value == 2:
                return self.inner(*[self.vector(parts[0].parts[0])] * 2)
            case "power":
                return self._power(*map(self.of, parts))
            case "cases":
                condition = self.condition(parts[0])
                return self._choice(
                    parts[0], self._under(condition, parts[1]), self._under(~condition, parts[2])
                )
            case "entry":
                return sp.Function(term.name, real=True)(self.of(parts[0]))
            case "sum" | "product":
                low, high, index = self.of(parts[0]), self.of(parts[1]), symbol(term.name)
                self._need(related(high, ">=", low - 1), "a sum runs backward")
                body = self._under(sp.And(index >= low, index <= high), parts[2])
                return self.fold(term.op == "sum", body, index, low, high)
            case "inner":
                return self.inner(*map(self.vector, parts))
            case "norm":
                return sp.sqrt(self.inner(*[self.vector(parts[0])] * 2))
            case "apply":
                return self.point(term)[1]
        return self._call(term.name, *map(self.of, parts))

    def vector(self, term: Term) -> Vector:
        match term.op:
            case "symbol":
                return {sp.Symbol(term.name): sp.S.One}
            case "gradient":
                return self.point(term)[2]
            case "add":
                return combined([(1, self.vector(each)) for each in term.parts])
            case "over":
                return combined(
                    [(self._power(self.of(term.parts[1]), -sp.S.One), self.vector(term.parts[0]))]
                )
        scale = sp.Mul(*(self.of(each) for each in term.parts if not each.is_vector))
        return combined([(scale, self.vector(each)) for each in term.parts if each.is_vector])

    def inner(self, one: Vector, other: Vector) -> Expr:
        self.vectors += [each for each in (one, other) if each and each not in self.vectors]
        terms = []
        for (a, p), (b, q) in (
            (first, second) for first in one.items() for second in other.items()
        ):
            pair = (*sorted((a, b), key=str),)
            self.products[entry := symbol(f"<{pair[0]}, {pair[1]}>")] = pair
            terms.append(p * q * entry)
        return sp.Add(*terms)

    def point(self, term: Term) -> tuple[Vector, Expr, Vector]:
        known, x = self.points.setdefault(term.name, {}), self.vector(term.parts[0])
        label = f"{term.name}#{len(known)}"
        return known.setdefault(
            frozenset(x.items()), (x, symbol(label), {sp.Symbol(f"grad {label}"): sp.S.One})
        )

    def _call(self, name: str, x: Expr, *others: Expr) -> Expr:
        if name == "log":
            return (
                sp.log(x)
                if self._need(related(x, ">", sp.S.Zero), f"{x} is not positive")
                else sp.S.Zero
            )
        if name == "tan":
            return sp.sin(x) * self._power(sp.cos(x), -sp.S.One)
        if name == "W":
            return (
                sp.LambertW(x)
                if self._need(related(x, ">=", -1 / sp.E), f"{x} is under -1/e")
                else sp.S.Zero
            )
        if name == "Gamma" and self._is_whole(x) and self._need(x >= 1, f"{x} is not positive"):
            return self.fold(False, INDEX, INDEX, sp.S.One, x - 1)
        if name == "Gamma":
            return (
                sp.gamma(x)
                if self._need(related(x, ">", sp.S.Zero), f"{x} is not positive")
                else sp.S.One
            )
        if name in ("floor", "ceil"):
            whole, way = sp.Function(name, real=True)(x), 1 if name == "floor" else -1
            self.facts += [way * (x - whole) >= 0, way * (x - whole) < 1]
            return whole
        return _CALLS[name](x, *others)

    def _power(self, base: Expr, power: Expr) -> Expr:
        zero = sp.S.Zero
        if self._is_whole(power) and not any(map(self._is_whole, base.free_symbols)):
            self._need(power >= 0, "a whole power is negative")
            return self.fold(False, base, INDEX, sp.S.One, power)
        if not power.is_Rational or (power.q > 1 and max(abs(power.p), power.q) > MAX_POWER):
            if related(base, ">", zero) is sp.true:
                return sp.exp(power * sp.log(base))
            self._need(related(base, ">=", zero), f"{base} is negative")
            self._need(related(base, ">", zero) | related(power, ">=", zero), f"{base} is 0")
            at_zero = Choice(-power, 1, 0)
            return (
                at_zero if base.is_number else Choice(-base, at_zero, sp.exp(power * sp.log(base)))
            )
        numbers = (max(abs(each.p), each.q) for each in base.atoms(sp.Rational))
        bits = max(numbers, default=1).bit_length() * abs(power)
        if max(abs(power.p), power.q) > MAX_POWER or bits > _MOST_BITS:
            raise InputError(f"The power {power} is too large to work with exactly.")
        is_defined = power.is_Integer or self._need(
            related(base, ">=", zero), f"{base} is negative"
        )
        is_defined &= bool(power >= 0) or self._need(related(base, "!=", zero), f"{base} is 0")
        return (base**power).replace(sp.Abs, _CALLS["abs"]) if is_defined else zero

    def _is_whole(self, value: Expr) -> bool:
        """Whether it is a whole symbol or an index, plus a whole number."""
        rest = value.as_coeff_Add()
        is_named = rest[1].is_Symbol and (rest[1].name in self.wholes or "#" in rest[1].name[-1])
        return bool(self.wholes and is_named and rest[0].is_Integer)

    def fold(self, is_sum: bool, body: Expr, index: Expr, low: Expr, high: Expr) -> Expr:
        """What does not depend on the index is taken out of a sum."""
        total = []
        for part in sp.Add.make_args(_spread(body)) if is_sum else [body]:
            factor, rest = part.as_independent(index, as_Add=False) if is_sum else (1, part)
            if is_sum and rest.is_polynomial(index) and sp.degree(rest, index) < _MOST_DEGREE:
                k, top, bottom = sp.symbols("k top bottom", integer=True, cls=sp.Dummy)
                closed = sp.summation(rest.xreplace({index: k}), (k, bottom, top))
                total.append(factor * closed.xreplace({bottom: low, top: high}))
                continue
            # Sums of a_t and of a_{t+1} are one function, so that they telescope.
            shifts = [
                each.args[0] - index
                for each in rest.atoms(AppliedUndef)
                if each.func not in self.folds
            ]
            is_moved = (
                is_sum
                and shifts
                and all(e.is_Integer for e in (*shifts, low))
                and rest.is_polynomial(*rest.atoms(AppliedUndef))
                and not rest.xreplace(dict.fromkeys(rest.atoms(AppliedUndef), sp.S.One)).has(index)
            )
            shift = min(shifts) if is_moved else 0
            start = min(low + shift, sp.Integer(self.first_index)) if is_moved else low
            fold = Fold(is_sum, rest.xreplace({index: INDEX - shift}), start)
            known = next((k for k, each in self.folds.items() if each == fold), None)
            self.folds[function := known or sp.Function(f"fold#{len(self.folds)}", real=True)] = (
                fold
            )
            skipped = function(low + shift - 1) if low + shift != start else 0
            total.append(factor * (function(high + shift) - skipped))
        return sp.Add(*total)

    def _choice(self, condition: Term, then: Expr, otherwise: Expr) -> Expr:
        if condition.op == "and":
            return reduce(
                lambda rest, each: self._choice(each, rest, otherwise), condition.parts[::-1], then
            )
        if condition.op == "or":
            return reduce(
                lambda rest, each: self._choice(each, then, rest), condition.parts[::-1], otherwise
            )
        gap, sign = self.gap(condition), condition.name
        if sign in ("<", ">", "!="):
            then, otherwise = otherwise, then
        if sign in ("=", "!="):
            return Choice(gap, Choice(-gap, then, otherwise), otherwise)
        return Choice(gap if sign in (">=", "<") else -gap, then, otherwise)

    def _under(self, condition: Expr, term: Term) -> Expr:
        outer, self._guard = self._guard, self._guard & condition
        value, self._guard = self.of(term), outer
        return value

    def _need(self, condition: Expr, otherwise: str) -> bool:
        """Return whether it can be met at all. If not, any value may stand in."""
        if condition is not sp.true:
            self.needs.append(
                (sp.to_nnf(~self._guard | condition, simplify=False), otherwise.replace("#", ""))
            )
        return condition is not sp.false


def _spread(term: Expr) -> Expr:
    """Multiplied out, unless it has a sum in a denominator."""
    has_quotient = any(each.exp.is_negative and each.base.is_Add for each in term.atoms(sp.Pow))
    return sp.expand_mul(term) if not has_quotient else term


def combined(parts: list[tuple[Any, Vector]]) -> Vector:
    total: Vector = {}
    for scale, vector in parts:
        for base, coefficient in vector.items():
            total[base] = sp.expand(total.get(base, 0) + scale * coefficient)
    return {base: each for base, each in total.items() if each != 0}


def is_too_large(constant: Term) -> bool:
    """Whether a part of it has over 10,000 digits, or is so small. SymPy would never end."""
    values = (
        value_of(each, {})
        for each in constant.walk()
        if each.op in ("call", "power") and not each.symbols
    )
    return any(
        is_finite(each) and abs(abs(arb(each)).log()) > 23_000 and each != 0 for each in values
    )
