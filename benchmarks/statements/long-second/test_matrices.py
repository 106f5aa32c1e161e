"""Held-out claims about matrices; model-written and model-labelled."""

from itertools import combinations, permutations, product

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from theory import claim

TOL = 1e-9  # room for rounding and underflow
signed = st.floats(-1, 1)
ORDERS = np.array(list(permutations(range(5))))
PAIRS = np.array(list(combinations(range(5), 2)))
QUADRUPLES = np.array(list(combinations(range(8), 4)))
SIGNS = {n: np.array(list(product([-1.0, 1.0], repeat=n))).T for n in (5, 8)}


def block(*shape):
    return arrays(float, shape, elements=signed)


@st.composite
def square(draw, low, high, elements=signed):
    n = draw(st.integers(low, high))
    return draw(arrays(float, (n, n), elements=elements))


def couples(low, high):
    return st.integers(low, high).flatmap(lambda n: st.tuples(block(n, n), block(n, n)))


def psd(x, ridge=0.0):
    return x @ x.T + ridge * np.eye(len(x))


def mirror(x):
    return np.triu(x) + np.triu(x, 1).T


def apply(f, a):
    values, vectors = np.linalg.eigh(a)
    return (vectors * f(values)) @ vectors.T


def power(a, p):
    return apply(lambda t: t**p, a)


def singular(a):
    return np.linalg.svd(a, compute_uv=False)


def modulus(a):
    _, values, right = np.linalg.svd(a)
    return (right.T * values) @ right


def unit_rows(x):
    lengths = np.linalg.norm(x, axis=1, keepdims=True)
    assume(lengths.min() > 1e-3)
    return x / lengths


def unit_diagonal(a):
    scale = np.sqrt(np.diag(a))
    return a / np.outer(scale, scale)


def coherence(x):
    rows = unit_rows(x)
    return np.abs(np.triu(rows @ rows.T, 1)).max()


def sweep(rows):
    """The product of the projections that remove each unit row in turn."""
    error = np.eye(rows.shape[1])
    for row in rows:
        error -= np.outer(row, row @ error)
    return error


@claim(
    "fresh.false.reshuffling-am-gm",
    statement="Recht-Re: five PSD factors in random order have |mean product| <= |mean|^5.",
)
@given(factors=block(5, 5, 5))
def test_reshuffling_am_gm(evidence, factors):
    a = factors @ factors.transpose(0, 2, 1)
    products = a[ORDERS[:, 0]]
    for k in range(1, 5):
        products = products @ a[ORDERS[:, k]]
    bound = singular(a.mean(axis=0))[0] ** 5
    evidence.at_most(singular(products.mean(axis=0))[0], bound + TOL, "mean product")


@claim(
    "fresh.false.vector-relaxation-gap",
    statement="Unit vectors in place of signs raise the maximum of x'Ay by at most 1.3.",
)
@given(a=block(5, 5), vectors=block(5, 3))
def test_vector_relaxation_gap(evidence, a, vectors):
    relaxed = np.linalg.norm(a @ unit_rows(vectors), axis=1).sum()
    best = np.abs(a @ SIGNS[5]).sum(axis=0).max()
    evidence.at_most(relaxed, 1.3 * best + TOL, "relaxed value")


@claim(
    "fresh.false.modulus-triangle",
    statement="|A + B|_F is at most 1.05 times the Frobenius norm of abs(A) + abs(B).",
)
@given(pair=couples(3, 6))
def test_modulus_triangle(evidence, pair):
    a, b = pair
    bound = 1.05 * np.linalg.norm(modulus(a) + modulus(b))
    evidence.at_most(np.linalg.norm(a + b), bound + TOL, "norm of the sum")


@claim(
    "fresh.false.cyclic-coordinate-rate",
    statement="Cyclic coordinate descent on unit-diagonal A has spectral gap >= lambda_min / 5.",
)
@given(x=square(2, 16))
def test_cyclic_coordinate_rate(evidence, x):
    a = unit_diagonal(psd(x, 0.05))
    rate = np.abs(np.linalg.eigvals(np.linalg.solve(np.tril(a), np.triu(a, 1)))).max()
    evidence.at_least(1 - rate, np.linalg.eigvalsh(a)[0] / 5, "spectral gap")


