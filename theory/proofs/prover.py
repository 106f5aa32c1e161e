"""Settle an inequality: prove it, refute it at a point, or say why neither was done."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

import sympy as sp
from flint import arb, fmpq

from theory.proofs import algebra, balls, domains
from theory.proofs.calculus import Calculus
from theory.proofs.domains import Conditions, ordered, symbols_of
from theory.proofs.reading import Comparison, Problem, read

_SAMPLES, _STARTS, _HALVINGS = 200, 4, 90


@dataclass(frozen=True)
class Settled:
    outcome: Literal["proved", "refuted", "inconclusive"]
    detail: str = ""
    """The point that refutes it, or the reason why it is open."""
    sides: tuple[str, str] = ("", "")
    """Their values at that point."""


def settle(statement: str, given: Sequence[str] = ()) -> Settled:
    with balls.precisely():
        try:
            return _settled(_without_equations(read(statement, given)))
        except (TypeError, RecursionError) as error:  # SymPy refuses to compare what is not real.
            return Settled("inconclusive", f"SymPy cannot work with it: {error}")


def _settled(problem: Problem) -> Settled:
    given, needs = frozenset(problem.given), [need for need, _ in problem.needs]
    sides = [side for each in problem.comparisons for side in (each.left, each.right)]
    symbols = (*symbols_of(*sides, *given, *needs),)
    if (model := algebra.solve(ordered(given))) is None:
        return Settled("inconclusive", "what is given can never hold, so it would be vacuous")
    model = dict.fromkeys(symbols, fmpq(0)) | dict(model)
    points = [*domains.samples(symbols, given, _SAMPLES), *[model] * domains.are_met(given, model)]
    domain = given | {*needs}

    for each in problem.comparisons:
        if refuted := _refuted(each, domain, points):
            return refuted
    calculus, gap = Calculus(), _undefined(problem, given, points)
    for each in problem.comparisons:
        if gap or not _is_proved(each, given, calculus):
            guess = algebra.solve([*ordered(domain), ~each.relation(each.left, each.right)]) or {}
            starts = [model | dict(guess), *points]
            reason = gap or "neither a proof nor a counterexample was found"
            return _refuted(each, domain, _descents(each, domain, starts)) or Settled(
                "inconclusive", reason
            )
    if not points:
        return Settled("inconclusive", "no point was found that meets what is given")
    return Settled("proved")


def _without_equations(problem: Problem) -> Problem:
    """Solve each given equation that is linear in a variable, since few points meet an equation."""
    for equation in (each for each in problem.given if isinstance(each, sp.Eq)):
        gap = equation.lhs - equation.rhs
        for x in [*symbols_of(equation.lhs), *symbols_of(equation.rhs)]:
            if (slope := gap.coeff(x)).is_Rational and slope and not (gap - slope * x).has(x):
                value = {x: x - gap / slope}
                others = (each.subs(value) for each in problem.given if each is not equation)
                return _without_equations(
                    Problem(
                        [
                            replace(c, left=c.left.subs(value), right=c.right.subs(value))
                            for c in problem.comparisons
                        ],
                        [each for each in others if each is not sp.true],
                        [(need.subs(value), otherwise) for need, otherwise in problem.needs],
                    )
                )
    return problem


def _undefined(problem: Problem, given: Conditions, points: Sequence[balls.Point]) -> str:
    """Inner needs come first, so each is asked where those within it are met."""
    for need, otherwise in problem.needs:
        if not algebra.are_impossible([*ordered(given), ~need]):
            is_order = need.is_Relational and need.rel_op in (">", ">=", "<", "<=")
            if not (
                is_order
                and _is_proved(Comparison(need.lhs, need.rhs, need.func), given, Calculus())
            ):
                at = next((each for each in points if balls.is_met(need, each) is False), None)
                where = (
                    "it may not be defined"
                    if at is None
                    else f"it is not defined at {_spelled(at) or 'all'}"
                )
                return f"{where}, where {otherwise}. Exclude that in `given`"
    return ""


def _is_proved(comparison: Comparison, given: Conditions, calculus: Calculus) -> bool:
    gap, relation = comparison.right - comparison.left, comparison.relation
    strictly = relation in (sp.Lt, sp.Gt, sp.Ne)
    signs = {sp.Le: [1], sp.Lt: [1], sp.Ge: [-1], sp.Gt: [-1]}.get(relation, [1, -1])
    shown = (calculus.is_positive(sign * gap, given, strictly=strictly) for sign in signs)
    return any(shown) if relation is sp.Ne else all(shown)


def _refuted(
    comparison: Comparison, domain: Conditions, points: Iterator[balls.Point] | list[balls.Point]
) -> Settled | None:
    claim = comparison.relation(comparison.left, comparison.right, evaluate=False)
    breaking = (
        at for at in points if balls.is_met(claim, at) is False and domains.are_met(domain, at)
    )
    if (at := min(breaking, key=lambda at: len(_spelled(at)), default=None)) is None:
        return None
    left, right = (arb(balls.compiled(side)(at)) for side in claim.args)
    # With as many digits as it takes to tell them apart.
    texts = (
        (left.str(digits, radius=False), right.str(digits, radius=False))
        for digits in (6, 12, 25, 50)
    )
    return Settled(
        "refuted",
        _spelled(at),
        next((each for each in texts if each[0] != each[1]), (left.str(6, radius=False),) * 2),
    )


def _descents(
    comparison: Comparison, domain: Conditions, starts: list[balls.Point]
) -> Iterator[balls.Point]:
    """Go downhill from the lowest starts, by steps that halve. That finds a narrow dip."""
    gap = comparison.right - comparison.left
    value = balls.compiled(-gap if comparison.relation in (sp.Ge, sp.Gt) else gap)
    yield starts[0]
    starts = [at for at in starts if domains.are_met(domain, at)]
    for at in [
        *sorted(starts, key=lambda at: balls.middle(value(at)))[:_STARTS],
        *starts[:_STARTS],
    ]:
        step, height = fmpq(1), balls.middle(value(at))
        for _ in range(_HALVINGS):
            near = ({**at, x: at[x] + way * step} for x, way in product(at, (1, -1)))
            lower = (each for each in near if balls.middle(value(each)) < height)
            if better := next((each for each in lower if domains.are_met(domain, each)), None):
                at, height = better, balls.middle(value(better))
            else:
                step /= 2
            if height < 0:
                break
        yield at


def _spelled(at: balls.Point) -> str:
    return ", ".join(f"{x} = {at[x]}" for x in ordered(at))
