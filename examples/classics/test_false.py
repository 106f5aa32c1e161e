"""Six results that were published or widely believed, and are false."""

import math
from itertools import cycle, islice

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from theory import Erratum, claim
from theory.strategies import magnitudes, reals, sizes


def corrected_by(reference):
    return Erratum(kind="false", note=f"See {reference}.", theorems_survive=False)


@claim(
    "classics.adam",
    statement=r"""Adam's regret on convex losses is within the $O(\sqrt T)$ bound of Kingma and Ba's
    Theorem 4.1. Here the losses are linear and periodic, on $[-1, 1]$, with a largest slope of at
    least 1.""",
    erratum=corrected_by("Reddi, Kale and Kumar, On the Convergence of Adam and Beyond (2018)"),
)
@given(
    beta_1=reals(0, 0.99),
    beta_2=reals(0.01, 0.999),
    decay=reals(0.01, 0.99),
    rate=magnitudes(1e-3, 10),
    T=sizes(1, 10_000),
    period=st.lists(reals(-10, 10), min_size=1, max_size=6),
)
def test_adam(evidence, beta_1, beta_2, decay, rate, T, period):
    gamma, G, D = beta_1**2 / math.sqrt(beta_2), max(map(abs, period)), 2
    assume(gamma < 1 <= G)
    slopes, x, mean, square, paid = [*islice(cycle(period), T)], 0, 0, 0, 0
    for t, slope in enumerate(slopes, 1):
        paid += slope * x
        mean += (1 - beta_1 * decay ** (t - 1)) * (slope - mean)
        square += (1 - beta_2) * (slope**2 - square)
        size = math.sqrt(square / (1 - beta_2**t))
        step = rate / math.sqrt(t) * mean / (1 - beta_1**t) / size if size else 0
        x = min(max(x - step, -1), 1)
    root = math.sqrt(1 - beta_2)
    terms = (
        D**2 / (2 * rate) * math.sqrt(T) * size,
        rate * (1 + beta_1) * G / (root * (1 - gamma) ** 2) * math.hypot(*slopes),
        D**2 * G * root / (2 * rate * (1 - decay) ** 2),
    )
    evidence.at_most(paid + abs(sum(slopes)), sum(terms) / (1 - beta_1), "the regret")


@claim(
    "classics.heavy-ball",
    statement=r"""With Polyak's tuning for quadratics, heavy ball converges on every $L$-smooth and
    1-strongly convex function. Here its gradient has three linear pieces.""",
    erratum=corrected_by(
        "Lessard, Recht and Packard, Analysis and Design of Optimization Algorithms via Integral "
        "Quadratic Constraints (2016)"
    ),
)
@given(
    L=reals(1, 100),
    shares=st.tuples(*[reals(0, 1)] * 3),
    joints=st.tuples(*[reals(-5, 5)] * 2).map(sorted),
    start=reals(-5, 5),
)
def test_heavy_ball(evidence, L, shares, joints, start):
    pieces = [*zip(shares, [-math.inf, *joints], [*joints, math.inf], strict=True)]

    def gradient(x):
        return x + (L - 1) * sum(s * (min(max(x, a), b) - min(max(0, a), b)) for s, a, b in pieces)

    step, momentum = 4 / (L**0.5 + 1) ** 2, ((L**0.5 - 1) / (L**0.5 + 1)) ** 2
    x, velocity = start, 0
    for _ in range(500):  # At the promised rate that would gain a factor of 1e-40.
        velocity = momentum * velocity - step * gradient(x)
        x += velocity
    evidence.at_most(abs(x), 1e-6, "the distance from the minimiser")


@claim(
    "classics.sparse-vector",
    statement=r"""It is $\epsilon$-private to say of every count whether it is above one threshold,
    if the threshold alone gets Laplace noise of scale $2/\epsilon$.""",
    erratum=corrected_by(
        "Lyu, Su and Li, Understanding the Sparse Vector Technique for Differential Privacy (2017)"
    ),
)
@given(
    epsilon=magnitudes(0.1, 3),
    queries=st.lists(st.tuples(reals(-10, 10), reals(-1, 1), st.booleans()), min_size=1),
)
def test_sparse_vector(evidence, epsilon, queries):
    counts, changes, answers = map(np.array, zip(*queries, strict=True))

    def chance_of_the_answers(counts):
        ends = counts[~answers].max(initial=-np.inf), counts[answers].min(initial=np.inf)
        return max(np.diff(stats.laplace.cdf(ends, scale=2 / epsilon))[0], 0)

    neighbour = chance_of_the_answers(counts + changes)
    evidence.at_most(chance_of_the_answers(counts), math.exp(epsilon) * neighbour, "the chance")


@claim(
    "classics.admm",
    statement=r"""ADMM converges with three blocks as it does with two. On $Ax = 0$, for a regular
    $A$ and one block for each column, its step is then a matrix of spectral radius at most 1.""",
    erratum=corrected_by(
        "Chen, He, Ye and Yuan, The Direct Extension of ADMM for Multi-block Convex Minimization "
        "Problems is Not Necessarily Convergent (2016)"
    ),
)
@given(A=arrays(float, (3, 3), elements=reals(-2, 2), fill=st.nothing()))
def test_admm(evidence, A):
    assume(abs(np.linalg.det(A)) > 0.1)
    gram, one, zero = A.T @ A, np.eye(3), np.zeros((3, 3))
    new = np.block([[np.tril(gram), zero], [A, one]])
    old = np.block([[-np.triu(gram, 1), A.T], [zero, one]])
    evidence.at_most(np.abs(np.linalg.eigvals(np.linalg.solve(new, old))), 1, "the eigenvalues")


@claim(
    "classics.wald",
    statement=r"""If $np$ and $n(1 - p)$ are at least 5, the textbook 95% interval for a proportion
    covers it at least 90% of the time.""",
    erratum=corrected_by(
        "Brown, Cai and DasGupta, Interval Estimation for a Binomial Proportion (2001)"
    ),
)
@given(n=sizes(10, 2000), p=reals(0, 1))
def test_wald(evidence, n, p):
    assume(n * min(p, 1 - p) >= 5)
    seen = np.arange(n + 1) / n
    covers = np.abs(seen - p) <= 1.96 * np.sqrt(seen * (1 - seen) / n)
    evidence.at_least(stats.binom.pmf(np.flatnonzero(covers), n, p).sum(), 0.9, "the coverage")


@claim(
    "classics.more-data",
    statement="""One more sample never raises the expected risk of least squares. Here the line
    goes through the origin, and the data has two points.""",
    erratum=corrected_by(
        "Loog, Viering and Mey, Minimizers of the Empirical Risk and Risk Monotonicity (2019)"
    ),
)
@given(n=sizes(1, 100), p=reals(0.001, 0.999), x=reals(0.01, 1), y=reals(-1, 1))
def test_more_data(evidence, n, p, x, y):
    def risk(n):
        k = np.arange(n + 1)  # So many samples are (x, y), and the others (1, 1).
        w = (k * x * y + n - k) / (k * x**2 + n - k)
        return stats.binom.pmf(k, n, p) @ (p * (w * x - y) ** 2 + (1 - p) * (w - 1) ** 2)

    evidence.at_most(risk(n + 1), risk(n), "the risk with one more sample")
