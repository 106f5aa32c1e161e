import math

import pytest

from theory import Inconclusive
from theory.simulate.flows import integrate


def square(end, effort):
    """y' = y² from 1, which is 1/(1 - t)."""
    field, jacobian = (lambda y, t: y**2), (lambda y, t: [2 * y])
    return integrate(field, jacobian, [1.0], [0, end], rtol=1e-9, atol=1e-9, effort=effort)


def test_a_flow_with_a_closed_form():
    assert math.isclose(square(0.5, 1000)[-1, 0], 2, rel_tol=1e-6)


@pytest.mark.parametrize(("end", "effort"), [(2, 10**5), (0.5, 5)], ids=["blow-up", "effort"])
def test_a_failure_is_inconclusive(end, effort):
    with pytest.raises(Inconclusive, match="could not be integrated"):
        square(end, effort)
