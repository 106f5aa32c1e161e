"""Matrix and vector inequalities. The labels are model-labelled."""

import math

import numpy as np
from hypothesis import given
from numpy.linalg import cond, det, eigvals, eigvalsh, inv, norm, slogdet, solve
from scipy.linalg import expm, hilbert, lu, svdvals

from theory import claim
from theory.strategies import magnitudes, reals, seeds, sizes


def symmetric(rng, n):
    g = rng.standard_normal((n, n))
    return (g + g.T) / 2


def positive(rng, n, ridge=0.01):
    g = rng.standard_normal((n, n))
    return g @ g.T + ridge * np.eye(n)


def apply(f, a):
    values, vectors = np.linalg.eigh(a)
    return (vectors * f(values)) @ vectors.T


def power(a, p):
    return apply(lambda x: np.maximum(x, 0) ** p, a)


def softmax(x):
    w = np.exp(x - x.max())
    return w / w.sum()


@claim(
    "third.true.golden-thompson",
    statement="For symmetric A and B, tr exp(A + B) is at most tr(exp(A) exp(B)).",
)
@given(n=sizes(1, 8), scale=magnitudes(1e-3, 3), seed=seeds())
def test_golden_thompson(evidence, n, scale, seed):
    # The Golden-Thompson inequality.
    rng = evidence.rng(seed)
    a, b = scale * symmetric(rng, n), scale * symmetric(rng, n)
    evidence.at_most(np.trace(expm(a + b)), np.trace(expm(a) @ expm(b)))


@claim(
    "third.false.golden-thompson-three",
    statement="For symmetric A, B, C, tr exp(A + B + C) is at most |tr(exp A exp B exp C)|.",
)
@given(n=sizes(2, 5), seed=seeds())
def test_golden_thompson_three(evidence, n, seed):
    # The trace of a product of three positive matrices can vanish.
    rng = evidence.rng(seed)
    a, b, c = (symmetric(rng, n) for _ in range(3))
    evidence.at_most(np.trace(expm(a + b + c)), abs(np.trace(expm(a) @ expm(b) @ expm(c))))


@claim("third.true.loewner-heinz", statement="If 0 < A <= B and 0 <= p <= 1, then A^p <= B^p.")
@given(n=sizes(1, 8), p=reals(0, 1), seed=seeds())
def test_loewner_heinz(evidence, n, p, seed):
    # These powers are operator monotone.
    rng = evidence.rng(seed)
    a, v = positive(rng, n), rng.standard_normal(n)
    evidence.matrix_at_most(power(a, p), power(a + np.outer(v, v), p))


@claim(
    "third.false.cube-operator-convex",
    statement="For positive definite A and B, ((A + B)/2)^3 <= (A^3 + B^3)/2.",
)
@given(n=sizes(1, 5), seed=seeds())
def test_cube_operator_convex(evidence, n, seed):
    # Positive powers are operator convex only between 1 and 2.
    rng = evidence.rng(seed)
    a, b = positive(rng, n), positive(rng, n)
    evidence.matrix_at_most(power((a + b) / 2, 3), (power(a, 3) + power(b, 3)) / 2)


@claim(
    "third.true.elliptical-potential",
    statement="The sum of min(1, x_t' V_(t-1)^-1 x_t) is at most 2 log(det V_n / det V_0).",
)
@given(d=sizes(1, 8), n=sizes(1, 200), ridge=magnitudes(1e-3, 1e3), seed=seeds())
def test_elliptical_potential(evidence, d, n, ridge, seed):
    # min(1, u) <= 2 log(1 + u) and the determinant lemma.
    v, total = ridge * np.eye(d), 0.0
    for x in evidence.rng(seed).standard_normal((n, d)):
        total += min(1, x @ solve(v, x))
        v = v + np.outer(x, x)
    evidence.at_most(total, 2 * (slogdet(v)[1] - d * math.log(ridge)))


@claim(
    "third.false.elliptical-potential-unclipped",
    statement="For unit x_t, the sum of x_t' V_(t-1)^-1 x_t is at most "
    "2 d log(1 + n/(d ridge)) for each ridge.",
)
@given(d=sizes(1, 8), n=sizes(1, 200), ridge=magnitudes(0.1, 100), seed=seeds())
def test_elliptical_potential_unclipped(evidence, d, n, ridge, seed):
    # With d = n = 1 and ridge 0.1 the sides are 10 and 2 log 11.
    v, total = ridge * np.eye(d), 0.0
    for x in evidence.rng(seed).standard_normal((n, d)):
        x = x / norm(x)
        total += x @ solve(v, x)
        v = v + np.outer(x, x)
    evidence.at_most(total, 2 * d * math.log(1 + n / (d * ridge)))


