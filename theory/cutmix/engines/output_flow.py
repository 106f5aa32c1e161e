"""The differential equation of the reduced engine for ERM and Cutout, compiled.

Time is s = log τ, and the state holds logarithms, so no parameter has to fit a float. A *node* is
the samples of one feature that start alike. Its state is the log-output that training has added to
its dominant patch and to a background patch, and w: those whose feature noise is of their own class
have gained 1 + αw times as much on the dominant patch, and the others 1 − αw times. After the nodes
come the log-output of each feature, and last the logarithm of all the pull on the common one.

Keeping w apart is what makes stiffness harmless: the common feature is held in place by a
difference of two pulls that are equal to within α.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from theory.cutmix.network import Array

LOCAL = 3
"""How many entries of the state each node has."""

# The common feature is made so heavy that it settles no faster than this, in log-time.
_LOG_FASTEST = math.log(1e3)
# A trial step of the solver may overshoot. This keeps what it sees there finite.
_LARGEST_EXPONENT = 60.0
_IMAGINARY_STEP = 1e-30


class System(NamedTuple):
    """J nodes and Q masks. A mask is a way to cut an input."""

    kept: Array
    """(Q, 3): how many feature, dominant and background patches a mask keeps."""
    shares: Array
    """(Q, 3): its chance, times the share that it keeps of each kind."""
    log_temperatures: Array
    """(Q,): margins are in these units."""
    starts: Array
    """(J, Q): the margins at τ = 0."""
    log_masses: Array
    """(J,): shares of the training set."""
    log_rates: Array
    """(J, 3): how fast a unit of pull moves a node's feature, dominant and background patch."""
    entries: Array
    """(J, 6): where the state has a node's own three, its feature, and the common feature's two."""
    log_alpha: float
    slopes: tuple[float, float]
    """Of the rival neuron on the common feature, before and after τ = 1/α."""
    log_held_until: float
    """The τ up to which inputs without their feature pull at full strength."""


@njit(cache=True)
def _exp(x: complex) -> complex:
    return np.exp(x if x.real < _LARGEST_EXPONENT else 0 * x + _LARGEST_EXPONENT)


@njit(cache=True)
def _softplus(x: complex) -> complex:
    return x + np.log(1 + np.exp(-x)) if x.real > 0 else np.log(1 + np.exp(x))


@njit(cache=True)
def _pull(margin: complex, offset: complex, alpha: float) -> tuple[complex, complex]:
    """The logarithm of the mean pull at margin ± α·offset, and its relative half-spread over α."""
    if abs(alpha * offset.real) < 1e-5:
        log_pull = -_softplus(margin)
        return log_pull, (np.exp(log_pull) - 1) * offset
    same, other = -_softplus(margin + alpha * offset), -_softplus(margin - alpha * offset)
    both = _softplus(same - other)
    return other + both - math.log(2), (1 - 2 * np.exp(-both)) / alpha


@njit(cache=True)
def _of_node(system: System, j: int, s: float, x: Array, speeds: Array) -> None:
    """Fill `speeds` with what the node adds to the speed of each of its entries, `x`."""
    dominant, background, w, feature, common, pulled = x
    log_alpha, (early, late) = system.log_alpha, system.slopes
    slope = early + (late - early) / (1 + math.exp(min(-s - log_alpha, _LARGEST_EXPONENT)))
    held = 2 * log_alpha + min(s - system.log_temperatures.max(), system.log_held_until)
    on_common = math.log(1 + slope**2) - _softplus(held - _LOG_FASTEST) - common
    on_common += system.log_masses[j]
    is_common = system.entries[j, 3] == system.entries[j, 4]

    speeds[:] = 0
    for q in range(len(system.kept)):
        kept, shares, unit = system.kept[q], system.shares[q], system.log_temperatures[q]
        noise = kept[1] * _exp(dominant - unit)
        margin = system.starts[j, q] + noise
        margin += kept[0] * _exp(feature - unit) + kept[2] * _exp(background - unit)
        offset = kept[1] * _exp(common - unit) + w * noise
        log_pull, spread = _pull(margin, offset, math.exp(log_alpha))
        log_pull += s
        if shares[0] and is_common:
            speeds[4] += shares[0] * _exp(log_pull + on_common)
            speeds[5] += shares[0] * _exp(log_pull + system.log_masses[j] - pulled)
        elif shares[0]:
            speeds[3] += shares[0] * _exp(log_pull + system.log_rates[j, 0] - feature)
        if shares[1]:
            gain = shares[1] * _exp(log_pull + system.log_rates[j, 1] - dominant)
            speeds[0] += gain
            speeds[2] += gain * (spread - w)
            speeds[4] += shares[1] * spread * _exp(log_pull + on_common + 2 * log_alpha)
        speeds[1] += shares[2] * _exp(log_pull + system.log_rates[j, 2] - background)


@njit(cache=True)
def velocity(state: Array, s: float, system: System) -> Array:
    total, speeds = np.zeros(len(state)), np.empty(6)
    for j, entries in enumerate(system.entries):
        _of_node(system, j, s, state[entries], speeds)
        for row, entry in enumerate(entries):
            total[entry] += speeds[row]
    return total


@njit(cache=True)
def jacobian(state: Array, s: float, system: System) -> Array:
    """By complex steps, which are exact to rounding."""
    total, speeds = np.zeros((len(state), len(state))), np.empty(6, np.complex128)
    for j, entries in enumerate(system.entries):
        for column, moved in enumerate(entries[:-1]):
            x = state[entries] + 0j
            x[column] += _IMAGINARY_STEP * 1j
            _of_node(system, j, s, x, speeds)
            for row, entry in enumerate(entries):
                total[entry, moved] += speeds[row].imag / _IMAGINARY_STEP
        total[-1, -1] -= speeds[-1].real
    return total
