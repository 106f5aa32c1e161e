"""Show that an expression is at least 0, the way one would by hand.

Z3 does the algebra, and balls do the stretches where there is room. Where the bound is tight, the
expression is at least 0 at some anchor and rises away from it, which is the same question about its
derivative. Every goal is first tried at some points, so that little effort goes to false ones.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

import sympy as sp
from flint import arb

from theory.notation.values import is_finite
from theory.proofs import algebra, balls, domains
from theory.proofs.balls import Choice, Expr
from theory.proofs.domains import Conditions, Range, ordered, range_of, symbols_of
from theory.proofs.effort import limit_of
from theory.proofs.substitutions import changes_of, factored, in_logarithms, with_powers_joined

_GOALS, _DERIVATIVES, _BOXES, _SAMPLES = 60, 6, 400, 40
_LARGEST = 400
"""Operations in a goal."""
_KINKS = (Choice, sp.Abs)
_ANALYTIC = (sp.exp, sp.log, sp.sin, sp.cos, sp.atan, sp.erf, sp.gamma, sp.polygamma, sp.LambertW)


@dataclass
class Calculus:
    goals_left: int = _GOALS
    _done: dict[tuple[Expr, Conditions, bool], bool] = field(default_factory=dict)

    def is_positive(
        self, f: Expr, given: Conditions, *, strictly: bool = False, depth: int = 0
    ) -> bool:
        """Whether f ≥ 0 is shown wherever the conditions hold. It has to be defined there."""
        if (key := (f, given, strictly)) not in self._done:
            self._done[key] = False
            self._done[key] = self._attempt(f, given, strictly, depth)
        return self._done[key]

    def _attempt(self, f: Expr, given: Conditions, strictly: bool, depth: int) -> bool:
        if f.has(sp.nan, sp.zoo, sp.I, sp.oo, -sp.oo):
            return f is sp.oo
        f, given = _settled(f, given)
        f = with_powers_joined(f)
        if f.is_number and ((value := balls.compiled(f)({})) > 0 or value < 0):
            return value > 0
        if (
            self.goals_left <= 0
            or sp.count_ops(f) > _LARGEST
            or _fails_somewhere(f, given, strictly)
        ):
            return False
        self.goals_left -= 1
        if f.has(*_ANALYTIC) and not strictly and _is_zero(f, given):
            return True
        if not f.has(*_KINKS) and _by_balls(f, given):
            return True
        # With many unknowns Z3 seldom finds a proof, and is slow to give up.
        is_crowded = len(f.free_symbols) > 2 and len(f.atoms(*_ANALYTIC)) > 2
        if not is_crowded and algebra.are_impossible(
            [*ordered(given), f <= 0 if strictly else f < 0]
        ):
            return True
        if f.has(*_KINKS):
            cases = _cases(f)
            return all(
                self.is_positive(g, given | more, strictly=strictly, depth=depth)
                for g, more in cases
            )
        is_past_what_is_known = any(each.args[0] > 1 for each in f.atoms(sp.polygamma))
        if depth >= _DERIVATIVES or not f.has(*_ANALYTIC) or is_past_what_is_known:
            return False
        if (
            g := in_logarithms(f, lambda e: _is_plainly_positive(e, given))
        ) is not None and self.is_positive(g, given, strictly=strictly, depth=depth + 1):
            return True
        for g, where in changes_of(f, given) if not depth else ():
            if self.is_positive(
                _less_positive_factors(g, where), where, strictly=strictly, depth=1
            ):
                return True
        return (
            any(
                self._rises_from(anchor, x, f, given, strictly, depth)
                for x in sorted(symbols_of(f), key=lambda x: sp.count_ops(f.diff(x)))
                for anchor in _anchors(f, x, given)
            )
            or (not strictly and self._is_concave(f, given, depth))
            or self._in_stretches(f, given, strictly, depth)
        )

    def _rises_from(
        self, anchor: Expr, x: Expr, f: Expr, given: Conditions, strictly: bool, depth: int
    ) -> bool:
        """The two sides cover x's range wherever the anchor lies. f is continuous where defined."""
        others = frozenset(each for each in given if not each.has(x))
        low, high = range_of(x, given)
        sides = [(Range(anchor, high), 1)] * (anchor != high) + [(Range(low, anchor), -1)] * (
            anchor != low
        )
        sides = [
            e
            for e in sides
            if not anchor.free_symbols
            or not algebra.are_impossible([*ordered(given), e[1] * (x - anchor) > 0])
        ]
        slope = f.diff(x)
        goals = [(sign * slope, others | side.inside(x)) for side, sign in sides]
        if any(_fails_somewhere(g, where, strictly) for g, where in goals):
            return False
        if (there := _value_at(f, x, anchor, others, Range(low, high))) is None:
            return False
        is_excluded = anchor.is_infinite or (
            strictly and algebra.are_impossible([*ordered(given), sp.Eq(x, anchor)])
        )
        return self.is_positive(
            there, others, strictly=strictly and not is_excluded, depth=depth + 1
        ) and all(
            is_defined(f, where)
            and is_defined(g, where)
            and any(
                self.is_positive(form, where, strictly=strictly, depth=depth + 1)
                for form in (g, _less_positive_factors(g, where))
            )
            for g, where in goals
        )

    def _is_concave(self, f: Expr, given: Conditions, depth: int) -> bool:
        """In some variable, between two ends at which it is at least 0."""
        for x in symbols_of(f):
            ends, others = range_of(x, given), frozenset(each for each in given if not each.has(x))
            bend, inside = -f.diff(x, 2), others | ends.inside(x)
            if any(each.is_infinite for each in ends) or _fails_somewhere(
                bend, inside, strictly=False
            ):
                continue
            values = [_value_at(f, x, end, others, ends) for end in ends]
            goals = [*((each, others) for each in values), (bend, inside)]
            if (
                None not in values
                and is_defined(sp.Tuple(f, bend), inside)
                and all(self.is_positive(*e, depth=depth + 1) for e in goals)
            ):
                return True
        return False

    def _in_stretches(self, f: Expr, given: Conditions, strictly: bool, depth: int) -> bool:
        """Of one variable: cut its range, so that each anchor has a short stretch to itself."""
        if len(symbols := symbols_of(f, *given)) > 1 or not symbols:
            return False
        x, (low, high) = symbols[0], range_of(symbols[0], given)
        tight = [
            each for each in _anchors(f, x, given) if each.is_Rational and f.subs(x, each) == 0
        ]
        cuts = {each + by * sp.S.Half for each in tight for by in (-1, 1)} | {sp.S(-16), sp.S(16)}
        cuts = {each for each in cuts if low < each < high} or {
            each for each in [(low + high) / 2] if each.is_Rational and high - low > sp.S.One / 8
        }
        stretches = pairwise([-sp.oo, *sorted(cuts), sp.oo])
        return bool(cuts) and all(
            self.is_positive(
                f, given | {x >= a, x <= b} - {sp.true}, strictly=strictly, depth=depth
            )
            for a, b in stretches
        )


