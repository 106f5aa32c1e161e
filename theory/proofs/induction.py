"""Sums, products and recursions, by induction on a whole number.

A step speaks of a few entries and partial sums. Each becomes an unknown, with what the conditions
on its sequence say of it, and the step is then a goal about real numbers.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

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
# The subgoals that a side fact is worth, and a step.
_BRIEF, _STEP = 6, 30
_RUNNING = symbol("running#")


class _Rule(NamedTuple):
    """It holds for every `INDEX` in its range."""

    condition: Expr
    range: Expr


@dataclass
class Induction:
    statement: Statement
    translator: Translator
    given: list[Expr]
    _rules: list[_Rule] = field(default_factory=list)
    _signs: dict[Any, str] = field(default_factory=dict)
    """Those of the terms of each sum or product, where every rule applies."""

    def __post_init__(self) -> None:
        self._first, stated = sp.Integer(self.statement.first_index), []
        for index, condition, limits in self.statement.for_every:
            rule, *ends = (
                self.translator.given(each).xreplace({symbol(index): INDEX})
                for each in (condition, *limits)
            )
            for part in sp.And.make_args(rule):
                back = min([0, *(each for each in _shifts(part) if each.is_Integer)])
                self._rules.append(_Rule(part, sp.And(INDEX + back >= self._first, *ends)))
            stated += ends
        self._range = sp.And(*stated)
        self._find_signs()

    def _find_signs(self) -> None:
        named = (each for rule in self._rules for each in _applications(rule.condition))
        stepped = {each.func for each in named if each.args[0] != INDEX} - {*self.translator.folds}
        within = sp.And(INDEX >= self._first, self._range)
        given = [*self.given, *sp.And.make_args(within)]
        for entry in (sequence(INDEX) for sequence in sorted(stepped, key=str)):
            for gap, sign in ((entry, ">"), (entry, ">="), (1 - entry, ">")):
                if self._by_induction(gap, sign, INDEX, self._first, given, _BRIEF):
                    self._rules.append(_Rule(related(gap, sign, sp.S.Zero), within))
        for function, fold in self.translator.folds.items():
            premises = self._premises([fold.term], [*self.given, INDEX >= fold.low, self._range])
            shown = (e for e in (">", ">=") if premises.show(fold.term, e, Calculus(_BRIEF)))
            self._signs[function] = next(shown, "")

    def imply(self, need: Expr, given: list[Expr] | None = None) -> bool:
        """Under a sum, a need says nothing outside the range of its index."""
        options, given = ordered(sp.Or.make_args(need)), self.given if given is None else given
        return any(
            self._premises([each], [*given, *(~e for e in options if e != each)]).imply(each)
            for each in options
        )

    def show(self, gap: Expr, sign: str) -> bool:
        gap, sign = (-gap, sign.replace("<", ">")) if "<" in sign else (gap, sign)
        (gap,), known = self._unrolled(gap), Premises.of(self.given)
        for n in map(symbol, sorted(self.statement.wholes) if sign != "!=" else ()):
            if gap.has(n) and (low := range_of(n, known.conditions).low).is_Rational:
                start = sp.ceiling(low) + int(known.imply(sp.Ne(n, sp.ceiling(low))))
                if self._by_induction(gap, sign, n, start, self.given):
                    return True
        whole, *summed = self._unrolled(gap, *self._summed_rules(gap))
        if self._premises([whole], [*self.given, *summed]).show(whole, sign, Calculus(_BRIEF * 3)):
            return True
        bounds = (each for estimate in self._estimated(gap) for each in self._unrolled(estimate))
        return ">" in sign and any(self._premises([e], self.given).show(e, sign) for e in bounds)

    def _by_induction(
        self, gap: Expr, sign: str, n: Expr, start: Expr, given: list[Expr], goals: int = _STEP
    ) -> bool:
        """n is fixed, and another number runs up to it: a rule or a term may name n itself."""
        rules = [each.range if n == INDEX else sp.Tuple(*each) for each in self._rules]
        terms = [fold[1:] for fold in self.translator.folds.values() if n != INDEX]
        is_tied = self._range.has(n) if n == INDEX else sp.Tuple(*rules, *terms).has(n)
        given = [each for each in given if is_tied or not each.has(n)]
        reached = [*given, _RUNNING >= start, *[_RUNNING <= n] * is_tied]
        needs = [need for need, _ in self.translator.needs if need.has(n) and n != INDEX]
        if not all(self.imply(each.xreplace({n: _RUNNING}), reached) for each in needs):
            return False
        (base,) = self._unrolled(gap.xreplace({n: start}))
        if not self._premises([base], given).show(base, sign, Calculus(goals)):
            return False
        steps = self._unrolled(*(gap.xreplace({n: _RUNNING + by}) for by in (0, 1)))
        premises = self._premises(steps, [*reached, *[_RUNNING + 1 <= n] * is_tied])
        now, then = (opaque(each).xreplace(premises.solved) for each in steps)
        if sign != "=" and premises.show(sp.expand(then - now), ">=", Calculus(goals)):
            return True
        assumed = Premises.of([*premises.conditions, related(now, sign, sp.S.Zero)])
        return assumed.show(then, sign, Calculus(goals)) or (
            sign != "=" and _by_elimination(sp.expand(now), sp.expand(then), sign, premises, goals)
        )

    def _unrolled(self, *expressions: Expr) -> list[Expr]:
        """A sum with numbers as its ends is written out. Of those that end a few terms apart, each
        is the shortest and the rest."""
        found = _applications(sp.Tuple(*expressions))
        for each in (e for e in found if e.func in self.translator.folds):
            fold, top = self.translator.folds[each.func], each.args[0]
            alike = (e for e in found if e.func == each.func and (top - e.args[0]).is_Integer)
            shorter = [e for e in alike if top - e.args[0] > 0][: not (top - fold.low).is_Integer]
            start = shorter[0].args[0] + 1 if shorter else fold.low
            if (count := top - start + 1).is_Integer and count <= _MOST_TERMS:
                terms = (fold.term.xreplace({INDEX: start + k}) for k in range(count))
                whole = (sp.Add if fold.is_sum else sp.Mul)(*shorter, *terms)
                return self._unrolled(*(e.xreplace({each: whole}) for e in expressions))
        return [*expressions]

    def _estimated(self, gap: Expr) -> Iterator[Expr]:
        """Lower bounds on it, with a sum replaced by its integral or by a closed form."""
        for each in _applications(gap):
            fold, factor = self.translator.folds.get(each.func), sp.expand(gap).coeff(each)
            if fold and fold.is_sum and factor and not sp.expand(gap - factor * each).has(each):
                top, is_plain = each.args[0], not _applications(fold.term)
                sums = self._integrals(fold, top, factor) if is_plain else self._closed(fold, top)
                yield from (gap.xreplace({each: total}) for total in sums)

    def _closed(self, fold: Fold, top: Expr) -> Iterator[Expr]:
        """A geometric sum, whose term is a product of equal factors."""
        power = self.translator.folds.get(fold.term.func)
        is_geometric = power and not (power.is_sum or power.term.has(INDEX))
        if power and is_geometric and (fold.term.args[0] - INDEX).is_Integer:
            first, last = (fold.term.xreplace({INDEX: at}) for at in (fold.low, top + 1))
            if self._premises([], self.given).imply(sp.Ne(power.term, 1)):
                yield (first - last) / (1 - power.term)

    def _integrals(self, fold: Fold, top: Expr, factor: Expr) -> Iterator[Expr]:
        """A monotone term's sum is its integral, plus something between its two end terms."""
        whole, plain = integral_of(fold.term, INDEX), self._premises([], self.given)
        inside, slope = self._premises([], [*self.given, INDEX >= fold.low]), fold.term.diff(INDEX)
        is_smooth = whole is not None and is_defined(sp.Tuple(whole, slope), inside.conditions)
        if whole is None or not (is_smooth and plain.imply(top >= fold.low)):
            return
        ends = [fold.term.xreplace({INDEX: at}) for at in (fold.low, top)]
        area = whole.xreplace({INDEX: top}) - whole.xreplace({INDEX: fold.low})
        for way, sign in product((1, -1), (">=", "<=")):
            is_monotone = inside.show(way * slope, ">=", Calculus(_BRIEF))
            if is_monotone and plain.show(factor, sign, Calculus(_BRIEF)):
                yield area + ends[(way > 0) == (sign == "<=")]

    def _summed_rules(self, gap: Expr) -> Iterator[Expr]:
        """Each rule that relates neighbours, added up to where a sum or an entry of the gap
        ends."""
        plain, ends = self._premises([], self.given), {e.args[0] for e in _applications(gap)}
        ends = {each for each in ends if each.free_symbols} | {*map(symbol, self.statement.wholes)}
        for (rule, within), n in product(self._rules, ordered(ends)):
            is_step = rule.is_Relational and rule.rel_op != "!=" and _shifts(rule) == {0, 1}
            if is_step and plain.imply(n >= self._first):
                total = self.translator.fold(True, rule.lhs - rule.rhs, INDEX, self._first, n)
                if _throughout(plain, self._first, n, within):
                    yield related(total, rule.rel_op[0] + "=" * (rule.rel_op != "=="), sp.S.Zero)

    def _premises(self, about: list[Expr], given: list[Expr]) -> Premises:
        plain = Premises.of(each for each in given if not _applications(each))
        facts = [*given, *self.translator.facts]
        for _ in range(2):
            found = {each for e in (*about, *facts) for each in _applications(e)}
            more = [fact for each in ordered(found) for fact in self._about(each, found, plain)]
            facts = [*dict.fromkeys([*facts, *more])]
        return Premises.of(facts)

    def _about(self, unknown: Expr, others: set[Expr], plain: Premises) -> Iterator[Expr]:
        at = unknown.args[0]
        if fold := self.translator.folds.get(unknown.func):
            sign = self._signs.get(unknown.func)
            is_signed = sign and _throughout(plain, fold.low, at, self._range)
            if sign and is_signed and plain.imply(at >= fold.low - 1):
                yield related(unknown, ">=" if fold.is_sum else sign, sp.S.Zero)
                if fold.is_sum and plain.imply(at >= fold.low):
                    yield unknown >= fold.term.xreplace({INDEX: at})
            return
        for rule, within in self._rules:
            for shift in ordered(e for e in _shifts(rule, unknown.func) if e.is_Integer):
                instance = rule.xreplace({INDEX: at - shift})
                # A recursion is used only between entries that are already named, or going back.
                is_new = any(
                    (e.args[0] - at).is_positive for e in {*_applications(instance)} - others
                )
                if not is_new and plain.imply(within.xreplace({INDEX: at - shift})):
                    yield instance


def _by_elimination(now: Expr, then: Expr, sign: str, premises: Premises, goals: int) -> bool:
    """If both are linear in an entry or a sum, a positive multiple of one takes it out of the
    other."""
    for x in ordered(now.free_symbols & then.free_symbols):
        if "(" in x.name and (slope := now.coeff(x)).is_Rational and slope:
            times = then.coeff(x) / slope
            rest = sp.expand(then - times * now)
            is_possible = not rest.has(x) and premises.show(times, sign, Calculus(_BRIEF))
            if is_possible and premises.show(rest, ">=", Calculus(goals)):
                return True
    return False


def _throughout(premises: Premises, low: Expr, high: Expr, condition: Expr) -> bool:
    k = symbol("between#")
    between = Premises.of(
        [*premises.conditions, *(e.xreplace(premises.solved) for e in (k >= low, k <= high))]
    )
    return condition is sp.true or between.imply(condition.xreplace({INDEX: k}))


def _shifts(rule: Expr, of: Any = None) -> set[Expr]:
    return {each.args[0] - INDEX for each in _applications(rule) if of in (None, each.func)}


def _applications(expression: Expr) -> list[Expr]:
    return ordered(sp.sympify(expression).atoms(AppliedUndef))
