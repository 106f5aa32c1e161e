import json
from pathlib import Path

import pytest

SCENARIO = """
[toy.family]
a = "d^-0.1"
b = "d^-0.1"
c = "d^-0.1"
e = "d^-0.1"
f = "d^-0.1"
g = "d^-0.1"
h = "d^-0.1"
k = "1"

[toy.assumptions]
needed = "a << 1"
loose = "a << d"
idle = "b << 1"
stiff = "c << 1"
unreachable = "e << 1"
unsettled = "f << 1"
unseen = "g << 1"
two-sided = "k ~ 1"

[toy.steps]
product = "a b << 1"
square = "b^2 << 1"
gap = "b h << 1"
"""

CHECKS = """
@claim("toy.theorem-1", statement="Small.", basis="asymptotic", main=True)
def test_theorem(evidence):
    def capped(family, d):
        at = family.at(d)
        if at["c"] > d**0.03 or at["e"] >= 1:
            raise Inconclusive("no engine goes there")
        return min(2, at["a"] + at["c"] + at["b"] * at["h"] + at["k"] / 1e6), 1

    def bending(family, d):
        return family.at(d)["f"] / 2 ** d**0.005, 1

    evidence.measure("a", evidence.family.formulas["a"])
    evidence.for_every_family(capped, "the first bullet")
    evidence.for_every_family(bending, "the second bullet")
    evidence.for_every_family(lambda family, d: (family.at(d)["b"] / d, 1), "the third bullet")

@claim("toy.theorem-2", statement="False.", basis="asymptotic", main=True)
def test_false_anyway(evidence):
    evidence.for_every_family(lambda family, d: (2, 1))

@claim("toy.theorem-3", statement="Aloof.", basis="asymptotic", main=True)
def test_no_family(evidence):
    evidence.ladder(lambda d: (1 / d, 1))

@claim("toy.lemma-1", statement="Not main.", basis="asymptotic")
def test_lemma(evidence):
    raise RuntimeError
"""


@pytest.fixture
def ablate(lemmacheck, write_checks):
    def run(*arguments, checks=CHECKS, scenario=SCENARIO, jobs=1):
        write_checks(checks).with_name("scenario.toml").write_text(scenario)
        return lemmacheck("ablate", "demo", "--jobs", jobs, *arguments)

    return run


@pytest.fixture
def dropped(ablate):
    def run(name, **how):
        return json.loads(ablate("--only", name, "--json", **how).out)["toy"]["assumptions"][name]

    return run


def test_a_needed_assumption(dropped):
    ablation = dropped("needed")
    (trial,) = ablation["trials"]
    assert (ablation["conclusion"], ablation["steps_lost"]) == ("needed", ["product"])
    assert trial["family"] == {"margin": "d^(1/10)", "moved": {"a": "d^(1/10)"}, "gaps": []}
    assert trial["detail"].startswith("the first bullet: 2 against a bound of 1 (d = 1e+300")
    assert trial["measurements"] == {"a": "d^(1/10)"}


def test_a_failure_by_a_known_gap_is_not_blamed_on_the_assumption(dropped):
    ablation = dropped("idle")
    assert ablation["conclusion"] == "proof-only"
    assert ablation["steps_lost"] == ["product", "square"]
    assert ablation["families"][0]["moved"].keys() == {"b", "h"}


def test_a_gap_that_cannot_be_avoided_leaves_a_failure_undecided(dropped):
    scenario = SCENARIO.replace("[toy.steps]", 'H = "h >~ min(b, 1)"\n[toy.steps]')
    ablation = dropped("idle", scenario=scenario)
    assert (ablation["conclusion"], ablation["families"][0]["gaps"]) == ("undecided", ["gap"])
    assert ablation["trials"][0]["outcome"] == "confounded"


def test_a_gap_of_a_logarithm_is_no_excuse_for_a_miss_by_a_power(dropped):
    ablation = dropped("needed", scenario=SCENARIO + 'slight = "a log(d)^2 << 1"')
    assert (ablation["conclusion"], ablation["families"][0]["gaps"]) == ("needed", [])


def test_a_reading_is_dropped_only_on_request(ablate):
    scenario = SCENARIO.replace('"b << 1"', '{ relation = "b << 1", reading = true }')
    paper = {"scenario": scenario, "checks": CHECKS[CHECKS.index('@claim("toy.theorem-3"') :]}
    unasked = ablate(**paper).out
    assert ("needed" in unasked, "idle" in unasked) == (True, False)
    assert "idle*" in ablate("--only", "i*", **paper).out


