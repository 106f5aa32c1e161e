"""Lemma 18: ERM's comparator W* is near."""

from functools import partial

from theory import claim
from theory.cutmix.lemmas.phases import ALL_NOISE, DOMINANT

from ._common import along_every_family, lemmas, steps
from ._phases import NO_OVERLAPS, NOISE_RATIO, comparator_is_near


@claim(
    "cutmix.lemma-18",
    statement=r"""$\|Q(W^{(T_{\mathrm{ERM}})}) - Q(W^*)\|^2 \le 24M^2|V_{s^*,k^*}|/(\sigma_d^2 d)$,
    where $W^*$ adds $M = \log(2\eta T^*/\alpha^2)/\beta$ to the dominant noises of
    $V_{s^*,k^*}$.""",
    basis="asymptotic",
    where="Lemma 18",
    uses=[*lemmas("9.rate", 12), *steps("near-orthogonal", "few-rare", "few-extreme")],
    control="$W^*$ adds $M$ to the background noises too",
)
def test_lemma_18(evidence):
    evidence.note(NO_OVERLAPS)
    slots, growth = evidence.choose((DOMINANT, None), control=(ALL_NOISE, NOISE_RATIO))
    sides = partial(comparator_is_near, slots, lambda s: 1 / s.D)
    along_every_family(evidence, "erm", sides, "squared distance", growth=growth)
