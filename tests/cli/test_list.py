import json

import pytest


@pytest.fixture(autouse=True)
def _demo(write_checks):
    write_checks("""
        @claim("demo.lemma-10", statement="False.", where="Lemma 10", basis="exact")
        def test_false(evidence):
            evidence.at_most(2, 1)

        @claim("demo.lemma-9.part", statement="True.", where="Lemma 9")
        def test_true(evidence):
            evidence.at_most(1, 2)
    """)


def test_claims_come_in_reading_order(lemmacheck):
    assert lemmacheck("list", "demo").out.splitlines() == [
        "demo.lemma-9.part  search  Lemma 9",
        "demo.lemma-10      exact   Lemma 10",
    ]


def test_the_last_verdicts(lemmacheck):
    lemmacheck("verify", "demo", "--workers", 0, "--only", "*-10")
    listed = json.loads(lemmacheck("list", "demo", "--json").out)
    assert [claim["verdict"] for claim in listed] == [None, "refuted"]
    assert "demo.lemma-10      refuted  exact" in lemmacheck("list", "demo").out


def test_a_statement_selects_its_parts(lemmacheck):
    assert lemmacheck("list", "demo", "--only", "demo.lemma-9").out.count("\n") == 1


def test_a_named_results_file_must_exist(lemmacheck):
    finished = lemmacheck("list", "demo", "--results", "gone.json")
    assert (finished.status, "gone.json" in finished.err) == (2, True)


def test_without_a_path_the_shipped_claims_are_listed(lemmacheck):
    assert "cutmix.assumption-8.steps.balance" in lemmacheck("list").out
