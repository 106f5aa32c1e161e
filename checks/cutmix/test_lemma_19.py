"""Lemma 19: ERM's comparator W* fits its samples."""

from functools import partial

from theory import claim
from theory.cutmix.lemmas.phases import DOMINANT

from ._common import along_every_family, lemmas, steps
from ._phases import SMALL_ERRORS, comparator_is_aligned


@claim(
    "cutmix.lemma-19",
    statement=r"""From $T_{\mathrm{ERM}}$ on, each sample of $V_{s^*,k^*}$ has
    $\langle y_i\nabla f(X_i), Q(W^*)\rangle \ge M\beta/2$.""",
    basis="asymptotic",
    where="Lemma 19",
    uses=[*lemmas("9.rate", 12, 13), *SMALL_ERRORS, *steps("few-rare", "few-extreme")],
    control="$W^*$ subtracts $M$",
)
def test_lemma_19(evidence):
    sides = partial(comparator_is_aligned, DOMINANT, evidence.choose(1, control=-1))
    along_every_family(evidence, "erm", sides, "the bound against the least inner product")
