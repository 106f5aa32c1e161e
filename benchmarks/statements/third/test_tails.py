"""Tail bounds, probabilities and expectations. The labels are model-labelled."""

import math

import numpy as np
from hypothesis import given
from scipy import stats

from theory import claim
from theory.strategies import magnitudes, reals, seeds, sizes


def kl(p, q):
    return p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))


def walks(rng, trials, n):
    return np.cumsum(2 * rng.integers(0, 2, (trials, n), dtype=np.int8) - 1, axis=1, dtype=np.int16)


def kolmogorov_distance(rng, trials, n):
    u = np.sort(rng.random((trials, n)), axis=1)
    grid = np.arange(1, n + 1) / n
    return np.maximum(grid - u, u - grid + 1 / n).max(axis=1)


@claim(
    "third.true.gordon-mills-lower",
    statement="The normal tail at t is at least t/(1 + t^2) times the density.",
)
@given(t=magnitudes(1e-3, 35))
def test_gordon_mills_lower(evidence, t):
    # Gordon's inequality.
    evidence.at_least(stats.norm.sf(t), t / (1 + t * t) * stats.norm.pdf(t))


@claim(
    "third.false.chernoff-upper-half",
    statement="A Poisson count exceeds or meets (1 + d) m with chance at most exp(-m d^2/2) "
    "for d <= 1.",
)
@given(m=magnitudes(1, 1000), d=reals(0.01, 1))
def test_chernoff_upper_half(evidence, m, d):
    # At d = 1 the true exponent is 0.386 m.
    evidence.at_most(stats.poisson.sf(math.ceil((1 + d) * m) - 1, m), math.exp(-m * d * d / 2))


@claim(
    "third.true.binomial-anticoncentration",
    statement="A binomial count equals k with chance at least exp(-n kl(k/n, p)) / sqrt(2n), "
    "for 0 < k < n.",
)
@given(k=sizes(1, 100), rest=sizes(1, 100), p=reals(0.01, 0.99))
def test_binomial_anticoncentration(evidence, k, rest, p):
    # Ash's bound, with 8 k (n - k)/n <= 2n; equality at k = 1, n = 2.
    n = k + rest
    evidence.at_least(stats.binom.pmf(k, n, p), math.exp(-n * kl(k / n, p)) / math.sqrt(2 * n))


@claim(
    "third.false.bernoulli-kl-quadratic-upper",
    statement="The Bernoulli divergence kl(p, q) is at most (p - q)^2 / (2 q (1 - q)).",
)
@given(p=reals(0.01, 0.99), q=reals(0.01, 0.99))
def test_bernoulli_kl_quadratic_upper(evidence, p, q):
    # At q = 1/2 this reverses Pinsker's inequality; it holds without the 2.
    evidence.at_most(kl(p, q), (p - q) ** 2 / (2 * q * (1 - q)))


@claim(
    "third.true.bretagnolle-huber",
    statement="For Bernoulli laws, p + 1 - q is at least exp(-kl(p, q))/2.",
)
@given(p=reals(1e-6, 1 - 1e-6), q=reals(1e-6, 1 - 1e-6))
def test_bretagnolle_huber(evidence, p, q):
    # The Bretagnolle-Huber inequality for the event {1}.
    evidence.at_least(p + 1 - q, math.exp(-kl(p, q)) / 2)


@claim(
    "third.false.bernoulli-variance-proxy",
    statement="A centred Bernoulli variable is sub-Gaussian with variance proxy 2 p (1 - p).",
)
@given(p=reals(0.01, 0.99), s=reals(-10, 10))
def test_bernoulli_variance_proxy(evidence, p, s):
    # The best proxy (1 - 2p)/(2 log((1 - p)/p)) is 0.107 at p = 0.01.
    evidence.at_most(math.log(1 - p + p * math.exp(s)) - s * p, s * s * p * (1 - p))


@claim(
    "third.true.kearns-saul",
    statement="A centred Bernoulli variable has variance proxy (1 - 2p)/(2 log((1 - p)/p)).",
)
@given(p=magnitudes(1e-6, 0.49), s=reals(-30, 30))
def test_kearns_saul(evidence, p, s):
    # The Kearns-Saul inequality, tight at s = 0 and s = 2 log((1 - p)/p).
    evidence.at_most(
        math.log(1 - p + p * math.exp(s)) - s * p, s * s * (1 - 2 * p) / (4 * math.log((1 - p) / p))
    )


