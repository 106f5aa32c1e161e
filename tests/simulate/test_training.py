import numpy as np
import pytest

from theory import Inconclusive, InputError, simulate

SETTING = {"n": 12, "d": 1e9, "width": 3, "eta": 0.3, "sigma_0": 0.3, "steps": 25}
TANH = simulate.Function(np.tanh, lambda z: np.cosh(z) ** -2)


def views(rng, n):
    """Two signals, a patch with both signal and noise, and one that is empty."""
    y, signal = rng.choice([1, -1], n), np.zeros((n, 4, 2))
    signal[:, 0, 0], signal[:, 1, 1] = y, rng.choice([0.5, -0.5], n)
    return simulate.Patches(y, signal, [0, 0.02, 0.03, 0])


@pytest.mark.parametrize("d", [10, 1000])
@pytest.mark.parametrize(
    ("activation", "phi", "loss", "cost"),
    [
        ("relu", lambda z: z.relu(), "logistic", lambda m: (-m).exp().log1p()),
        (simulate.relu(3), lambda z: z.relu() ** 3, "exponential", lambda m: (-m).exp()),
        (
            simulate.leaky_relu(0.2),
            lambda z: z.maximum(z / 5),
            "squared",
            lambda m: (1 - m) ** 2 / 2,
        ),
        (TANH, lambda z: z.tanh(), "hinge", lambda m: (1 - m).relu()),
    ],
)
def test_against_autograd(d, activation, phi, loss, cost):
    torch = pytest.importorskip("torch")
    run = simulate.train(views, **SETTING | {"d": d}, activation=activation, loss=loss)
    X, y, W = (
        torch.tensor(run.X),
        torch.tensor(run.data.y),
        torch.tensor(run.W[0], requires_grad=True),
    )
    for _ in range(SETTING["steps"] + 1):
        before = W.detach().clone()
        F = phi(torch.einsum("jmd,npd->jmnp", W, X)).sum(-1).mean(1)
        (mean := cost(y * (F[0] - F[1])).mean()).backward()
        W = (W - SETTING["eta"] * W.grad).detach().requires_grad_()
    assert run.W[-1] == pytest.approx(before.numpy(), abs=1e-10)
    assert run.train_loss[-1] == pytest.approx(mean.item())


def test_the_coefficients_rebuild_the_weights():
    run = simulate.train(views, **SETTING | {"d": 1000})
    directions = run.xi / np.maximum(np.sum(run.xi**2, -1, keepdims=True), 1e-300)
    moved = np.concatenate([run.signal, np.tensordot(run.noise, directions, 2)], axis=-1)
    assert run.W == pytest.approx(run.W[0] + moved)
    assert run.on_noise[-1, 0, 0] == pytest.approx(run.xi @ run.W[-1, 0, 0, 2:])


def test_the_noise_has_its_law_at_any_dimension():
    run = simulate.train(
        simulate.signal_and_noise(1, 1e-50), **SETTING | {"d": 1e100, "n": 200, "steps": 0}
    )
    products = run.xi[:, 1] @ run.xi[:, 1].T
    assert np.diag(products) == pytest.approx(1)
    assert np.std(products[np.triu_indices(200, 1)]) == pytest.approx(1e-50, rel=0.03, abs=0)
    assert np.std(run.on_noise[..., 1]) == pytest.approx(0.3, rel=0.1)


def test_the_test_error_is_that_of_samples_drawn_in_full():
    law, rng = simulate.signal_and_noise(0.5, 0.5, flip=0.1), np.random.default_rng(0)
    run = simulate.train(law, **SETTING | {"d": 15}, test_size=40_000)
    fresh = law(rng, 40_000)
    X = np.concatenate(
        [fresh.signal, fresh.noise[..., None] * rng.normal(size=(40_000, 2, 14))], -1
    )
    F = np.maximum(np.einsum("jmd,npd->jmnp", run.W[-1], X), 0).sum(-1).mean(1)
    margins = fresh.y * (F[0] - F[1])
    assert run.test_error[-1] == pytest.approx(np.mean(1 - np.sign(margins)) / 2, abs=0.015)
    assert run.test_loss[-1] == pytest.approx(np.logaddexp(0, -margins).mean(), abs=0.015)


def test_it_stops_at_a_loss_and_keeps_the_steps_asked_for():
    run = simulate.train(views, **SETTING | {"d": 1000, "steps": 10**6}, until_loss=0.1, record=[7])
    assert (*run.steps[:2], len(run.steps)) == (0, 7, 3)
    assert 0.09 < run.train_loss[-1] <= 0.1


@pytest.mark.parametrize(
    ("changes", "kind", "says"),
    [
        ({"activation": simulate.Function(np.tanh, np.cosh)}, InputError, "its slope is given as"),
        ({"loss": "logistik"}, InputError, "Did you mean 'logistic'"),
        ({"d": 2}, InputError, "room for noise"),
        ({"eta": np.nan}, InputError, "eta = nan"),
        ({"n": 1e9}, Inconclusive, "memory"),
        ({"eta": 1e9, "activation": simulate.relu(3), "loss": "squared"}, Inconclusive, "overflow"),
    ],
)
def test_what_cannot_be_trained(changes, kind, says):
    with pytest.raises(kind, match=says):
        simulate.train(views, **SETTING | changes)


APART = SETTING | {"d": 1e14, "engine": "orthogonal"}


def faint(rng, n):
    patches = views(rng, n)
    return simulate.Patches(patches.y, patches.signal, patches.noise * 1e-5)


@pytest.mark.parametrize("activation", ["relu", simulate.relu(3), simulate.leaky_relu(0.2), TANH])
def test_the_orthogonal_engine_descends_on_its_own_samples(activation):
    run = simulate.train(faint, **APART, activation=activation)
    phi, y, W = simulate.relu() if activation == "relu" else activation, run.data.y, run.W[0]
    signs = np.array([1, -1])[:, None, None, None] / 3
    for _ in range(SETTING["steps"]):
        inner = np.einsum("jmx,ipx->jmip", W, run.X)
        pulls = y / (1 + np.exp(y * (signs * phi.value(inner)).sum(axis=(0, 1, 3))))
        W = W + 0.3 / 12 * np.einsum("jmip,i,ipx->jmx", signs * phi.slope(inner), pulls, run.X)
    np.testing.assert_allclose(run.W[-1], W, atol=1e-10)
    np.testing.assert_allclose(run.noise[-1], run.on_noise[-1] - run.on_noise[0], atol=1e-10)


@pytest.mark.parametrize("engine", ["gram", "orthogonal"])
@pytest.mark.parametrize(
    "where", [{"backend": "torch", "device": "cpu"}, {"backend": "array-api-strict"}]
)
def test_other_array_libraries_give_the_same_run(engine, where):
    pytest.importorskip(where["backend"].replace("-", "_"))
    ours, theirs = (simulate.train(faint, **APART | {"engine": engine}, **e) for e in ({}, where))
    np.testing.assert_allclose(ours.W, theirs.W, atol=1e-10)


def test_growing_steps_reach_late_times():
    run = simulate.train(faint, **APART | {"steps": 1e20}, activation="linear", growth=0.02)
    assert run.steps[-1] == 1e20
    assert run.margins[-1].min() == pytest.approx(np.log(1e20), abs=4)


def test_a_device_that_is_not_there_is_refused():
    with pytest.raises(InputError, match=r"not available|not installed"):
        simulate.train(faint, **APART, device="cuda:99")