def is_defined(f: Expr, given: Conditions) -> bool:
    needs = [each.args[0] > 0 for each in ordered(f.atoms(sp.log))]
    for power in ordered(f.atoms(sp.Pow)):
        needs += [] if power.exp.is_Integer else [power.base >= 0]
        needs += [] if power.exp.is_positive else [sp.Ne(power.base, 0)]
    needs += [each.args[-1] > 0 for each in ordered(f.atoms(sp.gamma, sp.polygamma))]
    goal = sp.And(*needs)
    return goal is sp.true or algebra.are_impossible([*ordered(given), ~goal])


def _fails_somewhere(f: Expr, given: Conditions, strictly: bool) -> bool:
    values = map(balls.compiled(f), domains.samples((*symbols_of(f, *given),), given, _SAMPLES))
    return any(each < 0 or (strictly and each == 0) for each in values)


def _is_zero(f: Expr, given: Conditions) -> bool:
    """Joining logarithms is sound, since each of them is defined."""
    values = map(balls.compiled(f), domains.samples((*symbols_of(f, *given),), given, _SAMPLES)[:8])
    if any(each > 0 for each in values):
        return False
    joined = sp.logcombine(expanded := sp.expand(f), force=True)
    return expanded == 0 or sp.cancel(joined.replace(sp.log, lambda a: sp.log(sp.cancel(a)))) == 0


def _by_balls(f: Expr, given: Conditions) -> bool:
    """Bisect a box that holds the domain, until the mean-value form is positive on every part."""
    ranges = {x: range_of(x, given) for x in symbols_of(f)}
    if not ranges or not all(
        end.is_number and end.is_finite for each in ranges.values() for end in each
    ):
        return False
    value, slopes = balls.compiled(f), {x: balls.compiled(f.diff(x)) for x in ranges}
    boxes = [{x: [arb(balls.compiled(end)({})) for end in each] for x, each in ranges.items()}]
    for _ in range(_BOXES):
        box = boxes.pop()
        whole = {x: low.union(high) for x, (low, high) in box.items()}
        if not value(whole) > 0:
            centre = {x: each.mid() for x, each in whole.items()}
            if not (there := value(centre)) > 0:
                return False
            near = there + sum(slopes[x](whole) * (whole[x] - centre[x]) for x in box)
            if not (is_finite(value(whole)) and near > 0):
                x = max(box, key=lambda x: whole[x].rad())
                boxes += [box | {x: [box[x][0], centre[x]]}, box | {x: [centre[x], box[x][1]]}]
        if not boxes:
            return True
    return False


