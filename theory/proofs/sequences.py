"""Draw sequences that meet what a statement gives for them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from flint import arb, fmpq

from theory.notation.statements import Statement
from theory.notation.terms import Term
from theory.notation.values import UNKNOWN, Instance, Value, holds, is_finite, value_of
from theory.proofs import balls

ROUND = [*map(fmpq, ("0", "1", "1", "2", "1/2", "3", "1/10", "10", "9/10", "1/100"))]
LONGEST = 60
_TRIES = 12
# A recursion may double the digits of a fraction at each step.
_MOST_BITS = 20_000


@dataclass
class Filler:
    """It chooses the entries in turn, each at a bound that the conditions give it or at a round
    value, and puts them among the numbers `at`."""

    statement: Statement
    at: dict[str, Any]
    rng: random.Random
    _by_definition: set[tuple[Term, int | None]] = field(default_factory=set)
    """The equations that gave an entry its value. Balls could not show that they are met."""

    def fill(self, names: list[str]) -> bool:
        """Whether every condition that names a sequence is surely met."""
        statement, at, rng = self.statement, self.at, self.rng
        first = statement.first_index
        named = (int(e.parts[0].value) for e in statement.terms if e.op == "entry" or e.is_big)
        last = min(max([*named, *(int(at[e]) for e in statement.wholes), first]) + 2, LONGEST)
        at |= {name: dict.fromkeys(range(first, last + 1), UNKNOWN) for name in names}
        habits = {name: rng.choice([None, rng.choice(ROUND)]) for name in names}
        tightness = rng.choice([0.3, 0.9, 1])
        # A sequence that others determine comes after them.
        sides = [rule.condition.parts for rule in statement.for_every]
        order = sorted(
            names, key=lambda k: sum(e[0].name == k and e[1].has("entry") for e in sides)
        )
        for t, name in product(range(first, last + 1), order):
            if not self._choose(name, t, habits[name], tightness):
                return False
        return all(
            (condition, index) in self._by_definition or holds(condition, where)
            for condition, index, where in self._conditions(range(first, last + 1))
            if all(first <= each <= last for each in _indices(condition, where))
        )

    def _choose(self, name: str, t: int, habit: Value | None, tightness: float) -> bool:
        rng, entries = self.rng, self.at[name]
        near = [*self._conditions(range(max(t - 2, self.statement.first_index), t + 1))]
        firm, loose = list[Value](), list[Value]()
        for condition, index, where in (each for each in near if each[0].op == "compare"):
            for side, other in (condition.parts, condition.parts[::-1]):
                is_it = (
                    side.op == "entry" and side.name == name and _indices(side, where)[:1] == [t]
                )
                if not (is_it and is_finite(bound := value_of(other, where))):
                    continue
                if condition.name == "=":
                    entries[t] = bound if _is_short(bound) else arb(bound)
                    self._by_definition.add((condition, index))
                    return True
                is_huge = not abs(arb(bound)) < 1e100
                short = (
                    bound
                    if _is_short(bound)
                    else fmpq(0)
                    if is_huge
                    else balls.below(arb(bound), 2**60)
                )
                (firm if other.has("entry") else loose).append(short)
        for attempt in range(_TRIES):
            free = rng.choice([1, 1, 1, -1]) * rng.choice(ROUND)
            if firm and attempt < 2 and (attempt or rng.random() < tightness):
                entries[t] = rng.choice(firm)
            elif (firm or loose) and rng.random() < 0.5:
                entries[t] = rng.choice(firm + loose) * rng.choice(ROUND)
            else:
                entries[t] = free if attempt or habit is None else habit
            if all(holds(condition, where) is not False for condition, _, where in near):
                return True
        return False

    def _conditions(self, indices: range) -> Iterator[tuple[Term, int | None, Instance]]:
        for rule, t in product(self.statement.for_every, indices):
            where = {**self.at, rule.counter: fmpq(t)}
            if all(holds(each, where) is not False for each in rule.limits):
                yield rule.condition, t, where
        yield from ((each, None, self.at) for each in self.statement.given if each.has("entry"))


def _indices(term: Term, at: Instance) -> list[int]:
    """Of the entries that it names outside any sum."""
    free = (e.parts[0] for e in term.walk() if e.op == "entry" and e.parts[0].symbols <= {*at})
    return [int(each) for each in (value_of(e, at) for e in free) if isinstance(each, fmpq)]


def _is_short(value: Value) -> bool:
    return isinstance(value, fmpq) and value.height_bits() < _MOST_BITS
