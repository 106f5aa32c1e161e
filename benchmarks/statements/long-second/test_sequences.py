"""Held-out claims about sequences; model-written and model-labelled."""

from bisect import bisect_left

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.signal import lfilter
from scipy.special import betaln, softmax

from theory import claim

TOL = 1e-9  # room for rounding and underflow
unit = st.floats(0, 1)
signed = st.floats(-1, 1)
sign = st.sampled_from([-1, 1])
NODES, WEIGHTS = np.polynomial.legendre.leggauss(32)  # exact up to degree 63


def lagged(a):
    """The sequence one step late along its first axis, starting from zero."""
    return np.concatenate([np.zeros_like(a[:1]), a[:-1]])


def pinned_energy(x):
    return np.sum(np.diff(x, prepend=0, append=0) ** 2)


def hilbert_transform(a):
    n = len(a)
    tail = 1 / np.arange(1, n + 1)
    return np.convolve(a, np.concatenate([-tail[::-1], [0], tail]))[n : 2 * n]


def doob_terms(increments):
    """The squared peak of a walk, and its squared end less the gain of holding the peak."""
    walk = np.cumsum(increments)
    peak = np.maximum.accumulate(np.maximum(walk, 0))
    return peak[-1] ** 2, walk[-1] ** 2 - lagged(peak) @ np.array(increments)


def longest_rise(values):
    piles = []
    for v in values:
        k = bisect_left(piles, v)
        piles[k : k + 1] = [v]
    return len(piles)


def first_fit(sizes):
    room = []
    for size in sizes:
        for k, free in enumerate(room):
            if size <= free:
                room[k] -= size
                break
        else:
            room.append(100 - size)
    return len(room)


def ridge_regret(x, y, predictions):
    """Regret against the best slope u, which also pays the penalty u^2."""
    best = y @ y - (x @ y) ** 2 / (1 + x @ x)
    return np.sum((y - predictions) ** 2) - best


def worst_quadratic(rates, curvatures):
    return np.max(curvatures * np.prod(1 - np.outer(rates, curvatures), axis=0) ** 2)


@st.composite
def orderings(draw, low, high):
    n = draw(st.integers(low, high))
    return draw(st.permutations(range(n)))


@st.composite
def regression_streams(draw):
    n = draw(st.integers(1, 200))
    return draw(arrays(float, n, elements=signed)), draw(arrays(float, n, elements=signed))


@claim(
    "fresh.false.pinned-poincare",
    statement="With zero ends and n >= 12, sum x^2 <= (n + 1)^2 / 10.5 times sum (diff x)^2.",
)
@given(x=st.lists(signed, min_size=12, max_size=120).map(np.array))
def test_pinned_poincare(evidence, x):
    evidence.at_most(x @ x, (len(x) + 1) ** 2 / 10.5 * pinned_energy(x) + TOL, "sum of squares")


@claim(
    "fresh.false.harmonic-means",
    statement="The running harmonic means of a > 0 sum to at most 1.6 sum a.",
)
@given(a=st.lists(st.floats(0.01, 10), min_size=1, max_size=200))
def test_harmonic_means(evidence, a):
    a = np.array(a)
    means = np.arange(1, len(a) + 1) / np.cumsum(1 / a)
    evidence.at_most(means.sum(), 1.6 * a.sum(), "running harmonic means")


@claim(
    "fresh.false.half-line-interpolation",
    statement="A one-sided sequence ending in zeros has |diff a|^2 <= 1.6 |a| |diff diff a|.",
)
@given(a=arrays(float, st.integers(2, 80), elements=signed))
def test_half_line_interpolation(evidence, a):
    first = np.diff(np.append(a, [0, 0]))
    bound = 1.6 * np.linalg.norm(a) * np.linalg.norm(np.diff(first))
    evidence.at_most(first @ first, bound + TOL, "energy of the differences")


@claim(
    "fresh.false.rmsprop-regret",
    statement="Projected RMSProp on [-1, 1] with rate 1 / sqrt(t) has regret <= 5 sqrt(T).",
)
@given(g=st.lists(signed, min_size=1, max_size=400), beta=st.floats(0.01, 0.999))
def test_rmsprop_regret(evidence, g, beta):
    x = v = loss = 0.0
    for t, gradient in enumerate(g, 1):
        loss += gradient * x
        v = beta * v + (1 - beta) * gradient**2
        x = min(1.0, max(-1.0, x - gradient / ((t * v) ** 0.5 + 1e-8)))
    evidence.at_most(loss + abs(sum(g)), 5 * len(g) ** 0.5, "regret")


