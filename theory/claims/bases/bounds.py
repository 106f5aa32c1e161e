"""Hold numbers and matrices against their bounds."""

import math
from numbers import Rational
from typing import Any

import numpy as np

from theory.claims.attempt import Attempt, observation
from theory.claims.readings import summary
from theory.errors import ClaimError
from theory.judging import operands
from theory.judging.comparisons import Score, Worst, ratio, score, worst_entry

__tracebackhide__ = True


def compare(
    attempt: Attempt,
    small: Any,
    large: Any,
    what: str,
    scale: Any,
    *,
    flipped: bool,
    error_in: Any = None,
) -> None:
    """If `small` is an `error_in` some value, it is noise, and the value is read in its place."""
    if attempt.claim.basis == "exact" and not all(isinstance(e, Rational) for e in (small, large)):
        raise ClaimError(
            "A claim of basis `exact` compares one int or Fraction with another. "
            "For floats or arrays, use basis `search`."
        )
    try:
        low, high, scale = map(operands.reals, (small, large, scale))
    except ClaimError as error:
        error.args = (": ".join(filter(None, [what, str(error)])),)
        raise
    if not (size := np.broadcast(low, high).size):
        return
    if (high == math.inf).all():
        attempt.findings.excuses.append("the bound is infinite, so every value meets it")
        return
    worst = worst_entry(low, high, scale)
    sides = (worst.large, worst.small) if flipped else (worst.small, worst.large)
    seen = observation(what, *sides, ratio(worst.small, worst.large), is_lower=flipped)
    attempt.findings.judged += 1
    attempt.findings.effort["comparisons"] += size
    are_exact = all(map(operands.are_exact, (low, high)))
    attempt.findings.is_exact &= are_exact
    site = attempt.site(what)
    read = low if error_in is None else summary(np.abs(error_in)) + summary(high)
    first = (high, read) if flipped else (read, high)
    attempt.findings.readings.take(what, *first, *[scale] * bool(scale.any()), place=site.place)
    site.note(worst, measured=sides[0])
    attempt.worsts[site.place] = max(worst, attempt.worsts.get(site.place, worst), key=_closeness)
    if worst.broken and site.explains(worst):
        attempt.put_down_to_rounding(site, seen)
    elif worst.broken:
        is_finite = math.isfinite(worst.excess)
        attempt.refute(seen, site, floats=worst if is_finite and not are_exact else None)
    else:
        attempt.aim(site, score(worst.small, worst.large))
        # An excess that rounding explains is no sign that the bound is tight.
        if worst.small <= worst.large:
            attempt.keep_if_tightest(seen)


def _closeness(worst: Worst) -> Score:
    return score(worst.small, worst.large)


def compare_matrices(attempt: Attempt, small: Any, large: Any, what: str) -> None:
    """As quadratic forms, in the direction in which `small` most exceeds `large`."""
    low, high = (np.asarray(each) + 0.0 for each in (small, large))
    shape = (low if low.ndim else high).shape
    if (
        len(shape) < 2
        or shape[-1] != shape[-2]
        or {low.shape[-2:], high.shape[-2:]} - {(), shape[-2:]}
    ):
        raise ClaimError(
            f"{what or 'A matrix order'}: needs square matrices of one size, "
            f"not {low.shape} and {high.shape}."
        )
    identity = np.eye(shape[-1], dtype=np.float32)
    low, high = (each if each.ndim else each * identity for each in (low, high))
    size = max(operands.reals(np.abs(each)).max(initial=0) for each in (low, high))
    for each in (low, high):
        if np.abs(each - each.conj().mT).max(initial=0) > np.finfo(each.dtype).eps ** 0.25 * size:
            raise ClaimError(
                f"{what or 'A matrix order'}: only symmetric matrices have this order."
            )
    if size == math.inf:
        raise ClaimError(f"{what or 'A matrix order'}: a matrix has an infinite entry.")
    gap = high - low
    v = np.linalg.eigh((gap + gap.conj().mT) / 2).eigenvectors[..., :1]
    coarser = min(low.real.dtype, high.real.dtype, key=lambda kind: kind.itemsize)
    forms = ((v.conj().mT @ each @ v).real.astype(coarser) for each in (low, high))
    what = ", ".join(filter(None, [what, "as a quadratic form in the worst direction"]))
    compare(attempt, next(forms), next(forms), what, size * shape[-1], flipped=False)
