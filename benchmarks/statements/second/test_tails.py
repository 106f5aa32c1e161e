"""Tail bounds, probabilities and means. Model-labelled; each comment gives the reason."""

import math

import numpy as np
from hypothesis import given
from scipy import stats

from theory import claim
from theory.strategies import magnitudes, reals, sizes


def signs(rng, trials, n):
    return 2.0 * rng.integers(0, 2, (trials, n)) - 1


def binary_kl(a, p):
    return a * math.log(a / p) + (1 - a) * math.log((1 - a) / (1 - p))


def kolmogorov_distance(rng, trials, n):
    u = np.sort(rng.random((trials, n)), axis=1)
    i = np.arange(1, n + 1)
    return np.maximum(i / n - u, u - (i - 1) / n).max(axis=1)


@claim(
    "second.true.laurent-massart",
    basis="statistical",
    statement="A chi-square exceeds d + 2 sqrt(d x) + 2x with probability at most exp(-x).",
)
@given(d=sizes(1, 1000), x=reals(0.1, 5.0))
def test_laurent_massart(evidence, d, x):
    # The centred chi-square is sub-gamma with variance 2d and scale 2.
    level = d + 2 * math.sqrt(d * x) + 2 * x
    evidence.probability_at_most(
        lambda rng, trials: rng.chisquare(d, trials) >= level, math.exp(-x)
    )


@claim(
    "second.false.chi-square-subgaussian",
    basis="statistical",
    statement="A chi-square exceeds d + 2 sqrt(d x) with probability at most exp(-x).",
)
@given(d=sizes(1, 100), x=reals(0.5, 7.0))
def test_chi_square_subgaussian(evidence, d, x):
    # For d = 1 and x = 7 the tail is 0.012 against 0.0009.
    level = d + 2 * math.sqrt(d * x)
    evidence.probability_at_most(
        lambda rng, trials: rng.chisquare(d, trials) >= level, math.exp(-x)
    )


@claim(
    "second.true.dkw-massart",
    basis="statistical",
    statement="The empirical CDF of 20 points errs by over t with chance <= 2 exp(-40 t^2).",
)
@given(t=reals(0.15, 0.35))
def test_dkw_massart(evidence, t):
    # Dvoretzky-Kiefer-Wolfowitz with Massart's constant.
    evidence.probability_at_most(
        lambda rng, trials: kolmogorov_distance(rng, trials, 20) > t, 2 * math.exp(-40 * t * t)
    )


@claim(
    "second.false.dkw-without-two",
    basis="statistical",
    statement="The empirical CDF of 20 points errs by over t with chance <= exp(-40 t^2).",
)
@given(t=reals(0.15, 0.35))
def test_dkw_without_two(evidence, t):
    # The two-sided tail is about 1.6 times this bound.
    evidence.probability_at_most(
        lambda rng, trials: kolmogorov_distance(rng, trials, 20) > t, math.exp(-40 * t * t)
    )


@claim(
    "second.true.binomial-kl-tail",
    statement="P(Binomial(n, p) >= k) is at most exp(-n KL(k/n, p)) for p <= k/n < 1.",
)
@given(n=sizes(2, 2000), where=reals(0.0, 1.0), shrink=reals(0.05, 1.0))
def test_binomial_kl_tail(evidence, n, where, shrink):
    # The optimised Chernoff bound.
    k = 1 + int(where * (n - 2))
    p = shrink * k / n
    evidence.at_most(stats.binom.sf(k - 1, n, p), math.exp(-n * binary_kl(k / n, p)))


@claim(
    "second.false.poisson-upper-gaussian",
    statement="P(Poisson(m) >= (1 + e) m) is at most exp(-m e^2/3) for every e up to 3.",
)
@given(m=magnitudes(1.0, 100.0), e=reals(0.0, 3.0))
def test_poisson_upper_gaussian(evidence, m, e):
    # At e = 3 the true exponent is 4 log 4 - 3 = 2.545 < 3.
    evidence.at_most(stats.poisson.sf(math.ceil((1 + e) * m) - 1, m), math.exp(-m * e * e / 3))


@claim(
    "second.true.mills-lower",
    statement="The Gaussian tail at t is at least t/(1 + t^2) times the density.",
)
@given(t=magnitudes(1e-3, 35.0))
def test_mills_lower(evidence, t):
    # Gordon's inequality.
    evidence.at_least(stats.norm.sf(t), t / (1 + t * t) * stats.norm.pdf(t))


