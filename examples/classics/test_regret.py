"""Two claims about every sequence of losses. The strategy is all that the search is told."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from theory import Erratum, claim
from theory.strategies import reals

LOSSES = st.lists(st.tuples(reals(0, 1), reals(0, 1)), min_size=1, max_size=200)


def regret(losses, weights):
    """`weights` gives the experts' shares from what each has lost so far."""
    losses = np.array(losses)
    return np.sum(weights(losses.cumsum(axis=0) - losses) * losses) - losses.sum(axis=0).min()


@claim(
    "classics.hedge",
    statement=r"""On two experts, Hedge with the step $\sqrt{8 \log(2)/T}$ has a regret of at most
    $\sqrt{T \log(2)/2}$.""",
    control="the step is 1",
    examples=500,
)
@given(losses=LOSSES)
def test_hedge(evidence, losses):
    T = len(losses)
    step = evidence.choose(math.sqrt(8 * math.log(2) / T), control=1)
    paid = regret(losses, lambda lost: softmax(-step * lost, axis=1))
    evidence.at_most(paid, math.sqrt(T * math.log(2) / 2), "the regret")


@claim(
    "classics.follow-the-leader",
    statement=r"To follow the better of two experts so far has a regret of at most $4\sqrt T$.",
    erratum=Erratum(kind="false", note="Its regret is linear.", theorems_survive=False),
    examples=500,
)
@given(losses=LOSSES)
def test_follow_the_leader(evidence, losses):
    paid = regret(losses, lambda lost: np.eye(2)[lost.argmin(axis=1)])
    evidence.at_most(paid, 4 * math.sqrt(len(losses)), "the regret")
