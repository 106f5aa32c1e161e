"""Gradient descent (8) on the exponential loss, and its limit for small steps.

The weights stay at w(0) + Σ β_j y_j x_j, so all but the literal descent return β.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from theory import Inconclusive
from theory.forgetting import series
from theory.forgetting.data import COPIES, Flags, Floats, Sample
from theory.simulate import fits, integrate

# Under A.3 the flow's rates settle like exp(−τ), so by this log-time they have stopped moving.
_HORIZON = 40.0
# A run has settled if no rate that matters drifts faster.
_SETTLED = 1e-5
_PRECISE_TOLERANCE = 1e-11
# Past this size of the Gram matrix in units of dσ², rounding hides the noise behind the signal.
_LARGEST_GRAM = 1e7
# From a loss above exp(this), the first steps are too short for the solvers to find.
_LARGEST_LOG_LOSS = 50


def descend_weights(sample: Sample, eta: float, steps: int, start: Floats | None = None) -> Floats:
    """(runs, steps + 1, dim): the weights, by (8) as it is written."""
    path = [np.zeros_like(sample.signed[:, 0]) if start is None else start]
    for _ in range(steps):
        path.append(path[-1] + eta * sample.weights(np.exp(-sample.margins(path[-1]))))
    return np.stack(path, axis=1)


def descend(sample: Sample, eta: float, steps: int, start: Floats | None = None) -> Floats:
    """(runs, steps + 1, n): β, by the same descent through the Gram matrix."""
    initial = _initial_margins(sample, start)
    if not fits(COPIES * initial.size * steps):
        raise Inconclusive(f"the history of {steps} steps does not fit in memory")
    beta = np.zeros((steps + 1, *initial.shape, 1))
    offset = (np.log(eta) - initial)[..., None]
    with np.errstate(over="ignore", invalid="ignore"):
        for last, now in pairwise(beta):
            np.add(last, np.exp(offset - sample.gram @ last), out=now)
    if not np.isfinite(beta[-1]).all():
        raise Inconclusive(f"descent diverges with eta = {eta:g}")
    return beta[..., 0].swapaxes(0, 1)


def flow(
    sample: Sample,
    taus: Sequence[float] | Floats,
    start: Floats | None = None,
    *,
    precise: bool = False,
) -> Floats:
    """(runs, times, n): β under gradient flow, at rising log-times τ = log(1 + dσ² t).

    With K the Gram matrix over dσ², the rates p = dσ² dβ/dτ obey d(log p)/dτ = 1 − K p. That has
    no τ in it and keeps p of order one, so τ = 1e20 costs no more than τ = 100.

    All runs are stepped together until their rates settle, and β then grows linearly. Runs that
    have not settled, or all of them if `precise`, are integrated to the end one by one.
    """
    times, K = np.asarray(taus, dtype=float), sample.gram / sample.setting.D
    log_p = -_initial_margins(sample, start)
    if np.abs(K).max() > _LARGEST_GRAM:
        raise Inconclusive("the signal is too strong beside the noise to follow the flow")
    if log_p.max() > _LARGEST_LOG_LOSS:
        raise Inconclusive(f"the flow cannot start from a margin of {-log_p.max():.3g}")
    if precise:
        totals, unsettled = np.empty((len(K), len(times), K.shape[-1])), np.ones(len(K), bool)
    else:
        totals, unsettled = _flow_together(K, log_p, times)
    for run in np.flatnonzero(unsettled):
        totals[run] = _flow_alone(K[run], log_p[run], times)
    return totals / sample.setting.D


def log_time(sample: Sample, t: Floats) -> Floats:
    """τ at the time t, which for descent is η times the number of steps."""
    return np.log1p(sample.setting.D * t)


def _initial_margins(sample: Sample, start: Floats | None) -> Floats:
    return np.zeros(sample.z.shape[:2]) if start is None else sample.margins(start)


def _flow_together(K: Floats, log_p: Floats, times: Floats) -> tuple[Floats, Flags]:
    stops, index = np.unique(np.minimum(times, _HORIZON), return_inverse=True)
    (p, totals), beyond = series.follow(K, log_p, stops), np.maximum(times - _HORIZON, 0)
    moving = np.abs(1 - K @ p[..., None]).max(axis=(1, 2)) > _SETTLED
    return totals[:, index] + beyond[:, None] * p[:, None], moving & beyond.any()


def _flow_alone(K: Floats, log_p: Floats, times: Floats) -> Floats:
    n = len(K)

    def slope(state: Floats, _: float) -> Floats:
        p = np.exp(state[:n])
        return np.concatenate([1 - K @ p, p])

    def jacobian(state: Floats, _: float) -> Floats:
        p, matrix = np.exp(state[:n]), np.zeros((2 * n, 2 * n))
        matrix[:n, :n], matrix[n:, :n] = -K * p, np.diag(p)
        return matrix

    start, tolerance = np.concatenate([log_p, np.zeros(n)]), _PRECISE_TOLERANCE
    path = integrate(
        slope, jacobian, start, [0, *times], rtol=tolerance, atol=tolerance, effort=10**6
    )
    return path[1:, n:]
