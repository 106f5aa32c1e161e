"""Assumptions A.1–A.3, and the side conditions that the proofs take from them.

A scenario can edit both, so they are written in `theory/scenarios/default.toml`, under
`[forgetting.assumptions]` and `[forgetting.steps]`. There `a << b` is C a ≤ b, and
`evidence.ratios` gives each a/b. `step_claims` claims of each step that the assumptions imply it. A
setting's `s` is kμ²/σ².
"""

from theory import Erratum, claim, step_claims

from ._common import (
    NO_UPPER_LIMIT,
    SMALLEST,
    UNSTATED_MEAN,
    region,
)


@claim(
    "forgetting.assumptions",
    statement=r"""Settings exist that meet A.1–A.3 and $k \le d/C$, for each $C$ from $10$ to
        $10^4$.""",
    where="Section A.1",
    control="each setting is sought for half of its constant",
)
def test_assumptions(evidence):
    def largest_constant(setting):
        return 1 / max(evidence.ratios(setting.symbols(), strict=True).values(), default=1e-300)

    own = evidence.parameters
    evidence.measure("ratios at the scenario's parameters", evidence.ratios(own.symbols()))
    evidence.measure("largest C at the scenario's parameters", largest_constant(own))

    smallest = []
    for C in (10, 100, 1000, 10_000):
        setting = region(evidence, most_n=1e12).near(SMALLEST, evidence.choose(C, control=C / 2))
        evidence.at_least(largest_constant(setting), C, f"the constant of ({setting})")
        smallest.append({name: getattr(setting, name) for name in ("C", "n", "d", "s", "delta")})
    evidence.measure("small settings", smallest)


test_steps = step_claims(
    "forgetting.assumptions.steps",
    errata={
        "error-vanishes": Erratum(
            kind="gap",
            note=r"""A.3 puts no upper limit on $d$, so the test error may stay near one half. Lemma
                8's proof takes it to be small.""",
            theorems_survive=True,
            cause=NO_UPPER_LIMIT,
        ),
        "mean-above-noise": Erratum(
            kind="gap",
            note=r"""The proof of (37) uses $\mu/\sigma > 1$. Theorem 4 does not assume it, and A.3
                bounds only $k\mu^2/\sigma^2$.""",
            theorems_survive=False,
            cause=UNSTATED_MEAN,
        ),
    },
)
