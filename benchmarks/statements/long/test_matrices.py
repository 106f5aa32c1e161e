"""Claims about matrices; the statements are model-written and model-labelled."""

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.linalg import lu, qr

from theory import claim

TOL = 1e-9  # room for rounding and underflow
signed = st.floats(-1, 1)


def matrix(*shape, bound=1):
    return arrays(float, shape, elements=st.floats(-bound, bound))


def squares(low, high):
    return st.integers(low, high).flatmap(lambda n: matrix(n, n))


@st.composite
def square_pairs(draw, low, high):
    n = draw(st.integers(low, high))
    return draw(matrix(n, n)), draw(matrix(n, n))


def sym(x):
    return (x + x.T) / 2


def gram(x, ridge=0.0):
    return x @ x.T + ridge * np.eye(len(x))


def spectral(f, a):
    """Apply f to the eigenvalues of the symmetric matrix a."""
    values, vectors = np.linalg.eigh(a)
    return (vectors * f(values)) @ vectors.T


def op(a):
    return np.linalg.norm(a, 2)


def radius(a):
    return np.abs(np.linalg.eigvals(a)).max()


def numerical_radius(a):
    """An upper bound on the numerical radius of a real matrix, within 0.13% of it."""
    turned = np.exp(1j * np.linspace(0, np.pi / 2, 17))[:, None, None] * a
    parts = (turned + turned.conj().transpose(0, 2, 1)) / 2
    return np.abs(np.linalg.eigvalsh(parts)).max() / np.cos(np.pi / 64)


def potentials(rows, ridge):
    """Each row's squared norm in the inverse design so far, and the log-determinant gain."""
    x = np.array(rows)
    outer = x[:, :, None] * x[:, None, :]
    start = ridge * np.eye(x.shape[1])
    designs = np.cumsum(np.concatenate([start[None], outer]), axis=0)
    widths = np.sum(x * np.linalg.solve(designs[:-1], x[:, :, None])[:, :, 0], axis=1)
    return widths, np.linalg.slogdet(designs[-1] / ridge)[1]


@claim(
    "long.false.power-monotone",
    statement="If A >= B > 0 then A^p >= B^p for p in [1, 1.5], up to 0.1% of |A|^p.",
)
@given(x=matrix(3, 3), y=matrix(3, 3), p=st.floats(1, 1.5))
def test_power_monotone(evidence, x, y, p):
    b = gram(x, 0.01)
    a = b + gram(y)
    gap = spectral(lambda t: t**p, b) - spectral(lambda t: t**p, a)
    evidence.at_most(np.linalg.eigvalsh(gap)[-1], 0.001 * op(a) ** p, "top of B^p - A^p")


@claim(
    "long.false.golden-thompson-three",
    statement="tr exp(A + B + C) <= |tr(exp(A) exp(B) exp(C))| for symmetric A, B, C.",
)
@given(x=matrix(3, 3), y=matrix(3, 3), z=matrix(3, 3))
def test_golden_thompson_three(evidence, x, y, z):
    a, b, c = sym(x), sym(y), sym(z)
    product = spectral(np.exp, a) @ spectral(np.exp, b) @ spectral(np.exp, c)
    observed = np.exp(np.linalg.eigvalsh(a + b + c)).sum()
    evidence.at_most(observed, abs(np.trace(product)) + TOL, "trace of the exponential")


@claim(
    "long.false.absolute-value-lipschitz",
    statement="The absolute value of symmetric matrices is 1.2-Lipschitz in operator norm.",
)
@given(pair=square_pairs(2, 6))
def test_absolute_value_lipschitz(evidence, pair):
    a, b = map(sym, pair)
    distance = op(spectral(np.abs, a) - spectral(np.abs, b))
    evidence.at_most(distance, 1.2 * op(a - b) + TOL, "distance of the absolute values")


@claim(
    "long.false.triangular-truncation",
    statement="Zeroing the entries above the diagonal grows the operator norm by <= 1.4.",
)
@given(a=squares(2, 16))
def test_triangular_truncation(evidence, a):
    evidence.at_most(op(np.tril(a)), 1.4 * op(a) + TOL, "norm of the lower triangle")


@claim(
    "long.false.partial-pivoting-growth",
    statement="LU with partial pivoting grows the entries of an n x n matrix by at most 2 n.",
)
@given(a=squares(2, 10))
def test_partial_pivoting_growth(evidence, a):
    a = np.round(a, 6)
    upper = lu(a)[2]
    evidence.at_most(np.abs(upper).max(), 2 * len(a) * np.abs(a).max() + TOL, "largest entry")


