"""Lemma 31: the two numbers that describe the minimiser of the CutMix loss."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import brentq

from theory import Inconclusive
from theory.cutmix.literal import ell_prime

# Roots grow like the logarithm of the class ratio, so this holds them for any counts that exist.
_REACH = 200.0
# With classes of about equal size, P times a root is below this.
_USUAL = 10.0


@dataclass(frozen=True)
class Equations:
    """g_1 = g_{-1} = 0, for P patches and `ratio` = |V_1| / |V_{-1}|."""

    P: int
    ratio: float

    def g(self, s: int, z_positive: float, z_negative: float) -> float:
        P, (own, other) = self.P, (z_positive, z_negative)[::s]
        sizes = np.arange(P + 1)
        mixed = sizes @ ell_prime(sizes * own - (P - sizes) * other) / (P + 1)
        return self.ratio**s * ell_prime(P * own) + 2 / P * mixed + (P - 1) / (3 * P)

    def S(self, z_positive: float) -> float:
        """The proof's curve: the z_{-1} at which g_{-1} vanishes."""
        return self._zero(lambda z: self.g(-1, z_positive, z), self.P * abs(z_positive) + _REACH)

    def along_S(self, z_positive: float) -> float:
        return self.g(1, z_positive, self.S(z_positive))

    def root(self) -> tuple[float, float]:
        """z_1* and z_{-1}*."""
        z_positive = self._zero(self.along_S, _REACH)
        return z_positive, self.S(z_positive)

    def bounds(self, s: int) -> tuple[float, float]:
        """The lemma's lower and upper bound on z_s*."""

        def logarithm(ratio: float) -> float:
            return math.log(3 * self.P * (1 + ratio) / (self.P - 1) - 1)

        return logarithm(self.ratio**s) / self.P, logarithm(self.ratio**-s) + math.log(9)

    def _zero(self, rising: Callable[[float], float], reach: float) -> float:
        """Far out the function is flat, so the bracket starts at the size of the roots."""
        rising = cache(rising)
        for low, high in ((0.0, _USUAL / self.P), (-reach, reach)):
            if rising(low) < 0 < rising(high) - 1e-12:
                return brentq(rising, low, high, xtol=1e-15, maxiter=500)
        raise Inconclusive(f"the equations have no root for P = {self.P}")
