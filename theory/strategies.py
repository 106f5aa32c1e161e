"""Hypothesis strategies that checks of many papers need."""

import math

from hypothesis import strategies as st

from theory.orders.family import Family
from theory.orders.syntax.grammar import parse_relation as _parse_relation

__all__ = ["families", "magnitudes", "reals", "seeds", "sizes"]


def reals(low: float = -1e100, high: float = 1e100) -> st.SearchStrategy[float]:
    """Finite floats. The default range keeps squares and cubes finite too."""
    return st.floats(low, high, allow_subnormal=False)


def magnitudes(low: float, high: float) -> st.SearchStrategy[float]:
    """Positive floats of three digits, spread over the powers of ten. They shrink toward `low`."""
    return st.floats(0, 1).map(
        lambda share: min(max(float(f"{low * (high / low) ** share:.3g}"), low), high)
    )


def sizes(low: int, high: float) -> st.SearchStrategy[int]:
    """Whole numbers, spread over the powers of ten. They shrink toward `low`."""
    return magnitudes(low, high).map(math.floor)


def seeds() -> st.SearchStrategy[int]:
    """Keys for `evidence.rng`. Draw these, not arrays: Hypothesis's arrays follow no law."""
    return st.integers(0, 2**32 - 1)


def families(*assumptions: str, around: Family | None = None) -> st.SearchStrategy[Family]:
    """Families that meet the order relations. They shrink toward `around`."""
    from theory.orders.assumptions import Assumptions
    from theory.orders.strategies import admissible_families

    relations = {text: _parse_relation(text) for text in assumptions}
    return admissible_families(Assumptions(relations), around or Family({}))
