"""A user's paper that calls what the docs of 776c393 show, beyond what 6a77d16 had."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import Field

from theory import Erratum, Paper, Parameters, Span, check, claim, simulate, step_claims
from theory.strategies import reals


class Setting(Parameters):
    d: float = Field(ge=1)
    n: int = Field(ge=1)
    C: float


def simulation(p, seed):
    return {"error": (1 + seed) / p.n}


PAPER = Paper(
    "later",
    title="Later",
    parameters=Setting,
    macros=r"\newcommand{\R}{\mathbb{R}}",
    rules={"A0": "The labels are balanced."},
    simulation=simulation,
    boundaries=lambda p: {"n = 2": math.log(p.n / 2)},
)
FALSE = Erratum(kind="false", note="It is not so.", theorems_survive=True, cause="a slip")

test_steps = step_claims("later.steps", errata={"very-few": FALSE})


@claim("later.lemma-1", statement=r"$\log(1 + x) \ge x - x^2/2$ on $\R_+$.")
def test_lemma_1(evidence):
    evidence.prove("log(1 + x) >= x - x^2/2", given=["x >= 0"])
    evidence.prove("h(x) <= x^2/2", given=["h(t) = t^2/2 if |t| <= 1 else |t| - 1/2"])


@claim("later.lemma-2", statement=r"$\log(1 + x) \ge x - x^2/2$ for $x > -1$.", erratum=FALSE)
@settings(max_examples=60)
@given(x=reals(-0.99, 100))
def test_lemma_2(evidence, x):
    evidence.at_least(math.log1p(x), x - x**2 / 2, "log(1 + x)")


@claim("later.lemma-3", statement="A projection is at most the identity.", control="half of it")
@pytest.mark.parametrize("size", [2, 3])
def test_lemma_3(evidence, size):
    projection = np.full((size, size), 1 / size)
    evidence.matrix_at_most(projection, evidence.choose(1, control=0.5), what="the projection")
    evidence.measure("q", evidence.constants["q"])


class TestWitnesses:
    @claim("later.lemma-4", statement="Some number has a small square.")
    def test_lemma_4(self, evidence):
        evidence.exists(lambda x: (x * x, 0.01), among=reals(-1, 1), what="a root", tries=200)
        evidence.exists(lambda k: k % 2 == 0, among=[1, 2])


@claim("later.lemma-5", statement="Draws behave as they should.", basis="statistical")
def test_lemma_5(evidence):
    evidence.probability_at_most(lambda rng, n: (rng.random(n), 0.9), 0.2, "a high draw")
    evidence.probability_ratio_at_most(
        lambda rng, n: rng.random(n) < 0.3, lambda rng, n: rng.random(n) < 0.2, 2, plus=0.01
    )
    evidence.mean_at_most(lambda rng, n: rng.random(n), 0.6, "a draw")
    evidence.mean_at_least(lambda rng, n: rng.random(n), 0.4, "a draw")
    evidence.over_seeds([evidence.rng(k).normal(5) for k in range(8)], "a score", above=0)


@claim("later.lemma-6", statement="For large C, few samples are few.")
def test_lemma_6(evidence):
    evidence.for_large_constant(lambda C: evidence.at_most(10, C), up_to=1e4)
    region = evidence.region({"n": Span(10, 1e3, step=1), "d": Span(1e12, 1e15, reach=(1, 1e30))})
    region.search(lambda s: evidence.at_most(s.n, s.d, "n"), count=3)
    evidence.at_least(region.near({"n": 100}).d, 100)


@claim("later.lemma-7", statement="These grow as stated.", basis="asymptotic")
def test_lemma_7(evidence):
    evidence.ladder(lambda n: (n * math.log(n) ** 2, n), hide_logs=True, axis="n")
    evidence.ladder(lambda n: (3 * n + 1, n), two_sided=True, sizes=evidence.rungs)
    evidence.for_large_sizes(lambda n, m: (math.sqrt(n) * math.sqrt(m), n + m), ["n", "m"])


@claim("later.lemma-8", statement="Descent lowers the loss.")
def test_lemma_8(evidence):
    run = simulate.train(
        simulate.signal_and_noise(mu=3, sigma=1e-6),
        n=4,
        d=1e12,
        width=2,
        activation=simulate.leaky_relu(0.1),
        eta=0.1,
        sigma_0=0.01,
        steps=20,
        seed=(evidence.seed, 3),
    )
    evidence.at_most(run.train_loss[-1], run.train_loss[0], "the loss")


@claim("later.lemma-9", statement="A small square is small.", basis="exact")
@given(k=st.integers(0, 5))
def test_lemma_9(evidence, k):
    evidence.at_most(k * k, 25)


@claim("later.theorem-1", statement=r"$n \le d^{0.3}$.", basis="asymptotic", erratum=FALSE)
def test_theorem_1(evidence):
    evidence.for_every_family(lambda family, d: (family.at(d)["n"], d**0.3), "n")


@claim(
    "later.theorem-1.corrected",
    statement=r"$n \le d^{0.3}$ if $n \ll d^{0.25}$.",
    basis="asymptotic",
    corrects="later.theorem-1",
)
def test_theorem_1_corrected(evidence):
    evidence.for_every_family(
        lambda family, d: (family.at(d)["n"], d**0.3),
        "n",
        given=["n << d^0.25"],
        search="brief",
        past_floats=True,
    )


if __name__ == "__main__":
    print(check(test_lemma_2, seed=1, profile="quick").verdict)
