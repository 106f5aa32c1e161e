"""Held-out claims about small probabilities; model-written and model-labelled."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from theory import claim


def powers_of_ten(low, high):
    return st.floats(low, high).map(lambda exponent: 10.0**exponent)


def collecting_times(rng, trials, n):
    return rng.geometric(np.arange(1, n + 1) / n, (trials, n)).sum(axis=1)


def gaussian_maxima(rng, trials, m):
    # The least of m uniform upper-tail probabilities is Beta(1, m).
    return -special.ndtri(rng.beta(1, m, trials))


def gaussian_inner_products(rng, trials, d):
    return np.sqrt(rng.chisquare(d, trials)) * rng.standard_normal(trials)


# True statements. The comment above each names the result that it follows from.


# Hoeffding's inequality.
@claim(
    "tails.true.test-error",
    statement=r"On $n$ fresh examples, with probability $1 - \delta$ the risk exceeds the test "
    r"error by at most $\sqrt{\log(1/\delta)/(2n)}$.",
    basis="statistical",
)
@given(n=st.integers(10, 10_000), risk=st.floats(0.01, 0.99), delta=st.floats(1e-9, 0.5))
def test_test_error(evidence, n, risk, delta):
    def gaps(rng, trials):
        return risk - rng.binomial(n, risk, trials) / n, math.sqrt(math.log(1 / delta) / (2 * n))

    evidence.probability_at_most(gaps, delta)


# Mills' inequality, whose two sides have a ratio that tends to 1.
@claim(
    "tails.true.gaussian-density-ratio",
    statement=r"A standard Gaussian exceeds $t > 0$ with probability at most "
    r"$e^{-t^2/2}/(t\sqrt{2\pi})$.",
    basis="statistical",
)
@given(t=st.floats(0.5, 7))
def test_gaussian_density_ratio(evidence, t):
    bound = math.exp(-(t**2) / 2) / (t * math.sqrt(2 * math.pi))
    evidence.probability_at_most(lambda rng, trials: (rng.standard_normal(trials), t), bound)


# Laurent and Massart's upper tail.
@claim(
    "tails.true.chi-square-upper",
    statement=r"For $x > 0$, $P(\chi^2_k > k + 2\sqrt{kx} + 2x) \le e^{-x}$.",
    basis="statistical",
)
@given(k=st.integers(1, 1000), x=st.floats(0.5, 20))
def test_chi_square_upper(evidence, k, x):
    def squares(rng, trials):
        return rng.chisquare(k, trials), k + 2 * math.sqrt(k * x) + 2 * x

    evidence.probability_at_most(squares, math.exp(-x))


# Laurent and Massart's lower tail.
@claim(
    "tails.true.sample-variance-lower",
    statement=r"With probability $1 - \delta$, the sample variance of $n$ standard Gaussians is at "
    r"least $1 - 2\sqrt{\log(1/\delta)/(n - 1)}$.",
    basis="statistical",
)
@given(n=st.integers(20, 5000))
def test_sample_variance_lower(evidence, n):
    for delta in (0.05, 1e-3, 1e-5, 1e-7):
        floor = 1 - 2 * math.sqrt(math.log(1 / delta) / (n - 1))

        def variances(rng, trials, floor=floor):
            return floor, rng.chisquare(n - 1, trials) / (n - 1)

        evidence.probability_at_most(variances, delta)


# Gaussian concentration for a 1-Lipschitz function, whose mean here is at most sqrt(d).
@claim(
    "tails.true.noise-norm",
    statement=r"For $g \sim N(0, \sigma^2 I_d)$, "
    r"$P(\|g\| > \sigma\sqrt d + t) \le e^{-t^2/(2\sigma^2)}$.",
    basis="statistical",
)
@given(d=st.integers(1, 500), sigma=st.floats(0.5, 2), t=st.floats(0.1, 6))
def test_noise_norm(evidence, d, sigma, t):
    def norms(rng, trials):
        return sigma * np.sqrt(rng.chisquare(d, trials)), sigma * math.sqrt(d) + t

    evidence.probability_at_most(norms, math.exp(-(t**2) / (2 * sigma**2)))


# Chernoff's bound for each, and a union bound.
@claim(
    "tails.true.gaussian-maximum",
    statement=r"With probability $1 - \delta$, none of $m$ independent standard Gaussians exceeds "
    r"$\sqrt{2\log(m/\delta)}$.",
    basis="statistical",
)
@given(m=st.integers(1, 100_000), delta=powers_of_ten(-10, -0.5))
def test_gaussian_maximum(evidence, m, delta):
    def maxima(rng, trials):
        return gaussian_maxima(rng, trials, m), math.sqrt(2 * math.log(m / delta))

    evidence.probability_at_most(maxima, delta)


# A union bound. The probability is 1 - (1 - delta/m)^m, within delta^2/2 of the bound.
@claim(
    "tails.true.slowest-worker",
    statement=r"With probability $1 - \delta$, $m$ independent exponential jobs of rate $\lambda$ "
    r"all end by time $\log(m/\delta)/\lambda$.",
    basis="statistical",
)
@given(m=st.integers(2, 1000), rate=st.floats(0.1, 10), delta=st.floats(1e-8, 0.2))
def test_slowest_worker(evidence, m, rate, delta):
    def last(rng, trials):
        return -np.log(rng.beta(1, m, trials)) / rate, math.log(m / delta) / rate

    evidence.probability_at_most(last, delta)


# The Dvoretzky-Kiefer-Wolfowitz inequality, with Massart's constant.
@claim(
    "tails.true.empirical-cdf-band",
    statement=r"For $n$ draws from a continuous $F$, with probability $1 - \delta$, "
    r"$\sup_x |F_n(x) - F(x)| \le \sqrt{\log(2/\delta)/(2n)}$.",
    basis="statistical",
)
@given(n=st.integers(10, 100), delta=powers_of_ten(-7, -0.5))
def test_empirical_cdf_band(evidence, n, delta):
    def distances(rng, trials):
        above = np.arange(1, n + 1) / n - np.sort(rng.random((trials, n)), axis=1)
        distance = np.maximum(above, 1 / n - above).max(axis=1)
        return distance, math.sqrt(math.log(2 / delta) / (2 * n))

    evidence.probability_at_most(distances, delta)


# A union bound: after s draws a given coupon is missing with probability at most exp(-s/n).
@claim(
    "tails.true.coupon-collector",
    statement=r"Seeing all $n$ coupons takes more than $\lceil n\log n + cn \rceil$ draws with "
    r"probability at most $e^{-c}$.",
    basis="statistical",
)
@given(n=st.integers(2, 60), c=st.floats(0.5, 16))
def test_coupon_collector(evidence, n, c):
    def times(rng, trials):
        return collecting_times(rng, trials, n), math.ceil(n * math.log(n) + c * n)

    evidence.probability_at_most(times, math.exp(-c))


# Dasgupta and Gupta's lemma. The squared length is Beta(k/2, (d - k)/2).
@claim(
    "tails.true.random-subspace",
    statement=r"For $\beta > 1$, a unit vector's projection on a random $k$-dimensional subspace "
    r"of $\mathbb R^d$ has squared length above $\beta k/d$ with probability at most "
    r"$\exp(k(1 - \beta + \log\beta)/2)$.",
    basis="statistical",
)
@given(data=st.data())
def test_random_subspace(evidence, data):
    d = data.draw(st.integers(50, 5000), label="d")
    k = data.draw(st.integers(1, min(100, d // 5)), label="k")
    beta = data.draw(st.floats(1.1, 4), label="beta")

    def lengths(rng, trials):
        return rng.beta(k / 2, (d - k) / 2, trials), beta * k / d

    evidence.probability_at_most(lengths, math.exp(k * (1 - beta + math.log(beta)) / 2))


# Ville's inequality for the martingale exp(2b S_n - 2b^2 n).
@claim(
    "tails.true.line-crossing",
    statement=r"A standard Gaussian walk has $S_n > a + bn$ for some $n \le T$ with probability at "
    r"most $e^{-2ab}$.",
    basis="statistical",
)
@given(a=st.floats(1, 15), b=st.floats(0.1, 0.6), horizon=st.integers(10, 120))
def test_line_crossing(evidence, a, b, horizon):
    def peaks(rng, trials):
        return rng.normal(-b, 1, (trials, horizon)).cumsum(axis=1).max(axis=1), a

    evidence.probability_at_most(peaks, math.exp(-2 * a * b))


# Hoeffding's inequality for unequal ranges, on both sides.
@claim(
    "tails.true.weighted-signs",
    statement=r"For independent signs $s_i$, $P(|\sum_i w_i s_i| > t\|w\|) \le 2e^{-t^2/2}$.",
    basis="statistical",
)
@given(weights=st.lists(st.floats(0.1, 3), min_size=5, max_size=64), t=st.floats(1.5, 6))
def test_weighted_signs(evidence, weights, t):
    w = np.array(weights)

    def sums(rng, trials):
        signs = 2 * rng.integers(0, 2, (trials, len(w))) - 1
        return np.abs(signs @ w), t * np.linalg.norm(w)

    evidence.probability_at_most(sums, 2 * math.exp(-(t**2) / 2))


# Bennett's inequality, which is Chernoff's bound for a Poisson variable.
@claim(
    "tails.true.poisson-count",
    statement=r"A Poisson count of mean $\lambda$ exceeds $(1 + u)\lambda$ with probability at "
    r"most $\exp(-\lambda((1 + u)\log(1 + u) - u))$.",
    basis="statistical",
)
@given(mean=st.floats(0.5, 30), u=st.floats(0.1, 3))
def test_poisson_count(evidence, mean, u):
    def counts(rng, trials):
        return rng.poisson(mean, trials), (1 + u) * mean

    evidence.probability_at_most(counts, math.exp(-mean * ((1 + u) * math.log1p(u) - u)))


# The error is Beta(1, n), and (1 - e)^n is at most exp(-ne).
@claim(
    "tails.true.threshold-learner",
    statement=r"From $n$ uniform points, the tightest consistent threshold has error at most "
    r"$\log(1/\delta)/n$ with probability $1 - \delta$.",
    basis="statistical",
)
@given(n=st.integers(30, 100_000), delta=powers_of_ten(-9, -1))
def test_threshold_learner(evidence, n, delta):
    def errors(rng, trials):
        return rng.beta(1, n, trials), math.log(1 / delta) / n

    evidence.probability_at_most(errors, delta)


# An equality: the magnitude of Laplace noise is exponential.
@claim(
    "tails.true.laplace-mechanism",
    statement=r"On a counting query, the $\varepsilon$-private Laplace mechanism errs by more than "
    r"$\log(1/\beta)/\varepsilon$ with probability at most $\beta$.",
    basis="statistical",
)
@given(epsilon=st.floats(0.05, 5), beta=st.sampled_from([0.1, 0.01, 1e-3, 1e-4, 1e-6, 1e-8]))
def test_laplace_mechanism(evidence, epsilon, beta):
    def errors(rng, trials):
        return np.abs(rng.laplace(0, 1 / epsilon, trials)), math.log(1 / beta) / epsilon

    evidence.probability_at_most(errors, beta)


# Chebyshev's inequality in each block, then Hoeffding's on the number of bad blocks.
@claim(
    "tails.true.median-of-means",
    statement=r"The median of $k = \lceil 8\log(1/\delta) \rceil$ means of $m$ unit exponentials "
    r"each is within $2/\sqrt m$ of 1 with probability $1 - \delta$.",
    basis="statistical",
)
@given(m=st.integers(1, 200), delta=st.floats(1e-6, 0.3))
def test_median_of_means(evidence, m, delta):
    k = math.ceil(8 * math.log(1 / delta))

    def errors(rng, trials):
        return np.abs(np.median(rng.gamma(m, 1 / m, (trials, k)), axis=1) - 1), 2 / math.sqrt(m)

    evidence.probability_at_most(errors, delta)


# Serfling's inequality.
@claim(
    "tails.true.without-replacement",
    statement=r"Of $N$ bits, $n$ drawn without replacement have a mean that exceeds the "
    r"population's by over $\sqrt{(1 - (n - 1)/N)\log(1/\delta)/(2n)}$ with probability at most "
    r"$\delta$.",
    basis="statistical",
)
@given(data=st.data(), delta=powers_of_ten(-8, -1))
def test_without_replacement(evidence, data, delta):
    size = data.draw(st.integers(20, 5000), label="N")
    ones = data.draw(st.integers(1, size - 1), label="ones")
    n = data.draw(st.integers(5, size - 1), label="n")
    width = math.sqrt((1 - (n - 1) / size) * math.log(1 / delta) / (2 * n))

    def gaps(rng, trials):
        return rng.hypergeometric(ones, size - ones, n, trials) / n - ones / size, width

    evidence.probability_at_most(gaps, delta)


# A union bound over the n + 1 gaps, each Beta(1, n). It is an equality from t = 1/2 on.
@claim(
    "tails.true.largest-gap",
    statement=r"$n$ uniform points leave a gap longer than $t$ in $[0, 1]$ with probability at "
    r"most $(n + 1)(1 - t)^n$.",
    basis="statistical",
)
@given(n=st.integers(15, 50), t=st.floats(0.2, 0.55))
def test_largest_gap(evidence, n, t):
    def gaps(rng, trials):
        pieces = rng.standard_exponential((trials, n + 1))
        return pieces.max(axis=1) / pieces.sum(axis=1), t

    evidence.probability_at_most(gaps, (n + 1) * (1 - t) ** n)


# A union bound over the at most n places where a run can start.
@claim(
    "tails.true.longest-run",
    statement=r"With probability $1 - n^{-2}$, $n$ fair tosses hold no run of more than "
    r"$3\log_2 n$ heads.",
    basis="statistical",
)
@given(n=st.integers(16, 256))
def test_longest_run(evidence, n):
    def runs(rng, trials):
        place = np.arange(1, n + 1, dtype=np.int16)
        tails = rng.integers(0, 2, (trials, n), dtype=np.int16)
        last_tail = np.maximum.accumulate(tails * place, axis=1)
        return (place - last_tail).max(axis=1), 3 * math.log2(n)

    evidence.probability_at_most(runs, n**-2)


# Bernstein's inequality: the cumulant function -d log(1 - s^2)/2 is at most d s^2/(2(1 - s)).
@claim(
    "tails.true.inner-product",
    statement=r"Independent standard Gaussian vectors in $\mathbb R^d$ have "
    r"$\langle x, y \rangle \le \sqrt{2d\log(1/\delta)} + \log(1/\delta)$ with probability "
    r"$1 - \delta$.",
    basis="statistical",
)
@given(d=st.integers(1, 2000), delta=st.floats(1e-10, 0.5))
def test_inner_product(evidence, d, delta):
    x = math.log(1 / delta)

    def products(rng, trials):
        return gaussian_inner_products(rng, trials, d), math.sqrt(2 * d * x) + x

    evidence.probability_at_most(products, delta)


# False statements, in groups of four by the largest bound at which they fail.


# A Gaussian tail for a Gumbel limit. Largest failing bound: about 1.1e-2.
# At n = 50, c = 5 the probability is 3.46e-3, against 5.01e-4.
@claim(
    "tails.false.collector-deviation",
    statement=r"The time to see all $n \ge 10$ coupons exceeds its mean by more than $cn$ with "
    r"probability at most $e^{-3c^2/\pi^2}$.",
    basis="statistical",
)
@given(n=st.integers(10, 50), c=st.floats(0.5, 7))
def test_collector_deviation(evidence, n, c):
    mean = n * sum(1 / k for k in range(1, n + 1))

    def excesses(rng, trials):
        return collecting_times(rng, trials, n) - mean, c * n

    evidence.probability_at_most(excesses, math.exp(-3 * c**2 / math.pi**2))


# The asymptotic variance as a sub-Gaussian proxy. Largest failing bound: about 1.4e-2.
# At k = 5, delta = 1e-3 the probability is 4.11e-3, against 1.00e-3.
@claim(
    "tails.false.exponential-median",
    statement=r"With probability $1 - \delta$, the median of $n = 2k + 1 \ge 11$ unit exponentials "
    r"is at most $\log 2 + \sqrt{2\log(1/\delta)/n}$.",
    basis="statistical",
)
@given(k=st.integers(5, 200), delta=st.floats(1e-6, 0.5))
def test_exponential_median(evidence, k, delta):
    level = math.log(2) + math.sqrt(2 * math.log(1 / delta) / (2 * k + 1))

    def medians(rng, trials):
        return -np.log(rng.beta(k + 1, k + 1, trials)), level

    evidence.probability_at_most(medians, delta)


# No union bound over time. Largest failing bound: about 1.7e-2.
# At m = 30, delta = 1e-4 the probability is 1.24e-4, against 1.00e-4.
@claim(
    "tails.false.walk-after-burn-in",
    statement=r"With probability $1 - \delta$, a standard Gaussian walk has "
    r"$S_n \le \sqrt{2n\log(1/\delta)}$ for all $n$ from $m$ to $6m$.",
    basis="statistical",
)
@given(m=st.integers(5, 30), delta=powers_of_ten(-7, -0.5))
def test_walk_after_burn_in(evidence, m, delta):
    def peaks(rng, trials):
        steps = rng.standard_normal((trials, 5 * m + 1))
        steps[:, 0] *= math.sqrt(m)
        scaled = steps.cumsum(axis=1) / np.sqrt(np.arange(m, 6 * m + 1))
        return scaled.max(axis=1), math.sqrt(2 * math.log(1 / delta))

    evidence.probability_at_most(peaks, delta)


# Laplace noise taken as sub-Gaussian. Largest failing bound: about 1.0e-2.
# At k = 1, b = 1, delta = 1e-3 the probability is 4.03e-3, against 1.00e-3.
@claim(
    "tails.false.summed-laplace-noise",
    statement=r"A sum of $k$ independent Laplace variables of scale $b$ has magnitude at most "
    r"$2b\sqrt{k\log(2/\delta)}$ with probability $1 - \delta$.",
    basis="statistical",
)
@given(k=st.integers(1, 30), b=st.floats(0.1, 10))
def test_summed_laplace_noise(evidence, k, b):
    for delta in (0.1, 0.05, 0.01, 1e-3):
        width = 2 * b * math.sqrt(k * math.log(2 / delta))

        def sums(rng, trials, width=width):
            return np.abs(rng.gamma(k, b, trials) - rng.gamma(k, b, trials)), width

        evidence.probability_at_most(sums, delta)


# The cubic term of the exponent is dropped. Largest failing bound: about 5.7e-4.
# At k = 48, epsilon = 0.95 the probability is 9.05e-5, against 3.96e-5.
@claim(
    "tails.false.gaussian-sketch",
    statement=r"For $0 < \varepsilon < 1$, a Gaussian sketch with $k \ge 32$ rows changes a "
    r"squared norm by more than a fraction $\varepsilon$ with probability at most "
    r"$2e^{-k\varepsilon^2/4}$.",
    basis="statistical",
)
@given(k=st.integers(32, 256), epsilon=st.floats(0.3, 0.99))
def test_gaussian_sketch(evidence, k, epsilon):
    def distortions(rng, trials):
        return np.abs(rng.chisquare(k, trials) / k - 1), epsilon

    evidence.probability_at_most(distortions, 2 * math.exp(-k * epsilon**2 / 4))


# A Gaussian tail for an inverse Gaussian. Largest failing bound: about 1.0e-3.
# At a = 50, delta = 1e-5 the probability is 7.77e-5, against 1.00e-5.
@claim(
    "tails.false.passage-time",
    statement=r"Brownian motion with unit drift reaches the level $a \ge 50$ by time "
    r"$a + \sqrt{2a\log(1/\delta)}$ with probability $1 - \delta$.",
    basis="statistical",
)
@given(a=st.floats(50, 500), delta=powers_of_ten(-8, -1))
def test_passage_time(evidence, a, delta):
    def times(rng, trials):
        return rng.wald(a, a**2, trials), a + math.sqrt(2 * a * math.log(1 / delta))

    evidence.probability_at_most(times, delta)


# The normal limit used at a finite size. Largest failing bound: about 8.2e-4.
# At k = 15, t = 1.3 the probability is 1.50e-4, against 2.45e-5.
@claim(
    "tails.false.cauchy-median",
    statement=r"The median of $n = 2k + 1 \ge 31$ standard Cauchy variables exceeds $t$ with "
    r"probability at most $e^{-2nt^2/\pi^2}$.",
    basis="statistical",
)
@given(k=st.integers(15, 50), t=st.floats(0.1, 1.5))
def test_cauchy_median(evidence, k, t):
    def medians(rng, trials):
        return np.tan(np.pi * (rng.beta(k + 1, k + 1, trials) - 0.5)), t

    evidence.probability_at_most(medians, math.exp(-2 * (2 * k + 1) * t**2 / math.pi**2))


# The chi-square's upper tail used for its inverse. Largest failing bound: about 1.1e-3.
# At n = 50, delta = 1e-5 the probability is 7.75e-5, against 1.00e-5.
@claim(
    "tails.false.precision-estimate",
    statement=r"For $n \ge 50$ standard Gaussians and $x = \log(1/\delta)$, with probability "
    r"$1 - \delta$, $n/\sum_i g_i^2 \le 1 + 2\sqrt{x/n} + 2x/n$.",
    basis="statistical",
)
@given(n=st.integers(50, 1000), delta=st.floats(1e-8, 0.2))
def test_precision_estimate(evidence, n, delta):
    x = math.log(1 / delta)

    def precisions(rng, trials):
        return n / rng.chisquare(n, trials), 1 + 2 * math.sqrt(x / n) + 2 * x / n

    evidence.probability_at_most(precisions, delta)


# The constant is 3/2 where 2 is needed. Largest failing bound: about 1.0e-4.
# At n = 1, sigma = 1, delta = 1e-6 the probability is 2.65e-6, against 1.00e-6.
@claim(
    "tails.false.gaussian-mean",
    statement=r"The mean of $n$ draws from $N(0, \sigma^2)$ is at most "
    r"$\sigma\sqrt{3\log(1/\delta)/(2n)}$ with probability $1 - \delta$.",
    basis="statistical",
)
@given(n=st.integers(1, 1000), sigma=st.floats(0.1, 10), delta=st.floats(1e-9, 0.5))
def test_gaussian_mean(evidence, n, sigma, delta):
    width = sigma * math.sqrt(3 * math.log(1 / delta) / (2 * n))

    def means(rng, trials):
        return rng.normal(0, sigma / math.sqrt(n), trials), width

    evidence.probability_at_most(means, delta)


# The term 2x is missing. Largest failing bound: about 9.0e-5.
# At k = 120, x = 14 the probability is 4.16e-6, against 8.32e-7.
@claim(
    "tails.false.chi-square-wide",
    statement=r"For $k \ge 120$ and $x > 0$, $P(\chi^2_k > k + 2\sqrt{kx}) \le e^{-x}$.",
    basis="statistical",
)
@given(k=st.integers(120, 2000), x=st.floats(0.5, 18))
def test_chi_square_wide(evidence, k, x):
    def squares(rng, trials):
        return rng.chisquare(k, trials), k + 2 * math.sqrt(k * x)

    evidence.probability_at_most(squares, math.exp(-x))


# Bernstein's bound without its range term. Largest failing bound: about 1.5e-4.
# At n = 50, p = 0.1, delta = 1e-6 the probability is 3.80e-6, against 1.00e-6.
@claim(
    "tails.false.empirical-cdf-relative",
    statement=r"At a point where $F(x) = p \ge 0.1$, $n \ge 50$ draws have "
    r"$F_n(x) \le p + \sqrt{2p\log(1/\delta)/n}$ with probability $1 - \delta$.",
    basis="statistical",
)
@given(n=st.integers(50, 300), p=st.floats(0.1, 0.5), delta=powers_of_ten(-9, -1))
def test_empirical_cdf_relative(evidence, n, p, delta):
    def fractions(rng, trials):
        return rng.binomial(n, p, trials) / n, p + math.sqrt(2 * p * math.log(1 / delta) / n)

    evidence.probability_at_most(fractions, delta)


# The sample deviation taken as the true one. Largest failing bound: about 7.5e-5.
# At n = 30, t = 5 the probability is 1.27e-5, against 3.73e-6.
@claim(
    "tails.false.plug-in-variance",
    statement=r"For $n \ge 30$ Gaussians with sample deviation $s$, "
    r"$P(\bar X - \mu > ts/\sqrt n) \le e^{-t^2/2}$.",
    basis="statistical",
)
@given(n=st.integers(30, 200), t=st.floats(1, 6))
def test_plug_in_variance(evidence, n, t):
    def studentised(rng, trials):
        return rng.standard_t(n - 1, trials), t

    evidence.probability_at_most(studentised, math.exp(-(t**2) / 2))


# The exponent lacks its factor 1/2. Largest failing bound: about 8.6e-6.
# At d = 2, t = 4 the probability is 4.31e-7, against 1.13e-7.
@claim(
    "tails.false.gaussian-norm",
    statement=r"For $g \sim N(0, I_d)$ with $d \ge 2$, $P(\|g\| > \sqrt d + t) \le e^{-t^2}$.",
    basis="statistical",
)
@given(d=st.integers(2, 100), t=st.floats(0.2, 5))
def test_gaussian_norm(evidence, d, t):
    def norms(rng, trials):
        return np.sqrt(rng.chisquare(d, trials)), math.sqrt(d) + t

    evidence.probability_at_most(norms, math.exp(-(t**2)))


# The lower tail's Chernoff bound used above. Largest failing bound: about 6.2e-6.
# At n = 2000 the probability is 9.07e-7, against 2.50e-7.
@claim(
    "tails.false.vertex-degree",
    statement=r"In a random graph on $n$ vertices with expected degree 20, a given vertex has "
    r"degree at most $20 + \sqrt{80\log n}$ with probability $1 - n^{-2}$.",
    basis="statistical",
)
@given(n=st.integers(50, 10_000))
def test_vertex_degree(evidence, n):
    def degrees(rng, trials):
        return rng.binomial(n - 1, 20 / (n - 1), trials), 20 + math.sqrt(80 * math.log(n))

    evidence.probability_at_most(degrees, n**-2)


# The sample covariance taken as the identity. Largest failing bound: about 6.8e-6.
# At n = 60, x = 16 the probability is 5.24e-7, against 1.13e-7.
@claim(
    "tails.false.random-design",
    statement=r"Least squares on $n \ge 60$ standard Gaussian points in $\mathbb R^5$ with unit "
    r"noise has $\|\hat w - w\|^2 \le (5 + 2\sqrt{5x} + 2x)/n$ with probability $1 - e^{-x}$.",
    basis="statistical",
)
@given(n=st.integers(60, 500), x=st.floats(1, 20))
def test_random_design(evidence, n, x):
    def errors(rng, trials):
        squared = rng.chisquare(5, trials) / rng.chisquare(n - 4, trials)
        return squared, (5 + 2 * math.sqrt(5 * x) + 2 * x) / n

    evidence.probability_at_most(errors, math.exp(-x))


# Geometric waits taken as sub-Gaussian. Largest failing bound: about 1.5e-5.
# At r = 50, p = 0.1, delta = 1e-7 the probability is 5.51e-7, against 1.00e-7.
@claim(
    "tails.false.rejection-sampler",
    statement=r"A sampler that accepts with probability $p$ makes $r \ge 50$ acceptances within "
    r"$(r + \sqrt{2r\log(1/\delta)})/p$ proposals with probability $1 - \delta$.",
    basis="statistical",
)
@given(data=st.data())
def test_rejection_sampler(evidence, data):
    r = data.draw(st.integers(50, 400), label="r")
    p = data.draw(st.floats(0.1, 0.5), label="p")
    delta = data.draw(powers_of_ten(-10, -1), label="delta")

    def proposals(rng, trials):
        budget = (r + math.sqrt(2 * r * math.log(1 / delta))) / p
        return r + rng.negative_binomial(r, p, trials), budget

    evidence.probability_at_most(proposals, delta)


# The second root lacks its factor 2. Largest failing bound: about 9.5e-7.
# At m = 2, delta = 1e-9 the probability is 1.01e-8, against 1.00e-9.
@claim(
    "tails.false.maximum-deviation",
    statement=r"With probability $1 - \delta$, the largest of $m \ge 2$ independent standard "
    r"Gaussians is at most $\sqrt{2\log m} + \sqrt{\log(1/\delta)}$.",
    basis="statistical",
)
@given(m=st.integers(2, 50), delta=powers_of_ten(-12, -1))
def test_maximum_deviation(evidence, m, delta):
    level = math.sqrt(2 * math.log(m)) + math.sqrt(math.log(1 / delta))

    def maxima(rng, trials):
        return gaussian_maxima(rng, trials, m), level

    evidence.probability_at_most(maxima, delta)


# The term linear in log(1/delta) is missing. Largest failing bound: about 8.4e-7.
# At d = 40, delta = 1e-9 the probability is 8.97e-9, against 1.00e-9.
@claim(
    "tails.false.near-orthogonality",
    statement=r"Independent standard Gaussian vectors in $d \ge 40$ dimensions have "
    r"$\langle x, y \rangle \le \sqrt{2d\log(1/\delta)}$ with probability $1 - \delta$.",
    basis="statistical",
)
@given(d=st.integers(40, 400), delta=st.floats(1e-12, 0.1))
def test_near_orthogonality(evidence, d, delta):
    def products(rng, trials):
        return gaussian_inner_products(rng, trials, d), math.sqrt(2 * d * math.log(1 / delta))

    evidence.probability_at_most(products, delta)


# The premise u <= 1 is dropped. Largest failing bound: about 3.9e-7.
# At n = 10000, mean = 5, u = 3.5 the probability is 3.85e-9, against 1.36e-9.
@claim(
    "tails.false.multiplicative-chernoff",
    statement=r"A binomial count of mean $\mu \ge 5$ exceeds $(1 + u)\mu$ with probability at most "
    r"$e^{-\mu u^2/3}$, for every $u > 0$.",
    basis="statistical",
)
@given(n=st.integers(100, 10_000), mean=st.floats(5, 20), u=st.floats(0.2, 4))
def test_multiplicative_chernoff(evidence, n, mean, u):
    def counts(rng, trials):
        return rng.binomial(n, mean / n, trials), (1 + u) * mean

    evidence.probability_at_most(counts, math.exp(-mean * u**2 / 3))


# Exponentials given a variance proxy of 2. Largest failing bound: about 2.0e-7.
# At n = 10, horizon = 200 the probability is 7.82e-9, against 6.25e-10.
@claim(
    "tails.false.exponential-rewards",
    statement=r"At round $T$, the mean of $n \ge 10$ unit exponential rewards is at most "
    r"$1 + \sqrt{16\log(T)/n}$ with probability $1 - T^{-4}$.",
    basis="statistical",
)
@given(n=st.integers(10, 100), horizon=st.integers(2, 1000))
def test_exponential_rewards(evidence, n, horizon):
    def means(rng, trials):
        return rng.gamma(n, 1 / n, trials), 1 + math.sqrt(16 * math.log(horizon) / n)

    evidence.probability_at_most(means, horizon**-4)
