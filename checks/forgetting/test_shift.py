"""Section A.3: recentring the data turns the model into Chatterji and Long's."""

import numpy as np

from theory import claim
from theory.forgetting.data import (
    NEGATIVE,
    POSITIVE,
    draw,
    recentred,
    second_split,
    standard_margin,
)
from theory.forgetting.max_margin import classifier

from .region import Region


def margins(sample):
    w = classifier(sample)
    return np.array([standard_margin(sample, w, each) for each in (POSITIVE, NEGATIVE)])


@claim(
    "forgetting.shift",
    statement=r"""Moving the origin to $(\mu_1 + \mu_2)/2$ leaves the max-margin classifier as
        accurate: with probability $1 - \delta$, each class's $y w \cdot \mu/(\sigma\|w\|)$ changes
        by a share of at most $2/C$.""",
    basis="statistical",
    where="Section A.3",
    uses=["forgetting.equation-10"],
    control="three quarters of the second split have one label",
)
def test_shift(evidence):
    def changed(setting, rng, runs):
        split = second_split(setting.n, positive_share=evidence.choose(1 / 2, control=3 / 4))
        (B,) = draw(setting, rng, runs, split)
        return (np.abs(margins(B) / margins(recentred(B)) - 1) > 2 / setting.C).any(axis=0)

    Region(evidence).probability_at_most(
        changed, lambda s: s.delta, "a class's margin changes more"
    )
    evidence.note(
        r"""The paper treats the shift as an equivalence, but a classifier without a bias is not
        invariant under it. It is accurate because the second split is balanced. The tolerance
        $2/C$ is ours: the change has standard deviation $\sqrt{2\sigma^2/(nk\mu^2)}$."""
    )
