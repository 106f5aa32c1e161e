"""mean_j f(a_i + b_j) for every i: the sum over pairs that makes CutMix quadratic in n.

The logistic function and its integral are analytic within π of the real line, so a polynomial of
low degree in a and in b matches f(a + b) to rounding. Then the sum over j is taken once, not once
for each i.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from theory.cutmix.network import Array

# The interpolant's error is about exp(-_DIGITS): 1e-14.
_DIGITS = 32
# Past this degree, 32 squared, the kernel matrix costs more than it saves.
_LARGEST_SIDE = 32
# The direct sum is taken in pieces of about this many pairs.
_PAIRS_AT_ONCE = 2**20

Function = Callable[[Array, Any], Array]


def logistic(x: Array, xp: Any = np) -> Array:
    return 0.5 + 0.5 * xp.tanh(0.5 * x)


def softplus(x: Array, xp: Any = np) -> Array:
    return xp.logaddexp(x, xp.zeros_like(x))


class PairMeans:
    """Given a of shape (Q, n), the means for b = a with its rows reversed."""

    def __init__(self, f: Function, xp: Any = np, device: Any = None, *, direct: bool = False):
        self._f, self._xp, self._device, self._always_direct = f, xp, device, direct
        self._kernels: dict[int, Array] = {}

    def __call__(self, a: Array) -> Array:
        xp, n = self._xp, a.shape[1]
        side = 0 if self._always_direct else side_for(float(xp.max(xp.abs(a))), n)
        if not side:
            return self._direct(a)
        low, high = _basis(a * (1 / reach_of(side)), side, xp)
        moments = xp.reshape(high @ low.mT, (-1, side * side))
        weights = xp.flip(moments @ self._kernel(side), axis=0) * (1 / n)
        return xp.sum(high * (xp.reshape(weights, (-1, side, side)) @ low), axis=1)

    def _direct(self, a: Array) -> Array:
        xp, (Q, n) = self._xp, a.shape
        b = xp.flip(a, axis=0)[:, None, :]
        rows = max(1, _PAIRS_AT_ONCE // (Q * n))
        pieces = (a[:, start : min(start + rows, n), None] for start in range(0, n, rows))
        return xp.concat([xp.mean(self._f(piece + b, xp), axis=2) for piece in pieces], axis=1)

    def _kernel(self, side: int) -> Array:
        if side not in self._kernels:
            self._kernels[side] = self._xp.asarray(_kernel(self._f, side), device=self._device)
        return self._kernels[side]


def side_for(reach: float, n: int) -> int:
    """The root of the degree that serves up to this reach; 0 where the direct sum is cheaper."""
    if not reach < reach_of(min(_LARGEST_SIDE, n // 8)):
        return 0
    return max(2, math.ceil(math.sqrt(_DIGITS / math.asinh(math.pi / (reach or 1)))))


def interpolant(f: Function, points: Array, basis: Array, side: int) -> Array:
    """The coefficients of f(a + b) in a basis, from its values at pairs of points."""
    values = f(reach_of(side) * np.add.outer(points, points), np)
    inverse = np.linalg.inv(basis)
    return inverse @ values @ inverse.T


def reach_of(side: int) -> float:
    """The half-width of the interval that side² terms cover."""
    return math.pi / math.sinh(_DIGITS / side**2) if side >= 2 else 0.0


@cache
def _kernel(f: Function, side: int) -> Array:
    points = np.polynomial.chebyshev.chebpts1(side * side)
    low, high = _basis(points[None, :], side, np)
    return interpolant(f, points, (high[0, :, None] * low[0]).reshape(side * side, -1).T, side)


def _basis(x: Array, side: int, xp: Any) -> tuple[Array, Array]:
    """Chebyshev's T_i and T_(side j) for i, j < side, along a new middle axis.

    Their products span the polynomials of degree under side², for 2 side steps of the recurrence.
    """
    low = _chebyshev(x, side + 1, xp)
    return xp.stack(low[:side], axis=1), xp.stack(_chebyshev(low[side], side, xp), axis=1)


def _chebyshev(x: Array, count: int, xp: Any) -> list[Array]:
    terms, twice = [xp.ones_like(x), x], x + x
    while len(terms) < count:
        terms.append(twice * terms[-1] - terms[-2])
    return terms
