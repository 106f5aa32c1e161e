"""Lemma 31: the two numbers that describe the minimiser of the CutMix loss."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from theory import Inconclusive
from theory.cutmix.literal import ell_prime

# Roots grow like the logarithm of the class ratio, so this holds them for any counts that exist.
_REACH = 200.0
_TO_ROUNDING = {"xtol": 1e-15, "maxiter": 500}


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
        reach = self.P * abs(z_positive) + _REACH
        return brentq(lambda z: self.g(-1, z_positive, z), -reach, reach, **_TO_ROUNDING)

    def along_S(self, z_positive: float) -> float:
        return self.g(1, z_positive, self.S(z_positive))

    def root(self) -> tuple[float, float]:
        """z_1* and z_{-1}*."""
        if not self.along_S(-_REACH) < 0 < self.along_S(_REACH) - 1e-12:
            raise Inconclusive(f"the equations have no root for P = {self.P}")
        z_positive = brentq(self.along_S, -_REACH, _REACH, **_TO_ROUNDING)
        return z_positive, self.S(z_positive)

    def bounds(self, s: int) -> tuple[float, float]:
        """The lemma's lower and upper bound on z_s*."""

        def logarithm(ratio: float) -> float:
            return math.log(3 * self.P * (1 + ratio) / (self.P - 1) - 1)

        return logarithm(self.ratio**s) / self.P, logarithm(self.ratio**-s) + math.log(9)
