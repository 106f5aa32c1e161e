"""What the checks read off a run, against the network itself."""

from itertools import combinations

import numpy as np
import pytest

from theory import Family, Inconclusive, seeded
from theory.cutmix.data import draw
from theory.cutmix.engines.gram import Gram
from theory.cutmix.engines.recording import record
from theory.cutmix.lemmas import approximation, outcomes, runs
from theory.cutmix.network import Network
from theory.scenarios.files import load_scenario
from theory.store.work import Store

STEPS = 30
FAMILY: Family = load_scenario().section("cutmix").parsed_family()


@pytest.fixture(scope="module")
def trained(small):
    data = draw(small, seeded(0), explicit=True)
    engine = Gram(data, "cutout")
    for _ in range(STEPS):
        engine.step()
    return record(data, "cutout", STEPS), data, engine.weights()


@pytest.mark.parametrize("kept", [3, 5])
def test_the_closest_fit_is_the_least_margin_of_any_cut_input(trained, kept):
    trace, data, W = trained
    network, subsets = Network.of(data.setting), combinations(range(5), kept)
    least = min((data.layout.y * network(W, data.X[:, each])).min() for each in subsets)
    feature_noise, rest = outcomes.closest_fit(trace, outcomes.AT_THE_END, kept)
    assert rest - feature_noise == pytest.approx(least)
    assert feature_noise > 0


def test_the_times_with_small_coefficients_come_first(trained):
    trace = trained[0]
    level = max(trace.gamma[5].max(), trace.rho[5].max())
    early = approximation.while_coefficients_are_below(trace, level)
    np.testing.assert_array_equal(early.tau, trace.tau[:6])
    np.testing.assert_array_equal(early.on_noise, trace.on_noise[:6])


def test_cross_talk_s_noise_is_as_fast_as_its_feature():
    setting = approximation.with_cross_talk(64, 1e12)
    assert (setting.D, setting.B) == pytest.approx((64, 16))
    assert (setting.alpha, setting.r, setting.sigma_0) == (1e-12, 1e-12, 0)


@pytest.mark.parametrize(
    ("within", "past"),
    [
        ({"n": 1000}, {"n": 1001}),
        ({"n": 6, "P": 8}, {"n": 6, "P": 9}),
        ({"n": 6, "beta": 1e-9}, {"n": 6, "beta": 0}),
        ({"n": 6, "alpha": 1e-9}, {"n": 6, "alpha": 0}),
    ],
)
def test_which_settings_are_run_beside_a_claim(c1, within, past):
    assert len(runs.by_descent(c1.but(**within), "erm", 0, steps=1).tau) == 2
    with pytest.raises(Inconclusive):
        runs.by_descent(c1.but(**past), "erm", 0, steps=1)


@pytest.mark.parametrize(("d", "tau"), [(100, 100), (10**4, 2000 / 4)])
def test_a_finite_run_ends_at_time_d_if_that_is_cheap(c1, d, tau):
    assert runs.by_descent(c1.but(n=6, d=d, eta=1 / 4), "erm", 0).eta_T_star == tau


def test_cutmix_is_not_followed_past_200_patches(c1):
    setting = runs.setting_on(c1, FAMILY.changing("", {"P": "201"}), 1e100)
    with pytest.raises(Inconclusive, match="too many"):
        runs.in_the_limit(setting, "cutmix", Store().call)


@pytest.mark.parametrize("d", [1e30, 1e100])
def test_no_claim_can_spoil_a_run_for_the_next(c1, d):
    run = runs.in_the_limit(runs.setting_on(c1, FAMILY, d), "erm", Store().call)
    for each in (run.rho, run.tau, run.groups.count):
        with pytest.raises(ValueError, match="read-only"):
            each *= 2
