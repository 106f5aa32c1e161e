"""Matrix and vector inequalities. Model-labelled; each comment gives the reason."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.linalg import eigh, eigvalsh, inv, norm, slogdet
from scipy.linalg import expm, lu
from scipy.special import softmax

from theory import claim
from theory.strategies import magnitudes, reals, seeds, sizes


def symmetric(rng, d):
    g = rng.standard_normal((d, d))
    return (g + g.T) / 2


def definite(rng, d):
    g = rng.standard_normal((d, d))
    return g @ g.T + 0.01 * np.eye(d)


def apply(f, a):
    w, v = eigh(a)
    return (v * f(w)) @ v.T


def singular(a):
    return np.linalg.svd(a, compute_uv=False)


def kl(p, q):
    return np.sum(p * np.log(p / q))


@claim("second.true.golden-thompson", statement="tr exp(A + B) <= tr(exp(A) exp(B)).")
@given(seed=seeds(), d=sizes(1, 8), scale=magnitudes(1e-2, 3.0))
def test_golden_thompson(evidence, seed, d, scale):
    # Golden-Thompson, for symmetric matrices.
    rng = evidence.rng(seed)
    a, b = scale * symmetric(rng, d), scale * symmetric(rng, d)
    evidence.at_most(np.trace(expm(a + b)), np.trace(expm(a) @ expm(b)))


@claim(
    "second.false.golden-thompson-three",
    statement="tr exp(A + B + C) <= |tr(exp(A) exp(B) exp(C))| for symmetric matrices.",
)
@given(seed=seeds(), d=sizes(2, 5))
def test_golden_thompson_three(evidence, seed, d):
    # The trace of three positive matrices can vanish.
    rng = evidence.rng(seed)
    a, b, c = (symmetric(rng, d) for _ in range(3))
    evidence.at_most(np.trace(expm(a + b + c)), abs(np.trace(expm(a) @ expm(b) @ expm(c))))


@claim("second.true.loewner-heinz", statement="0 < A <= B gives A^p <= B^p for p in [0, 1].")
@given(seed=seeds(), d=sizes(1, 8), p=reals(0.0, 1.0))
def test_loewner_heinz(evidence, seed, d, p):
    # These powers are operator monotone.
    rng = evidence.rng(seed)
    a, u = definite(rng, d), rng.standard_normal(d)
    evidence.matrix_at_most(apply(lambda w: w**p, a), apply(lambda w: w**p, a + np.outer(u, u)))


@claim(
    "second.false.cube-operator-convex",
    statement="((A + B)/2)^3 <= (A^3 + B^3)/2 for positive definite A and B.",
)
@given(seed=seeds(), d=sizes(2, 6))
def test_cube_operator_convex(evidence, seed, d):
    # Positive powers are operator convex only between 1 and 2.
    rng = evidence.rng(seed)
    a, b = definite(rng, d), definite(rng, d)
    m = (a + b) / 2
    evidence.matrix_at_most(m @ m @ m, (a @ a @ a + b @ b @ b) / 2)


@claim(
    "second.true.hoffman-wielandt",
    statement="Sorted eigenvalues of symmetric matrices move at most the Frobenius distance.",
)
@given(seed=seeds(), d=sizes(1, 20), eps=magnitudes(1e-8, 10.0))
def test_hoffman_wielandt(evidence, seed, d, eps):
    # Hoffman-Wielandt; equality for d = 1.
    rng = evidence.rng(seed)
    a, e = symmetric(rng, d), eps * symmetric(rng, d)
    evidence.at_most(norm(eigvalsh(a + e) - eigvalsh(a)), norm(e))


@claim(
    "second.false.spectral-radius-lipschitz",
    statement="The spectral radius of any square matrix is 1-Lipschitz in the spectral norm.",
)
@given(seed=seeds(), d=sizes(2, 8), eps=magnitudes(1e-4, 1.0))
def test_spectral_radius_lipschitz(evidence, seed, d, eps):
    # Non-normal matrices have ill-conditioned eigenvalues.
    rng = evidence.rng(seed)
    a, e = rng.standard_normal((d, d)), eps * rng.standard_normal((d, d))
    before, after = (np.abs(np.linalg.eigvals(m)).max() for m in (a, a + e))
    evidence.at_most(abs(after - before), norm(e, 2))


@claim(
    "second.true.davis-kahan-top",
    statement="The top eigenvector turns by a sine of at most 2 ||E||/gap.",
)
@given(seed=seeds(), d=sizes(2, 15), eps=magnitudes(1e-5, 3.0))
def test_davis_kahan_top(evidence, seed, d, eps):
    # The form of Davis-Kahan that uses only the gap of A.
    rng = evidence.rng(seed)
    a, e = symmetric(rng, d), eps * symmetric(rng, d)
    w, v = eigh(a)
    u, top = eigh(a + e)[1][:, -1], v[:, -1]
    evidence.at_most(norm(u - (u @ top) * top), 2 * norm(e, 2) / (w[-1] - w[-2]))


@claim(
    "second.false.absolute-value-lipschitz",
    statement="The matrix absolute value is 1-Lipschitz in the spectral norm.",
)
@given(seed=seeds(), d=sizes(2, 8), eps=magnitudes(1e-3, 1.0))
def test_absolute_value_lipschitz(evidence, seed, d, eps):
    # It holds in the Frobenius norm; the spectral constant grows like log d.
    rng = evidence.rng(seed)
    a, e = symmetric(rng, d), eps * symmetric(rng, d)
    evidence.at_most(norm(apply(np.abs, a + e) - apply(np.abs, a), 2), norm(e, 2))


@claim(
    "second.true.powers-stormer",
    statement="||sqrt(A) - sqrt(B)||_F^2 is at most the nuclear norm of A - B.",
)
@given(seed=seeds(), d=sizes(1, 10), scale=magnitudes(1e-6, 1e2))
def test_powers_stormer(evidence, seed, d, scale):
    # Powers-Stormer, for positive matrices.
    rng = evidence.rng(seed)
    a, b = definite(rng, d), scale * definite(rng, d)
    evidence.at_most(norm(apply(np.sqrt, a) - apply(np.sqrt, b)) ** 2, norm(a - b, "nuc"))


@claim(
    "second.false.anticommutator-positive",
    statement="AB + BA is positive semidefinite for positive definite A and B.",
)
@given(seed=seeds(), d=sizes(1, 6), shift=magnitudes(0.1, 100.0))
def test_anticommutator_positive(evidence, seed, d, shift):
    # It fails for ill-conditioned matrices that do not commute.
    rng = evidence.rng(seed)
    a, b = (definite(rng, d) + shift * np.eye(d) for _ in range(2))
    evidence.matrix_at_most(0, a @ b + b @ a)


@claim(
    "second.true.fiedler-hadamard",
    statement="The entrywise product of a positive definite A and its inverse is at least I.",
)
@given(seed=seeds(), d=sizes(1, 10))
def test_fiedler_hadamard(evidence, seed, d):
    # Fiedler's inequality; the all-ones vector always gives equality.
    a = definite(evidence.rng(seed), d)
    evidence.matrix_at_most(1, a * inv(a))


@claim(
    "second.false.entrywise-absolute-positive",
    statement="Entrywise absolute values of a Gram matrix form a positive semidefinite matrix.",
)
@given(seed=seeds(), d=sizes(2, 8), rank=st.integers(1, 6))
def test_entrywise_absolute_positive(evidence, seed, d, rank):
    # It holds up to d = 3 and fails from d = 4.
    x = evidence.rng(seed).standard_normal((d, rank))
    evidence.matrix_at_most(0, np.abs(x @ x.T))


@claim(
    "second.true.kantorovich",
    statement="For unit x, (x'Ax)(x'A^(-1)x) is at most (k + 1)^2/(4k), k the condition number.",
)
@given(seed=seeds(), d=sizes(1, 10))
def test_kantorovich(evidence, seed, d):
    # Kantorovich's inequality.
    rng = evidence.rng(seed)
    a, x = definite(rng, d), rng.standard_normal(d)
    x /= norm(x)
    k = np.linalg.cond(a)
    evidence.at_most((x @ a @ x) * (x @ np.linalg.solve(a, x)), (k + 1) ** 2 / (4 * k))


@claim(
    "second.false.jacobi-scaling-helps",
    statement="Scaling a positive definite matrix to unit diagonal never worsens conditioning.",
)
@given(seed=seeds(), d=sizes(2, 8))
def test_jacobi_scaling_helps(evidence, seed, d):
    # It is optimal for d = 2, but only within a factor d in general.
    a = definite(evidence.rng(seed), d)
    s = np.sqrt(np.diag(a))
    evidence.at_most(np.linalg.cond(a / np.outer(s, s)), np.linalg.cond(a))


@claim(
    "second.true.minkowski-determinant",
    statement="det(A)^(1/d) is superadditive on positive definite matrices.",
)
@given(seed=seeds(), d=sizes(1, 25), scale=magnitudes(1e-4, 1e4))
def test_minkowski_determinant(evidence, seed, d, scale):
    # Minkowski's determinant inequality.
    rng = evidence.rng(seed)
    a, b = definite(rng, d), scale * definite(rng, d)
    ra, rb, both = (math.exp(slogdet(m)[1] / d) for m in (a, b, a + b))
    evidence.at_least(both, ra + rb)


@claim(
    "second.false.logdet-second-order",
    statement="log det(I + E) >= tr E - ||E||_F^2/2 for symmetric E of norm at most 1/2.",
)
@given(seed=seeds(), d=sizes(1, 10), radius=magnitudes(1e-3, 0.5))
def test_logdet_second_order(evidence, seed, d, radius):
    # The cubic term is negative when E is; the right constant is 1, not 1/2.
    e = symmetric(evidence.rng(seed), d)
    e *= radius / norm(e, 2)
    evidence.at_least(slogdet(np.eye(d) + e)[1], np.trace(e) - norm(e) ** 2 / 2)


@claim(
    "second.true.boettcher-wenzel", statement="||AB - BA||_F is at most sqrt(2) ||A||_F ||B||_F."
)
@given(seed=seeds(), d=sizes(2, 8))
def test_boettcher_wenzel(evidence, seed, d):
    # The Boettcher-Wenzel inequality.
    a, b = evidence.rng(seed).standard_normal((2, d, d))
    evidence.at_most(norm(a @ b - b @ a), math.sqrt(2) * norm(a) * norm(b))


@claim(
    "second.false.triangular-truncation",
    statement="Zeroing the entries below the diagonal never raises the spectral norm.",
)
@given(seed=seeds(), d=sizes(2, 20))
def test_triangular_truncation(evidence, seed, d):
    # A 2 by 2 rotation already gains a factor up to 2/sqrt(3).
    a = evidence.rng(seed).standard_normal((d, d))
    evidence.at_most(norm(np.triu(a), 2), norm(a, 2))


@claim(
    "second.true.singular-value-am-gm",
    statement="Each singular value of 2AB' is at most the matching one of A'A + B'B.",
)
@given(seed=seeds(), d=sizes(1, 12), eps=magnitudes(1e-4, 10.0))
def test_singular_value_am_gm(evidence, seed, d, eps):
    # Bhatia and Kittaneh's inequality.
    a, e = evidence.rng(seed).standard_normal((2, d, d))
    b = a + eps * e
    evidence.at_most(2 * singular(a @ b.T), singular(a.T @ a + b.T @ b))


@claim(
    "second.false.singular-values-subadditive",
    statement="Each singular value of A + B is at most the sum of the matching ones.",
)
@given(seed=seeds(), d=sizes(1, 8))
def test_singular_values_subadditive(evidence, seed, d):
    # Only partial sums obey this; try diag(1, 0) and diag(0, 1).
    a, b = evidence.rng(seed).standard_normal((2, d, d))
    evidence.at_most(singular(a + b), singular(a) + singular(b))


@claim(
    "second.true.logarithmic-norm",
    statement="||exp(tA)|| is at most exp(t m), m the top eigenvalue of the symmetric part.",
)
@given(seed=seeds(), d=sizes(1, 8), t=magnitudes(1e-4, 10.0))
def test_logarithmic_norm(evidence, seed, d, t):
    # Differentiate the squared norm along the flow.
    a = evidence.rng(seed).standard_normal((d, d))
    evidence.at_most(norm(expm(t * a), 2), math.exp(t * eigvalsh((a + a.T) / 2)[-1]))


@claim(
    "second.false.pivot-growth-linear",
    statement="Partial pivoting has growth at most d when the diagonal and last column are 1, "
    "the lower triangle is -c and the rest is 0, for c in [0, 1].",
)
@given(d=sizes(2, 30), c=reals(0.0, 1.0))
def test_pivot_growth_linear(evidence, d, c):
    # Wilkinson's example: the growth is (1 + c)^(d - 1).
    a = np.eye(d) - c * np.tril(np.ones((d, d)), -1)
    a[:, -1] = 1
    evidence.at_most(np.abs(lu(a)[2]).max() / np.abs(a).max(), d)


@claim("second.true.hilbert-norm", statement="Every Hilbert matrix lies between 0 and pi I.")
@given(d=sizes(1, 150))
def test_hilbert_norm(evidence, d):
    # It is a Gram matrix, and Hilbert's inequality bounds its norm.
    i = np.arange(d)
    h = 1 / (i[:, None] + i + 1)
    evidence.matrix_at_most(0, h)
    evidence.matrix_at_most(h, math.pi)


@claim(
    "second.false.hardy-small-constant",
    statement="The d by d running-mean matrix has squared spectral norm at most 2.8.",
)
@given(d=sizes(1, 400))
def test_hardy_small_constant(evidence, d):
    # Hardy's constant is 4, approached slowly; d = 400 gives 2.92.
    c = np.tril(np.ones((d, d))) / np.arange(1, d + 1)[:, None]
    evidence.at_most(norm(c, 2) ** 2, 2.8)


@claim(
    "second.true.boehning-bound",
    statement="The softmax Hessian is at most half the centring matrix.",
)
@given(seed=seeds(), d=sizes(2, 20), scale=magnitudes(1e-2, 30.0))
def test_boehning_bound(evidence, seed, d, scale):
    # A variance is at most range^2/4, and range^2 <= 2 ||x - mean||^2.
    p = softmax(scale * evidence.rng(seed).standard_normal(d))
    evidence.matrix_at_most(np.diag(p) - np.outer(p, p), (np.eye(d) - 1 / d) / 2)


@claim(
    "second.false.softmax-quarter-lipschitz",
    statement="Softmax is 1/4-Lipschitz in the Euclidean norm.",
)
@given(seed=seeds(), d=sizes(2, 50), scale=magnitudes(1e-2, 10.0))
def test_softmax_quarter_lipschitz(evidence, seed, d, scale):
    # The constant is 1/2, attained with two equal classes.
    x, y = scale * evidence.rng(seed).standard_normal((2, d))
    evidence.at_most(norm(softmax(x) - softmax(y)), norm(x - y) / 4)


@claim(
    "second.true.stechkin-sharp",
    statement="The best s-term error in l2 is at most ||x||_1/(2 sqrt(s)).",
)
@given(xs=st.lists(reals(-10.0, 10.0), min_size=1, max_size=30), s=sizes(1, 15))
def test_stechkin_sharp(evidence, xs, s):
    # The squared tail is at most (head/s) times tail, in l1; then AM-GM.
    x = np.sort(np.abs(xs))[::-1]
    evidence.at_most(norm(x[s:]), x.sum() / (2 * math.sqrt(s)))


@claim(
    "second.false.rank-truncation-nonexpansive",
    statement="Truncating the SVD to rank r is non-expansive in the Frobenius norm.",
)
@given(seed=seeds(), d=sizes(2, 8), r=st.integers(1, 3), eps=magnitudes(1e-3, 1.0))
def test_rank_truncation_nonexpansive(evidence, seed, d, r, eps):
    # The set is not convex; a small singular gap amplifies perturbations.
    def truncate(m):
        u, s, vt = np.linalg.svd(m)
        return (u[:, :r] * s[:r]) @ vt[:r]

    a, e = evidence.rng(seed).standard_normal((2, d, d))
    evidence.at_most(norm(truncate(a + eps * e) - truncate(a)), eps * norm(e))


@claim(
    "second.true.singular-soft-threshold-firm",
    statement="Singular value soft-thresholding is firmly non-expansive.",
)
@given(seed=seeds(), d=sizes(1, 10), tau=magnitudes(1e-3, 5.0))
def test_singular_soft_threshold_firm(evidence, seed, d, tau):
    # It is the proximal map of the nuclear norm.
    def shrink(m):
        u, s, vt = np.linalg.svd(m)
        return (u * np.maximum(s - tau, 0)) @ vt

    a, b = evidence.rng(seed).standard_normal((2, d, d))
    gap = shrink(a) - shrink(b)
    evidence.at_most(np.sum(gap**2), np.sum(gap * (a - b)))


@claim(
    "second.false.root-kl-triangle",
    statement="The square root of the KL divergence satisfies the triangle inequality.",
)
@given(seed=seeds(), d=sizes(2, 20))
def test_root_kl_triangle(evidence, seed, d):
    # KL(p, r) blows up as r nears the boundary, faster than KL(q, r) does.
    p, q, r = evidence.rng(seed).dirichlet(np.ones(d), size=3)
    evidence.at_most(math.sqrt(kl(p, r)), math.sqrt(kl(p, q)) + math.sqrt(kl(q, r)))


@claim(
    "second.true.welch-bound",
    statement="n > d unit vectors have squared coherence at least (n - d)/(d (n - 1)).",
)
@given(seed=seeds(), d=sizes(1, 10), extra=sizes(1, 30))
def test_welch_bound(evidence, seed, d, extra):
    # Cauchy-Schwarz on the eigenvalues of the Gram matrix.
    n = d + extra
    x = evidence.rng(seed).standard_normal((n, d))
    x /= norm(x, axis=1, keepdims=True)
    evidence.at_least(np.max((x @ x.T - np.eye(n)) ** 2), (n - d) / (d * (n - 1)))


@claim(
    "second.false.lp-strong-convexity",
    statement="For p in [1.1, 2], half the squared p-norm is 1-strongly convex in that norm.",
)
@given(seed=seeds(), d=sizes(1, 10), p=reals(1.1, 2.0))
def test_lp_strong_convexity(evidence, seed, d, p):
    # The modulus is p - 1.
    x, y = evidence.rng(seed).standard_normal((2, d))
    evidence.at_most(
        norm((x + y) / 2, p) ** 2 + norm((x - y) / 2, p) ** 2,
        (norm(x, p) ** 2 + norm(y, p) ** 2) / 2,
    )


@claim(
    "second.true.nystrom-underestimates",
    statement="The Nystrom approximation lies below the matrix it approximates.",
)
@given(seed=seeds(), d=sizes(2, 15), k=sizes(1, 15))
def test_nystrom_underestimates(evidence, seed, d, k):
    # The difference is a Schur complement.
    rng = evidence.rng(seed)
    a, s = definite(rng, d), rng.standard_normal((d, min(k, d)))
    y = a @ s
    evidence.matrix_at_most(y @ np.linalg.solve(s.T @ y, y.T), a)


@claim(
    "second.false.pseudoinverse-antitone",
    statement="0 <= A <= B gives pinv(B) <= pinv(A) for Gram matrices of nested samples.",
)
@given(seed=seeds(), d=sizes(1, 8), n=sizes(1, 40))
def test_pseudoinverse_antitone(evidence, seed, d, n):
    # It fails whenever the new row raises the rank, that is for n < d.
    x = evidence.rng(seed).standard_normal((n + 1, d))
    small, large = np.linalg.pinv(x[:n]), np.linalg.pinv(x)
    evidence.matrix_at_most(large @ large.T, small @ small.T)


@claim(
    "second.true.foster-resistances",
    statement="Weighted effective resistances of a connected graph sum to d - 1.",
)
@given(seed=seeds(), d=sizes(2, 25))
def test_foster_resistances(evidence, seed, d):
    # The sum is the trace of L pinv(L).
    w = np.triu(evidence.rng(seed).uniform(0.1, 1.0, (d, d)), 1)
    w = w + w.T
    g = inv(np.diag(w.sum(axis=1)) - w + 1 / d)
    resistance = np.diag(g)[:, None] + np.diag(g) - 2 * g
    evidence.close(np.sum(w * resistance) / 2, d - 1, within=1e-8)


@claim(
    "second.false.laplacian-max-degree",
    statement="A graph Laplacian is at most (maximum degree + 2) times the identity.",
)
@given(seed=seeds(), d=sizes(2, 30), density=reals(0.05, 0.95))
def test_laplacian_max_degree(evidence, seed, d, density):
    # The bound is twice the maximum degree; K_(3,3) has 6 > 5.
    w = np.triu(evidence.rng(seed).random((d, d)) < density, 1).astype(float)
    w = w + w.T
    degree = w.sum(axis=1)
    evidence.matrix_at_most(np.diag(degree) - w, degree.max() + 2)


@claim(
    "second.true.fan-hoffman-polar",
    statement="The polar factor is at least as near to A as the Q of its QR factorisation.",
)
@given(seed=seeds(), d=sizes(1, 12))
def test_fan_hoffman_polar(evidence, seed, d):
    # It is the nearest orthogonal matrix in every unitarily invariant norm.
    a = evidence.rng(seed).standard_normal((d, d))
    u, _, vt = np.linalg.svd(a)
    evidence.at_most(norm(a - u @ vt, 2), norm(a - np.linalg.qr(a)[0], 2))


@claim(
    "second.false.nuclear-norm-block-split",
    statement="The nuclear norms of the four blocks of A sum to at least sqrt(2) ||A||_*.",
)
@given(seed=seeds(), d=sizes(1, 6))
def test_nuclear_norm_block_split(evidence, seed, d):
    # The triangle inequality gives the constant 1, attained by block-diagonal matrices.
    a = evidence.rng(seed).standard_normal((2 * d, 2 * d))
    blocks = (a[:d, :d], a[:d, d:], a[d:, :d], a[d:, d:])
    evidence.at_least(sum(norm(b, "nuc") for b in blocks), math.sqrt(2) * norm(a, "nuc"))