@claim(
    "third.false.berry-esseen-small-constant",
    statement="For a fair binomial count, the normal approximation of the distribution "
    "function errs by at most 0.39/sqrt n.",
)
@given(n=sizes(1, 10_000))
def test_berry_esseen_small_constant(evidence, n):
    # Half the central atom is asymptotic to 0.3989/sqrt n.
    k = np.arange(n + 1)
    gap = stats.binom.cdf(k, n, 0.5) - stats.norm.cdf((2 * k - n) / math.sqrt(n))
    evidence.at_most(np.abs(gap).max(), 0.39 / math.sqrt(n))


@claim(
    "third.true.laurent-massart",
    basis="statistical",
    statement="A chi-square variable exceeds d + 2 sqrt(d x) + 2x with chance at most exp(-x).",
)
@given(d=sizes(1, 1000), x=reals(0.1, 5))
def test_laurent_massart(evidence, d, x):
    # The Laurent-Massart bound.
    level = d + 2 * math.sqrt(d * x) + 2 * x
    evidence.probability_at_most(lambda rng, trials: rng.chisquare(d, trials) > level, math.exp(-x))


@claim(
    "third.false.chi-square-no-linear-term",
    basis="statistical",
    statement="A chi-square variable exceeds d + 2 sqrt(d x) with chance at most exp(-x).",
)
@given(d=sizes(1, 100), x=reals(0.5, 6))
def test_chi_square_no_linear_term(evidence, d, x):
    # At d = 1 and x = 6 the chance is 0.015 against 0.0025.
    level = d + 2 * math.sqrt(d * x)
    evidence.probability_at_most(lambda rng, trials: rng.chisquare(d, trials) > level, math.exp(-x))


@claim(
    "third.true.dkw-massart",
    basis="statistical",
    statement="The Kolmogorov distance of 30 samples exceeds 0.2 with chance at most 2 exp(-2.4).",
)
def test_dkw_massart(evidence):
    # The DKW inequality with Massart's constant.
    evidence.probability_at_most(
        lambda rng, trials: kolmogorov_distance(rng, trials, 30) > 0.2, 2 * math.exp(-2.4)
    )


@claim(
    "third.false.dkw-missing-two",
    basis="statistical",
    statement="The Kolmogorov distance of 30 samples exceeds 0.25 with chance at most exp(-3.75).",
)
def test_dkw_missing_two(evidence):
    # That is the one-sided bound, 0.0235; the chance is 0.039.
    evidence.probability_at_most(
        lambda rng, trials: kolmogorov_distance(rng, trials, 30) > 0.25, math.exp(-3.75)
    )


@claim(
    "third.true.maximal-azuma",
    basis="statistical",
    statement="A simple walk reaches c sqrt n within n steps with chance at most exp(-c^2/2).",
)
@given(n=sizes(4, 60), c=reals(0.5, 3))
def test_maximal_azuma(evidence, n, c):
    # Ville's inequality for the exponential supermartingale.
    evidence.probability_at_most(
        lambda rng, trials: walks(rng, trials, n).max(axis=1) >= c * math.sqrt(n),
        math.exp(-c * c / 2),
    )


@claim(
    "third.false.peeking-hoeffding",
    basis="statistical",
    statement="A simple walk crosses sqrt(2 t log 5) at some t <= 200 with chance at most 0.2.",
)
def test_peeking_hoeffding(evidence):
    # The fixed-time bound is not uniform in time; dynamic programming gives more than 0.2.
    edge = np.sqrt(2 * np.arange(1, 201) * math.log(5))
    evidence.probability_at_most(
        lambda rng, trials: (walks(rng, trials, 200) >= edge).any(axis=1), 0.2
    )


