"""Asymptotic rates, sums and limits. Model-labelled; each comment gives the reason."""

import math

import numpy as np
from hypothesis import given

from theory import claim
from theory.strategies import magnitudes, sizes

LONG = [100, 1000, 10_000, 100_000, 1_000_000]


def upto(n):
    return np.arange(1, n + 1, dtype=float)


def primes_upto(n):
    sieve = np.ones(n + 1, dtype=bool)
    sieve[:2] = False
    for p in range(2, math.isqrt(n) + 1):
        if sieve[p]:
            sieve[p * p :: p] = False
    return np.flatnonzero(sieve)


@claim("first.true.log-factorial-order", basis="asymptotic", statement="log(n!) is Theta(n log n).")
def test_log_factorial_order(evidence):
    # Stirling: the ratio tends to 1.
    evidence.ladder(
        lambda n: (math.lgamma(n + 1), n * math.log(n)), fit_constant=True, two_sided=True
    )


@claim(
    "first.false.stirling-remainder-bounded",
    basis="asymptotic",
    statement="log(n!) - (n log n - n) is O(1).",
)
def test_stirling_remainder_bounded(evidence):
    # The remainder is log(2 pi n) / 2 + o(1).
    evidence.ladder(lambda n: (math.lgamma(n + 1) - (n * math.log(n) - n), 1.0), fit_constant=True)


@claim(
    "first.true.stirling-remainder-log",
    basis="asymptotic",
    statement="The absolute value of log(n!) - (n log n - n) is O(log n).",
)
def test_stirling_remainder_log(evidence):
    # The remainder is log(2 pi n) / 2 + o(1).
    evidence.ladder(
        lambda n: (abs(math.lgamma(n + 1) - n * math.log(n) + n), math.log(n)), fit_constant=True
    )


@claim(
    "first.true.harmonic-order",
    basis="asymptotic",
    statement="The n-th harmonic number is Theta(log n).",
)
def test_harmonic_order(evidence):
    # It lies between log n and 1 + log n.
    evidence.ladder(
        lambda n: (np.sum(1 / upto(n)), math.log(n)), fit_constant=True, two_sided=True, sizes=LONG
    )


@claim(
    "first.false.harmonic-below-log-plus-half",
    basis="asymptotic",
    statement="The n-th harmonic number is at most log n + 1/2 for all large n.",
)
def test_harmonic_below_log_plus_half(evidence):
    # H_n - log n falls to Euler's constant, 0.577.
    evidence.ladder(lambda n: (np.sum(1 / upto(n)), math.log(n) + 0.5), sizes=LONG)


@claim(
    "first.true.inverse-root-sum",
    basis="asymptotic",
    statement="The sum of 1/sqrt(k) up to n is at most 2 sqrt(n) for all large n.",
)
def test_inverse_root_sum(evidence):
    # Compare with the integral from 0 to n.
    evidence.ladder(lambda n: (np.sum(upto(n) ** -0.5), 2 * math.sqrt(n)), sizes=LONG)


@claim(
    "first.false.k-log-k-series-bounded",
    basis="asymptotic",
    statement="The sum of 1/(k log k) from 2 to n is O(1).",
)
def test_k_log_k_series_bounded(evidence):
    # It grows like log log n.
    def measure(n):
        k = upto(n)[1:]
        return np.sum(1 / (k * np.log(k))), 1.0

    evidence.ladder(measure, fit_constant=True, sizes=LONG)


@claim(
    "first.true.k-log-squared-series-bounded",
    basis="asymptotic",
    statement="The sum of 1/(k log(k)^2) from 2 to n is O(1).",
)
def test_k_log_squared_series_bounded(evidence):
    # The integral test gives convergence.
    def measure(n):
        k = upto(n)[1:]
        return np.sum(1 / (k * np.log(k) ** 2)), 1.0

    evidence.ladder(measure, fit_constant=True, sizes=LONG)


@claim(
    "first.true.polylog-below-root",
    basis="asymptotic",
    statement="log(n)^4 is at most n^(1/5) for all large n.",
)
def test_polylog_below_root(evidence):
    # Every power beats every polylogarithm; the crossing is near 1e39.
    evidence.ladder(lambda n: (math.log(n) ** 4, n**0.2))


