"""Gradient descent (8) on the exponential loss, and its limit for small steps.

The weights stay at w(0) + Σ β_j y_j x_j, so all but the literal descent return β.
"""

from collections.abc import Sequence

import numpy as np
from scipy.integrate import solve_ivp

from theory import Inconclusive
from theory.forgetting.data import COPIES, Flags, Floats, Sample
from theory.simulate import compiled, fits, integrate

# Under A.3 the flow's rates settle like exp(−τ), so by this log-time they have stopped moving.
_HORIZON = 40.0
# A run has settled if no rate that matters drifts faster: a few times the batch's own error.
_SETTLED = 1e-5
_BATCH_TOLERANCE = 1e-8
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
    beta = np.zeros((len(initial), steps + 1, initial.shape[1]))
    _descend(sample.gram, np.ascontiguousarray(initial), float(eta), beta)
    if not np.isfinite(beta[:, -1]).all():
        raise Inconclusive(f"descent diverges with eta = {eta:g}")
    return beta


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


@compiled
def _descend(gram: Floats, initial: Floats, eta: float, beta: Floats) -> None:
    runs, n = initial.shape
    for run in range(runs):
        for step in range(1, beta.shape[1]):
            for i in range(n):
                margin = initial[run, i]
                for j in range(n):
                    margin += gram[run, i, j] * beta[run, step - 1, j]
                beta[run, step, i] = beta[run, step - 1, i] + eta * np.exp(-margin)


@compiled
def _drift(K: Floats, p: Floats, drift: Floats) -> None:
    """1 − K p, for each run. The matrices are too small for BLAS."""
    runs, n = p.shape
    for run in range(runs):
        for i in range(n):
            total = 1.0
            for j in range(n):
                total -= K[run, i, j] * p[run, j]
            drift[run, i] = total


def _flow_together(K: Floats, log_p: Floats, times: Floats) -> tuple[Floats, Flags]:
    def slope(_: float, state: Floats) -> Floats:
        drift, p = both = np.empty((2, *log_p.shape))
        _drift(K, np.exp(state[: log_p.size].reshape(p.shape), out=p), drift)
        return both.ravel()

    stops, index = np.unique(np.minimum(times, _HORIZON), return_inverse=True)
    # A trial step may overflow; the solver then rejects it.
    with np.errstate(over="ignore", invalid="ignore"):
        solution = solve_ivp(
            slope,
            (0, max(stops[-1], _BATCH_TOLERANCE)),
            np.concatenate([log_p, np.zeros_like(log_p)], axis=None),
            t_eval=stops,
            rtol=_BATCH_TOLERANCE,
            atol=_BATCH_TOLERANCE,
        )
    if not solution.success:
        raise Inconclusive(f"the flow could not be integrated: {solution.message}")
    log_rates, totals = solution.y.reshape(2, *log_p.shape, -1).swapaxes(-1, -2)
    p = np.exp(log_rates[:, -1])
    beyond = np.maximum(times - _HORIZON, 0)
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
