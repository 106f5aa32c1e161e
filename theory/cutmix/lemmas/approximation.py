"""Lemma 11: how far inner products and activations are from Lemma 10's coefficients."""

import math
from dataclasses import dataclass, replace

import numpy as np

from theory import seeded
from theory.cutmix.data import draw
from theory.cutmix.engines.recording import record
from theory.cutmix.network import Array, Network
from theory.cutmix.paper import Setting
from theory.cutmix.trace import Trace

_SAMPLES_AT_START = 16


@dataclass(frozen=True)
class Errors:
    """The largest error of each kind."""

    common_feature: float
    """For k = 1, which is also the feature noise."""
    other_features: float
    noise: float
    dominant_patch: float


def errors(trace: Trace, *, leak: float | None = None) -> Errors:
    """Over the times at which the lemma's premise holds: no coefficient past 4 log(ηT*)/β.

    The rival neuron's activation is compared with `leak` times its coefficient: β, by the lemma.
    """
    setting, phi = trace.setting, Network.of(trace.setting).phi
    largest = np.maximum(trace.gamma.max(axis=(1, 2)), trace.rho.max(axis=(1, 2, 3)))
    times = largest <= 4 * math.log(max(trace.tau[-1], math.e)) / setting.beta

    def gaps(inner: Array, coefficients: Array) -> tuple[Array, Array]:
        inner, coefficients = (np.moveaxis(each[times], 1, -1) for each in (inner, coefficients))
        slopes = [1, -(setting.beta if leak is None else leak)]
        return np.abs(inner - coefficients * [1, -1]), np.abs(phi(inner) - coefficients * slopes)

    features = np.maximum(*gaps(trace.on_features, trace.gamma))
    return Errors(
        common_feature=features[:, trace.k == 0].max(),
        other_features=features[:, trace.k > 0].max(initial=0),
        noise=np.maximum(*gaps(trace.on_noise, trace.rho)).max(),
        dominant_patch=gaps(trace.on_patches, trace.rho)[1][:, 0].max(),
    )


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
