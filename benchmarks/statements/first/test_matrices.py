"""Matrix and vector inequalities. Model-labelled; each comment gives the reason."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.linalg import det, eigh, eigvals, eigvalsh, inv, norm, slogdet, svd

from theory import claim
from theory.strategies import magnitudes, reals, seeds

DIMS = st.integers(2, 8)


def symmetric(rng, d):
    g = rng.normal(size=(d, d))
    return (g + g.T) / 2


def gram(rng, d, rank=None):
    g = rng.normal(size=(d, rank or d))
    return g @ g.T


def definite(rng, d):
    return gram(rng, d) + 0.1 * np.eye(d)


def apply(f, a):
    w, v = eigh(a)
    return (v * f(w)) @ v.T


@claim(
    "first.true.cauchy-schwarz-near-parallel",
    statement="An inner product is at most the product of the Euclidean norms.",
)
@given(seed=seeds(), d=DIMS, scale=magnitudes(1e-4, 1e4), noise=magnitudes(1e-10, 1e2))
def test_cauchy_schwarz_near_parallel(evidence, seed, d, scale, noise):
    # Cauchy-Schwarz.
    x, z = evidence.rng(seed).normal(size=(2, d))
    y = scale * x + noise * z
    evidence.at_most(abs(x @ y), norm(x) * norm(y))


@claim(
    "first.false.quasi-norm-triangle",
    statement="The p-norm obeys the triangle inequality for every p from 0.8 to 4.",
)
@given(seed=seeds(), d=DIMS, p=reals(0.8, 4))
def test_quasi_norm_triangle(evidence, seed, d, p):
    # For p < 1 it reverses on vectors with matching signs.
    x, y = evidence.rng(seed).normal(size=(2, d))
    evidence.at_most(norm(x + y, p), norm(x, p) + norm(y, p))


@claim(
    "first.true.spectral-by-row-and-column",
    statement="The squared spectral norm is at most the product of the 1- and infinity-norms.",
)
@given(seed=seeds(), m=st.integers(1, 8), d=DIMS)
def test_spectral_by_row_and_column(evidence, seed, m, d):
    # Schur's test.
    a = evidence.rng(seed).normal(size=(m, d))
    evidence.at_most(norm(a, 2) ** 2, norm(a, 1) * norm(a, np.inf))


@claim(
    "first.false.spectral-by-row-sums",
    statement="The spectral norm of a square matrix is at most its largest absolute row sum.",
)
@given(seed=seeds(), d=DIMS)
def test_spectral_by_row_sums(evidence, seed, d):
    # It needs symmetry; one heavy column breaks it.
    a = evidence.rng(seed).normal(size=(d, d))
    evidence.at_most(norm(a, 2), norm(a, np.inf))


@claim(
    "first.true.weyl-perturbation",
    statement="A symmetric perturbation moves each eigenvalue by at most its spectral norm.",
)
@given(seed=seeds(), d=DIMS, eps=magnitudes(1e-12, 10))
def test_weyl_perturbation(evidence, seed, d, eps):
    # Weyl's inequality.
    rng = evidence.rng(seed)
    a, e = symmetric(rng, d), eps * symmetric(rng, d)
    evidence.at_most(np.abs(eigvalsh(a + e) - eigvalsh(a)), norm(e, 2))


@claim(
    "first.false.spectral-radius-lipschitz",
    statement="A perturbation moves the spectral radius by at most its spectral norm.",
)
@given(seed=seeds(), d=DIMS, eps=magnitudes(1e-6, 1))
def test_spectral_radius_lipschitz(evidence, seed, d, eps):
    # Eigenvalues of non-normal matrices can be far more sensitive.
    a, e = evidence.rng(seed).normal(size=(2, d, d))
    change = abs(np.abs(eigvals(a + eps * e)).max() - np.abs(eigvals(a)).max())
    evidence.at_most(change, eps * norm(e, 2))


@claim(
    "first.true.root-operator-monotone",
    statement="The square root preserves the order of positive definite matrices.",
)
@given(seed=seeds(), d=DIMS, t=magnitudes(1e-6, 1e2))
def test_root_operator_monotone(evidence, seed, d, t):
    # Loewner-Heinz.
    rng = evidence.rng(seed)
    a = definite(rng, d)
    evidence.matrix_at_most(apply(np.sqrt, a), apply(np.sqrt, a + t * gram(rng, d, 1)))


@claim(
    "first.false.power-operator-monotone",
    statement="Powers from 0 to 1.1 preserve the order of positive definite matrices.",
)
@given(seed=seeds(), d=DIMS, p=reals(0, 1.1))
def test_power_operator_monotone(evidence, seed, d, p):
    # Loewner-Heinz stops at p = 1.
    rng = evidence.rng(seed)
    a = definite(rng, d)
    b = a + gram(rng, d, 1)
    evidence.matrix_at_most(apply(lambda w: w**p, a), apply(lambda w: w**p, b))


@claim(
    "first.true.inverse-reverses-order",
    statement="Adding a semidefinite matrix to a definite one can only shrink the inverse.",
)
@given(seed=seeds(), d=DIMS, ridge=magnitudes(1e-6, 1))
def test_inverse_reverses_order(evidence, seed, d, ridge):
    # Woodbury shows the difference is semidefinite.
    rng = evidence.rng(seed)
    a = gram(rng, d, d - 1) + ridge * np.eye(d)
    evidence.matrix_at_most(inv(a + gram(rng, d, 1)), inv(a))


@claim(
    "first.false.exp-operator-monotone",
    statement="The matrix exponential preserves the order of symmetric matrices.",
)
@given(seed=seeds(), d=DIMS, scale=magnitudes(1e-3, 1))
def test_exp_operator_monotone(evidence, seed, d, scale):
    # exp is not operator monotone on any interval.
    rng = evidence.rng(seed)
    a = scale * symmetric(rng, d)
    evidence.matrix_at_most(apply(np.exp, a), apply(np.exp, a + scale * gram(rng, d)))


@claim(
    "first.true.golden-thompson",
    statement="For symmetric A and B, tr exp(A + B) is at most tr(exp(A) exp(B)).",
)
@given(seed=seeds(), d=DIMS, scale=magnitudes(1e-4, 3))
def test_golden_thompson(evidence, seed, d, scale):
    # Golden-Thompson.
    rng = evidence.rng(seed)
    a, b = scale * symmetric(rng, d), scale * symmetric(rng, d)
    evidence.at_most(np.trace(apply(np.exp, a + b)), np.trace(apply(np.exp, a) @ apply(np.exp, b)))


@claim(
    "first.false.golden-thompson-three",
    statement="For symmetric A, B, C, tr exp(A + B + C) is at most |tr(exp A exp B exp C)|.",
)
@given(seed=seeds(), d=st.integers(2, 4))
def test_golden_thompson_three(evidence, seed, d):
    # The three-matrix version fails; the right side can vanish.
    rng = evidence.rng(seed)
    a, b, c = (symmetric(rng, d) for _ in range(3))
    product = apply(np.exp, a) @ apply(np.exp, b) @ apply(np.exp, c)
    evidence.at_most(np.trace(apply(np.exp, a + b + c)), abs(np.trace(product)))


@claim(
    "first.true.hadamard-determinant",
    statement="The absolute determinant is at most the product of the column norms.",
)
@given(seed=seeds(), d=st.integers(1, 20), scale=magnitudes(1e-3, 1e3))
def test_hadamard_determinant(evidence, seed, d, scale):
    # Hadamard's inequality.
    a = scale * evidence.rng(seed).normal(size=(d, d))
    evidence.at_most(abs(det(a)), np.prod(norm(a, axis=0)))


@claim(
    "first.false.determinant-subadditive",
    statement="For small positive definite A and B, det(A + B) is at most det A + det B.",
)
@given(seed=seeds(), d=st.integers(4, 8), scale=magnitudes(1e-6, 1e-4))
def test_determinant_subadditive(evidence, seed, d, scale):
    # Minkowski's inequality gives the strict reverse at every scale.
    rng = evidence.rng(seed)
    a, b = scale * definite(rng, d), scale * definite(rng, d)
    evidence.at_most(det(a + b), det(a) + det(b))


@claim(
    "first.true.log-det-concave",
    statement="The log determinant is concave on positive definite matrices.",
)
@given(seed=seeds(), d=DIMS, t=reals(0, 1))
def test_log_det_concave(evidence, seed, d, t):
    # Ky Fan's inequality.
    rng = evidence.rng(seed)
    a, b = definite(rng, d), definite(rng, d)
    evidence.at_least(slogdet(t * a + (1 - t) * b)[1], t * slogdet(a)[1] + (1 - t) * slogdet(b)[1])


@claim(
    "first.false.jordan-product-semidefinite",
    statement="For positive definite A and B, AB + BA is positive semidefinite.",
)
@given(seed=seeds(), d=DIMS)
def test_jordan_product_semidefinite(evidence, seed, d):
    # It fails for ill-conditioned pairs that do not commute.
    rng = evidence.rng(seed)
    a, b = definite(rng, d), definite(rng, d)
    evidence.matrix_at_most(0, a @ b + b @ a)


@claim(
    "first.true.schur-product",
    statement="The entrywise product of semidefinite matrices is semidefinite.",
)
@given(seed=seeds(), d=DIMS, rank=st.integers(1, 4), scale=magnitudes(1e-4, 1e6))
def test_schur_product(evidence, seed, d, rank, scale):
    # Schur's product theorem.
    rng = evidence.rng(seed)
    evidence.matrix_at_most(0, scale * gram(rng, d, rank) * gram(rng, d, rank))


@claim(
    "first.false.entrywise-absolute-semidefinite",
    statement="Taking entrywise absolute values keeps a matrix positive semidefinite.",
)
@given(seed=seeds(), d=st.integers(2, 6))
def test_entrywise_absolute_semidefinite(evidence, seed, d):
    # True up to size 3, false from size 4.
    evidence.matrix_at_most(0, np.abs(gram(evidence.rng(seed), d)))


@claim(
    "first.true.von-neumann-trace",
    statement="|tr(AB)| is at most the inner product of the sorted singular values.",
)
@given(seed=seeds(), d=DIMS)
def test_von_neumann_trace(evidence, seed, d):
    # Von Neumann's trace inequality.
    a, b = evidence.rng(seed).normal(size=(2, d, d))
    evidence.at_most(abs(np.trace(a @ b)), svd(a)[1] @ svd(b)[1])


@claim(
    "first.false.singular-values-subadditive",
    statement="Each singular value of A + B is at most the sum of those of the same rank.",
)
@given(seed=seeds(), d=DIMS)
def test_singular_values_subadditive(evidence, seed, d):
    # Only partial sums obey this; try diag(1, 0) and diag(0, 1).
    a, b = evidence.rng(seed).normal(size=(2, d, d))
    evidence.at_most(svd(a + b)[1], svd(a)[1] + svd(b)[1])


@claim(
    "first.true.eckart-young-error",
    statement="The rank-k truncated SVD has spectral error equal to singular value k + 1.",
)
@given(seed=seeds(), d=st.integers(4, 12), k=st.integers(1, 3))
def test_eckart_young_error(evidence, seed, d, k):
    # The remainder's singular values are the discarded ones.
    a = evidence.rng(seed).normal(size=(d, d))
    u, s, vt = svd(a)
    evidence.close(norm(a - (u[:, :k] * s[:k]) @ vt[:k], 2), s[k], within=1e-10)


@claim(
    "first.false.exp-of-sum-small",
    statement="For symmetric A, B scaled by at most 0.01, exp(A + B) is exp A exp B to 1e-6.",
)
@given(seed=seeds(), d=DIMS, scale=magnitudes(1e-8, 1e-2))
def test_exp_of_sum_small(evidence, seed, d, scale):
    # The commutator term has order scale^2, up to about 1e-4.
    rng = evidence.rng(seed)
    a, b = scale * symmetric(rng, d), scale * symmetric(rng, d)
    evidence.close(apply(np.exp, a + b), apply(np.exp, a) @ apply(np.exp, b), within=1e-6)


@claim(
    "first.true.kantorovich",
    statement="For unit x, (x'Ax)(x' inv(A) x) is at most (kappa + 1)^2 / (4 kappa).",
)
@given(seed=seeds(), d=DIMS)
def test_kantorovich(evidence, seed, d):
    # Kantorovich's inequality.
    rng = evidence.rng(seed)
    a, x = definite(rng, d), rng.normal(size=d)
    x, kappa = x / norm(x), np.linalg.cond(a)
    evidence.at_most((x @ a @ x) * (x @ inv(a) @ x), (kappa + 1) ** 2 / (4 * kappa))


@claim(
    "first.false.commutator-constant-one",
    statement="The Frobenius norm of AB - BA is at most the product of the Frobenius norms.",
)
@given(seed=seeds(), d=DIMS)
def test_commutator_constant_one(evidence, seed, d):
    # The sharp constant is sqrt(2).
    a, b = evidence.rng(seed).normal(size=(2, d, d))
    evidence.at_most(norm(a @ b - b @ a), norm(a) * norm(b))


@claim(
    "first.true.hat-matrix-contraction",
    statement="The least-squares hat matrix is at most the identity.",
)
@given(seed=seeds(), d=DIMS, extra=st.integers(0, 20))
def test_hat_matrix_contraction(evidence, seed, d, extra):
    # It is an orthogonal projection.
    x = evidence.rng(seed).normal(size=(d + extra, d))
    evidence.matrix_at_most(x @ inv(x.T @ x) @ x.T, 1)


@claim(
    "first.false.cube-operator-convex",
    statement="The cube is midpoint convex in the order of positive definite matrices.",
)
@given(seed=seeds(), d=DIMS)
def test_cube_operator_convex(evidence, seed, d):
    # Positive powers are operator convex only for exponents in [1, 2].
    rng = evidence.rng(seed)
    a, b = definite(rng, d), definite(rng, d)
    m = (a + b) / 2
    evidence.matrix_at_most(m @ m @ m, (a @ a @ a + b @ b @ b) / 2)


@claim(
    "first.true.cauchy-interlacing",
    statement="Deleting a row and column of a symmetric matrix interlaces the eigenvalues.",
)
@given(seed=seeds(), d=st.integers(2, 30))
def test_cauchy_interlacing(evidence, seed, d):
    # Courant-Fischer.
    a = symmetric(evidence.rng(seed), d)
    whole, part = eigvalsh(a), eigvalsh(a[1:, 1:])
    evidence.at_most(whole[:-1], part)
    evidence.at_most(part, whole[1:])


@claim(
    "first.false.matrix-absolute-triangle",
    statement="For symmetric A and B, |A + B| is at most |A| + |B| in the semidefinite order.",
)
@given(seed=seeds(), d=DIMS)
def test_matrix_absolute_triangle(evidence, seed, d):
    # It holds only up to unitary conjugation of the two terms.
    rng = evidence.rng(seed)
    a, b = symmetric(rng, d), symmetric(rng, d)
    evidence.matrix_at_most(apply(np.abs, a + b), apply(np.abs, a) + apply(np.abs, b))


@claim(
    "first.true.softmax-hessian-half",
    statement="The Hessian of log-sum-exp lies between 0 and half the identity.",
)
@given(seed=seeds(), d=DIMS, scale=magnitudes(1e-3, 50))
def test_softmax_hessian_half(evidence, seed, d, scale):
    # It is a covariance, with absolute row sums 2 p (1 - p) <= 1/2.
    p = np.exp(scale * evidence.rng(seed).normal(size=d))
    p /= p.sum()
    hessian = np.diag(p) - np.outer(p, p)
    evidence.matrix_at_most(0, hessian)
    evidence.matrix_at_most(hessian, 0.5)


@claim(
    "first.false.softmax-hessian-quarter",
    statement="With three or more classes, the log-sum-exp Hessian is at most I/4.",
)
@given(seed=seeds(), d=st.integers(3, 10), scale=magnitudes(1e-3, 50))
def test_softmax_hessian_quarter(evidence, seed, d, scale):
    # The uniform distribution on three classes gives eigenvalue 1/3.
    p = np.exp(scale * evidence.rng(seed).normal(size=d))
    p /= p.sum()
    evidence.matrix_at_most(np.diag(p) - np.outer(p, p), 0.25)


@claim(
    "first.true.pinsker-vectors",
    statement="KL divergence is at least half the squared l1 distance.",
)
@given(seed=seeds(), d=DIMS, mix=magnitudes(1e-8, 1))
def test_pinsker_vectors(evidence, seed, d, mix):
    # Pinsker's inequality, in nats.
    p, r = evidence.rng(seed).dirichlet(np.ones(d), size=2)
    q = (1 - mix) * p + mix * r
    evidence.at_least(np.sum(p * np.log(p / q)), 0.5 * norm(p - q, 1) ** 2)


@claim(
    "first.false.sparse-approximation-constant",
    statement="Dropping the s largest entries leaves l2 norm at most |x|_1 / (3 sqrt(s)).",
)
@given(seed=seeds(), d=st.integers(5, 40), s=st.integers(1, 4))
def test_sparse_approximation_constant(evidence, seed, d, s):
    # The sharp constant is 1/2, met by 2s entries of equal size.
    x = np.sort(np.abs(evidence.rng(seed).normal(size=d)))
    evidence.at_most(norm(x[:-s]), x.sum() / (3 * np.sqrt(s)))


@claim(
    "first.true.powers-stormer",
    statement="The squared Frobenius gap of square roots is at most the nuclear norm of A - B.",
)
@given(seed=seeds(), d=DIMS, rank=st.integers(1, 8))
def test_powers_stormer(evidence, seed, d, rank):
    # Powers-Stormer, for semidefinite A and B.
    def root(m):
        return apply(lambda w: np.sqrt(np.maximum(w, 0)), m)

    rng = evidence.rng(seed)
    a, b = gram(rng, d, rank), gram(rng, d, rank)
    evidence.at_most(norm(root(a) - root(b)) ** 2, norm(a - b, "nuc"))


@claim(
    "first.false.psd-projection-spectral",
    statement="Projection onto the semidefinite cone is nonexpansive in the spectral norm.",
)
@given(seed=seeds(), d=DIMS, eps=magnitudes(1e-3, 1))
def test_psd_projection_spectral(evidence, seed, d, eps):
    # It holds in the Frobenius norm; the positive part is not operator Lipschitz.
    def project(m):
        return apply(lambda w: np.maximum(w, 0), m)

    rng = evidence.rng(seed)
    a, e = symmetric(rng, d), eps * symmetric(rng, d)
    evidence.at_most(norm(project(a + e) - project(a), 2), norm(e, 2))


@claim(
    "first.true.hilbert-matrix-spectrum",
    statement="Every Hilbert matrix lies between 0 and pi times the identity.",
)
@given(d=st.integers(1, 100))
def test_hilbert_matrix_spectrum(evidence, d):
    # It is a Gram matrix, and Hilbert's inequality bounds it above.
    h = 1 / (np.add.outer(np.arange(d), np.arange(d)) + 1)
    evidence.matrix_at_most(0, h)
    evidence.matrix_at_most(h, np.pi)


@claim(
    "first.false.triangular-truncation",
    statement="Keeping the upper triangle of a matrix never raises its spectral norm.",
)
@given(seed=seeds(), d=DIMS)
def test_triangular_truncation(evidence, seed, d):
    # Already in size 2 the norm can grow by 2 / sqrt(3).
    a = evidence.rng(seed).normal(size=(d, d))
    evidence.at_most(norm(np.triu(a), 2), norm(a, 2))


@claim(
    "first.true.path-laplacian-gap",
    basis="asymptotic",
    statement="The spectral gap of the path Laplacian on n vertices is Theta(1/n^2).",
)
def test_path_laplacian_gap(evidence):
    # The gap is 2 - 2 cos(pi / n).
    def measure(n):
        edges = np.diff(np.eye(n), axis=0)
        return eigvalsh(edges.T @ edges)[1], n**-2.0

    evidence.ladder(measure, fit_constant=True, two_sided=True, sizes=[8, 16, 32, 64, 128, 256])


@claim(
    "first.false.prefix-sum-nuclear-norm",
    basis="asymptotic",
    statement="The lower triangular all-ones matrix of size n has nuclear norm O(n).",
)
def test_prefix_sum_nuclear_norm(evidence):
    # The nuclear norm is asymptotic to n log(n) / pi.
    evidence.ladder(
        lambda n: (norm(np.tril(np.ones((n, n))), "nuc"), n),
        fit_constant=True,
        sizes=[8, 16, 32, 64, 128, 256, 512],
    )
