import math
from dataclasses import replace

import pytest

from theory import Family, load_parameters
from theory.cutmix.commands.phase_diagram import Sweep
from theory.cutmix.paper import PAPER
from theory.scenarios.files import load_scenario
from theory.studies.sweep.grid import Cell

BASE = load_parameters(PAPER, "separation")
FAMILY = load_scenario("default").section("cutmix").parsed_family()


def finite(*names, base=BASE):
    return Sweep(names, base, FAMILY, None, "gram", 50)


def on_family(*names, family=FAMILY):
    return Sweep(names, BASE, family, 1e100, "limit", None)


def test_a_tier_takes_from_the_common_features_and_keeps_its_proportions():
    base = BASE.but(rho_C=[0.5, 0.25], rho_R=[0.15, 0.05], rho_E=0.05)
    assert finite("rho_R", base=base).setting((0.35,)).rho == (0.4, 0.2, 0.2625, 0.0875, 0.05)
    assert finite("rho_E").setting((0,)).rho == (0.8, 0.2)


def test_an_exponent_keeps_its_formulas_constant():
    family = Family({**FAMILY.formulas, "alpha": "3 d^-0.02"})
    setting = on_family("alpha.exponent", "P", family=family).setting((-0.05, 8.0))
    assert (setting.alpha, setting.P, setting.d) == (pytest.approx(3e-5), 8, 1e100)


def test_the_boundaries_are_where_the_assumptions_have_equal_sides():
    def ratio(name):
        relation = load_scenario("default").section("cutmix").parsed_assumptions().relations[name]
        return pytest.approx(relation.log10_ratio(FAMILY.log10s_at(100)) * math.log(10))

    fields = on_family("P").predict((6.0,))
    assert -fields["erm", "accuracy_common"][2] == ratio("A4")
    assert fields["erm", "accuracy_rare"][1] == ratio("A5a")
    assert -fields["cutout", "accuracy_rare"][2] == ratio("A5b")
    assert fields["cutout", "accuracy_extreme"][1] == ratio("A6")
    assert finite("rho_R").predict((0.08,))["cutout", "accuracy_rare"][0] == pytest.approx(0)


def test_erm_learns_a_rare_feature_on_the_predicted_side_only():
    sweep = on_family("sigma_d.exponent")
    for exponent, accuracy in ((-0.315, 0.5), (-0.36, 1)):
        row = sweep.simulate(Cell((exponent,), "erm", 0))
        assert row.measures["accuracy_rare"] == accuracy
        assert (sweep.predict((exponent,))["erm", "accuracy_rare"][0] > 0) == (accuracy == 1)


@pytest.mark.parametrize(
    ("sweep", "value", "status", "note"),
    [
        (finite("rho_R"), 0.99, "invalid", "no frequency for the common"),
        (finite("sigma_d"), 1e-9, "invalid", "must be below sigma_d"),
        (on_family("n.exponent"), 9.0, "invalid", "largest float"),
        (finite("eta"), 1e4, "diverged", "too long a step"),
        (finite("n"), 1e9, "too-large", "of memory"),
        (on_family("n.exponent"), 0.5, "out-of-range", "n/√d = 1 is not small"),
        (on_family("sigma_d.exponent"), -0.36, "out-of-range", "too stiff"),
    ],
)
def test_a_cell_without_an_answer_says_why(sweep, value, status, note):
    row = sweep.simulate(Cell((value,), "cutmix", 0))
    assert (row.status, row.measures) == (status, {})
    assert note in row.note


def test_draws_depend_on_the_setting_and_the_seed_alone():
    row = finite("eta").simulate(Cell((0.5,), "erm", 0))
    assert row == finite("n", "beta").simulate(Cell((100.0, 0.5), "erm", 0))
    assert row != finite("eta").simulate(Cell((0.5,), "erm", 1))


def test_all_that_is_held_fixed_tells_sweeps_apart():
    sweep = on_family("P")
    others = [
        {"base": BASE.but(neurons=2)},
        {"family": FAMILY.changing("", {"n": "d^0.4"})},
        {"at_d": 1e99},
        {"engine": "gram"},
        {"steps": 1e30},
    ]
    assert all(replace(sweep, **change).layout != sweep.layout for change in others)