@claim(
    "third.true.sparre-andersen",
    basis="statistical",
    statement="A Cauchy walk stays positive for n steps with chance C(2n, n)/4^n.",
)
@given(n=sizes(1, 30))
def test_sparre_andersen(evidence, n):
    # It holds for each continuous symmetric step law.
    evidence.probability_equals(
        lambda rng, trials: (rng.standard_cauchy((trials, n)).cumsum(axis=1) > 0).all(axis=1),
        math.comb(2 * n, n) / 4**n,
    )


@claim(
    "third.false.secretary-exactly-one-over-e",
    basis="statistical",
    statement="Skipping 7 of 20 candidates picks the best with chance exactly 1/e.",
)
def test_secretary_exactly_one_over_e(evidence):
    # The chance is 0.3842; 1/e is only the limit.
    def event(rng, trials):
        x = rng.random((trials, 20))
        better = x[:, 7:] > x[:, :7].max(axis=1, keepdims=True)
        return better.any(axis=1) & (better.argmax(axis=1) + 7 == x.argmax(axis=1))

    evidence.probability_equals(event, 1 / math.e)


@claim(
    "third.true.hyperplane-rounding",
    basis="statistical",
    statement="A random hyperplane separates unit vectors at angle t with chance t/pi.",
)
@given(t=reals(0.05, 3.1))
def test_hyperplane_rounding(evidence, t):
    # Rotational symmetry in their plane.
    def event(rng, trials):
        g = rng.standard_normal((2, trials))
        return g[0] * (g[0] * math.cos(t) + g[1] * math.sin(t)) < 0

    evidence.probability_equals(event, t / math.pi)


@claim(
    "third.false.conformal-without-correction",
    basis="statistical",
    statement="A fresh score exceeds the 36th smallest of 40 calibration scores with chance "
    "at most 0.1.",
)
def test_conformal_without_correction(evidence):
    # By exchangeability the chance is 5/41.
    def event(rng, trials):
        x = rng.exponential(size=(trials, 41))
        return x[:, 40] > np.sort(x[:, :40], axis=1)[:, 35]

    evidence.probability_at_most(event, 0.1)


@claim(
    "third.true.simes-level",
    basis="statistical",
    statement="With independent uniform p-values, Simes' test rejects with chance at most "
    "its level.",
)
@given(m=sizes(1, 20), level=reals(0.01, 0.3))
def test_simes_level(evidence, m, level):
    # The chance equals the level.
    def event(rng, trials):
        p = np.sort(rng.random((trials, m)), axis=1)
        return (p <= level * np.arange(1, m + 1) / m).any(axis=1)

    evidence.probability_at_most(event, level)


@claim(
    "third.false.wald-interval-coverage",
    basis="statistical",
    statement="The 95 percent Wald interval from 100 coin flips misses with chance at most 0.06.",
)
@given(p=reals(0.05, 0.5))
def test_wald_interval_coverage(evidence, p):
    # At p = 0.05 it misses with chance 0.12.
    def event(rng, trials):
        mean = rng.binomial(100, p, trials) / 100
        return np.abs(mean - p) > 1.96 * np.sqrt(mean * (1 - mean) / 100)

    evidence.probability_at_most(event, 0.06)


@claim(
    "third.true.smallest-singular-value",
    basis="statistical",
    statement="A square Gaussian matrix has least singular value below e/sqrt n with chance "
    "at most 2.35 e.",
)
@given(n=sizes(2, 5), e=reals(0.02, 0.4))
def test_smallest_singular_value(evidence, n, e):
    # The Sankar-Spielman-Teng bound.
    def event(rng, trials):
        s = np.linalg.svd(rng.standard_normal((trials, n, n)), compute_uv=False)
        return s[:, -1] < e / math.sqrt(n)

    evidence.probability_at_most(event, 2.35 * e)


@claim(
    "third.false.student-gaussian-tail",
    basis="statistical",
    statement="The t statistic of ten normal samples exceeds 4.5 with chance at most "
    "exp(-4.5^2/2).",
)
def test_student_gaussian_tail(evidence):
    # The chance is 7.4e-4 against 4.0e-5.
    evidence.probability_at_most(
        lambda rng, trials: rng.standard_t(9, trials) > 4.5, math.exp(-(4.5**2) / 2)
    )


