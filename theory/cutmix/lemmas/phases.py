"""When features are learned and noise is memorised: Lemmas 13-17 (ERM) and 22-26 (Cutout).

A time that never comes is infinite.
"""

import numpy as np

from theory.cutmix.network import Array
from theory.cutmix.paper import Method, Tier
from theory.cutmix.trace import DOMINANT, OWN, RIVAL, Trace

UNLEARNED: dict[Method, tuple[Tier, ...]] = {
    "erm": ("rare", "extreme"),
    "cutout": ("extreme",),
    "cutmix": (),
}
"""The tiers that the theorems say each method does not learn."""


def hitting_time(trace: Trace, values: Array, level: float) -> Array:
    """ηt when each curve first reaches a positive level. Time is the first axis."""
    reached = values >= level
    after = np.maximum(reached.argmax(axis=0), 1)
    low, high = (np.take_along_axis(values, index[None], 0)[0] for index in (after - 1, after))
    with np.errstate(divide="ignore", invalid="ignore"):
        time = trace.tau[after - 1] + np.diff(trace.tau)[after - 1] * ((level - low) / (high - low))
    return np.where(reached.any(axis=0), time, np.inf)


def window(trace: Trace) -> slice:
    """The times from the proof's T_ERM or T_Cutout on.

    From a large start those may never come. They are then the times by which Lemmas 17 and 26 say
    that they have come, the second with its repair.
    """
    s, groups = trace.setting, trace.groups_in(*UNLEARNED[trace.method])
    rho = trace.rho[:, OWN][..., groups] + s.beta * trace.rho[:, RIVAL][..., groups]
    if trace.method == "erm":
        start = hitting_time(trace, rho[:, DOMINANT], 1 / s.P).max(initial=0)
        latest = 18 * (s.n / s.D) / (s.P * s.beta)
    else:
        kept, _ = trace.kept(s.P - s.C)
        without_dominant = kept[(kept[:, 0] == 1) & (kept[:, 1] == 0)]
        start = hitting_time(trace, without_dominant[:, 1:] @ rho, 1).max(initial=0)
        latest = 18 * (s.n / s.B) * s.P / s.beta
    first = np.searchsorted(trace.tau, min(start, latest))
    return slice(int(np.clip(first, 1, len(trace.tau) - 1)), None)
