"""Things for a statement to be tried on: numbers, vectors, sequences and functions of a class."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from flint import arb, fmpq

from theory.notation.statements import Statement
from theory.notation.terms import Term
from theory.notation.values import UNKNOWN, Instance, Value, holds, is_finite, value_of
from theory.proofs import balls

_WHOLES = (0, 1, 1, 2, 2, 3, 4, 5, 6, 8, 12, 30)
_LONG = (100, 300, 1000)
_ENTRIES = [
    fmpq(a, b)
    for a, b in (
        (0, 1),
        (1, 1),
        (1, 1),
        (2, 1),
        (1, 2),
        (3, 1),
        (1, 10),
        (10, 1),
        (9, 10),
        (1, 100),
    )
]
_TRIES, _LONGEST = 12, 60


@dataclass(frozen=True)
class Huber:
    """The sum over the coordinates of a u²/2, with u = x − centre, and straight past a slope `cap`."""

    curvatures: tuple[Value, ...]
    centre: tuple[Value, ...]
    cap: Value | None

    def gradient(self, x: Sequence[Value]) -> tuple[Value, ...]:
        slopes = (a * (u - c) for a, u, c in zip(self.curvatures, x, self.centre, strict=True))
        return (*(each if self.cap is None else self._capped(each) for each in slopes),)

    def value(self, x: Sequence[Value]) -> Value:
        parts = zip(self.curvatures, self.gradient(x), x, self.centre, strict=True)
        return sum((g * (u - c) - g * g / (2 * a) for a, g, u, c in parts if a != 0), fmpq(0))

    def _capped(self, slope: Value) -> Value:
        return (
            slope
            if abs(slope) <= self.cap
            else self.cap
            if slope > self.cap
            else -self.cap
            if slope < -self.cap
            else UNKNOWN
        )

    def __str__(self) -> str:
        shape = "a u^2/2" + f", straight past a slope of {self.cap}" * (self.cap is not None)
        return f"the sum over coordinates of {shape}, with a = {spelled(self.curvatures)} and u = x - {spelled(self.centre)}"


def completed(statement: Statement, numbers: Instance, rng: random.Random) -> Instance | None:
    """These numbers, with whatever else it names. None unless they surely meet what is given."""
    terms, at = [*statement.terms], dict(numbers)
    sequences = sorted({each.name for each in terms if each.op == "entry"})
    sizes = (*_WHOLES, *_LONG * (not sequences and rng.random() < 0.1))
    for name in sorted(statement.wholes):
        is_kept = isinstance(at.get(name), fmpq) and abs(at[name]) < _LONGEST and rng.random() < 0.3
        at[name] = fmpq(
            at[name].ceil() if is_kept else rng.choice(sizes) * rng.choice([1] * 7 + [-1])
        )
    dimension, scale = (
        rng.choice([1, 1, 2, 2, 3]),
        rng.choice([fmpq(1), fmpq(1), fmpq(1, 4), fmpq(1, 20), fmpq(10)]),
    )
    vectors = sorted({each.name for each in terms if each.op == "symbol" and each.is_vector})
    for k, name in enumerate(vectors):
        fresh = [scale * rng.choice([1, -1]) * rng.choice(_ENTRIES) for _ in range(dimension)]
        times = rng.choice([1, -1]) * rng.choice([*_ENTRIES, *numbers.values()])
        at[name] = (
            (*(times * e for e in at[rng.choice(vectors[:k])]),)
            if k and rng.random() < 0.25
            else (*fresh,)
        )
    for name, kind in statement.classes.items():
        centres = [*(at[each] for each in vectors), (fmpq(0),) * dimension]
        at[name] = _function(
            {k: value_of(e, at) for k, e in kind.items()}, rng.choice(centres), rng
        )
    is_met = None not in at.values() and (not sequences or _fill(statement, sequences, at, rng))
    return at if is_met and all(holds(each, at) for each in statement.given) else None


def _function(
    constants: Mapping[str, Value], centre: tuple[Value, ...], rng: random.Random
) -> Huber | None:
    mu, L, G = map(constants.get, ("strongly convex", "smooth", "lipschitz"))
    high = L if L is not None else abs(mu or 0) + rng.choice([fmpq(1), fmpq(1000)])
    low = mu if mu is not None else -high
    if (
        not low <= high
        or (G is not None and (low > 0 or not G >= 0))
        or (L is not None and not -L <= low)
    ):
        return None
    curvatures = [
        rng.choice([low, high, high, low + (high - low) * fmpq(rng.randint(1, 15), 16)])
        for _ in centre
    ]
    if G is not None:  # Only one coordinate has a slope, so the gradient's length is that slope.
        return Huber((curvatures[0], *[fmpq(0)] * (len(centre) - 1)), centre, G)
    return Huber(
        (*curvatures,),
        centre,
        rng.choice([None, None, rng.choice(_ENTRIES[1:])]) if low <= 0 else None,
    )


def _fill(statement: Statement, names: list[str], at: dict[str, Any], rng: random.Random) -> bool:
    """Choose the entries in turn, each at a bound that the conditions give it or at a round value."""
    first, rules = statement.first_index, [rule for _, rule in statement.for_every]
    numbers = (
        int(each.parts[0].value) for each in statement.terms if each.op == "entry" or each.is_big
    )
    last = min(max([*numbers, *(int(at[each]) for each in statement.wholes), first]) + 2, _LONGEST)
    at |= {name: dict.fromkeys(range(first, last + 1), UNKNOWN) for name in names}
    habit = {name: rng.choice([None, rng.choice(_ENTRIES)]) for name in names}
    tightness = rng.choice([0.3, 0.9, 1])
    # A sequence that others determine comes after them.
    order = sorted(
        names,
        key=lambda name: sum(e.parts[0].name == name and e.parts[1].has("entry") for e in rules),
    )
    for t, name in product(range(first, last + 1), order):
        near = [
            (rule, {**at, index: fmpq(t - back)})
            for index, rule in statement.for_every
            for back in (0, 1, 2)
            if t - back >= first
        ]
        near += [(each, at) for each in statement.given if each.has("entry")]
        sides = [
            (rule, b, where)
            for rule, where in near
            if rule.op == "compare"
            for a, b in (rule.parts, rule.parts[::-1])
            if _is_entry(a, name, t, where)
        ]
        ends = [
            (rule.name == "=" or b.has("entry"), value_of(b, where)) for rule, b, where in sides
        ]
        firm, loose = (
            [_short(e) for is_firm, e in ends if is_finite(e) and is_firm == kind]
            for kind in (True, False)
        )
        for attempt in range(_TRIES):
            free = rng.choice([1, 1, 1, -1]) * rng.choice(_ENTRIES)
            if firm and attempt < 2 and (attempt or rng.random() < tightness):
                at[name][t] = rng.choice(firm)
            elif (firm or loose) and rng.random() < 0.5:
                at[name][t] = rng.choice(firm + loose) * rng.choice(_ENTRIES)
            else:
                at[name][t] = free if attempt or habit[name] is None else habit[name]
            if all(holds(rule, where) is not False for rule, where in near):
                break
        else:
            return False
    checks = (
        (rule, {**at, index: fmpq(t)})
        for index, rule in statement.for_every
        for t in range(
            first + any(e.value < 0 for e in _shifts(rule)),
            last + 1 - int(max([1, *(e.value for e in _shifts(rule))])),
        )
    )
    return all(holds(rule, where) for rule, where in checks)


def _shifts(rule: Term) -> Iterator[Term]:
    return (part for each in rule.walk() if each.op == "entry" for part in each.parts[0].parts)


def _is_entry(term: Term, name: str, t: int, at: Instance) -> bool:
    return term.op == "entry" and term.name == name and value_of(term.parts[0], at) == t


def _short(value: Value) -> Value:
    """A recursion doubles the digits of a fraction at each step, so a long one is cut."""
    return (
        value
        if isinstance(value, fmpq) and value.height_bits() < 20_000
        else balls.below(arb(value), 2**60)
        if abs(value) < 1e100
        else fmpq(0)
    )


def spelled(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(spelled, value))})"
    if isinstance(value, dict):
        return f"({', '.join(map(spelled, [*value.values()][:_LONGEST]))}, …)"
    is_long = isinstance(value, arb) or (isinstance(value, fmpq) and value.height_bits() > 400)
    return arb(value).str(12, radius=False) if is_long else str(value)
