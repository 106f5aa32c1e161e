"""Activations and losses, each with its derivative."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from array_api_compat import array_namespace

from theory.errors import InputError, did_you_mean
from theory.simulate.backends import Array

# Away from any kink that an activation is likely to have.
_PROBES = np.array([-2.371, -0.613, -0.0437, 0.0291, 0.419, 0.877, 1.913])
_SHARP = 1e-300


@dataclass(frozen=True)
class Function:
    """An activation, or a loss of the margin y f. Both parts act on arrays, entry by entry."""

    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]
    shape: tuple[float, float, float] | None = field(default=None, kw_only=True, repr=False)

    def with_slope(self, z: Array, _: Any = np) -> tuple[Array, Array]:
        return self.value(z), self.slope(z)


def relu(power: float = 1) -> Function:
    """max(0, z) to a power of 1 or more. Its slope at 0 is 0."""
    if not power >= 1:
        raise InputError(f"relu({power}): give a power of 1 or more.")
    return Function(
        partial(_relu, power), partial(_relu_slope, power), shape=(0.0, _SHARP, float(power))
    )


def leaky_relu(slope: float) -> Function:
    """z above 0, and `slope` times z at and below it."""
    return Function(
        partial(_leaky, slope), partial(_leaky_slope, slope), shape=(float(slope), _SHARP, 1.0)
    )


def checked(function: Function | str, named: dict[str, Function], role: str) -> Function:
    """A slope that is not the value's derivative would quietly train another model."""
    if isinstance(function, str):
        if function.casefold() not in named:
            hint = did_you_mean(function, named) or f" Choose from {', '.join(named)}."
            raise InputError(f"{role} = {function!r}: there is no such {role}.{hint}")
        return named[function.casefold()]
    if not isinstance(function, Function):
        raise InputError(f"{role}: give a name, or Function(value, slope) for one of your own.")
    with np.errstate(all="ignore"):
        measured = (function.value(_PROBES + 1e-6) - function.value(_PROBES - 1e-6)) / 2e-6
        stated = np.broadcast_to(function.slope(_PROBES), _PROBES.shape)
    if (wrong := np.flatnonzero(np.abs(measured - stated) > 1e-3 * (1e-3 + np.abs(stated)))).size:
        at = wrong[0]
        raise InputError(
            f"{role}: at {_PROBES[at]} its slope is given as {stated[at]:.4g}, "
            f"but its value changes at the rate {measured[at]:.4g}."
        )
    return function


def _namespace(z: Array) -> Any:
    return np if isinstance(z, np.ndarray | Real) else array_namespace(z)


def _is_above(z: Array) -> Array:
    xp = _namespace(z)
    return xp.astype(xp.asarray(z > 0), xp.float64)


def _softplus(z: Array) -> Array:
    xp = _namespace(z)
    return xp.logaddexp(xp.zeros_like(z), z)


def _exp(z: Array) -> Array:
    return _namespace(z).exp(z)


def _relu(power: float, z: Array) -> Array:
    return (z * _is_above(z)) ** power


def _relu_slope(power: float, z: Array) -> Array:
    return power * _relu(power - 1, z) * _is_above(z)


def _leaky(slope: float, z: Array) -> Array:
    return z * _leaky_slope(slope, z)


def _leaky_slope(slope: float, z: Array) -> Array:
    return (above := _is_above(z)) + slope * (1 - above)


ACTIVATIONS = {"relu": relu(), "linear": leaky_relu(1)}
LOSSES = {
    "logistic": Function(lambda m: _softplus(-m), lambda m: -1 / (1 + _exp(m))),
    "exponential": Function(lambda m: _exp(-m), lambda m: -_exp(-m)),
    "squared": Function(lambda m: (1 - m) ** 2 / 2, lambda m: m - 1),
    "hinge": Function(lambda m: _relu(1, 1 - m), lambda m: -_is_above(1 - m)),
}
