"""Section H.2: the CutMix loss as a convex function h of the atoms' outputs Z."""

import math
import warnings
from functools import cached_property

import numpy as np

from theory import Inconclusive
from theory.cutmix.data import Dataset
from theory.cutmix.engines.gram import Gram
from theory.cutmix.lemmas.minimizer import Equations
from theory.cutmix.literal import ell, ell_prime
from theory.cutmix.network import Array, Network
from theory.cutmix.objectives import subsets
from theory.cutmix.paper import Setting

# The solver's answer is trusted if a Newton step from it is shorter than this.
SOLVER_ERROR = 1e-3
_STATIONARY = 1e-7
_STEPS_PER_LOOK, _MOST_LOOKS = 200, 300


def ell_second(z: Array) -> Array:
    return ell_prime(z) * ell_prime(-z)


class ConvexLoss:
    """h(Z), from one vector a_{i,j,S} for every pair of samples and every subset."""

    def __init__(self, data: Dataset) -> None:
        self.data, layout = data, data.layout
        masks, chances = subsets(data.setting, "cutmix")
        self.e = np.eye(layout.size, dtype=int)[layout.atom_at.T]
        """(n, P, atoms): e_i^(p)."""
        inside = (masks @ self.e).swapaxes(0, 1)
        self._A = (inside[:, :, None] + inside[::-1, None, :]).reshape(-1, layout.size)
        by_subset = (chances[:, None, None] / layout.n**2, masks.mean(axis=1)[:, None, None])
        self._weight, self._share, self._y_i, self._y_j = (
            each.ravel() for each in np.broadcast_arrays(*by_subset, layout.y[:, None], layout.y)
        )

    def a(self, i: int, j: int, S: set[int]) -> Array:
        return sum(self.e[i if p in S else j, p] for p in range(self.data.layout.P))

    def value(self, Z: Array) -> float:
        f, share = self._A @ Z, self._share
        return self._weight @ (share * ell(self._y_i * f) + (1 - share) * ell(self._y_j * f))

    def gradient(self, Z: Array) -> Array:
        f, share, y_i, y_j = self._A @ Z, self._share, self._y_i, self._y_j
        slopes = share * y_i * ell_prime(y_i * f) + (1 - share) * y_j * ell_prime(y_j * f)
        return (self._weight * slopes) @ self._A

    def hessian(self, Z: Array, *, mixed: bool = True) -> Array:
        """Without `mixed`, only the inputs that come whole from one sample count."""
        weight = self._weight * (mixed | (self._share % 1 == 0))
        return (self._A.T * weight * ell_second(self._A @ Z)) @ self._A

    @cached_property
    def Z_hat(self) -> Array:
        """The minimiser according to Lemma 31."""
        layout = self.data.layout
        z = Equations(layout.P, np.sum(layout.y > 0) / np.sum(layout.y < 0)).root()
        return np.where(layout.classes > 0, z[0], -z[1])

    def minimize(self) -> Array:
        """The minimiser according to a conic solver, which is told of no symmetry."""
        import cvxpy

        Z = cvxpy.Variable(self._A.shape[1])
        labels = self._share * (self._y_i > 0) + (1 - self._share) * (self._y_j > 0)
        weight = self._weight * self.data.layout.n**2
        # Each mixed input arises in several ways, and needs only one cone.
        inputs, which = np.unique(self._A, axis=0, return_inverse=True)
        h = np.bincount(which, weight) @ cvxpy.logistic(inputs @ Z)
        h -= (weight * labels) @ self._A @ Z
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Its own opinion of its accuracy is not reliable.
            try:
                cvxpy.Problem(cvxpy.Minimize(h)).solve(solver=cvxpy.CLARABEL)
            except cvxpy.SolverError:
                raise Inconclusive("Clarabel failed on h(Z)") from None
        found = Z.value
        if found is None or np.abs(self._newton_step(found)).max() > SOLVER_ERROR:
            raise Inconclusive("Clarabel did not reach a minimum of h(Z)")
        for _ in range(3):
            found = found - self._newton_step(found)
        return found

    def _newton_step(self, Z: Array) -> Array:
        return np.linalg.solve(self.hessian(Z), self.gradient(Z))


def Z_of(data: Dataset, W: Array) -> Array:
    return Network.of(data.setting).outputs(data.atoms @ W)


def jacobian(data: Dataset, W: Array) -> Array:
    """J(W), with its rows in the order of `W.ravel()`."""
    network = Network.of(data.setting)
    slopes = network.phi.slope(data.atoms @ W) * network.signs
    return np.einsum("ad,as->dsa", data.atoms, slopes).reshape(W.size, -1)


def least_singular_value(setting: Setting) -> float:
    """σ_min(J(0)) for orthogonal noise. No W has a smaller one, since there every slope is β.

    J(0)ᵀJ(0) is 2β² times the atoms' Gram matrix. Its one nontrivial block couples a first feature
    with the mean of the m dominant patches that hold it: [[1, α√m], [α√m, D + α²m]].
    """
    trace = 1 + setting.D + setting.alpha**2 * setting.n / 2
    smaller = 2 * setting.D / trace / (1 + math.sqrt(1 - 4 * setting.D / trace / trace))
    return setting.beta * math.sqrt(2 * min(smaller, setting.B))


def trained_to_a_standstill(data: Dataset) -> Array:
    """Z where CutMix descent comes to rest."""
    engine, Z = Gram(data, "cutmix"), Z_of(data, data.W0)
    for _ in range(_MOST_LOOKS):
        for _ in range(_STEPS_PER_LOOK):
            engine.step()
        Z, earlier = Z_of(data, engine.weights()), Z
        if np.abs(Z - earlier).max() < _STATIONARY * _STEPS_PER_LOOK * data.setting.eta:
            return Z
    raise Inconclusive("descent did not come to rest")
