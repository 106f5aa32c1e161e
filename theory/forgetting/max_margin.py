"""The hard-margin SVM (10), as the coefficients α ≥ 0 of ŵ = Σ α_i y_i x_i."""

import warnings

import numpy as np
from scipy.optimize import nnls

from theory import Inconclusive
from theory.forgetting.data import Flags, Floats, Sample

KKT_TOLERANCE = 1e-6
"""The largest residual of an accepted answer. Clarabel is asked for four more digits."""

# With every example scaled to length 1 or less, a squared margin this small is rounding.
_NO_MARGIN = 1e-13


def kkt_residual(gram: Floats, alpha: Floats) -> Floats:
    """How far α is from optimal: zero just when α ≥ 0, margins ≥ 1, and one is tight for each i."""
    slack = (gram @ alpha[..., None])[..., 0] - 1
    largest = np.abs(alpha).max(axis=-1, keepdims=True)
    share = np.divide(alpha, largest, out=np.zeros_like(alpha), where=largest > 0)
    return np.abs(np.minimum(share, slack)).max(axis=-1)


def by_cvxpy(signed: Floats) -> Floats:
    """(n,): α from the primal problem, for one run's y x. The solver's own status is ignored."""
    import cvxpy as cp

    scale = np.linalg.norm(signed, axis=1).max()
    w = cp.Variable(signed.shape[1])
    fitted = signed / scale @ w >= 1
    problem = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2), [fitted])
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            problem.solve(cp.CLARABEL, tol_gap_abs=1e-10, tol_gap_rel=1e-10, tol_feas=1e-10)
    except cp.SolverError as error:
        raise Inconclusive(f"cvxpy failed: {error}") from None
    if w.value is None:
        raise Inconclusive("cvxpy finds no separating hyperplane")
    return _accepted(signed @ signed.T, fitted.dual_value / scale**2)


def by_least_distance(signed: Floats) -> Floats | None:
    """(n,): α by Lawson and Hanson's reduction to nonnegative least squares, if there is one."""
    scale = np.linalg.norm(signed, axis=1).max()
    system = np.vstack([signed.T / scale, np.ones(len(signed))])
    target = np.zeros(len(system))
    target[-1] = 1
    try:
        u, distance = nnls(system, target, maxiter=30 * len(signed))
    except RuntimeError:
        raise Inconclusive("nonnegative least squares did not converge") from None
    return None if distance**2 < _NO_MARGIN else u / (distance * scale) ** 2


def coefficients(sample: Sample) -> Floats:
    """(runs, n): α, with every run's answer held to the KKT conditions."""
    alpha, solved = _if_all_support(sample)
    for run in np.flatnonzero(~solved):
        if (found := by_least_distance(sample.signed[run])) is None:
            raise Inconclusive("the sample is not separable")
        alpha[run] = found
    return _accepted(sample.gram, alpha)


def classifier(sample: Sample) -> Floats:
    """(runs, dim): ŵ."""
    return sample.weights(coefficients(sample))


def separable(sample: Sample) -> Flags:
    """(runs,): whether a hyperplane through the origin gives every example its label."""
    _, solved = _if_all_support(sample)
    for run in np.flatnonzero(~solved):
        solved[run] = by_least_distance(sample.signed[run]) is not None
    return solved


def _if_all_support(sample: Sample) -> tuple[Floats, Flags]:
    """The α that puts every margin at 1, and the runs in which that is optimal, as under A.3."""
    runs, n, dim = sample.z.shape
    if n > dim:
        return np.zeros((runs, n)), np.zeros(runs, bool)
    try:
        alpha = np.linalg.solve(sample.gram, np.ones(n)).astype(float)
    except np.linalg.LinAlgError:
        return np.zeros((runs, n)), np.zeros(runs, bool)
    return alpha, (alpha > 0).all(axis=1) & (kkt_residual(sample.gram, alpha) <= KKT_TOLERANCE)


def _accepted(gram: Floats, alpha: Floats) -> Floats:
    residual = kkt_residual(gram, alpha).max()
    if not residual <= KKT_TOLERANCE:
        raise Inconclusive(f"the SVM's KKT residual is {residual:.2g}")
    return alpha
