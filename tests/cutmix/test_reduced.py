"""The reduced engine, against gradient descent and against the limit engine."""

import numpy as np
import pytest
from scipy.integrate import odeint, quad
from scipy.special import ndtr

from theory import Inconclusive, seeded
from theory.cutmix.data import draw
from theory.cutmix.engines import bookkeeping, limit, output_flow, reduced, starts
from theory.cutmix.engines.recording import record
from theory.cutmix.lemmas.minimizer import Equations
from theory.cutmix.trace import OWN, RIVAL
from theory.judging.sizes import PAST_FLOATS
from theory.scenarios.files import read_scenario

FAMILY = read_scenario("default").section("cutmix").parsed_family()
past_floats = pytest.mark.skipif(not PAST_FLOATS, reason="a long double is a double here")


def follow(setting, method, end):
    return bookkeeping.follow(setting, method, end, lambda solve, *scales: solve(*scales))


def noise_of(D, B, d):
    return {"d": d, "sigma_d": (D / d) ** 0.5, "sigma_b": (B / d) ** 0.5}


@pytest.mark.parametrize("method", ["erm", "cutout"])
@pytest.mark.parametrize(("beta", "within"), [("1", 0.003), ("1/2", 0.02)])
def test_its_outputs_are_the_limit_engine_s(c1, method, beta, within):
    setting = c1.on(FAMILY.changing("", {"beta": beta, "r": "d^-0.1"}), 1e120).but(sigma_0=0)
    ours, theirs = follow(setting, method, 1e120), limit.follow(setting, method, 1e120)
    assert ours.outputs()[-1] == pytest.approx(theirs.outputs()[-1], rel=within, abs=1e-3)
    assert ours.gamma[-1, :, 1:] == pytest.approx(theirs.gamma[-1, :, 1:], rel=within)
    # The rival's slide along the kink is taken to last from beginning to end.
    coarse = within if beta == "1" else 0.4
    assert ours.gamma[-1, :, 0] == pytest.approx(theirs.gamma[-1, :, 0], rel=coarse)
    assert ours.rho[-1] == pytest.approx(theirs.rho[-1], rel=coarse, abs=1e-3)


@pytest.mark.parametrize("method", ["erm", "cutout"])
def test_a_stiff_setting_against_gram(separation, method):
    """nα²/D is 50, and the feature noise is large enough to be felt in every margin."""
    tiers = {"rho_C": 0.75, "rho_R": 0.25, "rho_E": 0, "n": 96, "P": 3, "C": 1}
    setting = separation.but(**noise_of(0.48, 0.005, 1e30), **tiers, alpha=0.5, beta=1, sigma_0=0)
    finite = record(draw(setting.but(eta=0.25), seeded(0)), method, 8000)
    flowed = follow(setting, method, 2000)
    types = 2 * finite.k[finite.groups.feature] + finite.groups.u
    assert flowed.outputs()[-1][:, types] == pytest.approx(finite.outputs()[-1], abs=0.02)
    assert np.tile(flowed.gamma[-1], 2) == pytest.approx(finite.gamma[-1], rel=0.02)


@pytest.mark.parametrize(
    ("method", "S", "D", "beta"),
    [("erm", 2, 20, 1), ("erm", 100, 20, 1), ("erm", 100, 5, 0.5), ("cutout", 30, 80, 1)],
)
def test_a_large_start_against_gram(c1, monkeypatch, method, S, D, beta):
    """This tests the equations. The coarse quadrature's error is in test_flow_errors.py."""
    monkeypatch.setattr(starts, "_POINTS", 12)
    tiers = {"rho_C": 0.8, "rho_R": 0.2, "rho_E": 0, "n": 300, "stratified": True, "alpha": 0.01}
    setting = c1.but(**noise_of(D, D / 25, 1e12), **tiers, sigma_0=S / D**0.5, beta=beta, eta=4)

    def summary(run):
        by_tier = run.model(-1).feature_outputs()
        return by_tier["common"], by_tier["rare"], (run.rho[-1, OWN] + run.rho[-1, RIVAL]).max()

    runs = np.array([summary(record(draw(setting, seeded(i)), method, 600)) for i in range(6)])
    flowed = np.array(summary(follow(setting, method, 2400)), float)
    assert flowed[:2] == pytest.approx(runs.mean(axis=0)[:2], rel=0.2)
    # One quantile stands for the extreme sample, which differs from draw to draw.
    assert flowed[2] == pytest.approx(runs.mean(axis=0)[2], rel=0.3)


