import numpy as np
import pytest

from theory import Inconclusive, seeded
from theory.cutmix.data import draw
from theory.cutmix.engines import flow, limit
from theory.cutmix.engines.gram import Gram
from theory.cutmix.engines.recording import record
from theory.cutmix.lemmas import persistence, phases, runs
from theory.cutmix.lemmas.minimizer import Equations
from theory.cutmix.objectives import kept_patches
from theory.cutmix.paper import PAPER
from theory.cutmix.trace import ALL_NOISE, DOMINANT, OWN
from theory.cutmix.training import train
from theory.scenarios.files import load_scenario

TAU = 20.0


@pytest.fixture(scope="module")
def family():
    return load_scenario().section(PAPER.name).parsed_family()


def sized(separation, d, eta, **changes):
    """Six samples or more of each type, so that each has every pair of positions alike."""
    noise = {"sigma_d": (300 / d) ** 0.5, "sigma_b": (60 / d) ** 0.5, "sigma_0": 0}
    rho = {"rho_C": 0.5, "rho_R": 0.25, "rho_E": 0.25}
    return separation.but(d=d, eta=eta, n=96, r=0.5, **noise, **rho, **changes)


def both(setting, method):
    finite = record(draw(setting, seeded(0)), method, round(TAU / setting.eta))
    return finite, limit.follow(setting, method, TAU)


def gap(setting, method):
    finite, flowed = both(setting, method)
    types = 2 * finite.k[finite.groups.feature] + finite.groups.u
    return max(
        np.abs(finite.gamma[-1] - np.tile(flowed.gamma[-1], 2)).max(),
        np.abs(finite.on_features[-1] - np.tile(flowed.on_features[-1], 2)).max(),
        np.abs(finite.rho[-1] - flowed.rho[-1][..., types]).max(),
        np.abs(finite.on_patches[-1] - flowed.on_patches[-1][..., types]).max(),
    )


def test_gram_converges_to_the_flow_as_d_grows_and_eta_shrinks(separation, method):
    sizes = ((1e4, 0.5), (1e8, 0.1), (1e30, 0.02))
    coarse, finer, finest = (gap(sized(separation, d, eta), method) for d, eta in sizes)
    assert coarse > 3 * finer > 9 * finest
    assert finest < 0.02 / 2  # Euler's method is off by a fraction of its step.


@pytest.mark.parametrize(("method", "slots"), [("erm", DOMINANT), ("cutout", ALL_NOISE)])
def test_the_lemmas_measure_the_same_on_both_engines(separation, method, slots):
    def measurements(trace):
        comparator = persistence.comparators(trace, *phases.UNLEARNED[method], adding=20, to=slots)[
            0
        ]
        kept = kept_patches(trace.setting, method)
        return [
            phases.hitting_time(trace, trace.rho, trace.setting.alpha**2).min(),
            phases.hitting_time(trace, trace.gamma[..., 0], trace.setting.alpha**2).min(),
            phases.hitting_time(trace, trace.rho[:, OWN, DOMINANT], 1 / trace.setting.P)[
                :, trace.groups_in("rare")
            ].max(),
            comparator.squared_distance(),
            comparator.least_alignment(kept),
            trace.gradient_norm,
            *trace.covariance[-1].ravel(),
            trace.model(-1).shares()[2],
        ]

    finite, flowed = both(sized(separation, 1e30, 0.02, P=5, C=2), method)
    assert measurements(finite) == pytest.approx(measurements(flowed), rel=0.02)


def test_the_summed_loss_is_the_sum_over_steps(separation):
    setting = sized(separation, 1e30, 0.02).but(rho_C=[0.0001], rho_R=[0.9999], rho_E=[])
    trace, engine, losses = (
        limit.follow(setting, "erm", TAU),
        Gram(draw(setting, seeded(0)), "erm"),
        [],
    )
    for _ in range(round(TAU / setting.eta)):
        losses.append(engine.loss())
        engine.step()
    first = round(trace.tau[phases.window(trace)][0] / setting.eta)
    (one_class,) = persistence.comparators(trace, "rare", "extreme", adding=1, to=DOMINANT)
    assert 2 * one_class.summed_loss(3) == pytest.approx(
        setting.eta * sum(losses[first:]), rel=0.02
    )


def test_the_jacobian_is_the_velocity_s(separation, method):
    equation = flow.Flow(separation.but(P=5, C=2, r=2, neurons=2), method)
    state, brakes = seeded(0).standard_normal(48), np.linspace(0, 3, 15)
    differences = [
        equation._velocity(state + h, 0.5, brakes) - equation._velocity(state - h, 0.5, brakes)
        for h in 1e-6 * np.eye(48)
    ]
    expected = np.array(differences).T / 2e-6
    np.testing.assert_allclose(equation._jacobian(state, 0.5, brakes), expected, atol=1e-7)


def test_wide_networks_follow_gram_too(separation):
    setting = sized(separation, 1e30, 0.02, neurons=3, pooling="mean")
    finite, flowed = (train(setting, "cutout", engine, 1000, 0) for engine in ("gram", "limit"))
    assert flowed.feature_outputs == pytest.approx(finite.feature_outputs, rel=0.01)


def test_cutmix_ends_at_lemma_31_s_root_at_the_top_rung(c1, family):
    trace = limit.follow(c1.on(family, 1e200), "cutmix", 1e200)
    np.testing.assert_allclose(trace.outputs()[-1], Equations(6, 1).root()[0], atol=1e-6)


def test_gram_confirms_that_a_large_start_drowns_cutmix_s_features(separation):
    """Theorem 5's counterexample rests on σ₀ acting through the test noise alone."""
    setting = sized(separation, 1e12, 0.5).but(sigma_0=0.2)
    finite, flowed = (train(setting, "cutmix", engine, 4000, 0) for engine in ("gram", "limit"))
    assert finite.train_accuracy == 1
    assert finite.test_accuracy["overall"] < 0.7
    assert finite.test_accuracy == pytest.approx(flowed.test_accuracy, abs=0.03)


def test_it_knows_where_it_is_not_valid(c1, family):
    assert any("n/√d" in reason for reason in limit.objections(c1, "erm"))
    large_start = c1.on(family.changing("", {"sigma_0": "d^-0.05"}), 1e60)
    assert limit.objections(large_start, "cutmix") == []
    assert "σ₀ σ_d √d" in limit.objections(large_start, "erm")[0]
    with pytest.raises(Inconclusive, match="n/√d"):
        runs.in_the_limit(c1, "erm", None)


def test_a_solver_failure_is_inconclusive(c1, family, monkeypatch):
    monkeypatch.setattr(flow, "_MOST_EVALUATIONS", 20)
    with pytest.raises(Inconclusive, match="solver failed"):
        limit.follow(c1.on(family, 1e60), "cutout", 1e60)
