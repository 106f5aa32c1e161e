import pytest

CLAIMS = """
@claim("demo.lemma-1", statement="One is small.")
def test_one(evidence):
    evidence.measure("bulk", list(range(1000)))
    evidence.at_most(1, BOUND)

@claim("demo.lemma-2", statement="Zero is small.")
def test_two(evidence):
    evidence.at_most(0, 1)
"""


@pytest.fixture
def verify(python, write_checks, no_bytecode):
    def run(bound, *options):
        write_checks(CLAIMS.replace("BOUND", bound))
        return python("-m", "theory", "verify", "demo", "--workers", 0, *options)

    return run


def test_a_baseline_is_small_and_catches_a_regression(verify, lemmacheck, tmp_path):
    baseline, results = tmp_path / "reports/baseline.json", tmp_path / "reports/results.json"
    verify("2")
    assert lemmacheck("baseline").status == 0
    assert baseline.stat().st_size < results.stat().st_size / 2
    assert lemmacheck("diff", baseline, results, "--strict").status == 0
    verify("0.5")
    assert lemmacheck("diff", baseline, results).status == 1
    assert "regression" in lemmacheck("baseline").out
    assert lemmacheck("diff", baseline, results, "--strict").status == 0


@pytest.mark.parametrize(
    ("run", "message"), [(["2", "--only", "*-1"], "only some"), (["1 / 0"], "in an error")]
)
def test_a_partial_or_crashed_run_is_no_baseline(verify, lemmacheck, tmp_path, run, message):
    verify(*run)
    finished = lemmacheck("baseline")
    assert (finished.status, message in finished.err) == (2, True)
    assert not (tmp_path / "reports/baseline.json").exists()


def test_it_overwrites_nothing_but_a_baseline(verify, lemmacheck, tmp_path):
    verify("2")
    (tmp_path / "notes.txt").write_text("mine")
    assert lemmacheck("baseline", "--out", "notes.txt").status == 2
    assert lemmacheck("baseline", "--out", "reports/results.json").status == 2
    assert (tmp_path / "notes.txt").read_text() == "mine"
