"""Run gradient descent, and write down what the lemmas speak of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from theory.cutmix.data import Dataset, Layout
from theory.cutmix.engines.fused import Fused
from theory.cutmix.engines.orthogonal import descent_apart, draw_apart, growth_for
from theory.cutmix.network import Array
from theory.cutmix.paper import Method, Setting
from theory.cutmix.trace import Books, Groups, Trace
from theory.simulate import spaced_steps, strides

_ROLES = np.array([[1], [-1]])


def record(data: Dataset, method: Method, steps: int) -> Trace:
    """On the gram engine, for a network of one neuron per class."""
    setting, layout, engine = data.setting, data.layout, Fused(data, method)
    features, slots = 2 * setting.K, (setting.P - 1, setting.n)
    times, history = spaced_steps(steps), []
    for gap in np.diff(times, prepend=0):
        for _ in range(gap):
            engine.step()
        history.append(engine.coefficients())
    coefficients = np.array(history)
    engine.step()
    last_step = (engine.coefficients() - coefficients[-1]) @ data.atoms
    W = data.W0.T + np.tensordot(coefficients, data.atoms, 1)
    products = data.xi @ data.xi.T
    norms = np.diag(products)
    classes = layout.classes[:features]

    def of_noise(by_neuron: Array) -> Array:
        return _by_role(by_neuron.reshape(-1, 2, *slots), layout.y)

    books = Books(
        gamma=_by_role(coefficients[..., :features], classes) * _ROLES,
        rho=of_noise(coefficients[..., features:] * norms) * _ROLES[..., None],
        on_features=_by_role(W[..., :features], classes),
        on_noise=of_noise(np.tensordot(W[..., features:], data.xi.T, 1)),
        on_patches=of_noise(np.tensordot(W, data.atoms[features:].T, 1)),
        covariance=W[..., features:] @ W[..., features:].mT,
    )
    return Trace(
        setting,
        method,
        setting.eta * np.array(times),
        np.tile(np.arange(setting.K), 2),
        _samples(layout, norms.reshape(slots), products / norms),
        books,
        float(np.linalg.norm(last_step)) / setting.eta,
    )


@dataclass(frozen=True)
class Recording:
    """A run of the orthogonal engine, in a sixth of the room that its `Trace` takes."""

    setting: Setting
    method: Method
    layout: Layout
    norms: Array
    """(P − 1, n)"""
    tau: Array
    on_features: Array
    """(T, 2, 2K), by neuron."""
    start: Array
    """(2, P − 1, n): the first inner products with the noises, by role."""
    moved: Array
    """(T, 2, P − 1, n): what training has added to them, in single precision."""
    covariance: Array
    gradient_norms: Array

    @classmethod
    def of(
        cls,
        setting: Setting,
        method: Method,
        rng: np.random.Generator,
        times: Sequence[int],
        *,
        growth: float,
    ) -> "Recording":
        """At these steps, from 0. They grow by `growth`, where that is stable."""
        layout, data = draw_apart(setting, rng)
        engine, growth = (
            descent_apart(setting, method, layout, data),
            growth_for(setting, method, growth),
        )
        rows, first = [], _by_role(engine.inner_products()[1][None, :, 1:], layout.y)[0]
        for start, stop in pairwise([0, *times]):
            before, stride = None, 1
            for stride, following in pairwise([*strides(start, stop, growth), 0]):
                before = None if following else engine.weights()
                engine.step(stride)
            W, (on_features, on_noise) = engine.weights(), engine.inner_products()
            speed = (
                math.nan if before is None else np.linalg.norm(W - before) / (stride * setting.eta)
            )
            across, on_noise = W[2 * setting.K :], on_noise[None, :, 1:]
            rows.append(
                (
                    on_features,
                    (_by_role(on_noise, layout.y)[0] - first).astype(np.float32),
                    across.T @ across,
                    speed,
                )
            )
        tau = setting.eta * np.array(times, float)
        on_features, *rest = map(np.array, zip(*rows, strict=True))
        return cls(setting, method, layout, data.norms[1:], tau, on_features, first, *rest)

    def trace(self) -> Trace:
        s, groups = self.setting, _samples(self.layout, self.norms, None)
        k = np.tile(np.arange(s.K), 2)
        return Trace(s, self.method, self.tau, k, groups, _Unpacked(self), self.gradient_norms[-1])


class _Unpacked(Books):
    def __init__(self, run: Recording) -> None:
        self._run, self._classes = run, run.layout.classes[: 2 * run.setting.K]
        self.on_features = _by_role(run.on_features, self._classes)
        self.covariance = run.covariance

    @cached_property
    def gamma(self) -> Array:
        """What the first features have gained through the feature noise is no part of it."""
        run, s, layout = self._run, self._run.setting, self._run.layout
        gained = run.on_features - run.on_features[0]
        pushes = _by_role(run.moved[:, :, 0], layout.y) * (s.alpha / run.norms[0])
        gained[..., :: s.K] -= pushes @ (layout.u[:, None] == [1, -1]).astype(float)
        return _by_role(gained, self._classes) * _ROLES

    @cached_property
    def rho(self) -> Array:
        return self._run.moved * _ROLES[..., None].astype(float)

    @cached_property
    def on_noise(self) -> Array:
        return self._run.start + self._run.moved

    @cached_property
    def on_patches(self) -> Array:
        run, inner = self._run, self.on_noise.copy()
        held = run.on_features[..., run.layout.feature_noise]
        inner[:, :, 0] += run.setting.alpha * _by_role(held, run.layout.y)
        return inner


def _samples(layout: Layout, norms: Array, overlap: Array | None) -> Groups:
    u, count, copies = 1 * (layout.u != layout.y), np.ones(layout.n), (1,) * (layout.P - 1)
    return Groups(layout.feature, u, count, copies, norms, overlap)


def _by_role(by_neuron: Array, classes: Array) -> Array:
    return np.where(classes > 0, by_neuron, by_neuron[:, ::-1])