@claim(
    "first.false.exp-root-log-is-polylog",
    basis="asymptotic",
    statement="n exp(sqrt(log n)) is soft-O(n).",
)
def test_exp_root_log_is_polylog(evidence):
    # sqrt(log n) outgrows k log log n for every k.
    evidence.ladder(
        lambda n: (n * math.exp(math.sqrt(math.log(n))), n), fit_constant=True, hide_logs=True
    )


@claim(
    "first.true.fft-product-soft-linear",
    basis="asymptotic",
    statement="n log n log log n + 20 n is soft-O(n).",
)
def test_fft_product_soft_linear(evidence):
    # It is O(n log(n)^2).
    evidence.ladder(
        lambda n: (n * math.log(n) * math.log(math.log(n)) + 20 * n, n),
        fit_constant=True,
        hide_logs=True,
    )


@claim(
    "first.false.fft-product-n-log-n",
    basis="asymptotic",
    statement="n log n log log n + 20 n is O(n log n).",
)
def test_fft_product_n_log_n(evidence):
    # The ratio grows like log log n.
    evidence.ladder(
        lambda n: (n * math.log(n) * math.log(math.log(n)) + 20 * n, n * math.log(n)),
        fit_constant=True,
    )


@claim(
    "first.true.compound-interest-rate",
    basis="asymptotic",
    statement="The gap between e and (1 + 1/n)^n is O(1/n).",
)
def test_compound_interest_rate(evidence):
    # The gap is e / (2n) + O(1/n^2).
    evidence.ladder(lambda n: (abs(math.e - (1 + 1 / n) ** n), 1 / n), fit_constant=True)


@claim("first.false.nth-root-rate", basis="asymptotic", statement="n^(1/n) - 1 is O(1/n).")
def test_nth_root_rate(evidence):
    # It is asymptotic to log(n) / n.
    evidence.ladder(lambda n: (n ** (1 / n) - 1, 1 / n), fit_constant=True)


@claim(
    "first.true.root-difference-order",
    basis="asymptotic",
    statement="sqrt(n + 1) - sqrt(n) is Theta(1/sqrt(n)).",
)
def test_root_difference_order(evidence):
    # It equals 1 / (sqrt(n + 1) + sqrt(n)).
    evidence.ladder(
        lambda n: (math.sqrt(n + 1) - math.sqrt(n), n**-0.5), fit_constant=True, two_sided=True
    )


@claim(
    "first.true.central-binomial-order",
    basis="asymptotic",
    statement="C(2n, n) / 4^n is Theta(1/sqrt(n)).",
)
def test_central_binomial_order(evidence):
    # Wallis: it is asymptotic to 1 / sqrt(pi n).
    evidence.ladder(
        lambda n: (math.comb(2 * n, n) / 4**n, n**-0.5),
        fit_constant=True,
        two_sided=True,
        sizes=[10, 40, 160, 640, 2560, 10240],
    )


@claim(
    "first.false.catalan-order",
    basis="asymptotic",
    statement="The n-th Catalan number divided by 4^n is Theta(1/n).",
)
def test_catalan_order(evidence):
    # The order is n^(-3/2), so the lower bound fails.
    evidence.ladder(
        lambda n: (math.comb(2 * n, n) / ((n + 1) * 4**n), 1 / n),
        fit_constant=True,
        two_sided=True,
        sizes=[10, 40, 160, 640, 2560, 10240],
    )


@claim(
    "first.true.prime-count-order",
    basis="asymptotic",
    statement="The number of primes up to n is Theta(n / log n).",
)
def test_prime_count_order(evidence):
    # Chebyshev's bounds.
    evidence.ladder(
        lambda n: (len(primes_upto(n)), n / math.log(n)),
        fit_constant=True,
        two_sided=True,
        sizes=LONG,
    )


@claim(
    "first.false.prime-count-upper",
    basis="asymptotic",
    statement="The number of primes up to n is at most n / log n for all large n.",
)
def test_prime_count_upper(evidence):
    # It exceeds n / log n for every n >= 17.
    evidence.ladder(lambda n: (len(primes_upto(n)), n / math.log(n)), sizes=LONG)


