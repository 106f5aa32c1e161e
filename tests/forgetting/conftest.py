import pytest

from theory import load_parameters, seeded
from theory.forgetting.paper import PAPER


@pytest.fixture
def setting():
    """Small, with σ ≠ 1 and k ≠ 1 so that a lost factor shows."""
    return load_parameters(PAPER).but(n=8, d=40, k=4, mu=0.75, sigma=0.5)


@pytest.fixture
def rng(request):
    return seeded(request.node.name)
