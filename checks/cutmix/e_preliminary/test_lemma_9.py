"""Lemma 9: the event E_init, clause by clause, with the bounds that its proof gives.

`clauses` is the event. `cells[…, s, k, p]` counts the samples of V_{s,k} whose feature is at
position p, where the index 0 is s = 1, or k = 1. The `e_init.draw_…` functions sample from
Definition 1, with σ = 1 for a Gaussian. Each `e_init.chance_of_…` is an exact probability, which
the trials have to match too.
"""

import math
from fractions import Fraction

import numpy as np
import scipy
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from theory import Erratum, claim
from theory.cutmix.data import draw
from theory.cutmix.lemmas import e_init, runs
from theory.strategies import seeds, sizes

from .._common import lemmas, steps
from .._strategies import explicit_settings, small_settings

# The proof leaves Bernstein's constant c unnamed. Laurent and Massart's bound gives c = 8/9.
TAIL = r"2e^{-(\log d)^2/8}"
DIMENSIONS = sizes(128, 1e12)
FEATURES = 6
"""2K, for one feature in each tier. Noise lies in the other d − 2K dimensions."""


def tail(d):
    return 2 * math.exp(-(math.log(d) ** 2) / 8)


def is_balanced(V_1, n):
    """V_{-1} has the other samples, so it then meets the same bounds."""
    return (25 * n <= 52 * V_1) & (52 * V_1 <= 27 * n)


def is_typical(V_sk, rho_k, n):
    return (rho_k * n / 4 <= V_sk) & (V_sk <= 3 * rho_k * n / 4)


def has_every_position(cells):
    return (cells[..., 0, 0, :] > 0).all(axis=-1)


def clauses(data):
    """The ten clauses, in order. `xi_d` has the dominant noises, and `xi_b` the background ones."""
    s, cells = data.setting, e_init.cells_of(data)
    (xi_d, xi_b), (w_on_v, w) = np.split(data.xi, [s.n]), np.split(data.W0, [2 * s.K])
    width = math.sqrt(s.d) * math.log(s.d)

    def norms_and_overlaps(xi, sigma):
        norms, overlaps = np.diag(xi @ xi.T), np.triu(xi @ xi.T, 1)
        near = (sigma**2 * s.d / 2 <= norms) & (norms <= 3 * sigma**2 * s.d / 2)
        return near.all() and np.abs(overlaps).max() <= sigma**2 * width

    yield is_balanced(cells[0].sum(), s.n)
    yield is_typical(cells.sum(axis=-1), np.array(s.rho), s.n).all()
    yield has_every_position(cells)
    yield np.abs(w_on_v).max() <= s.sigma_0 * math.log(s.d)
    yield np.abs(xi_d @ w).max() <= s.sigma_0 * s.sigma_d * width
    yield np.abs(xi_b @ w).max() <= s.sigma_0 * s.sigma_b * width
    yield norms_and_overlaps(xi_d, s.sigma_d)
    yield np.abs(xi_d @ xi_b.T).max() <= s.sigma_d * s.sigma_b * width
    yield norms_and_overlaps(xi_b, s.sigma_b)
    yield e_init.rank(data) == 2 * s.K + s.n * (s.P - 1)