@claim(
    "third.true.gaussian-maximum-mean",
    basis="statistical",
    statement="The largest of n standard normals has mean at most sqrt(2 log n).",
)
@given(n=sizes(2, 50))
def test_gaussian_maximum_mean(evidence, n):
    # Jensen's inequality on the moment generating function.
    evidence.mean_at_most(
        lambda rng, trials: rng.standard_normal((trials, n)).max(axis=1),
        math.sqrt(2 * math.log(n)),
        within=(-np.inf, np.inf),
    )


@claim(
    "third.false.exponential-maximum-mean",
    basis="statistical",
    statement="The largest of n unit exponentials has mean at most log n + 1/2.",
)
@given(n=sizes(2, 50))
def test_exponential_maximum_mean(evidence, n):
    # The mean is H_n > log n + 0.577.
    evidence.mean_at_most(
        lambda rng, trials: rng.exponential(size=(trials, n)).max(axis=1),
        math.log(n) + 0.5,
        within=(0, np.inf),
    )


@claim(
    "third.true.khintchine-lower",
    basis="statistical",
    statement="A random signed sum of a unit vector has mean absolute value at least 1/sqrt 2.",
)
@given(n=sizes(1, 20), seed=seeds())
def test_khintchine_lower(evidence, n, seed):
    # Szarek's constant.
    a = evidence.rng(seed).standard_normal(n)
    a = a / np.linalg.norm(a)
    evidence.mean_at_least(
        lambda rng, trials: np.abs(rng.choice([-1, 1], (trials, n)) @ a),
        1 / math.sqrt(2),
        within=(0, np.abs(a).sum()),
    )


@claim(
    "third.false.walk-mean-gaussian-lower",
    basis="statistical",
    statement="After n steps a simple walk has mean distance at least sqrt(2n/pi).",
)
@given(n=sizes(1, 100))
def test_walk_mean_gaussian_lower(evidence, n):
    # It fails at each even n: at n = 2 the sides are 1 and 1.128.
    evidence.mean_at_least(
        lambda rng, trials: np.abs(2 * rng.binomial(n, 0.5, trials) - n),
        math.sqrt(2 * n / math.pi),
        within=(0, n),
    )


@claim(
    "third.true.inverse-binomial-mean",
    basis="statistical",
    statement="For binomial X, the mean of 1/(1 + X) is at most 1/((n + 1) p).",
)
@given(n=sizes(1, 200), p=reals(0.05, 0.95))
def test_inverse_binomial_mean(evidence, n, p):
    # The mean is the bound times 1 - (1 - p)^(n+1).
    evidence.mean_at_most(
        lambda rng, trials: 1 / (1 + rng.binomial(n, p, trials)), 1 / ((n + 1) * p), within=(0, 1)
    )


@claim(
    "third.false.lognormal-mean",
    basis="statistical",
    statement="For standard normal Z, exp(4Z) has mean at most exp(7.9).",
)
def test_lognormal_mean(evidence):
    # The mean is exp(8), carried by rare draws.
    evidence.mean_at_most(
        lambda rng, trials: np.exp(4 * rng.standard_normal(trials)),
        math.exp(7.9),
        within=(0, np.inf),
    )


@claim(
    "third.true.likelihood-ratio-mean",
    basis="statistical",
    statement="For standard normal Z, exp(s Z - s^2/2) has mean at least 0.95.",
)
@given(s=reals(0.1, 5))
def test_likelihood_ratio_mean(evidence, s):
    # The mean is one for each s.
    evidence.mean_at_least(
        lambda rng, trials: np.exp(s * rng.standard_normal(trials) - s * s / 2),
        0.95,
        within=(0, np.inf),
    )


@claim(
    "third.false.inverse-wishart-trace",
    basis="statistical",
    statement="For a 12 by 3 Gaussian X, the trace of the inverse of X'X has mean at most 3/9.",
)
def test_inverse_wishart_trace(evidence):
    # The mean is d/(n - d - 1) = 3/8.
    def sample(rng, trials):
        x = rng.standard_normal((trials, 12, 3))
        return np.trace(np.linalg.inv(x.transpose(0, 2, 1) @ x), axis1=1, axis2=2)

    evidence.mean_at_most(sample, 3 / 9, within=(0, np.inf))


