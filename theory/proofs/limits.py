"""Claims about all large n, by exact limits. Each of SymPy's is checked against the balls."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import sympy as sp
from flint import arb, fmpq
from sympy.core.function import AppliedUndef

from theory.notation.terms import Term
from theory.notation.values import Instance, Value, is_finite, precisely, value_of
from theory.proofs.balls import Choice, Expr, compiled
from theory.proofs.domains import ordered
from theory.proofs.effort import limit_of
from theory.proofs.scalars import Premises
from theory.proofs.symbolic import INDEX, Translator, symbol

_BITS = 2048
_SUMMED = (500, 4000)


class _Unknown(Exception):
    """There is no limit, or the balls do not bear it out."""


@dataclass
class Limits:
    name: str
    premises: Premises
    instances: Sequence[Instance]
    """Values of the other symbols."""
    translator: Translator = field(default_factory=Translator)
    _stand_ins: dict[Expr, Expr] = field(default_factory=dict)
    """For each logarithm of known sign, the same multiple of a positive symbol."""

    def decide(self, link: Term) -> tuple[bool, str] | None:
        """Whether it holds for all large n, and the limit that says so."""
        self._n = sp.Symbol(self.name, positive=True)
        with suppress(_Unknown):
            found = self._order(link) if link.has("landau") else self._plain(link)
            if all(self._is_met(need) for need, _ in self.translator.needs):
                return found
        return None

    def _plain(self, link: Term) -> tuple[bool, str]:
        gap = self._eventually(self.translator.gap(link))
        sign = self._sign(gap)
        seen = self._values(
            link, lambda at: value_of(link.parts[0], at) - value_of(link.parts[1], at)
        )
        if not all(each[-1] * sign > 0 or (not sign and each[-1].contains(0)) for each in seen):
            raise _Unknown
        is_met = {"<": sign < 0, ">": sign > 0, "=": not sign, "!": bool(sign)}[link.name[0]]
        words = ("below", "equal to", "above")[sign + 1]
        return is_met or (
            not sign and link.name in ("<=", ">=")
        ), f"for large {self.name} the left side is {words} the right"

    def _order(self, link: Term) -> tuple[bool, str]:
        left, (right,), kind = link.parts[0], link.parts[1].parts, link.parts[1].name
        above, below = (self._equivalent(self.translator.of(each)) for each in (left, right))
        ratio = self._sign(above) * self._sign(below) * above / below
        is_soft, n = kind.endswith("tilde"), self._n
        limit = self._limit(sp.log(ratio) / sp.log(sp.log(n)) if is_soft else ratio)

        def measured(at: Instance) -> Value:
            ratio = abs(arb(value_of(left, at)) / value_of(right, at))
            return ratio.log() / arb(at[self.name]).log().log() if is_soft else ratio

        for at, (low, high) in zip(self.instances, self._values(link, measured), strict=False):
            aim = (
                None
                if limit.is_infinite
                else compiled(self._real(limit))({symbol(k): v for k, v in at.items()})
            )
            nears = (
                (high - low) * int(sp.sign(limit)) > 0
                if aim is None
                else not abs(high - aim) > abs(low - aim) or abs(high - aim) < abs(aim) / 100
            )
            if not nears:
                raise _Unknown
        has_floor = limit is not -sp.oo if is_soft else self._sign(limit) > 0
        has_ceiling = limit is not sp.oo
        outcomes = {"O": has_ceiling, "Omega": has_floor, "Theta": has_floor and has_ceiling}
        outcomes |= {"o": not has_floor, "omega": not has_ceiling}
        what = (
            "the power of the logarithm between the sides" if is_soft else "the ratio of the sides"
        )
        return outcomes[kind.removesuffix("tilde")], f"{what} tends to {self._real(limit)}".replace(
            "oo", "∞"
        )

    def _equivalent(self, side: Expr) -> Expr:
        """A side that is one divergent sum has the order of its integral, since its terms are
        monotone in the end and their ratios tend to 1."""
        sums = [*side.atoms(AppliedUndef)]
        factor, rest = side.as_independent(*sums, as_Add=False) if sums else (1, side)
        fold = self.translator.folds.get(rest.func)
        if (
            fold
            and fold.is_sum
            and fold.low.is_Integer
            and rest.args[0] == symbol(self.name)
            and not fold.term.has(symbol(self.name))
        ):
            term = self._eventually(fold.term.xreplace({INDEX: symbol(self.name)}))
            for scale in (
                self._n,
                self._n * sp.log(self._n),
                self._n * sp.log(self._n) * sp.log(sp.log(self._n)),
            ):
                # By Stolz and Cesàro, the sum over G tends to what the term over G′ does.
                total = term * scale
                limit = self._limit(term / total.diff(self._n)) if total.has(self._n) else sp.oo
                if (
                    limit.is_positive
                    and limit.is_finite
                    and self._limit(total) is sp.oo
                    and self._limit(total.subs(self._n, self._n + 1) / total) == 1
                ):
                    return self._eventually(factor) * total * limit
        return self._eventually(side)

    def _eventually(self, expression: Expr) -> Expr:
        """With the branch that each choice takes in the end, and with the signs of the symbols."""
        if expression.has(AppliedUndef):
            raise _Unknown
        signed = {
            e: sp.Symbol(e.name, positive=True)
            for e in expression.free_symbols
            if e.name == self.name or self.premises.imply(e > 0)
        }
        chosen = expression.replace(
            Choice, lambda gap, a, b: a if self._sign(self._eventually(gap)) >= 0 else b
        )
        for each in ordered(chosen.atoms(sp.log)):  # A power grows or not by its base's side of 1.
            if each.free_symbols and not each.has(symbol(self.name)):
                for way in (e for e in (1, -1) if self.premises.imply(e * (each.args[0] - 1) > 0)):
                    signed[each] = self._stand_ins.setdefault(each, way * sp.Dummy(positive=True))
        return chosen.xreplace(signed)

    def _may_degenerate(self, expression: Expr) -> bool:
        """Whether some term of a sum in it has a coefficient that may vanish."""
        terms = (
            each for total in expression.atoms(sp.Add) if total.has(self._n) for each in total.args
        )
        return expression.free_symbols > {self._n} and not all(each.is_positive for each in terms)

    def _is_met(self, need: Expr) -> bool:
        if not need.has(symbol(self.name)) or any("#" in each.name for each in need.free_symbols):
            bounded = [e for e in sp.Or.make_args(need) if not e.has(symbol(self.name))]
            return self.premises.imply(sp.Or(*bounded))
        with suppress(_Unknown):
            for each in (e for e in sp.Or.make_args(need) if e.is_Relational):
                # A sum of terms that are not 0 stands in for itself.
                gap = (each.lhs - each.rhs).replace(
                    lambda e: isinstance(e, AppliedUndef), self._equivalent
                )
                if each.func(self._sign(self._eventually(gap)), 0):
                    return True
        return False

    def _sign(self, gap: Expr) -> int:
        """In the end. The expressions that a limit can be found for do not oscillate."""
        if gap is sp.oo or gap == 0 or sp.expand(gap) == 0:
            return int(gap is sp.oo)
        if gap.is_positive and gap.free_symbols and not self._may_degenerate(gap):
            return 1
        for form in (gap, 1 / gap):
            if (limit := self._limit(form)).is_infinite:
                return int(sp.sign(limit))
            for sign, way in ((">", 1), ("<", -1)):
                if limit != 0 and self.premises.show(self._real(limit), sign):
                    return way
        raise _Unknown

    def _limit(self, expression: Expr) -> Expr:
        if not expression.has(self._n):
            return expression
        # SymPy takes the other symbols to be generic, as if (a − 1)² n + 2 grew for every a.
        for each in ordered(expression.atoms(sp.Add) - {expression, 1 / expression}):
            if self._may_degenerate(each):
                self._sign(each)
        if (limit := limit_of(_by_stirling(expression, self._n), self._n, sp.oo)) is None:
            raise _Unknown
        return limit

    def _real(self, expression: Expr) -> Expr:
        logs = {abs(each): sp.sign(each) * log for log, each in self._stand_ins.items()}
        plain = expression.xreplace(logs)
        return plain.xreplace({each: symbol(each.name) for each in plain.free_symbols})

    def _values(self, link: Term, of: Callable[[Instance], Value]) -> Iterator[list[Value]]:
        """For each instance, at the two highest sizes at which the balls keep some digits."""
        with precisely(_BITS):
            sizes = [
                *(fmpq(10) ** k for k in (2, 3, 6, 12, 25, 50, 100, 150)),
                *(arb(10**k).exp() for k in (20, 40, 80)),
            ]
            found = []
            for at in self.instances:
                values = (
                    arb(of({**at, self.name: n}))
                    for n in (map(fmpq, _SUMMED) if link.has("sum", "product") else sizes)
                )
                found.append(
                    [
                        e
                        for e in values
                        if is_finite(e) and (e.rel_accuracy_bits() > 20 or e.is_zero())
                    ][-2:]
                )
        if min(map(len, found), default=0) < 2:
            raise _Unknown
        yield from found


def _by_stirling(expression: Expr, n: Expr) -> Expr:
    """A factor Γ(a n + b) may be replaced by √(2π) (a n)^(a n + b − 1/2) exp(−a n)."""
    if not expression.has(sp.gamma):
        return expression
    exponent, rest = sp.S.Zero, sp.S.One
    for base, power in (each.as_base_exp() for each in sp.Mul.make_args(expression)):
        if (
            isinstance(base, sp.gamma)
            and power.is_number
            and (a := base.args[0].diff(n)).is_Rational
            and a > 0
        ):
            exponent += power * (
                sp.log(2 * sp.pi) / 2 + (base.args[0] - sp.S.Half) * sp.log(a * n) - a * n
            )
        elif base.is_positive and power.has(n):
            exponent += power * sp.log(base)
        else:
            rest *= base**power
    return rest * sp.exp(sp.expand(sp.expand_log(exponent, factor=True)))
