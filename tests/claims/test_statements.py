"""Each kind of statement, planted true and planted false."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

FAMILY = {"family": {"n": "d^0.2"}, "assumptions": {"A": "1 << n << sqrt(d)"}}
SHORT = [10.0**power for power in range(1, 9)]


def laplace(centre):
    return lambda rng, trials: rng.laplace(centre, 1, trials) > 1


def spread(seed, shift=0.0):
    root = np.random.default_rng(seed).normal(size=(4, 4))
    return root @ root.T + shift * np.eye(4)


def tail_within_a_tenth(evidence, size):
    def event(rng, trials):
        return np.abs(rng.normal(size=trials)) > size

    evidence.probability_at_most(event, 0.1)


CASES = {
    "a mean, with equality": (
        lambda e, b: e.mean_at_most(
            lambda rng, n: rng.normal(size=n) ** 2, b, within=(0, math.inf)
        ),
        1,
        0.85,
    ),
    "a mean of either sign": (
        lambda e, b: e.mean_at_most(lambda rng, n: rng.normal(size=n), b),
        0,
        -0.15,
    ),
    "a mean from below": (
        lambda e, b: e.mean_at_least(lambda rng, n: rng.exponential(size=n), b),
        1,
        1.2,
    ),
    "a constant mean": (
        lambda e, b: e.mean_at_most(lambda _, n: np.full(n, 0.1 + 0.2), b, within=(0, 0.3)),
        0.3,
        0.29,
    ),
    "privacy": (
        lambda e, b: e.probability_ratio_at_most(laplace(1), laplace(0), math.exp(b)),
        1,
        0.7,
    ),
    "matrices": (lambda e, b: e.matrix_at_most(spread(0), spread(0, b)), 0, -1e-6),
    "a matrix and a number": (lambda e, b: e.matrix_at_most(0, [[1, b], [b, 1]]), 1, 1.001),
    "Θ": (lambda e, b: e.ladder(lambda d: (3 * d**b + 1, d**0.5), two_sided=True), 0.5, 0.49),
    "Θ from above": (lambda e, b: e.ladder(lambda d: (d**b, d**0.5), two_sided=True), 0.5, 0.51),
    "Õ": (
        lambda e, b: e.ladder(lambda d: (d**b * (math.log(d) + 5) ** 7, d**0.5), hide_logs=True),
        0.5,
        0.52,
    ),
    "Õ, on few sizes": (
        lambda e, b: e.ladder(
            lambda T: (math.log(T) ** 2 / T**b, 1 / T), sizes=SHORT, hide_logs=True
        ),
        1,
        0.75,
    ),
    "Õ, on families": (
        lambda e, b: e.for_every_family(
            lambda f, d: (f.at(d)["n"] ** b * math.log(d) ** 2, d), hide_logs=True
        ),
        2,
        2.2,
    ),
    "one among few": (lambda e, b: e.exists(lambda k: k * k == b, range(100)), 49, 50),
    "one among few, drawn": (
        lambda e, b: e.exists(lambda k: k * k == b, st.integers(0, 99)),
        49,
        50,
    ),
    "a large constant": (
        lambda e, b: e.for_large_constant(lambda C: e.at_most(b + 100 / C, 1)),
        0.9,
        1.5,
    ),
    "a large constant, in a probability": (
        lambda e, b: e.for_large_constant(lambda C: tail_within_a_tenth(e, min(C / 9, b))),
        9,
        1,
    ),
    "two sizes": (
        lambda e, b: e.for_large_sizes(
            lambda n, d: (1 / n + 1 / d, 1 / n + b / d), ["n", "d"], fit_constant=True
        ),
        1,
        0,
    ),
    "given sizes": (
        lambda e, b: e.for_every_family(
            lambda f, d: (f.at(SHORT[SHORT.index(d)])["n"] ** b, d), sizes=SHORT, fit_constant=True
        ),
        2,
        3,
    ),
}


@pytest.mark.parametrize("kind", CASES)
def test_the_true_one_holds_and_the_false_one_is_refuted(judge, kind):
    state, true, false = CASES[kind]

    def check(evidence):
        state(evidence, evidence.choose(true, control=false))

    result = judge(check, section=FAMILY, control="the false one", profile="quick")
    assert (result.verdict, result.control, result.proved) == ("holds", "caught", False), result


def test_a_witness_is_climbed_to_and_shown_and_its_lack_refutes_nothing(judge):
    def check(evidence):
        room = evidence.choose(1e-7, control=-1)
        evidence.exists(lambda x: (abs(x - 0.731), room), st.floats(0, 1), "a root")

    result = judge(check, control="no room")
    assert (result.verdict, result.control) == ("holds", "caught")
    assert float(result.measurements["witness of a root"]) == pytest.approx(0.731, abs=1e-5)
    assert (
        judge(lambda evidence: evidence.exists(lambda x: x > 1, st.floats(0, 1), tries=50)).verdict
        == "inconclusive"
    )


def test_for_all_there_exists(judge):
    @given(n=st.integers(2, 12))
    def check(evidence, n):
        evidence.exists(lambda k: 1 < k < n and n % k == 0, st.integers(1, 20), "a divisor")

    assert judge(check).counterexample.case == {"n": 2}


def test_a_failure_that_eases_as_the_constant_grows_refutes_nothing(judge):
    def check(evidence):
        evidence.for_large_constant(lambda C: evidence.at_most(1e9 / C, 1))

    assert judge(check).verdict == "inconclusive"


@pytest.mark.parametrize(
    "state",
    [
        lambda e: e.matrix_at_most([[1, 2], [0, 1]], np.eye(2)),
        lambda e: e.matrix_at_most(np.eye(2), np.eye(3)),
        lambda e: e.matrix_at_most([[math.nan]], 1),
        lambda e: e.mean_at_most(lambda rng, n: rng.random(), 1),
        lambda e: e.mean_at_most(lambda rng, n: np.full(n, math.nan), 1),
        lambda e: e.mean_at_most([0.1, 0.2], 1),
    ],
)
def test_what_cannot_be_judged_is_an_error(judge, state):
    assert judge(lambda evidence: state(evidence)).verdict == "error"


def test_a_claim_is_checked_for_each_value_of_a_constant(judge):
    def check(evidence):
        assert evidence.constants == {"q": evidence.parameters.q}
        evidence.at_most(evidence.parameters.q, 3.5)

    result = judge(check, section={"constants": {"q": [3, 4, 5]}})
    assert (result.verdict, result.counterexample.setting) == ("refuted", "q = 4")


@pytest.mark.parametrize(
    ("assumption", "factor", "verdict"),
    [
        ("d >~ n^2", lambda d: 5, "refuted"),
        ("d >= C n^2", lambda d: 5, "holds"),
        ("d >= C n^2", lambda d: math.log(d) ** 2, "refuted"),
        ("d = Ω̃(n^2)", lambda d: math.log(d) ** 2, "holds"),
        ("d = Ω̃(n^2)", lambda d: d**0.1, "refuted"),
    ],
)
def test_the_search_grants_what_the_author_may_choose(judge, assumption, factor, verdict):
    def check(evidence):
        evidence.for_every_family(lambda f, d: (factor(d) * f.at(d)["share"], 1))

    assumptions = {"A": assumption, "B": "share = n^2/d", "C": "n >~ log(n d)"}
    section = {"family": {"n": "d^0.2"}, "assumptions": assumptions, "constants": {"C": "large"}}
    assert judge(check, section=section, profile="quick").verdict == verdict


@pytest.mark.parametrize("measured", [lambda d: 0.0, lambda d: -d])
def test_what_is_not_positive_has_no_order(judge, measured):
    result = judge(lambda evidence: evidence.ladder(lambda d: (measured(d), d), two_sided=True))
    assert result.verdict == "refuted"


def test_a_family_with_a_fixed_constant_is_tried_as_it_is_and_cannot_refute(judge):
    section = {
        "family": {"p": "0.1"},
        "assumptions": {"A": "p <= 1/C"},
        "constants": {"C": "large"},
    }

    def at_most(bound):
        def check(evidence):
            evidence.for_every_family(lambda family, d: (family.at(d)["p"], bound), search=False)

        return judge(check, section=section)

    assert [each.formulas for each in at_most(0.2).ladders] == [{"p": "0.1"}]
    assert (at_most(0.01).verdict, "with more room" in at_most(0.01).notes[0]) == ("holds", True)