@claim(
    "second.false.rademacher-below-gaussian",
    statement="A normalised Rademacher sum has tails at most three times the Gaussian tail.",
)
@given(n=sizes(1, 200), t=reals(0.0, 4.0))
def test_rademacher_below_gaussian(evidence, n, t):
    # The best constant is 3.178, at n = 2 and t = sqrt(2).
    k = math.ceil((n + t * math.sqrt(n)) / 2)
    evidence.at_most(stats.binom.sf(k - 1, n, 0.5), 3 * stats.norm.sf(t))


@claim(
    "second.true.ville-likelihood-ratio",
    basis="statistical",
    statement="A Gaussian likelihood ratio reaches 1/a within 30 steps with chance at most a.",
)
@given(theta=reals(0.2, 1.5), a=magnitudes(0.01, 0.5))
def test_ville_likelihood_ratio(evidence, theta, a):
    # Ville's inequality for a non-negative martingale of mean 1.
    def event(rng, trials):
        logs = np.cumsum(theta * rng.standard_normal((trials, 30)) - theta**2 / 2, axis=1)
        return logs.max(axis=1) >= math.log(1 / a)

    evidence.probability_at_most(event, a)


@claim(
    "second.false.two-looks-keep-level",
    basis="statistical",
    statement="Two equally spaced looks at a z-test with threshold 2.1 keep the level at 5%.",
)
def test_two_looks_keep_level(evidence):
    # Pocock's threshold is 2.178; 2.1 gives about 6%.
    def event(rng, trials):
        z = np.cumsum(rng.standard_normal((trials, 2)), axis=1) / np.sqrt([1, 2])
        return np.abs(z).max(axis=1) > 2.1

    evidence.probability_at_most(event, 0.05)


@claim(
    "second.true.sparre-andersen",
    basis="statistical",
    statement="A Cauchy walk stays positive for n steps with probability C(2n, n)/4^n.",
)
@given(n=sizes(1, 25))
def test_sparre_andersen(evidence, n):
    # It holds for every symmetric continuous step law.
    def event(rng, trials):
        return np.cumsum(rng.standard_cauchy((trials, n)), axis=1).min(axis=1) > 0

    evidence.probability_equals(event, math.comb(2 * n, n) / 4**n)


@claim(
    "second.false.secretary-exactly-one-over-e",
    basis="statistical",
    statement="Skipping 7 of 20 candidates picks the best with probability exactly 1/e.",
)
def test_secretary_exactly_one_over_e(evidence):
    # The probability is 0.3842; 1/e is only the limit.
    def event(rng, trials):
        x = rng.random((trials, 20))
        better = x[:, 7:] > x[:, :7].max(axis=1, keepdims=True)
        return better.any(axis=1) & (better.argmax(axis=1) + 7 == x.argmax(axis=1))

    evidence.probability_equals(event, 1 / math.e)


@claim(
    "second.true.wendel-half-plane",
    basis="statistical",
    statement="n uniform points on a circle share a half circle with probability n/2^(n-1).",
)
@given(n=sizes(3, 10))
def test_wendel_half_plane(evidence, n):
    # At most one of the n gaps exceeds 1/2, each with chance 2^(1-n).
    def event(rng, trials):
        u = np.sort(rng.random((trials, n)), axis=1)
        return np.diff(u, axis=1, append=u[:, :1] + 1).max(axis=1) > 0.5

    evidence.probability_equals(event, n / 2 ** (n - 1))


@claim(
    "second.false.conformal-uncorrected",
    basis="statistical",
    statement="A new score exceeds the ceil(0.9 n)-th of n scores with chance at most 0.1.",
)
@given(n=sizes(10, 40))
def test_conformal_uncorrected(evidence, n):
    # The rank must be ceil(0.9 (n + 1)); n = 10 gives 2/11.
    def event(rng, trials):
        x = rng.standard_normal((trials, n + 1))
        return x[:, n] > np.sort(x[:, :n], axis=1)[:, math.ceil(0.9 * n) - 1]

    evidence.probability_at_most(event, 0.1)


