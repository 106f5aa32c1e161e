from pathlib import Path

import pytest

CLASSICS = Path(__file__).parents[1] / "examples/classics"


def test_the_false_classics_are_refuted_and_the_true_ones_hold(lemmacheck, reported):
    assert lemmacheck("verify", CLASSICS, "--controls", "--workers", 0).status == 0
    outcomes = sorted((c["verdict"], c["erratum"] is None) for c in reported().values())
    assert outcomes == [("holds", True)] * 12 + [("refuted", False)] * 8


@pytest.mark.slow
def test_the_benign_overfitting_example_holds_and_could_fail(lemmacheck, reported):
    folder = Path(__file__).parents[1] / "examples/benign-overfitting"
    options = ("--controls", "--workers", 0, "--profile", "quick")
    assert lemmacheck("verify", folder, *options).status == 0
    assert {(each["verdict"], each["control"]) for each in reported().values()} == {
        ("holds", "caught")
    }
