import json
from pathlib import Path

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from theory.results.scenario import Section
from theory.studies.repair.additions import adding, is_feasible, open_steps
from theory.studies.repair.proposal import propose

THEOREM = """
@claim("p.theorem-1", statement="n^3 = O(d).", basis="asymptotic", main=True)
def test_theorem(evidence):
    evidence.for_every_family(lambda f, d: (f.at(d)["n"] ** 3, d), fit_constant=True)

test_steps = step_claims("p.steps")
"""
SCENARIO = """
p.family = {n = "d^0.4", m = "d^0.1"}
p.assumptions = {few = "1 << n << sqrt(d)", wide = "1 << m <~ d^0.2"}
p.steps = {a = "m^2 << n", b = "m << n"}
"""


def section(assumptions, steps):
    return Section(
        assumptions={f"A{i}": text for i, text in enumerate(assumptions)},
        steps={f"s{i}": text for i, text in enumerate(steps)},
    )


def test_the_scenario_that_it_writes_mends_steps_and_theorem(lemmacheck, write_checks, reported):
    folder = write_checks(THEOREM, "mended/test_p.py").parent
    (folder / "scenario.toml").write_text(SCENARIO)
    finished = lemmacheck("repair", folder, "--json", "--jobs", 1, "--out", "out/new.toml")
    repair = json.loads(finished.out)["p"]
    assert [*repair["add"].values()] == ["m^2 << n", "n^3 <~ d"]
    assert (repair["unmended"], repair["theorems"]) == ([], {"p.theorem-1": "holds"})
    assert lemmacheck("verify", folder, "--scenario", "out/new.toml", "--workers", 0).status == 0
    assert {each["verdict"] for each in reported().values()} == {"holds"}


def test_a_file_of_the_users_is_left_alone(lemmacheck):
    Path("mine.toml").write_text(SCENARIO)
    finished = lemmacheck("repair", "--scenario", "mine.toml", "--out", "mine.toml")
    assert (finished.status, Path("mine.toml").read_text()) == (2, SCENARIO)
    assert "add for-a" in lemmacheck("repair", "--scenario", "mine.toml").out


def test_an_assumption_in_the_way_is_weakened_least():
    repair = propose(section(["n <~ d^0.5", "m << n"], ["n >~ d^0.7"]))
    assert (repair.weaken, repair.unmended) == ({"A0": "n <~ d^(7/10)"}, [])


def test_a_weakening_that_would_cost_a_step_is_only_named():
    repair = propose(section(["n <~ d^0.5"], ["n >> d^0.5", "n^2 <~ d"]))
    assert (repair.weaken, repair.unmended) == ({}, ["s0"])
    assert repair.obstacles["s0"][0].assumption == "A0"


sides = st.sampled_from(["a", "b", "c", "a b", "a^2", "b/c", "d", "√d", "1", "a log(d)"])
lines = st.builds("{} {} {}".format, sides, st.sampled_from(["<<", "<~"]), sides)


@settings(max_examples=25)
@given(st.lists(lines, min_size=1, max_size=3), st.lists(lines, min_size=2, max_size=5))
def test_what_it_mends_follows_and_no_addition_can_be_dropped(assumptions, steps):
    assume(is_feasible(paper := section(assumptions, steps)))
    repair = propose(paper)
    mended = repair.applied_to(paper)
    assert not mended.parsed_assumptions().broken_by(mended.parsed_family().orders)
    assert open_steps(mended) == repair.unmended
    assert {*repair.unmended} <= {*open_steps(paper)}
    for name in repair.add:
        fewer = {key: text for key, text in repair.add.items() if key != name}
        assert open_steps(adding(paper, repair.weaken | fewer)) != repair.unmended


def test_ablate_finds_where_the_theorem_really_fails(lemmacheck, write_checks):
    folder = write_checks(THEOREM, "threshold/test_p.py").parent
    (folder / "scenario.toml").write_text('p.family.n = "d^0.05"\np.assumptions.few = "n << d^0.1"')
    study = json.loads(lemmacheck("ablate", folder, "--json", "--jobs", 1).out)["p"]
    threshold = study["assumptions"]["few"]["trials"][0]["threshold"]
    assert threshold["assumed"] == {"n": 0.1}
    assert 0.1 + threshold["held_at"] < 1 / 3 < threshold["failing"]["n"] < 0.37
