"""What Theorems 3-5 say of a run, at its worst over their windows of time."""

import numpy as np

from theory import seeded
from theory.cutmix.lemmas.phases import window
from theory.cutmix.network import Array
from theory.cutmix.paper import TIERS
from theory.cutmix.trace import Trace

# Where the theorems hold, every draw gives the same answer.
_DRAWS = 500


def closest_fit(trace: Trace, kept: int) -> tuple[float, float]:
    """How hard an input's patches pull against its label and for it, where the two are closest."""
    outputs, counts = trace.outputs()[window(trace)], trace.kept(kept)[0]
    against, toward = counts @ np.maximum(-outputs, 0), counts @ np.maximum(outputs, 0)
    worst = np.argmax(np.arctan2(against, toward))
    return against.flat[worst], toward.flat[worst]


def noise_to_margin(trace: Trace) -> float:
    return trace.model(window(trace)).noise_to_margin().max()


def overrun(trace: Trace, pattern: tuple[float, ...]) -> float:
    """What should not decide a test point's class, over what should. Unlike accuracy, unbounded.

    A learned feature decides the class. An unlearned one leaves it to the feature noise.
    """
    feature, feature_noise, noise = trace.model(window(trace)).shares()
    feature, learned = np.maximum(feature.T, 1e-300), _targets(trace, pattern)[:, None] == 1
    return np.where(
        learned, (feature_noise + noise) / feature, (feature + noise) / feature_noise
    ).max()


def _targets(trace: Trace, pattern: tuple[float, ...]) -> Array:
    return np.array([pattern[TIERS.index(tier)] for tier in trace.setting.tiers])


def worst_accuracy(trace: Trace, pattern: tuple[float, ...], seed: int) -> Array:
    """The test accuracy of each tier, at the time when it is farthest from the pattern.

    Every time is looked at without Gaussian noise. Test points are drawn at the worst of them, at
    the time when that noise matters most, and at both ends.
    """
    times = window(trace)
    models, targets = trace.model(times), _targets(trace, pattern)
    misses = np.abs(np.mean(models.noiseless_margins() > 0, axis=(-3, -1)) - targets).max(axis=-1)
    accuracies = []
    for time in sorted({0, misses.argmax(), models.noise_to_margin().argmax(), len(misses) - 1}):
        by_tier = trace.model(times.start + time).test_accuracy(seeded(seed, "test"), _DRAWS)
        found = zip(map(by_tier.get, TIERS), pattern, strict=True)
        accuracies.append([target if each is None else each for each, target in found])
    return np.array(max(accuracies, key=lambda each: np.abs(np.subtract(each, pattern)).max()))
