"""Asymptotic rates, sums and limits. Model-labelled; each comment gives the reason."""

import math

import numpy as np
from hypothesis import given
from scipy import special, stats

from theory import claim
from theory.strategies import reals

LONG = [100, 1000, 10_000, 100_000, 1_000_000]
SHORT = [16, 64, 256, 1024, 4096]


def primes_up_to(n):
    sieve = np.ones(n + 1, dtype=bool)
    sieve[:2] = False
    for p in range(2, math.isqrt(n) + 1):
        if sieve[p]:
            sieve[p * p :: p] = False
    return np.flatnonzero(sieve)


def inverse_factorial(n):
    k = 1
    while math.lgamma(k + 1) < math.log(n):
        k += 1
    return k


@claim(
    "second.true.log-over-root-sum",
    basis="asymptotic",
    statement="The sum of log(t)/sqrt(t) up to n is Theta(sqrt(n) log n).",
)
def test_log_over_root_sum(evidence):
    # The integral is 2 sqrt(n) (log n - 2).
    def measure(n):
        t = np.arange(1, n + 1)
        return np.sum(np.log(t) / np.sqrt(t)), math.sqrt(n) * math.log(n)

    evidence.ladder(measure, fit_constant=True, two_sided=True, sizes=LONG)


@claim(
    "second.false.bertrand-series-bounded",
    basis="asymptotic",
    statement="The partial sums of 1/(k log k) from k = 2 are O(1).",
)
def test_bertrand_series_bounded(evidence):
    # They grow like log log n.
    def measure(n):
        k = np.arange(2, n + 1)
        return np.sum(1 / (k * np.log(k))), 1.0

    evidence.ladder(measure, fit_constant=True, sizes=LONG)


@claim(
    "second.true.bertrand-squared-bounded",
    basis="asymptotic",
    statement="The partial sums of 1/(k log(k)^2) from k = 2 are O(1).",
)
def test_bertrand_squared_bounded(evidence):
    # The tail after n is about 1/log n.
    def measure(n):
        k = np.arange(2, n + 1)
        return np.sum(1 / (k * np.log(k) ** 2)), 1.0

    evidence.ladder(measure, fit_constant=True, sizes=LONG)


@claim(
    "second.true.projection-estimator-rate",
    basis="asymptotic",
    statement="With m = ceil(n^(1/(2b+1))), m^(-2b) + m/n is Theta(n^(-2b/(2b+1))).",
)
@given(b=reals(0.5, 4.0))
def test_projection_estimator_rate(evidence, b):
    # Rounding up changes m by a factor that tends to 1, and the two terms balance.
    def measure(n):
        m = math.ceil(n ** (1 / (2 * b + 1)))
        return m ** (-2 * b) + m / n, n ** (-2 * b / (2 * b + 1))

    evidence.ladder(measure, fit_constant=True, two_sided=True)


@claim(
    "second.false.sup-norm-rate-without-log",
    basis="asymptotic",
    statement="With h = (log(n)/n)^(1/5), h^2 + sqrt(log(1/h)/(n h)) is O(n^(-2/5)).",
)
def test_sup_norm_rate_without_log(evidence):
    # Both terms are of order (log(n)/n)^(2/5).
    def measure(n):
        h = (math.log(n) / n) ** 0.2
        return h**2 + math.sqrt(math.log(1 / h) / (n * h)), n**-0.4

    evidence.ladder(measure, fit_constant=True)


@claim(
    "second.true.gaussian-kernel-effective-dimension",
    basis="asymptotic",
    statement="Eigenvalues exp(-j) and ridge 1/n give effective dimension Theta(log n).",
)
def test_gaussian_kernel_effective_dimension(evidence):
    # Terms are near 1 for j < log n and decay geometrically afterwards.
    def measure(n):
        mu = np.exp(-np.arange(1, int(math.log(n)) + 40))
        return np.sum(mu / (mu + 1 / n)), math.log(n)

    evidence.ladder(measure, fit_constant=True, two_sided=True)


