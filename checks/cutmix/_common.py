"""What many of this paper's checks have in common."""

import math

import numpy as np

from theory import Inconclusive
from theory.cutmix.lemmas import runs

# A printed constant has to hold for every P, C and beta that the paper allows.
VARIANTS = (
    {"P": "3", "C": "1", "beta": "1"},
    {"P": "9", "C": "4", "beta": "1/10"},
    {"P": "64", "C": "2", "beta": "1"},
)

HIDDEN_LOGS = 4
"""How many factors of log d a trend may hide."""


def steps(*names):
    """The ids of these side conditions."""
    return [f"cutmix.assumption-8.steps.{name}" for name in names]


def lemmas(*names):
    return [f"cutmix.lemma-{name}" for name in names]


LEMMA_11 = lemmas("11.rare-features", "11.common-feature", "11.noise", "11.dominant-patch")
SMALL_ERRORS = steps("feature-noise-small", "error-small")
NO_OVERLAPS = """The limit engine takes noise patches to be orthogonal, so their overlaps are
measured only at the scenario's parameters, and for Lemma 11."""


def at_most(observed, allowed):
    """Of the entries of observed ≤ allowed, the one that is nearest to failing."""
    observed, allowed = np.broadcast_arrays(observed, allowed)
    if not observed.size:
        raise Inconclusive("no sample has a feature of those tiers")
    with np.errstate(all="ignore"):
        worst = np.argmax(np.where(allowed > 0, observed / allowed, np.inf))
    return observed.flat[worst], allowed.flat[worst]


def at_least(observed, needed):
    return at_most(needed, observed)


def flow(evidence, method, family, d):
    setting = runs.setting_on(evidence.parameters, family, d)
    return runs.in_the_limit(setting, method, evidence.shared)


def for_large_d(evidence, method, bound, what, *, also=(), trend=None, from_a_large_start=None):
    """Train by the method along every family, and require `bound(run, setting)` for large d.

    The bound is also shown, unjudged, for plain descent at the scenario's finite parameters. `also`
    adds variants of the family. A measurement that saturates needs `trend(run)`, which does not:
    unless that grows as a power of d, a miss at the top rung may be a late onset. There is no run
    from a large start, and `from_a_large_start(setting)` gives the two sides there, or None.
    """
    *_, below, top = evidence.rungs

    def measure(family, d):
        setting = runs.setting_on(evidence.parameters, family, d)
        if from_a_large_start and (sides := from_a_large_start(setting)):
            return sides
        run = flow(evidence, method, family, d)
        observed, allowed = bound(run, run.setting)
        if trend and d >= top and observed > allowed:
            logs = math.log(top, below) ** HIDDEN_LOGS
            if trend(run) < logs * trend(flow(evidence, method, family, below)):
                raise Inconclusive("the bound is broken at the top rung, but may yet be met")
        return observed, allowed

    try:
        run = evidence.shared(runs.by_descent, evidence.parameters, method, evidence.seed)
        evidence.at_parameters(*bound(run, run.setting), what)
    except Inconclusive as reason:
        evidence.note(f"Not measured at the scenario's parameters: {reason}.")
    # CutMix's cost grows with P, and Theorem 5 prints no constant.
    variants = VARIANTS[:2] if method == "cutmix" else VARIANTS
    # The engines are valid in too little of the region for a search of its corners to tell much.
    evidence.for_every_family(measure, what, variants=[*variants, *also], search=False)


def barely_rare(family, rho, sigma):
    """A variant of the family that meets A5 or A6 by less than a logarithm of d."""
    alpha, sigma, n = (f"({family.formulas[name]})" for name in ("alpha", sigma, "n"))
    beta = family.order("beta")  # A little-o has no use for its constant.
    return {rho: f"({alpha} ({beta}) {sigma})^2 d / ({n} log(d)^(1/4))"}
