import numpy as np
import pytest

from theory import Inconclusive
from theory.forgetting.data import POSITIVE, M, R, draw, first_split, second_split
from theory.forgetting.dynamics import descend, descend_weights, flow
from theory.forgetting.fine_tuning import fine_tune

# A central difference with this step is good to about its square.
NUDGE = 1e-5


def test_a_step_goes_down_the_gradient_of_the_exponential_loss(setting, rng):
    (A,) = draw(setting, rng, 1, first_split(8), explicit=True)
    start = 0.1 * rng.standard_normal((1, 40))
    x = A.means + A.z[0]

    def loss(w):
        return np.exp(-A.y * (w @ x.T)).sum(axis=-1)

    gradient = (loss(start + NUDGE * np.eye(40)) - loss(start - NUDGE * np.eye(40))) / (2 * NUDGE)
    assert descend_weights(A, 0.01, 1, start)[0, 1] == pytest.approx(start[0] - 0.01 * gradient)


def test_descent_through_the_gram_matrix_is_the_literal_one(setting, rng):
    (A,) = draw(setting, rng, 3, first_split(8), explicit=True)
    start = 0.1 * rng.standard_normal((3, 40))
    through_gram = start[:, None] + A.weights(descend(A, 0.01, 300, start))
    assert through_gram == pytest.approx(descend_weights(A, 0.01, 300, start), abs=1e-12)


@pytest.mark.parametrize("precise", [False, True])
def test_the_flow_of_one_example_has_its_closed_form(setting, rng, precise):
    (A,) = draw(setting, rng, 2, [POSITIVE])
    taus = np.array([0, 0.1, 3, 39, 41, 1e3, 1e15])
    K = A.gram[:, 0] / setting.D
    # The margin is log(1 + ‖x‖² t).
    expected = taus + np.log(K + (1 - K) * np.exp(-taus))
    assert (flow(A, taus, precise=precise) @ A.gram)[..., 0] == pytest.approx(
        expected, abs=1e-7, rel=1e-6
    )


@pytest.mark.parametrize("d", [12, 40, 1e4, 1e30])
def test_runs_stepped_together_match_runs_stepped_alone(setting, rng, d):
    (A,) = draw(setting.but(d=d), rng, 10, first_split(8))
    start = A.weights(rng.uniform(-1, 1, (10, 8)) / A.setting.D / 8)
    taus = [1, 30, 100, 1e9]
    together, alone = (flow(A, taus, start, precise=each) for each in (False, True))
    assert (np.abs(together - alone) <= 1e-4 * alone.max(axis=-1, keepdims=True)).all()


@pytest.mark.parametrize(("mu", "margin"), [(1e-3, -45), (1e-3, 25), (3e2, 0), (3e2, -20)])
def test_the_series_follows_a_far_start_and_a_strong_signal(setting, rng, mu, margin):
    (A,) = draw(setting.but(d=1e6, k=1e3, mu=mu, sigma=1), rng, 2, second_split(6))
    start = A.weights(np.linalg.solve(A.gram, np.full((2, 6, 1), margin))[..., 0])
    taus = np.linspace(0, 40, 81)
    together, alone = (flow(A, taus, start, precise=each) @ A.gram for each in (False, True))
    assert together == pytest.approx(alone, abs=1e-5)


def test_the_mislabeled_margin_turns_when_predicted_and_the_rare_one_stays(setting, rng):
    setting = setting.but(n=20, d=1e9, k=1e6, mu=0.5)
    tuned = fine_tune(setting, rng, 50, setting.tau_flip * np.arange(3))
    assert tuned.a(M).mean(axis=0) == pytest.approx(setting.tau_A * np.array([1, 0, -1]), abs=0.05)
    assert tuned.a(R).mean(axis=0) == pytest.approx([setting.tau_A] * 3, abs=0.05)


def test_what_cannot_be_followed_is_inconclusive(setting, rng):
    (A,) = draw(setting, rng, 1, first_split(8))
    with pytest.raises(Inconclusive, match="diverges"):
        descend(A, 1e6, 10, start=A.signed[:, 2])
    with pytest.raises(Inconclusive, match="memory"):
        descend(A, 0.01, 10**9)
    with pytest.raises(Inconclusive, match="cannot start"):
        flow(A, [1], start=-100 * A.signed[:, 2])
    with pytest.raises(Inconclusive, match="too strong"):
        flow(draw(setting.but(mu=1e6), rng, 1, first_split(8))[0], [1])
