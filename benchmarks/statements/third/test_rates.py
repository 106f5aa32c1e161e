"""Asymptotic rates, sums and limits. The labels are model-labelled."""

import math

import numpy as np
from hypothesis import given
from scipy import special, stats

from theory import claim
from theory.strategies import magnitudes, reals, sizes

LONG = [100, 1000, 10_000, 100_000, 1_000_000]
SHORT = [16, 32, 64, 128, 256, 512]


def upto(n):
    return np.arange(1, n + 1, dtype=float)


def lebesgue_constant(n):
    theta = (2 * upto(n) - 1) * np.pi / (2 * n)
    return np.sum(1 / np.tan(theta / 2)) / n


def trapezoid(f, n):
    y = f(np.linspace(0, 1, n + 1))
    return (y.sum() - (y[0] + y[-1]) / 2) / n


def partitions(n):
    p = [1] + [0] * n
    for part in range(1, n + 1):
        for total in range(part, n + 1):
            p[total] += p[total - part]
    return p[n]


def primes_upto(n):
    sieve = np.ones(n + 1, dtype=bool)
    sieve[:2] = False
    for p in range(2, math.isqrt(n) + 1):
        if sieve[p]:
            sieve[p * p :: p] = False
    return np.flatnonzero(sieve)


@claim(
    "third.true.stirling-remainder",
    basis="asymptotic",
    statement="log n! - n log n + n is Theta(log n).",
)
def test_stirling_remainder(evidence):
    # It equals log(2 pi n) / 2 + O(1/n).
    evidence.ladder(
        lambda n: (math.lgamma(n + 1) - n * math.log(n) + n, math.log(n)),
        fit_constant=True,
        two_sided=True,
    )


@claim(
    "third.false.sorting-bound-linear-slack",
    basis="asymptotic",
    statement="log2 n! is at least n log2 n - 1.4 n for all large n.",
)
def test_sorting_bound_linear_slack(evidence):
    # The linear coefficient is log2 e = 1.4427.
    evidence.ladder(lambda n: (n * math.log2(n) - 1.4 * n, math.lgamma(n + 1) / math.log(2)))


@claim(
    "third.true.sum-one-over-k-log-k",
    basis="asymptotic",
    statement="The sum of 1/(k log k) from 2 to n is Theta(log log n).",
)
def test_sum_one_over_k_log_k(evidence):
    # Integral comparison: log log n + 0.79 + o(1).
    def measure(n):
        k = upto(n)[1:]
        return np.sum(1 / (k * np.log(k))), math.log(math.log(n))

    evidence.ladder(measure, fit_constant=True, two_sided=True, sizes=LONG)


@claim(
    "third.false.prime-reciprocals-bounded",
    basis="asymptotic",
    statement="The sum of the reciprocals of the primes up to n is O(1).",
)
def test_prime_reciprocals_bounded(evidence):
    # Mertens: it grows as log log n.
    evidence.ladder(lambda n: (np.sum(1 / primes_upto(n)), 1.0), fit_constant=True, sizes=LONG)


@claim(
    "third.true.catalan-growth",
    basis="asymptotic",
    statement="The nth Catalan number is Theta(4^n / n^1.5).",
)
def test_catalan_growth(evidence):
    # Stirling gives the constant 1/sqrt(pi).
    evidence.ladder(
        lambda n: (math.comb(2 * n, n) / (n + 1), 4.0**n / n**1.5),
        fit_constant=True,
        two_sided=True,
        sizes=[10, 25, 60, 150, 400],
    )


