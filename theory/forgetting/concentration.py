"""Exact tail probabilities, for the bounds of Sections A.4 and A.6 to be held against."""

import math
from itertools import product

import numpy as np
from scipy.special import chdtr, chdtrc, ndtr, softmax, stdtr

from theory import Inconclusive
from theory.forgetting.data import Floats, Sample

# SciPy's chi-square tails lose digits past this many degrees of freedom.
_MOST_FREEDOM = 1e6
# The exponent below which a double is zero.
_UNDERFLOW = 746


def gaussian_tail(sd: float, t: float) -> float:
    """P(|N(0, sd²)| ≥ t)."""
    return 2 * ndtr(-t / sd)


def sign_sum_tail(a: Floats, t: float) -> float:
    """P(|Σ a_i θ_i| ≥ t) for independent fair signs θ_i, by listing them all."""
    signs = np.array(list(product((-1, 1), repeat=len(a))))
    return float(np.mean(np.abs(signs @ a) >= t))


def square_tail(d: float, sigma: float, t: float) -> float:
    """P(|‖z‖² − dσ²| ≥ t) for z ~ N(0, σ² I_d)."""
    gap = t / sigma**2
    if d <= _MOST_FREEDOM:
        return chdtr(d, max(d - gap, 0)) + chdtrc(d, d + gap)
    # Chernoff's bound on the upper tail, which is the heavier.
    if (gap - d * math.log1p(gap / d)) / 2 > _UNDERFLOW:
        return 0.0
    raise Inconclusive(f"no accurate chi-square tail at d = {d:g}")


def product_tail(d: float, t: float) -> float:
    """P(|z_1 · z_2| > t) for independent standard normal vectors: E 2Φ(−t/‖z_2‖).

    The trapezoid rule in u = log(‖z_2‖²/d), whose density is smooth and dies off at both ends.
    """
    u = np.linspace(-80 / d - 40 / math.sqrt(d), math.log1p(60 / math.sqrt(d) + 1500 / d), 4001)
    density = softmax(d / 2 * (u - np.expm1(u)))
    return float(density @ (2 * ndtr(-t / np.sqrt(d * np.exp(u)))))


def rare_margin_tail(sample: Sample, w: Floats, t: float) -> float:
    """P(w · μ_r / (σ ‖w‖) > t), for weights trained on samples of the two majority groups.

    Off those groups' two axes the law of w is the same in every direction. So each run's w is
    turned through all of them, exactly, and only the length of that part is left to chance.
    """
    setting, axes = sample.setting, sample.group_means[:2]
    along = np.linalg.norm(w @ axes.T, axis=1) / np.linalg.norm(axes[0])
    reach = np.sqrt(setting.s * (1 - (along / np.linalg.norm(w, axis=1)) ** 2))
    cosine, freedom = np.minimum(t / reach, 1), setting.d - 3
    with np.errstate(divide="ignore"):
        return float(stdtr(freedom, -cosine * np.sqrt(freedom / (1 - cosine**2))).mean())


def largest_overlap(sample: Sample) -> Floats:
    """(runs,): the largest |z_i · z_j| with i ≠ j."""
    return np.abs(np.triu(sample.z @ sample.z.mT, 1)).max(axis=(1, 2))
