"""Compiled loops for the CPU."""

import numba

from theory.simulate.backends import Array

compiled = numba.njit(cache=True, fastmath={"reassoc", "contract"}, error_model="numpy")
"""Sums may be reordered, so that they use vector instructions. NaN and ∞ keep their meaning."""


@compiled
def add_two_products(p: Array, q: Array, a: Array, b: Array, symmetric: Array) -> None:
    """Add `symmetric @ a` to p and `symmetric @ b` to q, in one pass over the lower triangle."""
    size = len(a)
    for i in range(0, size - 3, 4):
        g0, g1, g2, g3 = symmetric[i], symmetric[i + 1], symmetric[i + 2], symmetric[i + 3]
        a0, a1, a2, a3 = a[i], a[i + 1], a[i + 2], a[i + 3]
        b0, b1, b2, b3 = b[i], b[i + 1], b[i + 2], b[i + 3]
        s0 = s1 = s2 = s3 = t0 = t1 = t2 = t3 = 0.0
        for j in range(i):
            x, y, h0, h1, h2, h3 = a[j], b[j], g0[j], g1[j], g2[j], g3[j]
            s0, s1, s2, s3 = s0 + h0 * x, s1 + h1 * x, s2 + h2 * x, s3 + h3 * x
            t0, t1, t2, t3 = t0 + h0 * y, t1 + h1 * y, t2 + h2 * y, t3 + h3 * y
            p[j] += h0 * a0 + h1 * a1 + h2 * a2 + h3 * a3
            q[j] += h0 * b0 + h1 * b1 + h2 * b2 + h3 * b3
        for k, (s, t) in enumerate(((s0, t0), (s1, t1), (s2, t2), (s3, t3))):
            j = i + k
            p[j] += s + g0[j] * a0 + g1[j] * a1 + g2[j] * a2 + g3[j] * a3
            q[j] += t + g0[j] * b0 + g1[j] * b1 + g2[j] * b2 + g3[j] * b3
    whole = size - size % 4
    for i in range(whole, size):
        for j in range(size):
            p[i] += symmetric[i, j] * a[j]
            q[i] += symmetric[i, j] * b[j]
        for j in range(whole):
            p[j] += symmetric[i, j] * a[i]
            q[j] += symmetric[i, j] * b[i]