@claim(
    "third.true.hoffman-wielandt",
    statement="Sorted eigenvalues of a symmetric matrix move in 2-norm by at most the "
    "Frobenius norm of a symmetric perturbation.",
)
@given(n=sizes(1, 20), scale=magnitudes(1e-8, 10), seed=seeds())
def test_hoffman_wielandt(evidence, n, scale, seed):
    # The Hoffman-Wielandt theorem.
    rng = evidence.rng(seed)
    a, e = symmetric(rng, n), scale * symmetric(rng, n)
    evidence.at_most(norm(eigvalsh(a + e) - eigvalsh(a)), norm(e))


@claim(
    "third.false.spectral-radius-lipschitz",
    statement="The spectral radius of a square matrix moves by at most twice the operator "
    "norm of a perturbation.",
)
@given(n=sizes(2, 8), scale=magnitudes(1e-4, 1), seed=seeds())
def test_spectral_radius_lipschitz(evidence, n, scale, seed):
    # Near a Jordan block the dependence is a square root.
    a, e = evidence.rng(seed).standard_normal((2, n, n))
    change = np.abs(eigvals(a + scale * e)).max() - np.abs(eigvals(a)).max()
    evidence.at_most(abs(change), 2 * scale * norm(e, 2))


@claim(
    "third.true.powers-stormer",
    statement="For positive A and B, the squared Frobenius norm of sqrt A - sqrt B is at most "
    "the nuclear norm of A - B.",
)
@given(n=sizes(1, 10), scale=magnitudes(1e-4, 1e4), seed=seeds())
def test_powers_stormer(evidence, n, scale, seed):
    # The Powers-Stormer inequality.
    rng = evidence.rng(seed)
    a, b = positive(rng, n), scale * positive(rng, n)
    evidence.at_most(norm(power(a, 0.5) - power(b, 0.5)) ** 2, norm(a - b, "nuc"))


@claim(
    "third.false.matrix-absolute-value-lipschitz",
    statement="For symmetric A and B, the operator norm of |A| - |B| is at most that of A - B.",
)
@given(n=sizes(2, 6), scale=magnitudes(1e-2, 1), seed=seeds())
def test_matrix_absolute_value_lipschitz(evidence, n, scale, seed):
    # The absolute value is not operator Lipschitz; the Frobenius version is true.
    rng = evidence.rng(seed)
    a, e = symmetric(rng, n), scale * symmetric(rng, n)
    evidence.at_most(norm(apply(np.abs, a + e) - apply(np.abs, a), 2), norm(e, 2))


@claim(
    "third.true.kantorovich",
    statement="For unit x, (x'Ax)(x'A^-1 x) is at most (k + 1)^2/(4k), k the condition number.",
)
@given(n=sizes(1, 10), ridge=magnitudes(1e-4, 100), seed=seeds())
def test_kantorovich(evidence, n, ridge, seed):
    # The Kantorovich inequality for positive definite A.
    rng = evidence.rng(seed)
    a, x = positive(rng, n, ridge), rng.standard_normal(n)
    x = x / norm(x)
    evidence.at_most((x @ a @ x) * (x @ solve(a, x)), (cond(a) + 1) ** 2 / (4 * cond(a)))


@claim(
    "third.false.anticommutator-positive",
    statement="For positive definite A and B, AB + BA is positive semidefinite.",
)
@given(n=sizes(1, 6), ridge=magnitudes(0.1, 100), seed=seeds())
def test_anticommutator_positive(evidence, n, ridge, seed):
    # It fails for ill-conditioned matrices that do not commute.
    rng = evidence.rng(seed)
    a, b = positive(rng, n, ridge), positive(rng, n, ridge)
    evidence.matrix_at_most(0, a @ b + b @ a)


@claim(
    "third.true.fiedler-hadamard",
    statement="For positive definite A, the entrywise product of A and its inverse is >= I.",
)
@given(n=sizes(1, 12), ridge=magnitudes(1e-4, 100), seed=seeds())
def test_fiedler_hadamard(evidence, n, ridge, seed):
    # Fiedler's inequality; the all-ones vector attains it.
    a = positive(evidence.rng(seed), n, ridge)
    evidence.matrix_at_most(1, a * inv(a))


@claim(
    "third.false.entrywise-absolute-positive",
    statement="Taking entrywise absolute values keeps a Gram matrix positive semidefinite.",
)
@given(n=sizes(2, 7), rank=sizes(1, 7), seed=seeds())
def test_entrywise_absolute_positive(evidence, n, rank, seed):
    # Four plane vectors 45 degrees apart give the eigenvalue 1 - sqrt 2.
    g = evidence.rng(seed).standard_normal((n, rank))
    evidence.matrix_at_most(0, np.abs(g @ g.T))


