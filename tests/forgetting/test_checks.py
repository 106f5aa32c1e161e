"""The checks cover the paper, and follow the scenario."""

import re

import pytest

from theory.claims.discovery import SHIPPED, files_under
from theory.claims.run import Run
from theory.plugin.sessions import check_one, collect
from theory.scenarios.files import read_scenario
from theory.search.profiles import PROFILES

CHECKS = SHIPPED / "forgetting"
NUMBERED = [
    "assumptions",
    "corollary-1",
    *(f"lemma-{number}" for number in range(1, 9)),
    *(f"theorem-{number}" for number in range(3, 7)),
    *(f"theorem-3.{part}" for part in ("mislabeled", "rare", "complex")),
    *(f"theorem-4.{part}" for part in ("mislabeled", "rare")),
    *(f"equation-{number}" for number in (9, 10, 13, 14, 15, 22, 31, 34, 36, 37, 38, 41)),
    "shift",
    "experiment-c2",
]


@pytest.fixture(scope="module")
def claims():
    catalog, _ = collect(files_under([CHECKS]), Run(read_scenario("default")))
    return {id: each for id, each in catalog.claims.items() if CHECKS in each.file.parents}


@pytest.mark.parametrize("statement", NUMBERED)
def test_every_numbered_statement_has_a_claim(claims, statement):
    assert any(re.fullmatch(rf"forgetting\.{statement}(\..+)?", id) for id in claims)


def test_a_claim_has_a_control_or_else_an_erratum_and_a_repair(claims):
    repaired = {claim.corrects for claim in claims.values()}
    for id, claim in claims.items():
        assert claim.control or claim.erratum, id
        if ".steps." not in id:
            assert claim.where, id
            assert (id in repaired) == (claim.erratum is not None), id


@pytest.fixture
def verify(claims, tmp_path):
    def run(claim, *lines, table="assumptions", controls=False):
        (edit := tmp_path / "edit.toml").write_text("\n".join([f"[forgetting.{table}]", *lines]))
        effort = Run(read_scenario(str(edit)), PROFILES["quick"], controls=controls)
        subject = claims[f"forgetting.{claim}"]
        return check_one(subject.test_file or subject.file, subject.id, effort).model_dump()

    return run


def premises(result):
    return {premise["name"] for premise in result["premises"]}


def test_dropping_an_assumption_widens_the_search(verify):
    before, after = verify("lemma-5.witness"), verify("lemma-5.witness", "A3_signal = false")
    assert (before["verdict"], after["verdict"]) == ("holds", "refuted")
    assert premises(before) - premises(after) == {"assumption A3_signal"}


def test_adding_an_assumption_repairs_theorem_4(verify):
    result = verify("theorem-4.rare", 'mean = "sigma <~ mu"')
    assert result["verdict"] == "holds"
    assert "assumption mean" in premises(result)


LAM_GROWS = ("[forgetting.family]", 'lam = "log(d)"')
MOSTLY_NOISE = ["n = 24", "d = 30000", "k = 100", "mu = 1.2", "eta = 1e-6"]


@pytest.mark.parametrize("claim", ["assumptions", "lemma-4"])
@pytest.mark.parametrize("lines", [['x = "sigma ~ mu"'], ['x = "lam >~ 1"', *LAM_GROWS]])
def test_the_large_constant_is_for_little_o_alone(verify, claim, lines):
    result = verify(claim, *lines)
    assert result["verdict"] == "holds"
    assert "assumption x" in premises(result)


@pytest.mark.parametrize(
    ("assumption", "verdict"),
    [("sigma ~ mu", "holds"), ("k mu^2 / sigma^2 << d^0.4", "inconclusive")],
)
def test_the_rate_is_judged_only_where_the_signal_grows_as_it_says(verify, assumption, verdict):
    assert verify("theorem-3.rate", f'x = "{assumption}"')["verdict"] == verdict


@pytest.mark.parametrize("claim", ["assumptions", "lemma-4"])
@pytest.mark.parametrize("lines", [['x = "d << n"'], ['x = "lam >> 1"', *LAM_GROWS]])
def test_a_search_that_finds_nothing_names_what_blocks_it(verify, claim, lines):
    result = verify(claim, *lines)
    assert result["verdict"] == "inconclusive"
    assert "assumption x blocks it" in result["reason"]


@pytest.mark.parametrize(
    ("claim", "lines", "premise"),
    [
        ("curves", ["n = 20"], "learning takes more than one epoch"),
        ("curves", MOSTLY_NOISE, "more than one epoch"),
        ("curves", MOSTLY_NOISE, "forgetting starts within"),
        ("curves", ["epochs = 2"], "learns most mislabeled"),
        ("curves", ["n = 4"], "outnumber"),
        ("experiment-c2", ["n = 4"], "outnumber"),
        ("experiment-c2", MOSTLY_NOISE, "forgets most mislabeled"),
    ],
)
@pytest.mark.slow
def test_parameters_that_cannot_show_a_trend_are_outside(verify, claim, lines, premise):
    result = verify(claim, *lines, table="parameters")
    assert result["verdict"] == "outside"
    assert premise in result["reason"]


@pytest.mark.parametrize("claim", ["assumptions", "curves", "experiment-c2"])
@pytest.mark.slow
def test_the_excuses_do_not_cover_a_control(verify, claim):
    result = verify(claim, controls=True)
    assert (result["verdict"], result["control"]) == ("holds", "caught")


def test_a_failure_that_ends_as_the_constant_grows_refutes_nothing(verify):
    # With c_1 = 2 the bound is negative at the scenario's C = 5, and positive from C = 20.
    result = verify("lemma-5.lower-bound.corrected")
    assert result["verdict"] == "holds"
    assert any("C = 20" in rate["what"] for rate in result["rates"])
