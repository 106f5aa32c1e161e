"""Say where a sequence of rungs is heading: y is the logarithm of a ratio, and x that of the size.

A law is a pair of scales on which the rungs lie on a straight line. It is confirmed once the slope
has stopped drifting, which is to say that the lower rungs predict the higher ones.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import scipy

from theory.judging.judge import Array, Error, judge

_WINDOW = 6
# Steps that shrink no faster than this power of x may add up to anything. It parts 1/√log d, which
# converges, from log log log d, whose steps shrink like x^-0.43 at d = 1e4 and slower later.
_SHRINKING = 0.45
# The share of its slope that a law may still be in doubt about.
_DOUBT = 0.1
# But log d is also how the convergent sum of k^-1.01 begins. So a logarithm's doubt must be less
# than this power of the size would cause.
_LEAST_POWER = 1e-4
# A bounded ratio such as 1 − 1/log log d rises like log(d)^0.03 at 1e300, and log log d like
# log(d)^0.15. So a rise under this power of the logarithm must follow its law to within its error.
_BRISK, _NO_DOUBT = 0.25, 1e-3
# A declared error is a bound, so a slope of four times as much has its sign.
_ROUGH_DOUBT = 0.25


class Curve(NamedTuple):
    x: Array
    y: Array
    error: Array
    """Of y: a bound or, where the curve is noisy, a standard error."""

    def at(self, rungs: slice | Array | list[int]) -> Self:
        return type(self)(self.x[rungs], self.y[rungs], self.error[rungs])

    def slopes(self, of_x: Callable[[Array], Array]) -> Self:
        """Between neighbouring rungs, against this function of x."""
        widths, middles = np.diff(of_x(self.x)), np.sqrt(self.x[1:] * self.x[:-1])
        errors = (self.error[1:] + self.error[:-1]) / widths
        return type(self)(middles, np.diff(self.y) / widths, errors)

    def steps(self) -> Array:
        """From rung to rung, and 0 where that is within the error."""
        steps = np.diff(self.y)
        return np.where(np.abs(steps) > self.error[1:] + self.error[:-1], steps, 0)

    def exp(self) -> Self:
        ratios = np.exp(np.minimum(self.y, 700))
        return type(self)(self.x, ratios, ratios * self.error)

    def remaining(self) -> float:
        """How far y may yet move, if its steps go on shrinking no faster than a power of x."""
        if len(self.y) < 2 or not np.isfinite(self.y[-3:]).all():
            return math.inf
        (*before, last), noise = np.diff(self.y[-3:]), self.error[-2:].sum()
        if np.ptp(self.y[-3:]) <= noise:
            return float(self.error[-1])
        if before and abs(last) <= min(noise, abs(before[0]) / 4):
            return float(self.error[-1] + abs(before[0]))
        if not before or np.sign(before[0]) != np.sign(last):
            return math.inf
        widths = np.diff(np.log(self.x[-3:]))
        power = math.log(before[0] / last * widths[1] / widths[0]) / widths.mean()
        return (
            abs(last) / math.expm1(min(power * widths[1], 700)) if power > _SHRINKING else math.inf
        )

    def nears_a_peak(self) -> bool:
        """Whether its steps shrink ever faster, as they do before they change sign. A power of x
        shrinks at a steady rate, and a power of the size at a rate that grows like x."""
        steps, widths = self.steps()[-3:], np.diff(np.log(self.x[-4:]))
        if len(steps) < 3 or not steps.all() or (np.abs(steps[1:] / steps[:-1]) < 1 / 3).all():
            return False
        earlier, later = -np.diff(np.log(np.abs(steps) / widths)) / (widths[1:] + widths[:-1])
        return bool(later > 1.05 * earlier * self.x[-2] / self.x[-3])

    def turns(self) -> int:
        signs = np.sign(self.steps())
        return int(np.count_nonzero(np.diff(signs[signs != 0])))


@dataclass(frozen=True)
class Law:
    """The ratio goes to ∞ if `sign` is 1, and to 0 if it is −1."""

    sign: int
    text: str
    """With {0} for the size."""
    rise: Callable[[float], float]
    """Of y, up to a constant, as a function of x."""
    power: float | None = None
    log_power: float | None = None
    outgrows_logarithms: bool = False


def law_of(curve: Curve, *, is_rough: bool = False) -> Law | None:
    """The first that the top rungs confirm. If a rough one will do, its slope may be less sure."""
    if len(curve.x) < 3 or not np.isfinite(curve.y[-3:]).all():
        return None
    is_fading = False
    for slopes, doubt, law in _candidates(curve.at(np.isfinite(curve.y)).at(slice(-_WINDOW, None))):
        drift = slopes.remaining() + np.abs(slopes.steps()[-2:]).max(initial=0)
        if not is_rough and law.sign > 0 and (slopes.nears_a_peak() or not _is_brisk(law, curve)):
            doubt = 0.0 if slopes.steps().any() else min(doubt, _NO_DOUBT)
        doubt = _ROUGH_DOUBT if is_rough else doubt
        # Is the slope's size more than 0, even if it drifts on?
        is_sure = judge(doubt * abs(slopes.y[-1]), 0, Error(drift, drift)) == "refuted"
        if is_sure and not (is_fading and law.power and law.sign > 0):
            return law
        # A fading power can be masked by a logarithm, so no cruder fit overrules one that shows it.
        is_fading |= bool(law.power and drift == math.inf and (slopes.steps()[-2:] < 0).sum() > 1)
    return None


def _is_brisk(law: Law, curve: Curve) -> bool:
    """Whether the law and the ratio both rise faster than a bounded ratio does for long."""
    x = curve.x[-2:]
    rises = law.rise(x[1]) - law.rise(x[0]), curve.y[-1] - curve.y[-2]
    is_felt = not law.power or law.power * x[1] > _BRISK
    return bool(is_felt and min(rises) > _BRISK * math.log(x[1] / x[0]))


def _candidates(curve: Curve) -> Iterator[tuple[Curve, float, Law]]:
    if len(curve.x) > 3:
        inverses = [np.linalg.inv(_design(curve.x[i : i + 3])) for i in range(len(curve.x) - 2)]
        fits = np.array([each @ curve.y[i : i + 3] for i, each in enumerate(inverses)])
        errors = np.array([abs(e[0]) @ curve.error[i : i + 3] for i, e in enumerate(inverses)])
        yield Curve(curve.x[1:-1], fits[:, 0], errors), _DOUBT, power_law(*fits[-1, :2])
    slopes = curve.slopes(lambda x: x)
    yield slopes, _DOUBT, power_law(slopes.y[-1], 0)
    slopes = curve.slopes(np.log)
    yield slopes, _doubt_of_logs(curve), power_law(0, slopes.y[-1])
    if curve.x[0] > 1:
        yield _on_scale(curve, lambda x: np.log(np.log(x)), "log(log({{0}}))^{:.2g}")
    if curve.x[-1] < 700:
        yield _on_scale(curve, np.exp, "exp({:.3g} {{0}})", outgrows_logarithms=True)
    if (curve.steps() > 0).all() and curve.y[-1] < 700:  # A constant plus a logarithm.
        yield curve.exp().slopes(lambda x: x), _doubt_of_logs(curve), power_law(0, 1)
        iterated = Law(1, "log(log({0}))", lambda x: math.log(math.log(x)))
        yield curve.exp().slopes(np.log), _doubt_of_logs(curve), iterated


def _doubt_of_logs(curve: Curve) -> float:
    return min(_DOUBT, _LEAST_POWER * curve.x[-1])


def _on_scale(
    curve: Curve, of_x: Callable[..., Array], text: str, *, outgrows_logarithms: bool = False
) -> tuple[Curve, float, Law]:
    slope = (slopes := curve.slopes(of_x)).y[-1]
    doubt = _DOUBT if outgrows_logarithms else _doubt_of_logs(curve)

    def rise(x: float) -> float:
        return float(slope * of_x(x))

    law = Law(int(np.sign(slope)), text.format(slope), rise, None, None, outgrows_logarithms)
    return slopes, doubt, law


def power_law(power: float, log_power: float) -> Law:
    logs = f"log({{0}})^{log_power:.2g}" if abs(log_power) > 0.05 or not power else ""
    return Law(
        int(np.sign(power or log_power)),
        f"{f'{{0}}^{power:.3g}' if power else ''} {logs}".strip(),
        lambda x: power * x + log_power * math.log(x),
        round(float(power), 9),
        round(float(log_power), 6) + 0.0,
        outgrows_logarithms=bool(power),
    )


def far_apart(curve: Curve) -> Curve:
    """From the top down, rungs each of which has about half the last one's digits. Between nearer
    ones a declared error would hide the steps."""
    kept = [len(curve.x) - 1]
    for index in reversed(range(len(curve.x))):
        kept += [index] * bool(curve.x[index] < 0.55 * curve.x[kept[-1]])
    return curve.at(kept[::-1]) if len(kept) > 2 else curve


class Fit(NamedTuple):
    """A regression of noisy rungs on x, or with `logs` on log x too."""

    power: float
    log_power: float
    error: float
    """The standard error of `power`, and infinite if the model does not fit."""
    freedom: float

    @classmethod
    def of(cls, curve: Curve, *, logs: bool = False, is_scatter: bool = False) -> Self:
        """If the errors are unknown, the scatter about the fit stands for them."""
        design = _design(curve.x)[:, [0, 1, 2] if logs else [0, 2]]
        weights = np.ones_like(curve.y) if is_scatter else 1 / curve.error
        solver = np.linalg.pinv(design * weights[:, None])
        found, freedom = solver @ (curve.y * weights), len(curve.y) - design.shape[1]
        squares = np.sum(((design @ found - curve.y) * weights) ** 2)
        error = float(np.linalg.norm(solver[0]))
        if freedom < 1 or (not is_scatter and squares > scipy.special.chdtri(freedom, 1e-4)):
            error = math.inf
        elif is_scatter:
            error *= math.sqrt(squares / freedom)
        return cls(found[0], found[1] * logs, error, max(freedom, 1) if is_scatter else math.inf)

    def margin(self, deviations: float) -> float:
        """What the power's error exceeds as rarely as a normal one exceeds so many deviations."""
        return self.error * float(
            scipy.special.stdtrit(self.freedom, scipy.special.ndtr(deviations))
        )


def _design(x: Array) -> Array:
    return np.column_stack([x, np.log(x), np.ones_like(x)])
