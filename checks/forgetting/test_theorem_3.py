"""Theorem 3: what the second split's max-margin classifier makes of the first split's examples.

Each line bounds a chance over one example, and is to hold with probability 1 − δ over the second
split. `limit_margin` is y ŵ_B · μ_g/(σ‖ŵ_B‖): by (15), an example of the group g is misclassified
with chance Φ(−limit_margin). `ndtr` is Φ, and `POSITIVE` is an example of a majority group.

`chance_at_most` requires P(event) ≤ bound for large C, at the settings that meet A.1–A.3, the
paper's k ≪ d (as k ≤ d/C) and what is `given`, where `a <~ b` is a = O(b). `region` is those
settings. We keep to the ones where the bound is below 1/e, so that a coin toss would break it. `s`
is a setting, whose own attribute `s` is kμ²/σ². A.3 is asked of μ, and λ is the scenario's.

`chance_above` is the computed P(a rare example's margin > width), and the margin is symmetric about
0. `confirm_chance_above` holds that computation against trials.
"""

import math
from functools import partial

import numpy as np
from scipy.special import log_ndtr, ndtr

from theory import Erratum, Inconclusive, claim
from theory.forgetting.data import POSITIVE, RARE

from ._common import (
    SMALLEST,
    STRONGEST_SIGNAL,
    chance_at_most,
    region,
)
from .limit import chance_above, confirm_chance_above, limit_margin

STEPS = "forgetting.assumptions.steps"
LIMIT = ["forgetting.equation-13", "forgetting.shift"]
c = 1
"""The theorem leaves its constant c open, and we take 1."""

WRONG_POWER = Erratum(
    kind="typo",
    note=r"""The statement has $\|\tilde\mu\|^2$ where (14) and (23) have $\|\tilde\mu\|^4$. A.3
        keeps $\|\tilde\mu\|^2/d$ below $1/(2Cn)$, so the bound tends to 1 for every $c$.""",
    theorems_survive=True,
    maybe_ocr=True,
    cause="A square stands for a fourth power",
)


def tilde_mu(s):
    """‖μ̃‖, where μ̃ = (μ_1 − μ_2)/(2σ)."""
    return math.sqrt(s.k * s.mu**2 / (2 * s.sigma**2))


def error_is_below(evidence, *, power, complex_groups=False):
    """P(an example of a majority group is misclassified) ≤ exp(−c‖μ̃‖^power/d).

    For a mislabeled example, that is to keep its given label. In the proof's last case, the second
    split's two groups are the complex ones, whose mean is μ/λ.
    """

    def above(s, rng, runs):
        groups = s.model_copy(update={"mu": s.mu / s.lam}) if complex_groups else s
        margin = limit_margin(groups, rng, runs, evidence.choose(POSITIVE, control=RARE))
        return log_ndtr(-margin), -c * tilde_mu(groups) ** power / s.d

    strongest = region(evidence).near(STRONGEST_SIGNAL)
    evidence.measure("‖μ̃‖²/d where the signal is strongest", tilde_mu(strongest) ** 2 / strongest.d)
    telling = f"d <~ (k mu^2 / (2 sigma^2{' lam^2' * complex_groups}))^({power}/2)"
    try:
        region(evidence, telling).near(STRONGEST_SIGNAL)
    except Inconclusive:
        raise Inconclusive(
            "vacuous: the bound is above 1/e wherever the assumptions hold"
        ) from None
    chance_at_most(
        evidence, above, lambda s: s.delta, "the error is above the bound", given=[telling]
    )


@claim(
    "forgetting.theorem-3.mislabeled",
    statement=r"""With probability $1 - \delta$, as $t \to \infty$ a mislabeled example keeps its
        given label with chance at most $\exp(-c\|\tilde\mu\|^2/d)$.""",
    basis="statistical",
    where="Theorem 3, first line",
    main=True,
    uses=[*LIMIT, "forgetting.equation-14"],
    erratum=WRONG_POWER,
    control="the example comes from a group that the second split lacks",
)
def test_mislabeled(evidence):
    error_is_below(evidence, power=2)


@claim(
    "forgetting.theorem-3.mislabeled.corrected",
    statement=r"""With probability $1 - \delta$, as $t \to \infty$ a mislabeled example keeps its
        given label with chance at most $\exp(-c\|\tilde\mu\|^4/d)$. We take $c = 1$.""",
    basis="statistical",
    where="Theorem 3, first line",
    main=True,
    uses=[*LIMIT, "forgetting.equation-14.corrected"],
    corrects="forgetting.theorem-3.mislabeled",
    control="the example comes from a group that the second split lacks",
)
def test_mislabeled_corrected(evidence):
    error_is_below(evidence, power=4)
    evidence.note(r"The bound is loose: the true exponent is near $n\|\tilde\mu\|^4/(2d)$.")


