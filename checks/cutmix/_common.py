"""What many of this paper's checks have in common."""

import math

from theory import Inconclusive
from theory.cutmix.lemmas import runs

# A printed constant has to hold for every P, C and beta that the paper allows.
VARIANTS = (
    {"P": "3", "C": "1", "beta": "1"},
    {"P": "9", "C": "4", "beta": "1/10"},
    {"P": "64", "C": "2", "beta": "1"},
)

NEXT_RUNG, TOP_RUNG = 1e160, 1e200
# How much four factors of log d grow from one to the other.
HIDDEN_LOGS = (math.log(TOP_RUNG) / math.log(NEXT_RUNG)) ** 4

EPSILON = "(n sigma_d / (beta sigma_b sqrt(d)))"
"""Lemma 11's rate, in the grammar of orders."""


def steps(*names):
    """The ids of these side conditions."""
    return [f"cutmix.assumption-8.steps.{name}" for name in names]


def lemmas(*names):
    return [f"cutmix.lemma-{name}" for name in names]


def flow(evidence, method, family, d):
    setting = runs.setting_on(evidence.parameters, family, d)
    return runs.in_the_limit(setting, method, evidence.shared)


def along_every_family(evidence, method, sides, what, *, growth=None, also=(), trend=None):
    """Require observed ≤ allowed for large d, where `sides(trace)` gives the two.

    They are also shown, unjudged, for plain descent at the scenario's finite parameters. `also`
    adds variants of the family. A measurement that saturates needs `trend(trace)`, which does
    not: unless that grows as a power of d, a miss at the top rung may be a late onset.
    """

    def measure(family, d):
        trace = flow(evidence, method, family, d)
        observed, allowed = sides(trace)
        if trend and d == TOP_RUNG and observed > allowed:
            below = flow(evidence, method, family, NEXT_RUNG)
            if trend(trace) < HIDDEN_LOGS * trend(below):
                raise Inconclusive("the bound is broken at the top rung, but may yet be met")
        return observed, allowed

    try:
        trace = evidence.shared(runs.by_descent, evidence.parameters, method, evidence.seed)
        evidence.at_parameters(*sides(trace), what)
    except Inconclusive as reason:
        evidence.note(f"Not measured at the scenario's parameters: {reason}.")
    # CutMix's cost grows with P, and Theorem 5 prints no constant.
    variants = VARIANTS[:2] if method == "cutmix" else VARIANTS
    evidence.for_every_family(measure, what, growth=growth, variants=[*variants, *also])


def tightest(pairs):
    """Of several (observed, allowed), the one that is nearest to breaking its bound."""
    pairs = list(pairs)
    if not pairs:
        raise Inconclusive("no sample has a feature of those tiers")
    return max(pairs, key=lambda pair: pair[0] / pair[1] if pair[1] > 0 else math.inf)
