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

from theory.cutmix.network import Array
from theory.simulate import compiler

_compiled = compiler(__file__)

LOCAL = 3
"""How many entries of the state each node has."""

# A trial step of the solver may overshoot. This keeps what it sees there finite.
_LARGEST_EXPONENT = 60.0
# Past these, exp and the curve in softplus are lost to rounding, and are not worth their time.
_SMALLEST_EXPONENT, _LEVEL = -600.0, 40.0
# For the Jacobian, which guides the solver's iterations and has no say in where they end.
_NUDGE = 2.0**-24
_ENTRIES = 6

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
        ("entries", int, _ENTRIES),  # Its own three, its feature, the common feature's two.
    ]
)


class System(NamedTuple):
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
    hottest: float
    """The largest of the masks' `log_temperature`."""


@_compiled
def _times_exp(factor: float, x: float) -> float:
    if not factor or x < _SMALLEST_EXPONENT:
        return 0.0
    return factor * math.exp(x if x < _LARGEST_EXPONENT else _LARGEST_EXPONENT)


@_compiled
def _softplus(x: float) -> float:
    slight = math.log(1 + math.exp(-abs(x))) if abs(x) < _LEVEL else 0.0
    return x + slight if x > 0 else slight


@_compiled
def _pull(margin: float, offset: float, alpha: float) -> tuple[float, float]:
    """The logarithm of the mean pull at margin ± α·offset, and its relative half-spread over α."""
    if abs(alpha * offset) < 1e-5:
        log_pull = -_softplus(margin)
        return log_pull, (_times_exp(1.0, log_pull) - 1) * offset
    same, other = -_softplus(margin + alpha * offset), -_softplus(margin - alpha * offset)
    both = _softplus(same - other)
    return other + both - math.log(2), (1 - 2 * math.exp(-both)) / alpha


@_compiled
def _speeds(
    node: Array, masks: Array, state: Array, s: float, lightness: float, log_alpha: float
) -> tuple[float, ...]:
    """What this node adds to the speed of each of its entries."""
    at, rates, alpha = node.entries, node.log_rates, math.exp(log_alpha)
    dominant, background, w = state[at[0]], state[at[1]], state[at[2]]
    feature, common, pulled = state[at[3]], state[at[4]], state[at[5]]
    weight = lightness + node.log_mass - common
    on_dominant = on_background = on_w = on_feature = on_common = on_pulled = 0.0
    for mask in masks:
        kept, shares, unit = mask.kept, mask.shares, mask.log_temperature
        noise = _times_exp(kept[1], dominant - unit)
        margin = node.start * mask.deviation + noise
        margin += _times_exp(kept[0], feature - unit) + _times_exp(kept[2], background - unit)
        log_pull, spread = _pull(margin, _times_exp(kept[1], common - unit) + w * noise, alpha)
        log_pull += s
        if at[3] == at[4]:
            on_common += _times_exp(shares[0], log_pull + weight)
            on_pulled += _times_exp(shares[0], log_pull + node.log_mass - pulled)
        else:
            on_feature += _times_exp(shares[0], log_pull + rates[0] - feature)
        gain = _times_exp(shares[1], log_pull + rates[1] - dominant)
        on_dominant += gain
        on_background += _times_exp(shares[2], log_pull + rates[2] - background)
        on_w += gain * (spread - w)
        on_common += spread * _times_exp(shares[1], log_pull + weight + 2 * log_alpha)
    return on_dominant, on_background, on_w, on_feature, on_common, on_pulled


@_compiled
def fill(system: System, field: Array, state: Array, s: float) -> None:
    """The velocity goes into the first row of `field`, and its Jacobian into any others."""
    (
        nodes,
        masks,
        log_alpha,
        (early, late),
        log_featureless,
        log_held_until,
        log_fastest,
        hottest,
    ) = system
    slope = early + (late - early) / (1 + math.exp(min(-s - log_alpha, _LARGEST_EXPONENT)))
    held = 2 * log_alpha + log_featureless + min(s - hottest, log_held_until)
    lightness = math.log(1 + slope * slope) - _softplus(held - log_fastest)
    field.fill(0.0)
    for node in nodes:
        at, speeds = node.entries, _speeds(node, masks, state, s, lightness, log_alpha)
        for i in range(_ENTRIES):
            field[0, at[i]] += speeds[i]
        for j in range(_ENTRIES * (len(field) > 1)):
            if j != 3 or at[3] != at[4]:  # The common feature is named twice.
                was = state[at[j]]
                state[at[j]] = was + _NUDGE
                nudged = _speeds(node, masks, state, s, lightness, log_alpha)
                state[at[j]] = was
                for i in range(_ENTRIES):
                    field[1 + at[i], at[j]] += (nudged[i] - speeds[i]) / _NUDGE
