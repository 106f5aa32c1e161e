"""The worst case of a method over a class of functions, from a PEPit problem.

PEPit writes the semidefinite program: its unknowns are the Gram matrix G of the points and
gradients, and the function's values F. Nothing that the solver says of its own answer is believed.
Both the certificate and the instance are rechecked here.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import cvxpy as cp
import numpy as np
import PEPit
from PEPit.tools.expressions_to_matrices import expression_to_matrices
from scipy import sparse

from theory.errors import ClaimError
from theory.judging.judge import Array

# With any other class, points that meet its inequalities need not lie on one of its functions.
_INTERPOLATED = {
    *("Function", "ConvexFunction", "ConvexIndicatorFunction", "ConvexLipschitzFunction"),
    *("ConvexQGFunction", "ConvexSupportFunction", "RsiEbFunction", "SmoothConvexFunction"),
    *("SmoothConvexLipschitzFunction", "SmoothFunction", "SmoothStronglyConvexFunction"),
    *("SmoothStronglyConvexQuadraticFunction", "StronglyConvexFunction", "CocoerciveOperator"),
    *("LinearOperator", "LipschitzOperator", "MonotoneOperator", "NonexpansiveOperator"),
    *("SkewSymmetricLinearOperator", "StronglyMonotoneOperator", "SymmetricLinearOperator"),
}
_SOLVERS: tuple[dict[str, Any], ...] = (
    {"solver": "CLARABEL", "tol_gap_abs": 1e-10, "tol_gap_rel": 1e-10, "tol_feas": 1e-10},
    {"solver": "CLARABEL", "equilibrate_enable": False},
    {"solver": "SCS", "eps": 1e-9, "max_iters": 20_000},
)
_MOST_POINTS = 120


class Estimate(NamedTuple):
    reached: float
    """By the instance."""
    reached_error: float
    """What it may owe to the inequalities that it misses, at their multipliers."""
    certified: float
    """No instance is worse. It is infinite if the certificate does not recheck."""
    points: Array
    """(dimension, leaves): the instance's points and gradients."""
    values: Array


