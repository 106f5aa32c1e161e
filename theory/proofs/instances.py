"""Things for a statement to be tried on: numbers, vectors, sequences and functions of a class."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flint import arb, fmpq

from theory.notation.statements import Statement
from theory.notation.values import FUNCTIONS, Instance, Value, holds, value_of
from theory.proofs.sequences import LONGEST, ROUND, Filler

_WHOLES = (0, 1, 1, 2, 2, 3, 4, 5, 6, 8, 12, 30)
_LONG = (100, 300, 1000)


@dataclass(frozen=True)
class Huber:
    """The sum over the coordinates of a u²/2, with u = x − centre, straight past a slope `cap`."""

    curvatures: tuple[Value, ...]
    centre: tuple[Value, ...]
    cap: Value | None

    def gradient(self, x: Sequence[Value]) -> tuple[Value, ...]:
        slopes = (a * (u - c) for a, u, c in zip(self.curvatures, x, self.centre, strict=True))
        if self.cap is None:
            return (*slopes,)
        return (*(FUNCTIONS["max"](-self.cap, FUNCTIONS["min"](e, self.cap)) for e in slopes),)

    def value(self, x: Sequence[Value]) -> Value:
        parts = zip(self.curvatures, self.gradient(x), x, self.centre, strict=True)
        return sum((g * (u - c) - g * g / (2 * a) for a, g, u, c in parts if a != 0), fmpq(0))

    def __str__(self) -> str:
        cap = f", straight past a slope of {self.cap}" * (self.cap is not None)
        values = f"a = {spelled(self.curvatures)} and u = x - {spelled(self.centre)}"
        return f"the sum over coordinates of a u^2/2{cap}, with {values}"


def completed(statement: Statement, numbers: Instance, rng: random.Random) -> Instance | None:
    """These numbers, with whatever else it names. None unless they surely meet what is given."""
    terms, at = [*statement.terms], dict(numbers)
    sequences = sorted({each.name for each in terms if each.op == "entry"})
    sizes = (*_WHOLES, *_LONG * (not sequences and rng.random() < 0.1))
    for name in sorted(statement.wholes):
        is_kept = isinstance(at.get(name), fmpq) and abs(at[name]) < LONGEST and rng.random() < 0.3
        at[name] = fmpq(
            at[name].ceil() if is_kept else rng.choice(sizes) * rng.choice([1] * 7 + [-1])
        )
    dimension, scale = (
        rng.choice([1, 1, 2, 2, 3]),
        rng.choice([fmpq(1), fmpq(1), fmpq(1, 4), fmpq(1, 20), fmpq(10)]),
    )
    vectors = sorted({each.name for each in terms if each.op == "symbol" and each.is_vector})
    for k, name in enumerate(vectors):
        fresh = [scale * rng.choice([1, -1]) * rng.choice(ROUND) for _ in range(dimension)]
        times = rng.choice([1, -1]) * rng.choice([*ROUND, *numbers.values()])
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
    if None in at.values() or not all(holds(e, at) for e in statement.given if not e.has("entry")):
        return None
    return at if not sequences or Filler(statement, at, rng).fill(sequences) else None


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
        rng.choice([None, None, rng.choice(ROUND[1:])]) if low <= 0 else None,
    )


def spelled(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(spelled, value))})"
    if isinstance(value, dict):
        return f"({', '.join(map(spelled, [*value.values()][:LONGEST]))}, …)"
    is_long = isinstance(value, arb) or (isinstance(value, fmpq) and value.height_bits() > 400)
    return arb(value).str(12, radius=False) if is_long else str(value)
