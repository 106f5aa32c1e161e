"""Claims about sequences; the statements are model-written and model-labelled."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.signal import lfilter

from theory import claim

TOL = 1e-9  # room for rounding and underflow
unit = st.floats(0, 1)
signed = st.floats(-1, 1)


def steps(a):
    return np.arange(1, len(a) + 1)


def before(a):
    """Sums of the strictly earlier terms, along the first axis."""
    sums = np.cumsum(a, axis=0)
    return np.concatenate([np.zeros_like(sums[:1]), sums[:-1]])


def hilbert_form(a, b):
    products = np.convolve(a, b)
    return np.sum(products / steps(products))


def adam_last_step(g):
    g = np.array(g)
    n = len(g)
    age = np.arange(n)[::-1]
    m = 0.1 * (0.9**age @ g) / (1 - 0.9**n)
    v = 0.001 * (0.999**age @ g**2) / (1 - 0.999**n)
    return abs(m) / (np.sqrt(v) + 1e-8)


def hedge_regret(losses, eta):
    past = before(losses)
    weights = np.exp(-eta * (past - past.min(axis=1, keepdims=True)))
    weights /= weights.sum(axis=1, keepdims=True)
    return np.sum(weights * losses) - losses.sum(axis=0).min()


def ogd_regret(gradients, rates):
    x = loss = 0.0
    for g, rate in zip(gradients, rates, strict=False):
        loss += g * x
        x = min(1.0, max(-1.0, x - rate * g))
    return loss + abs(sum(gradients))


@st.composite
def loss_tables(draw):
    rounds = draw(st.integers(10, 80))
    experts = draw(st.integers(2, 4))
    return draw(arrays(float, (rounds, experts), elements=unit))


@claim(
    "long.false.hardy-small-constant",
    statement="The squared running means of a >= 0 sum to at most 2.6 sum a^2.",
)
@given(a=st.lists(unit, min_size=1, max_size=200))
def test_hardy_small_constant(evidence, a):
    a = np.array(a)
    means = np.cumsum(a) / steps(a)
    evidence.at_most(means @ means, 2.6 * (a @ a) + TOL, "squared running means")


@claim(
    "long.false.carleman-small-constant",
    statement="The running geometric means of a > 0 sum to at most 1.9 sum a.",
)
@given(a=st.lists(st.floats(1e-3, 10), min_size=1, max_size=150))
def test_carleman_small_constant(evidence, a):
    a = np.array(a)
    means = np.exp(np.cumsum(np.log(a)) / steps(a))
    evidence.at_most(means.sum(), 1.9 * a.sum() + TOL, "running geometric means")


@claim(
    "long.false.hilbert-constant-two", statement="sum a_i b_j / (i + j - 1) is at most 2 |a| |b|."
)
@given(pairs=st.lists(st.tuples(unit, unit), min_size=1, max_size=120))
def test_hilbert_constant_two(evidence, pairs):
    a, b = np.array(pairs).T
    bound = 2 * np.linalg.norm(a) * np.linalg.norm(b)
    evidence.at_most(hilbert_form(a, b), bound + TOL, "Hilbert form")


@claim(
    "long.false.adagrad-small-constant",
    statement="sum g_t^2 / sqrt(delta + S_t) <= 1.9 sqrt(S_T), S the running sum of g^2.",
)
@given(g=st.lists(signed, min_size=1, max_size=200), delta=st.floats(1e-8, 1))
def test_adagrad_small_constant(evidence, g, delta):
    squares = np.array(g) ** 2
    total = np.sum(squares / np.sqrt(delta + np.cumsum(squares)))
    evidence.at_most(total, 1.9 * np.sqrt(squares.sum()) + TOL, "AdaGrad sum")


@claim(
    "long.false.adam-gradient-sum",
    statement="For |g_t| <= 1, sum |g_t| / sqrt(t) is at most 2 |g|_2.",
)
@given(g=arrays(float, st.integers(1, 100), elements=signed))
def test_adam_gradient_sum(evidence, g):
    total = np.sum(np.abs(g) / np.sqrt(steps(g)))
    evidence.at_most(total, 2 * np.linalg.norm(g) + TOL, "weighted gradient sum")


@claim(
    "long.false.adam-step-size",
    statement="A default Adam step is at most (1 - b1) / sqrt(1 - b2) learning rates long.",
)
@given(g=st.lists(st.floats(-10, 10), min_size=1, max_size=400))
def test_adam_step_size(evidence, g):
    evidence.at_most(adam_last_step(g), 0.1 / np.sqrt(0.001), "last step")


@claim(
    "long.false.follow-the-leader",
    statement="Predicting the majority bit so far has regret at most 2 sqrt(T).",
)
@given(bits=st.lists(st.booleans(), min_size=1, max_size=150))
def test_follow_the_leader(evidence, bits):
    y = np.where(bits, 1, -1)
    mistakes = np.sum(1 - np.sign(before(y)) * y) / 2  # a tie costs one half
    best = (len(y) - abs(y.sum())) / 2
    evidence.at_most(mistakes - best, 2 * np.sqrt(len(y)), "regret")


@claim(
    "long.false.hedge-small-constant",
    statement="Hedge with rate sqrt(8 ln K / T) has regret at most 0.6 sqrt(T ln K).",
)
@given(losses=loss_tables())
def test_hedge_small_constant(evidence, losses):
    rounds, experts = losses.shape
    regret = hedge_regret(losses, np.sqrt(8 * np.log(experts) / rounds))
    evidence.at_most(regret, 0.6 * np.sqrt(rounds * np.log(experts)), "regret")


@claim(
    "long.false.ogd-anytime",
    statement="Projected OGD on [-1, 1] with steps 1 / sqrt(t) has regret <= 2 sqrt(T).",
)
@given(g=st.lists(signed, min_size=1, max_size=200))
def test_ogd_anytime(evidence, g):
    regret = ogd_regret(g, (1 / np.sqrt(steps(g))).tolist())
    evidence.at_most(regret, 2 * np.sqrt(len(g)), "regret")


@claim(
    "long.false.heavy-ball-varying-curvature",
    statement="Heavy ball tuned for curvatures in [1, 16] keeps |x_t| <= 20 if they vary.",
)
@given(curvatures=st.lists(st.floats(1, 16), min_size=1, max_size=100))
def test_heavy_ball_varying_curvature(evidence, curvatures):
    x = previous = peak = 1.0
    for h in curvatures:
        x, previous = x - 0.16 * h * x + 0.36 * (x - previous), x
        peak = max(peak, abs(x))
    evidence.at_most(peak, 20, "largest iterate")


@claim(
    "long.false.greedy-balancing",
    statement="Greedy signs keep a sum of vectors from [-1, 1]^2 within distance 6 of 0.",
)
@given(vectors=st.lists(st.tuples(signed, signed), min_size=1, max_size=120))
def test_greedy_balancing(evidence, vectors):
    x = y = 0.0
    for u, v in vectors:
        sign = -1 if x * u + y * v > 0 else 1
        x, y = x + sign * u, y + sign * v
    evidence.at_most(np.hypot(x, y), 6, "length of the signed sum")


@claim(
    "long.false.carlson-small-constant",
    statement="(sum a_k)^4 is at most 8 (sum a_k^2) (sum k^2 a_k^2).",
)
@given(counts=st.lists(st.integers(0, 1000), min_size=1, max_size=150))
def test_carlson_small_constant(evidence, counts):
    a = np.array(counts, dtype=float)
    bound = 8 * (a @ a) * np.sum((steps(a) * a) ** 2)
    evidence.at_most(a.sum() ** 4, bound + TOL, "fourth power of the sum")


@claim(
    "long.false.low-pass-overshoot",
    statement="Keeping the frequencies up to k of a signal at most doubles its peak.",
)
@given(x=arrays(float, 96, elements=signed), k=st.integers(0, 16))
def test_low_pass_overshoot(evidence, x, k):
    smooth = np.fft.irfft(np.fft.rfft(x)[: k + 1], len(x))
    evidence.at_most(np.abs(smooth).max(), 2 * np.abs(x).max() + TOL, "filtered peak")


@claim(
    "long.false.sidelobe-energy",
    statement="A sign sequence of length n >= 24 has autocorrelation energy >= n^2 / 9.",
)
@given(s=st.lists(st.sampled_from([-1, 1]), min_size=24, max_size=48).map(np.array))
def test_sidelobe_energy(evidence, s):
    sidelobes = np.correlate(s, s, "full")[len(s) :]
    evidence.at_least(float(sidelobes @ sidelobes), len(s) ** 2 / 9, "sidelobe energy")


@claim(
    "long.false.delayed-gradient-noise",
    statement="x' = x + rate (noise - x_delayed) keeps |x| <= 2.3 if rate (delay + 1) <= 1.",
)
@given(
    noise=st.lists(signed, min_size=1, max_size=200),
    delay=st.integers(1, 10),
    scale=st.floats(0.05, 1),
)
def test_delayed_gradient_noise(evidence, noise, delay, scale):
    rate = scale / (delay + 1)
    recursion = np.zeros(delay + 2)
    recursion[[0, 1, -1]] = 1, -1, rate
    x = lfilter([rate], recursion, noise)
    evidence.at_most(np.abs(x).max(), 2.3, "largest iterate")


@claim(
    "long.true.hardy",
    statement="Hardy: the p-norm of the running means is at most p / (p - 1) that of a.",
)
@given(a=st.lists(unit, min_size=1, max_size=200), p=st.floats(2, 12))
def test_hardy(evidence, a, p):
    a = np.array(a)
    observed = np.linalg.norm(np.cumsum(a) / steps(a), p)
    evidence.at_most(observed, p / (p - 1) * np.linalg.norm(a, p) + TOL, "norm of the means")


@claim(
    "long.true.carleman-polya",
    statement="Carleman-Polya: running geometric means sum to <= sum (1 + 1/k)^k a_k.",
)
@given(a=st.lists(st.floats(1e-3, 10), min_size=1, max_size=150))
def test_carleman_polya(evidence, a):
    a = np.array(a)
    k = steps(a)
    means = np.exp(np.cumsum(np.log(a)) / k)
    evidence.at_most(means.sum(), (1 + 1 / k) ** k @ a + TOL, "running geometric means")


@claim(
    "long.true.hilbert-frazer",
    statement="Frazer's Hilbert inequality: the constant for n terms is <= n sin(pi / n).",
)
@given(pairs=st.lists(st.tuples(unit, unit), min_size=2, max_size=120))
def test_hilbert_frazer(evidence, pairs):
    a, b = np.array(pairs).T
    bound = len(a) * np.sin(np.pi / len(a)) * np.linalg.norm(a) * np.linalg.norm(b)
    evidence.at_most(hilbert_form(a, b), bound + TOL, "Hilbert form")


@claim(
    "long.true.adagrad-sum",
    statement="Auer-Cesa-Bianchi-Gentile: sum g^2 / sqrt(d + S_t) <= 2 (sqrt(d + S) - sqrt d).",
)
@given(g=st.lists(signed, min_size=1, max_size=200), delta=st.floats(1e-8, 1))
def test_adagrad_sum(evidence, g, delta):
    squares = np.array(g) ** 2
    roots = np.sqrt(delta + np.cumsum(squares))
    bound = 2 * (roots[-1] - np.sqrt(delta))
    evidence.at_most(np.sum(squares / roots), bound + TOL, "AdaGrad sum")


@claim(
    "long.true.log-sum",
    statement="Abel-Dini integral bound: sum a_t / (1 + S_t) is at most ln(1 + S_T).",
)
@given(a=arrays(float, st.integers(1, 300), elements=st.floats(0, 5)))
def test_log_sum(evidence, a):
    evidence.at_most(np.sum(a / (1 + np.cumsum(a))), np.log1p(a.sum()) + TOL, "normalised sum")


@claim(
    "long.true.adam-step-cauchy-schwarz",
    statement="Cauchy-Schwarz: an Adam step is at most sqrt(sum u^2 / w), u, w its weights.",
)
@given(g=st.lists(st.floats(-10, 10), min_size=1, max_size=400))
def test_adam_step_cauchy_schwarz(evidence, g):
    age = np.arange(len(g))
    u, w = 0.9**age, 0.999**age
    bound = np.sqrt(np.sum(u**2 / w) * w.sum()) / u.sum()
    evidence.at_most(adam_last_step(g), bound + TOL, "last step")


@claim(
    "long.true.krichevsky-trofimov",
    statement="Krichevsky-Trofimov: the add-half rule has log-loss regret <= ln(2 sqrt(T)).",
)
@given(bits=st.lists(st.booleans(), min_size=1, max_size=200))
def test_krichevsky_trofimov(evidence, bits):
    y = np.array(bits, dtype=int)
    p = (before(y) + 0.5) / steps(y)
    loss = -np.log(np.where(bits, p, 1 - p)).sum()
    best = -sum(c * np.log(c / len(y)) for c in np.bincount(y) if c)
    evidence.at_most(loss - best, np.log(2 * np.sqrt(len(y))) + TOL, "regret")


@claim(
    "long.true.hedge",
    statement="Hedge bound (Cesa-Bianchi and Lugosi): regret <= ln K / eta + eta T / 8.",
)
@given(losses=loss_tables(), eta=st.floats(0.01, 3))
def test_hedge(evidence, losses, eta):
    rounds, experts = losses.shape
    bound = np.log(experts) / eta + eta * rounds / 8
    evidence.at_most(hedge_regret(losses, eta), bound + TOL, "regret")


@claim(
    "long.true.ogd-fixed-step",
    statement="Zinkevich: OGD on [-1, 1] from 0 has regret <= 1 / (2 eta) + eta |g|^2 / 2.",
)
@given(g=st.lists(signed, min_size=1, max_size=200), eta=st.floats(0.01, 2))
def test_ogd_fixed_step(evidence, g, eta):
    bound = 1 / (2 * eta) + eta * np.dot(g, g) / 2
    evidence.at_most(ogd_regret(g, [eta] * len(g)), bound + TOL, "regret")


@claim(
    "long.true.carlson",
    statement="Carlson: (sum a_k)^4 is at most pi^2 (sum a_k^2) (sum k^2 a_k^2).",
)
@given(counts=st.lists(st.integers(0, 1000), min_size=1, max_size=150))
def test_carlson(evidence, counts):
    a = np.array(counts, dtype=float)
    bound = np.pi**2 * (a @ a) * np.sum((steps(a) * a) ** 2)
    evidence.at_most(a.sum() ** 4, bound + TOL, "fourth power of the sum")


@claim(
    "long.true.wirtinger",
    statement="Fan-Taussky-Todd: cyclic squared differences sum to >= 4 sin^2(pi/n) n var(x).",
)
@given(x=st.lists(signed, min_size=3, max_size=100).map(np.array))
def test_wirtinger(evidence, x):
    needed = 4 * np.sin(np.pi / len(x)) ** 2 * len(x) * x.var()
    evidence.at_least(np.sum((x - np.roll(x, 1)) ** 2), needed - TOL, "difference energy")


@claim(
    "long.true.gronwall",
    statement="Discrete Gronwall: x' = (1 + a) x + b from x = 1 ends <= (1 + sum b) e^(sum a).",
)
@given(terms=st.lists(st.tuples(st.floats(0, 0.1), unit), min_size=1, max_size=150))
def test_gronwall(evidence, terms):
    x = 1.0
    for a, b in terms:
        x = (1 + a) * x + b
    sum_a, sum_b = np.sum(terms, axis=0)
    evidence.at_most(x, (1 + sum_b) * np.exp(sum_a) + TOL, "last term")


@claim(
    "long.true.opial",
    statement="Discrete Opial (Lasota): sum |x_k (x_k - x_{k-1})| <= (n + 1) / 2 |diff x|^2.",
)
@given(increments=st.integers(1, 120).flatmap(lambda n: arrays(float, n, elements=signed)))
def test_opial(evidence, increments):
    total = np.abs(np.cumsum(increments) * increments).sum()
    bound = (len(increments) + 1) / 2 * (increments @ increments)
    evidence.at_most(total, bound + TOL, "Opial sum")


@claim(
    "long.true.rising-sun",
    statement="Riesz's rising sun lemma: at most sum a / level starts have a mean above level.",
)
@given(a=st.lists(st.integers(0, 100), min_size=1, max_size=120), level=st.integers(1, 50))
def test_rising_sun(evidence, a, level):
    walk = np.concatenate([[0], np.cumsum(np.array(a) - level)])
    highest_later = np.maximum.accumulate(walk[::-1])[::-1][1:]
    evidence.at_most(int(np.sum(highest_later > walk[:-1])), sum(a) / level, "starting points")


@claim(
    "long.true.perceptron",
    statement="Novikoff: the perceptron makes at most (radius / margin)^2 mistakes.",
)
@given(points=st.lists(st.tuples(st.floats(0.1, 1), signed, signed), min_size=1, max_size=150))
def test_perceptron(evidence, points):
    # Each point is already multiplied by its label, so the first axis separates the data.
    u = v = w = 0.0
    mistakes = 0
    for x, y, z in points:
        if u * x + v * y + w * z <= 0:
            u, v, w, mistakes = u + x, v + y, w + z, mistakes + 1
    data = np.array(points)
    bound = np.sum(data**2, axis=1).max() / data[:, 0].min() ** 2
    evidence.at_most(mistakes, bound + TOL, "mistakes")
