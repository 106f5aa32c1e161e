"""Finite settings that meet order assumptions with a constant C.

In logarithms the assumptions are nearly the polytope of the families, so an aim is projected onto
it. Most aims land on the boundary, where a claim is likeliest to fail.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
import scipy

from theory.errors import Inconclusive, InputError
from theory.judging.judge import Array
from theory.orders.relations import Comparison
from theory.scenarios.papers import Parameters

# The optimiser ends within 1e-8 of a constraint, on either side. It aims this far inside.
_INSIDE = 1e-6
# The constraints are nearly linear, and a handful of steps is the rule.
_ITERATIONS = 20
# The root of the floats' precision, which is best for a forward difference.
_STEP = 2.0**-26


@dataclass(frozen=True)
class Span:
    """The values of a parameter at which a search aims, spread over their powers of ten."""

    low: float
    high: float
    _: KW_ONLY
    reach: tuple[float, float] | None = None
    """How far the assumptions may push it beyond those."""
    step: int = 0
    """Set if it is a whole multiple of this."""

    def __post_init__(self) -> None:
        least, most = self.reach or (self.low, self.high)
        if not 0 < least <= self.low < self.high <= most < math.inf:
            raise InputError(f"{self}: needs 0 < low < high, both within a finite reach.")

    def at(self, share: float) -> float:
        return self.low * (self.high / self.low) ** share


Limits = Sequence[tuple[Comparison, float]]
"""Each with the most that its small side may be, over its large side."""


def nearest(
    base: Parameters, spans: Mapping[str, Span], aim: Mapping[str, float], limits: Limits
) -> Parameters | None:
    """`base` with the spanned parameters moved as near to the aim as the limits allow."""
    low, high = np.log10([each.reach or (each.low, each.high) for each in spans.values()]).T
    widths = np.log10([each.high / each.low for each in spans.values()])
    goal = np.log10([aim[name] for name in spans])
    mosts = np.array([math.log10(most) for _, most in limits])

    def room(x: Array) -> Array:
        # Not validated, since the optimiser passes through fractional sizes.
        values = base.model_copy(update=dict(zip(spans, (10**x).tolist(), strict=True))).symbols()
        ratios = _log10_ratios([each for each, _ in limits], values)
        return np.array([1, *(mosts - ratios)])

    x, whole = _projected(goal.clip(low, high), goal, widths, room, low, high), {}
    # Fix the sizes one by one at a multiple of their step: the next one up, or else down.
    for index, (name, span) in enumerate(spans.items()):
        if x is None or not span.step:
            continue
        steps, start = float(f"{10 ** x[index] / span.step:.12g}"), x
        for rounding in (math.ceil, math.floor):
            whole[name] = span.step * max(rounding(steps), 1)
            start[index] = low[index] = high[index] = math.log10(whole[name])
            if (x := _projected(start, goal, widths, room, low, high)) is not None:
                break
    try:
        return (
            None
            if x is None
            else base.but(**dict(zip(spans, (10**x).tolist(), strict=True)) | whole)
        )
    except InputError:
        return None


def log10_ratio(comparison: Comparison, values: Mapping[str, float]) -> float:
    return _log10_ratios([comparison], values)[0]


def _log10_ratios(comparisons: Sequence[Comparison], values: Mapping[str, float]) -> list[float]:
    log10s = {name: math.log10(value) for name, value in values.items() if value > 0}
    try:
        return [each.log10_ratio(log10s) for each in comparisons]
    except KeyError as missing:
        raise Inconclusive(f"an assumption names {missing}, which has no finite value") from None


def _projected(
    start: Array,
    goal: Array,
    widths: Array,
    room: Callable[[Array], Array],
    low: Array,
    high: Array,
) -> Array | None:
    if room(start).min() >= 0:
        return start

    def slopes(x: Array) -> Array:
        """SciPy's own differences take twice as long as all else here."""
        here, steps = room(x), _STEP * np.eye(len(x))
        changes = [room(x + e) - here if e @ (high - low) else 0 * here for e in steps]
        return np.transpose(changes) / _STEP

    def at(y: Array) -> Array:
        return goal + widths * y

    # In widths from the goal, the curvature of the distance is what SLSQP first takes it to be.
    found = scipy.optimize.minimize(
        lambda y: (y @ y / 2, y),
        (start - goal) / widths,
        jac=True,
        method="SLSQP",
        bounds=scipy.optimize.Bounds((low - goal) / widths, (high - goal) / widths),
        constraints={
            "type": "ineq",
            "fun": lambda y: room(at(y)) - _INSIDE,
            "jac": lambda y: slopes(at(y)) * widths,
        },
        options={"ftol": 1e-8, "maxiter": _ITERATIONS},
    )
    x = at(found.x).clip(low, high)
    return x if room(x).min() >= 0 else None
