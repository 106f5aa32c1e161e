"""One run of gradient descent on a law of patches, and what a paper's lemmas ask of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Literal

import numpy as np

from theory._seeds import seeded
from theory.errors import Inconclusive, InputError
from theory.simulate import functions, memory
from theory.simulate.backends import Array, backend_named
from theory.simulate.bases import BASES, Basis
from theory.simulate.functions import Function
from theory.simulate.patches import Law, Patches
from theory.simulate.steps import spaced_steps, strides

_MOST_STEPS = 10**9
_RECORDS = 60
_STEPS_PER_LOOK = 10


@dataclass(frozen=True, eq=False)
class Training:
    """A run, at T recorded steps. An axis of length 2 has the neurons of class 1, then of class −1,
    and is followed by one of length m, the width."""

    steps: Array
    """(T,), from 0."""
    data: Patches
    W: Array
    """(T, 2, m, dim): the neurons, in an orthonormal basis whose first K vectors are the v_k."""
    noise: Array
    """(T, 2, m, n, P): the ρ of w = w⁰ + Σ γ v + Σ ρ ξ/‖ξ‖², and 0 where a patch has no noise."""
    margins: Array
    """(T, n): y f on the training set."""
    train_loss: Array
    """(T,)"""
    _tester: "_Tester" = field(repr=False)
    _basis: Basis = field(repr=False)

    @cached_property
    def X(self) -> Array:
        """(n, P, dim): the training set, in that basis."""
        return self._basis.samples()

    @property
    def xi(self) -> Array:
        """(n, P, dim − K): the Gaussian part of each patch."""
        return self.X[..., self.data.signal.shape[2] :]

    @property
    def on_signal(self) -> Array:
        """(T, 2, m, K): ⟨w, v_k⟩."""
        return self.W[..., : self.data.signal.shape[2]]

    @property
    def signal(self) -> Array:
        """(T, 2, m, K): the γ of that decomposition, ⟨w − w⁰, v_k⟩."""
        return self.on_signal - self.on_signal[0]

    @cached_property
    def on_noise(self) -> Array:
        """(T, 2, m, n, P): ⟨w, ξ⟩."""
        return self._basis.on_noise(self.W)

    @property
    def test_error(self) -> Array:
        """(T,): the share of fresh samples that are classified wrongly. A tie counts as half."""
        return self._tested[0]

    @property
    def test_loss(self) -> Array:
        """(T,)"""
        return self._tested[1]

    @cached_property
    def _tested(self) -> Array:
        return self._tester.on(self.W)


@dataclass(frozen=True)
class _Tester:
    """Fresh noise meets the neurons only in a Gaussian vector with one entry for each."""

    fresh: Patches
    signs: Array
    activation: Function
    loss: Function | str
    seed: object

    def on(self, history: Array) -> Array:
        fresh, K, found = self.fresh, self.fresh.signal.shape[2], []
        loss = functions.checked(self.loss, functions.LOSSES, "loss")
        normals = seeded(self.seed, "test noise").standard_normal(
            (*fresh.noise.shape, len(self.signs))
        )
        for W in history.reshape(len(history), len(self.signs), -1):
            factor = np.linalg.qr(W[:, K:].T, mode="r")
            noise = fresh.noise[..., None] * (normals[..., : len(factor)] @ factor)
            with np.errstate(over="ignore"):
                outputs = self.activation.value(fresh.signal @ W[:, :K].T + noise) @ self.signs
                margins = fresh.y * outputs.sum(axis=1)
                found.append((np.mean(1 - np.sign(margins)) / 2, loss.value(margins).mean()))
        return np.array(found).T


@dataclass(frozen=True)
class _MeanLoss:
    function: Function
    y: Array
    xp: Any

    def loss(self, z: Array) -> float:
        return float(self.xp.mean(self.function.value(self.y * self.xp.sum(z, axis=0))))

    def pull(self, z: Array) -> Array:
        slopes = self.function.slope(self.y * self.xp.sum(z, axis=0))
        return self.xp.broadcast_to(-self.y * slopes, z.shape)


def train(
    law: Law,
    *,
    n: float,
    d: float,
    width: float,
    eta: float,
    sigma_0: float,
    steps: float,
    activation: Function | str = "relu",
    loss: Function | str = "logistic",
    pooling: Literal["mean", "sum"] = "mean",
    until_loss: float | None = None,
    record: Sequence[int] | None = None,
    test_size: int = 4000,
    seed: object = 0,
    engine: Literal["gram", "orthogonal"] = "gram",
    growth: float = 0,
    device: str | None = None,
    backend: str | None = None,
) -> Training:
    """Train f = F₁ − F₋₁, where F_j pools σ(⟨w, patch⟩) over class j's neurons, and sums patches.

    Args:
        law: `law(rng, n)` gives `Patches`. It draws the test samples too.
        n: The number of samples. Like `width` and `steps`, it is rounded.
        d: The dimension, up to 1e300. It costs nothing.
        width: The neurons of each class. Their entries start as N(0, `sigma_0`²).
        eta: The step of gradient descent on the mean loss.
        until_loss: Stop sooner, within ten steps of the training loss being this low.
        record: The steps to keep, beside the first and last. By default 60, spaced in log time.
        seed: Fixes the data and the start, together with nothing else.
        engine: `orthogonal` drops the overlaps between noise patches, so a step is linear in n.
        growth: Take this share of the steps so far as one. It suits a loss that keeps flattening.
        device: One of PyTorch's, such as "cuda". By default NumPy does the work.
        backend: "numpy", "torch", "cupy" or "array-api-strict".

    Raises:
        Inconclusive: If training overflows, or would not fit in memory.
    """
    for name, value, least in (
        ("n", n, 1),
        ("d", d, 1),
        ("width", width, 1),
        ("test_size", test_size, 1),
        ("steps", steps, 0),
        ("eta", eta, 0),
        ("sigma_0", sigma_0, 0),
        ("growth", growth, 0),
    ):
        if not least <= value < math.inf:
            raise InputError(f"{name} = {value}: give a finite number, {least} or more.")
    if pooling not in ("mean", "sum"):
        raise InputError(f'pooling = {pooling!r}: give "mean" or "sum".')
    if engine not in BASES:
        raise InputError(f'engine = {engine!r}: give "gram" or "orthogonal".')
    if min(steps, (1 + math.log1p(growth * steps)) / growth if growth else steps) > _MOST_STEPS:
        raise Inconclusive(f"{steps:g} steps are too many to take: the limit is {_MOST_STEPS:g}")
    arrays = backend_named(backend or ("numpy" if device in (None, "cpu") else "torch"), device)
    n, width, steps = round(n), round(width), round(steps)
    wanted = spaced_steps(steps, _RECORDS) if record is None else record
    kept = {0, steps, *(round(each) for each in wanted if 0 <= each <= steps)}
    phi = functions.checked(activation, functions.ACTIVATIONS, "activation")
    fresh = _drawn(law, seeded(seed, "test"), test_size)
    floats = BASES[engine].floats(n * fresh.noise.shape[1], 2 * width, d, len(kept))
    if memory.FLOAT_BYTES * floats > arrays.available_bytes():
        raise Inconclusive(f"{n:.3g} samples and {2 * width:.3g} neurons do not fit in memory")
    data = _drawn(law, rng := seeded(seed, "data"), n)
    if d <= (K := data.signal.shape[2]):
        raise InputError(f"d = {d:g}: needs room for noise beside the {K} signal directions.")
    basis = BASES[engine](data, round(d), 2 * width, sigma_0, rng)
    signs = np.repeat([1.0, -1.0], width) / (width if pooling == "mean" else 1)
    function = functions.checked(loss, functions.LOSSES, "loss")
    descent = basis.descent(
        signs, phi, _MeanLoss(function, arrays.put(data.y), arrays.xp), eta, arrays
    )
    lengths = chain(*(strides(*ends, growth) for ends in pairwise(sorted(kept))), [0])
    step, records = 0, []
    with np.errstate(all="ignore"):
        for count, stride in enumerate(lengths):
            if step in kept or count % _STEPS_PER_LOOK == 0:
                if not math.isfinite(reached := descent.loss()):
                    raise Inconclusive(f"training has overflowed by step {step}: lower eta")
                is_last = not stride or (until_loss is not None and reached <= until_loss)
                if is_last or step in kept:
                    records.append((step, *basis.state_of(descent), descent.outputs(), reached))
                if is_last:
                    break
            descent.step(stride)
            step += stride
    times, W, rho, outputs, losses = map(np.array, zip(*records, strict=True))
    return Training(
        steps=times if times.dtype == int else times.astype(float),
        data=data,
        W=W.reshape(len(times), 2, width, -1),
        noise=rho.reshape(len(times), 2, width, *data.noise.shape),
        margins=data.y * outputs.sum(axis=1),
        train_loss=losses,
        _tester=_Tester(fresh, signs, phi, loss, seed),
        _basis=basis,
    )


def _drawn(law: Law, rng: np.random.Generator, n: int) -> Patches:
    if not isinstance(patches := law(rng, n), Patches) or len(patches.y) != n:
        raise InputError("A law is a function of (rng, n) that returns Patches of n samples.")
    return patches