@claim(
    "fresh.false.unit-triangular-conditioning",
    statement="A unit triangular matrix with entries in [-1, 1] has sigma_min >= 1 / n^3.",
)
@given(x=square(2, 16))
def test_unit_triangular_conditioning(evidence, x):
    n = len(x)
    evidence.at_least(singular(np.eye(n) + np.triu(x, 1))[-1], 1 / n**3, "least singular value")


@claim(
    "fresh.false.greedy-volume",
    statement="Greedily chosen 4 of 8 rows in R^4 span at least 0.4 of the largest volume.",
)
@given(x=block(8, 4))
def test_greedy_volume(evidence, x):
    rest, volume = x, 1.0
    for _ in range(4):
        lengths = np.linalg.norm(rest, axis=1)
        assume(lengths.max() > 1e-6)
        direction = rest[lengths.argmax()] / lengths.max()
        rest, volume = rest - np.outer(rest @ direction, direction), volume * lengths.max()
    largest = singular(x[QUADRUPLES]).prod(axis=1).max()
    evidence.at_least(volume, 0.4 * largest - TOL, "greedy volume")


@claim(
    "fresh.false.dictionary-coherence",
    statement="Sixteen directions in R^6 have mutual coherence at least 0.37.",
)
@given(x=block(16, 6))
def test_dictionary_coherence(evidence, x):
    evidence.at_least(coherence(x), 0.37, "coherence")


@claim(
    "fresh.false.sign-balancing",
    statement="An 8 x 8 matrix with entries in [-1, 1] has signs s with max |As| <= sqrt(8).",
)
@given(a=block(8, 8))
def test_sign_balancing(evidence, a):
    evidence.at_most(np.abs(a @ SIGNS[8]).max(axis=0).min(), 8**0.5 + TOL, "discrepancy")


@claim(
    "fresh.false.clipping-nearly-monotone",
    statement="If A >= B >= 0, capping eigenvalues at 1 breaks the order by <= 0.28 |A - B|.",
)
@given(x=block(4, 4), y=block(4, 2))
def test_clipping_nearly_monotone(evidence, x, y):
    def cap(m):
        return apply(lambda t: np.minimum(t, 1), m)

    b, step = psd(x), psd(y)
    drop = np.linalg.eigvalsh(cap(b) - cap(b + step))[-1]
    evidence.at_most(drop, 0.28 * singular(step)[0] + TOL, "largest drop")


@claim(
    "fresh.false.sum-of-diagonal-blocks",
    statement="A PSD 2 x 2 block matrix has norm at most 1.8 |sum of its diagonal blocks|.",
)
@given(x=block(8, 8))
def test_sum_of_diagonal_blocks(evidence, x):
    m = psd(x)
    evidence.at_most(singular(m)[0], 1.8 * singular(m[:4, :4] + m[4:, 4:])[0] + TOL, "norm")


@claim(
    "fresh.false.two-row-subset",
    statement="The best two rows leave at most 2.6 times the squared error of the best rank 2.",
)
@given(a=block(5, 6))
def test_two_row_subset(evidence, a):
    bases = np.linalg.qr(a[PAIRS].transpose(0, 2, 1))[0]
    errors = np.sum((a - a @ bases @ bases.transpose(0, 2, 1)) ** 2, axis=(1, 2))
    evidence.at_most(errors.min(), 2.6 * np.sum(singular(a)[2:] ** 2) + TOL, "subset error")


@claim(
    "fresh.false.top-two-eigenvalues",
    statement="The top two eigenvalues of a symmetric matrix in [0, 1] sum to at most 1.1 n.",
)
@given(x=square(6, 14, st.floats(0, 1)))
def test_top_two_eigenvalues(evidence, x):
    evidence.at_most(np.linalg.eigvalsh(mirror(x))[-2:].sum(), 1.1 * len(x), "top two")


@claim(
    "fresh.false.kaczmarz-forgetting",
    statement="One Kaczmarz pass over >= 10 unit rows leaves mean squared residual <= 0.55.",
)
@given(rows=st.lists(st.tuples(signed, signed, signed), min_size=10, max_size=60))
def test_kaczmarz_forgetting(evidence, rows):
    rows = unit_rows(np.array(rows))
    evidence.at_most(singular(rows @ sweep(rows))[0] ** 2 / len(rows), 0.55, "forgetting")


