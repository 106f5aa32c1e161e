"""What Theorems 3-5 say of a run, at its worst over some of its times."""

import numpy as np
from scipy.special import log_ndtr

from theory.cutmix.network import Array
from theory.cutmix.paper import Tier
from theory.cutmix.trace import Trace

_FAR = 1e4

AT_THE_END = slice(-1, None)
"""Of a run's times, T* alone."""


def deviations(d: float) -> float:
    """A Gaussian passes so many with chance d^-10, which we take for o(1/poly d)."""
    return (20 * np.log(d)) ** 0.5


def closest_fit(trace: Trace, times: slice, kept: int) -> tuple[float, float]:
    """Of the training inputs with so many patches, the one that is nearest to the wrong side: what
    feature noise can take from its margin, and the margin with that given back."""
    margins = (trace.kept(kept)[0] @ trace.at(times).outputs()).min(axis=(1, 2))
    feature_noise = trace.model(times).shares()[1]
    worst = np.argmax(np.arctan2(feature_noise, margins + feature_noise))
    return feature_noise[worst], margins[worst] + feature_noise[worst]


def on_test_data(trace: Trace, times: slice, *tiers: Tier) -> tuple[Array, ...]:
    """(times, features) each: the sizes of what the feature, the feature noise and the Gaussian
    noise add to the output on a test point of these tiers."""
    feature, feature_noise, noise = trace.model(times).shares()
    feature = feature[:, np.isin(trace.setting.tiers, tiers)]
    return np.broadcast_arrays(feature, feature_noise[:, None], noise[:, None])


def log_error(trace: Trace, times: slice, *tiers: Tier) -> float:
    """The logarithm of the largest test error on these tiers, by the Gaussian tail."""
    feature, feature_noise, noise = on_test_data(trace, times, *tiers)
    with np.errstate(divide="ignore", over="ignore"):
        margin = ((feature - feature_noise) / noise).min()
        # Far out the logarithm is −z²/2, and z may be past the floats.
        near = float(np.clip(margin, -_FAR, _FAR))
        return log_ndtr(-near) * max(margin / _FAR, 1) ** 2
