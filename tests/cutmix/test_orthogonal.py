"""The orthogonal engine, against gram on the same draws."""

import numpy as np
import pytest

from theory import InputError, seeded
from theory.cutmix.data import draw
from theory.cutmix.engines.fused import Fused
from theory.cutmix.engines.orthogonal import descent_apart, draw_apart, signals
from theory.cutmix.engines.recording import Recording
from theory.cutmix.trace import OWN, RIVAL
from theory.cutmix.training import train
from theory.simulate import Apart, backend_named, strides


def at(setting, d, **changes):
    shrink = (setting.d / d) ** 0.5
    return setting.but(
        d=d, sigma_d=setting.sigma_d * shrink, sigma_b=setting.sigma_b * shrink, **changes
    )


def apart_from(data):
    """The same norms and first inner products, without the overlaps."""
    s, features = data.setting, 2 * data.setting.K
    norms = np.sum(data.xi**2, axis=1)
    along = data.xi @ data.W0[features:] / np.sqrt(norms)[:, None]
    W0 = np.vstack([data.W0[:features], along, np.zeros((2 * s.neurons,) * 2)])
    return Apart(*signals(s, data.layout), np.vstack([np.zeros(s.n), norms.reshape(-1, s.n)]), W0)


def margins(engine, steps, growth=0):
    for stride in strides(0, steps, growth):
        engine.step(stride)
    return np.sort(engine.outputs(), axis=0)


def test_its_error_from_the_overlaps_falls_like_the_root_of_d(separation, method):
    errors = []
    for d in (1e6, 1e10, 1e14):
        data = draw(setting := at(separation, d, n=40, P=4, neurons=2, sigma_0=0.05), seeded(0))
        ours = descent_apart(setting, method, data.layout, apart_from(data))
        errors.append(np.abs(margins(ours, 200) - margins(Fused(data, method), 200)).max())
    assert errors[0] < 1
    assert np.divide(errors[:-1], errors[1:]) == pytest.approx(100, rel=0.5)


@pytest.mark.parametrize("method", ["erm", "cutout"])
def test_its_error_from_growing_steps_falls_with_their_growth(separation, method):
    data = draw(setting := at(separation, 1e24, n=40, eta=0.05), seeded(0))
    exact = margins(Fused(data, method), 20_000)
    errors = [
        np.abs(
            margins(descent_apart(setting, method, data.layout, apart_from(data)), 20_000, growth)
            - exact
        ).max()
        for growth in (1 / 30, 1 / 100, 1 / 300)
    ]
    assert errors[0] > 2 * errors[1] > 4 * errors[2]
    assert errors[1] < 0.02


@pytest.mark.parametrize("name", ["torch", "array-api-strict"])
def test_every_backend_takes_the_compiled_step(small, method, name):
    pytest.importorskip(name.replace("-", "_"))
    setting = small.but(d=200, neurons=2)
    engines = (
        descent_apart(setting, method, *draw_apart(setting, seeded(0)), backend_named(each))
        for each in ("numpy", name)
    )
    np.testing.assert_allclose(*(margins(each, 30) for each in engines), atol=1e-11)


def test_its_coefficients_are_those_of_lemma_10(small):
    """With β = 1 both neurons book the same pull, and a feature the sum of its samples'."""
    setting = small.but(d=1e9, beta=1, sigma_d=1e-4, sigma_b=5e-5)
    run = Recording.of(setting, "erm", seeded(0), [0, 150], growth=0).trace()
    pulls = run.rho[-1, OWN, 0] / run.groups.norms[0]
    assert run.rho[-1, OWN] == pytest.approx(run.rho[-1, RIVAL])
    assert run.gamma[-1, OWN] == pytest.approx(
        np.bincount(run.groups.feature, pulls, 2 * setting.K)
    )


def test_it_reaches_many_features_and_late_times(separation):
    setting = separation.but(n=2000, rho_C=0.5, rho_R=[0.001] * 500, rho_E=0, alpha=0.1)
    outcome = train(setting, "erm", "orthogonal", 1e12, 0)
    assert outcome.train_accuracy == outcome.test_accuracy["common"] == 1
    assert outcome.test_accuracy["rare"] == pytest.approx(0.5, abs=0.02)


def test_it_needs_a_dimension_for_each_patch(c1):
    with pytest.raises(InputError, match="no room"):
        train(c1.but(n=2000), "erm", "orthogonal", 1, 0)
