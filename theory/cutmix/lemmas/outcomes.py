"""What Theorems 3-5 say of a run, at its worst over some of its times."""

import numpy as np

from theory.cutmix.network import Array
from theory.cutmix.paper import Tier
from theory.cutmix.trace import Trace

AT_THE_END = slice(-1, None)
"""Of a run's times, T* alone."""


def closest_fit(trace: Trace, times: slice, kept: int) -> tuple[float, float]:
    """Of the training inputs with so many patches, the one that is nearest to the wrong side: what
    feature noise can take from its margin, and the margin with that given back."""
    margins = (trace.kept(kept)[0] @ trace.outputs()[times]).min(axis=(1, 2))
    feature_noise = trace.model(times).shares()[1]
    worst = np.argmax(np.arctan2(feature_noise, margins + feature_noise))
    return feature_noise[worst], margins[worst] + feature_noise[worst]


def on_test_data(trace: Trace, times: slice, *tiers: Tier) -> tuple[Array, ...]:
    """(times, features) each: the sizes of what the feature, the feature noise and the Gaussian
    noise add to the output on a test point of these tiers."""
    feature, feature_noise, noise = trace.model(times).shares()
    feature = feature[:, np.isin(trace.setting.tiers, tiers)]
    return np.broadcast_arrays(feature, feature_noise[:, None], noise[:, None])