@claim(
    "second.true.simes-level",
    basis="statistical",
    statement="Simes's test on independent uniform p-values rejects with chance at most a.",
)
@given(m=sizes(1, 20), a=reals(0.01, 0.3))
def test_simes_level(evidence, m, a):
    # The level is exactly a.
    def event(rng, trials):
        p = np.sort(rng.random((trials, m)), axis=1)
        return (p <= a * np.arange(1, m + 1) / m).any(axis=1)

    evidence.probability_at_most(event, a)


@claim(
    "second.false.wald-interval-covers",
    basis="statistical",
    statement="The Wald interval misses p with chance at most 0.06 once n p >= 10.",
)
@given(n=sizes(50, 400), p=reals(0.2, 0.5))
def test_wald_interval_covers(evidence, n, p):
    # Coverage oscillates; n = 50 and p = 1/2 miss with chance 0.065.
    def event(rng, trials):
        hat = rng.binomial(n, p, trials) / n
        return np.abs(hat - p) > 1.96 * np.sqrt(hat * (1 - hat) / n)

    evidence.probability_at_most(event, 0.06)


@claim(
    "second.true.smallest-singular-value",
    basis="statistical",
    statement="A 4 by 4 Gaussian matrix has s_min <= e/2 with probability at most e.",
)
@given(e=reals(0.02, 0.8))
def test_smallest_singular_value(evidence, e):
    # Edelman's bound P(s_min <= e/sqrt(n)) <= e.
    def event(rng, trials):
        s = np.linalg.svd(rng.standard_normal((trials, 4, 4)), compute_uv=False)
        return s[:, -1] <= e / 2

    evidence.probability_at_most(event, e)


@claim(
    "second.false.sign-matrix-singular",
    basis="statistical",
    statement="A 5 by 5 random sign matrix is singular with probability at most 25/2^6.",
)
def test_sign_matrix_singular(evidence):
    # The exact chance is 1 - 22560/65536 = 0.656.
    def event(rng, trials):
        return np.abs(np.linalg.det(signs(rng, trials, 25).reshape(trials, 5, 5))) < 0.5

    evidence.probability_at_most(event, 25 / 2**6)


@claim(
    "second.true.spherical-cap",
    basis="statistical",
    statement="A coordinate of a random unit vector exceeds t with chance <= exp(-d t^2/2).",
)
@given(d=sizes(2, 500), level=reals(0.2, 3.0))
def test_spherical_cap(evidence, d, level):
    # The standard cap bound; the coordinate is sub-Gaussian with variance 1/d.
    t = level / math.sqrt(d)

    def event(rng, trials):
        g = rng.standard_normal(trials)
        return g / np.sqrt(g * g + rng.chisquare(d - 1, trials)) > t

    evidence.probability_at_most(event, math.exp(-d * t * t / 2))


@claim(
    "second.false.student-subgaussian",
    basis="statistical",
    statement="The t statistic of 11 Gaussians exceeds 4.5 with chance <= exp(-4.5^2/2).",
)
def test_student_subgaussian(evidence):
    # The tail is 5.7e-4 against 4.0e-5.
    def event(rng, trials):
        x = rng.standard_normal((trials, 11))
        return math.sqrt(11) * x.mean(axis=1) / x.std(axis=1, ddof=1) > 4.5

    evidence.probability_at_most(event, math.exp(-(4.5**2) / 2))


@claim(
    "second.true.self-normalised-cauchy",
    basis="statistical",
    statement="A self-normalised Cauchy sum exceeds t with chance at most exp(-t^2/2).",
)
@given(n=sizes(2, 25), t=reals(0.5, 3.0))
def test_self_normalised_cauchy(evidence, n, t):
    # Condition on the magnitudes and apply Hoeffding to the signs.
    def event(rng, trials):
        x = rng.standard_cauchy((trials, n))
        return x.sum(axis=1) > t * np.linalg.norm(x, axis=1)

    evidence.probability_at_most(event, math.exp(-t * t / 2))


@claim(
    "second.false.laplace-mechanism-tail",
    basis="statistical",
    statement="The largest of k Laplace errors exceeds log(k/a) - 0.2 with chance at most a.",
)
@given(k=sizes(1, 20), a=magnitudes(0.01, 0.5))
def test_laplace_mechanism_tail(evidence, k, a):
    # The union bound is nearly tight, so the chance is about 1.22 a for small a.
    def event(rng, trials):
        return np.abs(rng.laplace(size=(trials, k))).max(axis=1) > math.log(k / a) - 0.2

    evidence.probability_at_most(event, a)


