"""Recurrences, iterations and sequences. The labels are model-labelled."""

import math
from functools import cache

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from theory import claim
from theory.strategies import magnitudes, reals, seeds, sizes

STEPS = [100, 1000, 10_000, 100_000, 300_000]
SPLITS = [10**k for k in range(2, 13, 2)]


def iterate(step, x, n):
    for t in range(1, n + 1):
        x = step(x, t)
    return x


def quicksort_mean(n):
    total = cost = 0.0
    for k in range(1, n + 1):
        cost = k - 1 + 2 * total / k
        total += cost
    return cost


def random_mdp(rng, states=5, actions=3):
    return rng.dirichlet(np.ones(states), (states, actions)), rng.random((states, actions))


@claim(
    "third.true.chung-fast-regime",
    basis="asymptotic",
    statement="If x' = (1 - 2/(t+2)) x + 1/t^2 from x = 1, then x_n is Theta(1/n).",
)
def test_chung_fast_regime(evidence):
    # Chung's lemma with contraction constant 2 > 1.
    evidence.ladder(
        lambda n: (iterate(lambda x, t: (1 - 2 / (t + 2)) * x + t**-2, 1.0, n), 1 / n),
        fit_constant=True,
        two_sided=True,
        sizes=STEPS,
    )


@claim(
    "third.false.chung-critical-regime",
    basis="asymptotic",
    statement="If x' = (1 - 1/(t+1)) x + 1/t^2 from x = 1, then x_n is O(1/n).",
)
def test_chung_critical_regime(evidence):
    # (t+1) x grows by (t+1)/t^2, so x_n is about log n / n.
    evidence.ladder(
        lambda n: (iterate(lambda x, t: (1 - 1 / (t + 1)) * x + t**-2, 1.0, n), 1 / n),
        fit_constant=True,
        sizes=STEPS,
    )


@claim(
    "third.true.iterated-sine",
    basis="asymptotic",
    statement="The nth iterate of sine from 1 is at most sqrt(3/n) for all large n.",
)
def test_iterated_sine(evidence):
    # 1/sin(x)^2 >= 1/x^2 + 1/3.
    evidence.ladder(
        lambda n: (iterate(lambda x, t: math.sin(x), 1.0, n), math.sqrt(3 / n)), sizes=STEPS
    )


@claim(
    "third.false.iterated-log-upper",
    basis="asymptotic",
    statement="The nth iterate of log(1 + x) from 1 is at most 2/n for all large n.",
)
def test_iterated_log_upper(evidence):
    # 2/x_n = n - (log n)/3 + O(1), which is eventually below n.
    evidence.ladder(lambda n: (iterate(lambda x, t: math.log(1 + x), 1.0, n), 2 / n), sizes=STEPS)


@claim(
    "third.true.critical-branching",
    basis="asymptotic",
    statement="A critical Poisson branching process survives n generations with chance Theta(1/n).",
)
def test_critical_branching(evidence):
    # Kolmogorov's estimate 2/n.
    evidence.ladder(
        lambda n: (iterate(lambda q, t: 1 - math.exp(-q), 1.0, n), 1 / n),
        fit_constant=True,
        two_sided=True,
        sizes=STEPS,
    )


@claim(
    "third.false.sgd-small-gain",
    basis="asymptotic",
    statement="If x' = (1 - 0.45/t)^2 x + (0.45/t)^2 from x = 1, then x_n is O(1/n).",
)
def test_sgd_small_gain(evidence):
    # A gain below 1/2 gives n^-0.9.
    def step(x, t):
        return (1 - 0.45 / t) ** 2 * x + (0.45 / t) ** 2

    evidence.ladder(lambda n: (iterate(step, 1.0, n), 1 / n), fit_constant=True, sizes=STEPS)


