"""Lemma 20: (extremely) rare data adds up to little loss under ERM."""

from functools import partial

from theory import claim
from theory.cutmix.lemmas.phases import DOMINANT

from ._common import along_every_family, lemmas, steps
from ._phases import summed_loss_is_small


@claim(
    "cutmix.lemma-20",
    statement=r"""From $T_{ERM}$ to $T^*$, $(\eta/n)\sum_t\sum_{i \in V_{s^*,k^*}}\ell(y_i f(X_i))
    \le \|Q(W^{(T_{ERM})}) - Q(W^*)\|^2 + 2\eta T^* e^{-M\beta}$.""",
    basis="asymptotic",
    where="Lemma 20",
    uses=[
        *lemmas(12, 13, 19, 34, 35),
        *steps("others-feature-noise", "smoothing-below-feature-noise", "gradient-term"),
    ],
    control="training stops at $T_{ERM}$, so the loss stays where it was",
)
def test_lemma_20(evidence):
    evidence.note("The bound is loose by a factor of the order of $M$.")
    frozen, growth = evidence.choose((False, None), control=(True, "d"))
    sides = partial(summed_loss_is_small, DOMINANT, "erm", frozen)
    along_every_family(evidence, "erm", sides, "summed loss", growth=growth)