@dataclass(frozen=True)
class Program:
    """Each row is linear in the entries of G, those of F, and 1."""

    size: int
    objective: Array
    rows: Any
    is_equation: Array
    matrices: list[Any]
    """For each matrix that has to be semidefinite, the rows of its entries."""
    loose_classes: list[str]
    functions: Sequence[Any]

    @classmethod
    def of(cls, problem: Any) -> "Program":
        if not isinstance(problem, PEPit.PEP) or not problem.list_of_performance_metrics:
            raise ClaimError(
                "worst_case_at_most takes a PEPit problem that has a performance metric."
            )
        # PEPit counts the points of the latest problem alone.
        leaves = PEPit.Function.list_of_functions
        if not all(any(each is leaf for leaf in leaves) for each in problem.list_of_functions):
            raise ClaimError("Check a PEPit problem before you make the next.")
        if problem.objective is None:
            problem._prepare_constraints(verbose=0)
        if (size := PEPit.Point.counter) > _MOST_POINTS:
            raise ClaimError(
                f"The problem has {size} points and gradients, and the limit is {_MOST_POINTS}."
            )
        active = [each for each in problem._list_of_prepared_constraints if each.activated]
        matrices = [each for each in problem._list_of_prepared_psd if each.activated]
        return cls(
            size,
            _rows([problem.objective]).toarray()[0],
            _rows([each.expression for each in active]),
            np.array([each.equality_or_inequality == "equality" for each in active]),
            [_rows(each.matrix_of_expressions.ravel()) for each in matrices],
            sorted({type(each).__name__ for each in leaves} - _INTERPOLATED),
            [each for each in leaves if each.get_is_leaf()],
        )

    def estimates(self, cap: float) -> Iterator[Estimate]:
        """One for each solver that answers. The objective is held under the `cap`, so that a
        problem with no worst case still has an instance."""
        G = cp.Variable((self.size, self.size), PSD=True)
        F = cp.Variable(len(self.objective) - self.size**2 - 1)
        x = cp.hstack([cp.vec(G, order="C"), F, np.ones(1)])
        parts = [
            self.rows[np.flatnonzero(self.is_equation == each)] @ x
            for each in (False, True)
            if each in self.is_equation
        ]
        linear = [parts[0] <= 0, *(each == 0 for each in parts[1:])]
        squares = [cp.reshape(each @ x, (_side(each),) * 2, order="C") for each in self.matrices]
        conic = [(each + each.T) / 2 >> 0 for each in squares]
        symmetric = [each == each.T for each in squares]
        problem = cp.Problem(
            cp.Maximize(self.objective @ x),
            [*linear, *conic, *symmetric, self.objective @ x <= cap],
        )
        for options in _SOLVERS:
            with suppress(cp.SolverError), warnings.catch_warnings(action="ignore"):
                problem.solve(**options)
                if G.value is not None and linear[0].dual_value is not None:
                    weights = np.zeros(len(self.is_equation))
                    for is_equation, each in zip((False, True), linear, strict=False):
                        weights[self.is_equation == is_equation] = each.dual_value
                    duals = [
                        (a.dual_value, b.dual_value) for a, b in zip(conic, symmetric, strict=True)
                    ]
                    yield self._rechecked(G.value, F.value, weights, duals)

    def _rechecked(self, G: Any, F: Any, weights: Array, duals: list[tuple[Any, Any]]) -> Estimate:
        values, vectors = np.linalg.eigh(G)
        points = (vectors * np.sqrt(values.clip(0))).T[::-1]
        x = np.concatenate([(points.T @ points).ravel(), F, [1]])
        weights = np.where(self.is_equation, weights, weights.clip(0))
        misses = np.where(self.is_equation, np.abs(self.rows @ x), (self.rows @ x).clip(0))
        # An inequality that the instance meets with room has no multiplier, so each counts a
        # little.
        error = misses @ (np.abs(weights) + np.abs(weights).mean())
        # The objective, less what the constraints make negative, bounds it from above.
        rest = self.objective - weights @ self.rows
        for rows, (dual, skew) in zip(self.matrices, duals, strict=True):
            spectrum, axes = np.linalg.eigh((dual + dual.T) / 2)
            rest = rest + ((axes * spectrum.clip(0)) @ axes.T - skew + skew.T).ravel() @ rows
            square = (rows @ x).reshape(dual.shape)
            missed = max(-np.linalg.eigvalsh(square + square.T)[0], np.abs(square - square.T).max())
            error += missed * (np.abs(dual).sum() + np.abs(skew).sum() + np.abs(weights).mean())
        # What is left of it ought to be a constant less a square. The rest is taken at this size.
        form, linear = rest[: self.size**2].reshape(G.shape), rest[self.size**2 : -1]
        left = max(np.linalg.eigvalsh(form)[-1], 0) * np.trace(G) + np.abs(linear) @ np.abs(F)
        is_certificate = np.abs(linear).max() < 1e-6 * max(1, np.abs(weights).max())
        certified = rest[-1] + left if is_certificate else np.inf
        return Estimate(float(self.objective @ x), float(error), float(certified), points, F)

    def paths(self, estimate: Estimate) -> Iterator[tuple[Array, Array, Array]]:
        """For each function: the points at which it was asked, its gradients and its values."""

        def at(point: Any) -> Array:
            parts = point.decomposition_dict.items()
            return sum(
                (w * estimate.points[:, leaf.counter] for leaf, w in parts), np.zeros(self.size)
            )

        x = np.concatenate([(estimate.points.T @ estimate.points).ravel(), estimate.values, [1]])
        for triples in (each.list_of_points for each in self.functions if each.list_of_points):
            points, gradients, values = zip(*triples, strict=True)
            yield np.array([*map(at, points)]), np.array([*map(at, gradients)]), _rows(values) @ x


def _rows(expressions: Sequence[Any]) -> Any:
    dense = (
        np.concatenate([G.ravel(), F, [c]]) for G, F, c in map(expression_to_matrices, expressions)
    )
    return sparse.vstack([sparse.csr_array(each[None]) for each in dense], format="csr")


def _side(rows: Any) -> int:
    return round(rows.shape[0] ** 0.5)