@claim(
    "fresh.false.jacobi-scaling-harmless",
    statement="Scaling to a unit diagonal at most doubles the condition number of A > 0.",
)
@given(x=square(2, 12))
def test_jacobi_scaling_harmless(evidence, x):
    a = psd(x, 0.01)
    evidence.at_most(np.linalg.cond(unit_diagonal(a)), 2 * np.linalg.cond(a), "condition number")


@claim(
    "fresh.false.roots-against-bures",
    statement="|sqrt A - sqrt B|_F^2 is at most 1.8 times the squared Bures distance.",
)
@given(pair=couples(4, 6))
def test_roots_against_bures(evidence, pair):
    r, s = map(psd, pair)
    bures = np.sum(r**2) + np.sum(s**2) - 2 * singular(r @ s).sum()
    evidence.at_most(np.sum((r - s) ** 2), 1.8 * bures + TOL, "squared distance of the roots")


@claim(
    "fresh.true.lee-modulus",
    statement="Lin-Zhang: |A + B|_F^2 <= (1 + sqrt 2) / 2 times |abs(A) + abs(B)|_F^2.",
)
@given(pair=couples(2, 6))
def test_lee_modulus(evidence, pair):
    a, b = pair
    bound = (1 + 2**0.5) / 2 * np.sum((modulus(a) + modulus(b)) ** 2)
    evidence.at_most(np.sum((a + b) ** 2), bound + TOL, "squared norm of the sum")


@claim(
    "fresh.true.lieb-thirring",
    statement="Lieb-Thirring: tr (AB)^k <= tr(A^k B^k) for positive definite A, B.",
)
@given(pair=couples(2, 6), k=st.integers(2, 4))
def test_lieb_thirring(evidence, pair, k):
    a, b = (psd(x, 0.01) / np.trace(psd(x, 0.01)) for x in pair)
    bound = np.trace(np.linalg.matrix_power(a, k) @ np.linalg.matrix_power(b, k))
    evidence.at_most(np.trace(np.linalg.matrix_power(a @ b, k)), bound + TOL, "trace")


@claim(
    "fresh.true.oppenheim",
    statement="Oppenheim: the entrywise product of A, B > 0 has det >= det A times prod B_ii.",
)
@given(pair=couples(2, 8))
def test_oppenheim(evidence, pair):
    a, b = (psd(x, 0.05) for x in pair)
    needed = np.linalg.det(a) * np.prod(np.diag(b))
    evidence.at_least(np.linalg.det(a * b), needed * (1 - TOL), "determinant")


@claim(
    "fresh.true.fiedler-determinant",
    statement="Fiedler: det(A + B) <= the product of summed eigenvalues in opposite orders.",
)
@given(pair=couples(2, 7))
def test_fiedler_determinant(evidence, pair):
    a, b = (psd(x, 0.05) for x in pair)
    bound = np.prod(np.linalg.eigvalsh(a) + np.linalg.eigvalsh(b)[::-1])
    evidence.at_most(np.linalg.det(a + b), bound * (1 + TOL), "determinant")


@claim(
    "fresh.true.matrix-pinsker",
    statement="Density matrices have relative entropy >= half the squared trace norm of A - B.",
)
@given(pair=couples(2, 6))
def test_matrix_pinsker(evidence, pair):
    a, b = (psd(x, 0.01) / np.trace(psd(x, 0.01)) for x in pair)
    entropy = np.sum(a * (apply(np.log, a) - apply(np.log, b)))
    evidence.at_least(entropy, singular(a - b).sum() ** 2 / 2 - TOL, "relative entropy")


@claim(
    "fresh.true.davis-kahan-double-angle",
    statement="Davis-Kahan: the top eigenvector turns by t with gap sin(2 t) <= 2 |E|.",
)
@given(pair=couples(2, 10))
def test_davis_kahan_double_angle(evidence, pair):
    a, e = map(mirror, pair)
    values, vectors = np.linalg.eigh(a)
    overlaps = vectors.T @ np.linalg.eigh(a + e)[1][:, -1]
    turn = 2 * abs(overlaps[-1]) * np.linalg.norm(overlaps[:-1])
    evidence.at_most((values[-1] - values[-2]) * turn, 2 * singular(e)[0] + TOL, "scaled turn")