@claim(
    "long.false.pivoted-qr-reveals-rank",
    statement="The last pivot of column-pivoted QR is at most n smallest singular values.",
)
@given(a=squares(2, 10))
def test_pivoted_qr_reveals_rank(evidence, a):
    r = qr(a, mode="r", pivoting=True)[0]
    smallest = np.linalg.svd(a, compute_uv=False)[-1]
    evidence.at_most(abs(r[-1, -1]), len(a) * smallest + TOL, "last pivot")


@claim(
    "long.false.elliptical-potential-additive",
    statement="sum min(1, |x_t|^2 in inverse V_{t-1}) <= ln(det V_T / det V_0) + d.",
)
@given(
    rows=st.lists(st.tuples(signed, signed, signed), min_size=1, max_size=100),
    ridge=st.floats(1e-3, 1),
)
def test_elliptical_potential_additive(evidence, rows, ridge):
    widths, gain = potentials(rows, ridge)
    evidence.at_most(np.minimum(1, widths).sum(), gain + 3, "clipped potential")


@claim(
    "long.false.three-block-admm",
    statement="Three-block ADMM for A x = 0, A invertible, has spectral radius at most 1.",
)
@given(a=matrix(3, 3, bound=2))
def test_three_block_admm(evidence, a):
    assume(np.linalg.svd(a, compute_uv=False)[-1] > 0.05)
    g, eye, zero = a.T @ a, np.eye(3), np.zeros((3, 3))
    new = np.block([[np.tril(g), zero], [a, eye]])
    old = np.block([[-np.triu(g, 1), a.T], [zero, eye]])
    evidence.at_most(radius(np.linalg.solve(new, old)), 1 + TOL, "spectral radius")


@claim(
    "long.false.cube-numerical-radius",
    statement="|A^3| is at most 1.8 times the cube of the numerical radius of A.",
)
@given(a=squares(2, 5))
def test_cube_numerical_radius(evidence, a):
    evidence.at_most(op(a @ a @ a), 1.8 * numerical_radius(a) ** 3 + TOL, "norm of the cube")


@claim(
    "long.false.triple-product-trace",
    statement="tr(ABC) >= -0.1 tr A tr B tr C for positive semidefinite A, B, C.",
)
@given(factors=matrix(3, 4, 4))
def test_triple_product_trace(evidence, factors):
    a, b, c = map(gram, factors)
    needed = -0.1 * np.trace(a) * np.trace(b) * np.trace(c)
    evidence.at_least(np.trace(a @ b @ c), needed - TOL, "trace of the product")


@claim(
    "long.false.entrywise-absolute-value",
    statement="Entrywise |.| of a Gram matrix keeps its eigenvalues above -3% of its trace.",
)
@given(x=arrays(float, st.tuples(st.integers(2, 8), st.integers(2, 6)), elements=signed))
def test_entrywise_absolute_value(evidence, x):
    a = gram(x)
    lowest = np.linalg.eigvalsh(np.abs(a))[0]
    evidence.at_least(lowest, -0.03 * np.trace(a) - TOL, "lowest eigenvalue")


@claim(
    "long.false.ternary-determinant",
    statement="A 9 x 9 matrix with entries in {-1, 0, 1} has |det| at most 12000.",
)
@given(a=arrays(np.int64, (9, 9), elements=st.integers(-1, 1)))
def test_ternary_determinant(evidence, a):
    evidence.at_most(abs(round(np.linalg.det(a))), 12000, "determinant")


@claim(
    "long.false.commutator-mixed-norm",
    statement="|AB - BA|_F <= 1.9 |A|_2 |B|_F, with the operator norm on A.",
)
@given(pair=square_pairs(4, 8))
def test_commutator_mixed_norm(evidence, pair):
    a, b = pair
    bound = 1.9 * op(a) * np.linalg.norm(b)
    evidence.at_most(np.linalg.norm(a @ b - b @ a), bound + TOL, "commutator")


@claim(
    "long.false.a-optimal-diminishing-returns",
    statement="A new row lowers tr inverse(I + X'X) by at most twice what it did with less X.",
)
@given(old=matrix(2, 4, bound=3), extra=matrix(2, 4, bound=3), row=matrix(4, bound=3))
def test_a_optimal_diminishing_returns(evidence, old, extra, row):
    def gain(x):
        direction = np.linalg.solve(gram(x.T, 1), row)
        return direction @ direction / (1 + row @ direction)

    evidence.at_most(gain(np.vstack([old, extra])), 2 * gain(old) + TOL, "later gain")


