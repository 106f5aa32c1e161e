"""Held-out claims about small probabilities; model-written and model-labelled."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from theory import claim
from theory.strategies import magnitudes


@claim(
    "chances.true.gaussian-chernoff",
    statement="With probability 1 - delta, a standard normal is at most sqrt(2 log(1/delta)).",
    basis="statistical",
)
@given(delta=magnitudes(1e-12, 0.1))
def test_gaussian_chernoff(evidence, delta):
    level = math.sqrt(2 * math.log(1 / delta))

    def event(rng, trials):
        return rng.standard_normal(trials), level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.mills-ratio",
    statement="A standard normal exceeds t with probability at most its density at t, over t.",
    basis="statistical",
)
@given(t=st.floats(1, 7))
def test_mills_ratio(evidence, t):
    bound = math.exp(-t * t / 2) / (t * math.sqrt(2 * math.pi))

    def event(rng, trials):
        return rng.standard_normal(trials) > t

    evidence.probability_at_most(event, bound)


@claim(
    "chances.true.gaussian-two-sided",
    statement="A standard normal exceeds t in absolute value with probability at most exp(-t^2/2).",
    basis="statistical",
)
@given(t=st.floats(0.5, 5))
def test_gaussian_two_sided(evidence, t):
    def event(rng, trials):
        return np.abs(rng.standard_normal(trials)), t

    evidence.probability_at_most(event, math.exp(-t * t / 2))


@claim(
    "chances.true.laurent-massart-upper",
    statement="With probability 1 - delta, a chi-square with k degrees of freedom is at most k "
    "+ 2 sqrt(k x) + 2x, where x = log(1/delta).",
    basis="statistical",
)
@given(delta=magnitudes(1e-10, 0.1), k=st.integers(1, 200))
def test_laurent_massart_upper(evidence, delta, k):
    x = math.log(1 / delta)
    level = k + 2 * math.sqrt(k * x) + 2 * x

    def event(rng, trials):
        return rng.chisquare(k, trials), level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.laurent-massart-lower",
    statement="With probability 1 - delta, a chi-square with k degrees of freedom is at least k "
    "- 2 sqrt(k x), where x = log(1/delta).",
    basis="statistical",
)
@given(delta=st.floats(1e-6, 0.1), k=st.integers(60, 500))
def test_laurent_massart_lower(evidence, delta, k):
    x = math.log(1 / delta)
    level = k - 2 * math.sqrt(k * x)

    def event(rng, trials):
        return rng.chisquare(k, trials) < level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.hoeffding-coins",
    statement="With probability 1 - delta, the share of heads in n fair tosses is at most 1/2 + "
    "sqrt(log(1/delta)/(2n)).",
    basis="statistical",
)
@given(exponent=st.floats(1, 9), n=st.integers(50, 1000))
def test_hoeffding_coins(evidence, exponent, n):
    delta = 10.0**-exponent
    level = 0.5 + math.sqrt(math.log(1 / delta) / (2 * n))

    def event(rng, trials):
        return rng.binomial(n, 0.5, trials) / n > level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.bernstein-rare-coins",
    statement="With probability 1 - delta, a Binomial(n, 0.02) count is at most its mean plus "
    "sqrt(2 v x) + 2x/3, where v is its variance and x = log(1/delta).",
    basis="statistical",
)
@given(delta=magnitudes(1e-8, 0.1), n=st.integers(100, 5000))
def test_bernstein_rare_coins(evidence, delta, n):
    x = math.log(1 / delta)
    level = 0.02 * n + math.sqrt(2 * n * 0.02 * 0.98 * x) + 2 * x / 3

    def event(rng, trials):
        return rng.binomial(n, 0.02, trials), level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.bennett-poisson",
    statement="A Poisson count with mean 20 exceeds 20(1 + u) with probability at most "
    "exp(-20((1 + u) log(1 + u) - u)).",
    basis="statistical",
)
@given(u=st.floats(0.3, 2))
def test_bennett_poisson(evidence, u):
    level = 20 * (1 + u)
    bound = math.exp(-20 * ((1 + u) * math.log1p(u) - u))

    def event(rng, trials):
        return rng.poisson(20, trials) > level

    evidence.probability_at_most(event, bound)


@claim(
    "chances.true.poisson-lower",
    statement="With probability 1 - delta, a Poisson count with mean m is at least m - sqrt(2 m "
    "log(1/delta)).",
    basis="statistical",
)
@given(delta=st.floats(1e-5, 0.2), m=st.integers(30, 1000))
def test_poisson_lower(evidence, delta, m):
    level = m - math.sqrt(2 * m * math.log(1 / delta))

    def event(rng, trials):
        return -rng.poisson(m, trials), -level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.sub-gamma",
    statement="With probability 1 - delta, a sum of n standard exponentials is at most n + "
    "sqrt(2 n x) + x, where x = log(1/delta).",
    basis="statistical",
)
@given(exponent=st.floats(1, 15), n=st.integers(1, 100))
def test_sub_gamma(evidence, exponent, n):
    delta = 10.0**-exponent
    x = math.log(1 / delta)
    level = n + math.sqrt(2 * n * x) + x

    def event(rng, trials):
        return rng.gamma(n, 1, trials), level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.exponential-quantile",
    statement="With probability 1 - delta, a standard exponential is at most log(1/delta).",
    basis="statistical",
)
@given(delta=magnitudes(1e-9, 0.5))
def test_exponential_quantile(evidence, delta):
    level = math.log(1 / delta)

    def event(rng, trials):
        return rng.standard_exponential(trials) > level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.union-of-exponentials",
    statement="With probability 1 - delta, the largest of n independent standard exponentials "
    "is at most log(n/delta).",
    basis="statistical",
)
@given(delta=magnitudes(1e-7, 0.1), n=st.integers(2, 1000))
def test_union_of_exponentials(evidence, delta, n):
    level = math.log(n / delta)

    def event(rng, trials):
        return -np.log(rng.beta(1, n, trials)), level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.gaussian-maximum",
    statement="With probability 1 - delta, the largest of n independent standard normals is at "
    "most sqrt(2 log n) + sqrt(2 log(1/delta)).",
    basis="statistical",
)
@given(delta=st.floats(1e-10, 0.1), n=st.integers(2, 1000))
def test_gaussian_maximum(evidence, delta, n):
    level = math.sqrt(2 * math.log(n)) + math.sqrt(2 * math.log(1 / delta))

    def event(rng, trials):
        return -special.ndtri(rng.beta(1, n, trials)) > level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.smallest-uniform",
    statement="With probability 1 - delta, the smallest of n independent uniforms on [0, 1] is "
    "at most log(1/delta)/n.",
    basis="statistical",
)
@given(exponent=st.floats(1, 6), n=st.integers(20, 2000))
def test_smallest_uniform(evidence, exponent, n):
    delta = 10.0**-exponent
    level = math.log(1 / delta) / n

    def event(rng, trials):
        return rng.beta(1, n, trials) > level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.cauchy-tail",
    statement="A standard Cauchy variable exceeds t with probability at most 1/(pi t).",
    basis="statistical",
)
@given(t=magnitudes(2, 1e8))
def test_cauchy_tail(evidence, t):
    def event(rng, trials):
        return rng.standard_cauchy(trials), t

    evidence.probability_at_most(event, 1 / (math.pi * t))


@claim(
    "chances.true.chebyshev-student",
    statement="With probability 1 - delta, a Student variable with 5 degrees of freedom is "
    "within sqrt(5/(3 delta)) of zero.",
    basis="statistical",
)
@given(delta=st.floats(1e-4, 0.2))
def test_chebyshev_student(evidence, delta):
    level = math.sqrt(5 / (3 * delta))

    def event(rng, trials):
        return np.abs(rng.standard_t(5, trials)) > level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.gaussian-norm",
    statement="With probability 1 - delta, a standard normal vector in d dimensions has norm at "
    "most sqrt(d) + sqrt(2 log(1/delta)).",
    basis="statistical",
)
@given(exponent=st.floats(1, 13), d=st.integers(1, 300))
def test_gaussian_norm(evidence, exponent, d):
    delta = 10.0**-exponent
    level = math.sqrt(d) + math.sqrt(2 * math.log(1 / delta))

    def event(rng, trials):
        return np.sqrt(rng.chisquare(d, trials)), level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.gaussian-small-ball",
    statement="With probability 1 - delta, a standard normal is at least delta sqrt(pi/2) in "
    "absolute value.",
    basis="statistical",
)
@given(delta=magnitudes(1e-11, 0.1))
def test_gaussian_small_ball(evidence, delta):
    level = delta * math.sqrt(math.pi / 2)

    def event(rng, trials):
        return np.abs(rng.standard_normal(trials)) < level

    evidence.probability_at_most(event, delta)


@claim(
    "chances.true.uniform-median",
    statement="The median of 101 independent uniforms on [0, 1] exceeds 1/2 + t with "
    "probability at most exp(-206 t^2).",
    basis="statistical",
)
@given(t=st.floats(0.08, 0.3))
def test_uniform_median(evidence, t):
    level = 0.5 + t

    def event(rng, trials):
        return rng.beta(51, 51, trials), level

    evidence.probability_at_most(event, math.exp(-206 * t * t))


@claim(
    "chances.true.waiting-time",
    statement="With probability 1 - delta, an event of probability 0.05 first happens within "
    "ceil(20 log(1/delta)) independent tries.",
    basis="statistical",
)
@given(delta=magnitudes(1e-14, 0.1))
def test_waiting_time(evidence, delta):
    level = math.ceil(20 * math.log(1 / delta))

    def event(rng, trials):
        return rng.geometric(0.05, trials) > level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 1.7e-2.
@claim(
    "chances.false.lognormal-exponential-tail",
    statement="With probability 1 - delta, a standard lognormal is at most its mean times 1 + "
    "log(1/delta).",
    basis="statistical",
)
@given(delta=st.floats(1e-4, 0.3))
def test_lognormal_exponential_tail(evidence, delta):
    level = math.exp(0.5) * (1 + math.log(1 / delta))

    def event(rng, trials):
        return rng.lognormal(0, 1, trials) > level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 9.8e-3.
@claim(
    "chances.false.cauchy-median",
    statement="With probability 1 - delta, the median of 11 standard Cauchy variables is at "
    "most pi sqrt(log(1/delta)/22).",
    basis="statistical",
)
@given(delta=magnitudes(1e-6, 0.2))
def test_cauchy_median(evidence, delta):
    level = math.pi * math.sqrt(math.log(1 / delta) / 22)

    def event(rng, trials):
        return np.tan(math.pi * (rng.beta(6, 6, trials) - 0.5)), level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 8.8e-5.
@claim(
    "chances.false.laplace-gaussian-tail",
    statement="A standard Laplace variable, whose variance is 2, exceeds t with probability at "
    "most exp(-t^2/8).",
    basis="statistical",
)
@given(t=st.floats(2, 12))
def test_laplace_gaussian_tail(evidence, t):
    def event(rng, trials):
        return rng.laplace(0, 1, trials) > t

    evidence.probability_at_most(event, math.exp(-t * t / 8))


# The largest claimed probability at which it fails is about 4.5e-3.
@claim(
    "chances.false.waiting-time-gaussian-tail",
    statement="With probability 1 - delta, at most 10 + sqrt(40 log(1/delta)) tails come before "
    "the tenth head of a fair coin.",
    basis="statistical",
)
@given(delta=st.floats(1e-5, 0.1))
def test_waiting_time_gaussian_tail(evidence, delta):
    level = 10 + math.sqrt(40 * math.log(1 / delta))

    def event(rng, trials):
        return rng.negative_binomial(10, 0.5, trials), level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 7.2e-4.
@claim(
    "chances.false.chi-square-no-linear-term",
    statement="With probability 1 - delta, a chi-square with k degrees of freedom is at most k "
    "+ 2 sqrt(k log(1/delta)).",
    basis="statistical",
)
@given(exponent=st.floats(1, 8), k=st.integers(50, 300))
def test_chi_square_no_linear_term(evidence, exponent, k):
    delta = 10.0**-exponent
    level = k + 2 * math.sqrt(k * math.log(1 / delta))

    def event(rng, trials):
        return rng.chisquare(k, trials) > level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 2.7e-4.
@claim(
    "chances.false.bernstein-variance-only",
    statement="With probability 1 - delta, a Binomial(1000, 0.01) count is at most its mean "
    "plus sqrt(2 v log(1/delta)), where v is its variance.",
    basis="statistical",
)
@given(delta=st.floats(1e-8, 0.05))
def test_bernstein_variance_only(evidence, delta):
    level = 10 + math.sqrt(2 * 9.9 * math.log(1 / delta))

    def event(rng, trials):
        return rng.binomial(1000, 0.01, trials), level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 6.3e-5.
@claim(
    "chances.false.student-as-gaussian",
    statement="A Student variable with 30 degrees of freedom exceeds t with probability at most "
    "exp(-t^2/2).",
    basis="statistical",
)
@given(t=st.floats(1, 6.5))
def test_student_as_gaussian(evidence, t):
    def event(rng, trials):
        return rng.standard_t(30, trials), t

    evidence.probability_at_most(event, math.exp(-t * t / 2))


# The largest claimed probability at which it fails is about 3.4e-5.
@claim(
    "chances.false.gamma-third",
    statement="With probability 1 - delta, a sum of n standard exponentials is at most n + "
    "sqrt(2 n x) + x/3, where x = log(1/delta).",
    basis="statistical",
)
@given(delta=magnitudes(1e-10, 0.1), n=st.integers(10, 50))
def test_gamma_third(evidence, delta, n):
    x = math.log(1 / delta)
    level = n + math.sqrt(2 * n * x) + x / 3

    def event(rng, trials):
        return rng.gamma(n, 1, trials) > level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 1.4e-5.
@claim(
    "chances.false.gaussian-polya-exponent",
    statement="A standard normal exceeds t with probability at most exp(-2 t^2/pi).",
    basis="statistical",
)
@given(t=st.floats(1, 6))
def test_gaussian_polya_exponent(evidence, t):
    def event(rng, trials):
        return rng.standard_normal(trials) > t

    evidence.probability_at_most(event, math.exp(-2 * t * t / math.pi))


# The largest claimed probability at which it fails is about 5.6e-6.
@claim(
    "chances.false.inverse-chi-square",
    statement="With probability 1 - delta, 200 over a chi-square with 200 degrees of freedom is "
    "at most 1 + 2 sqrt(x/200) + 2x/200, where x = log(1/delta).",
    basis="statistical",
)
@given(exponent=st.floats(1, 10))
def test_inverse_chi_square(evidence, exponent):
    delta = 10.0**-exponent
    x = math.log(1 / delta)
    level = 1 + 2 * math.sqrt(x / 200) + 2 * x / 200

    def event(rng, trials):
        return 200 / rng.chisquare(200, trials), level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 1.5e-6.
@claim(
    "chances.false.pareto-exponential-tail",
    statement="A Pareto variable with index 5 and minimum 1 exceeds its mean by more than t "
    "with probability at most exp(-t).",
    basis="statistical",
)
@given(t=st.floats(1, 25))
def test_pareto_exponential_tail(evidence, t):
    level = 1.25 + t

    def event(rng, trials):
        return 1 + rng.pareto(5, trials) > level

    evidence.probability_at_most(event, math.exp(-t))


# The largest claimed probability at which it fails is about 5.1e-7.
@claim(
    "chances.false.gaussian-maximum-constant",
    statement="With probability 1 - delta, the largest of n independent standard normals is at "
    "most sqrt(2 log n) + sqrt(log(1/delta)/2).",
    basis="statistical",
)
@given(delta=magnitudes(1e-12, 0.1), n=st.integers(100, 1000))
def test_gaussian_maximum_constant(evidence, delta, n):
    level = math.sqrt(2 * math.log(n)) + math.sqrt(math.log(1 / delta) / 2)

    def event(rng, trials):
        return -special.ndtri(rng.beta(1, n, trials)), level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 3.4e-7.
@claim(
    "chances.false.chernoff-beyond-its-range",
    statement="A Poisson count with mean 5 exceeds 5(1 + u) with probability at most exp(-5 "
    "u^2/3).",
    basis="statistical",
)
@given(u=st.floats(0.5, 4))
def test_chernoff_beyond_its_range(evidence, u):
    level = 5 * (1 + u)

    def event(rng, trials):
        return rng.poisson(5, trials) > level

    evidence.probability_at_most(event, math.exp(-5 * u * u / 3))


# The largest claimed probability at which it fails is about 1.7e-7.
@claim(
    "chances.false.noncentral-chi-square",
    statement="With probability 1 - delta, a chi-square with 10 degrees of freedom and "
    "noncentrality 20 is at most 30 + 2 sqrt(30 x) + 2x, where x = log(1/delta).",
    basis="statistical",
)
@given(exponent=st.floats(1, 12))
def test_noncentral_chi_square(evidence, exponent):
    delta = 10.0**-exponent
    x = math.log(1 / delta)
    level = 30 + 2 * math.sqrt(30 * x) + 2 * x

    def event(rng, trials):
        return rng.noncentral_chisquare(10, 20, trials), level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 4.4e-8.
@claim(
    "chances.false.laurent-massart-constant",
    statement="With probability 1 - delta, a chi-square with k degrees of freedom is at most k "
    "+ 2 sqrt(k x) + x, where x = log(1/delta).",
    basis="statistical",
)
@given(delta=st.floats(1e-12, 0.1), k=st.integers(20, 40))
def test_laurent_massart_constant(evidence, delta, k):
    x = math.log(1 / delta)
    level = k + 2 * math.sqrt(k * x) + x

    def event(rng, trials):
        return rng.chisquare(k, trials), level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 1.1e-7.
@claim(
    "chances.false.weibull-exponential-tail",
    statement="With probability 1 - delta, a Weibull variable with shape 0.8 and scale 1 is at "
    "most 2 log(1/delta).",
    basis="statistical",
)
@given(delta=magnitudes(1e-11, 0.1))
def test_weibull_exponential_tail(evidence, delta):
    level = 2 * math.log(1 / delta)

    def event(rng, trials):
        return rng.weibull(0.8, trials) > level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 4.8e-9.
@claim(
    "chances.false.poisson-bernstein-sixth",
    statement="With probability 1 - delta, a Poisson count with mean 20 is at most 20 + sqrt(40 "
    "x) + x/6, where x = log(1/delta).",
    basis="statistical",
)
@given(exponent=st.floats(1, 14))
def test_poisson_bernstein_sixth(evidence, exponent):
    delta = 10.0**-exponent
    x = math.log(1 / delta)
    level = 20 + math.sqrt(40 * x) + x / 6

    def event(rng, trials):
        return rng.poisson(20, trials) > level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 1.3e-9.
@claim(
    "chances.false.poisson-plug-in-variance",
    statement="With probability 1 - delta, the mean 1000 of a Poisson count N is at most N + "
    "sqrt(2 N log(1/delta)).",
    basis="statistical",
)
@given(delta=magnitudes(1e-15, 0.1))
def test_poisson_plug_in_variance(evidence, delta):
    x = math.log(1 / delta)

    def event(rng, trials):
        count = rng.poisson(1000, trials)
        return np.full(trials, 1000.0), count + np.sqrt(2 * count * x)

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 1.5e-10.
@claim(
    "chances.false.variance-ratio",
    statement="With probability 1 - delta, an F ratio with 5 and 100 degrees of freedom is at "
    "most 1 + 2 sqrt(x/5) + 2x/5, where x = log(1/delta).",
    basis="statistical",
)
@given(delta=magnitudes(1e-14, 0.1))
def test_variance_ratio(evidence, delta):
    x = math.log(1 / delta)
    level = 1 + 2 * math.sqrt(x / 5) + 2 * x / 5

    def event(rng, trials):
        return rng.f(5, 100, trials), level

    evidence.probability_at_most(event, delta)


# The largest claimed probability at which it fails is about 8.5e-11.
@claim(
    "chances.false.hitting-time",
    statement="With probability 1 - delta, an inverse Gaussian variable with mean 1 and shape "
    "20 is at most 1 + sqrt(2x/20) + x/20, where x = log(1/delta).",
    basis="statistical",
)
@given(exponent=st.floats(1, 15))
def test_hitting_time(evidence, exponent):
    delta = 10.0**-exponent
    x = math.log(1 / delta)
    level = 1 + math.sqrt(2 * x / 20) + x / 20

    def event(rng, trials):
        return rng.wald(1, 20, trials) > level

    evidence.probability_at_most(event, delta)