@past_floats
@pytest.mark.parametrize("d", [1e200, *PAST_FLOATS[-1:]])
def test_the_coarse_quadrature_has_the_orders_of_the_hinge_s_integral(c1, d):
    """A feature ends at ∫ Q/(Q + 2D/(ρn)) du deviations of the start, for the Gaussian tail Q."""
    setting = c1.on(FAMILY.changing("", {"sigma_0": "d^-0.1", "beta": "1"}), d)
    features = follow(setting, "erm", d).model(-1).shares()[0] / (starts.spread(1) * setting.S)
    handicap = 2 * setting.D / (np.array(setting.rho) * setting.n)
    exact = [(-2 * np.log(handicap[0])) ** 0.5, quad(ndtr, -np.inf, 0)[0] / handicap[1]]
    excess = features[:2] / exact
    assert all(excess > 1 / 2)
    assert all(excess < 2)


@past_floats
def test_past_the_floats_cutout_s_margins_are_the_logarithm_of_the_time(c1):
    """nα²/D is 1e40 here. The least margin is that of the slowest patch, a background one."""
    setting = c1.on(FAMILY, d := PAST_FLOATS[-1])
    run = follow(setting, "cutout", d)
    least = (run.kept(setting.P - setting.C)[0] @ run.outputs()[-1]).min()
    assert least == pytest.approx(np.log(setting.B / setting.n * d), abs=5)
    assert 0 < run.gamma[-1, OWN, 2] < 1e-150


@pytest.mark.parametrize("d", [1e200, *PAST_FLOATS[-1:]])
def test_cutmix_ends_at_lemma_31_s_root(c1, d):
    run = follow(c1.on(FAMILY, d), "cutmix", d)
    assert run.outputs()[-1] == pytest.approx(Equations(6, 1).root()[0], rel=1e-6)


def test_cutmix_without_the_time_for_its_slowest_patch_is_not_at_the_root(c1):
    run = follow(c1.on(FAMILY, 1e200), "cutmix", 1e35)
    assert run.outputs()[-1].min() < 1e-3 < run.gradient_norm


def fields_of(system):
    def filled(state, s):
        output_flow.fill(system, field := np.empty((1 + len(state), len(state))), state, s)
        return field

    return lambda *at: filled(*at)[0], lambda *at: filled(*at)[1:]


@pytest.mark.parametrize("method", ["erm", "cutout"])
@pytest.mark.parametrize("sigma_0", ["d^(-1)", "1"])
def test_the_compiled_steps_go_where_lsoda_goes(c1, method, sigma_0):
    setting = c1.on(FAMILY.changing("", {"sigma_0": sigma_0}), 1e200)
    scales = reduced.Scales.of(setting, method, setting.d)
    assert bool(scales.n) == (sigma_0 == "1")
    ours = reduced.solve(scales)
    velocity, jacobian = fields_of(reduced._system(scales, *reduced._nodes(scales)))
    options = {"rtol": 1e-11, "atol": 1e-9, "tcrit": ours.s, "mxstep": 10**5}
    theirs = odeint(velocity, ours.states[0], ours.s, Dfun=jacobian, **options)
    w = slice(2, output_flow.LOCAL * len(ours.feature), output_flow.LOCAL)
    errors = np.abs(ours.states - theirs)
    errors[:, w] /= 1 + np.abs(theirs[:, w])  # The others are logarithms.
    assert errors.max() < 1e-3


def test_a_flow_that_takes_too_many_steps_is_given_up(c1, monkeypatch):
    monkeypatch.setattr(reduced, "_MOST_STEPS", 20)
    with pytest.raises(Inconclusive, match="solver failed"):
        follow(c1.on(FAMILY, 1e200), "erm", 1e200)


def test_the_jacobian_is_the_velocity_s(c1):
    scales = reduced.Scales.of(c1.but(P=5, C=2, alpha=0.3, sigma_0=0.1), "cutout", 1e3)
    system = reduced._system(scales, *reduced._nodes(scales))
    state = seeded(0).standard_normal(system.nodes["entries"].max() + 1) / 2
    velocity, jacobian = fields_of(system)
    differences = [
        velocity(state + h, 1.0) - velocity(state - h, 1.0) for h in 1e-6 * np.eye(len(state))
    ]
    np.testing.assert_allclose(jacobian(state, 1.0), np.array(differences).T / 2e-6, atol=1e-6)