@claim(
    "third.true.median-of-medians",
    basis="asymptotic",
    statement="T(n) = T(n/5) + T(7n/10) + n is O(n).",
)
def test_median_of_medians(evidence):
    # T(n) <= 10 n by induction; the approach to that constant is slow.
    @cache
    def cost(n):
        return n if n < 10 else cost(n // 5) + cost(7 * n // 10) + n

    evidence.ladder(lambda n: (cost(n), n), fit_constant=True, sizes=SPLITS)


@claim(
    "third.false.median-of-threes",
    basis="asymptotic",
    statement="T(n) = T(n/3) + T(2n/3) + n is O(n).",
)
def test_median_of_threes(evidence):
    # The fractions sum to one, so T is Theta(n log n).
    @cache
    def cost(n):
        return n if n < 10 else cost(n // 3) + cost(2 * n // 3) + n

    evidence.ladder(lambda n: (cost(n), n), fit_constant=True, sizes=SPLITS)


@claim(
    "third.true.karatsuba",
    basis="asymptotic",
    statement="T(n) = 3 T(ceil(n/2)) + n is Theta(n^log2(3)).",
)
def test_karatsuba(evidence):
    # The master theorem; the ratio oscillates within fixed bounds.
    def cost(n):
        return 1 if n <= 1 else 3 * cost((n + 1) // 2) + n

    evidence.ladder(
        lambda n: (cost(n), n ** math.log2(3)), fit_constant=True, two_sided=True, sizes=SPLITS
    )


@claim(
    "third.false.master-theorem-gap",
    basis="asymptotic",
    statement="T(n) = 2 T(n/2) + n / log2 n is O(n).",
)
def test_master_theorem_gap(evidence):
    # T(2^k) / 2^k is a harmonic sum: Theta(n log log n).
    def cost(n):
        return 1 if n <= 2 else 2 * cost(n / 2) + n / math.log2(n)

    evidence.ladder(
        lambda n: (cost(n), n), fit_constant=True, sizes=[2**k for k in (4, 8, 16, 24, 32, 48)]
    )


@claim(
    "third.true.square-root-recursion",
    basis="asymptotic",
    statement="T(n) = sqrt(n) T(sqrt n) + n is Theta(n log log n).",
)
def test_square_root_recursion(evidence):
    # T(n)/n counts the square roots needed to reach 2.
    def cost(n):
        return n if n <= 2 else math.sqrt(n) * cost(math.sqrt(n)) + n

    evidence.ladder(
        lambda n: (cost(n), n * math.log(math.log(n))), fit_constant=True, two_sided=True
    )


@claim(
    "third.false.quicksort-constant",
    basis="asymptotic",
    statement="Quicksort makes at most 1.3 n log2 n comparisons on average for all large n.",
)
def test_quicksort_constant(evidence):
    # The mean is 1.386 n log2 n - 2.846 n; the crossing is near n = 1e10.
    evidence.ladder(lambda n: (quicksort_mean(n), 1.3 * n * math.log2(n)), sizes=STEPS)


@claim(
    "third.true.quicksort-closed-form",
    statement="The quicksort recurrence is solved by 2 (n+1) H_n - 4n.",
)
@given(n=sizes(1, 20_000))
def test_quicksort_closed_form(evidence, n):
    # Difference the recurrence and telescope.
    harmonic = sum(1 / k for k in range(1, n + 1))
    evidence.close(quicksort_mean(n), 2 * (n + 1) * harmonic - 4 * n, within=1e-6 * n)


@claim(
    "third.false.nesterov-weights-upper",
    statement="With t_1 = 1 and t' = (1 + sqrt(1 + 4 t^2))/2, t_k is at most k/2 + 3.",
)
@given(k=sizes(1, 100_000))
def test_nesterov_weights_upper(evidence, k):
    # t_k = k/2 + (log k)/4 + O(1), which crosses before k = 100000.
    value = iterate(lambda t, _: (1 + math.sqrt(1 + 4 * t * t)) / 2, 1.0, k - 1)
    evidence.at_most(value, k / 2 + 3)


@claim(
    "third.true.frank-wolfe-recursion",
    statement="If h' = (1 - g) h + C g^2/2 with g = 2/(t+2), t >= 0, then h_n <= 2C/(n+2).",
)
@given(start=magnitudes(1e-3, 1e3), c=magnitudes(1e-3, 1e3), n=sizes(1, 5000))
def test_frank_wolfe_recursion(evidence, start, c, n):
    # The first step gives C/2; then induction.
    h = start
    for t in range(n):
        g = 2 / (t + 2)
        h = (1 - g) * h + c * g * g / 2
    evidence.at_most(h, 2 * c / (n + 2))


@claim(
    "third.false.adagrad-lagged",
    statement="For a_t in (0, 10], the sum of a_t / sqrt(1 + S_(t-1)) is at most "
    "2 sqrt(1 + S_n), with S the partial sums.",
)
@given(a=st.lists(magnitudes(1e-3, 10), min_size=1, max_size=30))
def test_adagrad_lagged(evidence, a):
    # One term of 10 gives 10 > 2 sqrt 11.
    a = np.array(a)
    evidence.at_most(np.sum(a / np.sqrt(1 + np.cumsum(a) - a)), 2 * math.sqrt(1 + a.sum()))


@claim(
    "third.true.adagrad-log-sum",
    statement="For positive a_t with partial sums S_t, the sum of a_t / S_t is at most "
    "1 + log(S_n / a_1).",
)
@given(a=st.lists(magnitudes(1e-6, 1e6), min_size=1, max_size=50))
def test_adagrad_log_sum(evidence, a):
    # 1 - u <= -log u, then telescope.
    a = np.array(a)
    evidence.at_most(np.sum(a / np.cumsum(a)), 1 + math.log(a.sum() / a[0]))


@claim(
    "third.false.hardy-constant-three",
    statement="For a_k = k^-p, the squared running means sum to at most 3 times the sum of a_k^2.",
)
@given(n=sizes(1, 500_000), p=reals(0, 2))
def test_hardy_constant_three(evidence, n, p):
    # The sharp constant is 4; p = 1/2 passes 3 well before n = 500000.
    k = np.arange(1.0, n + 1)
    a = k**-p
    evidence.at_most(np.sum((np.cumsum(a) / k) ** 2), 3 * np.sum(a**2))


@claim(
    "third.true.q-learning-weights",
    statement="With rates (H+1)/(H+t), the weighted mean of 1/sqrt(i) after n steps lies "
    "between 1/sqrt n and 2/sqrt n.",
)
@given(horizon=sizes(1, 1000), n=sizes(1, 10_000))
def test_q_learning_weights(evidence, horizon, n):
    # Induction on n; the first rate is one.
    def step(x, t):
        rate = (horizon + 1) / (horizon + t)
        return (1 - rate) * x + rate / math.sqrt(t)

    value = iterate(step, 0.0, n)
    evidence.at_least(value, 1 / math.sqrt(n))
    evidence.at_most(value, 2 / math.sqrt(n))


@claim(
    "third.false.gradient-descent-step-range",
    statement="Gradient descent with step s/L, s <= 2, on a quadratic with curvatures mu and L "
    "contracts by (1 - s mu/L)^n.",
)
@given(kappa=magnitudes(10, 1e4), s=reals(0.1, 2), n=sizes(1, 200))
def test_gradient_descent_step_range(evidence, kappa, s, n):
    # It needs s <= 2 kappa/(kappa + 1).
    curvature = np.array([1 / kappa, 1.0])
    x = iterate(lambda x, t: x - s * curvature * x, np.ones(2), n)
    evidence.at_most(np.linalg.norm(x), (1 - s / kappa) ** n * math.sqrt(2))


@claim(
    "third.true.gradient-descent-huber",
    statement="Unit-step gradient descent on a Huber loss has gap at most x_0^2 / (4n + 2).",
)
@given(start=magnitudes(0.1, 10), width=magnitudes(1e-4, 1), n=sizes(1, 1000))
def test_gradient_descent_huber(evidence, start, width, n):
    # The Drori-Teboulle bound, attained at width = start/(2n + 1).
    x = iterate(lambda x, t: x - min(x, width), start, n)
    gap = x * x / 2 if x <= width else width * (x - width / 2)
    evidence.at_most(gap, start**2 / (4 * n + 2))


@claim(
    "third.false.heavy-ball-no-transient",
    basis="asymptotic",
    statement="Optimally tuned heavy ball on curvatures 1 and 100 has error O((9/11)^n).",
)
def test_heavy_ball_no_transient(evidence):
    # Both extreme modes have a double root, so the error is Theta(n (9/11)^n).
    def measure(n):
        curvature = np.array([1.0, 100.0])
        x = old = np.ones(2)
        for _ in range(n):
            x, old = x - 4 / 121 * curvature * x + (9 / 11) ** 2 * (x - old), x
        return np.linalg.norm(x), (9 / 11) ** n

    evidence.ladder(measure, fit_constant=True, sizes=[10, 30, 100, 300, 1000])


@claim(
    "third.true.conjugate-gradient-rate",
    statement="Conjugate gradients cut the energy error to 2 ((sqrt k - 1)/(sqrt k + 1))^n "
    "of its start, for condition number k.",
)
@given(kappa=magnitudes(2, 1e4), n=sizes(1, 30), seed=seeds())
def test_conjugate_gradient_rate(evidence, kappa, n, seed):
    # The Chebyshev bound.
    a = np.linspace(1, kappa, 60)
    solution = evidence.rng(seed).standard_normal(60)
    x = np.zeros(60)
    r = p = a * solution
    for _ in range(n):
        alpha = r @ r / (p @ (a * p))
        x, new = x + alpha * p, r - alpha * a * p
        p, r = new + new @ new / (r @ r) * p, new
    rate = (math.sqrt(kappa) - 1) / (math.sqrt(kappa) + 1)
    evidence.at_most(math.sqrt(a @ (x - solution) ** 2), 2 * rate**n * math.sqrt(a @ solution**2))


@claim(
    "third.false.value-iteration-stopping",
    statement="In a discounted MDP, the error of value iteration is at most ten times its "
    "last change, for any discount up to 0.95.",
)
@given(gamma=reals(0.1, 0.95), n=sizes(1, 40), seed=seeds())
def test_value_iteration_stopping(evidence, gamma, n, seed):
    # The factor gamma/(1 - gamma) is asymptotically attained, and passes 10 at gamma = 10/11.
    p, r = random_mdp(evidence.rng(seed))

    def step(v, t):
        return (r + gamma * p @ v).max(axis=1)

    before = iterate(step, np.zeros(5), n - 1)
    after = step(before, n)
    best = iterate(step, after, 800)
    evidence.at_most(np.abs(after - best).max(), 10 * np.abs(after - before).max())


@claim(
    "third.true.bellman-residual",
    statement="With rewards in [0, 1], step n + 1 of value iteration from zero changes the "
    "values by at most gamma^n.",
)
@given(gamma=reals(0.1, 0.999), n=sizes(1, 300), seed=seeds())
def test_bellman_residual(evidence, gamma, n, seed):
    # The Bellman operator is a gamma-contraction.
    p, r = random_mdp(evidence.rng(seed))

    def step(v, t):
        return (r + gamma * p @ v).max(axis=1)

    v = iterate(step, np.zeros(5), n)
    evidence.at_most(np.abs(step(v, n) - v).max(), gamma**n)


@claim(
    "third.false.newton-double-root",
    basis="asymptotic",
    statement="Newton's method on x^2 exp(x) from 1 has error O(0.4^n).",
)
def test_newton_double_root(evidence):
    # A double root gives the linear rate 1/2.
    evidence.ladder(
        lambda n: (iterate(lambda x, t: x - x / (2 + x), 1.0, n), 0.4**n),
        fit_constant=True,
        sizes=[5, 10, 20, 40, 80, 160],
    )


@claim(
    "third.true.heron-quadratic",
    statement="A Heron step from x >= sqrt a leaves error at most e^2 / (2 sqrt a).",
)
@given(a=magnitudes(1e-4, 1e4), excess=magnitudes(1e-6, 100))
def test_heron_quadratic(evidence, a, excess):
    # The new error is e^2 / (2x).
    root = math.sqrt(a)
    x = root * (1 + excess)
    evidence.at_most((x + a / x) / 2 - root, (x - root) ** 2 / (2 * root))


@claim(
    "third.false.euclid-binary-steps",
    statement="Euclid's algorithm on a >= b takes at most log2(b) + 2 divisions.",
)
@given(b=sizes(1, 10_000), extra=sizes(1, 10_000))
def test_euclid_binary_steps(evidence, b, extra):
    # (377, 233) takes 12 divisions; the right base is the golden ratio.
    x, y, count = b + extra, b, 0
    while y:
        x, y, count = y, x % y, count + 1
    evidence.at_most(count, math.log2(b) + 2)


@claim(
    "third.true.euler-global-error",
    basis="asymptotic",
    statement="Euler's method with n steps for y' = -y^2 on [0, 1] has error Theta(1/n).",
)
def test_euler_global_error(evidence):
    # From y = 1 the leading term is log 2 / (4n).
    evidence.ladder(
        lambda n: (abs(iterate(lambda y, t: y - y * y / n, 1.0, n) - 0.5), 1 / n),
        fit_constant=True,
        two_sided=True,
        sizes=STEPS,
    )


@claim(
    "third.false.explicit-heat-stability",
    statement="The explicit heat scheme with mesh ratio up to 0.52 never increases the 2-norm.",
)
@given(ratio=reals(0.01, 0.52), n=sizes(1, 500), seed=seeds())
def test_explicit_heat_stability(evidence, ratio, n, seed):
    # Above 1/2 the alternating mode grows.
    start = evidence.rng(seed).standard_normal(32)
    u = iterate(lambda u, t: u + ratio * (np.roll(u, 1) - 2 * u + np.roll(u, -1)), start, n)
    evidence.at_most(np.linalg.norm(u), np.linalg.norm(start))


@claim(
    "third.true.symplectic-euler-invariant",
    statement="Symplectic Euler on the harmonic oscillator conserves p^2 + q^2 - h p q.",
)
@given(h=reals(0.001, 1.5), p=reals(-3, 3), q=reals(-3, 3), n=sizes(1, 5000))
def test_symplectic_euler_invariant(evidence, h, p, q, n):
    # Substitute p' = p - h q and q' = q + h p'.
    before = p * p + q * q - h * p * q
    for _ in range(n):
        p -= h * q
        q += h * p
    evidence.close(p * p + q * q - h * p * q, before, within=1e-8)


@claim(
    "third.false.gradient-descent-quartic",
    basis="asymptotic",
    statement="Gradient descent with step 0.1 on x^4/4 from 1 has iterates O(1/n).",
)
def test_gradient_descent_quartic(evidence):
    # x_n is asymptotic to sqrt(5/n).
    evidence.ladder(
        lambda n: (iterate(lambda x, t: x - 0.1 * x**3, 1.0, n), 1 / n),
        fit_constant=True,
        sizes=STEPS,
    )


@claim(
    "third.true.logistic-margin-growth",
    basis="asymptotic",
    statement="Gradient descent on log(1 + exp(-w)) from zero has w_n = log n + O(1).",
)
def test_logistic_margin_growth(evidence):
    # exp(w) grows by 1 + o(1) a step, so the difference tends to zero.
    def measure(n):
        w = iterate(lambda w, t: w + 1 / (1 + math.exp(w)), 0.0, n)
        return abs(w - math.log(n)), 1.0

    evidence.ladder(measure, fit_constant=True, sizes=STEPS)


@claim(
    "third.false.summable-steps-converge",
    basis="asymptotic",
    statement="With steps 1/(t+1)^1.1, the iteration x' = (1 - step) x from 1 is O(n^-0.1).",
)
def test_summable_steps_converge(evidence):
    # The steps are summable, so x has a positive limit.
    evidence.ladder(
        lambda n: (iterate(lambda x, t: (1 - (t + 1) ** -1.1) * x, 1.0, n), n**-0.1),
        fit_constant=True,
        sizes=STEPS,
    )


@claim(
    "third.true.two-timescale-tracking",
    basis="asymptotic",
    statement="If x' = (1 - (t+1)^-0.6) x + 1/(t+1) from zero, then x_n is Theta(n^-0.4).",
)
def test_two_timescale_tracking(evidence):
    # Chung's lemma for sublinear steps: x tracks the ratio of the two step sizes.
    def step(x, t):
        return (1 - (t + 1) ** -0.6) * x + 1 / (t + 1)

    evidence.ladder(
        lambda n: (iterate(step, 0.0, n), n**-0.4), fit_constant=True, two_sided=True, sizes=STEPS
    )


@claim(
    "third.false.square-root-growth-remainder",
    basis="asymptotic",
    statement="If x' = x + 1/x from 1, then x_n = sqrt(2n) + O(1/sqrt n).",
)
def test_square_root_growth_remainder(evidence):
    # x_n^2 = 2n + (log n)/2 + O(1).
    def measure(n):
        return abs(iterate(lambda x, t: x + 1 / x, 1.0, n) - math.sqrt(2 * n)), n**-0.5

    evidence.ladder(measure, fit_constant=True, sizes=STEPS)


@claim(
    "third.true.karger-stein-success",
    basis="asymptotic",
    statement="If p' = 1 - (1 - p/2)^2 from 1, then p_n is at least 1/(n+1) for all large n.",
)
def test_karger_stein_success(evidence):
    # p' = p - p^2/4, so p_n is asymptotic to 4/n.
    evidence.ladder(
        lambda n: (1 / (n + 1), iterate(lambda p, t: 1 - (1 - p / 2) ** 2, 1.0, n)), sizes=STEPS
    )
