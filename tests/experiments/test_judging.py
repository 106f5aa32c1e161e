"""What digits can say of a finding on other data."""

import runpy

import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("sklearn")

from theory.claims.discovery import SHIPPED

RULES = runpy.run_path(str(SHIPPED / "experiments" / "_seeds.py"))
# Eight values with mean 0 and a standard error of 1. Student's quantiles are 3.5 and 14.2.
NOISE = np.sqrt(7) * np.array([-1, 1] * 4)


@pytest.mark.parametrize(
    ("gap", "verdict", "reason"),
    [(4, "holds", ""), (0, "inconclusive", "too near"), (-99, "inconclusive", "the opposite")],
)
def test_digits_cannot_refute_a_finding_on_cifar(judge, gap, verdict, reason):
    result = judge(lambda evidence: RULES["look_for"](evidence, {"gap": gap + NOISE}))
    assert result.verdict == verdict
    assert reason in result.reason
