"""The training runs on which the asymptotic claims are measured."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from theory import Family, Inconclusive, InputError, seeded
from theory.cutmix.data import draw
from theory.cutmix.engines import bookkeeping, limit
from theory.cutmix.engines.recording import record
from theory.cutmix.paper import Method, Setting
from theory.cutmix.trace import Trace

# A finite run is shown beside each asymptotic claim and never judged, so it has to be cheap.
_MOST_FINITE_STEPS = 2000
_MOST_FINITE_PATCHES = 2000
_LARGEST_FINITE_P = 8
_LARGEST_MIXED_P = 200
# Up to this d, where onsets lie and α is not yet small, both neurons are followed if they can be.
_MOST_UNREDUCED = 1e40
# Each is some 150 kB, and a claim asks for about 400.
_RUNS_KEPT = 2048


@lru_cache(maxsize=4 * _RUNS_KEPT, typed=True)
def setting_on(parameters: Setting, family: Family, d: float) -> Setting:
    """The family's setting at d, with the network and the subset law that the proofs assume."""
    try:
        as_proved = {"neurons": 1, "subsets": "by-size", "stratified": False}
        return parameters.model_copy(update=as_proved).on(family, d)
    except InputError as error:
        raise Inconclusive(f"the family is no setting of the paper there: {error}") from error


def error_on(family: Family, of: Literal["coefficient", "output", "tail"]) -> float:
    """The factor by which a flow may be off. tests/cutmix/test_flow_errors.py measures it.

    Feature noise can give a neuron the slope β where the flow books 1. A coefficient that it leaves
    alone is as good as an output. The logarithm of a Gaussian tail is the square of one.
    """
    is_large = family.order("sigma_0 sigma_d sqrt(d)") >= family.order("1")
    booking = max(1.5, 1 / max(family.at(1e200)["beta"], 1e-100)) if of == "coefficient" else 1.1
    factor = max(booking, 3.0 * is_large)
    return factor**2 if of == "tail" else factor


def in_the_limit(setting: Setting, method: Method, share: Callable[..., Any]) -> Trace:
    """The flow up to ηT* = d, which is our choice of the paper's "large enough" polynomial.

    Neighbouring claims ask for the same runs, so the latest are kept, and cannot be written to.
    """
    return _followed(setting, type(setting.d).__name__, method, Unkeyed(share))


@dataclass(frozen=True)
class Unkeyed:
    """A claim's `evidence.shared`, as an argument that a cache does not tell from another's."""

    call: Callable[..., Any] = field(compare=False)


@lru_cache(maxsize=_RUNS_KEPT)
def _followed(setting: Setting, precision: str, method: Method, share: Unkeyed) -> Trace:
    return _follow(setting, method, share.call)


def _follow(setting: Setting, method: Method, share: Callable[..., Any]) -> Trace:
    if reasons := limit.objections(setting, method, any_start=True):
        raise Inconclusive(f"no engine is valid there: {reasons[0]}")
    if method == "cutmix" and setting.P > _LARGEST_MIXED_P:
        raise Inconclusive(f"CutMix's pairs of subsets are too many at P = {setting.P}")
    if (
        setting.d <= _MOST_UNREDUCED
        and max(setting.copies) == 1
        and not limit.objections(setting, method)
    ):
        with suppress(Inconclusive):
            return limit.follow(setting, method, setting.d, share)
    return bookkeeping.follow(setting, method, setting.d, share)


def by_descent(setting: Setting, method: Method, seed: int, steps: int | None = None) -> Trace:
    """Plain descent at a finite setting: up to ηT* = d, or as far as is cheap."""
    if setting.n * (setting.P - 1) > _MOST_FINITE_PATCHES or setting.P > _LARGEST_FINITE_P:
        raise Inconclusive("the scenario's parameters are too large to be run beside every claim")
    if setting.beta == 0 or setting.alpha == 0:
        raise Inconclusive("the lemmas' bounds need α > 0 and β > 0")
    steps = steps or math.ceil(min(setting.d / setting.eta, _MOST_FINITE_STEPS))
    return record(draw(setting.but(neurons=1), seeded(seed, "descent")), method, steps)
