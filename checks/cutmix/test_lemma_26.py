"""Lemma 26: Cutout fits inputs that have no learnable feature by memorising their noise."""

from theory import Erratum, claim
from theory.cutmix.lemmas.phases import featureless_input_memorized

from ._common import along_every_family, lemmas, steps
from ._phases import LEMMA_11, NOISE_RATIO, SMALL_ERRORS

INPUTS = r"""If a cut input has lost its feature, or its feature is extremely rare, then its noise
patches' $\rho_{y_i} + \beta\rho_{-y_i}$ sum to 1 within"""
SHARED = {
    "basis": "asymptotic",
    "where": "Lemma 26",
    "uses": [*lemmas(22, 25), *LEMMA_11, *SMALL_ERRORS, *steps("alpha-small")],
    "assuming": ["n/(beta sigma_b^2 d) << alpha^2/rho_E"],
    "control": r"$\sigma_d$ in place of $\sigma_b$, as the proof's last line has it",
}


def memorized_in_time(evidence, factor):
    norm, growth = evidence.choose(("B", None), control=("D", NOISE_RATIO))

    def sides(trace):
        s = trace.setting
        return featureless_input_memorized(trace), factor(s) * s.n / (s.beta * getattr(s, norm))

    along_every_family(evidence, "cutout", sides, "time to memorise", growth=growth)


@claim(
    "cutmix.lemma-26",
    statement=rf"{INPUTS} $18n/(\eta\beta\sigma_b^2 d)$ steps.",
    erratum=Erratum(
        kind="false",
        note=r"""The proof lets each patch grow as if this one input were the whole loss, and drops
        the chance of drawing its subset. The input that has lost both its feature and its dominant
        patch is rare when $P$ is large, and the time grows in proportion to $P$. The theorem takes
        $P$ to be a constant.""",
        theorems_survive=True,
    ),
    **SHARED,
)
def test_lemma_26(evidence):
    memorized_in_time(evidence, lambda s: 18)


@claim(
    "cutmix.lemma-26.corrected",
    statement=rf"{INPUTS} $18nP/(\eta\beta\sigma_b^2 d)$ steps.",
    corrects="cutmix.lemma-26",
    **SHARED,
)
def test_lemma_26_corrected(evidence):
    memorized_in_time(evidence, lambda s: 18 * s.P)
