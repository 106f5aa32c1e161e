"""Lemma 10's coefficients and the inner products, from the outputs that the reduced engine follows.

Each neuron books a pull with the slope that it has at the time. Arrays hold long doubles.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit

from theory.cutmix.engines.output_flow import LOCAL
from theory.cutmix.engines.reduced import Scales, Solution, solution_at
from theory.cutmix.network import Array
from theory.cutmix.paper import Method, Setting
from theory.cutmix.trace import DOMINANT, OWN, RIVAL, Groups, Trace

_ROLES = np.array([[1], [-1]])


@dataclass(frozen=True)
class _ReducedTrace(Trace):
    """It keeps its outputs, which would be lost as differences of far larger inner products."""

    z: Array
    visible: Array
    """(T, 2, F): inner products with the features that give the same outputs on test data."""

    def outputs(self, groups: Array | slice = slice(None)) -> Array:
        return self.z[..., groups]

    def at(self, times: Array | slice) -> Self:
        return replace(super().at(times), z=self.z[times], visible=self.visible[times])

    def _on_features_for_tests(self) -> Array:
        return self.visible


def follow(s: Setting, method: Method, end: float, share: Callable[..., Solution]) -> Trace:
    """The reduced flow up to ηt = `end`. Of CutMix's, the end alone."""
    scales = Scales.of(s, method, end)
    solution = solution_at(scales, method, share)
    groups, nodes = _groups(s, solution), LOCAL * len(solution.feature)
    tau, grown = (_from_zero(np.exp(_long(each))) for each in solution[:2])
    features, beta = grown[:, nodes:-1], _long(s.beta)
    slide = max(beta, scales.slopes[1])

    signs = 1 - 2 * groups.u
    added = np.stack([grown[:, 0:nodes:LOCAL], grown[:, 1:nodes:LOCAL]], axis=1).repeat(2, axis=2)
    w = _from_zero(solution.states[:, 2:nodes:LOCAL]).repeat(2, axis=1)
    added[:, 0] *= np.maximum(1 + s.alpha * w * signs, 0)
    start = np.outer(np.exp(_long(scales.starts)), solution.start.repeat(2))
    noise = start + added
    noise[:, 0] += s.alpha * features[:, :1] * signs
    rho = _on_noise(added, noise, beta, slide)
    moved = rho * _ROLES[..., None]

    pull = np.hstack([grown[:, -1:], features[:, 1:] / (1 + beta**2)])
    gamma = np.stack([_through_the_ramp(pull, beta, s.r), beta * pull], axis=1)
    lifted = expit(solution.s + scales.alpha) * np.diff(pull[:, 0])
    gamma[1:, RIVAL, 0] += (slide - beta) * lifted.cumsum()
    on_features, visible = gamma * _ROLES, gamma * _ROLES
    visible[..., 0] = np.outer(features[:, 0], [1, -beta]) / (1 + beta**2)
    if method == "erm" and max(s.copies) == 1:
        same, other = (moved[:, :, 0] * groups.count / s.D).reshape(len(tau), 2, -1, 2).sum(2).T
        on_features[..., 0] += s.alpha * (same + other[::-1]).T
    else:  # That sum would cancel to nothing.
        on_features[..., 0] = visible[..., 0]
        if slide > beta:
            kink = np.average(rho[:, RIVAL, 0], axis=1, weights=groups.count) / s.alpha
            on_features[..., 0] = kink[:, None] + np.outer(features[:, 0], [1, 0])

    at_start = np.stack([np.maximum(start, beta * start), -np.minimum(start, beta * start)])
    on_noise = at_start / (1 + beta**2) + moved
    on_patches = on_noise.copy()
    on_patches[:, :, DOMINANT, 0::2] += s.alpha * on_features[:, [OWN, RIVAL], :1, None]
    on_patches[:, :, DOMINANT, 1::2] += s.alpha * on_features[:, [RIVAL, OWN], :1, None]
    everyone = replace(groups, count=groups.count * np.take(s.copies, groups.feature))
    return _ReducedTrace(
        s,
        method,
        tau,
        np.arange(s.K),
        groups,
        gamma=gamma,
        rho=rho,
        on_features=on_features,
        on_noise=on_noise,
        on_patches=on_patches,
        covariance=everyone.covariance(moved) + s.sigma_0 * (s.sigma_0 * s.d) * np.eye(2),
        gradient_norm=solution.pull * max(1, s.D / s.n) ** 0.5 * math.sqrt(s.P),
        z=np.concatenate([features[:, None, groups.feature], noise], axis=1),
        visible=visible,
    )


def _groups(s: Setting, solution: Solution) -> Groups:
    """Each node is two groups: with feature noise of its own class, and of the other."""
    J = len(solution.feature)
    return Groups(
        feature=solution.feature.repeat(2),
        u=np.tile([0, 1], J),
        count=np.exp(_long(solution.log_masses)).repeat(2) * s.n / 2,
        copies=(1, s.P - 2),
        norms=np.outer([s.D, s.B], np.ones(2 * J)),
        overlap=None,
    )


def _on_noise(added: Array, outputs: Array, beta: Array, slide: Array) -> Array:
    """ρ. While a patch's output is negative, the two neurons have each other's slope."""
    slopes = np.array([[slide], [beta]])
    pull = added / (1 + slopes**2)
    behind = np.maximum.accumulate(np.clip((added - outputs) / (1 + beta**2), 0, pull))
    ahead = np.maximum(pull - behind, 0)
    return np.stack([slopes * behind + ahead, behind + slopes * ahead], axis=1)


def _through_the_ramp(pull: Array, beta: Array, r: float) -> Array:
    """Where an inner product x is, if it starts at 0 and x′ is φ′(x) times the pull's."""
    if beta == 1:
        return pull
    crossing = -r * np.log(beta) / (1 - beta)
    inside = beta / (1 - beta) * np.expm1((1 - beta) * (np.minimum(pull, crossing) / r)) * r
    return inside + np.maximum(pull - crossing, 0)


def _long(values: Array) -> Array:
    return np.asarray(values, np.longdouble)[()]


def _from_zero(values: Array) -> Array:
    return np.concatenate([np.zeros_like(values[:1]), values])
