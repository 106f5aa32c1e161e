"""A set of assumptions: whether it can be met, and which families meet it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from theory.errors import LemmacheckError
from theory.orders import smt
from theory.orders.certificate import refute
from theory.orders.expression import CONSTANT, Comparison, Order, Relation
from theory.orders.linear import Clause, clauses_of

# Round figures keep a witness readable. The widest that can be had is used.
_SLACKS = tuple(Fraction(1, each) for each in (100, 200, 1000))
_MARGINS = (Fraction(1, 10), Fraction(1, 20), Fraction(1, 50))
# A slack this large is taken to have no upper limit.
_UNBOUNDED = 10**6


@dataclass(frozen=True)
class Assumptions:
    """Named relations. `readings` names those that are our reading and not the paper's text."""

    relations: Mapping[str, Relation]
    readings: frozenset[str] = frozenset()

    def __hash__(self) -> int:
        return hash((tuple(self.relations.items()), self.readings))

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
        return self._solve(also) is not None

    @cached_property
    def best_slack(self) -> Fraction | None:
        """The largest s such that one family meets every little-o by d^s. None if unlimited."""
        # Only closed inequalities on powers of d, so that the optimum is attained.
        closed = [smt.holds_by(c, "s" if self.has_slack(c.source) else "0.0") for c in self.clauses]
        variables = ["s", *(f"d.{name}" for name in self.symbols)]
        best = smt.solve(variables, [*closed, f"(<= s {_UNBOUNDED}.0)"], minimise=["(- s)"])
        if best is None:
            raise ValueError("assumptions that cannot be met have no slack")
        return None if best["s"] == _UNBOUNDED else best["s"]

    def smallest_clash(self) -> list[str]:
        """A smallest subset that cannot be met, of a set that cannot be met.

        A clash must hold an assumption that any given family breaks. So take the smallest subset
        that does for the families seen so far; if some family meets it, add that one and repeat.
        """
        names = list(self.relations)
        flags = {name: f"in{index}" for index, name in enumerate(names)}
        needs = [f"(or (= {flag} 0.0) (= {flag} 1.0))" for flag in flags.values()]
        size = smt.linear((flag, Fraction(1)) for flag in flags.values())
        while True:
            chosen = smt.solve(list(flags.values()), needs, minimise=[size])
            assert chosen is not None
            subset = self.without(*(name for name in names if not chosen[flags[name]]))
            orders = smt.solve_orders(self.symbols, map(smt.holds, subset.clauses))
            if orders is None:
                refute(subset.clauses)
                return list(subset.relations)
            needs.append(smt.any_of(f"(= {flags[name]} 1.0)" for name in self.broken_by(orders)))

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
        spaced = [clause for clause in self.clauses if self.has_slack(clause.source)]
        attempts = (
            [smt.holds_by(clause, smt.number(slack)) for clause in spaced]
            + [smt.holds_by(clause, smt.number(margin)) for clause in extra]
            for slack in _SLACKS
            for margin in ((*_MARGINS, slack) if extra else (slack,))
        )
        room = next((room for room in attempts if self._solve(meeting, room) is not None), [])
        orders = self._solve(meeting, room, target)
        if orders is None or self.broken_by(orders) or not all(c.holds(orders) for c in meeting):
            raise LemmacheckError("Z3's witness failed the recheck in fractions.")
        return orders

    def _solve(
        self,
        also: Sequence[Comparison],
        room: Iterable[str] = (),
        target: Mapping[str, Order] | None = None,
    ) -> dict[str, Order] | None:
        symbols = sorted({*self.symbols, *(s for c in also for s in Relation("", (c,)).symbols)})
        clauses = [*self.clauses, *clauses_of("", *also)]
        formulas = [*map(smt.holds, clauses), *room]
        if target is None:
            return smt.solve_orders(symbols, formulas)
        # A strict inequality has no nearest solution, so ask for a round gap in the logarithm.
        formulas += [_holds_by_a_log(clause) for clause in clauses]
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
        return closest if closest is not None else self._solve(also, room)


def _holds_by_a_log(clause: Clause) -> str:
    options = []
    for atom in clause.atoms:
        d, log = smt.exponent(atom.monomial, "d"), smt.exponent(atom.monomial, "log")
        by_a_log = f"(and (<= {d} 0.0) (<= {log} {smt.number(-atom.strict)}))"
        options.append(f"(or (<= {d} {smt.number(-_SLACKS[-1])}) {by_a_log})")
    return smt.any_of(options)