@claim(
    "second.false.sobolev-effective-dimension",
    basis="asymptotic",
    statement="Eigenvalues 1/j^2 and ridge 1/n give effective dimension O~(n^(1/3)).",
)
def test_sobolev_effective_dimension(evidence):
    # The closed form is about (pi/2) sqrt(n).
    def measure(n):
        x = math.pi * math.sqrt(n)
        return (x / math.tanh(x) - 1) / 2, n ** (1 / 3)

    evidence.ladder(measure, fit_constant=True, hide_logs=True)


@claim(
    "second.true.catalan-growth",
    basis="asymptotic",
    statement="The n-th Catalan number divided by 4^n is Theta(n^(-3/2)).",
)
def test_catalan_growth(evidence):
    # Stirling gives the constant 1/sqrt(pi).
    def measure(n):
        log_c = math.lgamma(2 * n + 1) - math.lgamma(n + 1) - math.lgamma(n + 2)
        return math.exp(log_c - n * math.log(4)), n**-1.5

    evidence.ladder(measure, fit_constant=True, two_sided=True, sizes=LONG)


@claim(
    "second.false.planar-walk-transient",
    basis="asymptotic",
    statement="The planar simple random walk returns O(1) times on average in 2n steps.",
)
def test_planar_walk_transient(evidence):
    # The return probability at step 2k is about 1/(pi k).
    def measure(n):
        k = np.arange(1, n + 1)
        return np.sum(np.cumprod((2 * k - 1) / (2 * k)) ** 2), 1.0

    evidence.ladder(measure, fit_constant=True, sizes=LONG)


@claim(
    "second.true.explore-then-commit",
    basis="asymptotic",
    statement="With m = T^(2/3), K m + T sqrt(2 log(T)/m) is O~(T^(2/3)) for K = 10.",
)
def test_explore_then_commit(evidence):
    # It equals T^(2/3) (10 + sqrt(2 log T)).
    def measure(t):
        m = t ** (2 / 3)
        return 10 * m + t * math.sqrt(2 * math.log(t) / m), t ** (2 / 3)

    evidence.ladder(measure, fit_constant=True, hide_logs=True)


@claim(
    "second.false.iterated-log-regret",
    basis="asymptotic",
    statement="The anytime bound sqrt(2 T log(log(T + 3))) + 5 sqrt(T) is O(sqrt(T)).",
)
def test_iterated_log_regret(evidence):
    # The ratio grows like sqrt(log log T).
    def measure(t):
        bound = math.sqrt(2 * t * math.log(math.log(t + 3))) + 5 * math.sqrt(t)
        return bound, math.sqrt(t)

    evidence.ladder(measure, fit_constant=True)


@claim(
    "second.true.max-load-order",
    basis="asymptotic",
    statement="The least k with k! >= n is Theta(log n / log log n).",
)
def test_max_load_order(evidence):
    # Invert k log k = log n. The shift keeps the logarithms positive.
    def measure(n):
        return inverse_factorial(n), math.log(n) / math.log(math.log(n + 3))

    evidence.ladder(measure, fit_constant=True, two_sided=True)


@claim(
    "second.false.max-load-logarithmic",
    basis="asymptotic",
    statement="The least k with k! >= n is Theta(log n).",
)
def test_max_load_logarithmic(evidence):
    # The ratio falls to zero like 1/log log n.
    evidence.ladder(
        lambda n: (inverse_factorial(n), math.log(n)), fit_constant=True, two_sided=True
    )


@claim(
    "second.true.bonferroni-threshold",
    basis="asymptotic",
    statement="The upper 0.05/n Gaussian quantile is at most sqrt(2 log n) for large n.",
)
def test_bonferroni_threshold(evidence):
    # The tail at sqrt(2 log n) is below 1/(n sqrt(4 pi log n)); enough once log n > 32.
    evidence.ladder(lambda n: (stats.norm.isf(0.05 / n), math.sqrt(2 * math.log(n))))


