"""Lemma 8: the mislabeled example flips in bounded time."""

import math

from theory import Erratum, claim
from theory.forgetting.data import M
from theory.forgetting.fine_tuning import fine_tune

from .events import from_a_rare_group, never_flips
from .region import Region, fading_signal


@claim(
    "forgetting.lemma-8",
    statement=r"""With probability $1 - \delta$, there is a bounded time at which the mislabeled
        example no longer has its given label.""",
    basis="statistical",
    where="Lemma 8",
    uses=[
        "forgetting.lemma-1",
        "forgetting.theorem-3.mislabeled",
        "forgetting.assumptions.steps.error-vanishes",
    ],
    erratum=Erratum(
        kind="false",
        note=r"""A.3 puts no upper limit on $d$. Once $d \gg n(k\mu^2/\sigma^2)^2$ the second split
            teaches next to nothing, and half of the mislabeled examples never flip, whatever $C$
            is. Theorem 3, and Theorem 4 with $\mu \ge \sigma$, promise nothing there.""",
        theorems_survive=True,
    ),
)
def test_lemma_8(evidence):
    Region(evidence).rarely(never_flips, "it never flips", suspects=[fading_signal])


@claim(
    "forgetting.lemma-8.corrected",
    statement=r"""Let $s = k\mu^2/\sigma^2$. If also $n s^2 \ge 16 d \log(1/\delta)$, then with
        probability $1 - \delta$ the mislabeled example has flipped at the log-time
        $5 (1 + 2d/(ns)) \log T$.""",
    basis="statistical",
    where="Lemma 8",
    uses=["forgetting.lemma-1", "forgetting.theorem-3.mislabeled.corrected"],
    corrects="forgetting.lemma-8",
    control="the mislabeled example comes from a group that the second split lacks",
)
def test_lemma_8_corrected(evidence):
    def signal_is_learnable(setting):
        return 16 * setting.d * math.log(1 / setting.delta) / (setting.n * setting.s**2)

    def unflipped(setting, rng, runs):
        first = evidence.choose(None, control=from_a_rare_group(setting.n))
        return fine_tune(setting, rng, runs, [5 * setting.tau_flip], first=first).a(M)[:, 0] > 0

    region = Region(evidence, {"n s² ≥ 16 d log(1/δ)": signal_is_learnable})
    region.rarely(unflipped, "it has not flipped", suspects=[fading_signal])
