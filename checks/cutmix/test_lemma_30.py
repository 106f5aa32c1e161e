"""Lemma 30: Cutout never learns extremely rare features."""

from functools import partial

from theory import claim

from ._common import along_every_family, lemmas, steps
from ._phases import features_stay_unlearned


@claim(
    "cutmix.lemma-30",
    statement=r"""Under Cutout and up to $T^*$, both $\gamma$ of an extremely rare feature are at
    most $3\alpha^2$.""",
    basis="asymptotic",
    where="Lemma 30",
    uses=[*lemmas(25, 26, 27, 29), *steps("extreme-budget")],
    control="the same is claimed of a rare feature",
)
def test_lemma_30(evidence):
    tier, growth = evidence.choose(("extreme", None), control=("rare", "alpha^-2"))
    sides = partial(features_stay_unlearned, [tier])
    along_every_family(evidence, "cutout", sides, "largest γ", growth=growth)