@claim(
    "fresh.false.pathwise-doob-constant",
    statement="A walk has peak^2 <= 3.6 (end^2 - sum of the peak so far times the next step).",
)
@given(increments=st.lists(signed, min_size=1, max_size=150))
def test_pathwise_doob_constant(evidence, increments):
    peak, hedge = doob_terms(increments)
    evidence.at_most(peak, 3.6 * hedge + TOL, "squared peak")


@claim(
    "fresh.false.chung-borderline",
    statement="x' = (1 - c / t)_+ x + b_t / t^2 with c >= 1, b_t <= 1 ends below 5 / T.",
)
@given(b=st.lists(unit, min_size=1, max_size=400), c=st.floats(1, 4))
def test_chung_borderline(evidence, b, c):
    x = 0.0
    for t, noise in enumerate(b, 1):
        x = max(0.0, 1 - c / t) * x + noise / t**2
    evidence.at_most(x, 5 / len(b), "last error")


@claim(
    "fresh.false.first-fit-order",
    statement="Online first fit opens at most 1.4 times the bins it opens when sorted, plus 1.",
)
@given(sizes=st.lists(st.integers(1, 100), min_size=1, max_size=90))
def test_first_fit_order(evidence, sizes):
    offline = first_fit(sorted(sizes, reverse=True))
    evidence.at_most(first_fit(sizes), 1.4 * offline + 1 + TOL, "bins")


@claim(
    "fresh.false.flat-spectrum",
    statement="The spectrum of n >= 64 signs, sampled 1024 times, peaks at 1.5 sqrt(n) or more.",
)
@given(s=st.lists(sign, min_size=64, max_size=128))
def test_flat_spectrum(evidence, s):
    evidence.at_least(np.abs(np.fft.rfft(s, 1024)).max(), 1.5 * len(s) ** 0.5, "spectral peak")


