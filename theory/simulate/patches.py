"""The data law: samples made of patches of signal and Gaussian noise."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from theory.errors import InputError
from theory.simulate.backends import Array


@dataclass(frozen=True)
class Patches:
    """n samples of P patches, less their Gaussian draws.

    There are K orthonormal signal directions v_k. Patch p of sample i is Σ_k `signal[i, p, k]` v_k,
    plus Gaussian noise of deviation `noise[i, p]` in each direction that is orthogonal to them.
    """

    y: Array
    """(n,): the labels, ±1."""
    signal: Array
    """(n, P, K)"""
    noise: Array
    """(n, P), or (P,) if all samples are alike."""

    def __post_init__(self) -> None:
        y, signal, noise = (np.asarray(e, float) for e in (self.y, self.signal, self.noise))
        if (
            signal.ndim != 3
            or y.shape != signal.shape[:1]
            or noise.shape not in ((), signal.shape[:2], signal.shape[1:2])
        ):
            raise InputError(
                "Patches needs shapes (n,), (n, P, K) and (n, P) for y, signal and noise, "
                f"not {y.shape}, {signal.shape} and {noise.shape}."
            )
        if (np.abs(y) != 1).any():
            raise InputError("Patches needs labels of 1 and -1.")
        if not (np.isfinite(signal).all() and (noise >= 0).all() and np.isfinite(noise).all()):
            raise InputError("Patches needs a finite signal, and a finite noise of 0 or more.")
        noise = np.broadcast_to(noise, signal.shape[:2])
        for name, value in (("y", y), ("signal", signal), ("noise", noise)):
            object.__setattr__(self, name, value)


Law = Callable[[np.random.Generator, int], Patches]
"""Given a generator and a number, so many independent samples."""


def signal_and_noise(mu: float, sigma: float, *, patches: int = 2, flip: float = 0) -> Law:
    """The first patch is a random sign times a vector of norm `mu`, and the others are noise of
    deviation `sigma`. The label is that sign, flipped with chance `flip`."""
    if patches < 1 or not 0 <= flip <= 1:
        raise InputError("signal_and_noise needs 1 patch or more, and a `flip` from 0 to 1.")
    return partial(_signal_and_noise, mu, sigma, patches, flip)


def _signal_and_noise(
    mu: float, sigma: float, patches: int, flip: float, rng: np.random.Generator, n: int
) -> Patches:
    sign, is_first = rng.choice([1, -1], n), np.arange(patches) == 0
    y = np.where(rng.random(n) < flip, -sign, sign)
    return Patches(y, mu * np.outer(sign, is_first)[..., None], sigma * ~is_first)
