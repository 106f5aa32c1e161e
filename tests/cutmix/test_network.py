import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory.cutmix.network import Activation, Network


@given(z=st.floats(-5, 5), beta=st.floats(0, 1), r=st.floats(0.01, 3))
def test_phi_is_definition_2_piece_by_piece(z, beta, r):
    if z >= r:
        expected = z - (1 - beta) * r / 2, 1
    elif z >= 0:
        expected = (1 - beta) / (2 * r) * z**2 + beta * z, (1 - beta) * z / r + beta
    else:
        expected = beta * z, beta
    assert Activation(beta, r).with_slope(z) == pytest.approx(expected, abs=1e-14)


def test_neurons_are_summed_or_averaged(c1):
    W, X = np.array([[2.0, 3.0, -1.0, -2.0]]), np.ones((3, 1))
    summed = 3 * ((2 - 0.45) + (3 - 0.45) + 0.1 + 0.2)
    assert Network.of(c1.but(neurons=2))(W, X) == pytest.approx(summed)
    assert Network.of(c1.but(neurons=2, pooling="mean"))(W, X) == pytest.approx(summed / 2)
