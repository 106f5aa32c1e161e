"""Settle a statement: prove it, refute it on an instance, or say why neither was done.

Whatever SymPy and Z3 find, the last word is with the statement's own tree in ball arithmetic.
"""

import random
import traceback
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import cycle, islice, product
from typing import Literal

import sympy as sp
from flint import arb, fmpq

from theory.notation.statements import Statement, read
from theory.notation.terms import Term, number
from theory.notation.values import Instance, holds, is_finite, precisely, value_of
from theory.proofs import algebra, balls, domains
from theory.proofs.induction import Induction
from theory.proofs.instances import completed, spelled
from theory.proofs.limits import Limits
from theory.proofs.scalars import Premises, opaque
from theory.proofs.symbolic import Translator, related, symbol
from theory.proofs.vectors import Gram

_SAMPLES, _STARTS, _HALVINGS, _LIMITS = 200, 4, 90, 3
# Of vectors, sequences and functions: before a proof is sought, and after none is found.
_DRAWS, _MORE_DRAWS, _FEW = 150, 1500, 8


@dataclass(frozen=True)
class Settled:
    outcome: Literal["proved", "refuted", "inconclusive"]
    detail: str = ""
    """The instance that refutes it, or the reason why it is open."""
    sides: tuple[str, str] | None = None
    """Their values there."""
    link: str = ""
    """Of a chain, the link that was not proved."""
    understood: str = ""


def settle(
    statement: str, given: Sequence[str] = (), *, for_large: str | None = None, macros: str = ""
) -> Settled:
    understood = read(statement, given, for_large=for_large, macros=macros)
    return replace(_settled(understood, is_thorough=True), understood=str(understood))


def is_provable(statement: Statement) -> bool:
    """For one that has already been searched for a counterexample."""
    return _settled(statement, is_thorough=False).outcome == "proved"


def _settled(statement: Statement, *, is_thorough: bool) -> Settled:
    with precisely():
        try:
            return _Prover(statement, is_thorough).settle()
        except (TypeError, RecursionError) as error:  # SymPy refuses to compare what is not real.
            if "sympy" not in traceback.extract_tb(error.__traceback__)[-1].filename:
                raise
            return Settled("inconclusive", f"SymPy cannot work with it: {error}")


