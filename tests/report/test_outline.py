import pytest

from theory.report.effort import Coverage, coverage
from theory.report.names import Names
from theory.report.observations import simplified
from theory.report.outline import Outline
from theory.results.records import Ladder


@pytest.mark.parametrize(
    ("claim_id", "name"),
    [
        ("cutmix.lemma-9.balance", "Lemma 9 · balance"),
        ("cutmix.experiment-c2", "Experiment C.2"),
        ("cutmix.h2.descent", "H.2 · descent"),
        ("p.theorem-3.1", "Theorem 3.1"),
        ("p.theorem-3.2.rate.2", "Theorem 3.2 · rate.2"),
        ("p.lemma-b.2", "Lemma B.2"),
        ("p.lemma-b.2.10a.upper", "Lemma B.2.10a · upper"),
        ("p.lemma-4.1-sided", "Lemma 4 · 1-sided"),
        ("p.experiment-a", "Experiment A"),
        ("p.curves.2", "Curves · 2"),
    ],
)
def test_names(claim_id, name):
    assert Names().name_of(claim_id) == name


def test_sections_are_statements_of_their_own_and_cases_are_not(claim, results):
    cases = [claim(f"lemma-1.{n}", part_of="toy.lemma-1") for n in (2, 3)]
    run = results(claim("theorem-3.1"), claim("theorem-3.2"), *cases)
    titles = [each.title for each in Outline(run).chapters[0].statements]
    assert titles == ["Lemma 1", "Theorem 3.1", "Theorem 3.2"]


@pytest.mark.parametrize(
    ("formula", "simple"),
    [
        ("4 ((1/2) d^0.3 d^0.2)", "2 d^(1/2)"),
        ("(1/4) (2 d^-1)", "(1/2) d^-1"),
        ("d^0.42", "d^0.42"),
        ("d + sqrt(d)", "d + sqrt(d)"),
        ("2 (n m)", "2 (n m)"),
        ("<b>", "<b>"),
    ],
)
def test_formulas_are_simplified_where_that_is_exact(formula, simple):
    assert simplified(formula) == simple


def test_errata_come_gravest_first(everything):
    assert [claim.id for claim in Outline(everything).errata] == [
        "toy.theorem-1",
        "toy.lemma-5",
        "toy.assumption-1.steps.step-0",
        "toy.lemma-4",
    ]


def test_failures_are_what_makes_the_status_1(everything):
    assert Outline(everything).failure_counts == [
        "1 unrecorded refutation",
        "1 error",
        "1 missed control",
    ]


@pytest.mark.parametrize(
    ("part", "repair", "answer"),
    [
        ("holds", "refuted", "The main theorems hold."),
        ("refuted", "holds", "Theorem 2 needs a repair; the other holds."),
        ("refuted", "inconclusive", "Theorem 2 is refuted, with no repair that holds."),
        ("inconclusive", "holds", "Theorem 2 is not settled. Repairs hold."),
        ("inconclusive", "error", "Theorem 2 is not settled."),
        ("outside", "holds", "Theorem 2 is not settled."),
        ("error", "holds", "Theorem 2 is not settled."),
    ],
)
def test_survival_follows_the_verdicts_and_not_the_record(claim, results, part, repair, answer):
    run = results(
        claim("theorem-1", main=True),
        claim("theorem-2.train", main=True),
        claim("theorem-2.test", part, main=True, kind="false"),
        claim("theorem-2.mended", repair, main=True, corrects="toy.theorem-2.test"),
    )
    assert Outline(run).chapters[0].answer == answer


def test_each_refuted_part_needs_its_own_repair(claim, results):
    run = results(
        claim("theorem-2.train", "refuted", main=True),
        claim("theorem-2.test", "refuted", main=True),
        claim("theorem-2.mended", corrects="toy.theorem-2.test"),
    )
    assert not Outline(run).chapters[0].theorems[0].repaired


def test_a_repair_run_alone_says_nothing_of_the_printed_theorem(claim, results):
    run = results(claim("theorem-2.mended", main=True, corrects="toy.theorem-2"), partial=True)
    assert Outline(run).chapters[0].theorems == []


def test_a_family_counts_once_however_many_ladders_follow_it(claim):
    outcomes = {"a": "holds holds", "b": "holds untried", "c": "untried untried"}
    ladders = [
        Ladder(what="", family=name, formulas={"n": "d"}, sizes=[], ratios=[], outcome=outcome)
        for name, both in outcomes.items()
        for outcome in both.split()
    ]
    covered = coverage([claim("lemma-1", ladders=ladders)])
    assert covered == Coverage(total=3, undecided=1, untried=1, of_families=True)
    assert covered.share(1) == "1 of 3 families"


def test_a_repair_follows_the_claim_that_it_corrects(claim, results):
    run = results(
        claim("lemma-1.a", corrects="toy.lemma-1.b"), claim("lemma-1.b"), claim("lemma-1.c")
    )
    (statement,) = Outline(run).chapters[0].statements
    assert [each.id[-1] for each in statement.claims] == ["b", "a", "c"]


def test_many_like_claims_form_a_listing(everything):
    statements = {each.title: each for each in Outline(everything).chapters[0].statements}
    (listing,) = statements["Assumption 1"].listings
    assert (listing.lead, len(listing.claims)) == ("The assumptions imply ", 7)
    assert statements["Assumption 1"].unlisted == []
    assert statements["Theorem 1"].listings == []
