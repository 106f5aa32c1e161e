"""The three losses as Section 2 writes them, on augmented inputs that are really built.

Far too slow to train with. They are what the objectives and the recursions are compared against.
"""

import numpy as np
from scipy.special import expit

from theory.cutmix.data import Dataset
from theory.cutmix.network import Array, Network
from theory.cutmix.objectives import subsets
from theory.cutmix.paper import Method


def ell(z: Array) -> Array:
    """ℓ, the logistic loss."""
    return np.logaddexp(0, -z)


def ell_prime(z: Array) -> Array:
    return -expit(-z)


def augmented_outputs(data: Dataset, method: Method, W: Array) -> Array:
    """f_W(X_{i,C}) as (C, i), or f_W(X_{i,j,S}) as (S, i, j). Subsets are in `subsets`' order."""
    X, f, masks = data.X, Network.of(data.setting), subsets(data.setting, method)[0][..., None]
    if method == "cutmix":
        return np.array([f(W, np.where(S, X[:, None], X[None, :])) for S in masks])
    return np.array([f(W, X * kept) for kept in masks])


def loss(data: Dataset, method: Method, W: Array) -> float:
    masks, chances = subsets(data.setting, method)
    y, f = data.layout.y, augmented_outputs(data, method, W)
    if method != "cutmix":
        return chances @ ell(y * f).mean(axis=1)
    share = masks.mean(axis=1)[:, None, None]
    return chances @ (share * ell(y[:, None] * f) + (1 - share) * ell(y * f)).mean(axis=(1, 2))
