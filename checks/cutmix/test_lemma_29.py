"""Lemma 29: extremely rare data adds up to little loss under Cutout."""

from functools import partial

from theory import claim
from theory.cutmix.lemmas.phases import ALL_NOISE

from ._common import along_every_family, lemmas, steps
from ._phases import summed_loss_is_small


@claim(
    "cutmix.lemma-29",
    statement=r"""From $T_{\mathrm{Cutout}}$ to $T^*$, $(\eta/n)\sum_t\sum_{i \in V_{s^*,k^*}}\ell
    \le \|Q(W^{(T_{\mathrm{Cutout}})}) - Q(W^*)\|^2 + 2\eta T^* e^{-M\beta}$, for the loss on whole
    inputs and for the Cutout loss.""",
    basis="asymptotic",
    where="Lemma 29",
    uses=[
        *lemmas(12, "20.margin", 22, 28, 34, 36),
        *steps("others-feature-noise", "smoothing-below-feature-noise", "gradient-term"),
    ],
    control=r"training stops at $T_{\mathrm{Cutout}}$, so the loss stays where it was",
)
def test_lemma_29(evidence):
    evidence.note(
        """The statement prints the loss on whole inputs. Its proof bounds the Cutout loss, and
        Lemma 30 needs that one. The bound is loose by a factor of the order of $M$."""
    )
    frozen, growth = evidence.choose((False, None), control=(True, "d"))
    for loss, what in (("erm", "summed loss on whole inputs"), ("cutout", "summed Cutout loss")):
        sides = partial(summed_loss_is_small, ALL_NOISE, loss, frozen)
        along_every_family(evidence, "cutout", sides, what, growth=growth)
