"""Lemma 20: (extremely) rare data adds up to little loss under ERM."""

from functools import partial

from hypothesis import given

from theory import Erratum, claim
from theory.cutmix.lemmas.phases import ALL_NOISE, DOMINANT
from theory.cutmix.literal import ell_prime
from theory.strategies import magnitudes

from ._common import along_every_family, lemmas, steps
from ._phases import comparator_is_aligned, summed_loss_is_small


@claim(
    "cutmix.lemma-20",
    statement=r"""From $T_{\mathrm{ERM}}$ to $T^*$, $(\eta/n)\sum_t\sum_{i \in V_{s^*,k^*}}\ell(y_i
    f(X_i)) \le \|Q(W^{(T_{\mathrm{ERM}})}) - Q(W^*)\|^2 + 2\eta T^* e^{-M\beta}$.""",
    basis="asymptotic",
    where="Lemma 20",
    uses=[
        *lemmas(12, 13, 19, "20.margin", 34, 35),
        *steps("others-feature-noise", "smoothing-below-feature-noise", "gradient-term"),
    ],
    control=r"training stops at $T_{\mathrm{ERM}}$, so the loss stays where it was",
)
def test_lemma_20(evidence):
    evidence.note("The bound is loose by a factor of the order of $M$.")
    frozen, growth = evidence.choose((False, None), control=(True, "d"))
    sides = partial(summed_loss_is_small, DOMINANT, "erm", frozen)
    along_every_family(evidence, "erm", sides, "summed loss", growth=growth)


@claim(
    "cutmix.lemma-20.margin",
    statement=r"$\ell'(z)(z - M\beta/2) \ge \ell'(z)(z - M\beta)$, for a margin $z$ and large $M$.",
    where="Proofs of Lemmas 20 and 29",
    erratum=Erratum(
        kind="gap",
        note=r"""$\ell'$ is negative, so the inequality runs the other way. With the $M\beta/2$ of
        Lemmas 19 and 28 the proofs give only $e^{-M\beta/2}$, which is too much for Lemmas 21 and
        30. Those two lemmas have room to spare, since both neurons contribute.""",
        theorems_survive=True,
    ),
)
@given(z=magnitudes(0.1, 100), M_beta=magnitudes(100, 1e6))
def test_margin(evidence, z, M_beta):
    evidence.at_least(ell_prime(z) * (z - M_beta / 2), ell_prime(z) * (z - M_beta), "the left side")


@claim(
    "cutmix.lemma-20.margin.corrected",
    statement=r"""Lemmas 19 and 28 hold with $3M\beta/2$ in place of $M\beta/2$, and then the
    inequality runs the right way.""",
    basis="asymptotic",
    where="Proofs of Lemmas 20 and 29",
    uses=lemmas(19, 28),
    corrects="cutmix.lemma-20.margin",
    control="$W^*$ subtracts $M$",
)
def test_margin_corrected(evidence):
    for method, slots in (("erm", DOMINANT), ("cutout", ALL_NOISE)):
        sides = partial(comparator_is_aligned, slots, evidence.choose(1, control=-1), share=3 / 2)
        along_every_family(evidence, method, sides, f"the bound against the least, for {method}")
