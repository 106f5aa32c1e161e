"""Recurrences, iterations and sequences. Model-labelled; each comment gives the reason."""

import math
from functools import lru_cache

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from theory import claim
from theory.strategies import magnitudes, reals, seeds, sizes

STEPS = [30, 300, 3000, 30_000, 300_000]
POWERS = [2**k for k in (4, 8, 12, 16, 20, 24, 28, 32)]


def divide(n, branches, toll):
    """Solve T(n) = branches T(n // 2) + toll(n) with T(1) = 1."""
    return 1.0 if n <= 1 else branches * divide(n // 2, branches, toll) + toll(n)


def iterate(step, x, n):
    """Apply x = step(x, k) for k = 1, ..., n."""
    for k in range(1, n + 1):
        x = step(x, k)
    return x


@claim(
    "first.true.mergesort-comparisons",
    statement="Mergesort's worst-case comparison count is at most n log2 n.",
)
@given(n=sizes(1, 10**9))
def test_mergesort_comparisons(evidence, n):
    # The count is n ceil(log2 n) - 2^ceil(log2 n) + 1.
    @lru_cache(None)
    def cost(m):
        return 0 if m <= 1 else cost(m // 2) + cost(m - m // 2) + m - 1

    evidence.at_most(cost(n), n * math.log2(n))


@claim(
    "first.true.karatsuba-order",
    basis="asymptotic",
    statement="T(n) = 3 T(n/2) + 8 n is Theta(n^(log2 3)).",
)
def test_karatsuba_order(evidence):
    # Master theorem: the leaves dominate.
    evidence.ladder(
        lambda n: (divide(n, 3, lambda m: 8 * m), n ** math.log2(3)),
        fit_constant=True,
        two_sided=True,
        sizes=POWERS,
    )


@claim(
    "first.false.master-gap-log-toll",
    basis="asymptotic",
    statement="T(n) = 2 T(n/2) + n log2 n is O(n log n).",
)
def test_master_gap_log_toll(evidence):
    # The order is n log(n)^2.
    evidence.ladder(
        lambda n: (divide(n, 2, lambda m: m * math.log2(m)), n * math.log(n)),
        fit_constant=True,
        sizes=POWERS,
    )


@claim(
    "first.false.master-gap-inverse-log-toll",
    basis="asymptotic",
    statement="T(n) = 2 T(n/2) + n / log2 n is O(n).",
)
def test_master_gap_inverse_log_toll(evidence):
    # T(2^k) = 2^k (1 + H_k), of order n log log n.
    evidence.ladder(
        lambda n: (divide(n, 2, lambda m: m / math.log2(m)), n), fit_constant=True, sizes=POWERS
    )


def selection_cost(n, first, second):
    @lru_cache(None)
    def cost(m):
        if m < 5:
            return 1
        return cost(m * first[0] // first[1]) + cost(m * second[0] // second[1]) + m

    return cost(n)


@claim(
    "first.true.median-of-fives",
    basis="asymptotic",
    statement="T(n) = T(n/5) + T(7n/10) + n is O(n).",
)
def test_median_of_fives(evidence):
    # The fractions sum to 0.9, so T(n) <= 10 n.
    evidence.ladder(
        lambda n: (selection_cost(n, (1, 5), (7, 10)), n),
        fit_constant=True,
        sizes=[10**k for k in range(2, 10)],
    )


@claim(
    "first.false.median-of-threes",
    basis="asymptotic",
    statement="T(n) = T(n/3) + T(2n/3) + n is O(n).",
)
def test_median_of_threes(evidence):
    # The fractions sum to 1, so the order is n log n.
    evidence.ladder(
        lambda n: (selection_cost(n, (1, 3), (2, 3)), n),
        fit_constant=True,
        sizes=[10**k for k in range(2, 10)],
    )


@claim(
    "first.true.square-root-recursion",
    basis="asymptotic",
    statement="T(n) = T(sqrt n) + 1, with T = 1 up to n = 2, is Theta(log log n).",
)
def test_square_root_recursion(evidence):
    # T(n) = 1 + ceil(log2 log2 n).
    def cost(n):
        return 1 if n <= 2 else cost(math.sqrt(n)) + 1

    evidence.ladder(lambda n: (cost(n), math.log(math.log(n))), fit_constant=True, two_sided=True)


def quicksort_mean(n):
    return iterate(lambda c, k: (k + 1) / k * c + 2 * (k - 1) / k, 0.0, n)


@claim(
    "first.true.quicksort-mean",
    basis="asymptotic",
    statement="Quicksort's mean comparison count is at most 2 n ln n for all large n.",
)
def test_quicksort_mean(evidence):
    # It equals 2 (n + 1) H_n - 4 n = 2 n ln n - 2.85 n + O(log n).
    evidence.ladder(lambda n: (quicksort_mean(n), 2 * n * math.log(n)), sizes=STEPS)


@claim(
    "first.false.quicksort-mean-small-constant",
    basis="asymptotic",
    statement="Quicksort's mean comparison count is at most 1.25 n log2 n for all large n.",
)
def test_quicksort_mean_small_constant(evidence):
    # The leading constant is 2 ln 2 = 1.386; the crossing is near n = 2e6.
    evidence.ladder(lambda n: (quicksort_mean(n), 1.25 * n * math.log2(n)), sizes=STEPS)


@claim(
    "first.true.fibonacci-golden-upper", statement="The n-th Fibonacci number is at most phi^(n-1)."
)
@given(n=sizes(1, 1000))
def test_fibonacci_golden_upper(evidence, n):
    # Induction with phi^2 = phi + 1.
    value = iterate(lambda p, k: (p[1], p[0] + p[1]), (0.0, 1.0), n)[0]
    evidence.at_most(value, ((1 + math.sqrt(5)) / 2) ** (n - 1))


@claim(
    "first.false.fibonacci-base-rounded", statement="The n-th Fibonacci number is at most 1.6^n."
)
@given(n=sizes(1, 1000))
def test_fibonacci_base_rounded(evidence, n):
    # phi > 1.6; it fails from n = 72.
    value = iterate(lambda p, k: (p[1], p[0] + p[1]), (0.0, 1.0), n)[0]
    evidence.at_most(value, 1.6**n)


@claim(
    "first.false.euclid-binary-log",
    statement="Euclid's algorithm on (a, b) makes at most log2(max(a, b)) + 2 divisions.",
)
@given(a=sizes(1, 10_000), b=sizes(1, 10_000))
def test_euclid_binary_log(evidence, a, b):
    # The base should be phi: (55, 89) takes 10 divisions against 8.48.
    bound, count = math.log2(max(a, b)) + 2, 0
    while b:
        a, b, count = b, a % b, count + 1
    evidence.at_most(count, bound)


@claim(
    "first.true.quadratic-decrement",
    statement="If x starts in (0, 1) and steps to x - x^2, then x_n <= 1/(n + 1/x_0).",
)
@given(start=magnitudes(1e-6, 0.999), n=sizes(1, 10_000))
def test_quadratic_decrement(evidence, start, n):
    # 1/x grows by 1 / (1 - x) >= 1 per step.
    evidence.at_most(iterate(lambda x, k: x - x * x, start, n), 1 / (n + 1 / start))


@claim(
    "first.true.iterated-sine",
    basis="asymptotic",
    statement="Iterating sine from 1 gives x_n <= sqrt(3/n) for all large n.",
)
def test_iterated_sine(evidence):
    # 1 / sin(x)^2 >= 1 / x^2 + 1/3.
    evidence.ladder(
        lambda n: (iterate(lambda x, k: math.sin(x), 1.0, n), math.sqrt(3 / n)), sizes=STEPS
    )


@claim(
    "first.false.iterated-log-rate",
    basis="asymptotic",
    statement="Iterating log(1 + x) from 1 gives x_n <= 2/n for all large n.",
)
def test_iterated_log_rate(evidence):
    # 2 / x_n = n - log(n) / 3 + O(1), which falls below n near n = 1000.
    evidence.ladder(lambda n: (iterate(lambda x, k: math.log(1 + x), 1.0, n), 2 / n), sizes=STEPS)


@claim(
    "first.true.chung-large-gain",
    basis="asymptotic",
    statement="x_k = (1 - 2/(k+2)) x_(k-1) + 1/k^2, from 1, is O(1/n).",
)
def test_chung_large_gain(evidence):
    # Chung's lemma with gain above 1.
    evidence.ladder(
        lambda n: (iterate(lambda x, k: (1 - 2 / (k + 2)) * x + 1 / k**2, 1.0, n), 1 / n),
        fit_constant=True,
        sizes=STEPS,
    )


@claim(
    "first.false.chung-critical-gain",
    basis="asymptotic",
    statement="x_k = (1 - 1/(k+1)) x_(k-1) + 1/k^2, from 10, is O(1/n).",
)
def test_chung_critical_gain(evidence):
    # (n + 1) x_n = 10 + H_n + O(1).
    evidence.ladder(
        lambda n: (iterate(lambda x, k: (1 - 1 / (k + 1)) * x + 1 / k**2, 10.0, n), 1 / n),
        fit_constant=True,
        sizes=STEPS,
    )


@claim(
    "first.false.chung-small-gain",
    basis="asymptotic",
    statement="x_k = (1 - 0.9/k) x_(k-1) + 1/k^2, from 1, is O(1/n).",
)
def test_chung_small_gain(evidence):
    # The order is n^(-0.9).
    evidence.ladder(
        lambda n: (iterate(lambda x, k: (1 - 0.9 / k) * x + 1 / k**2, 1.0, n), 1 / n),
        fit_constant=True,
        sizes=STEPS,
    )


@claim(
    "first.true.heron-halves-error",
    statement="From a start above sqrt(a), n Heron steps cut the error by at least 2^n.",
)
@given(a=magnitudes(1e-3, 1e3), factor=reals(1.1, 100), n=st.integers(1, 60))
def test_heron_halves_error(evidence, a, factor, n):
    # The new error is e^2 / (2x), and e <= x.
    root = math.sqrt(a)
    last = iterate(lambda x, k: (x + a / x) / 2, factor * root, n)
    evidence.at_most(abs(last - root), (factor - 1) * root / 2**n)


@claim(
    "first.false.newton-arctan-global",
    statement="Newton's step for arctan never moves a start in [-1.4, 1.4] further from 0.",
)
@given(x=reals(-1.4, 1.4))
def test_newton_arctan_global(evidence, x):
    # It overshoots once |x| exceeds 1.39175.
    evidence.at_most(abs(x - (1 + x * x) * math.atan(x)), abs(x))


@claim(
    "first.false.newton-double-root",
    basis="asymptotic",
    statement="Newton's method on x^2 exp(x), from 1, has x_(n+1) = O(x_n^2).",
)
def test_newton_double_root(evidence):
    # At a double root the error only halves.
    def step(x, k):
        return x - x / (2 + x)

    evidence.ladder(
        lambda n: (iterate(step, 1.0, n + 1), iterate(step, 1.0, n) ** 2),
        fit_constant=True,
        sizes=[4, 8, 16, 32, 64],
    )


@claim(
    "first.true.cosine-contraction",
    statement="Iterating cosine in [0, 1], step n + 1 is at most sin(1)^n times the first.",
)
@given(start=reals(0, 1), n=st.integers(1, 100))
def test_cosine_contraction(evidence, start, n):
    # Cosine maps [0, 1] into itself with Lipschitz constant sin 1.
    last = iterate(lambda x, k: math.cos(x), start, n)
    evidence.at_most(abs(math.cos(last) - last), math.sin(1) ** n * abs(math.cos(start) - start))


@claim(
    "first.true.gradient-descent-convex",
    statement="Gradient descent with step 1/L on a convex quadratic has gap <= L R^2/(4n + 2).",
)
@given(seed=seeds(), d=st.integers(1, 10), smooth=magnitudes(1e-2, 1e2), n=sizes(1, 500))
def test_gradient_descent_convex(evidence, seed, d, smooth, n):
    # The Drori-Teboulle bound for smooth convex functions.
    rng = evidence.rng(seed)
    curve, start = smooth * rng.random(d) ** 3, rng.normal(size=d)
    last = iterate(lambda x, k: x - curve * x / smooth, start, n)
    evidence.at_most(0.5 * curve @ last**2, smooth * (start @ start) / (4 * n + 2))


@claim(
    "first.false.gradient-descent-quadratic-rate",
    statement="Gradient descent with step 1 on c x^2 / 2, c <= 1, has gap <= 2 x_0^2/(n+1)^2.",
)
@given(c=magnitudes(1e-5, 1), n=sizes(1, 2000))
def test_gradient_descent_quadratic_rate(evidence, c, n):
    # That is the accelerated rate; c = 1/(2n) leaves a gap near 1 / (4 e n).
    evidence.at_most(c * iterate(lambda x, k: x - c * x, 1.0, n) ** 2 / 2, 2 / (n + 1) ** 2)


def nesterov_values(c, n):
    x, y, t, values = 1.0, 1.0, 1.0, []
    for _ in range(n):
        new, t_new = y - c * y, (1 + math.sqrt(1 + 4 * t * t)) / 2
        x, y, t = new, new + (t - 1) / t_new * (new - x), t_new
        values.append(c * x * x / 2)
    return np.array(values)


@claim(
    "first.true.nesterov-rate",
    statement="Nesterov's method with step 1 on c x^2 / 2, c <= 1, has gap <= 2 x_0^2/(k+1)^2.",
)
@given(c=magnitudes(1e-5, 1), n=sizes(1, 2000))
def test_nesterov_rate(evidence, c, n):
    # The FISTA bound with L = 1.
    evidence.at_most(nesterov_values(c, n), 2 / np.arange(2, n + 2) ** 2)


@claim(
    "first.false.nesterov-monotone",
    statement="Nesterov's method never increases the value of a convex quadratic.",
)
@given(c=magnitudes(1e-5, 1), n=sizes(2, 200))
def test_nesterov_monotone(evidence, c, n):
    # Momentum carries the iterate past the minimum, as at c = 0.1.
    values = nesterov_values(c, n)
    evidence.at_most(values[1:], values[:-1])


@claim(
    "first.true.optimal-step-contraction",
    statement="Step 2/(mu + L) contracts distance on a quadratic by (kappa - 1)/(kappa + 1).",
)
@given(seed=seeds(), kappa=magnitudes(1.5, 1e4), n=sizes(1, 300))
def test_optimal_step_contraction(evidence, seed, kappa, n):
    # Both extreme eigenvalues attain the factor, and the others do better.
    curve, start = np.linspace(1, kappa, 4), evidence.rng(seed).normal(size=4)
    last = iterate(lambda x, k: x - 2 / (1 + kappa) * curve * x, start, n)
    evidence.at_most(np.linalg.norm(last), ((kappa - 1) / (kappa + 1)) ** n * np.linalg.norm(start))


@claim(
    "first.false.heavy-ball-clean-rate",
    basis="asymptotic",
    statement="Tuned heavy ball on a quadratic with condition number 100 has error O((9/11)^n).",
)
def test_heavy_ball_clean_rate(evidence):
    # The extreme eigenvalues give double roots, so the error has order n (9/11)^n.
    def measure(n):
        curve, x, old = np.array([1.0, 100.0]), np.ones(2), np.ones(2)
        for _ in range(n):
            x, old = x - 4 / 121 * curve * x + (9 / 11) ** 2 * (x - old), x
        return np.linalg.norm(x), (9 / 11) ** n

    evidence.ladder(measure, fit_constant=True, sizes=[10, 30, 100, 300, 1000])


def policy_evaluation(rng, states, gamma, n):
    moves, reward = rng.dirichlet(np.ones(states), size=states), rng.random(states)
    exact = np.linalg.solve(np.eye(states) - gamma * moves, reward)
    value = iterate(lambda v, k: reward + gamma * moves @ v, np.zeros(states), n)
    return np.max(np.abs(value - exact)), np.max(np.abs(reward + gamma * moves @ value - value))


@claim(
    "first.true.value-iteration-error",
    statement="With rewards in [0, 1], n Bellman steps from 0 err by <= gamma^n/(1 - gamma).",
)
@given(seed=seeds(), states=st.integers(2, 8), gamma=reals(0.5, 0.99), n=sizes(1, 200))
def test_value_iteration_error(evidence, seed, states, gamma, n):
    # The error is the discounted tail of the rewards.
    error, _ = policy_evaluation(evidence.rng(seed), states, gamma, n)
    evidence.at_most(error, gamma**n / (1 - gamma))


@claim(
    "first.false.bellman-residual-extra-gamma",
    statement="A value's error is at most gamma/(1 - gamma) times its own Bellman residual.",
)
@given(seed=seeds(), states=st.integers(2, 8), gamma=reals(0.5, 0.99), n=sizes(1, 20))
def test_bellman_residual_extra_gamma(evidence, seed, states, gamma, n):
    # The factor is 1 / (1 - gamma), attained when the residual is constant across states.
    error, residual = policy_evaluation(evidence.rng(seed), states, gamma, n)
    evidence.at_most(error, gamma / (1 - gamma) * residual)


@claim(
    "first.true.discrete-gronwall",
    statement="x_k = (1 + a_k) x_(k-1) + b_k, all nonnegative, has x_n <= e^(sum a) (x_0 + sum b).",
)
@given(seed=seeds(), scale=magnitudes(1e-8, 1), n=sizes(1, 300))
def test_discrete_gronwall(evidence, seed, scale, n):
    # Unroll and use 1 + a <= e^a.
    a, b = scale * evidence.rng(seed).random((2, n))
    last = iterate(lambda x, k: (1 + a[k - 1]) * x + b[k - 1], 1.0, n)
    evidence.at_most(last, math.exp(a.sum()) * (1 + b.sum()))


@claim(
    "first.true.adagrad-sum",
    statement="For positive a_k with partial sums S_k, the sum of a_k/sqrt(S_k) is at most "
    "2 sqrt(S_n).",
)
@given(terms=st.lists(magnitudes(1e-6, 1e6), min_size=1, max_size=50))
def test_adagrad_sum(evidence, terms):
    # Each term is at most 2 (sqrt(S_k) - sqrt(S_(k-1))).
    a = np.array(terms)
    evidence.at_most(np.sum(a / np.sqrt(np.cumsum(a))), 2 * math.sqrt(a.sum()))


@claim(
    "first.false.lagged-potential-sum",
    statement="For positive a_k, the sum of a_k/(1 + S_(k-1)) is at most 2 log(1 + S_n).",
)
@given(terms=st.lists(magnitudes(1e-3, 3), min_size=1, max_size=30))
def test_lagged_potential_sum(evidence, terms):
    # The usual lemma bounds each term by 1; the single term 3 gives 3 > 2 log 4.
    a = np.array(terms)
    evidence.at_most(np.sum(a / (1 + np.cumsum(a) - a)), 2 * math.log(1 + a.sum()))


@claim(
    "first.false.euler-second-order",
    basis="asymptotic",
    statement="Euler's method for y' = -y on [0, 1] with n steps has error O(1/n^2).",
)
def test_euler_second_order(evidence):
    # The global error is asymptotic to 1 / (2 e n).
    evidence.ladder(
        lambda n: (abs(iterate(lambda y, k: y - y / n, 1.0, n) - math.exp(-1)), n**-2.0),
        fit_constant=True,
        sizes=STEPS,
    )


@claim(
    "first.true.critical-branching",
    basis="asymptotic",
    statement="A Poisson(1) branching process survives n generations with chance Theta(1/n).",
)
def test_critical_branching(evidence):
    # Kolmogorov: the chance is asymptotic to 2/n.
    evidence.ladder(
        lambda n: (1 - iterate(lambda q, k: math.exp(q - 1), 0.0, n), 1 / n),
        fit_constant=True,
        two_sided=True,
        sizes=STEPS,
    )


@claim(
    "first.false.reciprocal-increment-bounded",
    basis="asymptotic",
    statement="Stepping x to x + 1/x from 1 gives x_n^2 - 2n = O(1).",
)
def test_reciprocal_increment_bounded(evidence):
    # The difference grows like log(n) / 2.
    evidence.ladder(
        lambda n: (iterate(lambda x, k: x + 1 / x, 1.0, n) ** 2 - 2 * n, 1.0),
        fit_constant=True,
        sizes=STEPS,
    )


@claim(
    "first.true.frank-wolfe-recursion",
    statement="h_k = (1 - g) h_(k-1) + C g^2/2 with g = 2/(k+1) has h_n <= 2C/(n + 2).",
)
@given(start=magnitudes(1e-3, 1e3), c=magnitudes(1e-3, 1e3), n=sizes(1, 10_000))
def test_frank_wolfe_recursion(evidence, start, c, n):
    # h_1 = C/2, and induction does the rest.
    last = iterate(lambda h, k: (1 - 2 / (k + 1)) * h + c * (2 / (k + 1)) ** 2 / 2, start, n)
    evidence.at_most(last, 2 * c / (n + 2))
