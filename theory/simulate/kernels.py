"""Compiled loops for the CPU."""

import math

import numpy as np

from theory.simulate.backends import Array
from theory.simulate.compiling import compiler

compiled = compiler(__file__, fastmath={"reassoc", "contract"}, error_model="numpy")
"""Sums may be reordered, so that they use vector instructions. NaN and ∞ keep their meaning."""

_CACHE_LINE = 64
_LOG_2 = math.log(2)
# Padé's eˣ = p(x)/p(−x), which is exact to rounding within (log 2)/2 of 0.
_PADE = tuple(math.comb(6, k) / math.perm(12, k) for k in range(7))


@compiled
def logistic_tail(x: float) -> float:
    """1/(1 + eˣ), to the accuracy that rounding leaves in x, and never below 1e-304.

    The exponential is written out, since a loop that calls the C library's is not vectorised.
    """
    x = min(max(x, -700.0), 700.0)
    twos = np.floor(x * (1 / _LOG_2) + 0.5)
    rest, p = x - twos * _LOG_2, _PADE
    square, power = rest * rest, np.int64((np.int32(twos) + 1023) << 52).view(np.float64)
    even = p[0] + square * (p[2] + square * (p[4] + square * p[6]))
    odd = rest * (p[1] + square * (p[3] + square * p[5]))
    return (even - odd) / (even - odd + (even + odd) * power)


def in_panels(symmetric: Array) -> Array:
    """Its lower triangle, packed four rows at a time in the order in which they are read.

    Each panel runs through its block on the diagonal. That block is read both as rows and as
    columns, so it is halved.
    """
    padded = np.pad(symmetric, (0, -len(symmetric) % 4))
    for i in range(0, len(padded), 4):
        padded[i : i + 4, i : i + 4] /= 2
    panels = [padded[i : i + 4, : i + 4] for i in range(0, len(padded), 4)]
    room = np.empty(_CACHE_LINE + (size := sum(each.size for each in panels)), symmetric.dtype)
    aligned = room[-room.ctypes.data % _CACHE_LINE // room.itemsize :]
    return np.concatenate(panels, axis=None, out=aligned[:size])


@compiled
def add_products(total: Array, rows: Array, panels: Array) -> None:
    """Add `rows @ symmetric` to `total`, in the panels' precision. One pass serves two rows."""
    size = rows.shape[1]
    for first in range(0, len(rows), 2):
        work = np.zeros((4, size + -size % 4), panels.dtype)
        for j in range(size):
            work[0, j], work[1, j] = rows[first, j], rows[first + 1, j]
        _add_two_products(work[2], work[3], work[0], work[1], panels)
        for j in range(size):
            total[first, j] += work[2, j]
            total[first + 1, j] += work[3, j]


@compiled
def _add_two_products(p: Array, q: Array, a: Array, b: Array, panels: Array) -> None:
    for i in range(0, len(a), 4):
        start, width = i * (i + 4) // 2, i + 4
        g0, g1 = panels[start:], panels[start + width :]
        g2, g3 = panels[start + 2 * width :], panels[start + 3 * width :]
        a0, a1, a2, a3 = a[i], a[i + 1], a[i + 2], a[i + 3]
        b0, b1, b2, b3 = b[i], b[i + 1], b[i + 2], b[i + 3]
        s0 = s1 = s2 = s3 = t0 = t1 = t2 = t3 = panels.dtype.type(0)
        for j in range(width):
            x, y, h0, h1, h2, h3 = a[j], b[j], g0[j], g1[j], g2[j], g3[j]
            s0, s1, s2, s3 = s0 + h0 * x, s1 + h1 * x, s2 + h2 * x, s3 + h3 * x
            t0, t1, t2, t3 = t0 + h0 * y, t1 + h1 * y, t2 + h2 * y, t3 + h3 * y
            p[j] += h0 * a0 + h1 * a1 + h2 * a2 + h3 * a3
            q[j] += h0 * b0 + h1 * b1 + h2 * b2 + h3 * b3
        for k, (s, t) in enumerate(((s0, t0), (s1, t1), (s2, t2), (s3, t3))):
            p[i + k] += s
            q[i + k] += t