def test_a_redundant_assumption(dropped):
    ablation = dropped("loose")
    assert (ablation["conclusion"], ablation["follows_from"]) == ("redundant", ["needed"])
    assert ablation["families"] == ablation["trials"] == ablation["steps_lost"] == []


def test_a_narrower_margin_is_tried_where_the_widest_is_out_of_reach(dropped):
    ablation = dropped("stiff")
    assert ablation["families"][0]["margin"] == "d^(1/10)"
    assert [(t["outcome"], t["family"]["margin"]) for t in ablation["trials"]] == [
        ("fails", "d^(1/50)")
    ]


def test_both_sides_of_a_theta_are_broken(dropped):
    outcomes = {t["family"]["moved"]["k"]: t["outcome"] for t in dropped("two-sided")["trials"]}
    assert outcomes == {"d^(1/10)": "fails", "d^(-1/10)": "held"}


@pytest.mark.parametrize(
    ("name", "outcome", "detail"),
    [
        ("unreachable", "undecided", "no engine goes there"),
        ("unsettled", "broken", "times its bound at d = 1e+300"),
        ("unseen", "undecided", "blind to the change"),
    ],
)
def test_what_is_not_decided_is_not_fine(dropped, name, outcome, detail):
    ablation = dropped(name)
    (trial,) = ablation["trials"]
    assert (ablation["conclusion"], trial["outcome"]) == ("undecided", outcome)
    assert detail in trial["detail"]


def test_a_claim_outside_its_own_premises_is_not_fine(dropped):
    checks = CHECKS.replace('"Small.",', '"Small.", assuming=["b << 1"],')
    ablation = dropped("idle", checks=checks)
    assert ablation["conclusion"] == "undecided"
    assert "breaks b << 1" in ablation["trials"][0]["detail"]


@pytest.mark.slow
def test_the_text_and_two_processes(ablate):
    finished = ablate()
    assert finished.status == 0
    text = " ".join(finished.out.split())
    for expected in (
        "theorem-2 FAILS",
        "theorem-3 undecided: its check does not follow the family",
        "on another family that misses it by d^(1/50): c = d^(1/50)",
        "needed needed fails: theorem-1; 1 step lost",
        "idle serves only the proof all held, with it missed by d^(1/10); 2 steps lost",
        "unsettled undecided broken: theorem-1; no step lost",
        "loose redundant follows from needed",
        "evidence, not proof",
    ):
        assert expected in text
    assert "lemma-1" not in text
    assert ablate(jobs=2).out == finished.out


def test_a_crash_is_status_1(ablate):
    finished = ablate("--only", "needed", checks=CHECKS.replace('"Not main.",', '"M.", main=True,'))
    assert finished.status == 1
    assert "ERROR: RuntimeError" in finished.out


@pytest.mark.parametrize(
    ("arguments", "scenario", "message"),
    [
        (["--only", "neded"], SCENARIO, "Did you mean 'needed'"),
        ([], SCENARIO.replace('a = "d^-0.1"', 'a = "1"'), "[toy.family] breaks needed already"),
        ([], '[toy.assumptions]\nA = "a << 1"', "nothing to ablate"),
    ],
)
def test_mistakes(ablate, arguments, scenario, message):
    finished = ablate(*arguments, scenario=scenario)
    assert (finished.status, finished.out) == (2, "")
    assert message in finished.err


@pytest.mark.slow
def test_without_a5a_erm_learns_rare_features(lemmacheck):
    theorem = Path(__file__).parents[2] / "checks/cutmix/test_theorem_3.py"
    finished = lemmacheck("ablate", theorem, "--only", "a5a", "--jobs", 1, "--json")
    ablation = json.loads(finished.out)["cutmix"]["assumptions"]["A5a"]
    assert ablation["conclusion"] == "needed"
    assert "dominant-beats-rare" in ablation["steps_lost"]
    assert ablation["trials"][0]["measurements"]["test accuracy at d = 1e+40"]["rare"] == 1


@pytest.mark.slow
def test_a_claim_on_finite_settings_is_ablated_too(lemmacheck):
    theorem = Path(__file__).parents[2] / "checks/forgetting/test_theorem_4.py"
    finished = lemmacheck(
        "ablate", theorem, "--only", "A1", "--only", "sparse", "--json", "--jobs", 1
    )
    ablations = json.loads(finished.out)["forgetting"]["assumptions"]
    outcomes = {name: {t["outcome"] for t in each["trials"]} for name, each in ablations.items()}
    assert outcomes == {"A1": {"held"}, "sparse": {"vacuous"}}
