"""Lemma 16: under ERM, a feature is not learned before its frequency allows."""

from functools import partial

import numpy as np

from theory import claim

from ._common import along_every_family, lemmas
from ._phases import features_stay_small


@claim(
    "cutmix.lemma-16",
    statement=r"""Under ERM both $\gamma$ of a feature stay below $\alpha^2$ for more than
    $n\alpha^2/(\eta|V_{s,k}|)$ steps.""",
    basis="asymptotic",
    where="Lemma 16",
    uses=lemmas("9.rate", "10.erm"),
    control="every feature is held to the bound of the rarest",
)
def test_lemma_16(evidence):
    counted, growth = evidence.choose((np.asarray, None), control=(np.min, "1/rho_E"))
    sides = partial(features_stay_small, counted)
    along_every_family(evidence, "erm", sides, "the bound against the time taken", growth=growth)
