"""Sums, products and recursions, by induction on a whole number.

A step speaks of a few entries and partial sums. Each becomes an unknown, with what the conditions
on its sequence say of it, and the step is then a goal about real numbers.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from theory.notation.statements import Statement
from theory.proofs.balls import Expr
from theory.proofs.calculus import Calculus, is_defined
from theory.proofs.domains import ordered, range_of
from theory.proofs.scalars import Premises, opaque
from theory.proofs.substitutions import integral_of
from theory.proofs.symbolic import INDEX, Fold, Translator, related, symbol

_MOST_TERMS = 60
# A side fact is worth this many subgoals.
_BRIEF = 6


@dataclass
class Induction:
    statement: Statement
    translator: Translator
    given: list[Expr]
    _rules: list[Expr] = field(default_factory=list)
    """Each holds for every `INDEX` from the first on."""
    _signs: dict[Any, str] = field(default_factory=dict)
    """Those of the terms of each sum or product."""

    def __post_init__(self) -> None:
        for index, condition in self.statement.for_every:
            rule = self.translator.given(condition).xreplace({symbol(index): INDEX})
            self._rules += sp.And.make_args(rule)
        self._first = sp.Integer(self.statement.first_index)
        stepped = {
            e.func for rule in self._rules for e in _applications(rule) if e.args[0] != INDEX
        }
        for sequence in sorted(stepped - {*self.translator.folds}, key=str):
            entry = sequence(INDEX)
            for gap, sign in ((entry, ">"), (entry, ">="), (1 - entry, ">")):
                if self._by_induction(gap, sign, INDEX, self._first, self.given, _BRIEF):
                    self._rules.append(related(gap, sign, sp.S.Zero))
        for function, fold in self.translator.folds.items():
            premises = self._premises([fold.term], [*self.given, INDEX >= fold.low])
            shown = (e for e in (">", ">=") if premises.show(fold.term, e, Calculus(_BRIEF)))
            self._signs[function] = next(shown, "")

    def imply(self, need: Expr, given: list[Expr] | None = None) -> bool:
        """Under a sum, a need says nothing outside the range of its index."""
        return any(
            self._premises(
                [each],
                [
                    *(self.given if given is None else given),
                    *(~e for e in sp.Or.make_args(need) if e != each),
                ],
            ).imply(each)
            for each in ordered(sp.Or.make_args(need))
        )

    def show(self, gap: Expr, sign: str) -> bool:
        gap, sign = (-gap, sign.replace("<", ">")) if "<" in sign else (gap, sign)
        (gap,), known = self._unrolled(gap), Premises.of(self.given)
        for n in (symbol(name) for name in sorted(self.statement.wholes)):
            if (
                gap.has(n)
                and (low := range_of(n, known.conditions).low).is_Rational
                and sign != "!="
            ):
                start = sp.ceiling(low) + int(known.imply(sp.Ne(n, sp.ceiling(low))))
                # What else is given of n may fail below it, so only its least value is used.
                rest = [each for each in self.given if not each.has(n)]
                if self._stays_defined([*rest, n >= start]) and self._by_induction(
                    gap, sign, n, start, rest
                ):
                    return True
        whole, *summed = self._unrolled(gap, *self._summed_rules(gap))
        if self._premises([whole], [*self.given, *summed]).show(whole, sign, Calculus(_BRIEF * 3)):
            return True
        bounds = (each for estimate in self._estimated(gap) for each in self._unrolled(estimate))
        return ">" in sign and any(self._premises([e], self.given).show(e, sign) for e in bounds)

    def _stays_defined(self, fewer: list[Expr]) -> bool:
        premises = Premises.of(fewer)
        return all(premises.imply(each) for each in self.given if each not in fewer) or all(
            self.imply(need, fewer) for need, _ in self.translator.needs
        )

    def _by_induction(
        self, gap: Expr, sign: str, n: Expr, start: Expr, given: list[Expr], goals: int = 30
    ) -> bool:
        if any(
            (fold.term.has(n) and n != INDEX) or fold.low.has(n)
            for k, fold in self.translator.folds.items()
            if gap.has(k)
        ):
            return False
        (base,) = self._unrolled(gap.xreplace({n: start}))
        if not self._premises([base], given).show(base, sign, Calculus(goals)):
            return False
        now, then = self._unrolled(gap, gap.xreplace({n: n + 1}))
        premises = self._premises([now, then], [*given, n >= start])
        if sign != "=" and premises.show(sp.expand(then - now), ">=", Calculus(goals)):
            return True
        assumed = Premises.of(
            [*premises.conditions, related(opaque(now).xreplace(premises.solved), sign, sp.S.Zero)]
        )
        then = opaque(then).xreplace(premises.solved)
        return assumed.show(then, sign, Calculus(goals)) or self._at_the_bound(
            opaque(now).xreplace(premises.solved), then, sign, premises, goals
        )

    def _at_the_bound(
        self, now: Expr, then: Expr, sign: str, premises: Premises, goals: int
    ) -> bool:
        """If both are linear in an unknown, a positive multiple of one takes it out of the other."""
        now, then = sp.expand(now), sp.expand(then)
        for x in ordered(now.free_symbols & then.free_symbols):
            if "(" in x.name and (slope := now.coeff(x)).is_Rational and slope and sign != "=":
                times = then.coeff(x) / slope
                rest = sp.expand(then - times * now)
                if (
                    not rest.has(x)
                    and premises.show(times, sign, Calculus(_BRIEF))
                    and premises.show(rest, ">=", Calculus(goals))
                ):
                    return True
        return False

    def _unrolled(self, *expressions: Expr) -> list[Expr]:
        """A sum with numbers as its ends is written out. Of those that end a few terms apart, each is
        the shortest and the rest."""
        found = _applications(sp.Tuple(*expressions))
        for each in found:
            if fold := self.translator.folds.get(each.func):
                top = each.args[0]
                shorter = [
                    e
                    for e in found
                    if e.func == each.func and (top - e.args[0]).is_Integer and top - e.args[0] > 0
                ]
                first = None if (top - fold.low).is_Integer or not shorter else shorter[0]
                start = first.args[0] + 1 if first else fold.low
                if (count := top - start + 1).is_Integer and count <= _MOST_TERMS:
                    parts = [
                        *filter(None, [first]),
                        *(fold.term.xreplace({INDEX: start + k}) for k in range(count)),
                    ]
                    whole = (sp.Add if fold.is_sum else sp.Mul)(*parts)
                    return self._unrolled(*(e.xreplace({each: whole}) for e in expressions))
        return [*expressions]

    def _estimated(self, gap: Expr) -> Iterator[Expr]:
        """Lower bounds on it, with a sum replaced by its integral or by a closed form."""
        for each in _applications(gap):
            fold, factor = self.translator.folds.get(each.func), sp.expand(gap).coeff(each)
            if not (fold and fold.is_sum and factor) or sp.expand(gap - factor * each).has(each):
                continue
            top, inner = each.args[0], self.translator.folds.get(fold.term.func)
            if (
                inner
                and not inner.is_sum
                and not inner.term.has(INDEX)
                and (fold.term.args[0] - INDEX).is_Integer
            ):
                if self._premises([], self.given).imply(sp.Ne(inner.term, 1)):
                    first, last = (fold.term.xreplace({INDEX: at}) for at in (fold.low, top + 1))
                    yield gap.xreplace({each: (first - last) / (1 - inner.term)})
            elif not _applications(fold.term):
                yield from (gap.xreplace({each: e}) for e in self._integrals(fold, top, factor))

    def _integrals(self, fold: Fold, top: Expr, factor: Expr) -> Iterator[Expr]:
        """A monotone term's sum is its integral, plus something between its first and last terms."""
        whole, plain = integral_of(fold.term, INDEX), self._premises([], self.given)
        inside, slope = self._premises([], [*self.given, INDEX >= fold.low]), fold.term.diff(INDEX)
        if whole is None or not (
            is_defined(sp.Tuple(whole, slope), inside.conditions) and plain.imply(top >= fold.low)
        ):
            return
        ends = [fold.term.xreplace({INDEX: at}) for at in (fold.low, top)]
        area = whole.xreplace({INDEX: top}) - whole.xreplace({INDEX: fold.low})
        for way, sign in product((1, -1), (">=", "<=")):
            if inside.show(way * slope, ">=", Calculus(_BRIEF)) and plain.show(
                factor, sign, Calculus(_BRIEF)
            ):
                yield area + ends[(way > 0) == (sign == "<=")]

    def _summed_rules(self, gap: Expr) -> Iterator[Expr]:
        """Each rule that relates neighbours, added up to a whole number that the gap names."""
        for rule, name in product(self._rules, sorted(self.statement.wholes)):
            shifts = {each.args[0] - INDEX for each in _applications(rule)}
            if (
                rule.is_Relational
                and rule.rel_op != "!="
                and gap.has(n := symbol(name))
                and shifts == {0, 1}
            ):
                if self._premises([], self.given).imply(n >= self._first):
                    total = self.translator.fold(True, rule.lhs - rule.rhs, INDEX, self._first, n)
                    yield (
                        sp.Eq(total, 0)
                        if rule.rel_op == "=="
                        else total <= 0
                        if "<" in rule.rel_op
                        else total >= 0
                    )

    def _premises(self, about: list[Expr], given: list[Expr]) -> Premises:
        plain = Premises.of(each for each in given if not _applications(each))
        facts = [*given, *self.translator.facts]
        for _ in range(2):
            found = {each for e in (*about, *facts) for each in _applications(e)}
            facts = [
                *dict.fromkeys(
                    [
                        *facts,
                        *(e for each in ordered(found) for e in self._about(each, found, plain)),
                    ]
                )
            ]
        return Premises.of(facts)

    def _about(self, unknown: Expr, others: set[Expr], plain: Premises) -> Iterator[Expr]:
        at = unknown.args[0]
        if fold := self.translator.folds.get(unknown.func):
            if (sign := self._signs.get(unknown.func)) and plain.imply(at >= fold.low - 1):
                yield related(unknown, ">=" if fold.is_sum else sign, sp.S.Zero)
                if fold.is_sum and plain.imply(at >= fold.low):
                    yield unknown >= fold.term.xreplace({INDEX: at})
            return
        for rule, entry in product(
            self._rules, {e for each in self._rules for e in _applications(each)}
        ):
            index = at - (entry.args[0] - INDEX)
            if (
                entry.func == unknown.func
                and rule.has(entry)
                and not index.has(INDEX) - at.has(INDEX)
            ):
                instance = rule.xreplace({INDEX: index})
                # A recursion is used only between entries that are already named, or going back.
                is_new = any(
                    e not in others and (e.args[0] - at).is_positive
                    for e in _applications(instance)
                )
                lowest = min(
                    (
                        e.args[0] - INDEX
                        for e in _applications(rule)
                        if (e.args[0] - INDEX).is_Integer
                    ),
                    default=0,
                )
                if not is_new and plain.imply(related(index + min(lowest, 0), ">=", self._first)):
                    yield instance


def _applications(expression: Expr) -> list[Expr]:
    return ordered(sp.sympify(expression).atoms(AppliedUndef))
