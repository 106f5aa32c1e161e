"""Lemma 11: the runs on which inner products are held against Lemma 10's coefficients."""

import math
from dataclasses import replace

import numpy as np

from theory import seeded
from theory.cutmix.data import draw
from theory.cutmix.engines.recording import record
from theory.cutmix.paper import Setting
from theory.cutmix.trace import Trace

_SAMPLES_AT_START = 16


def while_coefficients_are_below(trace: Trace, level: float) -> Trace:
    """The run at those times alone at which no γ or ρ is above the level."""
    times = np.maximum(trace.gamma.max(axis=(1, 2)), trace.rho.max(axis=(1, 2, 3))) <= level
    return trace.at(times)


def at_start(setting: Setting, seed: int) -> Trace:
    """Time 0 for a few of the samples. Their law does not depend on the rest, so any n will do."""
    few = setting.but(n=min(setting.n, _SAMPLES_AT_START), P=3, C=1)
    return replace(record(draw(few, seeded(seed, "start")), "erm", 0), setting=setting)


def with_cross_talk(n: float, d: float) -> Setting:
    """A setting whose errors all come from overlaps between noise patches.

    Dominant noise is memorised as fast as the common feature is learned, whatever n and d are.
    """
    return Setting(
        n=round(n),
        d=d,
        P=3,
        C=1,
        rho_C=(1.0,),
        rho_R=(),
        rho_E=(),
        sigma_d=math.sqrt(n / d),
        sigma_b=math.sqrt(n / d) / 2,
        sigma_0=0,
        alpha=1 / d,
        beta=0.5,
        r=1 / d,
        eta=0.5,
    )
