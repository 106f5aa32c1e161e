"""Say where a ratio is heading, from its logarithm y at the log-sizes x.

The model is y = a·x + b·log x + c: a power of the size times a power of its logarithm. A fit counts
only if it predicts rungs that it has not seen, and if the curve does not bend away from it ever
faster, as it does on the way to a late onset.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri, stdtrit

Array = NDArray[Any]

_WINDOW = 5
_ROUNDING = 1e-7
# From one rung to the next, a power that moves by less than this share of itself is steady.
_STEADY = 2e-3
# A prediction may miss by this share of the step that it predicts. A lone one has to do better.
_MISS, _LONE_MISS = 0.05, 0.01
# A ratio that moves more slowly than this power of the logarithm may be on its way to a limit.
LEAST_PACE = 0.1
# A power of the logarithm is taken to be constant if it varies by less than this share.
_EVEN_PACE = 0.02
# Under noise, growth must last to this multiple of the top x, even with the worst bend that fits.
_HORIZON = 30
_LEVEL = 1e-5


@dataclass(frozen=True)
class Trend:
    """y goes to ∞ if `sign` is 1, and to −∞ if it is −1."""

    sign: int
    power: float
    log_power: float

    def rise(self, start: float, end: float) -> float:
        """By how much y changes between two values of x."""
        return self.power * (end - start) + self.log_power * float(np.log(end / start))


def trend_of(x: Array, y: Array) -> Trend | None:
    """Of exact measurements. Each three neighbouring rungs give a fit, which predicts the next."""
    fits = _fits(x, y)
    if len(x) > _WINDOW and _is_ragged(fits[:, 0]):
        return _local_trend(x, y, fits) or noisy_trend(x, y)
    return _local_trend(x, y, fits)


def _local_trend(x: Array, y: Array, fits: Array) -> Trend | None:
    x, y, fits = x[-_WINDOW:], y[-_WINDOW:], fits[2 - _WINDOW :]
    steps, (power, log_power, _) = np.diff(y), fits[-1]
    paces = (steps / np.diff(np.log(x)))[-3:]
    if len(fits) == 1:  # Three rungs can confirm a pure power, and nothing else.
        slopes = steps / np.diff(x)
        is_pure = np.ptp(slopes) < _STEADY * abs(slopes[-1]) > _STEADY * _ROUNDING / x[-1]
        return Trend(int(np.sign(slopes[-1])), slopes[-1], 0.0) if is_pure else None

    misses = np.abs(np.sum(_design(x[3:]) * fits[:-1], axis=1) - y[3:])
    if (misses > (_MISS if len(fits) > 2 else _LONE_MISS) * np.abs(steps[2:]) + _ROUNDING).any():
        return None
    # How the fitted power moves from rung to rung, as it would if they were evenly spaced.
    spans = x[3:] - x[:-3]
    drifts = np.diff(fits[:, 0]) * spans[-1] / spans
    if abs(power) * x[-1] > _ROUNDING and np.ptp(fits[:, 0]) < _STEADY * abs(power):
        sign = int(np.sign(power))
        is_fading = _fades_ever_faster(-sign * drifts, abs(power))
        return None if is_fading else Trend(sign, power, log_power)

    gains = np.diff(np.exp(y - y.max())) / np.diff(x)
    if np.ptp(gains) < _STEADY * gains[-1] > _ROUNDING / x[-1]:  # A constant plus a logarithm.
        return Trend(1, 0.0, 1.0)

    # The fit is still moving, so it is believed only about the way that the ratio already goes.
    sign, slope = int(np.sign(paces[-1])), abs(paces[-1]) / x[-1]
    if (sign * paces).min() < LEAST_PACE or _fades_ever_faster(-sign * drifts, slope):
        return None
    if len(fits) > 2 and np.ptp(paces) < _EVEN_PACE * abs(paces[-1]):
        return Trend(sign, 0.0, paces[-1])
    if not _persists(sign * fits[:, 0], -sign * drifts, slope, x):
        return None
    is_a_power = abs(power) > _EVEN_PACE * slope
    return Trend(sign, power, log_power) if is_a_power else Trend(sign, 0.0, paces[-1])


def _persists(powers: Array, losses: Array, slope: float, x: Array) -> bool:
    """Whether these powers stay at 0 or above, if they go on as they do."""
    *earlier, loss = losses
    if powers.min() < -_STEADY * slope:
        return False
    if loss < _STEADY * max(powers[-1], slope):
        return True
    if not earlier or earlier[-1] <= loss:
        return False
    # Losses that fall like a power of x add up to more than any others that fall as fast.
    step = np.log(x[-3:].sum() / x[-4:-1].sum())
    return bool(loss < powers[-1] * (np.log(earlier[-1] / loss) - step))


def _fades_ever_faster(losses: Array, slope: float) -> bool:
    *earlier, loss = losses
    return bool(earlier) and 10 * _ROUNDING * slope < earlier[-1] < loss


def _is_ragged(powers: Array) -> bool:
    """Whether the fits zigzag, as they do under noise."""
    turns = int(np.count_nonzero(np.diff(np.sign(np.diff(powers)))))
    return turns >= max(2, (len(powers) - 2) / 2)


def fits_exactly(x: Array, y: Array) -> bool:
    design, y = _design(x[-_WINDOW:]), y[-_WINDOW:]
    return bool(np.abs(design @ np.linalg.lstsq(design, y)[0] - y).max() < _ROUNDING)


def noisy_trend(x: Array, y: Array, errors: Array | None = None) -> Trend | None:
    """By regression. Without standard `errors`, the scatter about the fit stands for them."""
    if len(x) < _WINDOW:
        return None
    x, plain = x / (top := x[-1]), _design(x / top)
    bent = np.column_stack([plain, x**2])
    if _surely_positive(bent, y, errors, [1, 1, 0, 2], [1, 1 / _HORIZON, 0, 2 * _HORIZON]):
        sign = 1
    elif _surely_positive(plain, -y, errors, [1, 0, 0]):
        sign = -1
    else:
        return None
    power, log_power, _ = np.linalg.lstsq(plain, y)[0]
    return Trend(sign, power / top, log_power)


def short_trend(x: Array, y: Array, errors: Array) -> Trend | None:
    """Noisy rungs that span few powers of ten can show a steady power, but can exclude no bend."""
    line = np.column_stack([x, np.ones_like(x)])
    fourfold = y - np.log(4) * x / np.ptp(x)
    if len(x) > 3 and _surely_positive(line, fourfold, errors, [1, 0]) and is_rising(x, y, errors):
        return Trend(1, np.linalg.lstsq(line, y)[0][0], 0.0)
    return None


def is_rising(x: Array, y: Array, errors: Array) -> bool:
    """Whether the upper half of the rungs rises by more than the noise explains."""
    half = slice(min(len(x) // 2, len(x) - 3), None)
    slope, covariance = np.polyfit(x[half], y[half], 1, w=1 / errors[half], cov="unscaled")
    return bool(slope[0] > 3 * np.sqrt(covariance[0, 0]))


def _surely_positive(design: Array, y: Array, errors: Array | None, *sums: list[float]) -> bool:
    """Whether the model fits, and these weighted sums of its coefficients are all above 0."""
    weights = np.ones_like(y) if errors is None else 1 / errors
    solver = np.linalg.pinv(design * weights[:, None])
    coefficients, freedom = solver @ (y * weights), len(y) - design.shape[1]
    scatter = np.sum(((design @ coefficients - y) * weights) ** 2)
    if errors is None:
        width = np.sqrt(scatter / freedom) * -stdtrit(freedom, _LEVEL)
    elif scatter > chdtri(freedom, _LEVEL):
        return False
    else:
        width = -stdtrit(np.inf, _LEVEL)
    rows = np.array(sums)
    return bool((rows @ coefficients > width * np.linalg.norm(rows @ solver, axis=1)).all())


def _design(x: Array) -> Array:
    return np.column_stack([x, np.log(x), np.ones_like(x)])


def _fits(x: Array, y: Array) -> Array:
    """(a, b, c) through each three neighbouring rungs."""
    return np.array(
        [np.linalg.solve(_design(x[i : i + 3]), y[i : i + 3]) for i in range(len(x) - 2)]
    )
