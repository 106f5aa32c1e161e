"""Lemma 9: the event E_init, clause by clause, with the bounds that its proof gives."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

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


def tail(d):
    return 2 * math.exp(-(math.log(d) ** 2) / 8)


def breaks(setting, clause):
    def event(rng, trials):
        return ~e_init.counting_clauses(setting, e_init.draw_cells(setting, rng, trials))[clause]

    return event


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
    event = breaks(setting.but(n=evidence.choose(n, control=n // 2)), "balance")
    evidence.probability_at_most(event, 2 * math.exp(-2 * n / 52**2), "unbalanced classes")
    evidence.probability_equals(event, 1 - e_init.chance_of_balance(n), "against the exact chance")


@claim(
    "cutmix.lemma-9.counts",
    statement=r"""$\rho_k n/4 \le |V_{s,k}| \le 3\rho_k n/4$, except with probability at most
    $2e^{-\rho_k^2 n/8}$.""",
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
        return ~e_init.is_typical(cells[:, :classes, -1].sum(axis=(1, 2)), rho, n)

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
    event = breaks(setting.but(n=n), "positions")
    exact = float(e_init.chance_of_a_missed_position(Fraction(rho_1), n, P))
    evidence.probability_at_most(
        event, P * math.exp(-rho_1 * n / (classes * P)), "a missed position"
    )
    evidence.probability_equals(event, exact, "against the exact chance")


@claim(
    "cutmix.lemma-9.initial-features",
    statement=r"""$|\langle w_s^{(0)}, v\rangle| \le \sigma_0\log d$, except with probability at
    most $2e^{-(\log d)^2/2}$.""",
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
        W0 = draw(drawn.but(neurons=trials), rng, explicit=True).W0
        return np.abs(W0[0, :trials]) > sigma_0 * log_d

    evidence.probability_at_most(event, 2 * math.exp(-(log_d**2) / 2), "a large initial weight")
    evidence.probability_equals(event, 2 * stats.norm.sf(log_d), "against the exact chance")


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
    evidence.probability_at_most(event, tail(d), "a norm far from its mean", trials=10_000)
    if d < 10**6:  # Past that, SciPy's tails of chi-squared are not accurate.
        inside = np.diff(stats.chi2.cdf([freedom - allowed, freedom + allowed], freedom))[0]
        evidence.probability_equals(event, 1 - inside, "against the exact chance", trials=10_000)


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

    evidence.probability_at_most(event, tail(d), "a large inner product", trials=10_000)


@claim(
    "cutmix.lemma-9.fresh-noise",
    statement=rf"""A fresh $\xi \sim N(0, \sigma^2\Lambda)$ has inner products of at most
    $\sigma_0\sigma\sqrt d\log d$ with both initial neurons and $\sigma\sigma_d\sqrt d\log d$ with
    every training noise, except with probability at most ${TAIL}$ for each.""",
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
    evidence.at_least(e_init.rank(data), data.layout.size, "the rank")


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
        return np.array([all(e_init.clauses(draw(setting, rng)).values()) for _ in range(trials)])

    evidence.probability_equals(event, exact, "E_init", trials=400)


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
        return 10 * log_d, -e_init.log_failure_bound(setting, threshold)

    finite, what = evidence.parameters, "log d^10 against -log P(failure)"
    if finite.n <= 10**4:
        chance = e_init.chance_of_counting_clauses(finite)
        evidence.measure("P(counting clauses) at the parameters", chance)
        evidence.measure("P(balance) at the parameters", e_init.chance_of_balance(finite.n))
    evidence.at_parameters(*sides(finite), what)
    evidence.for_every_family(lambda family, d: sides(runs.setting_on(finite, family, d)), what)