@claim(
    "second.true.khintchine-lower",
    basis="statistical",
    statement="A Rademacher sum has mean modulus at least ||a||/sqrt(2).",
)
@given(n=sizes(1, 12), decay=reals(0.1, 1.0))
def test_khintchine_lower(evidence, n, decay):
    # Szarek's constant, attained by two equal weights.
    a = decay ** np.arange(n)
    evidence.mean_at_least(
        lambda rng, trials: np.abs(signs(rng, trials, n) @ a),
        np.linalg.norm(a) / math.sqrt(2),
        within=(0, a.sum()),
    )


@claim(
    "second.false.khintchine-gaussian-constant",
    basis="statistical",
    statement="A sum of n signs has mean modulus at least sqrt(2 n/pi).",
)
@given(n=sizes(1, 20))
def test_khintchine_gaussian_constant(evidence, n):
    # It fails for every even n; n = 2 gives 1 < 1.128.
    evidence.mean_at_least(
        lambda rng, trials: np.abs(signs(rng, trials, n).sum(axis=1)),
        math.sqrt(2 * n / math.pi),
        within=(0, n),
    )


@claim(
    "second.true.gordon-norm",
    basis="statistical",
    statement="An n by m Gaussian matrix has mean spectral norm at most sqrt(n) + sqrt(m).",
)
@given(n=sizes(1, 5), m=sizes(1, 5))
def test_gordon_norm(evidence, n, m):
    # Sudakov-Fernique comparison.
    def sample(rng, trials):
        return np.linalg.norm(rng.standard_normal((trials, n, m)), 2, axis=(1, 2))

    evidence.mean_at_most(sample, math.sqrt(n) + math.sqrt(m), within=(0, np.inf))


@claim(
    "second.false.laplace-maximum-mean",
    basis="statistical",
    statement="The largest modulus of n >= 2 Laplace variables has mean at most log(n) + 1/2.",
)
@given(n=sizes(2, 30))
def test_laplace_maximum_mean(evidence, n):
    # The mean is the harmonic number, above log n + 0.577.
    def sample(rng, trials):
        return np.abs(rng.laplace(size=(trials, n))).max(axis=1)

    evidence.mean_at_most(sample, math.log(n) + 0.5, within=(0, np.inf))


@claim(
    "second.true.james-stein",
    basis="statistical",
    statement="The James-Stein estimator has risk at most 2 + ||theta||^2 for d >= 5.",
)
@given(d=sizes(5, 20), length=reals(0.0, 5.0))
def test_james_stein(evidence, d, length):
    # The oracle inequality; equality at theta = 0.
    theta = np.full(d, length / math.sqrt(d))

    def sample(rng, trials):
        x = theta + rng.standard_normal((trials, d))
        shrunk = (1 - (d - 2) / np.sum(x * x, axis=1, keepdims=True)) * x
        return np.sum((shrunk - theta) ** 2, axis=1)

    evidence.mean_at_most(sample, 2 + length**2, within=(0, np.inf))


@claim(
    "second.false.random-design-risk",
    basis="statistical",
    statement="Least squares on 12 Gaussian points in 2 dimensions has excess risk <= 2/12.",
)
def test_random_design_risk(evidence):
    # The inverse Wishart mean gives d/(n - d - 1) = 2/9.
    def sample(rng, trials):
        x = rng.standard_normal((trials, 12, 2))
        xt = x.transpose(0, 2, 1)
        error = np.linalg.solve(xt @ x, xt @ rng.standard_normal((trials, 12, 1)))
        return np.sum(error**2, axis=(1, 2))

    evidence.mean_at_most(sample, 2 / 12, within=(0, np.inf))


@claim(
    "second.true.empirical-l1",
    basis="statistical",
    statement="The empirical law of n draws on k symbols has mean l1 error <= sqrt((k-1)/n).",
)
@given(k=sizes(2, 20), n=sizes(1, 1000))
def test_empirical_l1(evidence, k, n):
    # Jensen on each coordinate; equality for k = 2 and n = 1.
    def sample(rng, trials):
        return np.abs(rng.multinomial(n, np.full(k, 1 / k), trials) / n - 1 / k).sum(axis=1)

    evidence.mean_at_most(sample, math.sqrt((k - 1) / n), within=(0, 2))


