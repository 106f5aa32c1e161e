"""A quick slice of benchmarks/planted.py."""

import runpy
from pathlib import Path

import pytest

PLANTED = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "planted.py"))
PLANTS = {plant.name: plant for plant in PLANTED["plants"]()}


def verdicts(name):
    plant = PLANTS[name]
    return set(PLANTED["verdicts"](plant, 1 if plant.basis == "search" or plant.runs else 5))


# True, but the bound is still broken at the top rung and no law says when it will be met.
MAY_STAY_OPEN = ("exp(−d^0.001)", "0.99 + c/log d", "c/log log d")


@pytest.mark.parametrize("name", [name for name, plant in PLANTS.items() if plant.true])
def test_a_true_claim_holds(name):
    is_hard = any(each in name for each in MAY_STAY_OPEN)
    assert verdicts(name) <= ({"holds", "inconclusive", "suspect"} if is_hard else {"holds"})


@pytest.mark.parametrize(
    "name",
    [
        "o(…) where only O(…) follows",
        "short by log(d)^0.001",
        "off by a relative 1e-9",
        "fails on 1e-09 of [0, 1]^8",
        "fails on 0.0001 of [0, 1]^3, among five lower hills",
        "P = 0.01, bound 0.001",
        "c d^0.01, predicted",
        "c d^0.01 is O(1), predicted",
        "c d^0.01",
        "c d^0.05 log(d)^−2",
        "c d^0.3, with 30% noise",
        "c log d is O(1)",
        "c + log d is O(1), on a short ladder",
        *(name for name in PLANTS if "1% of a polytope" in name),
    ],
)
def test_a_false_claim_within_reach_is_refuted(name):
    assert verdicts(name) == {"refuted"}
