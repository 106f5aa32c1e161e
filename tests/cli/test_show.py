import pytest


@pytest.fixture(autouse=True)
def _demo(write_checks):
    write_checks("""
        @claim("demo.lemma-1.a", statement="All $n < 4$.\\x1b[2J", where="Lemma 1",
               erratum=Erratum(kind="false", note="Take n = 4.", theorems_survive=True))
        @given(n=st.integers(0, 9))
        def test_lemma(evidence, n):
            evidence.at_most(n, 3, "n")

        @claim("demo.theorem-2", statement="True.", uses=["demo.lemma-1.a"], control="no decay")
        def test_theorem(evidence):
            evidence.measure("sizes", list(range(100)))
            evidence.ladder(lambda d: (1e30 / d, 1), "decay")
            evidence.probability_at_most(lambda rng, n: rng.random(n) < 0, 0.5, "heads")
    """)


def words(finished):
    assert finished.status == 0
    return " ".join(finished.out.split())


def test_a_claim_that_was_never_run(lemmacheck):
    text = words(lemmacheck("show", "demo.lemma-1.a", "demo"))
    for expected in (
        "statement All $n < 4$.",
        "place Lemma 1",
        "used by demo.theorem-2",
        "A false statement; the main theorems survive it. Take n = 4.",
        "source demo/test_demo.py:5",
        "No result in reports/results.json",
    ):
        assert expected in text
    assert "\x1b" not in text


def test_the_last_run_says_where_the_checks_are(lemmacheck):
    lemmacheck("verify", "demo", "--workers", 0)
    lemma = words(lemmacheck("show", "demo.lemma-1.a"))
    assert "verdict refuted counterexample n: 4 against a bound of 3 (n = 4)" in lemma
    theorem = words(lemmacheck("show", "demo.theorem-2"))
    for expected in (
        "control no decay",
        "verdict holds rests on refuted demo.lemma-1.a",
        "onset 1e+40",
        "holds: decay; ratio 1e-270 at d = 1e+300",
        "heads: 0 in 2,000",
        "7, and 92 more]",
    ):
        assert expected in theorem


@pytest.mark.parametrize(
    ("name", "says"), [("demo.lemma-1", "Its parts are"), ("demo.theorem2", "Did you mean")]
)
def test_an_unknown_id(lemmacheck, name, says):
    finished = lemmacheck("show", name, "demo")
    assert (finished.status, says in finished.err) == (2, True)
