"""The shipped demonstrations fail as printed and succeed once repaired."""

from statistics import fmean

import pytest

from theory.claims.attempt import Attempt
from theory.claims.demonstrations import demonstrated
from theory.claims.discovery import SHIPPED, files_under
from theory.claims.run import Run
from theory.cutmix.paper import Setting
from theory.cutmix.training import train
from theory.plugin.sessions import collect
from theory.scenarios.files import load_scenario


@pytest.fixture(scope="module")
def run():
    scenario = load_scenario()
    return Run(scenario, catalog=collect(files_under([SHIPPED]), Run(scenario))[0])


def shown(run, name, seeds=None):
    claim = run.catalog.claims[name]
    return demonstrated(claim.erratum.demonstration, Attempt(claim, run), seeds)


def test_every_false_statement_about_a_run_has_one(run):
    false = [c for c in run.catalog.claims.values() if c.erratum and c.erratum.kind == "false"]
    assert [c.id for c in false if not c.erratum.demonstration] == ["cutmix.assumption-8.example"]


@pytest.mark.parametrize("number", [3, 4, pytest.param(5, marks=pytest.mark.slow)])
def test_a_theorem_fails_in_9_seeds_of_10_and_its_repair_in_at_most_1(run, number):
    found = shown(run, f"cutmix.theorem-{number}")
    assert len(found.printed.values) == 10
    assert found.printed.failures >= 9
    assert found.repaired.failures <= 1


@pytest.mark.slow
def test_each_shows_its_failure_and_its_repair(run):
    for name, claim in run.catalog.claims.items():
        if claim.erratum and claim.erratum.demonstration:
            found = shown(run, name, 2)
            assert (name, found.printed.failures, found.repaired.failures) == (name, 2, 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "method", "tier", "steps"),
    [(3, "erm", "common", 3000), (4, "cutout", "rare", 3000), (5, "cutmix", "overall", 750)],
)
def test_gram_agrees_with_1000_samples(run, number, method, tier, steps):
    """CutMix's start is a third of the demonstration's, past which its pairs take minutes.

    The engines draw apart, and one seed's error varies by 0.03, so means are compared.
    """
    demonstration = run.catalog.claims[f"cutmix.theorem-{number}"].erratum.demonstration
    errors = []
    for values in (demonstration.setting, demonstration.setting | demonstration.repair):
        values = {k: each for k, each in values.items() if k in Setting.model_fields} | {"n": 1000}
        values["sigma_0"] /= 3 if method == "cutmix" else 1
        setting = Setting(**values, rho_C=1 - values["rho_R"] - values["rho_E"], stratified=True)
        runs = (
            [train(setting, method, engine, steps, seed) for seed in range(3)]
            for engine in ("gram", "orthogonal")
        )
        errors.append([1 - fmean(run.test_accuracy[tier] for run in each) for each in runs])
    assert errors[0][0] == pytest.approx(errors[0][1], abs=0.05)
    assert min(errors[0]) > 0.1
    assert max(errors[1]) <= 0.01
