"""The conditions on the variables: what bounds they put on each, and some points that meet them."""

import random
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import sympy as sp
from flint import fmpq

from theory.notation.values import Value
from theory.proofs import balls
from theory.proofs.balls import Expr

Conditions = frozenset[Expr]

_ROUND = [fmpq(*each) for each in ((0, 1), (1, 1), (-1, 1), (1, 2), (2, 1), (-2, 1))]
_TRIES = 8


class Range(NamedTuple):
    low: Expr
    high: Expr

    def inside(self, x: Expr) -> Conditions:
        return frozenset(each for each in (x > self.low, x < self.high) if each is not sp.true)


def ordered(expressions: Iterable[Expr]) -> list[Expr]:
    """A set's order would change from one process to the next."""
    return sorted(expressions, key=sp.default_sort_key)


def symbols_of(*expressions: Expr) -> list[Expr]:
    return ordered(set().union(*(each.free_symbols for each in expressions)))


@lru_cache(maxsize=1024)
def range_of(x: Expr, conditions: Conditions) -> Range:
    """From the conditions that are linear in x. It may be wider than they allow, and never less."""
    lows: list[Expr] = []
    highs: list[Expr] = []
    for condition in ordered(conditions):
        if condition.is_Relational and condition.rel_op in ("<", "<=", ">", ">="):
            gap = condition.gts - condition.lts
            if (
                (slope := gap.coeff(x)).is_Rational
                and slope
                and not (rest := gap - slope * x).has(x)
            ):
                (lows if slope > 0 else highs).append(-rest / slope)
    numbers = ([each for each in ends if each.is_number] for ends in (lows, highs))
    low = max(next(numbers), default=next(iter(lows), -sp.oo))
    return Range(low, min(next(numbers), default=next(iter(highs), sp.oo)))


@lru_cache(maxsize=256)
def samples(symbols: tuple[Expr, ...], conditions: Conditions, count: int) -> list[balls.Point]:
    """Points that surely meet the conditions: round ones, some near the ends, and some far out."""
    rng = random.Random(0)
    points = islice(_points(symbols, conditions, rng), _TRIES * count)
    return [*islice((at for at in points if are_met(conditions, at)), count)]


def are_met(conditions: Conditions, at: balls.Point) -> bool:
    return all(balls.is_met(each, at) for each in conditions)


def _points(
    symbols: tuple[Expr, ...], conditions: Conditions, rng: random.Random
) -> Iterator[balls.Point]:
    while True:
        at: dict[Expr, fmpq] = {}
        for x in symbols:
            ends = (each for each in range_of(x, conditions) if each.is_finite is not False)
            known = {
                end: _fraction(balls.compiled(end)(at)) for end in ends if end.free_symbols <= {*at}
            }
            low, high = map(known.get, range_of(x, conditions))
            at[x] = _value(low, high, [*_ROUND, *at.values()], rng)
        yield at


def _value(low: fmpq | None, high: fmpq | None, marks: list[fmpq], rng: random.Random) -> fmpq:
    power = rng.choice([-12, -9, -6, -3, -2, -1, -1, -1, 0, 0, 0, 1, 2, 5, 10])
    away = fmpq(rng.randint(1, 30), 4) * fmpq(10) ** power
    if low is not None and high is not None and rng.random() < 0.4:
        return low + (high - low) * fmpq(rng.randint(1, 31), 32)
    marks = [
        each for each in marks if (low is None or each > low) and (high is None or each < high)
    ]
    mark = rng.choice([*marks, *(each for each in (low, high) * 2 if each is not None)])
    sign = 1 if mark == low else -1 if mark == high else rng.choice([1, -1])
    return mark + sign * away * int(rng.random() < 0.8)


def _fraction(value: Value) -> fmpq | None:
    if isinstance(value, fmpq):
        return value
    return balls.below(value, 2**64) if abs(value) < 1e100 else None
