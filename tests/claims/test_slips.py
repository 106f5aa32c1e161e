"""Mistakes in a user's checks that would otherwise leave a false claim green."""

import random

import numpy as np
import pytest
from hypothesis import given

from theory import claim
from theory.errors import ClaimError
from theory.strategies import seeds

LEMMA = """
@claim("demo.lemma-{}", statement="It is small.")
def test_lemma(evidence):
    evidence.at_most({}, 1)
"""


def test_a_copied_function_name_cannot_hide_a_claim(lemmacheck, write_checks, reported):
    write_checks(LEMMA.format(1, 2) + LEMMA.format(2, 0))
    finished = lemmacheck("verify", "demo")
    verdicts = [each["verdict"] for each in reported().values()]
    assert (finished.status, verdicts) == (1, ["refuted", "holds"])


def test_a_misnamed_file_cannot_hide_a_claim(lemmacheck, write_checks):
    write_checks(LEMMA.format(1, 0))
    write_checks(LEMMA.format(2, 2), "demo/lemma_2.py")
    finished = lemmacheck("verify", "demo")
    assert (finished.status, "test_lemma_2.py" in finished.err) == (2, True)


@pytest.mark.parametrize("uniform", [np.random.rand, random.random])
def test_a_global_generator_gives_each_case_its_own_draw(judge, uniform):
    @given(key=seeds())
    def check(evidence, key):
        evidence.at_most(uniform(), 0.9)

    assert judge(check).verdict == "refuted"


@pytest.mark.parametrize(("basis", "mend"), [("exact", "Fraction"), ("asymptotic", "ladder")])
def test_a_basis_needs_evidence_of_its_kind(judge, basis, mend):
    result = judge(lambda evidence: evidence.at_most(1 + 1e-13, 1.0), basis=basis)
    assert (result.verdict, mend in result.reason) == ("error", True)


@pytest.mark.parametrize("statement", ["$\beta < 1$", "$x < \theta$"])
def test_latex_in_a_plain_string_is_refused(statement):
    with pytest.raises(ClaimError, match="backslash"):
        claim("demo.lemma-1", statement=statement)


@pytest.mark.usefixtures("no_bytecode")
def test_a_run_that_replaces_its_baseline_keeps_it(python, write_checks, tmp_path):
    verify = ["-m", "theory", "verify", "demo", "--workers", 0]
    write_checks(LEMMA.format(1, 0))
    python(*verify)
    write_checks(LEMMA.format(1, 20))
    assert "previous.json" in python(*verify, "--baseline", "reports/results.json").out
    assert '"verdict": "holds"' in (tmp_path / "reports/previous.json").read_text()
