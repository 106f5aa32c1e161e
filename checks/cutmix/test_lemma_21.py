"""Lemma 21: ERM never learns (extremely) rare features."""

from functools import partial

from theory import claim

from ._common import along_every_family, lemmas, steps
from ._phases import features_stay_unlearned


@claim(
    "cutmix.lemma-21",
    statement=r"""Under ERM and up to $T^*$, both $\gamma$ of an (extremely) rare feature are at
    most $3\alpha^2$.""",
    basis="asymptotic",
    where="Lemma 21",
    uses=[*lemmas(16, 17, 18, 20), *steps("rare-budget")],
    control="the same is claimed of Cutout",
)
def test_lemma_21(evidence):
    method, growth = evidence.choose(("erm", None), control=("cutout", "alpha^-2"))
    sides = partial(features_stay_unlearned, ["rare", "extreme"])
    along_every_family(evidence, method, sides, "largest γ", growth=growth)