@claim(
    "second.false.plug-in-entropy-bias",
    basis="statistical",
    statement="The plug-in entropy of a uniform law has mean at least log k - (k - 1)/(2n).",
)
@given(k=sizes(2, 10), n=sizes(5, 50))
def test_plug_in_entropy_bias(evidence, k, n):
    # The next term of the bias, -(k^2 - 1)/(12 n^2), has the wrong sign.
    def sample(rng, trials):
        return stats.entropy(rng.multinomial(n, np.full(k, 1 / k), trials), axis=1)

    evidence.mean_at_least(sample, math.log(k) - (k - 1) / (2 * n), within=(0, math.log(k)))


@claim(
    "second.true.reciprocal-binomial",
    basis="statistical",
    statement="For binomial X the mean of 1/(1 + X) is at most 1/((n + 1) p).",
)
@given(n=sizes(1, 200), p=reals(0.05, 0.95))
def test_reciprocal_binomial(evidence, n, p):
    # The mean is (1 - (1 - p)^(n+1))/((n + 1) p).
    evidence.mean_at_most(
        lambda rng, trials: 1 / (1 + rng.binomial(n, p, trials)), 1 / ((n + 1) * p), within=(0, 1)
    )


@claim(
    "second.false.importance-weight-second-moment",
    basis="statistical",
    statement="Weights of N(m, 1) against N(0, 1) have second moment at most exp(m^2/2).",
)
@given(m=reals(0.5, 3.0))
def test_importance_weight_second_moment(evidence, m):
    # The second moment is exp(m^2).
    def sample(rng, trials):
        return np.exp(m * rng.standard_normal(trials) - m * m / 2) ** 2

    evidence.mean_at_most(sample, math.exp(m * m / 2), within=(0, np.inf))


@claim(
    "second.true.pareto-mean-lower",
    basis="statistical",
    statement="A Pareto variable on [1, inf) with index a has mean at least a/(a - 1).",
)
@given(a=reals(1.2, 4.0))
def test_pareto_mean_lower(evidence, a):
    # Equality, with infinite variance for a <= 2.
    evidence.mean_at_least(
        lambda rng, trials: 1 + rng.pareto(a, trials), a / (a - 1), within=(1, np.inf)
    )


@claim(
    "second.false.doob-l2-small-constant",
    basis="statistical",
    statement="The maximal square of an n-step sign walk has mean at most 1.5 n.",
)
@given(n=sizes(1, 40))
def test_doob_l2_small_constant(evidence, n):
    # The ratio tends to twice Catalan's constant, 1.83, and passes 1.5 in this range.
    def sample(rng, trials):
        return np.max(np.cumsum(signs(rng, trials, n), axis=1) ** 2, axis=1)

    evidence.mean_at_most(sample, 1.5 * n, within=(0, n * n))


@claim(
    "second.true.kaczmarz-mean-error",
    basis="statistical",
    statement="Ten Gaussian Kaczmarz steps in 5 dimensions leave mean squared error below 0.2.",
)
def test_kaczmarz_mean_error(evidence):
    # The mean is (4/5)^10 = 0.107.
    def run(seed):
        rng = np.random.default_rng(seed)
        x = np.eye(5)[0]
        for a in rng.standard_normal((10, 5)):
            x = x - (a @ x) / (a @ a) * a
        return x @ x

    evidence.over_seeds([run(seed) for seed in range(400)], below=0.2, within=(0, 1))


@claim(
    "second.false.increasing-subsequence-mean",
    basis="statistical",
    statement="A random permutation of 100 has mean longest increasing subsequence above 20.",
)
def test_increasing_subsequence_mean(evidence):
    # 2 sqrt(n) is an upper bound; the mean is about 16.7.
    def run(seed):
        piles = []
        for x in np.random.default_rng(seed).permutation(100):
            i = np.searchsorted(piles, x)
            piles[i : i + 1] = [x]
        return len(piles)

    evidence.over_seeds([run(seed) for seed in range(40)], above=20, normal=True)


@claim(
    "second.true.bretagnolle-huber-gaussian",
    statement="The best test of N(0, 1) against N(m, 1) has total error >= exp(-KL)/2.",
)
@given(m=magnitudes(1e-3, 30.0))
def test_bretagnolle_huber_gaussian(evidence, m):
    # The Bretagnolle-Huber inequality with KL = m^2/2.
    evidence.at_least(2 * stats.norm.sf(m / 2), math.exp(-m * m / 2) / 2)
