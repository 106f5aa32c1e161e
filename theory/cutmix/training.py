"""One training run on any engine, and what came of it."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from theory import Plot, Series, seeded
from theory.cutmix.accuracy import Model
from theory.cutmix.data import Dataset, draw
from theory.cutmix.engines import limit
from theory.cutmix.engines.dense import Dense
from theory.cutmix.engines.fused import descent_for
from theory.cutmix.engines.memory import require_room
from theory.cutmix.network import Array, Network
from theory.cutmix.paper import Method, Setting
from theory.simulate.backends import NUMPY, Backend
from theory.simulate.gram import spaced_steps

Engine = Literal["dense", "gram", "limit"]
ByTier = dict[str, float | None]

# φ's slope is bounded, so too long a step rarely overflows: the loss just ends far above its start.
_DIVERGED = 2.0
_STEPS_PER_REPORT = 200


@dataclass(frozen=True)
class Outcome:
    seconds: float
    """The training loop alone."""
    diverged: bool = False
    train_accuracy: float | None = None
    test_accuracy: ByTier | None = None
    history: tuple[tuple[float, ByTier], ...] = ()
    """Steps, with the feature outputs there. It ends with the last step."""
    data: Dataset | None = None
    W: Array = None

    @property
    def feature_outputs(self) -> ByTier | None:
        return self.history[-1][1] if self.history else None

    def curve(self, tier: str, label: str) -> Series:
        points = [(t, output) for t, by in self.history if t and (output := by[tier]) is not None]
        return Series(label=label, x=[t for t, _ in points], y=[output for _, output in points])


def outputs_plot(title: str, curves: list[Series]) -> Plot:
    return Plot(title=title, x_label="step", y_label="label × output", series=curves, log_x=True)


def train(
    setting: Setting,
    method: Method,
    engine: Engine,
    steps: float,
    seed: object,
    *,
    backend: Backend = NUMPY,
    history: bool = False,
    advance: Callable[[int], None] = lambda steps: None,
) -> Outcome:
    """The seed fixes the data, so the three methods can be compared on one training set."""
    require_room(setting, method, engine)
    if engine == "limit":
        return _follow(setting, method, steps, seed, history)
    data = draw(setting, seeded(seed, "data"), explicit=engine == "dense")
    recorded = set(spaced_steps(int(steps))) if history else {steps}
    records, seconds, done = [], 0.0, 0
    with np.errstate(all="ignore"):
        descent = (Dense if engine == "dense" else descent_for)(data, method, backend)
        first_loss = descent.loss()
        for stop in sorted({*recorded, *range(0, int(steps), _STEPS_PER_REPORT)}):
            started = time.perf_counter()
            for _ in range(int(stop) - done):
                descent.step()
            seconds += time.perf_counter() - started
            advance(int(stop) - done)
            done = int(stop)
            if stop in recorded:
                records.append((stop, Model.of(setting, descent.weights()).feature_outputs()))
        W = descent.weights()
        if not (descent.loss() <= _DIVERGED * first_loss and math.isfinite(np.sum(W * W))):
            return Outcome(seconds, diverged=True)
    f = Network.of(setting).outputs(data.atoms @ W)[data.layout.atom_at].sum(axis=0)
    return Outcome(
        seconds,
        train_accuracy=float(np.mean(data.layout.y * f > 0)),
        test_accuracy=Model.of(setting, W).test_accuracy(seeded(seed, "test")),
        history=tuple(records),
        data=data,
        W=W,
    )


def summarize(setting: Setting, method: Method, steps: int, seed: object) -> Outcome:
    """A run of the gram engine with its history, less the arrays."""
    return replace(train(setting, method, "gram", steps, seed, history=True), data=None, W=None)


def _follow(setting: Setting, method: Method, steps: float, seed: object, history: bool) -> Outcome:
    started = time.perf_counter()
    trace = limit.follow(setting, method, setting.eta * steps)
    seconds = time.perf_counter() - started
    fitted = trace.kept(setting.P)[0] @ trace.outputs()[-1] > 0
    times = range(len(trace.tau)) if history else [-1]
    return Outcome(
        seconds,
        train_accuracy=float(np.average(fitted[0], weights=trace.groups.count)),
        test_accuracy=trace.model(-1).test_accuracy(seeded(seed, "test")),
        history=tuple(
            (trace.tau[t] / setting.eta, trace.model(t).feature_outputs()) for t in times
        ),
    )
