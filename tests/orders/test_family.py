from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory.orders.expression import Order
from theory.orders.family import Family

POWERS = st.fractions(-3, 3, max_denominator=999)


@given(order=st.builds(Order, POWERS, POWERS, POWERS), tenths=st.integers(1, 99))
def test_a_moved_family_means_what_its_formulas_say(order, tenths):
    own = Family({"a": "3 d", "b": "1/2", "c": "a b"})
    moved = own.moved_to("", {"a": order}).scaled(dict.fromkeys("abc", Fraction(tenths, 10)))
    read = Family(moved.formulas)
    assert (moved.orders, moved.formulas["c"]) == (read.orders, "a b")
    assert moved.log10s_at(50) == pytest.approx(read.log10s_at(50), abs=1e-12)
