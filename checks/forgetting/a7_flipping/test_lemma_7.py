"""Lemma 7: the mislabeled and the rare example are support vectors.

`chance_at_most` requires P(event) ≤ bound for large C, at the settings that meet A.1–A.3 and
k ≤ d/C.
`coefficients` is the α of ŵ_A = Σ α y x, and we call an example a support vector if its α is
positive. `M` and `R` index the mislabeled and the rare example.
"""

from dataclasses import replace

import numpy as np

from theory import claim
from theory.forgetting.data import M, R, draw, first_split
from theory.forgetting.max_margin import classifier, coefficients

from .._common import chance_at_most


def idle(setting, rng, runs):
    """(runs, 2): whether the mislabeled and the rare example are no support vectors."""
    (A,) = draw(setting, rng, runs, first_split(setting.n))
    return coefficients(A)[:, [M, R]] == 0


def without(sample, index):
    rest = np.arange(len(sample.y)) != index
    return replace(sample, y=sample.y[rest], means=sample.means[rest], z=sample.z[:, rest])


def without_A3(setting, d_per_n):
    return setting.but(d=d_per_n * setting.n, k=1, mu=setting.sigma)


@claim(
    "forgetting.lemma-7.separable",
    statement=r"""Under A.1–A.3 and $k \le d/C$, a first split that is separable needs both its
        mislabeled and its rare example, with probability $1 - \delta$: the classifier of the
        largest margin on the rest gives each of them a margin under 1.""",
    basis="statistical",
    where="Lemma 7",
    uses=["forgetting.equation-10"],
    control="the same without A.3: d = n and μ = σ",
)
def test_separable(evidence):
    def either_is_spare(setting, rng, runs):
        setting = evidence.choose(setting, control=without_A3(setting, 1))
        (A,) = draw(setting, rng, runs, first_split(setting.n))
        margins = [A.margins(classifier(without(A, each)))[:, each] for each in (M, R)]
        return np.maximum(*margins), 1

    chance_at_most(
        evidence, either_is_spare, lambda s: s.delta, "the rest fits one of them", trials=400
    )


@claim(
    "forgetting.lemma-7",
    statement=r"""Under A.1–A.3 and $k \le d/C$, with probability $1 - \delta$, the mislabeled and
        the rare example are support vectors of the first split.""",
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

    chance_at_most(
        evidence, either_is_idle, lambda s: s.delta, "one of them is no support vector", trials=400
    )

    evidence.note(
        r"""The lemma names only separability, and no probability. It needs the standing assumption
        A.3 too, as the table shows."""
    )
    rows = []
    for d_per_n in (1, 2, 4, 16):
        setting = without_A3(evidence.parameters.but(n=20), d_per_n)
        mislabeled, rare = idle(setting, evidence.rng("lemma-7", d_per_n), 400).mean(axis=0)
        rows.append({"d": setting.d, "mislabeled": mislabeled, "rare": rare})
    evidence.measure("share that is no support vector, at n = 20 and kμ² = σ²", rows)
