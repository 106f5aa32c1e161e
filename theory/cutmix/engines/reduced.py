"""Training in terms of the patches' outputs: from any start, at any stiffness and size.

The limit engine follows both neurons through the kink of φ. Here a patch's two inner products stay
on the line along which a pull moves them, so one output stands for both, and moves 1 + β² times as
fast as the pull. The exception is Cutout's doing. Feature noise lifts both neurons on the common
feature until the rival sits at the kink of the dominant patches, where its slope is κ/(κ + 4), with
κ = nα²/D.

Only logarithms of the parameters appear, so d may be far past the largest float.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from theory import Inconclusive
from theory.cutmix.compositions import compositions
from theory.cutmix.engines import starts
from theory.cutmix.engines.output_flow import LOCAL, MASK, NODE, System
from theory.cutmix.engines.output_steps import states_at
from theory.cutmix.engines.type_objectives import MixedTypes
from theory.cutmix.network import Array
from theory.cutmix.objectives import kept_patches
from theory.cutmix.paper import Method, Setting
from theory.simulate import integrate

# A start that moves no margin by more than this is taken to be 0.
_NO_START = 1e-2
# The flow begins so long before anything moves, in log-time.
_LEAD = 12.0
# Errors in a margin. The solver sometimes stalls at a sharp turn, so there are several.
_TOLERANCES = (1e-2, 3e-3, 3e-2, 1e-3)
# The common feature is made so heavy that it settles no faster than this, in log-time.
_FASTEST = 1e3
_MOST_STEPS = 20_000
_AROUND_AN_EVENT = np.linspace(-4, 10, 15)
_BETWEEN_EVENTS = 30
# After this many times the slowest time scale, CutMix has converged.
_SETTLING = 1e5


class Scales(NamedTuple):
    """All that the flow depends on. But for the first two, each is a logarithm."""

    P: int
    kept: int
    beta: float
    rho: tuple[float, ...]
    copies: tuple[float, ...]
    alpha: float
    dominant: float
    """D/n"""
    background: float
    """B/n"""
    end: float
    starts: tuple[float, float] = (-math.inf, -math.inf)
    """The deviation of a dominant patch's first output; a background patch's share of theirs."""
    n: float = 0.0
    """It matters only with a start."""

    @classmethod
    def of(cls, s: Setting, method: Method, end: float) -> "Scales":
        def log(value: float) -> float:
            return round(float(np.log(np.longdouble(value))), 9)

        kept, rho = kept_patches(s, method), (*map(log, s.rho),)
        rates = log(s.alpha), log(s.D / s.n), log(s.B / s.n)
        scales = cls(s.P, kept, log(s.beta), rho, (*map(log, s.copies),), *rates, log(end))
        if method == "cutmix" or s.S * (2 * log(s.n)) ** 0.5 < _NO_START:
            return scales
        dominant = s.S * starts.spread(float(s.beta))
        background = dominant * (s.sigma_b / s.sigma_d) / math.sqrt(s.P - 2)
        return scales._replace(starts=(log(dominant), log(background)), n=log(s.n))

    @property
    def featureless(self) -> float:
        """The share of the samples that have an input which its noise has to fit."""
        rare = np.logaddexp.reduce(np.add(self.rho, self.copies)[1:], initial=-math.inf)
        return float(rare) if self.kept == self.P else 0.0

    @property
    def slopes(self) -> tuple[float, float]:
        """The rival's on the common feature and the dominant patches, early and late."""
        beta, kappa = math.exp(self.beta), 2 * self.alpha + self.featureless - self.dominant
        return beta, max(beta, float(expit(kappa - math.log(4))))


class Solution(NamedTuple):
    s: Array
    states: Array
    feature: Array
    start: Array
    """(J,): in standard deviations."""
    log_masses: Array
    pull: float = math.nan
    """The largest at the end."""


def solve(scales: Scales) -> Solution:
    feature, start, log_masses = _nodes(scales)
    system = _system(scales, feature, start, log_masses)
    rates = np.array([*scales.rho, scales.dominant, scales.background, 2 * scales.alpha])
    first = -rates.max() - _LEAD
    events = [_AROUND_AN_EVENT - rate for rate in rates]
    for log_start in (each for each in scales.starts if each > 0):
        events += [_AROUND_AN_EVENT[2:-3:2] + log_start - rate for rate in rates[:-1]]
    s = np.concatenate([*events, np.linspace(first, scales.end, _BETWEEN_EVENTS)])
    s = np.unique(s[s <= scales.end].clip(first).round(6))

    # An error in a logarithm moves a margin in proportion to the output. But w is no logarithm.
    entries = system.nodes["entries"]
    outputs = np.full(entries.max() + 1, max(scales.end, 1e3))
    np.maximum.at(outputs, entries, -start[:, None] * system.masks["deviation"].max())
    is_w, state = np.isin(np.arange(len(outputs)), entries[:, 2]), _first_state(system, first)
    for atol in (each / outputs for each in _TOLERANCES):
        states = states_at(system, state, s, atol, np.where(is_w, atol, 1e-13), _MOST_STEPS)
        if len(states) == len(s):
            return Solution(s, states, feature, start, log_masses)
    raise Inconclusive("the reduced engine's solver failed")


