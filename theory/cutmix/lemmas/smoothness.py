"""Lemmas 33, 35 and 36: how large gradients are, and how fast they change."""

import numpy as np

from theory.cutmix.data import Dataset
from theory.cutmix.engines.dense import Dense
from theory.cutmix.network import Array, Network
from theory.cutmix.objectives import objective
from theory.cutmix.paper import Method


def descent(data: Dataset, steps: int) -> tuple[Array, Array]:
    """The CutMix loss at W⁰ and after each step, and the squared gradient norm before each."""
    engine = Dense(data, "cutmix")
    losses, squares = [engine.loss()], []
    for _ in range(steps):
        squares.append(np.sum(engine.gradient(engine.weights()) ** 2))
        engine.step()
        losses.append(engine.loss())
    return np.array(losses), np.array(squares)


def summed_over(data: Dataset, method: Method, feature: int, W: Array) -> tuple[float, Array, int]:
    """The loss summed over one V_{s,k}, its gradient, and |V_{s,k}|."""
    members, network = data.layout.feature == feature, Network.of(data.setting)
    X = data.X[members].swapaxes(0, 1)
    loss, z = objective(data.setting, method, data.layout.y[members]), network.outputs(X @ W)
    pushes = loss.pull(z)[..., None] * network.phi.slope(X @ W) * network.signs
    return loss.loss(z) * members.sum(), -np.einsum("pid,pis->ds", X, pushes), int(members.sum())
