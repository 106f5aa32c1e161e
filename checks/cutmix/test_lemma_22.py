"""Lemma 22: Cutout's coefficients stay logarithmic."""

from theory import Erratum, claim

from ._common import along_every_family, lemmas, steps
from ._phases import LEMMA_11, SMALL_ERRORS, largest_gamma, largest_rho

STIFFNESS = "n alpha^2/(sigma_d^2 d)"
USES = [*lemmas("10.cutout"), *SMALL_ERRORS, *steps("step-size", "noise-step")]


@claim(
    "cutmix.lemma-22",
    statement=r"""Under Cutout and up to $T^*$, $\gamma_s(s,k) + \beta\gamma_{-s}(s,k)$ and
    $\rho_{y_i}(i,p) + \beta\rho_{-y_i}(i,p)$ are at most $4\log(\eta T^*)$.""",
    basis="asymptotic",
    where="Lemma 22",
    uses=[*USES, *LEMMA_11],
    control=r"$\rho$ is scaled as if the decomposition divided by $\|\xi\|^3$",
    erratum=Erratum(
        kind="false",
        note=r"""Inputs whose feature is cut are fitted through their dominant patch. Its feature
        noise pushes the common feature's output down, and $\gamma$ grows like
        $n\alpha^2/(\sigma_d^2 d)$ to make up for it. A4 sends that to infinity. The output itself,
        and the bound on $\rho$, are not harmed.""",
        theorems_survive=True,
    ),
)
def test_lemma_22(evidence):
    power, growth = evidence.choose((0, None), control=(1 / 2, "sigma_d sqrt(d)"))

    def rho(trace):
        observed, allowed = largest_rho(trace)
        return observed * trace.setting.D**power, allowed

    along_every_family(evidence, "cutout", rho, "largest ρ", growth=growth)
    along_every_family(evidence, "cutout", largest_gamma, "largest γ", growth=STIFFNESS)


@claim(
    "cutmix.lemma-22.corrected",
    statement=r"""Under Cutout the bound on $\rho$ stands, and $\gamma_s(s,k) +
    \beta\gamma_{-s}(s,k) \le 4(1 + n\alpha^2/(\sigma_d^2 d))\log(\eta T^*)$.""",
    basis="asymptotic",
    where="Lemma 22",
    uses=USES,
    corrects="cutmix.lemma-22",
    control="the printed bound",
)
def test_lemma_22_corrected(evidence):
    kept, growth = evidence.choose((1, None), control=(0, STIFFNESS))

    def sides(trace):
        (observed, allowed), s = largest_gamma(trace), trace.setting
        return observed, allowed * (1 + kept * s.n * s.alpha**2 / s.D)

    along_every_family(evidence, "cutout", largest_rho, "largest ρ")
    along_every_family(evidence, "cutout", sides, "largest γ", growth=growth)
