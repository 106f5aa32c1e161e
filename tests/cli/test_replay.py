from pathlib import Path

import pytest

CHECKS = """
    @claim("demo.lemma-1", statement="n is small.")
    @given(n=st.integers(0, 99))
    def test_search(evidence, n):
        with open("tried", "a") as log:
            print(n, evidence.seed, evidence.scaled(10), file=log)
        evidence.at_most(n, evidence.parameters.most)

    @claim("demo.lemma-2", statement="n is bounded.",
           erratum=Erratum(kind="false", note="It grows.", theorems_survive=True))
    def test_family(evidence):
        evidence.for_every_family(
            lambda family, d: (family.at(d)["n"], 1), growth="n", variants=[{"n": "d^0.1"}]
        )

    @claim("demo.lemma-3", statement="True.")
    def test_true(evidence):
        evidence.at_most(0, 1)
"""


@pytest.fixture
def verified(lemmacheck, write_checks):
    write_checks(CHECKS)
    Path("s.toml").write_text('demo.parameters.most = 6\ndemo.family.n = "1/d"')
    options = ("--scenario", "s.toml", "--seed", 5, "--profile", "quick", "--workers", 0)
    assert lemmacheck("verify", "demo", *options).status == 1
    Path("s.toml").unlink()
    Path("tried").unlink()


def test_the_stored_case_runs_alone_in_the_stored_setting(lemmacheck, verified):
    before = Path("reports/results.json").read_bytes()
    finished = lemmacheck("replay", "demo.lemma-1")
    assert (finished.status, "still breaks demo.lemma-1" in finished.out) == (1, True)
    assert {*Path("tried").read_text().splitlines()} == {"7 5 3"}
    assert Path("reports/results.json").read_bytes() == before


def test_a_recorded_erratum_replays_on_its_family(lemmacheck, verified):
    finished = lemmacheck("replay", "demo.lemma-2")
    assert (finished.status, "still breaks" in finished.out) == (0, True)
    assert "where n = d^0.1" in finished.out


def test_a_mended_statement(lemmacheck, verified, write_checks):
    write_checks(CHECKS.replace("parameters.most", "parameters.most + 1"), "mended/test_demo.py")
    finished = lemmacheck("replay", "demo.lemma-1", "mended")
    assert (finished.status, "no longer breaks" in finished.out) == (0, True)


def test_nothing_to_replay(lemmacheck, verified):
    for name, says in (("demo.lemma-3", "its verdict is `holds`"), ("demo.lema-1", "Did you mean")):
        finished = lemmacheck("replay", name)
        assert (finished.status, says in finished.err) == (2, True)


def test_no_run_yet(lemmacheck):
    finished = lemmacheck("replay", "demo.lemma-1")
    assert (finished.status, "Run `lemmacheck verify`" in finished.err) == (2, True)
