import pytest

from theory.report.changes import as_markdown, as_text
from theory.results.records import ClaimResult, Observation, PaperInfo, Results
from theory.results.scenario import Scenario, Section
from theory.studies.diff import compare, uncompared


def claim(name, verdict="holds", uses=(), ratio=None, **fields):
    return ClaimResult(
        id=f"toy.{name}",
        verdict=verdict,
        basis="search",
        statement="",
        uses=[f"toy.{each}" for each in uses],
        tightest=None if ratio is None else Observation(what="", ratio=ratio),
        **fields,
    )


def run(*claims, partial=False, experiments=False, seed=0, **tables):
    section = Section(**tables)
    return Results(
        scenario=Scenario(name="toy", sections={"toy": section}),
        seed=seed,
        profile="default",
        versions={},
        partial=partial,
        experiments=experiments,
        papers={"toy": PaperInfo(title="Toy", audit=section.audit({}) if section.family else None)},
        claims=list(claims),
    )


def flips(changes):
    return [(flip.id, flip.old, flip.new) for flip in changes.verdicts]


def test_a_run_does_not_differ_from_itself():
    same = run(claim("a", ratio=0.5, onset=1e20), claim("b", "refuted"), parameters={"n": 3})
    assert list(as_text(compare(same, same))) == ["No verdict changed."]


@pytest.mark.parametrize("verdict", ["refuted", "inconclusive", "outside", "error"])
def test_losing_a_verdict_of_holds_is_a_regression_and_gaining_one_is_not(verdict):
    good, bad = run(claim("a")), run(claim("a", verdict))
    assert compare(good, bad).regressed
    assert compare(good, bad).headline == "1 verdict changed; 1 claim that held no longer does."
    assert flips(compare(bad, good)) == [("toy.a", verdict, "holds")]
    assert not compare(bad, good).regressed


def test_a_claim_vanishes_only_from_a_full_run():
    both = run(claim("a"), claim("b"))
    assert compare(both, run(claim("a"))).regressed
    assert flips(compare(run(claim("a")), both)) == [("toy.b", None, "holds")]
    part = run(claim("a"), partial=True)
    assert flips(compare(both, part)) == flips(compare(part, both)) == []
    assert uncompared(both, part) == {"toy.b"}


def test_an_experiment_vanishes_only_from_a_run_with_experiments():
    old = run(claim("a"), claim("x", experiment=True), experiments=True)
    assert not compare(old, run(claim("a"))).regressed
    assert compare(old, run(claim("a"), experiments=True)).regressed


def test_edits_name_their_keys_and_ignore_spelling():
    old = run(parameters={"d": 2000, "rho": [0.5, 1], "even": True}, assumptions={"A": "n << d"})
    new = run(parameters={"d": 2e3, "rho": [0.5, 1.0], "even": False}, steps={"s": "n ~ 1"}, seed=1)
    assert [(edit.key, edit.old, edit.new) for edit in compare(old, new).edits] == [
        ("seed", "0", "1"),
        ("toy.assumptions.A", "n << d", None),
        ("toy.parameters.even", "true", "false"),
        ("toy.steps.s", None, "n ~ 1"),
    ]


def test_margins_and_onsets_are_listed_when_they_move_notably():
    before = [claim("far", ratio=0.2), claim("near", ratio=0.9), claim("loose", ratio=1e-9)]
    after = [claim("far", ratio=0.8), claim("near", ratio=0.95), claim("loose", ratio=1e-5)]
    family = {"assumptions": {"A": "n << d", "B": "d >> 1"}}
    old = run(*before, claim("late", onset=1e20), family={"n": "d^0.5"}, **family)
    new = run(*after, claim("late", onset=1e80), family={"n": "d^0.75"}, **family)
    assert [(shift.id, shift.old, shift.new) for shift in compare(old, new).shifts] == [
        ("toy.assumptions.A", 0.5, 0.25),
        ("toy.far", 0.2, 0.8),
        ("toy.late", 1e20, 1e80),
    ]


def test_downstream_reaches_through_claims_that_a_partial_run_lacks():
    top, middle = claim("top", uses=["middle"]), claim("middle", uses=["base"])
    old = run(claim("base"), middle, top, claim("aside"))
    new = run(claim("base", "refuted"), top, claim("aside"), partial=True)
    assert compare(old, new).downstream == {"toy.top": ["toy.base"]}


def test_downstream_of_a_claim_that_vanished():
    old = run(claim("base"), claim("top", uses=["base"]))
    assert compare(old, run(claim("top"))).downstream == {"toy.top": ["toy.base"]}


def test_the_terminal_gets_aligned_columns():
    changes = compare(run(claim("a"), claim("long-one")), run(claim("a", "refuted")))
    assert list(as_text(changes)) == [
        "Verdicts that changed",
        "  Claim         Was    Is",
        "  toy.a         holds  refuted  regression",
        "  toy.long-one  holds  absent   regression",
        "",
        "2 verdicts changed; 2 claims that held no longer do.",
    ]


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("<b>@all</b>\n# x", "`<b>@all</b> # x`"),
        (r"\alpha | 1", r"`\alpha \| 1`"),
        (r"a\|b", r"`a\\\|b`"),
        ("`a` ``b", "``` `a` ``b ```"),
    ],
)
def test_users_text_stays_text_in_markdown(text, cell):
    *_, row = as_markdown(compare(run(), run(parameters={"p": text})))
    assert row == f"| `toy.parameters.p` | `absent` | {cell} |"
