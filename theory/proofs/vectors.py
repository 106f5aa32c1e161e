"""Vectors in any dimension, and functions of a class.

The inner products of the vectors that a statement names form a positive semidefinite matrix. A
class adds its interpolation inequalities at the points named (Taylor, Hendrickx and Glineur, 2017).
A claim that is linear in both follows if it is a sum of those inequalities and of squares.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, islice, permutations

import sympy as sp

from theory.notation.terms import Term
from theory.proofs import algebra, balls, domains
from theory.proofs.balls import Expr
from theory.proofs.calculus import Calculus
from theory.proofs.domains import ordered, symbols_of
from theory.proofs.scalars import Premises
from theory.proofs.symbolic import Translator, Vector, combined

_MOST_USED, _MOST_SUBSETS, _SAMPLES = 3, 150, 12


@dataclass
class Gram:
    translator: Translator
    classes: Mapping[str, Mapping[str, Term]]
    given: list[Expr]

    def imply(self, condition: Expr) -> bool:
        return self._by_algebra(self._facts(), ~condition)

    def show(self, gap: Expr, sign: str) -> bool:
        if sign == "=":
            return self.show(gap, "<=") and self.show(gap, ">=")
        gap, sign = (-gap, sign.replace("<", ">")) if "<" in sign else (gap, sign)
        facts = self._facts()
        if sign == ">=" and any(
            self._is_certified(each, facts) for each in self._squared(gap, facts)
        ):
            return True
        return self._by_algebra(facts, {">": gap <= 0, ">=": gap < 0, "!=": sp.Eq(gap, 0)}[sign])

    def _facts(self) -> list[Expr]:
        """Each is at least 0."""
        found: list[Expr] = []
        for name, kind in self.classes.items():
            constants = {k: self.translator.of(each) for k, each in kind.items()}
            points = [*self.translator.points.get(name, {}).values()]
            for (x, f, g), (y, h, k) in permutations(points, 2):
                found += self._between(constants, combined([(1, x), (-1, y)]), f - h, g, k)
            if (G := constants.get("lipschitz")) is not None:
                found += [G**2 - self.translator.inner(g, g) for _, _, g in points]
        return found

    def _between(
        self, constants: Mapping[str, Expr], step: Vector, rise: Expr, g: Vector, k: Vector
    ) -> Iterator[Expr]:
        inner, change = self.translator.inner, combined([(1, g), (-1, k)])
        mu, L, G = map(constants.get, ("strongly convex", "smooth", "lipschitz"))
        excess, length, turn = rise - inner(k, step), inner(step, step), inner(change, change)
        if mu is not None:
            yield excess - mu / 2 * length
        if L is not None and self._numbers.imply(L > 0):
            yield from (L / 2 * length - excess, L**2 * length - turn)
            least = -L if mu is None else mu
            yield from [excess + L / 2 * length] * (mu is None)
            # The exact condition, times L − μ, which may be 0.
            yield (L - least) * excess - (
                turn + least * L * length - 2 * least * inner(change, step)
            ) / 2
            yield from [excess - turn / (2 * L)] * (mu is not None and self._numbers.imply(mu >= 0))
            if mu is not None:
                yield (L + mu) * inner(change, step) - turn - mu * L * length
        if G is not None:
            yield G * sp.sqrt(length) - rise

    @property
    def _numbers(self) -> Premises:
        return Premises.of(each for each in self.given if not each.free_symbols & self._unknowns)

    @property
    def _unknowns(self) -> set[Expr]:
        values = (f for points in self.translator.points.values() for _, f, _ in points.values())
        return {*self.translator.products, *values}

    def _zeros(self) -> dict[Expr, Expr]:
        """A vector that is given to be 0 has no inner product with any."""
        products = self.translator.products
        null = {
            products[e.lhs][0]
            for e in self.given
            if isinstance(e, sp.Eq)
            and e.rhs == 0
            and e.lhs in products
            and len({*products[e.lhs]}) == 1
        }
        return {entry: sp.S.Zero for entry, pair in products.items() if null & {*pair}}

    def _squared(self, gap: Expr, facts: list[Expr]) -> Iterator[Expr]:
        """The gap or, between two multiples of norms, that of their squares."""
        yield gap
        roots = [
            e
            for e in ordered(gap.atoms(sp.Pow))
            if e.exp == sp.S.Half and e.free_symbols & self._unknowns
        ]
        factors = [sp.expand(gap).coeff(each) for each in roots]
        if (
            len(roots) == 2
            and sp.expand(gap - sum(a * b for a, b in zip(factors, roots, strict=True))) == 0
        ):
            for (a, p), (b, q) in permutations(zip(factors, roots, strict=True)):
                if not (a * b).free_symbols & self._unknowns and self._numbers.show(a, ">="):
                    yield a**2 * p.base - b**2 * q.base

    def _is_certified(self, gap: Expr, facts: list[Expr]) -> bool:
        unknowns, zeros, numbers = self._unknowns, self._zeros(), self._numbers
        stated = [
            e.gts - e.lts for e in self.given if e.is_Relational and e.rel_op not in ("==", "!=")
        ]
        stated += [
            way * (e.lhs - e.rhs) for e in self.given if isinstance(e, sp.Eq) for way in (1, -1)
        ]
        target, *linear = (
            _linear(e.xreplace(zeros).xreplace(numbers.solved), unknowns)
            for e in (gap, *stated, *facts)
        )
        rows = [*{str(each): each for each in linear if each and each.keys() != {1}}.values()]
        if target is None:
            return False
        subsets = (each for size in range(_MOST_USED + 1) for each in combinations(rows, size))
        values = unknowns - {*self.translator.products}
        needed = target.keys() & values
        fitting = (each for each in subsets if needed <= {k for row in each for k in row})
        return any(
            self._follows(target, each, values, numbers) for each in islice(fitting, _MOST_SUBSETS)
        )

    def _follows(
        self,
        target: dict[Expr, Expr],
        used: tuple[dict[Expr, Expr], ...],
        values: set[Expr],
        numbers: Premises,
    ) -> bool:
        weights = [sp.Dummy(real=True) for _ in used]
        keys = {k for row in (target, *used) for k in row}
        rest = {
            k: target.get(k, 0)
            - sum(w * row.get(k, 0) for w, row in zip(weights, used, strict=True))
            for k in keys
        }
        bases = sorted({b for k in keys for b in self.translator.products.get(k, ())}, key=str)
        matrix = sp.zeros(len(bases))
        for entry, (a, b) in self.translator.products.items():
            if entry in rest:
                i, j = bases.index(a), bases.index(b)
                matrix[i, j] = matrix[j, i] = sp.S.One * rest[entry] / (1 + (a != b))
        equations = [rest[k] for k in ordered(keys & values)]
        for chosen in _candidates(equations, weights, matrix, sp.sympify(rest.get(1, 0))):
            signs = [*chosen.values(), sp.sympify(rest.get(1, 0)).xreplace(chosen)]
            square = matrix.xreplace(chosen)
            if self._seems_so(signs, square, numbers) and self._is_so(signs, square, numbers):
                return all(sp.cancel(sp.sympify(each).xreplace(chosen)) == 0 for each in equations)
        return False

    def _seems_so(self, signs: list[Expr], square: sp.Matrix, numbers: Premises) -> bool:
        symbols = (*symbols_of(*signs, square, *numbers.conditions),)
        for at in domains.samples(symbols, numbers.conditions, _SAMPLES):
            entries = [[balls.compiled(e)(at) for e in row] for row in square.tolist()]
            if any(balls.compiled(each)(at) < 0 for each in signs):
                return False
            for k, row in enumerate(entries):
                if row[k] < 0 or (row[k] == 0 and any(each != 0 for each in row[k:])):
                    return False
                for lower in entries[k + 1 :] if row[k] > 0 else ():
                    lower[:] = [a - lower[k] / row[k] * b for a, b in zip(lower, row, strict=True)]
        return True

    def _is_so(self, signs: list[Expr], square: sp.Matrix, numbers: Premises) -> bool:
        """A symmetric matrix is semidefinite if each sum of its principal minors of one size is
        at least 0. Those are the coefficients of det(t I + M)."""
        minors = (-square).charpoly().all_coeffs()[1:] if square.rows else []
        below = (sp.fraction(sp.together(each))[1] for each in signs)
        return all(numbers.imply(sp.Ne(each, 0)) for each in below) and all(
            numbers.show(sp.factor(each), ">=", Calculus(10)) for each in (*signs, *minors)
        )

    def _by_algebra(self, facts: list[Expr], negation: Expr) -> bool:
        """With Cauchy–Schwarz for each two vectors named."""
        inner, vectors, zeros = self.translator.inner, [*self.translator.vectors], self._zeros()
        named = set().union(*(each.free_symbols for each in (negation, *self.given)))
        squares = {id(v): inner(v, v) for v in vectors}
        lengths = [e >= 0 for e in squares.values()]
        pairs = [
            inner(v, w) ** 2 <= squares[id(v)] * squares[id(w)] for v, w in combinations(vectors, 2)
        ]
        rooted = [
            e
            for v, w in combinations(vectors, 2)
            for e in (
                sp.sqrt(squares[id(v)]) * sp.sqrt(squares[id(w)]) >= way * inner(v, w)
                for way in (1, -1)
            )
        ]
        stated = [*self.given, negation, *lengths, *(each >= 0 for each in facts)]
        near = [each for each in rooted if each.free_symbols <= named]
        return any(
            algebra.are_impossible([sp.sympify(e).xreplace(zeros) for e in (*stated, *more)])
            for more in ([], near, rooted, pairs)
        )


def _linear(expression: Expr, unknowns: set[Expr]) -> dict[Expr, Expr] | None:
    """The coefficient of each unknown, and under 1 the rest. None if it is not linear in them."""
    row: dict[Expr, Expr] = {}
    for part in sp.Add.make_args(sp.expand(expression)):
        factor, unknown = part.as_independent(*unknowns, as_Add=False)
        if unknown not in (0, 1) and unknown not in unknowns:
            return None
        row[unknown or sp.S.One] = row.get(unknown, 0) + factor
    return {k: each for k, each in row.items() if each != 0}


def _candidates(
    equations: list[Expr], weights: list[Expr], matrix: sp.Matrix, constant: Expr
) -> Iterator[dict[Expr, Expr]]:
    """Weights that cancel the function's values. One that is left free is tried at each value that
    makes an entry vanish, or makes a minor of two rows largest."""
    equations = [each for each in equations if each != 0]
    solutions = (
        sp.linsolve(equations, weights) if equations and weights else [weights] * (not equations)
    )
    for solution in solutions:
        chosen = dict(zip(weights, solution, strict=True))
        free = [each for each in weights if any(e.has(each) for e in solution)]
        if not free:
            yield chosen
        elif len(free) == 1:
            m = matrix.xreplace(chosen)
            minors = (
                (m[i, i] * m[j, j] - m[i, j] ** 2).diff(free[0])
                for i, j in combinations(range(m.rows), 2)
            )
            lines = (
                sp.expand(each)
                for each in (constant.xreplace(chosen), *m, *minors)
                if each.has(free[0])
            )
            roots = (
                sp.cancel(-e.xreplace({free[0]: 0}) / e.coeff(free[0]))
                for e in lines
                if e.has(free[0])
            )
            for root in dict.fromkeys(roots):
                yield {k: sp.cancel(each.xreplace({free[0]: root})) for k, each in chosen.items()}
