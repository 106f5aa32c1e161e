"""What SymPy may never finish, for an effort that is a count and not a time."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import sympy as sp

from theory.proofs.balls import Expr

_CALLS_FOR_A_LIMIT, _CALLS_TO_FACTOR = 600_000, 80_000


class _Spent(BaseException):
    """Not an `Exception`, which SymPy would catch."""


def limit_of(expression: Expr, x: Expr, at: Expr, side: str = "-") -> Expr | None:
    """A real value, ∞ or −∞. None if SymPy finds none."""
    failures = (NotImplementedError, ValueError, TypeError, RecursionError, sp.PoleError)
    with suppress(_Spent, *failures), _at_most(_CALLS_FOR_A_LIMIT):
        limit = sp.limit(expression, x, at, side)
        is_odd = limit.has(sp.oo, -sp.oo, sp.zoo, sp.nan, sp.I, sp.Limit, sp.AccumBounds)
        return limit if limit in (sp.oo, -sp.oo) or not is_odd else None
    return None


def factors_of(expression: Expr) -> Expr:
    """Where that is too much work, only those that its terms have in common."""
    with suppress(_Spent), _at_most(_CALLS_TO_FACTOR):
        return sp.factor(expression, deep=False)
    return sp.factor_terms(expression)


@contextmanager
def _at_most(calls: int) -> Iterator[None]:
    left, before = iter(range(calls)), sys.gettrace()

    def count(*_: object) -> None:
        if next(left, None) is None:
            raise _Spent

    try:
        sys.settrace(count)
        yield
    finally:
        sys.settrace(before)