@claim(
    "third.true.boettcher-wenzel",
    statement="In Frobenius norm, |AB - BA| is at most sqrt 2 |A| |B|.",
)
@given(n=sizes(1, 10), seed=seeds())
def test_boettcher_wenzel(evidence, n, seed):
    # The Boettcher-Wenzel theorem.
    a, b = evidence.rng(seed).standard_normal((2, n, n))
    evidence.at_most(norm(a @ b - b @ a), math.sqrt(2) * norm(a) * norm(b))


@claim(
    "third.false.commutator-small-constant",
    statement="In Frobenius norm, |AB - BA| is at most 1.35 |A| |B|.",
)
@given(n=sizes(2, 10), seed=seeds())
def test_commutator_small_constant(evidence, n, seed):
    # Two anticommuting 2 by 2 reflections attain sqrt 2.
    a, b = evidence.rng(seed).standard_normal((2, n, n))
    evidence.at_most(norm(a @ b - b @ a), 1.35 * norm(a) * norm(b))


@claim(
    "third.true.nystrom-underestimates",
    statement="The Nystrom approximation of a positive definite matrix lies below it.",
)
@given(k=sizes(1, 10), extra=sizes(1, 10), seed=seeds())
def test_nystrom_underestimates(evidence, k, extra, seed):
    # The difference is a Schur complement padded with zeros.
    a = positive(evidence.rng(seed), k + extra)
    evidence.matrix_at_most(a[:, :k] @ solve(a[:k, :k], a[:k]), a)


@claim(
    "third.false.block-diagonal-dominates",
    statement="A positive definite matrix in two blocks is at most 1.9 times its block diagonal.",
)
@given(k=sizes(1, 3), seed=seeds())
def test_block_diagonal_dominates(evidence, k, seed):
    # The sharp factor is 2, approached as a canonical correlation nears one.
    a = positive(evidence.rng(seed), 2 * k)
    blocks = a.copy()
    blocks[:k, k:] = blocks[k:, :k] = 0
    evidence.matrix_at_most(a, 1.9 * blocks)


@claim(
    "third.true.minkowski-determinant",
    statement="The nth root of the determinant is superadditive on positive definite matrices.",
)
@given(n=sizes(1, 30), scale=magnitudes(1e-6, 1e6), seed=seeds())
def test_minkowski_determinant(evidence, n, scale, seed):
    # Minkowski's determinant inequality.
    rng = evidence.rng(seed)
    a, b = positive(rng, n), scale * positive(rng, n)
    evidence.at_least(det(a + b) ** (1 / n), det(a) ** (1 / n) + det(b) ** (1 / n))


@claim(
    "third.false.a-optimality-submodular",
    statement="Adding xx' lowers the trace of the inverse of A at least as much as that of "
    "A + yy'.",
)
@given(n=sizes(1, 5), seed=seeds())
def test_a_optimality_submodular(evidence, n, seed):
    # Unlike the log determinant, the trace of the inverse has no diminishing returns.
    rng = evidence.rng(seed)
    a, x, y = positive(rng, n), rng.standard_normal(n), rng.standard_normal(n)

    def gain(m):
        return np.trace(inv(m)) - np.trace(inv(m + np.outer(x, x)))

    evidence.at_least(gain(a), gain(a + np.outer(y, y)))


@claim(
    "third.true.davis-kahan",
    statement="The sine of the angle by which a top eigenvector turns is at most 2 |E| / gap.",
)
@given(n=sizes(2, 15), scale=magnitudes(1e-6, 1), seed=seeds())
def test_davis_kahan(evidence, n, scale, seed):
    # The Davis-Kahan theorem with the gap of the unperturbed matrix.
    rng = evidence.rng(seed)
    a, e = symmetric(rng, n), scale * symmetric(rng, n)
    values, vectors = np.linalg.eigh(a)
    u, v = vectors[:, -1], np.linalg.eigh(a + e)[1][:, -1]
    evidence.at_most(norm(v - (u @ v) * u), 2 * norm(e, 2) / (values[-1] - values[-2]))


@claim(
    "third.false.rank-one-truncation-nonexpansive",
    statement="Best rank-one approximation is nonexpansive in Frobenius norm.",
)
@given(n=sizes(2, 10), scale=magnitudes(1e-3, 1), seed=seeds())
def test_rank_one_truncation_nonexpansive(evidence, n, scale, seed):
    # It jumps where the top two singular values tie.
    def truncate(m):
        u, s, vt = np.linalg.svd(m)
        return s[0] * np.outer(u[:, 0], vt[0])

    a, e = evidence.rng(seed).standard_normal((2, n, n))
    evidence.at_most(norm(truncate(a + scale * e) - truncate(a)), scale * norm(e))