def _nodes(scales: Scales) -> tuple[Array, Array, Array]:
    rows = []
    for k, log_mass in enumerate(np.subtract(scales.rho, math.log(2))):
        points, log_shares = np.zeros(1), np.zeros(1)
        if scales.n:
            points, log_shares = starts.nodes(log_mass + scales.n, scales.dominant - log_mass)
        rows.append([np.full(len(points), k), points, log_mass + log_shares])
    feature, start, log_masses = np.concatenate(rows, axis=1)
    return feature.astype(int), start, log_masses


def _system(scales: Scales, feature: Array, start: Array, log_masses: Array) -> System:
    copies, J = (1, 1, scales.P - 2), len(feature)
    kept, chances = compositions(copies, scales.kept)
    log_starts = np.array(scales.starts)
    largest = np.where(kept[:, 1], *log_starts)
    log_temperatures = np.maximum(largest - math.log(starts.sharpest(scales.end)), 0)
    deviations = kept[:, 1:] * np.exp(np.minimum(log_starts - log_temperatures[:, None], 50))

    gain, sliding = np.log1p(np.square(scales.slopes))
    rates = [log_masses + gain, scales.dominant + sliding, scales.background + gain]
    own = LOCAL * np.arange(J)[:, None] + np.arange(LOCAL)
    shared = LOCAL * J + np.stack(np.broadcast_arrays(feature, 0, len(scales.rho)), axis=1)
    nodes, masks = np.empty(J, NODE), np.empty(len(kept), MASK)
    nodes["start"], nodes["log_mass"], nodes["entries"] = (
        start,
        log_masses + np.take(scales.copies, feature),
        np.hstack([own, shared]),
    )
    nodes["log_rates"] = np.stack(np.broadcast_arrays(*rates), axis=1)
    masks["kept"], masks["shares"] = kept, kept / copies * chances[:, None]
    masks["log_temperature"], masks["deviation"] = log_temperatures, deviations.sum(axis=1)
    return System(
        nodes,
        masks,
        scales.alpha,
        scales.slopes,
        scales.featureless,
        -scales.dominant,
        math.log(_FASTEST),
        log_temperatures.max(),
    )


def _first_state(system: System, s: float) -> Array:
    """Up to then, each output has grown at its first rate."""
    nodes, masks, total = system.nodes, system.masks, np.logaddexp.reduce
    log_pulls = -np.logaddexp(0, np.outer(nodes["start"], masks["deviation"]))[:, :, None]
    with np.errstate(divide="ignore"):
        log_pulls = total(log_pulls + np.log(masks["shares"]), axis=1)
    feature, dominant, background = (s + nodes["log_rates"] + log_pulls).T
    places = nodes["entries"][:, 3]
    features = [total(feature[places == k]) for k in np.unique(places)]
    pulled = features[0] - math.log1p(system.slopes[0] ** 2)
    return np.concatenate(
        [np.stack([dominant, background, 0 * dominant], 1).flat, features, [pulled]]
    )


def solve_mixed(P: int, masses: tuple[float, ...], speeds: tuple[float, ...]) -> Solution:
    """Where CutMix ends. Its loss is convex in the outputs, so that does not depend on the path,
    and each output may move at any speed that it has in fact exceeded."""
    objective, rates = MixedTypes(np.full(P + 1, 1 / (P + 1)), np.array(masses)), np.array(speeds)
    z = integrate(
        lambda z, _: rates * objective.pull(z.reshape(3, -1), 0.0).ravel(),
        lambda z, _: rates[:, None] * objective.pull_jacobian(z.reshape(3, -1), 0.0),
        np.zeros(len(rates)),
        [0, _SETTLING],
        rtol=1e-10,
        atol=1e-12,
        effort=_MOST_STEPS,
    )[-1].reshape(3, -1)
    feature, dominant, background = np.log(z.clip(1e-300))
    # Each dominant noise makes up for its feature noise.
    nodes = np.stack([dominant, background, -np.exp(feature[0] - dominant)], axis=1)
    state = np.concatenate([nodes.flat, feature, feature[:1]])
    K, pull = len(masses), float(np.abs(objective.pull(z, 0.0)).max())
    return Solution(np.zeros(1), state[None], np.arange(K), np.zeros(K), np.zeros(K), pull)


def solution_at(scales: Scales, method: Method, share: Callable[..., Solution]) -> Solution:
    """Settings with the same scales `share` one."""
    if method != "cutmix":
        return share(solve, scales)
    log_masses = np.subtract(scales.rho, math.log(2))
    rates = np.stack(np.broadcast_arrays(log_masses, scales.dominant, scales.background))
    speeds = np.exp(np.minimum(rates + 2 * scales.beta + scales.end - math.log(_SETTLING), 0))
    found = share(solve_mixed, scales.P, (*np.exp(log_masses).round(9),), (*speeds.flat,))
    return found._replace(s=np.array([scales.end]), log_masses=log_masses)