@claim(
    "fresh.false.strided-discrepancy",
    statement="Among 150 or more signs, some sum s_d + s_2d + ... + s_kd reaches 4 in size.",
)
@given(s=arrays(np.int64, st.integers(150, 200), elements=sign))
def test_strided_discrepancy(evidence, s):
    worst = max(np.abs(s[d - 1 :: d].cumsum()).max() for d in range(1, len(s) // 3 + 1))
    evidence.at_least(int(worst), 4, "discrepancy")


@claim(
    "fresh.false.monotone-subsequence",
    statement="A permutation of n >= 49 has a monotone subsequence of length 1.2 sqrt(n).",
)
@given(order=orderings(49, 100))
def test_monotone_subsequence(evidence, order):
    longest = max(longest_rise(order), longest_rise(order[::-1]))
    evidence.at_least(longest, 1.2 * len(order) ** 0.5 - TOL, "longest monotone subsequence")


@claim(
    "fresh.false.maximal-function",
    statement="The largest window mean through each index has 2-norm at most 1.7 |a|.",
)
@given(a=st.lists(unit, min_size=1, max_size=100))
def test_maximal_function(evidence, a):
    sums = np.concatenate([[0], np.cumsum(a)])
    index = np.arange(len(a))
    means = (sums[1:] - sums[:-1, None]) / np.maximum(index - index[:, None] + 1, 1)
    ending_later = np.maximum.accumulate(means[:, ::-1], axis=1)[:, ::-1]
    maximal = np.triu(ending_later).max(axis=0)
    evidence.at_most(np.linalg.norm(maximal), 1.7 * np.linalg.norm(a) + TOL, "maximal function")


@claim(
    "fresh.false.hilbert-transform-three",
    statement="The sums of a_j / (i - j) over j != i have 2-norm at most 3 |a|.",
)
@given(a=st.lists(signed, min_size=1, max_size=200))
def test_hilbert_transform_three(evidence, a):
    observed = np.linalg.norm(hilbert_transform(a))
    evidence.at_most(observed, 3 * np.linalg.norm(a) + TOL, "norm of the transform")


@claim(
    "fresh.false.online-ridge",
    statement="Unclipped online ridge on |x|, |y| <= 1 has regret at most 4 ln(1 + sum x^2).",
)
@given(stream=regression_streams())
def test_online_ridge(evidence, stream):
    x, y = stream
    predictions = x * lagged(np.cumsum(x * y)) / (1 + lagged(np.cumsum(x * x)))
    evidence.at_most(ridge_regret(x, y, predictions), 4 * np.log1p(x @ x) + TOL, "regret")


@claim(
    "fresh.false.no-acceleration-by-steps",
    statement="After any T >= 10 gradient steps some h <= 1 keeps h x_T^2 >= x_0^2 / (16 T).",
)
@given(rates=st.lists(st.floats(0, 20), min_size=10, max_size=50))
def test_no_acceleration_by_steps(evidence, rates):
    worst = worst_quadratic(rates, np.sin(np.linspace(0, np.pi / 2, 600)) ** 2)
    evidence.at_least(worst, 1 / (16 * len(rates)), "worst final loss")


@claim(
    "fresh.false.dual-averaging-intervals",
    statement="Dual averaging on [-1, 1] has regret at most 8 sqrt(T) on every time interval.",
)
@given(g=st.lists(signed, min_size=1, max_size=300).map(np.array))
def test_dual_averaging_intervals(evidence, g):
    x = np.clip(-lagged(np.cumsum(g)) / np.sqrt(np.arange(1, len(g) + 1)), -1, 1)
    regret = np.cumsum(g * (x - np.array([[-1], [1]])), axis=1)
    worst = np.max(regret - np.minimum.accumulate(np.minimum(regret, 0), axis=1))
    evidence.at_most(worst, 8 * len(g) ** 0.5, "interval regret")


@claim(
    "fresh.true.pathwise-doob",
    statement="Pathwise Doob: peak^2 <= 4 (end^2 - sum of the peak so far times the next step).",
)
@given(increments=st.lists(signed, min_size=1, max_size=150))
def test_pathwise_doob(evidence, increments):
    peak, hedge = doob_terms(increments)
    evidence.at_most(peak, 4 * hedge + TOL, "squared peak")


@claim(
    "fresh.true.doubling-episodes",
    statement="UCRL2: if z_k <= Z_{k-1}, then sum z_k / sqrt(Z_{k-1}) <= (1 + sqrt 2) sqrt(Z).",
)
@given(visits=st.lists(st.integers(0, 10_000), min_size=1, max_size=100))
def test_doubling_episodes(evidence, visits):
    count, total = 0, 0.0
    for wanted in visits:
        z = min(wanted, max(1, count))
        total += z / max(1, count) ** 0.5
        count += z
    evidence.at_most(total, (1 + 2**0.5) * max(1, count) ** 0.5, "sum of the widths")


@claim(
    "fresh.true.coin-betting-wealth",
    statement="Orabona-Pal: betting the add-half mean of coins in [-1, 1] earns its potential.",
)
@given(coins=st.lists(signed, min_size=1, max_size=200).map(np.array))
def test_coin_betting_wealth(evidence, coins):
    n, total = len(coins), coins.sum()
    wealth = np.prod(1 + coins * lagged(np.cumsum(coins)) / np.arange(1, n + 1))
    potential = np.exp(n * np.log(2) + betaln((n + 1 + total) / 2, (n + 1 - total) / 2)) / np.pi
    evidence.at_least(wealth, potential * (1 - TOL), "wealth")


@claim(
    "fresh.true.decayed-log-sum",
    statement="With v' = beta v + g^2, sum g^2 / (eps + v) <= ln(1 + v_T / eps) - T ln beta.",
)
@given(
    g=st.lists(signed, min_size=1, max_size=400),
    beta=st.floats(0.5, 1),
    eps=st.floats(1e-6, 1),
)
def test_decayed_log_sum(evidence, g, beta, eps):
    squares = np.square(g)
    v = lfilter([1], [1, -beta], squares)
    bound = np.log1p(v[-1] / eps) - len(g) * np.log(beta)
    evidence.at_most(np.sum(squares / (eps + v)), bound + TOL, "sum of the squared steps")


@claim(
    "fresh.true.vovk-azoury-warmuth",
    statement="Ridge that counts the current x has regret at most max y^2 ln(1 + sum x^2).",
)
@given(stream=regression_streams())
def test_vovk_azoury_warmuth(evidence, stream):
    x, y = stream
    predictions = x * lagged(np.cumsum(x * y)) / (1 + np.cumsum(x * x))
    bound = np.max(y**2) * np.log1p(x @ x)
    evidence.at_most(ridge_regret(x, y, predictions), bound + TOL, "regret")


@claim(
    "fresh.true.hilbert-transform",
    statement="Schur: the sums of a_j / (i - j) over j != i have 2-norm at most pi |a|.",
)
@given(a=st.lists(signed, min_size=1, max_size=200))
def test_hilbert_transform(evidence, a):
    observed = np.linalg.norm(hilbert_transform(a))
    evidence.at_most(observed, np.pi * np.linalg.norm(a) + TOL, "norm of the transform")


@claim(
    "fresh.true.pinned-sup-norm",
    statement="With zero ends, x_k^2 (n + 1) / (k (n + 1 - k)) is at most sum (diff x)^2.",
)
@given(x=arrays(float, st.integers(1, 150), elements=signed))
def test_pinned_sup_norm(evidence, x):
    k, span = np.arange(1, len(x) + 1), len(x) + 1
    observed = np.max(x**2 * span / (k * (span - k)))
    evidence.at_most(observed, pinned_energy(x) + TOL, "weighted peak")


@claim(
    "fresh.true.universal-portfolio",
    statement="Cover: on two assets no constant mix beats the uniform mixture by over T + 1.",
)
@given(returns=st.lists(st.tuples(st.floats(0.01, 2), st.floats(0.01, 2)), min_size=1, max_size=60))
def test_universal_portfolio(evidence, returns):
    def wealth(share):
        return np.prod(np.array(returns) @ np.array([share, 1 - share]), axis=0)

    mixture = wealth((NODES + 1) / 2) @ WEIGHTS / 2
    best = wealth(np.linspace(0, 1, 51)).max()
    evidence.at_most(best / mixture, len(returns) + 1 + TOL, "wealth ratio")


@claim(
    "fresh.true.inexact-proximal-recursion",
    statement="u_k^2 = S + sum_{i<=k} l_i u_i gives u_k <= L + sqrt(S + L^2), L = sum l / 2.",
)
@given(errors=st.lists(unit, min_size=1, max_size=200), start=st.floats(0, 100))
def test_inexact_proximal_recursion(evidence, errors, start):
    u = start**0.5
    for error in errors:
        u = error / 2 + (u**2 + error**2 / 4) ** 0.5
    half = sum(errors) / 2
    evidence.at_most(u, half + (start + half**2) ** 0.5 + TOL, "last distance")


@claim(
    "fresh.true.quadratic-descent",
    statement="x' = x - a_t x^2 with x_0, a_t in [0, 1] ends at most at x_0 / (1 + x_0 sum a).",
)
@given(rates=st.lists(unit, min_size=1, max_size=500), start=unit)
def test_quadratic_descent(evidence, rates, start):
    x = start
    for rate in rates:
        x -= rate * x**2
    evidence.at_most(x, start / (1 + start * sum(rates)) + TOL, "last gap")


@claim(
    "fresh.true.greedy-scheduling",
    statement="Graham: greedy loading of m machines ends by mean load + (1 - 1/m) longest job.",
)
@given(jobs=st.lists(st.integers(1, 100), min_size=1, max_size=150), m=st.integers(2, 10))
def test_greedy_scheduling(evidence, jobs, m):
    loads = [0] * m
    for job in jobs:
        loads[loads.index(min(loads))] += job
    evidence.at_most(max(loads), (sum(jobs) + (m - 1) * max(jobs)) / m + TOL, "makespan")


@claim(
    "fresh.true.erdos-szekeres",
    statement="The longest rise times the longest fall of a permutation is at least its length.",
)
@given(order=orderings(10, 100))
def test_erdos_szekeres(evidence, order):
    evidence.at_least(longest_rise(order) * longest_rise(order[::-1]), len(order), "product")


@claim(
    "fresh.true.chebyshev-barrier",
    statement="After any T gradient steps some h <= 1 keeps h x_T^2 >= x_0^2 / (2 T + 1)^2.",
)
@given(rates=st.lists(st.floats(0, 50), min_size=1, max_size=50))
def test_chebyshev_barrier(evidence, rates):
    degree = 2 * len(rates) + 1
    extrema = np.sin(np.arange(1, degree + 1, 2) * np.pi / (2 * degree)) ** 2
    evidence.at_least(worst_quadratic(rates, extrema), 1 / degree**2 - TOL, "worst final loss")


@claim(
    "fresh.true.prod-second-order",
    statement="Prod with rate <= 1/2 trails expert k by at most ln K / eta + eta sum r_k^2.",
)
@given(
    gains=arrays(float, st.tuples(st.integers(1, 100), st.integers(2, 4)), elements=signed),
    eta=st.floats(0.01, 0.5),
)
def test_prod_second_order(evidence, gains, eta):
    weights = softmax(lagged(np.cumsum(np.log1p(eta * gains), axis=0)), axis=1)
    regret = np.max(np.sum(gains - eta * gains**2, axis=0)) - np.sum(weights * gains)
    evidence.at_most(regret, np.log(gains.shape[1]) / eta + TOL, "corrected regret")


@claim(
    "fresh.true.regret-matching",
    statement="Regret matching keeps |positive regrets|^2 below the sum of |round regrets|^2.",
)
@given(losses=st.lists(st.tuples(unit, unit), min_size=1, max_size=200))
def test_regret_matching(evidence, losses):
    left = right = budget = 0.0
    for a, b in losses:
        mass = max(left, 0) + max(right, 0)
        p = max(left, 0) / mass if mass > 0 else 0.5
        u, v = (1 - p) * (b - a), p * (a - b)
        left, right, budget = left + u, right + v, budget + u**2 + v**2
    evidence.at_most(max(left, 0) ** 2 + max(right, 0) ** 2, budget + TOL, "potential")
