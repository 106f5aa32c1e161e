"""One training run on any engine, and what came of it."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import Any, Literal

import numpy as np

from theory import Plot, Series, seeded
from theory.cutmix.accuracy import Model
from theory.cutmix.data import Dataset, draw
from theory.cutmix.engines import limit
from theory.cutmix.engines.dense import Dense
from theory.cutmix.engines.fused import descent_for
from theory.cutmix.engines.memory import require_room
from theory.cutmix.engines.orthogonal import descent_apart, draw_apart, growth_for
from theory.cutmix.network import Array
from theory.cutmix.paper import Method, Setting
from theory.simulate import NUMPY, Backend, spaced_steps, strides

Engine = Literal["dense", "gram", "orthogonal", "limit"]
ByTier = dict[str, float | None]

# φ's slope is bounded, so too long a step rarely overflows: the loss just ends far above its start.
_DIVERGED = 2.0
_STEPS_PER_REPORT = 200
# That moves an output by about 5e-4.
_GROWTH = 1e-3


@dataclass(frozen=True)
class Trained:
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
    precision: type = float,
    advance: Callable[[int], None] = lambda steps: None,
) -> Trained:
    """The seed fixes the data, so the three methods can be compared on one training set."""
    require_room(setting, method, engine, backend)
    if engine == "limit":
        return _follow(setting, method, steps, seed, history)
    rng, data, growth = seeded(seed, "data"), None, growth_of(setting, method, engine)
    if engine == "orthogonal":
        layout, apart = draw_apart(setting, rng)
        descent: Any = descent_apart(setting, method, layout, apart, backend)
    else:
        layout = (data := draw(setting, rng, explicit=engine == "dense")).layout
        if engine == "dense":
            descent = Dense(data, method, backend)
        else:
            descent = descent_for(data, method, backend, precision)
    recorded = spaced_steps(int(steps)) if history else [int(steps)]
    records, seconds = [], 0.0
    with np.errstate(all="ignore"):
        first_loss = descent.loss()
        for start, stop in pairwise([0, *recorded]):
            lengths = strides(start, stop, growth)
            while batch := [*islice(lengths, _STEPS_PER_REPORT)]:
                started = time.perf_counter()
                for stride in batch:
                    descent.step(stride)
                seconds += time.perf_counter() - started
                advance(len(batch))
            records.append((stop, Model.of(setting, descent.weights()).feature_outputs()))
        W = descent.weights()
        if not (descent.loss() <= _DIVERGED * first_loss and math.isfinite(np.sum(W * W))):
            return Trained(seconds, diverged=True)
    return Trained(
        seconds,
        train_accuracy=float(np.mean(layout.y * descent.outputs().sum(axis=0) > 0)),
        test_accuracy=Model.of(setting, W).test_accuracy(seeded(seed, "test")),
        history=tuple(records),
        data=data,
        W=W,
    )


def growth_of(setting: Setting, method: Method, engine: Engine) -> float:
    return growth_for(setting, method, _GROWTH) if engine == "orthogonal" else 0


def steps_taken(setting: Setting, method: Method, engine: Engine, steps: float) -> float:
    """About how many are taken one by one."""
    growth = growth_of(setting, method, engine)
    return (
        0
        if engine == "limit"
        else min(steps, (2 + math.log1p(growth * steps)) / growth if growth else steps)
    )


def summarize(setting: Setting, method: Method, steps: int, seed: object) -> Trained:
    """A run of the gram engine for a figure: with its history, to six digits, less the arrays."""
    run = train(setting, method, "gram", steps, seed, history=True, precision=np.float32)
    return replace(run, data=None, W=None)


def _follow(setting: Setting, method: Method, steps: float, seed: object, history: bool) -> Trained:
    started = time.perf_counter()
    trace = limit.follow(setting, method, setting.eta * steps)
    seconds = time.perf_counter() - started
    fitted = trace.kept(setting.P)[0] @ trace.outputs()[-1] > 0
    times = range(len(trace.tau)) if history else [-1]
    return Trained(
        seconds,
        train_accuracy=float(np.average(fitted[0], weights=trace.groups.count)),
        test_accuracy=trace.model(-1).test_accuracy(seeded(seed, "test")),
        history=tuple(
            (trace.tau[t] / setting.eta, trace.model(t).feature_outputs()) for t in times
        ),
    )
