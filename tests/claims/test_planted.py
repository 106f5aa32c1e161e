"""A quick slice of benchmarks/planted.py."""

import runpy
from pathlib import Path

import pytest

PLANTED = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "planted.py"))
PLANTS = {plant.name: plant for plant in PLANTED["plants"]()}


def verdicts(name):
    plant = PLANTS[name]
    return set(PLANTED["verdicts"](plant, 1 if plant.basis == "search" or plant.runs else 5))


@pytest.mark.parametrize("name", [name for name, plant in PLANTS.items() if plant.true])
def test_a_true_claim_is_not_refuted(name):
    assert verdicts(name) <= {"holds", "inconclusive"}


@pytest.mark.parametrize(
    "name",
    [
        "o(…) where only O(…) follows",
        "short by log(d)^0.001",
        "off by a relative 1e-9",
        "fails on 10.0% of [0, 1]^1",
        "P = 0.01, bound 0.001",
        "c d^0.01, predicted",
        "c d^0.01 is O(1), predicted",
    ],
)
def test_a_false_claim_within_reach_is_refuted(name):
    assert verdicts(name) == {"refuted"}
