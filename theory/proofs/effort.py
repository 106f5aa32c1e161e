"""SymPy's limits, for an effort that is a count and not a time."""

import sys

import sympy as sp

from theory.proofs.balls import Expr

_MOST_CALLS = 2_000_000


class _Spent(BaseException):
    """Not an `Exception`, which SymPy would catch."""


def limit_of(expression: Expr, x: Expr, at: Expr, side: str = "-") -> Expr | None:
    """A real value, ∞ or −∞. None if SymPy finds none in so many calls of a function."""
    calls, before = iter(range(_MOST_CALLS)), sys.getprofile()

    def count(*_: object) -> None:
        if next(calls, None) is None:
            raise _Spent

    try:
        sys.setprofile(count)
        limit = sp.limit(expression, x, at, side)
    except (_Spent, NotImplementedError, ValueError, TypeError, RecursionError, sp.PoleError):
        return None
    finally:
        sys.setprofile(before)
    is_odd = limit.has(sp.oo, -sp.oo, sp.zoo, sp.nan, sp.I, sp.Limit, sp.AccumBounds)
    return limit if limit in (sp.oo, -sp.oo) or not is_odd else None