@claim(
    "third.true.softmax-hessian", statement="The Hessian of log-sum-exp is at most (I - 11'/n)/2."
)
@given(n=sizes(2, 20), scale=magnitudes(1e-3, 100), seed=seeds())
def test_softmax_hessian(evidence, n, scale, seed):
    # Boehning's bound.
    p = softmax(scale * evidence.rng(seed).standard_normal(n))
    evidence.matrix_at_most(np.diag(p) - np.outer(p, p), (np.eye(n) - 1 / n) / 2)


@claim(
    "third.false.softmax-quarter-lipschitz",
    statement="Softmax is 1/4-Lipschitz in the Euclidean norm.",
)
@given(n=sizes(2, 50), scale=magnitudes(1e-2, 10), seed=seeds())
def test_softmax_quarter_lipschitz(evidence, n, scale, seed):
    # The constant is 1/2, attained near (1/2, 1/2).
    x, y = scale * evidence.rng(seed).standard_normal((2, n))
    evidence.at_most(norm(softmax(x) - softmax(y)), norm(x - y) / 4)


@claim(
    "third.true.stechkin",
    statement="The 2-norm error of best s-term approximation is at most |x|_1 / (2 sqrt s).",
)
@given(n=sizes(2, 500), s=sizes(1, 100), seed=seeds())
def test_stechkin(evidence, n, s, seed):
    # With m the sth largest entry, the squared error is at most m (|x|_1 - s m).
    x = np.sort(np.abs(evidence.rng(seed).standard_cauchy(n)))[::-1]
    evidence.at_most(norm(x[s:]), x.sum() / (2 * math.sqrt(s)))


@claim(
    "third.false.normalisation-lipschitz",
    statement="|x/|x| - y/|y|| is at most |x - y| / max(|x|, |y|) in the Euclidean norm.",
)
@given(n=sizes(1, 50), scale=magnitudes(1e-2, 1e2), seed=seeds())
def test_normalisation_lipschitz(evidence, n, scale, seed):
    # A factor of 2 is missing: take y a small negative multiple of x.
    x, y = evidence.rng(seed).standard_normal((2, n))
    y = scale * y
    evidence.at_most(norm(x / norm(x) - y / norm(y)), norm(x - y) / max(norm(x), norm(y)))


@claim(
    "third.true.logarithmic-norm",
    statement="|exp(tA)| is at most exp(t m), m the top eigenvalue of the symmetric part of A.",
)
@given(n=sizes(1, 10), t=magnitudes(1e-6, 20), seed=seeds())
def test_logarithmic_norm(evidence, n, t, seed):
    # Gronwall's lemma applied to the squared norm of a solution.
    a = evidence.rng(seed).standard_normal((n, n))
    evidence.at_most(norm(expm(t * a), 2), math.exp(t * eigvalsh((a + a.T) / 2)[-1]))


@claim(
    "third.false.partial-pivoting-growth",
    statement="With partial pivoting, no entry of U exceeds sqrt n times the largest entry of A.",
)
@given(n=sizes(2, 30), seed=seeds())
def test_partial_pivoting_growth(evidence, n, seed):
    # The worst growth is 2^(n-1), already 2 at n = 2.
    a = evidence.rng(seed).standard_normal((n, n))
    evidence.at_most(np.abs(lu(a)[2]).max(), math.sqrt(n) * np.abs(a).max())


@claim(
    "third.true.hilbert-matrix-norm",
    basis="asymptotic",
    statement="The Hilbert matrix of order n has operator norm O(1).",
)
def test_hilbert_matrix_norm(evidence):
    # Hilbert's inequality: the norm rises slowly to pi.
    evidence.ladder(
        lambda n: (eigvalsh(hilbert(n))[-1], 1.0),
        fit_constant=True,
        sizes=[8, 20, 50, 125, 300, 750],
    )


@claim(
    "third.false.triangular-truncation-bounded",
    basis="asymptotic",
    statement="The lower triangle of the matrix 1/(i - j) has norm at most a constant times "
    "that of the whole.",
)
def test_triangular_truncation_bounded(evidence):
    # The whole is below pi, and the triangle grows as log n.
    def measure(n):
        gap = np.subtract.outer(np.arange(n), np.arange(n))
        a = np.divide(1, gap, out=np.zeros((n, n)), where=gap != 0)
        return norm(np.tril(a), 2), norm(a, 2)

    evidence.ladder(measure, fit_constant=True, sizes=[16, 32, 64, 128, 256, 512])


