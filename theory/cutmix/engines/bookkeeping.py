"""Lemma 10's coefficients and the inner products, from the outputs that the reduced engine follows.

Each neuron books a pull with the slope that it has at the time. Arrays hold long doubles.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from theory.cutmix.engines.output_flow import LOCAL
from theory.cutmix.engines.reduced import Scales, Solution, solution_at
from theory.cutmix.network import Array
from theory.cutmix.paper import Method, Setting
from theory.cutmix.trace import DOMINANT, OWN, RIVAL, Books, Entry, Groups, Trace

_ROLES = np.array([[1], [-1]])


class _ReducedTrace(Trace):
    """Its books have the outputs, which would be lost as differences of far larger numbers."""

    z, visible = Entry(), Entry()

    def outputs(self, groups: Array | slice = slice(None)) -> Array:
        return self.z[..., groups]

    def _on_features_for_tests(self) -> Array:
        return self.visible


def follow(s: Setting, method: Method, end: float, share: Callable[..., Solution]) -> Trace:
    """The reduced flow up to ηt = `end`. Of CutMix's, the end alone."""
    scales = Scales.of(s, method, end)
    solution = solution_at(scales, method, share)
    groups, tau = _groups(s, solution), _from_zero(np.exp(_long(solution.s)))
    books = _Booked(s, method, scales, solution, groups)
    gradient_norm = solution.pull * max(1, s.D / s.n) ** 0.5 * math.sqrt(s.P)
    return _ReducedTrace(s, method, tau, np.arange(s.K), groups, books, gradient_norm)


class _Booked(Books):
    def __init__(
        self, s: Setting, method: Method, scales: Scales, solution: Solution, groups: Groups
    ) -> None:
        self._s, self._method, self._groups = s, method, groups
        self._scales, self._solution = scales, solution
        self._beta, self._nodes = _long(s.beta), LOCAL * len(solution.feature)
        self._slide = max(self._beta, scales.slopes[1])
        self._start = np.outer(np.exp(_long(scales.starts)), solution.start.repeat(2))
        grown = self._grown(slice(self._nodes, None))
        self._features, self._pulled = grown[:, :-1], grown[:, -1:]

    @cached_property
    def z(self) -> Array:
        features = self._features[:, None, self._groups.feature]
        return np.concatenate([features, self._noise_outputs()], axis=1)

    @cached_property
    def rho(self) -> Array:
        return _on_noise(self._added, self._noise_outputs(), self._beta, self._slide)

    @cached_property
    def gamma(self) -> Array:
        beta = self._beta
        pull = np.hstack([self._pulled, self._features[:, 1:] / (1 + beta**2)])
        gamma = np.stack([_through_the_ramp(pull, beta, self._s.r), beta * pull], axis=1)
        lifted = expit(self._solution.s + self._scales.alpha) * np.diff(pull[:, 0])
        gamma[1:, RIVAL, 0] += (self._slide - beta) * lifted.cumsum()
        return gamma

    @cached_property
    def visible(self) -> Array:
        """(T, 2, F): inner products with the features that give the same outputs on test data."""
        inner, beta = self.gamma * _ROLES, self._beta
        inner[..., 0] = np.outer(self._features[:, 0], [1, -beta]) / (1 + beta**2)
        return inner

    @cached_property
    def on_features(self) -> Array:
        s, count, inner = self._s, self._groups.count, self.gamma * _ROLES
        if self._method == "erm" and max(s.copies) == 1:
            pushes = self.rho[:, :, 0] * _ROLES * count / s.D
            same, other = pushes.reshape(len(inner), 2, -1, 2).sum(2).T
            inner[..., 0] += s.alpha * (same + other[::-1]).T
        elif self._slide > self._beta:  # Here and below, that sum would cancel to nothing.
            kink = np.average(self.rho[:, RIVAL, 0], axis=1, weights=count) / s.alpha
            inner[..., 0] = kink[:, None] + np.outer(self._features[:, 0], [1, 0])
        else:
            return self.visible
        return inner

    @cached_property
    def on_noise(self) -> Array:
        start, beta = self._start, self._beta
        at_start = np.stack([np.maximum(start, beta * start), -np.minimum(start, beta * start)])
        return at_start / (1 + beta**2) + self.rho * _ROLES[..., None]

    @cached_property
    def on_patches(self) -> Array:
        inner, held = self.on_noise.copy(), self._s.alpha * self.on_features[..., :1, None]
        inner[:, :, DOMINANT, 0::2] += held[:, [OWN, RIVAL]]
        inner[:, :, DOMINANT, 1::2] += held[:, [RIVAL, OWN]]
        return inner

    @cached_property
    def covariance(self) -> Array:
        s, groups = self._s, self._groups
        everyone = replace(groups, count=groups.count * np.take(s.copies, groups.feature))
        initial = s.sigma_0 * (s.sigma_0 * s.d) * np.eye(2)
        return everyone.covariance(self.rho * _ROLES[..., None]) + initial

    @cached_property
    def _added(self) -> Array:
        """(T, S, J): what training has added to the noise patches' outputs."""
        own = (self._grown(slice(slot, self._nodes, LOCAL)) for slot in (0, 1))
        added = np.stack([*own], axis=1).repeat(2, axis=2)
        w = _from_zero(self._solution.states[:, 2 : self._nodes : LOCAL]).repeat(2, axis=1)
        added[:, 0] *= np.maximum(1 + self._s.alpha * w * (1 - 2 * self._groups.u), 0)
        return added

    def _noise_outputs(self) -> Array:
        outputs = self._start + self._added
        outputs[:, 0] += self._s.alpha * self._features[:, :1] * (1 - 2 * self._groups.u)
        return outputs

    def _grown(self, entries: slice) -> Array:
        return _from_zero(np.exp(_long(self._solution.states[:, entries])))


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