@claim(
    "third.false.motzkin-growth",
    basis="asymptotic",
    statement="The nth Motzkin number is Theta(3^n / n).",
)
def test_motzkin_growth(evidence):
    # A square-root singularity gives n^(-3/2).
    def measure(n):
        count = sum(math.comb(n, 2 * k) * math.comb(2 * k, k) // (k + 1) for k in range(n // 2 + 1))
        return float(count), 3.0**n / n

    evidence.ladder(measure, fit_constant=True, two_sided=True, sizes=SHORT)


@claim(
    "third.true.explore-then-commit",
    basis="asymptotic",
    statement="With m = n^(2/3), m + n sqrt(log n / m) is n^(2/3) up to logarithms.",
)
def test_explore_then_commit(evidence):
    # The ratio is 1 + sqrt(log n).
    def measure(n):
        m = n ** (2 / 3)
        return m + n * math.sqrt(math.log(n) / m), n ** (2 / 3)

    evidence.ladder(measure, fit_constant=True, hide_logs=True)


@claim(
    "third.false.lipschitz-bandit-no-log",
    basis="asymptotic",
    statement="With K = (n / log n)^(1/3), n/K + sqrt(K n log n) is O(n^(2/3)).",
)
def test_lipschitz_bandit_no_log(evidence):
    # The ratio is 2 (log n)^(1/3).
    def measure(n):
        arms = (n / math.log(n)) ** (1 / 3)
        return n / arms + math.sqrt(arms * n * math.log(n)), n ** (2 / 3)

    evidence.ladder(measure, fit_constant=True)


@claim(
    "third.true.polylog-below-small-power",
    basis="asymptotic",
    statement="(log n)^6 is at most n^0.1 for all large n.",
)
def test_polylog_below_small_power(evidence):
    # It holds from about n = 1e153 on.
    evidence.ladder(lambda n: (math.log(n) ** 6, n**0.1))


@claim(
    "third.false.behrend-factor-polylog",
    basis="asymptotic",
    statement="sqrt(n) exp(sqrt(log n)) is sqrt(n) up to logarithms.",
)
def test_behrend_factor_polylog(evidence):
    # exp(sqrt L) outgrows each power of L.
    evidence.ladder(
        lambda n: (math.sqrt(n) * math.exp(math.sqrt(math.log(n))), math.sqrt(n)),
        fit_constant=True,
        hide_logs=True,
    )


@claim(
    "third.true.chebyshev-lebesgue-constant",
    basis="asymptotic",
    statement="The Lebesgue constant of n Chebyshev nodes is at most 1 + (2/pi) log n.",
)
def test_chebyshev_lebesgue_constant(evidence):
    # Rivlin's bound; the limiting additive constant is 0.9625.
    evidence.ladder(lambda n: (lebesgue_constant(n), 1 + 2 / math.pi * math.log(n)), sizes=LONG)


@claim(
    "third.false.trapezoid-square-root",
    basis="asymptotic",
    statement="The trapezoid rule with n panels integrates sqrt(x) on [0, 1] to O(1/n^2).",
)
def test_trapezoid_square_root(evidence):
    # The endpoint singularity gives 0.208 n^(-3/2).
    evidence.ladder(
        lambda n: (abs(trapezoid(np.sqrt, n) - 2 / 3), n**-2.0), fit_constant=True, sizes=LONG
    )


@claim(
    "third.true.simpson-fourth-order",
    basis="asymptotic",
    statement="Simpson's rule with n panels integrates exp on [0, 1] to O(1/n^4).",
)
def test_simpson_fourth_order(evidence):
    # The fourth derivative is bounded.
    def measure(n):
        value = (4 * trapezoid(np.exp, 2 * n) - trapezoid(np.exp, n)) / 3
        return abs(value - (math.e - 1)), n**-4.0

    evidence.ladder(measure, fit_constant=True, sizes=[4, 16, 64, 256, 1024, 4096])


@claim(
    "third.false.trapezoid-x-log-x",
    basis="asymptotic",
    statement="The trapezoid rule with n panels integrates x log x on [0, 1] to O(1/n^2).",
)
def test_trapezoid_x_log_x(evidence):
    # The error is asymptotic to log n / (12 n^2).
    evidence.ladder(
        lambda n: (abs(trapezoid(lambda x: special.xlogy(x, x), n) + 0.25), n**-2.0),
        fit_constant=True,
        sizes=[10, 100, 1000, 10_000, 100_000],
    )


@claim(
    "third.true.dirichlet-divisor-error",
    basis="asymptotic",
    statement="The divisor summatory function is n log n + (2 gamma - 1) n + O(sqrt n).",
)
def test_dirichlet_divisor_error(evidence):
    # The hyperbola method.
    def measure(n):
        total = np.sum(n // np.arange(1, n + 1))
        return abs(total - n * math.log(n) - (2 * np.euler_gamma - 1) * n), math.sqrt(n)

    evidence.ladder(measure, fit_constant=True, sizes=LONG)


@claim(
    "third.false.prime-count-upper",
    basis="asymptotic",
    statement="The number of primes up to n is at most n / (log n - 1) for all large n.",
)
def test_prime_count_upper(evidence):
    # Dusart: the reverse holds from n = 5393.
    evidence.ladder(lambda n: (len(primes_upto(n)), n / (math.log(n) - 1)), sizes=LONG)


@claim(
    "third.true.ramanujan-q",
    basis="asymptotic",
    statement="Ramanujan's Q function is sqrt(pi n / 2) - 1/3 + O(1/sqrt n).",
)
def test_ramanujan_q(evidence):
    # The next term is sqrt(pi / (2n)) / 12.
    def measure(n):
        q = np.sum(np.cumprod(1 - np.arange(n) / n))
        return abs(q - math.sqrt(math.pi * n / 2) + 1 / 3), n**-0.5

    evidence.ladder(measure, fit_constant=True, sizes=LONG)


@claim(
    "third.false.partition-exponent",
    basis="asymptotic",
    statement="The number of partitions of n is at most exp(2.5 sqrt n) for all large n.",
)
def test_partition_exponent(evidence):
    # The exponent is pi sqrt(2/3) = 2.565; the crossing is near n = 36000.
    evidence.ladder(
        lambda n: (float(partitions(n)), math.exp(2.5 * math.sqrt(n))),
        sizes=[50, 100, 200, 400, 800, 1600],
    )


@claim(
    "third.true.kernel-effective-dimension",
    basis="asymptotic",
    statement="For eigenvalues k^-2, k <= n, and ridge 1/n, the effective dimension is "
    "Theta(sqrt n).",
)
def test_kernel_effective_dimension(evidence):
    # It is asymptotic to (pi/2) sqrt n.
    def measure(n):
        mu = upto(n) ** -2
        return np.sum(mu / (mu + 1 / n)), math.sqrt(n)

    evidence.ladder(measure, fit_constant=True, two_sided=True, sizes=LONG)


@claim(
    "third.false.information-gain-log",
    basis="asymptotic",
    statement="The sum over k <= n of log(1 + n exp(-k)) is O(log n).",
)
def test_information_gain_log(evidence):
    # It is asymptotic to (log n)^2 / 2.
    evidence.ladder(
        lambda n: (np.sum(np.log(1 + n * np.exp(-upto(n)))), math.log(n)),
        fit_constant=True,
        sizes=LONG,
    )


@claim(
    "third.true.compound-interest-gap",
    basis="asymptotic",
    statement="e - (1 + 1/n)^n is Theta(1/n).",
)
def test_compound_interest_gap(evidence):
    # It is asymptotic to e / (2n).
    evidence.ladder(lambda n: (math.e - (1 + 1 / n) ** n, 1 / n), fit_constant=True, two_sided=True)


@claim("third.false.nth-root-gap", basis="asymptotic", statement="n^(1/n) - 1 is O(1/n).")
def test_nth_root_gap(evidence):
    # It is asymptotic to log n / n.
    evidence.ladder(lambda n: (n ** (1 / n) - 1, 1 / n), fit_constant=True)


@claim(
    "third.true.gaussian-quantile",
    basis="asymptotic",
    statement="The upper 1/n quantile of a standard normal is Theta(sqrt(log n)).",
)
def test_gaussian_quantile(evidence):
    # Mills' ratio gives the constant sqrt 2.
    evidence.ladder(
        lambda n: (stats.norm.isf(1 / n), math.sqrt(math.log(n))), fit_constant=True, two_sided=True
    )


@claim(
    "third.false.lambert-bounded-gap",
    basis="asymptotic",
    statement="log n - W(n) is O(1), where W is Lambert's function.",
)
def test_lambert_bounded_gap(evidence):
    # The gap is log W(n), about log log n.
    evidence.ladder(lambda n: (math.log(n) - special.lambertw(n).real, 1.0), fit_constant=True)


@claim(
    "third.true.max-load-inversion",
    basis="asymptotic",
    statement="With k = 3 log n / log log n, (e/k)^k is at most 1/n^2 for all large n.",
)
def test_max_load_inversion(evidence):
    # With u = log log n this is 3 (log u + 1 - log 3) <= u, whose slack is least at u = 3.
    def measure(n):
        k = 3 * math.log(n) / math.log(math.log(n))
        return (math.e / k) ** k, n**-2.0

    evidence.ladder(measure)


@claim(
    "third.false.lil-radius-constant",
    basis="asymptotic",
    statement="sqrt(2 n log log n) is at most 3 sqrt(n) for all large n.",
)
def test_lil_radius_constant(evidence):
    # It fails once log log n > 4.5, near n = 1e39.
    evidence.ladder(lambda n: (math.sqrt(2 * n * math.log(math.log(n))), 3 * math.sqrt(n)))


@claim(
    "third.true.bernstein-cross-term",
    basis="asymptotic",
    statement="sqrt(d log n / n) + d/n is O(1/sqrt n + d log n / sqrt n).",
)
def test_bernstein_cross_term(evidence):
    # The first term is at most (1 + d log n) / (2 sqrt n), and d/n <= d log n / sqrt n for n >= 3.
    evidence.for_large_sizes(
        lambda n, d: (
            math.sqrt(d * math.log(n) / n) + d / n,
            1 / math.sqrt(n) + d * math.log(n) / math.sqrt(n),
        ),
        ["n", "d"],
        fit_constant=True,
    )


@claim(
    "third.false.covariance-rate-any-shape",
    basis="asymptotic",
    statement="sqrt(d/n) + d/n is O(sqrt(d/n)) as n and d grow independently.",
)
def test_covariance_rate_any_shape(evidence):
    # It needs d = O(n).
    evidence.for_large_sizes(
        lambda n, d: (math.sqrt(d / n) + d / n, math.sqrt(d / n)), ["n", "d"], fit_constant=True
    )


@claim(
    "third.true.incidence-bound",
    basis="asymptotic",
    statement="(n m)^(2/3) + n + m is O(n sqrt m + m).",
)
def test_incidence_bound(evidence):
    # (n m)^(2/3) = (n sqrt m)^(2/3) m^(1/3); apply weighted AM-GM.
    evidence.for_large_sizes(
        lambda n, m: ((n * m) ** (2 / 3) + n + m, n * math.sqrt(m) + m),
        ["n", "m"],
        fit_constant=True,
    )


@claim(
    "third.false.swap-logarithms",
    basis="asymptotic",
    statement="n log m is at most n log n + sqrt m for all large n and m.",
)
def test_swap_logarithms(evidence):
    # At m = n^2 the sides are 2 n log n and n log n + n.
    evidence.for_large_sizes(
        lambda n, m: (n * math.log(m), n * math.log(n) + math.sqrt(m)), ["n", "m"]
    )


@claim(
    "third.true.self-bounding-sample-size",
    statement="If a >= 1, b >= 0 and x = 4 a log(2a) + 2b, then x >= a log x + b.",
)
@given(a=magnitudes(1, 1e8), b=reals(0, 1e6))
def test_self_bounding_sample_size(evidence, a, b):
    # The tangent at 2a gives a log x <= x/2 + a log(2a) - a.
    x = 4 * a * math.log(2 * a) + 2 * b
    evidence.at_least(x, a * math.log(x) + b)


@claim(
    "third.false.power-sum-integral",
    statement="For 0.05 <= p <= 0.95, the sum of k^-p up to n is at most "
    "(n^(1-p) - 1)/(1-p) + 0.55.",
)
@given(n=sizes(100, 100_000), p=reals(0.05, 0.95))
def test_power_sum_integral(evidence, n, p):
    # The limiting constant zeta(p) + 1/(1-p) is 0.5736 at p = 0.95.
    evidence.at_most(np.sum(upto(n) ** -p), (n ** (1 - p) - 1) / (1 - p) + 0.55)


@claim(
    "third.true.sauer-sum",
    statement="For d <= n, the binomial coefficients C(n, 0..d) sum to at most (e n/d)^d.",
)
@given(d=sizes(1, 60), extra=sizes(1, 10_000))
def test_sauer_sum(evidence, d, extra):
    # Multiply by (d/n)^d and use the binomial theorem.
    n = d + extra - 1
    evidence.at_most(float(sum(math.comb(n, i) for i in range(d + 1))), (math.e * n / d) ** d)


@claim(
    "third.false.robbins-lower",
    statement="n! is at least sqrt(2 pi n) (n/e)^n exp(1/(12 n)) for 5 <= n <= 150.",
)
@given(n=sizes(5, 150))
def test_robbins_lower(evidence, n):
    # This is Robbins' upper bound; the relative gap is about 1/(360 n^3).
    bound = math.sqrt(2 * math.pi * n) * (n / math.e) ** n * math.exp(1 / (12 * n))
    evidence.at_least(float(math.factorial(n)), bound)


@claim(
    "third.true.zipf-missing-mass",
    basis="asymptotic",
    statement="With p_k = 6/(pi k)^2, the expected missing mass among the first n symbols "
    "after n draws is Theta(1/sqrt n).",
)
def test_zipf_missing_mass(evidence):
    # Symbols beyond sqrt n carry it; those beyond n carry only O(1/n).
    def measure(n):
        p = 6 / (math.pi * upto(n)) ** 2
        return np.sum(p * (1 - p) ** n), n**-0.5

    evidence.ladder(measure, fit_constant=True, two_sided=True, sizes=LONG)


@claim(
    "third.false.nonparametric-exponent",
    basis="asymptotic",
    statement="With h = n^(-1/5), h^4 + 1/(n h) is n^(-5/6) up to logarithms.",
)
def test_nonparametric_exponent(evidence):
    # It equals 2 n^(-4/5).
    def measure(n):
        h = n**-0.2
        return h**4 + 1 / (n * h), n ** (-5 / 6)

    evidence.ladder(measure, fit_constant=True, hide_logs=True)


@claim(
    "third.true.ostrowski-sum",
    basis="asymptotic",
    statement="The sum over k <= n of frac(k phi) - 1/2 is O(log n) for the golden ratio phi.",
)
def test_ostrowski_sum(evidence):
    # Ostrowski's bound for bounded partial quotients.
    phi = (1 + math.sqrt(5)) / 2
    evidence.ladder(
        lambda n: (abs(np.sum(upto(n) * phi % 1 - 0.5)), math.log(n)),
        fit_constant=True,
        sizes=[30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000],
    )


@claim(
    "third.false.last-iterate-convolution",
    basis="asymptotic",
    statement="The sum over k < n of 1/(k (n - k)) is O(1/n).",
)
def test_last_iterate_convolution(evidence):
    # It equals 2 H(n-1) / n.
    def measure(n):
        k = upto(n - 1)
        return np.sum(1 / (k * (n - k))), 1 / n

    evidence.ladder(measure, fit_constant=True, sizes=LONG)