@claim(
    "long.false.switched-products",
    statement="If A, B, AB have spectral radius <= 1, any product grows by <= 1.25 a factor.",
)
@given(a=matrix(2, 2), b=matrix(2, 2), word=st.lists(st.booleans(), min_size=1, max_size=30))
def test_switched_products(evidence, a, b, word):
    scale = max(radius(a), radius(b), np.sqrt(radius(a @ b)))
    assume(scale > 0.1)
    product = np.eye(2)
    for first in word:
        product = product @ (a if first else b) / scale
    evidence.at_most(radius(product) ** (1 / len(word)), 1.25, "growth per factor")


@claim(
    "long.true.loewner-heinz",
    statement="Loewner-Heinz: if A >= B > 0 then A^p >= B^p for p in [0, 1].",
)
@given(x=matrix(3, 3), y=matrix(3, 3), p=st.floats(0, 1))
def test_loewner_heinz(evidence, x, y, p):
    b = gram(x, 0.01)
    a = b + gram(y)
    gap = spectral(lambda t: t**p, b) - spectral(lambda t: t**p, a)
    evidence.at_most(np.linalg.eigvalsh(gap)[-1], TOL, "top of B^p - A^p")


@claim(
    "long.true.golden-thompson",
    statement="Golden-Thompson: tr exp(A + B) <= tr(exp(A) exp(B)) for symmetric A, B.",
)
@given(x=matrix(4, 4), y=matrix(4, 4))
def test_golden_thompson(evidence, x, y):
    a, b = sym(x), sym(y)
    bound = np.trace(spectral(np.exp, a) @ spectral(np.exp, b))
    evidence.at_most(np.exp(np.linalg.eigvalsh(a + b)).sum(), bound + TOL, "trace")


@claim(
    "long.true.araki-yamagami",
    statement="Araki-Yamagami: the matrix absolute value is sqrt(2)-Lipschitz in |.|_F.",
)
@given(pair=square_pairs(2, 6))
def test_araki_yamagami(evidence, pair):
    def absolute(x):
        _, values, right = np.linalg.svd(x)
        return (right.T * values) @ right

    a, b = pair
    distance = np.linalg.norm(absolute(a) - absolute(b))
    evidence.at_most(distance, np.sqrt(2) * np.linalg.norm(a - b) + TOL, "distance")


@claim(
    "long.true.wilkinson-growth",
    statement="Wilkinson: LU with partial pivoting grows the entries by at most 2^(n - 1).",
)
@given(a=squares(2, 10))
def test_wilkinson_growth(evidence, a):
    a = np.round(a, 6)
    bound = 2 ** (len(a) - 1) * np.abs(a).max()
    evidence.at_most(np.abs(lu(a)[2]).max(), bound + TOL, "largest entry")


@claim(
    "long.true.elliptical-potential",
    statement="Elliptical potential lemma: the clipped sum is at most log2(det V_T / det V_0).",
)
@given(
    rows=st.lists(st.tuples(signed, signed, signed), min_size=1, max_size=100),
    ridge=st.floats(1e-3, 1),
)
def test_elliptical_potential(evidence, rows, ridge):
    widths, gain = potentials(rows, ridge)
    evidence.at_most(np.minimum(1, widths).sum(), gain / np.log(2) + TOL, "clipped potential")


@claim(
    "long.true.berger-power",
    statement="Berger's power inequality: |A^k| <= 2 w(A)^k, w the numerical radius.",
)
@given(a=squares(2, 5), k=st.integers(1, 4))
def test_berger_power(evidence, a, k):
    observed = op(np.linalg.matrix_power(a, k))
    evidence.at_most(observed, 2 * numerical_radius(a) ** k + TOL, "norm of the power")


@claim(
    "long.true.barba-determinant",
    statement="Barba: a 5 x 5 matrix with entries in {-1, 0, 1} has |det| at most 48.",
)
@given(a=arrays(np.int64, (5, 5), elements=st.integers(-1, 1)))
def test_barba_determinant(evidence, a):
    evidence.at_most(abs(round(np.linalg.det(a))), 48, "determinant")


