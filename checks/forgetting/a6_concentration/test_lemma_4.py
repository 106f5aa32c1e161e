"""Lemma 4: every noise vector has a squared norm near dσ².

`region` is the settings that meet A.1–A.3 and k ≤ d/C, for large C. `square_tail(d, σ, t)` is the
exact P(|‖z‖² − dσ²| ≥ t). In a setting, `D` is dσ² and `log_n_delta` is log(n/δ).
"""

import math
from itertools import count

from theory import claim
from theory.forgetting.concentration import square_tail

from .._common import (
    region,
)


def any_of(n, chance):
    return -math.expm1(n * math.log1p(-chance))


@claim(
    "forgetting.lemma-4",
    statement=r"""For large $C$, with probability $1 - \delta/6$, all $n$ noise vectors have
        $d\sigma^2/2 \le \|z\|^2 \le 3d\sigma^2/2$.""",
    where="Lemma 4",
    uses=["forgetting.theorem-6", "forgetting.assumptions.steps.norms-concentrate"],
    control="all coordinates of a noise vector are the same draw",
)
def test_lemma_4(evidence):
    def check(setting):
        d = evidence.choose(setting.d, control=1)
        chance = square_tail(d, math.sqrt(setting.D / d), setting.D / 2)
        what = f"the exact chance of a norm outside ({setting})"
        evidence.at_most(any_of(setting.n, chance), setting.delta / 6, what)

    region(evidence).search(check)

    own = evidence.parameters
    least = next(d for d in count(1) if any_of(own.n, square_tail(d, 1, d / 2)) <= own.delta / 6)
    evidence.measure("least d / log(n/δ), at the scenario's n and δ", least / own.log_n_delta)
