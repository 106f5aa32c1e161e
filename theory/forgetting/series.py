"""Taylor's method for d(log p)/dτ = 1 − K p, for many runs at once.

The equation is quadratic in p, so a term of its series costs one product with K and no exponential.
That is twice as quick as SciPy's explicit solvers.
"""

import numpy as np

from theory import Inconclusive
from theory.forgetting.data import Floats

_MOST_TERMS = 16
# The size of a step's last term, in log p and in the integral of p.
_TOLERANCE = 2e-8
# A rate that is too small to be seen in any term grows by at most exp(this) in a step.
_LONGEST_STEP = 3.0


def follow(K: Floats, log_p: Floats, stops: Floats) -> tuple[Floats, Floats]:
    """p at the last of the rising stops, and (runs, stops, n): its integral up to each."""
    total, totals = np.zeros_like(log_p), np.zeros((len(stops), *log_p.shape))
    now, step = 0.0, 1 / np.exp(log_p).max(initial=1)
    while now < stops[-1]:
        p, drift, share = _series(K, np.exp(log_p), unit := min(step, stops[-1] - now))
        if not share > 0:
            raise Inconclusive("the flow could not be integrated")
        end = now + share * unit
        passed = (now < stops) & (stops <= end)
        totals[passed] = total + unit * _integral(p, (stops[passed] - now) / unit)
        total, log_p = total + unit * _integral(p, share), log_p + _integral(drift, share)
        now, step = end, min(3 * share * unit, _LONGEST_STEP)
    return np.exp(log_p), totals.swapaxes(0, 1)


def _series(K: Floats, start: Floats, unit: float) -> tuple[Floats, Floats, float]:
    """Those of p and of d(log p), with time in this unit, and the share of it that they serve."""
    p, drift = np.empty((2, _MOST_TERMS + 1, *start.shape))
    p[0] = start
    for k in range(_MOST_TERMS):
        drift[k] = unit * ((k == 0) - (K @ p[k, ..., None])[..., 0])
        last = max(np.abs(drift[k]).max(), unit * np.abs(p[k]).max()) / (k + 1)
        if last < _TOLERANCE:
            break
        p[k + 1] = np.einsum("k...,k...", drift[: k + 1], p[k::-1]) / (k + 1)
    return p[: k + 1], drift[: k + 1], (_TOLERANCE / max(last, _TOLERANCE)) ** (1 / (k + 1))


def _integral(series: Floats, to: Floats | float) -> Floats:
    powers = np.arange(1, len(series) + 1)
    return np.tensordot(np.power.outer(to, powers) / powers, series, 1)