@claim(
    "forgetting.theorem-3.rate",
    statement=r"""If $\|\tilde\mu\|$ grows like $d^\beta$ with $1/4 < \beta \le 1/2$, the chance
        that a mislabeled example keeps its given label tends to zero.""",
    basis="asymptotic",
    where="The remark after Theorem 3",
    uses=["forgetting.theorem-3.mislabeled.corrected"],
    control="β = 1/5",
)
def test_rate(evidence):
    def error(beta, d):
        # Only s matters here. With μ = σ it is k, and a bound on μ/σ leaves it alone.
        setting = region(evidence).near(SMALLEST | {"d": d, "k": d ** (2 * beta)})
        if beta > 1 / 4 and setting.s <= math.sqrt(setting.d):
            raise Inconclusive(f"the assumptions push β down to 1/4 or less near d = {d:g}")
        return ndtr(-limit_margin(setting, evidence.rng("rate", d), 20, POSITIVE)).mean(), 0.01

    for beta in evidence.choose((0.26, 0.35, 0.5), control=(0.2,)):
        what = f"the chance, against 0.01, at β = {beta}"
        evidence.ladder(partial(error, beta), what, sizes=(1e10, 1e20, 1e30, 1e40, 1e50))


def error_is_in_the_band(evidence, width):
    """Φ(−width) ≤ Φ(−margin) ≤ Φ(width), so |margin| ≤ width, except with probability δ."""

    def check(s):
        outside = 2 * chance_above(evidence, s, width(s))
        evidence.at_most(outside, s.delta, f"the computed chance ({s})")

    confirm_chance_above(evidence, width)
    region(evidence).search(check, count=60)


@claim(
    "forgetting.theorem-3.rare",
    statement=r"""With probability $1 - \delta$, as $t \to \infty$ a rare example is misclassified
        with a chance between $\Phi(-1/C')$ and $\Phi(1/C')$. The authors let $C$ absorb a factor 8
        under the root in (22), so we take $C' = C/\sqrt 8$.""",
    basis="statistical",
    where="Theorem 3, second line",
    main=True,
    uses=[
        "forgetting.equation-13",
        "forgetting.equation-15",
        "forgetting.equation-22",
        f"{STEPS}.band-narrows",
    ],
    control="$C$ absorbs the factor the other way",
)
def test_rare(evidence):
    absorbed = evidence.choose(8, control=1 / 8)
    error_is_in_the_band(evidence, width=lambda s: math.sqrt(absorbed) / s.C)


@claim(
    "forgetting.theorem-3.rare.corrected",
    statement=r"""With probability $1 - \delta$, as $t \to \infty$ a rare example is misclassified
        with a chance between $\Phi(-\sqrt 2/C)$ and $\Phi(\sqrt 2/C)$, for the very $C$ of A.2
        and A.3.""",
    basis="statistical",
    where="Theorem 3, second line, sharpened",
    uses=[
        "forgetting.equation-13",
        "forgetting.equation-15",
        "forgetting.equation-22.corrected",
        f"{STEPS}.band-narrows",
    ],
    control="the same for an example of a majority group",
)
def test_rare_corrected(evidence):
    """It has no `corrects`, since the authors let C absorb constants and so the printed line is no
    erratum. This is sharper: it names the factor that the line needs if C absorbs none."""

    def outside(setting, rng, runs):
        margin = limit_margin(setting, rng, runs, evidence.choose(RARE, control=POSITIVE))
        return np.abs(margin), math.sqrt(2) / setting.C

    chance_at_most(
        evidence, outside, lambda s: s.delta, "the chance is outside the band", trials=400
    )
    # Those trials pass the band Φ(±1/C) too. Only large C tells the two apart.
    error_is_in_the_band(evidence, width=lambda s: math.sqrt(2) / s.C)
    evidence.note(
        """So half of the rare examples keep their label for ever. Section A.5 says that all are
        forgotten, which holds only in the sense of the paper's remark: they end as coin tosses."""
    )


@claim(
    "forgetting.theorem-3.complex",
    statement=r"""With probability $1 - \delta$, as $t \to \infty$ a complex example is wrong
        with chance at most $\exp(-c\|\tilde\mu/\lambda\|^2/d)$.""",
    basis="statistical",
    where="Theorem 3, third line",
    main=True,
    uses=[*LIMIT, "forgetting.equation-14"],
    erratum=WRONG_POWER,
    control="the second split lacks the example's group",
)
def test_complex(evidence):
    error_is_below(evidence, power=2, complex_groups=True)


@claim(
    "forgetting.theorem-3.complex.corrected",
    statement=r"""With probability $1 - \delta$, as $t \to \infty$ a complex example is wrong
        with chance at most $\exp(-c\|\tilde\mu/\lambda\|^4/d)$. We take $c = 1$.""",
    basis="statistical",
    where="Theorem 3, third line, and equation (23)",
    main=True,
    uses=[*LIMIT, "forgetting.equation-14.corrected"],
    corrects="forgetting.theorem-3.complex",
    control="the second split lacks the example's group",
)
def test_complex_corrected(evidence):
    error_is_below(evidence, power=4, complex_groups=True)
    evidence.note("As in the proof, the second split's two groups are the complex ones.")