def _settled(f: Expr, given: Conditions) -> tuple[Expr, Conditions]:
    """Without the choices that the conditions decide, and the variables whose range is a point."""
    if (
        f.has(Choice)
        and (kink := _outermost(f))
        and isinstance(kink, Choice)
        and not kink.args[0].is_number
    ):
        for value, other in ((kink.args[2], kink.args[0] >= 0), (kink.args[1], kink.args[0] < 0)):
            if algebra.are_impossible([*ordered(given), other]):
                return _settled(f.xreplace({kink: value}), given)
    for x in symbols_of(f):
        if (ends := range_of(x, given)).low == ends.high and not (there := f.subs(x, ends.low)).has(
            sp.nan, sp.zoo
        ):
            return _settled(there, frozenset(e for e in given if not e.has(x)))
    return f, given


def _outermost(f: Expr) -> Expr:
    """So that its condition is defined wherever f is."""
    return next(each for each in sp.preorder_traversal(f) if isinstance(each, _KINKS))


def _cases(f: Expr) -> list[tuple[Expr, Conditions]]:
    gap, *values = (kink := _outermost(f)).args
    cases = zip(values or (gap, -gap), (sp.Ge, sp.Lt), strict=True)
    return [(f.xreplace({kink: e}), frozenset([sign(gap, 0, evaluate=False)])) for e, sign in cases]


def _anchors(f: Expr, x: Expr, given: Conditions) -> Iterator[Expr]:
    """Where f may be least: the ends of x's range, round values, and plain roots of its slope."""
    ends = range_of(x, given)
    first = [each for each in ends if not each.is_infinite]
    yield from dict.fromkeys([*first, sp.S.Zero, sp.S.One, *(y for y in symbols_of(f) if y != x)])
    yield from _where_powers_meet(f.diff(x), x)
    for factor in sp.Mul.make_args(factored(f.diff(x))):
        for atom, inverse in (
            (x, sp.Id),
            (sp.exp(x), sp.log),
            (sp.log(x), sp.exp),
            (sp.sqrt(x), lambda y: y**2),
        ):
            rest, term = sp.expand(factor).collect(atom).as_independent(x, as_Add=True)
            is_linear = term and rest and not (times := term / atom).has(x)
            if is_linear and (root := inverse(-rest / times)).is_real is not False:
                yield root
    yield from (each for each in ends if each.is_infinite)


def _where_powers_meet(slope: Expr, x: Expr) -> Iterator[Expr]:
    """The root of a difference of two exponentials whose exponents are linear in x or log x."""
    terms = sp.Add.make_args(sp.expand(slope, power_exp=False))
    if len(terms) == 2:
        gap = sp.expand(sp.expand_log(sp.log(-terms[0] / terms[1]), force=True))
        for atom, inverse in ((x, sp.Id), (sp.log(x), sp.exp)):
            rest, term = gap.collect(atom).as_independent(x, as_Add=True)
            if term and not (times := term / atom).has(x) and not rest.has(sp.I):
                yield inverse(sp.cancel(-rest / times))


def _value_at(f: Expr, x: Expr, anchor: Expr, others: Conditions, ends: Range) -> Expr | None:
    """If f is defined there; or, at an end of the only variable's range, its limit."""
    if not anchor.is_infinite and is_defined(anchor, others):
        with suppress(TypeError):  # SymPy refuses to compare what is not real.
            if is_defined(f, others | {sp.Eq(x, anchor)}):
                return f.subs(x, anchor)
    if (
        anchor in ends
        and f.free_symbols == {x}
        and not anchor.free_symbols
        and not f.has(sp.sin, sp.cos, sp.gamma, sp.polygamma)
    ):
        limit = limit_of(f, x, anchor, "+" if anchor == ends.low else "-")
        return limit if limit is not None and limit.is_number else None
    return None


def _less_positive_factors(g: Expr, given: Conditions) -> Expr:
    """With the same sign. Without its denominator, its derivative may have no logarithm."""
    kept = []
    for factor in sp.Mul.make_args(factored(g)):
        base, power = factor.as_base_exp()
        base, is_odd = (base, power % 2) if power.is_Integer else (factor, True)
        sign = next((s for s in (1, -1) if _is_plainly_positive(s * base, given)), 0)
        kept.append(sign ** int(is_odd) if sign else factor)
    return sp.Mul(*kept)


def _is_plainly_positive(f: Expr, given: Conditions) -> bool:
    if f.is_positive is not None and not f.is_number:
        return bool(f.is_positive)
    if isinstance(f, sp.exp):
        return True
    if f.has(sp.log) or _fails_somewhere(f, given, strictly=True):
        return False
    return algebra.are_impossible([*ordered(given), f <= 0])