@claim(
    "cutmix.lemma-9.balance",
    statement=r"""Each class has between $25n/52$ and $27n/52$ samples, except with probability at
    most $2e^{-2n/52^2}$.""",
    basis="statistical",
    where="Lemma 9, first clause",
    uses=steps("balance"),
    control="the samples are half as many as the bound assumes",
    examples=15,
)
@given(setting=small_settings(), n=sizes(1000, 10**4))
def test_balance(evidence, setting, n):
    drawn = setting.but(n=evidence.choose(n, control=n // 2))

    def event(rng, trials):
        V_1 = e_init.draw_cells(drawn, rng, trials)[:, 0].sum(axis=(1, 2))
        return ~is_balanced(V_1, drawn.n)

    evidence.probability_at_most(event, 2 * math.exp(-2 * n / 52**2), "unbalanced classes")
    evidence.probability_equals(event, 1 - e_init.chance_of_balance(n), "against the exact chance")


@claim(
    "cutmix.lemma-9.counts",
    statement=r"""Any one $V_{s,k}$ has $\rho_k n/4 \le |V_{s,k}| \le 3\rho_k n/4$, except with
    probability at most $2e^{-\rho_k^2 n/8}$. Its size's law depends on $\rho_k$ and $n$ alone, so
    we vary those and count $V_{1,K}$.""",
    basis="statistical",
    where="Lemma 9, second clause",
    uses=steps("counts-common", "counts-rare", "counts-extreme"),
    control=r"the count is taken over both classes, so its mean is $\rho_k n$",
    examples=15,
)
@given(setting=small_settings(), exponent=st.integers(1, 8))
def test_counts(evidence, setting, exponent):
    rho = setting.rho[-1]
    n, classes = math.ceil(8 * exponent / rho**2), evidence.choose(1, control=2)

    def event(rng, trials):
        cells = e_init.draw_cells(setting.but(n=n), rng, trials)
        return ~is_typical(cells[:, :classes, -1].sum(axis=(1, 2)), rho, n)

    evidence.probability_at_most(event, 2 * math.exp(-(rho**2) * n / 8), "an atypical count")
    evidence.probability_equals(event, 1 - e_init.chance_of_typical(rho, n), "the exact chance")


SHARES = st.integers(1, 10).map(lambda tenths: Fraction(tenths, 10))


@claim(
    "cutmix.lemma-9.positions-bound",
    statement=r"""Some position is the feature patch of no sample in $V_{1,1}$ with probability at
    most $P(1 - \rho_1/P)^n$.""",
    basis="exact",
    where="Proof of Lemma 9",
    erratum=Erratum(
        kind="typo",
        note=r"""A sample is in $V_{1,1}$ with probability $\rho_1/2$, not $\rho_1$, so the bound
        is too small by a factor that grows with $n$. Both bounds vanish faster than any power.""",
        theorems_survive=True,
    ),
)
@given(rho_1=SHARES, n=st.integers(100, 1000), P=st.integers(3, 9))
def test_positions_bound(evidence, rho_1, n, P):
    evidence.ran(
        """The chance is computed exactly, by inclusion and exclusion over the positions, for ρ_1
        from 0.1 to 1, n from 100 to 1,000 and P from 3 to 9."""
    )
    chance = e_init.chance_of_a_missed_position(rho_1, n, P)
    evidence.at_most(chance, P * (1 - rho_1 / P) ** n, "the chance of a missed position")


@claim(
    "cutmix.lemma-9.positions",
    statement=r"""Every position is the feature patch of some sample in $V_{1,1}$, except with
    probability at most $Pe^{-\rho_1 n/(2P)}$.""",
    basis="statistical",
    where="Lemma 9, third clause",
    uses=steps("positions"),
    corrects="cutmix.lemma-9.positions-bound",
    control="the printed exponent, without the 2",
    examples=15,
)
@given(setting=small_settings(), exponent=st.integers(2, 6))
def test_positions(evidence, setting, exponent):
    P, rho_1 = setting.P, setting.rho[0]
    n, classes = math.ceil(2 * P * exponent / rho_1), evidence.choose(2, control=1)

    def event(rng, trials):
        return ~has_every_position(e_init.draw_cells(setting.but(n=n), rng, trials))

    exact = float(e_init.chance_of_a_missed_position(Fraction(rho_1), n, P))
    evidence.probability_at_most(
        event, P * math.exp(-rho_1 * n / (classes * P)), "a missed position"
    )
    evidence.probability_equals(event, exact, "against the exact chance")


@claim(
    "cutmix.lemma-9.initial-features",
    statement=r"""Any one neuron and feature have $|\langle w_s^{(0)}, v\rangle| \le \sigma_0\log
    d$, except with probability at most $2e^{-(\log d)^2/2}$.""",
    basis="statistical",
    where="Lemma 9, fourth clause",
    control=r"$\sigma_0$ is read as the variance, as the proof's $N(0, \sigma_0)$ would have it",
    examples=8,
)
@given(setting=small_settings(d=st.integers(8, 40), largest_P=3))
def test_initial_features(evidence, setting):
    sigma_0, log_d = setting.sigma_0, math.log(setting.d)
    drawn = setting.but(n=1, sigma_0=evidence.choose(sigma_0, control=math.sqrt(sigma_0)))

    def event(rng, trials):
        # Each trial is one neuron, and its first coordinate is ⟨w, v_{1,1}⟩.
        W0 = draw(drawn.but(neurons=trials), rng, explicit=True).W0
        return np.abs(W0[0, :trials]) > sigma_0 * log_d

    evidence.probability_at_most(event, 2 * math.exp(-(log_d**2) / 2), "a large initial weight")
    evidence.probability_equals(event, 2 * scipy.stats.norm.sf(log_d), "against the exact chance")


@claim(
    "cutmix.lemma-9.norms",
    statement=rf"""$\|\xi\|^2$ is within $\sigma^2\sqrt d\log d$ of its mean, and so between a half
    and three halves of $\sigma^2 d$, except with probability at most ${TAIL}$.""",
    basis="statistical",
    where="Lemma 9, seventh and ninth clauses",
    control=r"a dominant noise is held to the bounds of a background noise of half its $\sigma$",
    examples=20,
)
@given(d=DIMENSIONS)
def test_norms(evidence, d):
    freedom, scale = d - FEATURES, evidence.choose(1, control=4)
    allowed = math.sqrt(d) * math.log(d)

    def event(rng, trials):
        return np.abs(scale * e_init.draw_squared_norms(freedom, rng, trials) - freedom) >= allowed

    evidence.at_most(allowed + FEATURES, d / 2, "the deviation that the clause leaves room for")
    evidence.probability_at_most(event, tail(d), "a norm far from its mean")
    if d < 10**6:  # Past that, SciPy's tails of chi-squared are not accurate.
        inside = np.diff(scipy.stats.chi2.cdf([freedom - allowed, freedom + allowed], freedom))[0]
        evidence.probability_equals(event, 1 - inside, "against the exact chance")


@claim(
    "cutmix.lemma-9.inner-products",
    statement=rf"""Two independent noise patches, or a noise patch and an initial neuron, have
    $|\langle a, b\rangle| \le \sigma_a\sigma_b\sqrt d\log d$, except with probability at most
    ${TAIL}$.""",
    basis="statistical",
    where="Lemma 9, fifth to ninth clauses",
    control=r"the bound without its factor $\log d$",
    examples=20,
)
@given(d=DIMENSIONS)
def test_inner_products(evidence, d):
    allowed = math.sqrt(d) * evidence.choose(math.log(d), control=1)

    def event(rng, trials):
        return np.abs(e_init.draw_inner_products(d - FEATURES, rng, trials)) >= allowed

    evidence.probability_at_most(event, tail(d), "a large inner product")


@claim(
    "cutmix.lemma-9.fresh-noise",
    statement=rf"""A fresh $\xi \sim N(0, \sigma^2\Lambda)$ has inner products of at most
    $\sigma_0\sigma\sqrt d\log d$ with both initial neurons and $\sigma\sigma_d\sqrt d\log d$ with
    every training noise. All $n(P-1) + 2$ bounds hold at once, except with probability at most
    that many times ${TAIL}$.""",
    basis="statistical",
    where="Lemma 9, second part",
    uses=lemmas("9.inner-products"),
    control=r"$\sigma_b$ in place of $\sigma_d$ in the second bound",
    examples=10,
)
@given(setting=small_settings(d=sizes(10**4, 1e12)), key=seeds())
def test_fresh_noise(evidence, setting, key):
    data, typical = draw(setting, evidence.rng(key)), math.sqrt(setting.d) * math.log(setting.d)
    sigma = evidence.choose(setting.sigma_d, control=setting.sigma_b)
    scaled = np.vstack([data.xi / sigma, data.W0[2 * setting.K :].T / setting.sigma_0])

    def event(rng, trials):
        return np.abs(scaled @ rng.standard_normal((scaled.shape[1], trials))).max(axis=0) > typical

    evidence.probability_at_most(event, len(scaled) * tail(setting.d), "a large inner product")


@claim(
    "cutmix.lemma-9.independence",
    statement="The features and the noise patches are linearly independent.",
    where="Lemma 9, last clause",
    uses=steps("independence"),
    control="there are more patches than dimensions",
    examples=30,
)
@given(setting=explicit_settings(), key=seeds())
def test_independence(evidence, setting, key):
    setting = evidence.choose(setting, control=setting.but(d=setting.n + 2 * setting.K))
    data = draw(setting, evidence.rng(key), explicit=True)
    evidence.at_least(e_init.rank(data), 2 * setting.K + setting.n * (setting.P - 1), "the rank")


CLAUSES = lemmas(
    *("9.balance", "9.counts", "9.positions", "9.initial-features", "9.norms"),
    *("9.inner-products", "9.independence"),
)


@claim(
    "cutmix.lemma-9.event",
    statement=r"""Once $d$ is large, $E_{\mathrm{init}}$ is as likely as its three counting clauses
    together, whose probability is known exactly.""",
    basis="statistical",
    where="Lemma 9",
    uses=CLAUSES,
    control="the probability of the counting clauses is taken to be that of the balance alone",
    examples=5,
)
@given(setting=small_settings(d=sizes(10**8, 1e20), largest_P=3))
def test_event(evidence, setting):
    setting = setting.but(stratified=False)
    exact = evidence.choose(
        e_init.chance_of_counting_clauses(setting), control=e_init.chance_of_balance(setting.n)
    )

    def event(rng, trials):
        return np.array([all(clauses(draw(setting, rng))) for _ in range(trials)])

    evidence.probability_equals(event, exact, "E_init", trials=600)


def log_union_bound(setting, threshold):
    """On P(E_init fails), with `threshold` for the clauses' log d. Each term counts twice: for two
    classes, or two tails. `log_chernoff(n, a, p)` bounds the tail of Binomial(n, p) beyond a n."""
    n, P, K, rho = float(setting.n), setting.P, setting.K, np.array(setting.rho)
    logs = [
        e_init.log_chernoff(n, 25 / 52, 1 / 2),  # The first clause.
        -n * rho[0] / (2 * P) + math.log(P),  # The third.
        2 * math.log((n + 2 * K) * P) - threshold**2 / 8,  # The fourth to ninth, over all pairs.
        *e_init.log_chernoff(n, rho / 4, rho / 2),  # The second, from below.
        *e_init.log_chernoff(n, 3 * rho / 4, rho / 2),  # The second, from above.
    ]
    return float(logsumexp(logs)) + math.log(2)


@claim(
    "cutmix.lemma-9.rate",
    statement=r"""$E_{\mathrm{init}}$ fails with probability $o(1/\mathrm{poly}(d))$. We follow the
    union of the clauses' bounds against $d^{-10}$.""",
    basis="asymptotic",
    where="Lemma 9",
    uses=[*CLAUSES, *lemmas("9.fresh-noise")],
    control=r"the clauses allow $\sqrt{20\log d}$ standard deviations, in place of $\log d$",
)
def test_rate(evidence):
    def sides(setting):
        log_d = math.log(setting.d)
        threshold = evidence.choose(log_d, control=math.sqrt(20 * log_d))
        return 10 * log_d, -log_union_bound(setting, threshold)

    finite, what = evidence.parameters, "log d^10 against -log P(failure)"
    if finite.n <= 10**4:
        chance = e_init.chance_of_counting_clauses(finite)
        evidence.measure("P(counting clauses) at the parameters", chance)
        evidence.measure("P(balance) at the parameters", e_init.chance_of_balance(finite.n))
    evidence.at_parameters(*sides(finite), what)
    evidence.for_every_family(lambda family, d: sides(runs.setting_on(finite, family, d)), what)
