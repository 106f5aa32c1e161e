"""Lemma 7: the mislabeled and the rare example are support vectors."""

from theory import claim
from theory.forgetting.data import M, R, draw, first_split
from theory.forgetting.max_margin import coefficients

from ..region import Region


def idle(setting, rng, runs):
    """(runs, 2): whether the mislabeled and the rare example are no support vectors."""
    (A,) = draw(setting, rng, runs, first_split(setting.n))
    return coefficients(A)[:, [M, R]] == 0


def without_A3(setting, d_per_n):
    return setting.but(d=d_per_n * setting.n, k=1, mu=setting.sigma)


@claim(
    "forgetting.lemma-7",
    statement=r"""With probability $1 - \delta$, the mislabeled and the rare example are support
        vectors of the first split.""",
    basis="statistical",
    where="Lemma 7",
    uses=[
        "forgetting.equation-10",
        "forgetting.lemma-1",
        "forgetting.lemma-5",
        "forgetting.theorem-3.mislabeled.corrected",
        "forgetting.theorem-3.rare.corrected",
    ],
    control="the same without A.3: d = n and μ = σ",
)
def test_lemma_7(evidence):
    def either_is_idle(setting, rng, runs):
        setting = evidence.choose(setting, control=without_A3(setting, 1))
        return idle(setting, rng, runs).any(axis=1)

    Region(evidence).probability_at_most(
        either_is_idle, lambda s: s.delta, "one of them is no support vector", trials=400
    )

    rows = []
    for d_per_n in (1, 2, 4, 16):
        setting = without_A3(evidence.parameters.but(n=20), d_per_n)
        mislabeled, rare = idle(setting, evidence.rng("lemma-7", d_per_n), 400).mean(axis=0)
        rows.append({"d": setting.d, "mislabeled": mislabeled, "rare": rare})
    evidence.measure("share that is no support vector, at n = 20 and kμ² = σ²", rows)
    evidence.note(
        r"""The lemma asks only that the split be separable. That is not enough: it needs A.3, and
        the words "with probability $1 - \delta$". Its proof finds that a rare example which is no
        support vector is right half of the time, and that alone contradicts nothing."""
    )
