"""When features are learned and noise is memorised: Lemmas 13-17 (ERM) and 22-26 (Cutout).

Times are in units of ηt. One that never comes is infinite.
"""

import numpy as np

from theory.cutmix.network import Array
from theory.cutmix.objectives import kept_patches
from theory.cutmix.paper import Method, Tier
from theory.cutmix.trace import Trace

DOMINANT, BACKGROUND, ALL_NOISE = slice(0, 1), slice(1, None), slice(None)

UNLEARNED: dict[Method, tuple[Tier, ...]] = {
    "erm": ("rare", "extreme"),
    "cutout": ("extreme",),
    "cutmix": (),
}
"""The tiers that the theorems say each method does not learn."""


def hitting_time(trace: Trace, values: Array, level: float) -> Array:
    """When each curve first reaches a positive level. Time is the first axis."""
    reached = values >= level
    after = np.maximum(reached.argmax(axis=0), 1)
    low, high = (np.take_along_axis(values, index[None], 0)[0] for index in (after - 1, after))
    with np.errstate(divide="ignore", invalid="ignore"):
        time = trace.tau[after] - np.diff(trace.tau)[after - 1] * (high - level) / (high - low)
    return np.where(reached.any(axis=0), time, np.inf)


def noise_leaves_small(trace: Trace, slots: slice) -> float:
    """When some ρ in these slots first reaches α²."""
    return hitting_time(trace, trace.rho[:, :, slots], trace.setting.alpha**2).min()


def feature_leaves_small(trace: Trace) -> Array:
    """For each feature, when either of its γ first reaches α²."""
    return hitting_time(trace, trace.gamma, trace.setting.alpha**2).min(axis=0)


def feature_learned(trace: Trace) -> Array:
    """For each feature, when γ_s + β γ_{-s} reaches 1."""
    return hitting_time(trace, trace.combined(trace.gamma), 1)


def patch_memorized(trace: Trace, slots: slice = DOMINANT) -> float:
    """When ρ_s + β ρ_{-s} has reached 1/P in these slots, for all (extremely) rare data."""
    rho = trace.combined(trace.rho)[:, slots][..., trace.groups_in("rare", "extreme")]
    return hitting_time(trace, rho, 1 / trace.setting.P).max(initial=0)


def cut_input_memorized(trace: Trace) -> tuple[Array, Array]:
    """When the kept noise's ρ_s + β ρ_{-s} sum to 1, as (Q, J); and what each input keeps."""
    kept, _ = trace.kept(kept_patches(trace.setting, "cutout"))
    return hitting_time(trace, kept[:, 1:] @ trace.combined(trace.rho), 1), kept


def featureless_input_memorized(trace: Trace) -> float:
    """Lemma 26's time: the last over inputs whose feature is cut or is extremely rare."""
    times, kept = cut_input_memorized(trace)
    return max(times[kept[:, 0] == 0].max(), times[:, trace.groups_in("extreme")].max(initial=0))


def window(trace: Trace) -> slice:
    """The times from the proof's T_ERM or T_Cutout on. For CutMix, the end alone."""
    if trace.method == "erm":
        start = patch_memorized(trace)
    elif trace.method == "cutout":
        times, kept = cut_input_memorized(trace)
        without_dominant = (kept[:, 0] == 1) & (kept[:, 1] == 0)
        start = times[without_dominant][:, trace.groups_in("extreme")].max(initial=0)
    else:
        start = np.inf
    return slice(int(np.clip(np.searchsorted(trace.tau, start), 1, len(trace.tau) - 1)), None)
