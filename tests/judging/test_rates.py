import numpy as np
import pytest
from scipy.stats import binomtest

from theory.judging.rates import LEVEL, count_events, interval


@pytest.mark.parametrize("events", [0, 1, 37, 200])
def test_the_interval_is_clopper_and_pearsons(events):
    expected = binomtest(events, 200).proportion_ci(1 - LEVEL, method="exact")
    assert interval(events, 200) == pytest.approx(expected, rel=1e-4)


def test_a_failure_must_recur_on_fresh_and_more_trials():
    looks = []

    def unlucky_once(rng, trials):
        looks.append((trials, rng.random()))
        return np.full(trials, len(looks) == 1)

    assert not count_events(unlucky_once, 0, 0.5, 100, "key").rejected
    (few, first), (many, second) = looks
    assert (few, many) == (100, 400)
    assert first != second
