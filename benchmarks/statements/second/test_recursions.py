"""Recurrences and rates of iterations. Model-labelled; each comment gives the reason."""

import math
from functools import cache

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from theory import claim
from theory.strategies import magnitudes, reals, seeds, sizes

STEPS = [30, 300, 3000, 30_000, 200_000]
HUGE = [10**k for k in (2, 3, 4, 6, 8, 10, 12)]


def momentum_weights(k):
    t = [1.0]
    for _ in range(k - 1):
        t.append((1 + math.sqrt(1 + 4 * t[-1] ** 2)) / 2)
    return np.array(t)


def hedge_regret(losses, eta):
    w = np.ones(losses.shape[1])
    total = 0.0
    for loss in losses:
        w /= w.sum()
        total += w @ loss
        w *= np.exp(-eta * loss)
    return total - losses.sum(axis=0).min()


def chung(c, n):
    a = 1.0
    for t in range(2, n + 1):
        a = (1 - c / t) * a + 1 / t**2
    return a


def selection_cost(n, first, second):
    @cache
    def cost(m):
        if m < 10:
            return 1
        return cost(m * first[0] // first[1]) + cost(m * second[0] // second[1]) + m

    return cost(n)


def quicksort_mean(n):
    c = 0.0
    for k in range(1, n + 1):
        c = (k + 1) / k * c + 2 * (k - 1) / k
    return c


@claim("second.true.fista-weights", statement="The FISTA weights satisfy t_k >= (k + 1)/2.")
@given(k=sizes(1, 5000))
def test_fista_weights(evidence, k):
    # t_1 = 1 and each step adds at least 1/2.
    evidence.at_least(momentum_weights(k), (np.arange(1, k + 1) + 1) / 2)


@claim("second.false.fista-weights-upper", statement="The FISTA weights satisfy t_k <= k/2 + 2.")
@given(k=sizes(1, 5000))
def test_fista_weights_upper(evidence, k):
    # t_k - k/2 grows like log(k)/4 and passes 2 before k = 1000.
    evidence.at_most(momentum_weights(k)[-1], k / 2 + 2)


@claim(
    "second.true.chung-large-step",
    basis="asymptotic",
    statement="If a_t = (1 - 1.5/t) a_(t-1) + 1/t^2 then a_n is O(1/n).",
)
def test_chung_large_step(evidence):
    # Chung's lemma: n a_n tends to 1/(c - 1) = 2.
    evidence.ladder(lambda n: (chung(1.5, n), 1 / n), fit_constant=True, sizes=STEPS)


@claim(
    "second.false.chung-critical-step",
    basis="asymptotic",
    statement="If a_t = (1 - 1/t) a_(t-1) + 1/t^2 then a_n is O(1/n).",
)
def test_chung_critical_step(evidence):
    # n a_n is the harmonic number.
    evidence.ladder(lambda n: (chung(1.0, n), 1 / n), fit_constant=True, sizes=STEPS)


@claim(
    "second.false.chung-small-step",
    basis="asymptotic",
    statement="If a_t = (1 - 0.8/t) a_(t-1) + 1/t^2 then a_n is O~(1/n).",
)
def test_chung_small_step(evidence):
    # a_n is of order n^(-0.8).
    evidence.ladder(
        lambda n: (chung(0.8, n), 1 / n), fit_constant=True, hide_logs=True, sizes=STEPS
    )


@claim(
    "second.true.median-of-fives",
    basis="asymptotic",
    statement="T(n) = T(n/5) + T(7n/10) + n, rounded down, is O(n).",
)
def test_median_of_fives(evidence):
    # The fractions sum to 0.9, so T(n) <= 10 n.
    evidence.ladder(
        lambda n: (selection_cost(n, (1, 5), (7, 10)), n), fit_constant=True, sizes=HUGE
    )


@claim(
    "second.false.median-of-threes",
    basis="asymptotic",
    statement="T(n) = T(n/3) + T(2n/3) + n, rounded down, is O(n).",
)
def test_median_of_threes(evidence):
    # The fractions sum to 1, which gives n log n.
    evidence.ladder(lambda n: (selection_cost(n, (1, 3), (2, 3)), n), fit_constant=True, sizes=HUGE)


@claim(
    "second.true.root-splitting",
    basis="asymptotic",
    statement="T(n) = sqrt(n) T(sqrt(n)) + n is Theta(n log log n).",
)
def test_root_splitting(evidence):
    # There are about log2 log2 n levels, each costing n.
    def cost(n):
        return n if n <= 2 else math.sqrt(n) * cost(math.sqrt(n)) + n

    evidence.ladder(
        lambda n: (cost(n), n * math.log(math.log(n + 3))), fit_constant=True, two_sided=True
    )


@claim(
    "second.false.master-theorem-gap",
    basis="asymptotic",
    statement="T(n) = 2 T(n/2) + n/log2(n) is O(n).",
)
def test_master_theorem_gap(evidence):
    # The levels sum to n times a harmonic number in log n.
    def measure(n):
        total, m, copies = 0.0, n, 1.0
        while m > 2:
            total += copies * m / math.log2(m)
            m, copies = m / 2, 2 * copies
        return total + copies, n

    evidence.ladder(measure, fit_constant=True)


@claim("second.true.quicksort-mean", statement="Quicksort averages at most 2 n log n comparisons.")
@given(n=sizes(1, 20_000))
def test_quicksort_mean(evidence, n):
    # The mean is 2 (n + 1) H_n - 4 n.
    evidence.at_most(quicksort_mean(n), 2 * n * math.log(n))


@claim(
    "second.false.quicksort-binary-log",
    basis="asymptotic",
    statement="Quicksort averages at most 1.3 n log2(n) comparisons for large n.",
)
def test_quicksort_binary_log(evidence):
    # The constant is 2 log 2 = 1.386; the crossing is near n = 1e10.
    def measure(n):
        harmonic = math.log(n) + np.euler_gamma + 1 / (2 * n)
        return 2 * (n + 1) * harmonic - 4 * n, 1.3 * n * math.log2(n)

    evidence.ladder(measure)


@claim(
    "second.true.sine-iteration",
    basis="asymptotic",
    statement="Iterating the sine from x_0 in [0.5, 1.5] gives x_n = Theta(1/sqrt(n)).",
)
@given(start=reals(0.5, 1.5))
def test_sine_iteration(evidence, start):
    # 1/x^2 grows by about 1/3 a step.
    def measure(n):
        x = start
        for _ in range(n):
            x = math.sin(x)
        return x, n**-0.5

    evidence.ladder(measure, fit_constant=True, two_sided=True, sizes=[100, 1000, 5000, 30_000])


@claim(
    "second.false.quartic-descent-iterates",
    basis="asymptotic",
    statement="Gradient descent with step 0.1 on x^4/4 from 1 has iterates O(1/n).",
)
def test_quartic_descent_iterates(evidence):
    # x_n is about sqrt(5/n).
    def measure(n):
        x = 1.0
        for _ in range(n):
            x -= 0.1 * x**3
        return x, 1 / n

    evidence.ladder(measure, fit_constant=True, sizes=STEPS)


@claim(
    "second.true.critical-branching",
    basis="asymptotic",
    statement="A Poisson(1) branching process survives n generations with chance Theta(1/n).",
)
def test_critical_branching(evidence):
    # Kolmogorov's estimate gives 2/n.
    def measure(n):
        q = 0.0
        for _ in range(n):
            q = math.exp(q - 1)
        return 1 - q, 1 / n

    evidence.ladder(measure, fit_constant=True, two_sided=True, sizes=STEPS)


@claim(
    "second.false.separable-logistic-bounded",
    basis="asymptotic",
    statement="Gradient descent with step 1 on log(1 + exp(-w)) has O(1) iterates.",
)
def test_separable_logistic_bounded(evidence):
    # w_n is about log n.
    def measure(n):
        w = 0.0
        for _ in range(n):
            w += 1 / (1 + math.exp(w))
        return w, 1.0

    evidence.ladder(measure, fit_constant=True, sizes=STEPS)


@claim(
    "second.true.frank-wolfe-recursion",
    statement="With g = 2/(k + 2), h_(k+1) = (1 - g) h_k + g^2 C/2 gives h_k <= 2C/(k + 2).",
)
@given(c=magnitudes(1e-3, 1e3), start=magnitudes(1e-3, 1e3), n=sizes(1, 3000))
def test_frank_wolfe_recursion(evidence, c, start, n):
    # The first step erases h_0; induction does the rest.
    h = start
    for k in range(n):
        g = 2 / (k + 2)
        h = (1 - g) * h + g * g * c / 2
    evidence.at_most(h, 2 * c / (n + 2))


@claim(
    "second.false.gradient-descent-too-tight",
    statement="Descent with step 1/L on a quadratic has gap at most L R^2/(12 k).",
)
@given(ratio=magnitudes(1e-4, 1.0), k=sizes(1, 2000))
def test_gradient_descent_too_tight(evidence, ratio, k):
    # With curvature 1/(2k + 1), k times the gap tends to 1/(4e) = 1/10.87.
    x = 1.0
    for _ in range(k):
        x -= ratio * x
    evidence.at_most(ratio * x * x / 2, 1 / (12 * k))


@claim(
    "second.true.drori-teboulle-huber",
    statement="Descent with step 1 on a Huber loss from 1 has gap at most 1/(4k + 2).",
)
@given(delta=magnitudes(1e-4, 1.0), k=sizes(1, 2000))
def test_drori_teboulle_huber(evidence, delta, k):
    # The tight bound for smooth convex functions, attained at delta = 1/(2k + 1).
    x = 1.0
    for _ in range(k):
        x -= max(-delta, min(delta, x))
    gap = x * x / 2 if abs(x) <= delta else delta * (abs(x) - delta / 2)
    evidence.at_most(gap, 1 / (4 * k + 2))


@claim(
    "second.false.heavy-ball-without-transient",
    statement="Tuned heavy ball on a quadratic contracts the error by rho^k from rest.",
)
@given(kappa=magnitudes(1.0, 1e4), k=sizes(1, 200))
def test_heavy_ball_without_transient(evidence, kappa, k):
    # The extreme modes have a double root, which costs a factor linear in k.
    rho = (math.sqrt(kappa) - 1) / (math.sqrt(kappa) + 1)
    step = 4 / (math.sqrt(kappa) + 1) ** 2
    curvature = np.array([1.0, kappa])
    x = old = np.ones(2)
    for _ in range(k):
        x, old = x - step * curvature * x + rho**2 * (x - old), x
    evidence.at_most(np.linalg.norm(x), rho**k * math.sqrt(2))


@claim(
    "second.true.fista-least-squares",
    statement="FISTA on least squares has gap at most 2 L R^2/(k + 1)^2.",
)
@given(seed=seeds(), d=sizes(1, 20), k=sizes(1, 300))
def test_fista_least_squares(evidence, seed, d, k):
    # Beck and Teboulle's bound, with R the distance to one minimiser.
    rng = evidence.rng(seed)
    a, target = rng.standard_normal((d, d)), rng.standard_normal(d)
    smooth = np.linalg.norm(a, 2) ** 2
    t = momentum_weights(k + 1)
    x = y = np.zeros(d)
    for i in range(k):
        new = y - a.T @ (a @ (y - target)) / smooth
        x, y = new, new + (t[i] - 1) / t[i + 1] * (new - x)
    gap = np.sum((a @ (x - target)) ** 2) / 2
    evidence.at_most(gap, 2 * smooth * (target @ target) / (k + 1) ** 2)


@claim(
    "second.false.nesterov-monotone",
    statement="Accelerated gradient descent never increases a convex quadratic.",
)
@given(curvature=magnitudes(1e-3, 1.0), k=sizes(2, 200))
def test_nesterov_monotone(evidence, curvature, k):
    # The iterates overshoot zero and ripple.
    x = y = 1.0
    values = []
    for i in range(k):
        new = y - curvature * y
        x, y = new, new + i / (i + 3) * (new - x)
        values.append(curvature * x * x / 2)
    evidence.at_most(np.array(values[1:]), np.array(values[:-1]))


@claim(
    "second.true.adagrad-sum",
    statement="The sum of a_t/sqrt(a_1 + ... + a_t) is at most twice the root of the total.",
)
@given(terms=st.lists(magnitudes(1e-6, 1e6), min_size=1, max_size=60))
def test_adagrad_sum(evidence, terms):
    # Compare with the integral of 1/sqrt(x).
    a = np.array(terms)
    evidence.at_most(np.sum(a / np.sqrt(np.cumsum(a))), 2 * math.sqrt(a.sum()))


@claim(
    "second.false.elliptical-potential-unclipped",
    statement="The sum of x_t^2/V_(t-1) is at most 2 log(V_n/V_0) for |x_t| <= 1, any V_0.",
)
@given(ridge=magnitudes(0.05, 100.0), xs=st.lists(reals(-1.0, 1.0), min_size=1, max_size=40))
def test_elliptical_potential_unclipped(evidence, ridge, xs):
    # It needs V_0 >= 1 or clipping: V_0 = 0.05 and x = 1 give 20 against 6.09.
    v, total = ridge, 0.0
    for x in xs:
        total += x * x / v
        v += x * x
    evidence.at_most(total, 2 * math.log(v / ridge))


@claim(
    "second.true.hedge-regret",
    statement="Hedge with losses in [0, 1] has regret at most log(N)/eta + eta T/8.",
)
@given(seed=seeds(), experts=sizes(2, 30), t=sizes(1, 300), eta=magnitudes(1e-2, 2.0))
def test_hedge_regret(evidence, seed, experts, t, eta):
    # Hoeffding's lemma on the potential.
    losses = evidence.rng(seed).integers(0, 2, (t, experts)).astype(float)
    evidence.at_most(hedge_regret(losses, eta), math.log(experts) / eta + eta * t / 8)


@claim(
    "second.false.hedge-fixed-rate",
    basis="asymptotic",
    statement="Hedge with rate 0.1 has O(sqrt(T)) regret on two alternating experts.",
)
def test_hedge_fixed_rate(evidence):
    # Each pair of rounds costs a fixed 0.025, so the regret is linear.
    def measure(t):
        return hedge_regret(np.tile(np.eye(2), (t // 2, 1)), 0.1), math.sqrt(t)

    evidence.ladder(measure, fit_constant=True, sizes=[20, 100, 500, 2500, 10_000])


@claim(
    "second.true.value-iteration-contracts",
    statement="Value iteration shrinks successive differences by gamma in the sup norm.",
)
@given(seed=seeds(), states=sizes(1, 12), gamma=reals(0.1, 0.99), k=sizes(1, 200))
def test_value_iteration_contracts(evidence, seed, states, gamma, k):
    # The Bellman operator is a gamma-contraction.
    rng = evidence.rng(seed)
    p = rng.dirichlet(np.ones(states), size=(states, 3))
    reward = rng.random((states, 3))
    v, gaps = np.zeros(states), []
    for _ in range(k + 1):
        new = (reward + gamma * p @ v).max(axis=1)
        gaps.append(np.abs(new - v).max())
        v = new
    evidence.at_most(gaps[-1], gamma**k * gaps[0])


@claim(
    "second.false.contraction-stopping-rule",
    statement="For x -> gamma x + 1 the error after a step is at most the length of the step.",
)
@given(gamma=reals(0.0, 0.9), k=sizes(1, 30))
def test_contraction_stopping_rule(evidence, gamma, k):
    # The ratio is gamma/(1 - gamma), above 1 once gamma > 1/2.
    x = old = 0.0
    for _ in range(k):
        x, old = gamma * x + 1, x
    evidence.at_most(abs(x - 1 / (1 - gamma)), abs(x - old))


@claim(
    "second.true.newton-reciprocal",
    statement="Newton's x -> x (2 - a x) has residual r^(2^k) after k steps.",
)
@given(a=magnitudes(1e-3, 1e3), r=reals(-0.9, 0.9), k=st.integers(1, 8))
def test_newton_reciprocal(evidence, a, r, k):
    # Each step squares 1 - a x.
    x = (1 - r) / a
    for _ in range(k):
        x *= 2 - a * x
    evidence.close(1 - a * x, r ** (2**k), within=1e-10)


@claim(
    "second.false.newton-arctan-global",
    statement="A Newton step for arctan(x) = 0 never moves away from 0 if |x| <= 1.4.",
)
@given(x=reals(-1.4, 1.4))
def test_newton_arctan_global(evidence, x):
    # The 2-cycle sits at 1.39175.
    evidence.at_most(abs(x - (1 + x * x) * math.atan(x)), abs(x))


@claim(
    "second.true.discrete-gronwall",
    statement="If u_(k+1) = (1 + h) u_k + b from 0 then u_n <= b (exp(n h) - 1)/h.",
)
@given(h=magnitudes(1e-6, 0.5), b=magnitudes(1e-3, 1e3), n=sizes(1, 500))
def test_discrete_gronwall(evidence, h, b, n):
    # u_n = b ((1 + h)^n - 1)/h and 1 + h <= exp(h).
    u = 0.0
    for _ in range(n):
        u = (1 + h) * u + b
    evidence.at_most(u, b * (math.exp(n * h) - 1) / h)


@claim(
    "second.false.descent-ascent-bounded",
    basis="asymptotic",
    statement="Simultaneous descent-ascent on xy with steps 0.5/sqrt(t) stays O(1).",
)
def test_descent_ascent_bounded(evidence):
    # The squared norm is the product of 1 + 1/(4t), of order n^(1/4).
    def measure(n):
        x, y = 1.0, 0.0
        for t in range(1, n + 1):
            eta = 0.5 / math.sqrt(t)
            x, y = x - eta * y, y + eta * x
        return math.hypot(x, y), 1.0

    evidence.ladder(measure, fit_constant=True, sizes=STEPS)


@claim(
    "second.true.halpern-residual",
    statement="Halpern iteration for a rotation has residual at most 2 R/(k + 1).",
)
@given(angle=reals(0.0, math.pi), k=sizes(1, 1000))
def test_halpern_residual(evidence, angle, k):
    # x_k is the mean of k + 1 rotations, so the residual is |1 - z^(k+1)|/(k + 1).
    z = complex(math.cos(angle), math.sin(angle))
    x = 1.0
    for i in range(k):
        x = 1 / (i + 2) + (1 - 1 / (i + 2)) * z * x
    evidence.at_most(abs(x - z * x), 2 / (k + 1))


@claim(
    "second.false.averaged-iteration-fast",
    statement="Averaging a rotation with the identity gives residual at most 10 R/(k + 1).",
)
@given(angle=magnitudes(1e-3, math.pi), k=sizes(1, 2000))
def test_averaged_iteration_fast(evidence, angle, k):
    # The worst angle gives about 2/sqrt(e k), which wins from about k = 68.
    z = complex(math.cos(angle), math.sin(angle))
    x = 1.0
    for _ in range(k):
        x = (x + z * x) / 2
    evidence.at_most(abs(x - z * x), 10 / (k + 1))


@claim(
    "second.true.avl-height",
    statement="An AVL tree with h levels and N nodes has h <= 1.4405 log2(N + 2).",
)
@given(h=sizes(1, 500))
def test_avl_height(evidence, h):
    # N + 1 >= F_(h+2) >= phi^h, and 1/log2(phi) = 1.44042.
    previous, nodes = 0, 1
    for _ in range(h - 1):
        previous, nodes = nodes, nodes + previous + 1
    evidence.at_most(h, 1.4405 * math.log2(nodes + 2))


@claim(
    "second.false.mergesort-exact-bound",
    statement="Mergesort makes at most n log2(n) - n + 1 comparisons for every n.",
)
@given(n=sizes(1, 10**6))
def test_mergesort_exact_bound(evidence, n):
    # Exact only at powers of two; n = 3 needs 3 > 2.755.
    @cache
    def cost(m):
        return 0 if m == 1 else cost(m // 2) + cost(m - m // 2) + m - 1

    evidence.at_most(cost(n), n * math.log2(n) - n + 1)


@claim(
    "second.true.riccati-no-process-noise",
    basis="asymptotic",
    statement="The Kalman recursion P -> P - P^2/(P + r) gives P_n = Theta(1/n).",
)
@given(r=magnitudes(0.1, 10.0))
def test_riccati_no_process_noise(evidence, r):
    # 1/P_n = 1 + n/r.
    def measure(n):
        p = 1.0
        for _ in range(n):
            p -= p * p / (p + r)
        return p, 1 / n

    evidence.ladder(measure, fit_constant=True, two_sided=True, sizes=[10, 100, 1000, 10_000])


@claim(
    "second.false.erasure-threshold",
    statement="Density evolution of the (3, 6) code is below 1e-3 by step 2000 for e <= 0.43.",
)
@given(erasure=reals(0.0, 0.43))
def test_erasure_threshold(evidence, erasure):
    # The threshold is 0.42944; above it the recursion stalls near 0.28.
    x = erasure
    for _ in range(2000):
        x = erasure * (1 - (1 - x) ** 5) ** 2
    evidence.at_most(x, 1e-3)
