"""Lemma 28: Cutout's comparator W* fits its samples, however they are cut."""

from functools import partial

from theory import claim
from theory.cutmix.lemmas.phases import ALL_NOISE

from ._common import along_every_family, lemmas, steps
from ._phases import SMALL_ERRORS, comparator_is_aligned


@claim(
    "cutmix.lemma-28",
    statement=r"""From $T_{\mathrm{Cutout}}$ on, each cut input of $V_{s^*,k^*}$ has
    $\langle y_i\nabla f(X_{i,C}), Q(W^*)\rangle \ge M\beta/2$.""",
    basis="asymptotic",
    where="Lemma 28",
    uses=[*lemmas("9.rate", 12, 22), *SMALL_ERRORS, *steps("few-extreme")],
    control="$W^*$ subtracts $M$",
)
def test_lemma_28(evidence):
    sides = partial(comparator_is_aligned, ALL_NOISE, evidence.choose(1, control=-1))
    along_every_family(evidence, "cutout", sides, "the bound against the least inner product")