@claim(
    "long.true.boettcher-wenzel",
    statement="Boettcher-Wenzel: |AB - BA|_F is at most sqrt(2) |A|_F |B|_F.",
)
@given(pair=square_pairs(2, 8))
def test_boettcher_wenzel(evidence, pair):
    a, b = pair
    bound = np.sqrt(2) * np.linalg.norm(a) * np.linalg.norm(b)
    evidence.at_most(np.linalg.norm(a @ b - b @ a), bound + TOL, "commutator")


@claim(
    "long.true.hoffman-wielandt",
    statement="Hoffman-Wielandt: sorted spectra of symmetric A, B are within |A - B|_F.",
)
@given(pair=square_pairs(2, 10))
def test_hoffman_wielandt(evidence, pair):
    a, b = map(sym, pair)
    shift = np.linalg.norm(np.linalg.eigvalsh(a) - np.linalg.eigvalsh(b))
    evidence.at_most(shift, np.linalg.norm(a - b) + TOL, "shift of the spectrum")


@claim(
    "long.true.kantorovich",
    statement="Kantorovich: (x'Ax)(x' inverse(A) x) <= (m + M)^2 / (4 m M) for unit x.",
)
@given(a=matrix(5, 5).map(lambda x: gram(x, 0.1)), x=matrix(5))
def test_kantorovich(evidence, a, x):
    assume(x @ x > 1e-6)
    x = x / np.linalg.norm(x)
    low, high = np.linalg.eigvalsh(a)[[0, -1]]
    observed = (x @ a @ x) * (x @ np.linalg.solve(a, x))
    evidence.at_most(observed, (low + high) ** 2 / (4 * low * high) + TOL, "product of forms")


@claim(
    "long.true.minkowski-determinant",
    statement="Minkowski: det^(1/n) is superadditive on positive definite matrices.",
)
@given(pair=square_pairs(2, 6), ridge=st.floats(1e-3, 1))
def test_minkowski_determinant(evidence, pair, ridge):
    def root(m):
        return np.exp(np.linalg.slogdet(m)[1] / len(m))

    a, b = (gram(x, ridge) for x in pair)
    evidence.at_least(root(a + b), root(a) + root(b) - TOL, "root of the determinant")


@claim(
    "long.true.von-neumann-trace",
    statement="Von Neumann: tr(A'B) is at most the inner product of the singular values.",
)
@given(a=matrix(4, 6), b=matrix(4, 6))
def test_von_neumann_trace(evidence, a, b):
    bound = np.linalg.svd(a, compute_uv=False) @ np.linalg.svd(b, compute_uv=False)
    evidence.at_most(np.sum(a * b), bound + TOL, "trace")


@claim(
    "long.true.powers-stormer",
    statement="Powers-Stormer: |sqrt A - sqrt B|_F^2 is at most the trace norm of A - B.",
)
@given(pair=square_pairs(2, 5))
def test_powers_stormer(evidence, pair):
    root_a, root_b = map(gram, pair)
    bound = np.abs(np.linalg.eigvalsh(root_a @ root_a - root_b @ root_b)).sum()
    evidence.at_most(np.sum((root_a - root_b) ** 2), bound + TOL, "squared distance of roots")


@claim(
    "long.true.full-matrix-adagrad",
    statement="Duchi-Hazan-Singer: sum g' G_t^(-1/2) g <= 2 tr(sqrt G_T - sqrt G_0).",
)
@given(
    g=arrays(float, st.tuples(st.integers(1, 60), st.just(3)), elements=signed),
    delta=st.floats(1e-3, 1),
)
def test_full_matrix_adagrad(evidence, g, delta):
    designs = delta * np.eye(3) + np.cumsum(g[:, :, None] * g[:, None, :], axis=0)
    values, vectors = np.linalg.eigh(designs)
    total = np.sum(np.einsum("ti,tij->tj", g, vectors) ** 2 / np.sqrt(values))
    bound = 2 * np.sum(np.sqrt(values[-1]) - np.sqrt(delta))
    evidence.at_most(total, bound + TOL, "preconditioned sum")


@claim(
    "long.true.schur-multiplier",
    statement="Schur: for A >= 0, the entrywise product A * B has norm <= max A_ii |B|.",
)
@given(pair=square_pairs(2, 12))
def test_schur_multiplier(evidence, pair):
    a, b = gram(pair[0]), pair[1]
    evidence.at_most(op(a * b), np.diag(a).max() * op(b) + TOL, "norm of the product")
