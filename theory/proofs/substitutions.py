"""Changes of variable after which a goal has the same sign and a plainer form."""

from collections.abc import Callable, Iterator

import sympy as sp
from sympy.integrals.manualintegrate import manualintegrate

from theory.proofs import algebra
from theory.proofs.balls import Choice, Expr
from theory.proofs.domains import Conditions, ordered, range_of, symbols_of
from theory.proofs.effort import factors_of

_MOST_INTEGRATED = 8


def changes_of(f: Expr, given: Conditions) -> Iterator[tuple[Expr, Conditions]]:
    for each in ordered(f.atoms(sp.LambertW)):
        if (x := each.args[0]).is_Symbol:
            yield _without_lambert(f, given, x)
    if f.has(sp.gamma) and (shifted := sp.expand_func(f)) != f:
        yield shifted, given
    if len(f.free_symbols) > 1 and f.has(sp.log):
        inside = symbols_of(*f.atoms(sp.log))
        positive = [x for x in inside if algebra.are_impossible([*ordered(given), x <= 0])]
        if (
            len(inside) > 1
            and positive
            and (scaled := _in_proportion(f, given, inside, positive[-1]))
        ):
            yield scaled


def with_powers_joined(f: Expr) -> Expr:
    """In each term, x^a x^b as one exponential whose exponent is in lowest terms."""
    if not any(each.has(sp.log) for each in f.atoms(sp.exp)) or f.has(Choice):
        return f
    f = f.replace(
        lambda e: isinstance(e, sp.log) and isinstance(e.args[0], sp.exp),
        lambda e: e.args[0].args[0],
    )
    terms = []
    for term in sp.Add.make_args(f):
        factors = [each.as_base_exp() for each in sp.Mul.make_args(term)]
        exponent = sum((power for base, power in factors if base is sp.E), sp.S.Zero)
        joined = [
            (b, p)
            for b, p in factors
            if b is not sp.E and exponent.has(sp.log(b)) and not b.is_number
        ]
        rest = sp.Mul(*(b**p for b, p in factors if b is not sp.E and (b, p) not in joined))
        terms.append(
            rest
            * sp.exp(sp.factor_terms(sp.cancel(exponent + sum(p * sp.log(b) for b, p in joined))))
        )
    return sp.Add(*terms)


def factored(f: Expr) -> Expr:
    """Over one denominator. SymPy would take a symbolic exponent apart, and may never end."""
    masks = {each: sp.Dummy(positive=True) for each in ordered(f.atoms(sp.exp)) if each.has(sp.log)}
    product = factors_of(sp.together(f.xreplace(masks)))
    return product.xreplace({mask: each for each, mask in masks.items()})


def in_logarithms(f: Expr, is_positive: Callable[[Expr], bool]) -> Expr | None:
    """log P − log Q, if f is P − Q, with positive factors and some symbolic power."""
    terms = sp.Add.make_args(f)
    if len(terms) != 2 or not any(each.has(sp.log) for each in f.atoms(sp.exp)):
        return None
    signs, logs = list[int](), list[Expr]()
    for term in terms:
        sign, log = 1, sp.S.Zero
        for factor in sp.Mul.make_args(term):
            base, power = factor.as_base_exp()
            if not (way := next((e for e in (1, -1) if is_positive(e * base)), 0)) or (
                way < 0 and not power.is_Integer
            ):
                return None
            sign, log = (
                sign * way ** int(power % 2 if way < 0 else 0),
                log + power * sp.log(way * base),
            )
        signs, logs = [*signs, sign], [*logs, sign * log]
    return sp.factor_terms(sp.expand(sum(logs))) if sum(signs) == 0 else None


def integral_of(term: Expr, x: Expr) -> Expr | None:
    """Of a sum of powers and logarithms, checked by its derivative."""
    if sp.count_ops(term) > _MOST_INTEGRATED or term.has(Choice):
        return None
    whole = manualintegrate(term, x)
    is_plain = not whole.has(sp.Integral, sp.Piecewise) and all(
        isinstance(e, sp.log | sp.exp | sp.atan) for e in whole.atoms(sp.Function)
    )
    return whole if is_plain and sp.cancel(whole.diff(x) - term) == 0 else None


def _without_lambert(f: Expr, given: Conditions, x: Expr) -> tuple[Expr, Conditions]:
    """x = w exp(w). W rises, so the ends of x's range give those of w's."""
    w, (low, high) = sp.Symbol(f"W({x})", real=True), range_of(x, given)
    ends = [w >= (sp.LambertW(low) if low.is_number and low.is_finite else -1)]
    ends += [w <= sp.LambertW(high)] if high.is_number and high.is_finite else []
    ends += [w > 0] * algebra.are_impossible([*ordered(given), x <= 0])
    g = sp.expand_log(f.xreplace({sp.LambertW(x): w}).xreplace({x: w * sp.exp(w)}))
    return g, frozenset([*ends, *(each for each in given if not each.has(x))])


def _in_proportion(
    f: Expr, given: Conditions, scaled: list[Expr], unit: Expr
) -> tuple[Expr, Conditions] | None:
    """Each variable as a multiple of a positive one, which is then only a factor of the goal."""
    size = sp.Dummy(positive=True)
    change = {x: size if x == unit else x * size for x in scaled}
    g = f.xreplace(change).replace(
        sp.log, lambda a: sp.expand_log(sp.log(sp.factor_terms(sp.together(a))))
    )
    ratio = sp.powsimp(sp.expand(g.diff(size) * size)), sp.expand(g)
    one = g.xreplace({size: 1})
    degree = (
        sp.cancel(sp.expand(ratio[0].xreplace({size: 1})) / sp.expand(one)) if one != 0 else size
    )
    # Euler's equation, size · g′ = degree · g, makes g a power of the size times its value at 1.
    if (
        degree.has(size, *scaled)
        or sp.expand(sp.powsimp(sp.expand(ratio[0] - degree * ratio[1]))) != 0
    ):
        return None
    moved = (each.xreplace(change) for each in given)
    kept = (
        each.func(sp.expand((each.lhs - each.rhs) / size), 0) if each.has(size) else each
        for each in moved
        if each.is_Relational
    )
    return one, frozenset(each for each in kept if not each.has(size)) - {sp.true}