@claim(
    "fresh.true.singular-value-am-gm",
    statement="Bhatia-Kittaneh: 2 sigma_j(A B') is at most sigma_j(A'A + B'B) for each j.",
)
@given(a=block(6, 6), b=block(6, 6), j=st.integers(0, 5))
def test_singular_value_am_gm(evidence, a, b, j):
    bound = singular(a.T @ a + b.T @ b)[j]
    evidence.at_most(2 * singular(a @ b.T)[j], bound + TOL, "doubled singular value")


@claim(
    "fresh.true.welch",
    statement="Welch: n directions in R^d have coherence at least sqrt((n - d) / (d (n - 1))).",
)
@given(x=arrays(float, st.tuples(st.integers(7, 16), st.integers(3, 6)), elements=signed))
def test_welch(evidence, x):
    n, d = x.shape
    evidence.at_least(coherence(x), np.sqrt((n - d) / (d * (n - 1))) - TOL, "coherence")


@claim(
    "fresh.true.mirsky-spread",
    statement="Mirsky: two eigenvalues of A differ by at most sqrt(2) |A - (tr A / n) I|_F.",
)
@given(a=square(2, 12))
def test_mirsky_spread(evidence, a):
    values = np.linalg.eigvals(a)
    bound = 2**0.5 * np.linalg.norm(a - np.trace(a) / len(a) * np.eye(len(a)))
    evidence.at_most(np.abs(values - values[:, None]).max(), bound + TOL, "spread")


@claim(
    "fresh.true.dobrushin-product",
    statement="The largest total variation between rows is submultiplicative on Markov kernels.",
)
@given(counts=arrays(np.int64, (2, 8, 8), elements=st.integers(0, 50)))
def test_dobrushin_product(evidence, counts):
    def contraction(kernel):
        return np.abs(kernel - kernel[:, None]).sum(axis=2).max() / 2

    p, q = (counts + 0.01) / (counts + 0.01).sum(axis=2, keepdims=True)
    evidence.at_most(contraction(p @ q), contraction(p) * contraction(q) + TOL, "contraction")


@claim(
    "fresh.true.cordes",
    statement="Cordes: |A^s B^s| <= |AB|^s for positive definite A, B and s in [0, 1].",
)
@given(pair=couples(2, 6), s=st.floats(0, 1))
def test_cordes(evidence, pair, s):
    a, b = (psd(x, 0.01) for x in pair)
    observed = singular(power(a, s) @ power(b, s))[0]
    evidence.at_most(observed, singular(a @ b)[0] ** s + TOL, "norm of the product")


@claim(
    "fresh.true.square-root-hoelder",
    statement="|sqrt A - sqrt B|^2 is at most |A - B| in operator norm for PSD A, B.",
)
@given(pair=couples(2, 8))
def test_square_root_hoelder(evidence, pair):
    r, s = map(psd, pair)
    evidence.at_most(singular(r - s)[0] ** 2, singular(r @ r - s @ s)[0] + TOL, "squared gap")


@claim(
    "fresh.true.rotfeld",
    statement="Rotfel'd: the sum of ln(1 + singular value) is subadditive.",
)
@given(a=block(5, 7), b=block(5, 7))
def test_rotfeld(evidence, a, b):
    both, first, second = (np.log1p(singular(m)).sum() for m in (a + b, a, b))
    evidence.at_most(both, first + second + TOL, "log-determinant of the sum")


@claim(
    "fresh.true.frequent-directions",
    statement="Frequent directions with 3 rows misses A'A by at most |A|_F^2 / 3 in norm.",
)
@given(a=arrays(float, st.tuples(st.integers(1, 40), st.just(5)), elements=signed))
def test_frequent_directions(evidence, a):
    sketch = np.zeros((3, 5))
    for row in a:
        sketch[-1] = row
        _, values, right = np.linalg.svd(sketch, full_matrices=False)
        sketch = np.sqrt(np.maximum(values**2 - values[-1] ** 2, 0))[:, None] * right
    error = singular(a.T @ a - sketch.T @ sketch)[0]
    evidence.at_most(error, np.sum(a**2) / 3 + TOL, "covariance error")


@claim(
    "fresh.true.meany",
    statement="Meany: a Kaczmarz pass over n unit rows in R^n has squared norm <= 1 - det^2.",
)
@given(a=square(2, 10))
def test_meany(evidence, a):
    rows = unit_rows(a)
    bound = 1 - singular(rows).prod() ** 2
    evidence.at_most(singular(sweep(rows))[0] ** 2, bound + TOL, "squared contraction")