@claim(
    "third.true.empirical-distribution-l1",
    basis="statistical",
    statement="The empirical law of n draws on k symbols has mean L1 error at most "
    "sqrt((k - 1)/n).",
)
@given(k=sizes(2, 20), n=sizes(1, 1000), seed=seeds())
def test_empirical_distribution_l1(evidence, k, n, seed):
    # Jensen, then Cauchy-Schwarz.
    p = evidence.rng(seed).dirichlet(np.ones(k))
    evidence.mean_at_most(
        lambda rng, trials: np.abs(rng.multinomial(n, p, trials) / n - p).sum(1),
        math.sqrt((k - 1) / n),
        within=(0, 2),
    )


@claim(
    "third.false.occupied-bins-upper",
    basis="statistical",
    statement="Throwing n balls into n bins fills at most a fraction 1 - 1/e on average.",
)
@given(n=sizes(5, 40))
def test_occupied_bins_upper(evidence, n):
    # (1 - 1/n)^n < 1/e, so the inequality is reversed.
    evidence.mean_at_most(
        lambda rng, trials: (rng.multinomial(n, np.full(n, 1 / n), trials) > 0).mean(axis=1),
        1 - 1 / math.e,
        within=(0, 1),
    )


@claim(
    "third.true.hedge-regret",
    basis="statistical",
    statement="Tuned Hedge on fair coin losses has mean regret below sqrt(n log K / 2).",
)
def test_hedge_regret(evidence):
    # The bound holds on each loss sequence; the declared range is the trivial one.
    n, experts, regrets = 200, 8, []
    rate = math.sqrt(8 * math.log(experts) / n)
    for seed in range(60):
        loss = evidence.rng(seed).integers(0, 2, (n, experts))
        weights = np.exp(-rate * (loss.cumsum(axis=0) - loss))
        weights /= weights.sum(axis=1, keepdims=True)
        regrets.append((weights * loss).sum() - loss.sum(axis=0).min())
    evidence.over_seeds(regrets, below=math.sqrt(n * math.log(experts) / 2), within=(-n, n))


@claim(
    "third.false.wigner-edge-constant",
    basis="statistical",
    statement="A 50 by 50 GOE matrix with unit off-diagonal variance has mean top eigenvalue "
    "below sqrt(2n).",
)
def test_wigner_edge_constant(evidence):
    # In this normalisation the edge is 2 sqrt n; the mean is about 13.4, not below 10.
    tops = []
    for seed in range(30):
        g = evidence.rng(seed).standard_normal((50, 50))
        tops.append(np.linalg.eigvalsh((g + g.T) / math.sqrt(2))[-1])
    evidence.over_seeds(tops, below=10, normal=True)


@claim(
    "third.true.gordon-operator-norm",
    basis="statistical",
    statement="A 60 by 20 Gaussian matrix has mean operator norm below sqrt 60 + sqrt 20.",
)
def test_gordon_operator_norm(evidence):
    # Gordon's theorem.
    norms = [np.linalg.norm(evidence.rng(seed).standard_normal((60, 20)), 2) for seed in range(40)]
    evidence.over_seeds(norms, below=math.sqrt(60) + math.sqrt(20), normal=True)


@claim(
    "third.false.poisson-median-below-mean",
    statement="A Poisson count is at most its mean with chance at least 0.4.",
)
@given(m=magnitudes(0.01, 1000))
def test_poisson_median_below_mean(evidence, m):
    # Just below m = 1 the chance is near 1/e.
    evidence.at_least(stats.poisson.cdf(math.floor(m), m), 0.4)


@claim(
    "third.false.coupon-collector-tail",
    basis="statistical",
    statement="Collecting 20 coupons takes over n log n + 2n draws with chance at most exp(-4).",
)
def test_coupon_collector_tail(evidence):
    # The right bound is exp(-2); the chance is about 0.12.
    def event(rng, trials):
        draws = rng.geometric(np.arange(1, 21) / 20, (trials, 20)).sum(axis=1)
        return draws > 20 * math.log(20) + 40

    evidence.probability_at_most(event, math.exp(-4))