class _Prover:
    def __init__(self, statement: Statement, is_thorough: bool) -> None:
        self._is_thorough = is_thorough
        self._statement, self._rng, terms = statement, random.Random(0), [*statement.terms]
        self._has_vectors = any(each.is_vector for each in terms)
        self._has_folds = any(each.is_big or each.op == "entry" for each in terms)
        self._is_plain = not (self._has_vectors or self._has_folds or statement.wholes)
        of_numbers = (
            e
            for e in statement.given
            if not any(t.is_vector or t.is_big or t.op == "entry" for t in e.walk())
        )
        translator = Translator()
        self._numbers = Premises.of(
            translator.given(e) for e in of_numbers if statement.for_large not in e.symbols
        )
        names = {
            e.name for e in terms if e.op == "symbol" and not e.is_vector and "#" not in e.name
        }
        self._symbols = [*map(symbol, sorted(names))]

    def settle(self) -> Settled:
        statement = self._statement
        if (model := algebra.solve(domains.ordered(self._numbers.conditions))) is None:
            return Settled("inconclusive", "what is given can never hold, so it would be vacuous")
        self._model = model
        if statement.for_large:
            return self._for_large(statement.for_large)
        tried = [*islice(self._instances(_DRAWS), None if self._is_thorough else _FEW)]
        for link in statement.links:
            if refuted := self._refuted(link, tried):
                return refuted
        left = [(link, why) for link in statement.links if (why := self._doubt(link, tried))]
        for link, _ in left * self._is_thorough:
            more = self._descents(link, tried) if self._is_plain else self._instances(_MORE_DRAWS)
            if refuted := self._refuted(link, more):
                return refuted
        if left:
            return Settled("inconclusive", left[0][1], link=self._named(left[0][0]))
        return (
            Settled("proved")
            if tried
            else Settled("inconclusive", "no point was found that meets what is given")
        )

    def _for_large(self, name: str) -> Settled:
        others = [*map(self._as_instance, self._points[:_LIMITS])]
        # A limit refutes only if what is given of n holds for every large n.
        stated = [each for each in self._statement.given if name in each.symbols]
        is_free = all(
            e.op == "defined"
            or (e.parts[0].op == "symbol" and e.name in (">", ">=") and not e.parts[1].symbols)
            for e in stated
        )
        is_known = not any(each.is_vector or each.op == "entry" for each in self._statement.terms)
        for link in self._statement.links:
            found = Limits(name, self._numbers, others).decide(link) if is_known else None
            if found is None and is_known and is_free:
                found = self._broken_in_the_limit(name, link)
            if found is None or not (found[0] or is_free):
                why = "no limit was found that the balls bear out"
                return Settled("inconclusive", why, link=self._named(link))
            if not found[0]:
                return Settled("refuted", found[1], link=self._named(link))
        return Settled("proved")

    def _broken_in_the_limit(self, name: str, link: Term) -> tuple[bool, str] | None:
        """With the other symbols at the plainest values that meet what is given."""
        points = (
            {k: v for k, v in self._as_instance(e).items() if k != name} for e in self._points
        )
        exact = {
            _spelled(e): e for e in points if e and all(isinstance(v, fmpq) for v in e.values())
        }
        for where in sorted(exact, key=len)[:_LIMITS]:
            numbers = {k: number(Fraction(str(each))) for k, each in exact[where].items()}
            found = Limits(name, Premises.of([]), [{}]).decide(link.replacing(numbers))
            if (
                found
                and not found[0]
                and all(exact[where][e].q == 1 for e in self._statement.wholes - {name})
            ):
                return False, f"{found[1]}, at {where}"
        return None

    def _named(self, link: Term) -> str:
        return str(link) * (len(self._statement.links) > 1)

    # Proving

    def _doubt(self, link: Term, tried: list[Instance]) -> str:
        """Why it is not proved, if it is not."""
        statement, why = self._statement, ""
        # Without sums, whole numbers are first taken for real ones.
        for wholes in dict.fromkeys(
            [frozenset(statement.wholes if self._has_folds else ()), frozenset(statement.wholes)]
        ):
            translator = Translator(wholes, statement.first_index)
            given = [
                part
                for each in statement.given
                for part in sp.And.make_args(translator.given(each))
            ]
            gap, needs = translator.gap(link), [*translator.needs]
            method: Gram | Induction | Premises
            if self._has_vectors and not self._has_folds:
                method = Gram(translator, statement.classes, given)
            elif not self._has_vectors and (self._has_folds or translator.folds):
                method = Induction(statement, translator, given)
            else:
                method = Premises.of([*given, *translator.facts])
            unmet = next((otherwise for need, otherwise in needs if not method.imply(need)), None)
            if not unmet and method.show(gap, link.name):
                return ""
            why = why or (
                self._undefined(link, tried, unmet)
                if unmet
                else "neither a proof nor a counterexample was found"
            )
        return why

    def _undefined(self, link: Term, tried: list[Instance], otherwise: str) -> str:
        at = next(
            (e for e in tried if not all(is_finite(value_of(side, e)) for side in link.parts)), None
        )
        where = (
            "it may not be defined"
            if at is None
            else f"it is not defined at {_spelled(at) or 'all'}"
        )
        return f"{where}, where {otherwise}. Exclude that in `given`"

    # Refuting

    @cached_property
    def _points(self) -> list[balls.Point]:
        conditions, solved = self._numbers.conditions, self._numbers.solved
        free = (*domains.symbols_of(*(e for e in self._symbols if e not in solved), *conditions),)
        model = dict.fromkeys(free, fmpq(0)) | dict(self._model)
        return [
            *domains.samples(free, conditions, _SAMPLES if self._is_thorough else 4 * _FEW),
            *[model] * domains.are_met(conditions, model),
        ]

    def _as_instance(self, at: balls.Point) -> Instance:
        solved = {
            x: balls.compiled(each)(at)
            for x, each in self._numbers.solved.items()
            if each.free_symbols <= {*at}
        }
        return {x.name: {**at, **solved}.get(x, fmpq(1)) for x in self._symbols}

    def _instances(self, count: int) -> Iterator[Instance]:
        points = self._points if self._is_plain else islice(cycle(self._points), count)
        drawn = (completed(self._statement, self._as_instance(at), self._rng) for at in points)
        return (each for each in drawn if each is not None)

    def _refuted(self, link: Term, instances: Iterable[Instance]) -> Settled | None:
        breaking = islice((at for at in instances if holds(link, at) is False), 20)
        if (at := min(breaking, key=lambda at: len(_spelled(at)), default=None)) is None:
            return None
        left, right = (value_of(side, at) for side in link.parts)
        sides = None
        if not isinstance(left, tuple):  # With as many digits as it takes to tell them apart.
            texts = [
                (arb(left).str(k, radius=False), arb(right).str(k, radius=False))
                for k in (6, 12, 25, 50)
            ]
            sides = next((each for each in texts if each[0] != each[1]), texts[0])
        indices = {rule.counter for rule in self._statement.for_every} - link.symbols
        return Settled(
            "refuted",
            _spelled({k: v for k, v in at.items() if k not in indices}),
            sides,
            self._named(link),
        )

    def _descents(self, link: Term, tried: list[Instance]) -> Iterator[Instance]:
        """Go downhill from the lowest starts, by steps that halve. That finds a narrow dip."""
        translator, numbers = Translator(), self._numbers
        gap = opaque(translator.gap(link)).xreplace(numbers.solved)
        needs = [opaque(need).xreplace(numbers.solved) for need, _ in translator.needs]
        guess = (
            algebra.solve(
                [*domains.ordered(numbers.conditions), *needs, ~related(gap, link.name, sp.S.Zero)]
            )
            or {}
        )
        way = -1 if "<" in link.name else 1

        def height(at: balls.Point) -> arb:
            instance = self._as_instance(at)
            return balls.middle(
                way * (value_of(link.parts[0], instance) - value_of(link.parts[1], instance))
            )

        starts = [
            dict(at) | {k: v for k, v in guess.items() if k in at} for at in self._points[:1]
        ] + self._points
        ends = starts[:1]
        for at in [*sorted(starts, key=height)[:_STARTS], *starts[:_STARTS]]:
            step, least = fmpq(1), height(at)
            for _ in range(_HALVINGS):
                near = ({**at, x: at[x] + sign * step} for x, sign in product(at, (1, -1)))
                lower = (
                    e for e in near if height(e) < least and domains.are_met(numbers.conditions, e)
                )
                if better := next(lower, None):
                    at, least = better, height(better)
                else:
                    step /= 2
                if least < 0:
                    break
            ends.append(at)
        drawn = (completed(self._statement, self._as_instance(at), self._rng) for at in ends)
        return (each for each in drawn if each is not None)


def _spelled(at: Instance) -> str:
    return ", ".join(f"{name} = {spelled(at[name])}" for name in sorted(at))
