"""The longest test is here, where it starts early. At the end it would leave a core idle."""

from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_false_classics_are_refuted_and_the_true_ones_hold(lemmacheck, reported):
    assert lemmacheck("verify", EXAMPLES / "classics", "--controls", "--workers", 0).status == 0
    outcomes = sorted((c["verdict"], c["erratum"] is None) for c in reported().values())
    assert outcomes == [("holds", True)] * 12 + [("refuted", False)] * 8


@pytest.mark.slow
def test_the_benign_overfitting_example_holds_and_could_fail(lemmacheck, reported):
    folder = EXAMPLES / "benign-overfitting"
    options = ("--controls", "--workers", 0, "--profile", "quick")
    assert lemmacheck("verify", folder, *options).status == 0
    assert {(each["verdict"], each["control"]) for each in reported().values()} == {
        ("holds", "caught")
    }
