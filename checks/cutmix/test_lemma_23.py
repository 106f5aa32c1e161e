"""Lemma 23: under Cutout, background noise is not memorised at first."""

from functools import partial

from theory import claim
from theory.cutmix.lemmas.phases import ALL_NOISE, BACKGROUND

from ._common import along_every_family, lemmas
from ._phases import NOISE_RATIO, noise_stays_small


@claim(
    "cutmix.lemma-23",
    statement=r"""Under Cutout every background noise's $\rho$ stays below $\alpha^2$ for more than
    $2n\alpha^2/(3\eta\sigma_b^2 d)$ steps.""",
    basis="asymptotic",
    where="Lemma 23",
    uses=lemmas("9.rate", "10.cutout"),
    control="the same is claimed of the dominant noise",
)
def test_lemma_23(evidence):
    slots, growth = evidence.choose((BACKGROUND, None), control=(ALL_NOISE, NOISE_RATIO))
    sides = partial(noise_stays_small, slots, "B")
    along_every_family(evidence, "cutout", sides, "the bound against the time taken", growth=growth)
