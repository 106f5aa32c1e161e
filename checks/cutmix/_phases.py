"""The two sides of each bound that a lemma on ERM (13-21) shares with its twin on Cutout (22-30).

Each function takes a trace last, and returns (observed, allowed). Times are in units of ηt.
"""

import math

import numpy as np

from theory.cutmix.lemmas import persistence, phases
from theory.cutmix.objectives import kept_patches

from ._common import lemmas, steps, tightest

NO_OVERLAPS = """The limit engine takes noise patches to be orthogonal, so their overlaps are
measured only at the scenario's parameters, and for Lemma 11."""
NOISE_RATIO = "sigma_d^2 / sigma_b^2"
LEMMA_11 = lemmas("11.rare-features", "11.common-feature", "11.noise", "11.dominant-patch")
SMALL_ERRORS = steps("feature-noise-small", "error-small")


def largest_rho(trace):
    return trace.combined(trace.rho).max(), 4 * math.log(trace.tau[-1])


def largest_gamma(trace):
    return trace.combined(trace.gamma).max(), 4 * math.log(trace.tau[-1])


def noise_stays_small(slots, norm, trace):
    s = trace.setting
    return 2 * s.n * s.alpha**2 / (3 * getattr(s, norm)), phases.noise_leaves_small(trace, slots)


def features_are_learned(tiers, factor, trace):
    s, times = trace.setting, phases.feature_learned(trace)
    return tightest(
        (times[k], factor(s) * s.n / (s.beta * trace.sizes[k])) for k in trace.features_in(*tiers)
    )


def features_stay_small(counted, trace):
    """`counted` maps the features' |V_{s,k}| to the counts that go into the bound."""
    s, times, present = trace.setting, phases.feature_leaves_small(trace), trace.sizes > 0
    needed = s.n * s.alpha**2 / counted(trace.sizes[present])
    return tightest(zip(*np.broadcast_arrays(needed, times[present]), strict=True))


def comparator_is_near(slots, scale, trace):
    bound = 24 * persistence.M(trace) ** 2 * scale(trace.setting)
    return tightest(
        (each.squared_distance(), bound * each.size)
        for each in persistence.comparators(trace, slots)
    )


def comparator_is_aligned(slots, sign, trace, *, share=1 / 2):
    kept = kept_patches(trace.setting, trace.method)
    needed = share * persistence.M(trace) * trace.setting.beta
    comparators = persistence.comparators(trace, slots, sign=sign)
    return needed, min(each.least_alignment(kept) for each in comparators)


def summed_loss_is_small(slots, loss, frozen, trace):
    """`loss` names the method whose loss is summed. 2ηT* exp(-Mβ) is α²."""
    kept = kept_patches(trace.setting, loss)
    return tightest(
        (each.summed_loss(kept, frozen=frozen), each.squared_distance() + trace.setting.alpha**2)
        for each in persistence.comparators(trace, slots)
    )


def features_stay_unlearned(tiers, trace):
    allowed = 3 * trace.setting.alpha**2
    return tightest((trace.gamma[..., k].max(), allowed) for k in trace.features_in(*tiers))


def barely_rare(family, rho, sigma):
    """A variant of the family that meets A5 or A6 by a single logarithm of d.

    A little-o allows any constant, and γ/α² settles in proportion to it. This one is chosen large
    enough to pass the lemmas' 3.
    """
    alpha, beta, sigma, n = (f"({family.formulas[name]})" for name in ("alpha", "beta", sigma, "n"))
    return {rho: f"200 {alpha}^2 {beta}^2 {sigma}^2 d / ({n} log(d))"}
