"""The rule by which the checks turn a quantity's values over seeds into a verdict."""

import runpy

import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("sklearn")

from theory.harness.discovery import SHIPPED

RULES = runpy.run_path(str(SHIPPED / "experiments" / "_seeds.py"))
# Eight values with mean 0 and a standard error of 1. Student's quantiles are 3.5 and 14.2.
NOISE = np.sqrt(7) * np.array([-1, 1] * 4)


@pytest.mark.parametrize(
    ("lead", "verdict"),
    [(4, "holds"), (3, "inconclusive"), (-14, "inconclusive"), (-15, "refuted")],
)
@pytest.mark.parametrize(("side", "sign"), [("above", 1), ("below", -1)])
def test_a_verdict_needs_the_interval_on_one_side(judge, side, sign, lead, verdict):
    def check(evidence):
        RULES["expect"](evidence, {"x": 50 + sign * lead + NOISE}, **{side: 50})

    assert judge(check).verdict == verdict


def test_a_doubt_does_not_hide_a_refutation(judge):
    def check(evidence):
        RULES["expect"](evidence, {"near": NOISE, "wrong": NOISE - 20}, above=0)

    assert judge(check).counterexample.what.startswith("wrong")


@pytest.mark.parametrize(
    ("gap", "verdict", "reason"),
    [(4, "holds", ""), (0, "inconclusive", "too near"), (-99, "inconclusive", "the opposite")],
)
def test_digits_cannot_refute_a_finding_on_cifar(judge, gap, verdict, reason):
    result = judge(lambda evidence: RULES["look_for"](evidence, {"gap": gap + NOISE}))
    assert result.verdict == verdict
    assert reason in result.reason
