import pytest

from theory.report.outline import Coverage, Outline, coverage, name_of
from theory.results.records import Ladder


@pytest.mark.parametrize(
    ("claim_id", "name"),
    [
        ("cutmix.lemma-9.balance", "Lemma 9 · balance"),
        ("cutmix.experiment-c2", "Experiment C.2"),
        ("cutmix.h2.descent", "H.2 · descent"),
    ],
)
def test_names(claim_id, name):
    assert name_of(claim_id) == name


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
        ("inconclusive", "holds", "Theorem 2 needs a repair; the other holds."),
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
