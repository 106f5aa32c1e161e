"""A set of assumptions: whether it can be met, and which families meet it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from theory.errors import Inconclusive, LemmacheckError
from theory.orders import logarithms, smt
from theory.orders.certificate import refute
from theory.orders.expression import (
    CONSTANT,
    Expression,
    Logarithm,
    Order,
    rewritten,
    substituting,
    symbols_in,
)
from theory.orders.linear import Clause, clauses_of
from theory.orders.pruning import binding
from theory.orders.relations import Comparison, Relation

# Round figures keep a witness readable. The widest that can be had is used.
_SLACKS = tuple(Fraction(1, each) for each in (100, 200, 1000))
MARGINS = (Fraction(1, 10), Fraction(1, 20), Fraction(1, 50))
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
        gone = set(names)
        kept = {name: each for name, each in self.relations.items() if name not in gone}
        return Assumptions(kept, self.readings)

    def adding(self, relations: Mapping[str, Relation]) -> Assumptions:
        return Assumptions({**self.relations, **relations}, self.readings)

    @cached_property
    def definitions(self) -> dict[str, Expression]:
        """The right sides of the equations, less any that define a symbol twice or by itself."""
        found: dict[str, Expression] = {}
        for relation in self.relations.values():
            name, side = relation.defines, relation.comparisons[0].large
            if name and name not in (*found, *symbols_in(rewritten(side, substituting(found)))):
                found[name] = side
        return found

    def in_free_symbols(self) -> Assumptions:
        """With each defined symbol replaced by its definition."""
        if not (defined := self.definitions):
            return self
        kept = {
            name: relation.rewritten(substituting(defined))
            for name, relation in self.relations.items()
            if defined.get(relation.defines or "") is not relation.comparisons[0].large
        }
        return Assumptions(kept, self.readings)

    @cached_property
    def symbols(self) -> list[str]:
        return sorted({name for each in self.relations.values() for name in each.symbols})

    @cached_property
    def clauses(self) -> list[Clause]:
        return [
            clause
            for name, relation in self.relations.items()
            for clause in clauses_of(
                name, *relation.comparisons, *logarithms.premises(relation.comparisons)
            )
        ]

    @cached_property
    def logarithms(self) -> dict[str, Logarithm]:
        return logarithms.logarithms_in(c for r in self.relations.values() for c in r.comparisons)

    def unknowns(self, *also: Comparison) -> list[str]:
        """What the solver is asked for: the symbols and the logarithms."""
        return self._symbols_with(also) + sorted(self._logarithms_with(also))

    def laws(self, *also: Comparison) -> list[Clause]:
        """What is known of the logarithms here and in these comparisons."""
        premises = clauses_of(logarithms.LAWS, *logarithms.premises(also))
        return premises + logarithms.laws(*self._logarithms_with(also).values())

    def in_some_regime(self, *also: Comparison) -> list[str]:
        """Formulas that give each logarithm the order that its argument gives it."""
        return [smt.any_of(logarithms.regimes(e)) for e in self._logarithms_with(also).values()]

    def has_slack(self, clause: Clause) -> bool:
        """Whether it counts toward the set's slack: a printed little-o does."""
        is_printed = clause.source in self.relations and clause.source not in self.readings
        return is_printed and clause.atoms[0].strict

    def broken_by(self, orders: Mapping[str, Order]) -> list[str]:
        return [name for name, each in self.relations.items() if not each.holds(orders)]

    @cached_property
    def feasible(self) -> bool:
        return self.allow()

    def allow(self, *also: Comparison) -> bool:
        """Whether some family meets the assumptions together with these comparisons."""
        laws = self.laws(*also)
        kept = binding([*self.clauses, *clauses_of("", *also), *laws])
        if 2 * len(kept) < len(self.clauses):  # Otherwise it is quicker to ask what Z3 has read.
            return smt.satisfiable(map(smt.holds, kept))
        return self._satisfiable(also, map(smt.holds, laws))

    def imply(self, relation: Relation) -> bool:
        return not any(self.allow(each.negated()) for each in relation.comparisons)

    @cached_property
    def best_slack(self) -> Fraction | None:
        """The largest s such that one family meets every little-o by d^s. None if unlimited."""
        if not self.feasible:
            raise ValueError("assumptions that cannot be met have no slack")
        variables = ["s", *smt.exponents(self.unknowns())]
        best, clauses = Fraction(0), self.clauses + self.laws()
        # Each choice among the cases of max and min is convex. Visit better and better ones.
        while best < _UNBOUNDED:
            spaced = [smt.holds_by(clause, "s") for clause in self._spaced]
            better = [*map(smt.holds, clauses), *spaced, f"(> s {smt.number(best)})"]
            orders = smt.solve_orders(self.unknowns(), better, helpers=["s"])
            if orders is None:
                return best
            closed = [
                smt.holds_by(_best_case(c, orders), "s" if self.has_slack(c) else "0.0")
                for c in clauses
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
        formulas = (smt.holds(clause) for clause in self.clauses if clause.source in names)
        return smt.satisfiable(formulas, given=smt.asserting(map(smt.holds, self.laws())))

    def _proved_to_clash(self, names: list[str]) -> list[str]:
        refute([clause for clause in self.clauses if clause.source in names] + self.laws())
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
        for regimes in self._regimes(meeting):
            room = next(
                (r for r in self._rooms(extra) if self._satisfiable(meeting, regimes + r)), []
            )
            orders = self._closest(meeting, regimes + room, target)
            if (
                orders is not None
                and not self.broken_by(orders)
                and all(c.holds(orders) for c in meeting)
            ):
                return orders
        if self._logarithms_with(meeting):
            raise Inconclusive("only a family with a factor like log log d could settle it")
        raise LemmacheckError("Z3's witness failed the recheck in fractions.")

    def _regimes(self, also: Sequence[Comparison]) -> Iterator[list[str]]:
        """First with as many arguments as can be at powers of d, where a reader can check them."""
        arguments = clauses_of("", *logarithms.premises(also))
        plainest = anyhow = [*self.in_some_regime(*also), *map(smt.holds, arguments)]
        for logarithm in self._logarithms_with(also).values():
            choices = ([*plainest, each] for each in logarithms.regimes(logarithm))
            plainest = next((each for each in choices if self._satisfiable(also, each)), plainest)
        # With nothing to break, it matters more to stay near the target.
        yield from (plainest, anyhow) if also else (anyhow, plainest)

    def _rooms(self, extra: Sequence[Clause]) -> Iterator[list[str]]:
        return (
            [smt.holds_by(clause, smt.number(slack)) for clause in self._spaced]
            + [smt.holds_by(clause, smt.number(margin)) for clause in extra]
            for slack in _SLACKS
            for margin in ((*MARGINS, slack) if extra else (slack,))
        )

    @cached_property
    def _script(self) -> str:
        return smt.asserting(map(smt.holds, self.clauses))

    @cached_property
    def _spaced(self) -> list[Clause]:
        return [clause for clause in self.clauses if self.has_slack(clause)]

    def _symbols_with(self, also: Sequence[Comparison]) -> list[str]:
        return sorted({*self.symbols, *(name for each in also for name in each.symbols)})

    def _logarithms_with(self, also: Sequence[Comparison]) -> dict[str, Logarithm]:
        return self.logarithms | logarithms.logarithms_in(also)

    def _satisfiable(self, also: Sequence[Comparison], room: Iterable[str] = ()) -> bool:
        extra = [*map(smt.holds, clauses_of("", *also)), *room]
        return smt.satisfiable(extra, given=self._script)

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
            self.unknowns(*also),
            formulas,
            helpers=[*gaps["d"], *gaps["log"]],
            minimise=[smt.linear((gap, Fraction(1)) for gap in names) for names in gaps.values()],
        )
        if closest is None:
            closest = smt.solve_orders(self.unknowns(*also), [*map(smt.holds, clauses), *room])
        return closest and {name: closest[name] for name in symbols}


def _best_case(clause: Clause, orders: Mapping[str, Order]) -> Clause:
    return min(clause.cases(), key=lambda case: case.atoms[0].monomial.order_at(orders))
