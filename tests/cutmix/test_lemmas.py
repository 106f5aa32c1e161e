import math
from dataclasses import replace
from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from theory import Inconclusive, seeded
from theory.cutmix.data import draw
from theory.cutmix.lemmas import convexity, e_init
from theory.cutmix.lemmas.minimizer import Equations
from theory.cutmix.lemmas.phases import hitting_time, window


def test_the_counting_clauses_chance_is_that_of_a_full_enumeration(c1):
    setting = c1.but(n=8, rho_C=0.75, rho_R=0.25, rho_E=[])
    chances = np.repeat(np.tile(setting.rho, 2), 3) / 6
    halves = [each for each in product(range(5), repeat=6) if sum(each) == 4]
    cells = np.array(list(product(halves, repeat=2))).reshape(-1, 12)
    met = np.all(
        list(e_init.counting_clauses(setting, cells.reshape(-1, 2, 2, 3)).values()), axis=0
    )
    expected = stats.multinomial.pmf(cells[met], 8, chances).sum()
    assert e_init.chance_of_counting_clauses(setting) == pytest.approx(expected)


def test_a_missed_position_s_chance_in_a_case_done_by_hand():
    # All three samples must be in V_{1,1}, at different positions.
    assert 1 - e_init.chance_of_a_missed_position(Fraction(1), 3, 3) == Fraction(6, 6**3)


@pytest.mark.parametrize(
    ("clause", "changes"),
    [
        ("norms", {"sigma_d": 0.5}),
        ("initial features", {"sigma_0": 1e-5}),
        ("initial noise", {"sigma_0": 1e-5}),
    ],
)
def test_a_clause_fails_on_data_that_breaks_it(c1, clause, changes):
    data = draw(c1.but(n=120, stratified=True, d=1e6), seeded(0))
    assert all(e_init.clauses(data).values())
    assert not e_init.clauses(replace(data, setting=data.setting.but(**changes)))[clause]


def test_two_patches_have_no_root():
    with pytest.raises(Inconclusive, match="no root"):
        Equations(2, 1).root()


@pytest.mark.parametrize(("D", "B"), [(2, 1.5), (50, 20), (50, 0.01)])
def test_the_least_singular_value_is_the_jacobian_s(c1, D, B):
    noise = {"sigma_d": (D / 1e16) ** 0.5, "sigma_b": (B / 1e16) ** 0.5}
    data = draw(c1.but(d=1e16, n=40, alpha=0.8, stratified=True, **noise), seeded(0))

    def least(W):
        return np.linalg.svd(convexity.jacobian(data, W), compute_uv=False)[-1]

    assert least(0 * data.W0) == pytest.approx(
        convexity.least_singular_value(data.setting), rel=1e-5
    )
    assert least(100 * data.W0) >= least(0 * data.W0) * (1 - 1e-9)


def test_hitting_times_are_interpolated_and_may_never_come():
    trace = SimpleNamespace(tau=np.array([0.0, 1.0, 3.0]))
    values = np.array([[0, 0, 0], [4, 1, 0.5], [8, 5, 0.9]])
    assert hitting_time(trace, values, 2).tolist() == [0.5, 1.5, math.inf]


def test_the_hessian_is_the_gradient_s_derivative(c1):
    h = convexity.ConvexLoss(draw(c1.but(n=4, d=100), seeded(0)))
    Z = seeded(1).standard_normal(h.data.layout.size)
    differences = [h.gradient(Z + step) - h.gradient(Z - step) for step in 1e-6 * np.eye(len(Z))]
    np.testing.assert_allclose(h.hessian(Z), np.array(differences) / 2e-6, atol=1e-8)


def test_the_window_opens_when_both_neurons_together_have_memorised_one_pth(c1):
    own, rival = np.array([0, 0.1, 0.2, 0.3, 0.4]), np.array([0, 0.1, 0.3, 0.3, 0.4])
    trace = SimpleNamespace(
        setting=c1.but(beta=0.5),
        method="erm",
        tau=np.arange(5.0),
        rho=np.stack([own, rival], axis=1).reshape(5, 2, 1, 1),
        groups_in=lambda *tiers: [0],
    )
    assert window(trace) == slice(2, None)