@claim(
    "third.true.laplacian-condition",
    basis="asymptotic",
    statement="The second-difference matrix of order n has condition number Theta(n^2).",
)
def test_laplacian_condition(evidence):
    # It is asymptotic to 4 n^2 / pi^2.
    evidence.ladder(
        lambda n: (cond(2 * np.eye(n) - np.eye(n, k=1) - np.eye(n, k=-1)), n**2),
        fit_constant=True,
        two_sided=True,
        sizes=[16, 32, 64, 128, 256, 512],
    )


@claim(
    "third.false.prefix-sum-nuclear-norm",
    basis="asymptotic",
    statement="The lower triangular matrix of ones has nuclear norm O(n).",
)
def test_prefix_sum_nuclear_norm(evidence):
    # It is asymptotic to n log n / pi.
    evidence.ladder(
        lambda n: (norm(np.tril(np.ones((n, n))), "nuc"), n),
        fit_constant=True,
        sizes=[16, 32, 64, 128, 256, 512],
    )


@claim(
    "third.true.singular-value-am-gm",
    statement="Each singular value of AB' is at most half the matching one of A'A + B'B.",
)
@given(n=sizes(1, 10), scale=magnitudes(1e-2, 1e2), seed=seeds())
def test_singular_value_am_gm(evidence, n, scale, seed):
    # The Bhatia-Kittaneh inequality.
    a, b = evidence.rng(seed).standard_normal((2, n, n))
    b = scale * b
    evidence.at_most(svdvals(a @ b.T), svdvals(a.T @ a + b.T @ b) / 2)


@claim(
    "third.false.singular-value-triangle",
    statement="Each singular value of A + B is at most the sum of the matching ones of A and B.",
)
@given(n=sizes(1, 10), seed=seeds())
def test_singular_value_triangle(evidence, n, seed):
    # diag(1, 0) + diag(0, 1) breaks it; only the partial sums are subadditive.
    a, b = evidence.rng(seed).standard_normal((2, n, n))
    evidence.at_most(svdvals(a + b), svdvals(a) + svdvals(b))


@claim(
    "third.true.ridge-leverage-sum",
    statement="Ridge leverage scores sum to the sum of s^2/(s^2 + ridge) over singular values.",
)
@given(n=sizes(1, 40), d=sizes(1, 15), ridge=magnitudes(1e-4, 1e3), seed=seeds())
def test_ridge_leverage_sum(evidence, n, d, ridge, seed):
    # Substitute the singular value decomposition.
    x = evidence.rng(seed).standard_normal((n, d))
    s = svdvals(x)
    evidence.close(
        np.trace(x @ solve(x.T @ x + ridge * np.eye(d), x.T)),
        np.sum(s**2 / (s**2 + ridge)),
        within=1e-7,
    )


@claim(
    "third.false.stochastic-matrix-euclidean",
    statement="A row-stochastic matrix has operator 2-norm at most 1.5.",
)
@given(n=sizes(2, 10), concentration=magnitudes(0.1, 10), seed=seeds())
def test_stochastic_matrix_euclidean(evidence, n, concentration, seed):
    # Rows concentrated on one column give sqrt n.
    p = evidence.rng(seed).dirichlet(np.full(n, concentration), n)
    evidence.at_most(norm(p, 2), 1.5)


@claim(
    "third.true.welch-bound",
    statement="Among n > d unit vectors in d dimensions, some squared inner product is at "
    "least (n - d)/(d (n - 1)).",
)
@given(d=sizes(1, 10), extra=sizes(1, 30), seed=seeds())
def test_welch_bound(evidence, d, extra, seed):
    # Cauchy-Schwarz on the eigenvalues of the Gram matrix.
    n = d + extra
    x = evidence.rng(seed).standard_normal((n, d))
    x = x / norm(x, axis=1, keepdims=True)
    evidence.at_least(np.max((x @ x.T - np.eye(n)) ** 2), (n - d) / (d * (n - 1)))


@claim(
    "third.false.araki-reversed",
    statement="For positive definite A and B, tr(A^2 B^2) is at most 2 tr((AB)^2).",
)
@given(n=sizes(1, 8), seed=seeds())
def test_araki_reversed(evidence, n, seed):
    # For projections at angle t the traces are cos^2 t and cos^4 t.
    rng = evidence.rng(seed)
    a, b = positive(rng, n), positive(rng, n)
    evidence.at_most(np.trace(a @ a @ b @ b), 2 * np.trace(a @ b @ a @ b))
