"""Lemma 14: under ERM, noise is not memorised at first."""

from functools import partial

from theory import claim
from theory.cutmix.lemmas.phases import ALL_NOISE

from ._common import along_every_family, lemmas
from ._phases import NOISE_RATIO, noise_stays_small


@claim(
    "cutmix.lemma-14",
    statement=r"""Under ERM every $\rho$ stays below $\alpha^2$ for more than
    $2n\alpha^2/(3\eta\sigma_d^2 d)$ steps.""",
    basis="asymptotic",
    where="Lemma 14",
    uses=lemmas("9.rate", "10.erm"),
    control=r"$\sigma_b$ in place of $\sigma_d$",
)
def test_lemma_14(evidence):
    norm, growth = evidence.choose(("D", None), control=("B", NOISE_RATIO))
    sides = partial(noise_stays_small, ALL_NOISE, norm)
    along_every_family(evidence, "erm", sides, "the bound against the time taken", growth=growth)