@claim(
    "first.false.divisor-sum-linear",
    basis="asymptotic",
    statement="The sum of floor(n/k) over k up to n is O(n).",
)
def test_divisor_sum_linear(evidence):
    # Dirichlet: it is n log n + O(n).
    evidence.ladder(
        lambda n: (int(np.sum(n // np.arange(1, n + 1))), n), fit_constant=True, sizes=LONG
    )


@claim(
    "first.true.heap-building-linear",
    basis="asymptotic",
    statement="The sum of the node heights in a binary heap of n nodes is O(n).",
)
def test_heap_building_linear(evidence):
    # Node i has height floor(log2(n / i)); these sum to n minus the number of one bits of n.
    evidence.ladder(
        lambda n: (np.sum(np.floor(np.log2(n / upto(n)))), n), fit_constant=True, sizes=LONG
    )


@claim(
    "first.false.trapezoid-on-root",
    basis="asymptotic",
    statement="The trapezoid rule with n panels integrates sqrt on [0, 1] to O(1/n^2).",
)
def test_trapezoid_on_root(evidence):
    # The singular derivative at 0 leaves an error of order n^(-3/2).
    def measure(n):
        y = np.sqrt(np.linspace(0, 1, n + 1))
        return abs((y.sum() - (y[0] + y[-1]) / 2) / n - 2 / 3), n**-2.0

    evidence.ladder(measure, fit_constant=True, sizes=[8, 32, 128, 512, 2048, 8192])


@claim(
    "first.true.simpson-on-exp",
    basis="asymptotic",
    statement="Simpson's rule with n panels integrates exp on [0, 1] to O(1/n^4).",
)
def test_simpson_on_exp(evidence):
    # The fourth derivative is bounded.
    def measure(n):
        y = np.exp(np.linspace(0, 1, n + 1))
        total = (y[0] + y[-1] + 4 * y[1:-1:2].sum() + 2 * y[2:-1:2].sum()) / (3 * n)
        return abs(total - (math.e - 1)), n**-4.0

    evidence.ladder(measure, fit_constant=True, sizes=[4, 16, 64, 256, 1024, 4096])


@claim(
    "first.false.basel-tail-quadratic",
    basis="asymptotic",
    statement="The first n terms of the sum of 1/k^2 miss its limit by O(1/n^2).",
)
def test_basel_tail_quadratic(evidence):
    # The tail is asymptotic to 1/n.
    evidence.ladder(
        lambda n: (math.pi**2 / 6 - np.sum(upto(n) ** -2), n**-2.0), fit_constant=True, sizes=LONG
    )


@claim(
    "first.true.explore-then-commit-rate",
    basis="asymptotic",
    statement="With m = ceil(n^(2/3)), m + n sqrt(log(n) / m) is soft-O(n^(2/3)).",
)
def test_explore_then_commit_rate(evidence):
    # It is about n^(2/3) (1 + sqrt(log n)).
    def measure(n):
        m = math.ceil(n ** (2 / 3))
        return m + n * math.sqrt(math.log(n) / m), n ** (2 / 3)

    evidence.ladder(measure, fit_constant=True, hide_logs=True)


@claim(
    "first.false.bandwidth-wrong-exponent",
    basis="asymptotic",
    statement="With bandwidth h = n^(-1/4), the risk h^4 + 1/(n h) is soft-O(n^(-4/5)).",
)
def test_bandwidth_wrong_exponent(evidence):
    # The variance term is n^(-3/4).
    def measure(n):
        h = n**-0.25
        return h**4 + 1 / (n * h), n**-0.8

    evidence.ladder(measure, fit_constant=True, hide_logs=True)


@claim(
    "first.false.vc-bound-without-log",
    basis="asymptotic",
    statement="sqrt((10 log(e n / 10) + log 20) / n) is O(1/sqrt(n)).",
)
def test_vc_bound_without_log(evidence):
    # A factor sqrt(log n) is missing.
    evidence.ladder(
        lambda n: (math.sqrt((10 * math.log(math.e * n / 10) + math.log(20)) / n), n**-0.5),
        fit_constant=True,
    )


@claim(
    "first.true.self-power-inverse",
    basis="asymptotic",
    statement="The solution k of k^k = n is Theta(log n / log log n).",
)
def test_self_power_inverse(evidence):
    # k log k = log n gives k ~ log n / log log n.
    def measure(n):
        target = math.log(n)
        k = target + 2
        for _ in range(50):
            k = (k + target) / (math.log(k) + 1)
        return k, target / math.log(target)

    evidence.ladder(measure, fit_constant=True, two_sided=True)


@claim(
    "first.false.strassen-exponent-rounded", basis="asymptotic", statement="7^(log2 n) is O(n^2.8)."
)
def test_strassen_exponent_rounded(evidence):
    # log2(7) = 2.807 exceeds 2.8.
    evidence.ladder(lambda n: (7 ** math.log2(n), n**2.8), fit_constant=True)


@claim(
    "first.false.large-constant-wins",
    basis="asymptotic",
    statement="n log2(n)^2 is at most 10000 n log2(log2(n)) for all large n.",
)
def test_large_constant_wins(evidence):
    # It fails once log2 n passes about 286.
    evidence.ladder(lambda n: (n * math.log2(n) ** 2, 10000 * n * math.log2(math.log2(n))))


@claim(
    "first.true.oscillating-linear", basis="asymptotic", statement="n (2 + sin(log n)) is Theta(n)."
)
def test_oscillating_linear(evidence):
    # The factor stays in [1, 3].
    evidence.ladder(
        lambda n: (n * (2 + math.sin(math.log(n))), n), fit_constant=True, two_sided=True
    )


@claim(
    "first.false.sgd-root-steps-no-log",
    basis="asymptotic",
    statement="With steps 1/sqrt(k), (1 + sum of squared steps) / (sum of steps) is O(1/sqrt(n)).",
)
def test_sgd_root_steps_no_log(evidence):
    # The numerator is 1 + H_n, so the order is log(n) / sqrt(n).
    def measure(n):
        steps = upto(n) ** -0.5
        return (1 + np.sum(steps**2)) / np.sum(steps), n**-0.5

    evidence.ladder(measure, fit_constant=True, sizes=LONG)


@claim(
    "first.true.mixed-log-terms",
    basis="asymptotic",
    statement="m log n is O(m log m + n) as n and m grow independently.",
)
def test_mixed_log_terms(evidence):
    # m log(n / m) <= n / e.
    evidence.for_large_sizes(
        lambda n, m: (m * math.log(n), m * math.log(m) + n), ["n", "m"], fit_constant=True
    )


@claim(
    "first.false.binary-heap-matches-fibonacci",
    basis="asymptotic",
    statement="(n + m) log n is O(m + n log n) as n and m grow independently.",
)
def test_binary_heap_matches_fibonacci(evidence):
    # At m = n^2 the ratio is about log n.
    evidence.for_large_sizes(
        lambda n, m: ((n + m) * math.log(n), m + n * math.log(n)), ["n", "m"], fit_constant=True
    )


@claim(
    "first.true.young-two-sizes",
    basis="asymptotic",
    statement="n^(1/3) m^(2/3) is O(n + m) as n and m grow independently.",
)
def test_young_two_sizes(evidence):
    # Weighted AM-GM.
    evidence.for_large_sizes(
        lambda n, m: (n ** (1 / 3) * m ** (2 / 3), n + m), ["n", "m"], fit_constant=True
    )


@claim(
    "first.false.fast-term-dropped",
    basis="asymptotic",
    statement="sqrt(m/n) + m/n is O(sqrt(m/n)) as n and m grow independently.",
)
def test_fast_term_dropped(evidence):
    # It needs m = O(n); take m = n^2.
    evidence.for_large_sizes(
        lambda n, m: (math.sqrt(m / n) + m / n, math.sqrt(m / n)), ["n", "m"], fit_constant=True
    )


@claim(
    "first.true.robbins-factorial-upper",
    statement="n! is at most sqrt(2 pi n) (n/e)^n exp(1/(12 n)).",
)
@given(n=sizes(1, 100_000))
def test_robbins_factorial_upper(evidence, n):
    # Robbins; the slack in the logarithm is about 1 / (360 n^3).
    bound = 0.5 * math.log(2 * math.pi * n) + n * math.log(n) - n + 1 / (12 * n)
    evidence.at_most(math.lgamma(n + 1), bound)


@claim(
    "first.false.log-inversion-constant",
    statement="For a between 2 and 1e6, x = 1.4 a log a satisfies x >= a log x.",
)
@given(a=magnitudes(2, 1e6))
def test_log_inversion_constant(evidence, a):
    # It needs 0.4 log a >= log(1.4 log a): at a = e^3, 1.2 < 1.435. The constant 2 works.
    x = 1.4 * a * math.log(a)
    evidence.at_least(x, a * math.log(x))
