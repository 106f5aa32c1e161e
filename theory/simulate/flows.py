"""Integrate a stiff flow, or say that it could not be done."""

import warnings
from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
import scipy

from theory.errors import Inconclusive

Field = Callable[[Any, float], Any]
"""Of the state and the time."""


def integrate(
    velocity: Field,
    jacobian: Field,
    start: Any,
    times: Any,
    *,
    rtol: Any,
    atol: Any,
    effort: int,
) -> Any:
    """The state at each time, by LSODA, in at most `effort` evaluations of the velocity."""
    evaluations, failed = count(), Inconclusive("the flow could not be integrated")

    def counted(state: Any, time: float) -> Any:
        if next(evaluations) > effort:
            raise failed
        return velocity(state, time)

    # A trial step may overflow; the solver then rejects it.
    with (
        warnings.catch_warnings(action="error", category=scipy.integrate.ODEintWarning),
        np.errstate(all="ignore"),
    ):
        try:
            states = scipy.integrate.odeint(
                counted,
                start,
                times,
                Dfun=jacobian,
                rtol=rtol,
                atol=atol,
                mxstep=effort,
            )
        except scipy.integrate.ODEintWarning:
            raise failed from None
    if not np.isfinite(states).all():
        raise failed
    return states
