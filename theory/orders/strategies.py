"""Draw families from the set that the assumptions allow."""

from fractions import Fraction

from hypothesis import strategies as st

from theory.orders.assumptions import Assumptions
from theory.orders.expression import CONSTANT, Order
from theory.orders.family import Family


@st.composite
def admissible_families(draw: st.DrawFn, assumptions: Assumptions, around: Family) -> Family:
    """Families that meet the assumptions. They shrink toward `around`.

    The allowed set is a thin sliver of all exponents, so filtering would find nothing. Instead a
    point is drawn anywhere near `around`, and moved to the closest family that is allowed.
    """
    target = {
        symbol: around.orders.get(symbol, CONSTANT)
        + Order(Fraction(draw(st.integers(-10, 10)), 100))
        for symbol in assumptions.symbols
    }
    orders = assumptions.nearest(target)
    if orders is None:
        return draw(st.nothing())
    return around.moved_to("drawn by Hypothesis", orders)
