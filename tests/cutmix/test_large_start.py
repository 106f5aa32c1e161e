"""The formula for a large start, against gradient descent."""

import numpy as np
import pytest

from theory import Family, load_parameters
from theory.cutmix.engines import large_start
from theory.cutmix.paper import PAPER
from theory.cutmix.training import train
from theory.scenarios.files import read_scenario

S, DIMENSION = 200, 1e12


@pytest.mark.parametrize(
    ("method", "D", "beta"), [("erm", 20, 1), ("erm", 5, 0.5), ("cutout", 80, 0.5)]
)
def test_it_agrees_with_gram(method, D, beta):
    sigma_d = (D / DIMENSION) ** 0.5
    noise = {"sigma_d": sigma_d, "sigma_b": sigma_d / 100, "sigma_0": S / D**0.5, "alpha": 0}
    tiers = {"rho_C": 0.8, "rho_R": 0.2, "rho_E": 0, "stratified": True}
    setting = load_parameters(PAPER).but(**noise, **tiers, d=DIMENSION, n=400, beta=beta, eta=20)
    runs = [train(setting, method, "gram", 600, seed).test_accuracy for seed in range(12)]
    for k, tier in enumerate(["common", "rare"]):
        errors = 1 - np.array([each[tier] for each in runs])
        within = 4 * errors.std(ddof=1) / len(runs) ** 0.5
        assert large_start.error(setting, method, k) == pytest.approx(errors.mean(), abs=within)
        assert within < errors.mean() / 2


def test_where_it_is_valid():
    own = read_scenario("default").section("cutmix").parsed_family()
    large = Family({**own.formulas, "sigma_0": "d^-0.1"})
    small, large = (load_parameters(PAPER).on(family, 1e200) for family in (own, large))
    assert large_start.objections(large, "erm", 0) == []
    assert large_start.objections(large, "cutout", 1) == []
    assert "n α²/D" in large_start.objections(large, "cutout", 0)[0]
    assert "σ₀ σ_d √d" in large_start.objections(small, "erm", 0)[0]
    assert large_start.objections(large, "cutmix", 0)
