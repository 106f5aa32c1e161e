import pytest

from theory import load_parameters
from theory.cutmix.paper import METHODS, PAPER


@pytest.fixture(scope="session")
def c1():
    return load_parameters(PAPER)


@pytest.fixture(scope="session")
def separation():
    return load_parameters(PAPER, "separation")


@pytest.fixture(scope="session")
def small(c1):
    """Every term matters here: the feature noise, the ramp, the overlaps and the start."""
    return c1.but(d=60, n=12, P=5, C=2, alpha=0.4, r=0.5, eta=0.3, sigma_0=0.3, rho_R=[0.1, 0.05])


@pytest.fixture(params=METHODS)
def method(request):
    return request.param
