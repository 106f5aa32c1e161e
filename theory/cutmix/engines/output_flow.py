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
from typing import Any, NamedTuple

import numpy as np

from theory.cutmix.network import Array
from theory.simulate import Field, compiler

_compiled = compiler(__file__)

LOCAL = 3
"""How many entries of the state each node has."""

# A trial step of the solver may overshoot. This keeps what it sees there finite.
_LARGEST_EXPONENT = 60.0
# Past these, exp and the curve in softplus are lost to rounding, and are not worth their time.
_SMALLEST_EXPONENT, _LEVEL = -600.0, 40.0
_IMAGINARY_STEP = 1e-30
_NO_NUDGE = (0.0,) * 5
_NUDGES = tuple(map(tuple, (_IMAGINARY_STEP * 1j * np.eye(5)).tolist()))

MASK = np.dtype(
    [
        ("kept", float, 3),  # How many feature, dominant and background patches it keeps.
        ("shares", float, 3),  # Its chance, times the share that it keeps of each kind.
        ("log_temperature", float),  # Margins are in this unit.
        ("deviation", float),  # Of the margins at τ = 0.
    ]
)
"""A way to cut an input."""
NODE = np.dtype(
    [
        ("start", float),  # In deviations.
        ("log_mass", float),  # Its share of the training set.
        ("log_rates", float, 3),  # How fast a unit of pull moves each kind of patch.
        ("entries", int, 6),  # In the state: its own three, its feature, the common feature's two.
    ]
)


class System(NamedTuple):
    """Records, and few of them: the solver calls thousands of times, and each array has a cost."""

    nodes: Array
    masks: Array
    log_alpha: float
    slopes: tuple[float, float]
    """Of the rival neuron on the common feature, before and after τ = 1/α."""
    log_featureless: float
    """The share of the samples whose noise has to fit an input."""
    log_held_until: float
    """The τ up to which those inputs pull at full strength."""
    log_fastest: float


@_compiled
def _times_exp(factor: float, x: complex) -> complex:
    if not factor or x.real < _SMALLEST_EXPONENT:
        return 0.0
    return factor * np.exp(x if x.real < _LARGEST_EXPONENT else _LARGEST_EXPONENT)


@_compiled
def _softplus(x: complex) -> complex:
    slight = np.log(1 + np.exp(-x if x.real > 0 else x)) if abs(x.real) < _LEVEL else 0.0
    return x + slight if x.real > 0 else slight


@_compiled
def _pull(margin: complex, offset: complex, alpha: float) -> tuple[complex, complex]:
    """The logarithm of the mean pull at margin ± α·offset, and its relative half-spread over α."""
    if abs(alpha * offset.real) < 1e-5:
        log_pull = -_softplus(margin)
        return log_pull, (_times_exp(1.0, log_pull) - 1) * offset
    same, other = -_softplus(margin + alpha * offset), -_softplus(margin - alpha * offset)
    both = _softplus(same - other)
    return other + both - math.log(2), (1 - 2 * np.exp(-both)) / alpha


@_compiled
def _speeds(state: Array, s: float, nudge: tuple[complex, ...], system: tuple[Any, ...]) -> Array:
    """(J, 6): what each node adds to the speed of its entries, were it to find them so nudged."""
    nodes, masks, log_alpha, (early, late), log_featureless, log_held_until, log_fastest = system
    slope = early + (late - early) / (1 + math.exp(min(-s - log_alpha, _LARGEST_EXPONENT)))
    held = 2 * log_alpha + log_featureless + min(s - masks["log_temperature"].max(), log_held_until)
    lightness, alpha = math.log(1 + slope**2) - _softplus(held - log_fastest), math.exp(log_alpha)

    speeds = np.full((len(nodes), 6), 0 * nudge[0])
    for j, node in enumerate(nodes):
        at, rates = node.entries, node.log_rates
        dominant, background = state[at[0]] + nudge[0], state[at[1]] + nudge[1]
        w, feature = state[at[2]] + nudge[2], state[at[3]] + nudge[3]
        common, pulled = state[at[4]] + nudge[4], state[at[5]]
        on_common = lightness + node.log_mass - common
        for mask in masks:
            kept, shares, unit = mask.kept, mask.shares, mask.log_temperature
            noise = _times_exp(kept[1], dominant - unit)
            margin = node.start * mask.deviation + noise
            margin += _times_exp(kept[0], feature - unit) + _times_exp(kept[2], background - unit)
            log_pull, spread = _pull(margin, _times_exp(kept[1], common - unit) + w * noise, alpha)
            log_pull += s
            if at[3] == at[4]:
                speeds[j, 4] += _times_exp(shares[0], log_pull + on_common)
                speeds[j, 5] += _times_exp(shares[0], log_pull + node.log_mass - pulled)
            else:
                speeds[j, 3] += _times_exp(shares[0], log_pull + rates[0] - feature)
            gain = _times_exp(shares[1], log_pull + rates[1] - dominant)
            speeds[j, 0] += gain
            speeds[j, 1] += _times_exp(shares[2], log_pull + rates[2] - background)
            speeds[j, 2] += gain * (spread - w)
            speeds[j, 4] += spread * _times_exp(shares[1], log_pull + on_common + 2 * log_alpha)
    return speeds


@_compiled
def _velocity(state: Array, s: float, system: tuple[Any, ...], total: Array) -> None:
    nodes, total[:] = system[0], 0
    for (j, row), speed in np.ndenumerate(_speeds(state, s, _NO_NUDGE, system)):
        total[nodes[j].entries[row]] += speed


@_compiled
def _jacobian(state: Array, s: float, system: tuple[Any, ...], total: Array) -> None:
    """By complex steps, which are exact to rounding."""
    nodes, total[:] = system[0], 0
    for column, nudge in enumerate(_NUDGES):
        speeds = _speeds(state, s, nudge, system)
        for (j, row), speed in np.ndenumerate(speeds):
            at = nodes[j].entries
            total[at[row], at[column]] += speed.imag / _IMAGINARY_STEP
    total[-1, -1] -= speeds[:, -1].real.sum()


def fields_of(system: System) -> tuple[Field, Field]:
    """The velocity and its Jacobian. Each returns the same array every time, filled anew."""
    size, plain = system.nodes["entries"].max() + 1, tuple(system)
    speeds, slopes = np.empty(size), np.empty((size, size))

    def velocity(state: Array, s: float) -> Array:
        _velocity(state, s, plain, speeds)
        return speeds

    def jacobian(state: Array, s: float) -> Array:
        _jacobian(state, s, plain, slopes)
        return slopes

    return velocity, jacobian
