"""Rounding never refutes, and little else is taken for it. No check here gives a `scale`."""

import math
import sys

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from theory.measuring.reruns import Reruns
from theory.strategies import magnitudes, reals

UNIT, TINY = reals(0, 1), magnitudes(1e-30, 1)


def huber_descent(L, R, N):
    x, width = R, R / (2 * N + 1)
    for _ in range(N):
        x -= L * width / L
    return L * width * (x - width / 2), L * R * R / (4 * N + 2)


def least_eigenvalue_of_a_root(X):
    values, vectors = np.linalg.eigh(X @ X.T)
    return -np.linalg.eigvalsh(vectors * np.sqrt(values.clip(0)) @ vectors.T)[0], 0


def last_step(gamma, reward):
    value = 0.0
    for _ in range(200):
        value = reward + gamma * value
    return reward + gamma * value - value, gamma**200 * reward


def slope_of_exp(x, y):
    assume(x != y)
    return (math.exp(x) - math.exp(y)) / (x - y), math.exp(max(x, y))


TRUE = {
    "a contraction's last step": ((reals(0.8, 0.9), UNIT), last_step),
    "Hoeffding's lemma": (
        (UNIT, reals(-10, 10)),
        lambda p, s: (np.log(1 - p + p * np.exp(s)) - s * p, s * s / 8),
    ),
    "log(1 + x) >= x/2": ((TINY,), lambda x: (x / 2, math.log(1 + x))),
    "(1 - cos x)/x^2": ((magnitudes(1e-12, 1),), lambda x: ((1 - math.cos(x)) / x**2, 0.5)),
    "(e^x - 1)/x": ((reals(1e-300, 1),), lambda x: (1, (math.exp(x) - 1) / x)),
    "e^x - 1 - x": ((magnitudes(1e-12, 1),), lambda x: (x * x / 2, math.exp(x) - 1 - x)),
    "a long sum": ((magnitudes(0.1, 10), magnitudes(0.1, 10), st.just(30_000)), huber_descent),
    "a variance": (
        (st.lists(reals(-1e6, 1e6), min_size=1, max_size=5),),
        lambda x: (0, np.mean(np.square(x)) - np.mean(x) ** 2),
    ),
    "absorbed": ((reals(0, 1e30), UNIT), lambda z, step: (step / 2, (z + step) - z)),
    "a difference quotient": ((UNIT, UNIT), slope_of_exp),
    "a singular matrix": (
        (arrays(float, (3, 2), elements=reals(-1, 1)),),
        least_eigenvalue_of_a_root,
    ),
}
FALSE = {
    "a relative 1e-9": ((UNIT,), lambda x: (math.sin(3 * x) * (1 + 1e-9), 1)),
    "a relative 1e-9 of large sides": (
        (UNIT,),
        lambda x: (1e20 * (1 + x) * (1 + 1e-9), 1e20 * (1 + x)),
    ),
    "far out in a tail": (
        (reals(0, 30),),
        lambda t: (math.exp(-t * t), 1e40 * math.exp(-1.2 * t * t)),
    ),
    "only at tiny inputs": ((TINY,), lambda x: (math.sqrt(x), 1e9 * x)),
    "only at huge inputs": ((reals(1, 1e30),), lambda x: (x, 1e6 * math.sqrt(x))),
    "a ceiling": ((reals(0, 1000),), lambda x: (math.ceil(x), x + 0.9)),
    "a jump at tiny inputs": ((TINY,), lambda x: (0.0 if x * 1.5**50 >= 1 else 0.5, 0.1)),
    "beside rounding at huge inputs": (
        (reals(), UNIT),
        lambda z, step: (step / 2, (z + step) - z - 0.6 * step * (5 < z < 50)),
    ),
}


def check_of(strategies, sides):
    @given(inputs=st.tuples(*strategies))
    def check(evidence, inputs):
        evidence.at_most(*sides(*inputs))

    return check


@pytest.mark.parametrize("name", TRUE)
def test_a_true_statement_holds_and_its_rounding_is_reported(judge, name):
    result = judge(check_of(*TRUE[name]), examples=40 if name == "a long sum" else 400)
    assert (result.verdict, result.counterexample) == ("holds", None)
    # The others show rounding only at inputs that a search need not meet.
    assert result.rounding or name in ("a variance", "a difference quotient")


@pytest.mark.parametrize("name", FALSE)
def test_a_real_violation_is_not_taken_for_rounding(judge, name):
    assert judge(check_of(*FALSE[name])).verdict == "refuted"


def test_a_check_without_inputs_goes_on_past_its_rounding(judge):
    def check(bound):
        def compare(evidence):
            for key in range(20):
                X = evidence.rng(key / 10).standard_normal((3, 8))
                evidence.at_least(np.linalg.eigvalsh(X.T @ X), 0)
            evidence.at_most(1, bound)

        return compare

    true, false = judge(check(2)), judge(check(0.5))
    assert (true.verdict, bool(true.rounding), false.verdict) == ("holds", True, "refuted")


def test_one_real_entry_is_found_among_rounding(judge):
    def check(evidence):
        x = np.linspace(0.1, 0.9, 200)
        evidence.at_most(np.r_[(x + 1e3) - 1e3 - x, 1e-6], 0)

    assert judge(check).counterexample.observed == 1e-6


@pytest.mark.parametrize("value", [lambda: math.sin(math.pi), lambda: 0.1 - (0.3 - 0.2)])
def test_the_rounding_of_a_constant_is_no_refutation(judge, value):
    result = judge(lambda evidence: evidence.at_most(value(), 0))
    assert (result.verdict, result.suspect) == ("inconclusive", True)


def test_sides_that_have_lost_all_their_digits_are_no_evidence(judge):
    result = judge(lambda evidence, n=1e17: evidence.at_most(2, (1 + 1 / n) ** n))
    assert (result.verdict, result.suspect) == ("inconclusive", False)


def test_an_identity_that_rounding_breaks_refutes_nothing(judge):
    assert judge(lambda evidence, x=0.1: evidence.require(x * 3 == 0.3, "")).verdict != "refuted"


@pytest.mark.parametrize("kept", [np.random.default_rng(0), np.random])
def test_a_rerun_gets_the_same_draws(judge, kept):
    assert judge(lambda evidence: evidence.at_most(0.01 + kept.random(), 0)).verdict == "refuted"


def test_what_does_not_repeat_is_suspect(judge):
    values = iter([1.0, *range(-20, 0)])
    result = judge(lambda evidence: evidence.at_most(next(values), 0))
    assert (result.suspect, "run again" in result.reason) == (True, True)


def test_a_rerun_leaves_the_mode_and_the_functions_as_they_were():
    def fragile():
        raise ValueError(math.cos(1))

    before, three = (math.cos, np.sin, sys.gettrace()), 3
    assert [*Reruns([globals()]).of(fragile)] == []
    assert len({*Reruns().of(lambda: 1 / three)}) == 2
    assert (math.cos, np.sin, sys.gettrace(), 1 / three, 1 / (three + 7)) == (*before, 1 / 3, 0.1)
