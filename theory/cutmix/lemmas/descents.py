"""Real descent beside the flows: finite settings whose speeds are a given gap apart.

The paper's order of speeds is |V_common| ≫ D ≫ |V_rare| ≫ B ≫ |V_extreme|. With one extremely rare
sample in each class, a gap g takes n ≈ 2g⁴. No such setting meets Assumption 8, which needs
n ≈ 3e11 to be met by a factor of 2.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from theory import Family, Inconclusive, seeded
from theory.cutmix.engines.recording import Recording
from theory.cutmix.lemmas.runs import Unkeyed
from theory.cutmix.paper import Method, Setting
from theory.cutmix.trace import Trace
from theory.simulate import spaced_steps

GAPS: dict[Method, tuple[int, ...]] = {"erm": (2, 4, 8), "cutout": (2, 4, 8), "cutmix": (2, 3, 4)}
"""CutMix's steps cannot grow, so a run takes tens of thousands of them."""

_ALPHA, _BETA = 0.3, 0.5
# That moves an output by about 0.015.
_GROWTH = 1 / 50
_RECORDS, _LATE, _BUSY, _LARGEST_P = 26, 5, 20, 8
_SPEEDS = {
    "A4": "alpha^2 beta^2 n/(sigma_d^2 d)",
    "A5": "alpha^2 beta^2 sigma_d^2 d/(rho_R n)",
    "A5's second half": "alpha^2 beta^2 rho_R n/(sigma_b^2 d)",
    "A6": "alpha^2 beta^2 sigma_b^2 d/(rho_E n)",
}
# Neighbouring claims ask for the same runs. The largest takes 50 MB, and most far less.
_TRACES_KEPT = 24
_START = "sigma_0 sigma_d sqrt(d)"


@lru_cache(maxsize=256)
def setting_like(family: Family, method: Method, gap: int, *, crowded: bool = False) -> Setting:
    """It has this gap between its speeds, and a start on the same side of 1, α and ε as the
    family's.

    If `crowded`, there are as many rare samples as common ones.
    """
    one = family.order("1")
    if broken := [name for name, room in _SPEEDS.items() if family.order(room) <= one]:
        raise Inconclusive(f"the family breaks {broken[0]}, and its speeds are not the paper's")
    if slim := [e for e in ("A5", "A6") if family.order(_SPEEDS[e]) < family.order("log(d)")]:
        raise Inconclusive(
            f"the family meets {slim[0]} by less than a logarithm, which no gap stands for"
        )
    if family.at(1e10)["P"] > _LARGEST_P:
        raise Inconclusive(f"descent at these gaps has no time for P above {_LARGEST_P}")
    starts = {
        "1": gap if method == "cutmix" else 8 * gap**3,
        "alpha": _ALPHA * gap**0.5,
        "n sigma_d/(beta sigma_b sqrt(d))": _ALPHA / gap,
    }
    above = (S for mark, S in starts.items() if family.order(f"({_START})/({mark})") > one)
    return with_gap(method, gap, next(above, None), crowded=crowded)


def with_gap(method: Method, gap: int, S: float | None = None, *, crowded: bool = False) -> Setting:
    """ε is α/gap². By default the start S is a gap below that."""
    rare = [gap**2] * (gap**2 if crowded else 1)
    half, epsilon = gap**4 + sum(rare) + 1, _ALPHA / gap**2
    d = float(f"{(2 * half * gap / (_BETA * epsilon)) ** 2:.1g}")
    return Setting(
        n=2 * half,
        d=d,
        P=3,
        C=1,
        alpha=_ALPHA,
        beta=_BETA,
        r=epsilon / gap,
        eta=4 if method == "cutmix" else 0.05,
        sigma_d=(gap**3 / d) ** 0.5,
        sigma_b=(gap / d) ** 0.5,
        sigma_0=(S or epsilon / gap) / gap**1.5,
        rho_C=(gap**4 / half,),
        rho_R=(*(each / half for each in rare),),
        rho_E=(1 / half,),
        stratified=True,
    )


def at_a_gap(setting: Setting, method: Method, seed: int, share: Callable[..., Recording]) -> Trace:
    """Up to ηT* = d, as the flows go. CutMix comes to rest long before, the nearer the larger n."""
    end = 25 * setting.n**1.25 if method == "cutmix" else setting.d
    return _traced(setting, method, end, seed, Unkeyed(share))


@lru_cache(maxsize=_TRACES_KEPT)
def _traced(setting: Setting, method: Method, end: float, seed: int, share: Unkeyed) -> Trace:
    return share.call(recorded, setting, method, end, seed).trace()


def recorded(setting: Setting, method: Method, end: float, seed: int) -> Recording:
    # By then the slowest noise has been memorised, and all that follows is logarithmic.
    busy = min(end, _BUSY * setting.n / min(setting.B, 1)) / setting.eta
    steps = {
        *spaced_steps(math.ceil(busy), _RECORDS),
        *np.geomspace(busy, end / setting.eta, _LATE)[1:],
    }
    times = sorted({*map(math.ceil, steps)})
    return Recording.of(setting, method, seeded(seed, "orthogonal"), times, growth=_GROWTH)


lately = lru_cache(maxsize=64)(recorded)
"""For small runs, of which neighbouring claims ask for the same."""
