import pytest

from theory.claims.catalog import matches
from theory.claims.discovery import SHIPPED, files_under
from theory.claims.run import Run
from theory.plugin.sessions import collect
from theory.results.links import reachable
from theory.scenarios.files import load_scenario

NUMBERED = [
    *(f"theorem-{number}" for number in (3, 4, 5)),
    "assumption-8",
    *(f"lemma-{number}" for number in range(9, 37)),
    *(f"figure-{number}" for number in (1, 2, 3)),
]


@pytest.fixture(scope="module")
def catalog():
    return collect(files_under([SHIPPED / "cutmix"]), Run(load_scenario()))[0]


@pytest.mark.parametrize("statement", NUMBERED)
def test_every_numbered_statement_has_a_claim(catalog, statement):
    assert any(matches(name, [f"cutmix.{statement}"]) for name in catalog.claims)


def test_every_claim_names_a_control_unless_it_is_a_known_erratum(catalog):
    assert [each.id for each in catalog.claims.values() if not (each.control or each.erratum)] == []


def test_every_step_is_used_by_a_proof(catalog):
    used = {name for claim in catalog.claims.values() for name in claim.uses}
    assert sorted(catalog.step_names.keys() - used) == []


def test_no_repair_rests_on_what_it_repairs(catalog):
    graph = {name: claim.uses for name, claim in catalog.claims.items()}
    repairs = [claim for claim in catalog.claims.values() if claim.corrects]
    assert [each.id for each in repairs if each.corrects in reachable(graph, each.id)] == []


@pytest.mark.parametrize(
    ("assumption", "verdict"),
    [("", "refuted"), ('small_init = "sigma_0 sigma_d sqrt(d) << 1"', "holds")],
)
@pytest.mark.slow
def test_theorem_5_s_verdict_follows_the_assumptions(
    python, tmp_path, reported, assumption, verdict
):
    (tmp_path / "s.toml").write_text(f"[cutmix.assumptions]\n{assumption}")
    options = ["--only", "cutmix.theorem-5", "--profile", "quick", "--workers", "0"]
    assert python("-m", "theory", "verify", "--scenario", "s.toml", *options).status == 0
    claims = reported()
    assert claims["cutmix.theorem-5"]["verdict"] == verdict
    assert claims["cutmix.theorem-5.corrected"]["verdict"] == "holds"
