"""What a check may hand to a comparison. Anything else is refused, with the mend."""

import math
from collections.abc import Collection, Iterator, Mapping
from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theory.errors import ClaimError

__tracebackhide__ = True

Number = float | Fraction


def reals(value: Any) -> NDArray[Any]:
    """An array in the value's own precision. What no float can hold is kept as fractions."""
    if (type(value) is float and value == value) or (type(value) is int and abs(value) < 2**63):
        return np.asarray(value)
    if np.ma.is_masked(value):
        raise ClaimError("A comparison is given masked entries. Fill or drop them.")
    array = np.asarray(value)
    if array.dtype.kind == "c":
        if array.imag.any():
            raise ClaimError("Complex numbers have no order. Compare their abs or their real part.")
        array = array.real
    if array.dtype.kind not in "biuf" or array.itemsize > 8:
        array = np.array([*map(_exactly, array.flat)], dtype=object).reshape(array.shape)
    if (array != array).any():
        raise ClaimError("A comparison is given NaN.")
    return array


def single(bound: Any) -> float:
    """A bound on what is sampled, which has no use for more digits than a float has."""
    if (array := reals(bound)).size != 1:
        raise ClaimError(f"The bound has to be one number, and has the shape {array.shape}.")
    return as_float(array.item())


def _exactly(value: Any) -> Number:
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, str | bytes | complex) or not hasattr(value, "__float__"):
        kind = type(value).__name__
        raise ClaimError(
            f"A comparison needs real numbers, or a list or array of them, not {kind}."
        )
    is_beyond = 0 < abs(value) < math.inf and not 0 < abs(float(value)) < math.inf
    return Fraction(*value.as_integer_ratio()) if is_beyond else float(value)


def are_exact(array: NDArray[Any]) -> bool:
    is_rational = (isinstance(each, Rational) for each in array.flat)
    return array.dtype.kind in "biu" or (array.dtype == object and all(is_rational))


def as_float(value: Number) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def fits_a_float(value: Number) -> bool:
    return not isinstance(value, Rational) or value == 0 or 1e-300 < abs(value) < 1e308


def spelled(value: Number) -> str:
    """Six digits of a number of any size."""
    if fits_a_float(value):
        return f"{float(value):.6g}"
    digits = Context(6, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return f"{digits.normalize(digits.divide(*value.as_integer_ratio())):e}"


def truth(condition: Any, label: object, order: str) -> bool:
    """Python takes a generator, a text, NaN and a list of False to be true. Those are refused."""
    if isinstance(condition, str) or not isinstance(label, str):
        raise ClaimError(f"The arguments go in the order {order}.")
    if isinstance(condition, Iterator) or callable(condition):
        raise ClaimError(
            f"{label}: the condition is a {type(condition).__name__}, which is true whatever it "
            "would give. Put all(…) or any(…) around it, or call it."
        )
    entries = list(_entries(condition))
    if any(each != each for each in entries):
        raise ClaimError(f"{label}: the condition is NaN.")
    is_single = len(entries) == 1 and (entries[0] is condition or hasattr(condition, "ndim"))
    if not (is_single or all(entries)):
        raise ClaimError(
            f"{label}: the condition has false entries. Put all(…) or any(…) around it."
        )
    return bool(entries) and all(entries)


def _entries(value: Any) -> Iterator[Any]:
    if hasattr(value, "tolist") and np.ndim(value):
        value = value.tolist()
    if isinstance(value, str) or not isinstance(value, Collection) or hasattr(value, "ndim"):
        yield value
        return
    for each in value.values() if isinstance(value, Mapping) else value:
        yield from _entries(each)
