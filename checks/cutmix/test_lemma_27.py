"""Lemma 27: Cutout's comparator W* is near."""

from functools import partial

from theory import claim
from theory.cutmix.lemmas.phases import ALL_NOISE

from ._common import along_every_family, lemmas, steps
from ._phases import NO_OVERLAPS, NOISE_RATIO, comparator_is_near


@claim(
    "cutmix.lemma-27",
    statement=r"""$\|Q(W^{(T_{\mathrm{Cutout}})}) - Q(W^*)\|^2 \le 24M^2 P|V_{s^*,k^*}|/(\sigma_b^2
    d)$, where $W^*$ adds $M$ to every noise of $V_{s^*,k^*}$.""",
    basis="asymptotic",
    where="Lemma 27",
    uses=[*lemmas("9.rate", 12), *steps("near-orthogonal", "few-extreme")],
    control=r"$\sigma_d$ in place of $\sigma_b$, as the proof's last line has it",
)
def test_lemma_27(evidence):
    evidence.note(NO_OVERLAPS)
    norm, growth = evidence.choose(("B", None), control=("D", NOISE_RATIO))
    sides = partial(comparator_is_near, ALL_NOISE, lambda s: s.P / getattr(s, norm))
    along_every_family(evidence, "cutout", sides, "squared distance", growth=growth)
