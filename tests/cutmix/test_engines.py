import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from theory import InputError, load_parameters, seeded
from theory.cutmix import literal, training
from theory.cutmix.data import draw
from theory.cutmix.engines import memory
from theory.cutmix.engines.compiled_losses import loss_for
from theory.cutmix.engines.dense import Dense
from theory.cutmix.engines.fused import Fused
from theory.cutmix.engines.gram import Gram
from theory.cutmix.objectives import objective
from theory.cutmix.paper import PAPER
from theory.simulate import logistic_tail
from theory.simulate.backends import Backend, backend_named

VARIATIONS = [
    {},
    {"subsets": "uniform"},
    {"beta": 0, "neurons": 3},
    {"neurons": 4, "pooling": "mean"},
    {"P": 3, "C": 1, "stratified": True},
]


def run(engine, steps):
    for _ in range(steps):
        engine.step()
    return engine


@pytest.mark.parametrize("changes", VARIATIONS)
def test_the_dense_gradient_is_that_of_the_loss_on_real_augmented_inputs(small, method, changes):
    data = draw(small.but(**changes), seeded(0), explicit=True)
    engine, W = Dense(data, method), data.W0
    assert engine.loss() == pytest.approx(literal.loss(data, method, W), rel=1e-12)
    for direction in seeded(1).standard_normal((3, *W.shape)):
        up, down = (literal.loss(data, method, W + h * direction) for h in (1e-6, -1e-6))
        assert np.sum(engine.gradient(W) * direction) == pytest.approx((up - down) / 2e-6, abs=1e-7)


@pytest.mark.parametrize("changes", [*VARIATIONS, {"n": 150, "P": 3, "C": 1, "d": 500}])
def test_gram_is_dense_on_the_same_data(small, method, changes):
    data = draw(small.but(**changes), seeded(0), explicit=True)
    dense, gram = run(Dense(data, method), 60), run(Gram(data, method), 60)
    assert np.abs(dense.weights() - data.W0).max() > 0.1
    np.testing.assert_allclose(gram.weights(), dense.weights(), rtol=0, atol=1e-10)
    assert gram.loss() == pytest.approx(dense.loss(), abs=1e-10)


def test_gram_is_dense_in_law_on_its_own_draws(small, method):
    setting = small.but(n=6, P=3, C=1, d=30)

    def sample(engine, explicit):
        for replicate in range(200):
            trained = run(
                engine(draw(setting, seeded(explicit, replicate), explicit=explicit), method), 5
            )
            yield trained.loss(), np.sum(trained.weights() ** 2)

    test = stats.ks_2samp(list(sample(Dense, True)), list(sample(Gram, False)))
    assert test.pvalue.min() > 1e-4


@pytest.mark.parametrize("name", ["array-api-strict", "torch"])
@pytest.mark.parametrize("engine", [Dense, Gram])
@pytest.mark.parametrize("n", [12, 80])
def test_every_backend_gives_numpy_s_weights(small, method, engine, name, n):
    pytest.importorskip(name.replace("-", "_"))
    data = draw(small.but(n=n, P=3, C=1), seeded(0))
    here, there = run(engine(data, method), 8), run(engine(data, method, backend_named(name)), 8)
    np.testing.assert_allclose(there.weights(), here.weights(), rtol=0, atol=1e-12)
    assert there.loss() == pytest.approx(here.loss(), abs=1e-12)


def test_the_kernels_keep_every_array_on_the_chosen_device(small, method):
    xp = pytest.importorskip("array_api_strict")
    data, elsewhere = draw(small.but(n=80, P=3, C=1), seeded(0)), Backend(xp, xp.Device("device1"))
    for engine in (Dense, Gram):
        expected = run(engine(data, method), 3).loss()
        assert run(engine(data, method, elsewhere), 3).loss() == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("changes", "engine", "message"),
    [
        ({"d": 1e12}, "dense", r"needs about .* GB.*--engine gram"),
        ({"n": 10**7}, "gram", r"needs about .* GB.*--engine limit"),
        ({"P": 60}, "gram", "--engine limit"),
        ({"P": 10**6}, "limit", "No engine"),
    ],
)
def test_a_job_too_big_for_memory_names_the_engine_that_could_do_it(c1, changes, engine, message):
    with pytest.raises(InputError, match=message):
        memory.require_room(c1.but(**changes), "cutmix", engine)


@pytest.mark.parametrize("method", ["erm", "cutout", "cutmix"])
@pytest.mark.parametrize(
    "changes", [{"n": 40}, {"n": 41, "P": 4, "beta": 0}, {"n": 7, "neurons": 3, "pooling": "mean"}]
)
def test_the_compiled_step_is_the_array_api_one(method, changes):
    data = draw(load_parameters(PAPER).but(**changes), seeded(0))
    compiled, plain = Fused(data, method), Gram(data, method)
    for _ in range(150):
        compiled.step()
        plain.step()
    assert compiled.coefficients() == pytest.approx(plain.coefficients(), rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("method", ["erm", "cutmix"])
def test_a_figure_s_run_keeps_six_digits(c1, method):
    setting = c1.but(n=60, stratified=True)
    exact = training.train(setting, method, "gram", 3000, 0).feature_outputs
    assert training.summarize(setting, method, 3000, 0).feature_outputs == pytest.approx(
        exact, 1e-6
    )


@pytest.mark.parametrize("method", ["cutout", "cutmix"])
@pytest.mark.parametrize("size", [1e-3, 1, 30, 200, 5000])
def test_the_compiled_pull_is_the_plain_one_at_any_size(c1, method, size):
    rng = seeded(size)
    y, z = rng.choice([1, -1], 70), size * rng.uniform(-1, 1, (c1.P, 70))
    plain = objective(c1, method, y).pull(z)
    assert loss_for(c1, method, y).pull(z) == pytest.approx(plain, rel=1e-11, abs=1e-13)


def test_the_logistic_tail_keeps_its_digits_far_out():
    points = np.linspace(-700, 700, 10_001)
    np.testing.assert_allclose([*map(logistic_tail, points)], expit(-points), rtol=1e-12)
    assert (logistic_tail(-np.inf), logistic_tail(np.inf) < 1e-300) == (1, True)
