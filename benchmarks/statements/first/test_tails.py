"""Tail bounds, probabilities and means. Model-labelled; each comment gives the reason."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from theory import claim
from theory.strategies import magnitudes, reals, sizes


def normal_tail(t):
    return 0.5 * math.erfc(t / math.sqrt(2))


def binomial_tail(n, p, k):
    return sum(math.comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(k, n + 1))


@claim(
    "first.true.hoeffding-coins",
    basis="statistical",
    statement="The mean of n fair coins exceeds 1/2 + t with chance at most exp(-2 n t^2).",
)
@given(n=sizes(5, 200), t=reals(0.01, 0.1))
def test_hoeffding_coins(evidence, n, t):
    # Hoeffding's inequality.
    evidence.probability_at_most(
        lambda rng, trials: rng.binomial(n, 0.5, trials) / n > 0.5 + t, math.exp(-2 * n * t * t)
    )


@claim(
    "first.false.hoeffding-wrong-range",
    basis="statistical",
    statement="The mean of 100 random signs is at least 0.2 with chance at most exp(-8).",
)
def test_hoeffding_wrong_range(evidence):
    # The range is 2, not 1; the chance is 0.0284.
    evidence.probability_at_most(
        lambda rng, trials: 2 * rng.binomial(100, 0.5, trials) - 100 >= 20, math.exp(-8)
    )


@claim(
    "first.true.mills-upper",
    statement="The normal tail at t > 0 is at most the density at t divided by t.",
)
@given(t=magnitudes(1e-2, 40))
def test_mills_upper(evidence, t):
    # Bound the integrand by x / t times the density.
    evidence.at_most(normal_tail(t), math.exp(-t * t / 2) / (t * math.sqrt(2 * math.pi)))


@claim(
    "first.false.normal-tail-exponent", statement="The normal tail at t is at most exp(-0.52 t^2)."
)
@given(t=reals(0, 20))
def test_normal_tail_exponent(evidence, t):
    # The best exponent is 1/2; it fails from about t = 13.3.
    evidence.at_most(normal_tail(t), math.exp(-0.52 * t * t))


@claim(
    "first.true.chebyshev-tight",
    basis="statistical",
    statement="A variable equal to -3, 0, 3 with chances 1/18, 8/9, 1/18 obeys Chebyshev at 3.",
)
def test_chebyshev_tight(evidence):
    # The variance is 1, and the bound holds with equality.
    def event(rng, trials):
        return np.abs(rng.choice([-3, 0, 3], trials, p=[1 / 18, 8 / 9, 1 / 18])) >= 3

    evidence.probability_at_most(event, 1 / 9)


@claim(
    "first.false.markov-signed",
    basis="statistical",
    statement="A normal with mean 0.1 and variance 1 is at least 1 with chance at most 0.1.",
)
def test_markov_signed(evidence):
    # Markov needs a nonnegative variable; the chance is 0.184.
    evidence.probability_at_most(lambda rng, trials: rng.normal(0.1, 1, trials) >= 1, 0.1)


@claim(
    "first.true.chernoff-relative-entropy",
    statement="A binomial tail at k >= np is at most exp(-n KL(k/n, p)).",
)
@given(n=sizes(2, 300), p=reals(0.01, 0.5), u=reals(0, 1))
def test_chernoff_relative_entropy(evidence, n, p, u):
    # Chernoff-Hoeffding, with equality at k = n.
    k = min(n, math.ceil(n * (p + u * (1 - p))))
    q = k / n
    kl = q * math.log(q / p) + ((1 - q) * math.log((1 - q) / (1 - p)) if k < n else 0)
    evidence.at_most(binomial_tail(n, p, k), math.exp(-n * kl))


@claim(
    "first.false.chernoff-large-delta",
    statement="A binomial exceeds (1 + d) mu with chance at most exp(-mu d^2/3) for d up to 5.",
)
@given(n=sizes(10, 300), p=reals(0.01, 0.15), delta=reals(0, 5))
def test_chernoff_large_delta(evidence, n, p, delta):
    # This form needs d <= 1; take n = 100, p = 0.02, d = 4.9.
    mu = n * p
    evidence.at_most(
        binomial_tail(n, p, math.floor((1 + delta) * mu) + 1), math.exp(-mu * delta**2 / 3)
    )


@claim(
    "first.true.birthday-exact",
    basis="statistical",
    statement="Among 23 people a birthday is shared with chance 1 - prod(1 - k/365), k < 23.",
)
def test_birthday_exact(evidence):
    # Count the injective assignments.
    def event(rng, trials):
        days = np.sort(rng.integers(0, 365, (trials, 23), dtype=np.int16), axis=1)
        return (np.diff(days, axis=1) == 0).any(axis=1)

    evidence.probability_equals(event, 1 - np.prod(1 - np.arange(23) / 365))


@claim(
    "first.false.birthday-half",
    basis="statistical",
    statement="Among 23 people a birthday is shared with chance at most one half.",
)
def test_birthday_half(evidence):
    # The chance is 0.5073.
    def event(rng, trials):
        days = np.sort(rng.integers(0, 365, (trials, 23), dtype=np.int16), axis=1)
        return (np.diff(days, axis=1) == 0).any(axis=1)

    evidence.probability_at_most(event, 0.5)


@claim(
    "first.true.broken-stick",
    basis="statistical",
    statement="A stick broken at two uniform points makes a triangle with chance 1/4.",
)
def test_broken_stick(evidence):
    # Each of three disjoint failures has chance 1/4.
    def event(rng, trials):
        a, b = np.sort(rng.random((2, trials)), axis=0)
        return (a < 0.5) & (b - a < 0.5) & (b > 0.5)

    evidence.probability_equals(event, 0.25)


@claim(
    "first.false.derangement-limit-exact",
    basis="statistical",
    statement="A random permutation of 4 items has no fixed point with chance exactly 1/e.",
)
def test_derangement_limit_exact(evidence):
    # The chance is 9/24 = 0.375, against 0.3679.
    def event(rng, trials):
        return (np.argsort(rng.random((trials, 4)), axis=1) != np.arange(4)).all(axis=1)

    evidence.probability_equals(event, 1 / math.e)


@claim(
    "first.true.gaussian-maximum-mean",
    basis="statistical",
    statement="The expected maximum of n standard normals is at most sqrt(2 log n).",
)
@given(n=st.integers(2, 20))
def test_gaussian_maximum_mean(evidence, n):
    # Jensen with the moment generating function.
    evidence.mean_at_most(
        lambda rng, trials: rng.normal(size=(trials, n)).max(axis=1),
        math.sqrt(2 * math.log(n)),
        within=(-np.inf, np.inf),
    )


@claim(
    "first.false.gaussian-absolute-maximum",
    basis="statistical",
    statement="The expected largest magnitude of 3 standard normals is at most sqrt(log 3).",
)
def test_gaussian_absolute_maximum(evidence):
    # The mean is 1.326, against 1.048.
    evidence.mean_at_most(
        lambda rng, trials: np.abs(rng.normal(size=(trials, 3))).max(axis=1),
        math.sqrt(math.log(3)),
        within=(0, np.inf),
    )


@claim(
    "first.true.khintchine-lower",
    basis="statistical",
    statement="A sum of n random signs has expected magnitude at least sqrt(n/2).",
)
@given(n=st.integers(1, 30))
def test_khintchine_lower(evidence, n):
    # Szarek's sharp constant, with equality at n = 2.
    evidence.mean_at_least(
        lambda rng, trials: np.abs(2 * rng.binomial(n, 0.5, trials) - n),
        math.sqrt(n / 2),
        within=(0, n),
    )


@claim(
    "first.false.walk-gaussian-constant",
    basis="statistical",
    statement="A sum of 9 random signs has expected magnitude at most sqrt(18/pi).",
)
def test_walk_gaussian_constant(evidence):
    # The mean is 315/128 = 2.461, against 2.394.
    evidence.mean_at_most(
        lambda rng, trials: np.abs(2 * rng.binomial(9, 0.5, trials) - 9),
        math.sqrt(18 / math.pi),
        within=(0, 9),
    )


def coupon_times(rng, trials, n):
    return rng.geometric(np.arange(1, n + 1) / n, size=(trials, n)).sum(axis=1)


@claim(
    "first.true.coupon-tail",
    basis="statistical",
    statement="Collecting 10 coupons takes over ceil(10 log 10 + 30) draws with chance <= e^-3.",
)
def test_coupon_tail(evidence):
    # The union bound gives 10 * 0.9^54 = 0.034.
    evidence.probability_at_most(
        lambda rng, trials: coupon_times(rng, trials, 10) > math.ceil(10 * math.log(10) + 30),
        math.exp(-3),
    )


@claim(
    "first.false.coupon-mean",
    basis="statistical",
    statement="Collecting 10 coupons takes at most 10 (log 10 + 1/2) draws on average.",
)
def test_coupon_mean(evidence):
    # The mean is 29.29, against 28.03.
    evidence.mean_at_most(
        lambda rng, trials: coupon_times(rng, trials, 10),
        10 * (math.log(10) + 0.5),
        within=(10, np.inf),
    )


@claim(
    "first.true.laurent-massart",
    basis="statistical",
    statement="A chi-square with k degrees exceeds k + 2 sqrt(kx) + 2x with chance <= e^-x.",
)
@given(k=sizes(1, 1000), x=reals(0.1, 6))
def test_laurent_massart(evidence, k, x):
    # The Laurent-Massart bound.
    evidence.probability_at_most(
        lambda rng, trials: rng.chisquare(k, trials) > k + 2 * math.sqrt(k * x) + 2 * x,
        math.exp(-x),
    )


@claim(
    "first.false.chi-square-sub-gaussian",
    basis="statistical",
    statement="A chi-square with 2 degrees exceeds 2 + 2 sqrt(2x) with chance <= e^-x at x = 8.",
)
def test_chi_square_sub_gaussian(evidence):
    # The linear term is missing; the chance is e^-5.
    evidence.probability_at_most(lambda rng, trials: rng.chisquare(2, trials) > 10, math.exp(-8))


def ks_distance(rng, trials, n):
    u = np.sort(rng.random((trials, n)), axis=1)
    grid = np.arange(1, n + 1) / n
    return np.maximum(grid - u, u - grid + 1 / n).max(axis=1)


@claim(
    "first.true.dkw-two-sided",
    basis="statistical",
    statement="An empirical CDF of 20 points errs by over 0.25 with chance <= 2 exp(-2.5).",
)
def test_dkw_two_sided(evidence):
    # Dvoretzky-Kiefer-Wolfowitz with Massart's constant.
    evidence.probability_at_most(
        lambda rng, trials: ks_distance(rng, trials, 20) > 0.25, 2 * math.exp(-2.5)
    )


@claim(
    "first.false.dkw-missing-two",
    basis="statistical",
    statement="An empirical CDF of 20 points errs by over 0.25 with chance <= exp(-2.5).",
)
def test_dkw_missing_two(evidence):
    # The chance is 0.138, against 0.082.
    evidence.probability_at_most(
        lambda rng, trials: ks_distance(rng, trials, 20) > 0.25, math.exp(-2.5)
    )


@claim(
    "first.true.ville-likelihood-ratio",
    basis="statistical",
    statement="A Gaussian likelihood ratio reaches 20 within 25 steps with chance at most 1/20.",
)
def test_ville_likelihood_ratio(evidence):
    # Ville's inequality for a nonnegative martingale of mean 1.
    def event(rng, trials):
        logs = np.cumsum(0.5 * rng.normal(size=(trials, 25)) - 0.125, axis=1)
        return logs.max(axis=1) >= math.log(20)

    evidence.probability_at_most(event, 0.05)


@claim(
    "first.false.wald-interval-coverage",
    basis="statistical",
    statement="The Wald interval from 100 fair coins misses 1/2 with chance at most 0.05.",
)
def test_wald_interval_coverage(evidence):
    # It misses when the count is at least 10 from 50, with chance 0.0569.
    def event(rng, trials):
        p = rng.binomial(100, 0.5, trials) / 100
        return np.abs(p - 0.5) > 1.96 * np.sqrt(p * (1 - p) / 100)

    evidence.probability_at_most(event, 0.05)


@claim(
    "first.true.normal-six-sigma",
    basis="statistical",
    statement="A standard normal exceeds 6 with chance at most exp(-18).",
)
def test_normal_six_sigma(evidence):
    # Chernoff; the chance is 9.9e-10, against 1.5e-8.
    evidence.probability_at_most(lambda rng, trials: rng.normal(size=trials) > 6, math.exp(-18))


@claim(
    "first.false.laplace-gaussian-tail",
    basis="statistical",
    statement="A unit-variance Laplace variable exceeds 9 with chance at most exp(-81/2).",
)
def test_laplace_gaussian_tail(evidence):
    # The chance is exp(-9 sqrt 2) / 2 = 1.5e-6.
    evidence.probability_at_most(
        lambda rng, trials: rng.laplace(0, 2**-0.5, trials) > 9, math.exp(-81 / 2)
    )


@claim(
    "first.true.pareto-mean",
    basis="statistical",
    statement="A Pareto variable with minimum 1 and index 1.2 has mean at least 5.5.",
)
def test_pareto_mean(evidence):
    # The mean is 1.2 / 0.2 = 6.
    evidence.mean_at_least(lambda rng, trials: 1 + rng.pareto(1.2, trials), 5.5, within=(1, np.inf))


@claim(
    "first.false.st-petersburg-mean",
    basis="statistical",
    statement="The St Petersburg game pays at most 50 on average.",
)
def test_st_petersburg_mean(evidence):
    # The mean is infinite.
    evidence.mean_at_most(
        lambda rng, trials: 2.0 ** rng.geometric(0.5, trials), 50, within=(2, np.inf)
    )


@claim(
    "first.true.reciprocal-binomial-mean",
    basis="statistical",
    statement="For binomial X with n = 20 and p = 0.1, E 1/(1 + X) is at most 1/((n + 1) p).",
)
def test_reciprocal_binomial_mean(evidence):
    # The mean is (1 - 0.9^21) times the bound.
    evidence.mean_at_most(
        lambda rng, trials: 1 / (1 + rng.binomial(20, 0.1, trials)), 1 / 2.1, within=(0, 1)
    )


@claim(
    "first.false.plug-in-variance-unbiased",
    basis="statistical",
    statement="The plug-in variance of 20 uniform points has mean at least 1/12.",
)
def test_plug_in_variance_unbiased(evidence):
    # The mean is (19/20) / 12.
    evidence.mean_at_least(
        lambda rng, trials: rng.random((trials, 20)).var(axis=1), 1 / 12, within=(0, 0.25)
    )


@claim(
    "first.true.hoeffding-lemma",
    statement="A centred Bernoulli variable has log moment generating function <= s^2/8.",
)
@given(p=reals(0, 1), s=reals(-20, 20))
def test_hoeffding_lemma(evidence, p, s):
    # Hoeffding's lemma on a range of length 1.
    evidence.at_most(math.log(1 - p + p * math.exp(s)) - s * p, s * s / 8)


@claim(
    "first.false.berry-esseen-constant",
    statement="For n random signs, the CDF at 0 is within 0.39/sqrt(n) of one half.",
)
@given(n=sizes(1, 2000))
def test_berry_esseen_constant(evidence, n):
    # For even n, sqrt(n) times the gap rises to 1 / sqrt(2 pi) = 0.3989.
    gap = math.comb(n, n // 2) / 2 ** (n + 1) if n % 2 == 0 else 0.0
    evidence.at_most(gap, 0.39 / math.sqrt(n))


@claim(
    "first.true.random-cut-half",
    basis="statistical",
    statement="A random bipartition of the complete graph on 12 vertices cuts on average "
    "over 45 percent of its edges.",
)
def test_random_cut_half(evidence):
    # Each edge is cut with chance 1/2.
    values = []
    for seed in range(200):
        left = evidence.rng(seed).integers(0, 2, 12).sum()
        values.append(left * (12 - left) / 66)
    evidence.over_seeds(values, above=0.45, within=(0, 1))


@claim(
    "first.false.training-error-unbiased",
    basis="statistical",
    statement="Least squares with 5 features, 100 points and unit noise has mean training "
    "error above 1.",
)
def test_training_error_unbiased(evidence):
    # The mean is (100 - 5) / 100.
    values = []
    for seed in range(30):
        rng = evidence.rng(seed)
        x, y = rng.normal(size=(100, 5)), rng.normal(size=100)
        values.append(np.mean((y - x @ np.linalg.lstsq(x, y, rcond=None)[0]) ** 2))
    evidence.over_seeds(values, above=1.0, normal=True)


@claim(
    "first.true.gordon-operator-norm",
    basis="statistical",
    statement="A 30 by 20 Gaussian matrix has mean spectral norm below sqrt(30) + sqrt(20).",
)
def test_gordon_operator_norm(evidence):
    # Gordon's theorem.
    values = [np.linalg.norm(evidence.rng(seed).normal(size=(30, 20)), 2) for seed in range(40)]
    evidence.over_seeds(values, below=math.sqrt(30) + math.sqrt(20), normal=True)


@claim(
    "first.false.rare-loss-mean",
    basis="statistical",
    statement="A loss that is 1 with chance 0.02 and otherwise uniform on [0, 0.01] has mean "
    "below 0.015.",
)
def test_rare_loss_mean(evidence):
    # The mean is 0.02 + 0.98 * 0.005 = 0.0249.
    values = []
    for seed in range(20):
        rng = evidence.rng(seed)
        values.append(1.0 if rng.random() < 0.02 else rng.uniform(0, 0.01))
    evidence.over_seeds(values, below=0.015, within=(0, 1))


@claim(
    "first.true.gamblers-ruin",
    basis="statistical",
    statement="A fair walk from 1 reaches 4 before 0 with chance 1/4.",
)
def test_gamblers_ruin(evidence):
    # Optional stopping.
    def event(rng, trials):
        position = np.ones(trials, dtype=int)
        while (live := (position > 0) & (position < 4)).any():
            position[live] += rng.choice([-1, 1], live.sum())
        return position == 4

    evidence.probability_equals(event, 0.25)