@claim(
    "second.false.gaussian-quantile-constant",
    basis="asymptotic",
    statement="The upper 1/n Gaussian quantile is at most sqrt(1.9 log n) for large n.",
)
def test_gaussian_quantile_constant(evidence):
    # Its square over log n tends to 2.
    evidence.ladder(lambda n: (stats.norm.isf(1 / n), math.sqrt(1.9 * math.log(n))))


@claim(
    "second.true.divisor-remainder",
    basis="asymptotic",
    statement="The divisor sum up to n is n log n + (2 gamma - 1) n + O(sqrt(n)).",
)
def test_divisor_remainder(evidence):
    # Dirichlet's hyperbola method.
    def measure(n):
        total = np.sum(n // np.arange(1, n + 1))
        return abs(total - n * math.log(n) - (2 * np.euler_gamma - 1) * n), math.sqrt(n)

    evidence.ladder(measure, fit_constant=True, sizes=LONG)


@claim(
    "second.false.sieve-linear-time",
    basis="asymptotic",
    statement="The sum of floor(n/p) over primes p up to n is O(n).",
)
def test_sieve_linear_time(evidence):
    # Mertens: n log log n + O(n).
    evidence.ladder(lambda n: (np.sum(n // primes_up_to(n)), n), fit_constant=True, sizes=LONG)


@claim(
    "second.true.prime-counting-upper",
    basis="asymptotic",
    statement="There are at most 1.2 n/log n primes up to n, for large n.",
)
def test_prime_counting_upper(evidence):
    # The prime number theorem.
    evidence.ladder(lambda n: (len(primes_up_to(n)), 1.2 * n / math.log(n)), sizes=LONG)


@claim(
    "second.false.sorting-bound-second-term",
    basis="asymptotic",
    statement="For large n, log2(n!) is at least n log2(n) - 1.44 n.",
)
def test_sorting_bound_second_term(evidence):
    # The second term is -n log2(e) = -1.4427 n.
    def measure(n):
        return n * math.log2(n) - 1.44 * n, math.lgamma(n + 1) / math.log(2)

    evidence.ladder(measure)


@claim(
    "second.true.chebyshev-lebesgue-constant",
    basis="asymptotic",
    statement="The Lebesgue constant of n Chebyshev nodes is Theta(log n).",
)
def test_chebyshev_lebesgue_constant(evidence):
    # The cotangent sum is (2/pi) log n + O(1).
    def measure(n):
        k = np.arange(1, n + 1)
        return np.mean(1 / np.tan((2 * k - 1) * np.pi / (4 * n))), math.log(n)

    evidence.ladder(measure, fit_constant=True, two_sided=True, sizes=LONG)


@claim(
    "second.false.trapezoid-root-singularity",
    basis="asymptotic",
    statement="The trapezoid rule with n panels integrates sqrt(x) on [0, 1] to O(1/n^2).",
)
def test_trapezoid_root_singularity(evidence):
    # The singularity at 0 makes the error of order n^(-3/2).
    def measure(n):
        y = np.sqrt(np.linspace(0, 1, n + 1))
        return abs((y.sum() - 0.5) / n - 2 / 3), n**-2.0

    evidence.ladder(measure, fit_constant=True, sizes=SHORT)


@claim(
    "second.true.simpson-fourth-order",
    basis="asymptotic",
    statement="Simpson's rule with n panels integrates exp on [0, 1] to O(1/n^4).",
)
def test_simpson_fourth_order(evidence):
    # The fourth derivative is bounded.
    def measure(n):
        y = np.exp(np.linspace(0, 1, n + 1))
        rule = (y[0] + y[-1] + 4 * y[1::2].sum() + 2 * y[2:-1:2].sum()) / (3 * n)
        return abs(rule - (math.e - 1)), n**-4.0

    evidence.ladder(measure, fit_constant=True, sizes=SHORT)


@claim(
    "second.false.subpolynomial-is-polylog",
    basis="asymptotic",
    statement="The function exp(sqrt(log n)) is O~(1).",
)
def test_subpolynomial_is_polylog(evidence):
    # sqrt(log n) outgrows every multiple of log log n.
    evidence.ladder(
        lambda n: (math.exp(math.sqrt(math.log(n))), 1.0), fit_constant=True, hide_logs=True
    )


@claim(
    "second.true.polylog-below-small-power",
    basis="asymptotic",
    statement="For large n, log(n)^4 is at most n^0.1.",
)
def test_polylog_below_small_power(evidence):
    # It holds from about log n = 215.
    evidence.ladder(lambda n: (math.log(n) ** 4, n**0.1))


@claim(
    "second.false.strassen-exponent-rounded",
    basis="asymptotic",
    statement="The count 7^(log2 n) of Strassen's multiplications is O(n^2.8).",
)
def test_strassen_exponent_rounded(evidence):
    # log2(7) = 2.8074.
    evidence.ladder(lambda n: (7 ** math.log2(n), n**2.8), fit_constant=True)


@claim(
    "second.true.cycle-spectral-gap",
    basis="asymptotic",
    statement="The spectral gap 1 - cos(2 pi/n) of the n-cycle is Theta(1/n^2).",
)
def test_cycle_spectral_gap(evidence):
    # Taylor: 2 pi^2/n^2.
    evidence.ladder(
        lambda n: (1 - math.cos(2 * math.pi / n), n**-2.0), fit_constant=True, two_sided=True
    )


@claim(
    "second.false.rare-bit-entropy",
    basis="asymptotic",
    statement="The entropy of a Bernoulli(1/n) bit is O(1/n).",
)
def test_rare_bit_entropy(evidence):
    # It is about (log n + 1)/n.
    def measure(n):
        p = 1 / n
        return -p * math.log(p) - (1 - p) * math.log(1 - p), p

    evidence.ladder(measure, fit_constant=True)


@claim(
    "second.true.shtarkov-bernoulli",
    basis="asymptotic",
    statement="Minimax log-loss regret for Bernoulli is at most log(n)/2 + 1/4 for large n.",
)
def test_shtarkov_bernoulli(evidence):
    # It is log(n)/2 + log(pi/2)/2 + o(1), and log(pi/2)/2 = 0.2258.
    def measure(n):
        k = np.arange(n + 1)
        return math.log(stats.binom.pmf(k, n, k / n).sum()), 0.5 * math.log(n) + 0.25

    evidence.ladder(measure, sizes=[10, 100, 1000, 10_000, 100_000])


@claim(
    "second.false.binomial-berry-esseen-rate",
    basis="asymptotic",
    statement="The Kolmogorov distance of Binomial(n, 1/2) to its normal limit is O(1/n).",
)
def test_binomial_berry_esseen_rate(evidence):
    # The central atom has mass of order 1/sqrt(n).
    def measure(n):
        k = np.arange(n + 1)
        gap = stats.binom.cdf(k, n, 0.5) - stats.norm.cdf(k, n / 2, math.sqrt(n) / 2)
        return np.abs(gap).max(), 1 / n

    evidence.ladder(measure, fit_constant=True, sizes=SHORT)


@claim(
    "second.true.unit-volume-ball-radius",
    basis="asymptotic",
    statement="The n-dimensional ball of volume 1 has radius Theta(sqrt(n)).",
)
def test_unit_volume_ball_radius(evidence):
    # Stirling gives sqrt(n/(2 pi e)).
    def measure(n):
        return math.exp(math.lgamma(n / 2 + 1) / n) / math.sqrt(math.pi), math.sqrt(n)

    evidence.ladder(measure, fit_constant=True, two_sided=True)


@claim(
    "second.false.power-sum-up-to-one",
    basis="asymptotic",
    statement="For every a in [0, 1] the sum of t^(-a) up to n is O(n^(1-a)).",
)
@given(a=reals(0.0, 1.0))
def test_power_sum_up_to_one(evidence, a):
    # It fails at the endpoint a = 1, where the sum is log n.
    def measure(n):
        return np.sum(np.arange(1.0, n + 1) ** -a), n ** (1 - a)

    evidence.ladder(measure, fit_constant=True, sizes=[10, 100, 1000, 10_000, 100_000])


@claim(
    "second.true.lambert-two-terms",
    basis="asymptotic",
    statement="Lambert's W(n) differs from log n - log log n by O(log log n / log n).",
)
def test_lambert_two_terms(evidence):
    # The next term of the expansion is exactly log log n / log n.
    def measure(n):
        l1 = math.log(n)
        l2 = math.log(l1)
        return abs(special.lambertw(n).real - l1 + l2), l2 / l1

    evidence.ladder(measure, fit_constant=True)


@claim(
    "second.false.compound-interest-rate",
    basis="asymptotic",
    statement="The gap e - (1 + 1/n)^n is at most 1/n for large n.",
)
def test_compound_interest_rate(evidence):
    # The gap is about e/(2n) = 1.359/n.
    evidence.ladder(lambda n: (math.e - (1 + 1 / n) ** n, 1 / n))


@claim(
    "second.true.sparse-support-entropy",
    basis="asymptotic",
    statement="The support entropy n log(e (n + m)/n) is O(sqrt(n (n + m))).",
)
def test_sparse_support_entropy(evidence):
    # 1 + log x <= 2 sqrt(x) with x = (n + m)/n.
    def measure(n, m):
        return n * math.log(math.e * (n + m) / n), math.sqrt(n) * math.sqrt(n + m)

    evidence.for_large_sizes(measure, ["n", "m"], fit_constant=True)


@claim(
    "second.false.covariance-drops-linear-term",
    basis="asymptotic",
    statement="The covariance error sqrt(m/n) + m/n is O(sqrt(m/n)) in m and n.",
)
def test_covariance_drops_linear_term(evidence):
    # It needs m = O(n).
    evidence.for_large_sizes(
        lambda n, m: (math.sqrt(m / n) + m / n, math.sqrt(m / n)), ["n", "m"], fit_constant=True
    )


@claim(
    "second.true.cross-term-absorbed",
    basis="asymptotic",
    statement="The cross term n^(1/3) m^(1/3) is O(sqrt(n) + m).",
)
def test_cross_term_absorbed(evidence):
    # Weighted AM-GM with weights 2/3 and 1/3.
    evidence.for_large_sizes(
        lambda n, m: (n ** (1 / 3) * m ** (1 / 3), math.sqrt(n) + m), ["n", "m"], fit_constant=True
    )


@claim(
    "second.false.dijkstra-heaps-agree",
    basis="asymptotic",
    statement="The binary-heap cost (n + m) log n is O(m + n log n) in n and m.",
)
def test_dijkstra_heaps_agree(evidence):
    # Along m = n^2 the ratio is log n.
    evidence.for_large_sizes(
        lambda n, m: ((n + m) * math.log(n), m + n * math.log(n)), ["n", "m"], fit_constant=True
    )


@claim(
    "second.false.zipf-missing-mass",
    basis="asymptotic",
    statement="With p_j proportional to 1/j^2 the expected missing mass is O~(1/n).",
)
def test_zipf_missing_mass(evidence):
    # Symbols beyond sqrt(n) are mostly unseen, so it is of order 1/sqrt(n).
    def measure(n):
        p = 6 / (math.pi * np.arange(1.0, 500_001)) ** 2
        return np.sum(p * (1 - p) ** n) + (1 - p.sum()), 1 / n

    evidence.ladder(measure, fit_constant=True, hide_logs=True, sizes=LONG)
