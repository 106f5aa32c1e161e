"""A set of assumptions: whether it can be met, and which families meet it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from theory.errors import Inconclusive, LemmacheckError
from theory.orders import smt
from theory.orders.certificate import refute
from theory.orders.expression import CONSTANT, Comparison, Order, Relation
from theory.orders.linear import Clause, clauses_of

# Round figures keep a witness readable. The widest that can be had is used.
_SLACKS = tuple(Fraction(1, each) for each in (100, 200, 1000))
_MARGINS = (Fraction(1, 10), Fraction(1, 20), Fraction(1, 50))
# A slack this large is taken to have no upper limit.
_UNBOUNDED = 10**6
CLASH_BUDGET = 800
"""Questions to Z3. Finding a smallest clash is NP-hard, though a paper's takes few."""


@dataclass(frozen=True)
class Assumptions:
    """Named relations. `readings` names those that are our reading and not the paper's text."""

    relations: Mapping[str, Relation]
    readings: frozenset[str] = frozenset()

    def __hash__(self) -> int:
        return hash((tuple(self.relations.items()), self.readings))

    def __reduce__(self) -> tuple[Any, ...]:
        # Leave out what is cached, since shared results are looked up by their pickled arguments.
        return Assumptions, (self.relations, self.readings)

    def without(self, *names: str) -> Assumptions:
        kept = {name: each for name, each in self.relations.items() if name not in names}
        return Assumptions(kept, self.readings)

    def adding(self, relations: Mapping[str, Relation]) -> Assumptions:
        return Assumptions({**self.relations, **relations}, self.readings)

    @cached_property
    def symbols(self) -> list[str]:
        return sorted({name for each in self.relations.values() for name in each.symbols})

    @cached_property
    def clauses(self) -> list[Clause]:
        return [
            clause
            for name, relation in self.relations.items()
            for clause in clauses_of(name, *relation.comparisons)
        ]

    def has_slack(self, name: str) -> bool:
        """Whether the assumption counts toward the set's slack: a printed little-o does."""
        return self.relations[name].strict and name not in self.readings

    def broken_by(self, orders: Mapping[str, Order]) -> list[str]:
        return [name for name, each in self.relations.items() if not each.holds(orders)]

    @cached_property
    def feasible(self) -> bool:
        return self.allow()

    def allow(self, *also: Comparison) -> bool:
        """Whether some family meets the assumptions together with these comparisons."""
        return self._satisfiable(also)

    def imply(self, relation: Relation) -> bool:
        return not any(self.allow(each.negated()) for each in relation.comparisons)

    @cached_property
    def best_slack(self) -> Fraction | None:
        """The largest s such that one family meets every little-o by d^s. None if unlimited."""
        if not self.feasible:
            raise ValueError("assumptions that cannot be met have no slack")
        variables = ["s", *smt.exponents(self.symbols)]
        best = Fraction(0)
        # Each choice among the cases of max and min is convex. Visit better and better ones.
        while best < _UNBOUNDED:
            spaced = [smt.holds_by(clause, "s") for clause in self._spaced]
            better = [*self._formulas, *spaced, f"(> s {smt.number(best)})"]
            orders = smt.solve_orders(self.symbols, better, helpers=["s"])
            if orders is None:
                return best
            closed = [
                smt.holds_by(_best_case(c, orders), "s" if self.has_slack(c.source) else "0.0")
                for c in self.clauses
            ]
            top = smt.solve(variables, [*closed, f"(<= s {_UNBOUNDED}.0)"], minimise=["(- s)"])
            assert top is not None
            best = top["s"]
        return None

    def smallest_clash(self) -> list[str]:
        """A smallest subset that cannot be met, of a set that cannot be met.

        A clash must hold something from outside any subset that can be met. So take the smallest
        subset that does for those seen so far; if it can be met, grow it, add it and repeat.
        """
        flags = {name: f"in{index}" for index, name in enumerate(self.relations)}
        needs = [f"(or (= {flag} 0.0) (= {flag} 1.0))" for flag in flags.values()]
        size = smt.linear((flag, Fraction(1)) for flag in flags.values())
        for _ in range(CLASH_BUDGET // len(flags)):
            chosen = smt.solve(list(flags.values()), needs, minimise=[size])
            assert chosen is not None
            subset = [name for name, flag in flags.items() if chosen[flag]]
            if not self._can_meet(subset):
                return self._proved_to_clash(subset)
            for name in self.relations:
                if name not in subset and self._can_meet([*subset, name]):
                    subset.append(name)
            needs.append(smt.any_of(f"(= {flags[n]} 1.0)" for n in flags if n not in subset))
        raise Inconclusive("there are too many subsets to try")

    def minimal_clash(self) -> list[str]:
        """A subset that cannot be met, though any part of it can. A smaller one may exist."""
        clash = list(self.relations)
        for name in self.relations:
            if not self._can_meet(rest := [each for each in clash if each != name]):
                clash = rest
        return self._proved_to_clash(clash)

    def _can_meet(self, names: Sequence[str]) -> bool:
        pairs = zip(self.clauses, self._formulas, strict=True)
        formulas = [formula for clause, formula in pairs if clause.source in names]
        return smt.satisfiable(smt.exponents(self.symbols), [], formulas)

    def _proved_to_clash(self, names: list[str]) -> list[str]:
        refute([clause for clause in self.clauses if clause.source in names])
        return names

    def nearest(
        self, target: Mapping[str, Order], *, meeting: Sequence[Comparison] = ()
    ) -> dict[str, Order] | None:
        """The admissible family that is closest to `target` and also meets `meeting`.

        It keeps some slack in every assumption and meets `meeting` by a wide margin, where the
        assumptions leave room for that. The answer is rechecked by direct evaluation.
        """
        if not self.allow(*meeting):
            return None
        extra = clauses_of("", *meeting)
        attempts = (
            [smt.holds_by(clause, smt.number(slack)) for clause in self._spaced]
            + [smt.holds_by(clause, smt.number(margin)) for clause in extra]
            for slack in _SLACKS
            for margin in ((*_MARGINS, slack) if extra else (slack,))
        )
        room = next((room for room in attempts if self._satisfiable(meeting, room)), [])
        orders = self._closest(meeting, room, target)
        if orders is None or self.broken_by(orders) or not all(c.holds(orders) for c in meeting):
            raise LemmacheckError("Z3's witness failed the recheck in fractions.")
        return orders

    @cached_property
    def _formulas(self) -> list[str]:
        return [smt.holds(clause) for clause in self.clauses]

    @cached_property
    def _spaced(self) -> list[Clause]:
        return [clause for clause in self.clauses if self.has_slack(clause.source)]

    def _symbols_with(self, also: Sequence[Comparison]) -> list[str]:
        return sorted({*self.symbols, *(name for each in also for name in each.symbols)})

    def _satisfiable(self, also: Sequence[Comparison], room: Iterable[str] = ()) -> bool:
        variables = smt.exponents(self._symbols_with(also))
        extra = [*map(smt.holds, clauses_of("", *also)), *room]
        return smt.satisfiable(variables, self._formulas, extra)

    def _closest(
        self, also: Sequence[Comparison], room: Sequence[str], target: Mapping[str, Order]
    ) -> dict[str, Order] | None:
        symbols = self._symbols_with(also)
        clauses = [*self.clauses, *clauses_of("", *also)]
        # A strict inequality has no nearest solution, so ask for a round gap in the logarithm.
        formulas = [*map(smt.holds_by_a_log, clauses), *room]
        gaps: dict[str, list[str]] = {"d": [], "log": []}
        for name in symbols:
            for part, names in gaps.items():
                wanted = smt.number(getattr(target.get(name, CONSTANT), part))
                names.append(gap := f"gap.{part}.{name}")
                formulas += [f"(>= {gap} (- {part}.{name} {wanted}))"]
                formulas += [f"(>= {gap} (- {wanted} {part}.{name}))"]
        closest = smt.solve_orders(
            symbols,
            formulas,
            helpers=[*gaps["d"], *gaps["log"]],
            minimise=[smt.linear((gap, Fraction(1)) for gap in names) for names in gaps.values()],
        )
        if closest is None:
            return smt.solve_orders(symbols, [*map(smt.holds, clauses), *room])
        return closest


def _best_case(clause: Clause, orders: Mapping[str, Order]) -> Clause:
    return min(clause.cases(), key=lambda case: case.atoms[0].monomial.order_at(orders))
