"""Cross-checks and demonstrations, as a user's own paper has them."""

import json
from pathlib import Path

import numpy as np
import pytest

from theory.judging.agreement import agreement

PAPER = """
    from theory import CrossCheck, Demonstration

    def beside(evidence, flow, real):
        check = CrossCheck(lambda family, gap, seed: real(gap), (2, 4, 8), axis="gap",
                           setting=lambda family, gap: {"n": gap, "d": gap})
        evidence.for_every_family(lambda family, d: (flow(d), 1), "it",
                                  search=False, error=1.1, cross_check=check)

    def far(gap):
        raise Inconclusive("it is too far")

    CASES = {
        "confirmed": (lambda d: 1 / d, lambda gap: (3 / gap, 1)),
        "contradicted": (lambda d: 1 / d, lambda gap: (gap, 1)),
        "refuted": (lambda d: d, lambda gap: (gap, 20)),
        "suspect": (lambda d: d, lambda gap: (1 / gap, 1)),
        "alone": (lambda d: 1 / d, far),
    }
    for name, case in CASES.items():
        claim(f"demo.{name}", statement="x", basis="asymptotic")(
            lambda evidence, case=case: beside(evidence, *case))
"""
SHOWN = """
    from theory import Demonstration

    def run(setting, seed):
        return [1, 10, 1000], [0, 1, setting["step"] * (1 + seed % 3)], 5

    @claim("demo.lemma-1", statement="x", erratum=Erratum(
           kind="false", note="No.", theorems_survive=True,
           demonstration=Demonstration("the <loss>", {run}, {{"step": 9}}, {{"step": 1}}, seeds=4)))
    def test_lemma(evidence):
        evidence.at_most(2, 1)
"""


def test_a_verdict_stands_only_where_real_runs_show_its_trend(lemmacheck, write_checks, reported):
    write_checks(PAPER)
    Path("demo/scenario.toml").write_text(
        '[demo.family]\nn = "d^0.1"\n[demo.assumptions]\nA1 = "n^2 << d"'
    )
    lemmacheck("verify", "demo", "--workers", 0)
    found = {
        k[5:]: (c["verdict"], c["suspect"], c["cross_checks"][0]["agrees"])
        for k, c in reported().items()
    }
    assert found == {
        "confirmed": ("holds", False, True),
        "contradicted": ("inconclusive", False, False),
        "refuted": ("refuted", False, True),
        "suspect": ("inconclusive", True, False),
        "alone": ("holds", False, None),
    }
    assert reported()["demo.confirmed"]["cross_checks"][0]["missed"] == ["A1"]
    assert "rests on the approximate engine alone" in lemmacheck("show", "demo.alone").out


@pytest.mark.parametrize(
    ("worst", "with_holds", "with_refuted"),
    [
        ([9, 5, 2], True, False),
        ([2, 2, 2], False, True),
        ([0.1, 0.2, 0.4], True, True),
        ([np.inf] * 3, False, True),
    ],
)
def test_what_agrees(worst, with_holds, with_refuted):
    ratios = np.outer(worst, [0.9, 1])
    found = [
        agreement(np.array([2, 4, 8]), ratios, is_refuted=e, is_plain=True)[0]
        for e in (False, True)
    ]
    assert found == [with_holds, with_refuted]


def test_a_demonstration_is_stored_shown_and_run_again(lemmacheck, write_checks, reported):
    write_checks(SHOWN.format(run="run"))
    assert lemmacheck("verify", "demo", "--workers", 0).status == 0
    stored = reported()["demo.lemma-1"]["demonstration"]
    assert (stored["printed"]["failures"], stored["repaired"]["failures"]) == (4, 0)
    assert "the &lt;loss&gt;" in Path("reports/index.html").read_text()
    again = lemmacheck(*stored["command"].split()[1:], "--json", "--plot", "curves.svg")
    assert json.loads(again.out) == stored
    assert Path("curves.svg").stat().st_size


def test_a_demonstration_that_returns_nonsense_is_an_error(lemmacheck, write_checks, reported):
    write_checks(SHOWN.format(run="lambda setting, seed: (1, 2, 3, 4)"))
    assert lemmacheck("verify", "demo", "--workers", 0).status == 1
    assert "in its demonstration" in reported()["demo.lemma-1"]["reason"]
