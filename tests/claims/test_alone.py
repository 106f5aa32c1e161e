"""`theory.check`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import theory
from theory import InputError
from theory.errors import ClaimError

NOTEBOOK = """
import pytest
from hypothesis import given, strategies as st
from theory import claim

@claim("p.lemma-1", statement="<b>Small</b>.", examples=200)
@given(n=st.integers())
def lemma(evidence, n):
    evidence.at_most(n, BOUND)
"""


def cell(source=NOTEBOOK, **names):
    """Run the source as a notebook does: in a namespace, and from no file."""
    exec(compile(source, "<cell>", "exec"), names := {"__name__": "__main__", **names})
    return names


@pytest.mark.parametrize(("bound", "verdict"), [(2**200, "holds"), (1000, "refuted")])
def test_the_verdict(tmp_path, monkeypatch, bound, verdict):
    monkeypatch.chdir(tmp_path)
    assert theory.check(cell(BOUND=bound)["lemma"]).verdict == verdict
    assert not [each for each in tmp_path.iterdir() if each.name != ".hypothesis"]


def test_a_cell_may_be_run_again():
    notebook = cell(BOUND=1000)
    exec(NOTEBOOK.replace("n, BOUND", "n, n"), notebook)
    assert theory.check(notebook["lemma"], profile="quick").verdict == "holds"


def test_the_display_is_short_and_keeps_text_as_text():
    result = theory.check(cell(BOUND=1000)["lemma"], profile="Quick", seed=3)
    assert ("n = 1001" in repr(result), len(repr(result).splitlines()) < 8) == (True, True)
    page = result._repr_html_()
    assert ("n = 1001" in page, "&lt;b&gt;Small" in page, "<b>Small" in page) == (True, True, False)


def test_the_worst_case_of_a_parametrized_claim():
    source = NOTEBOOK.replace("@given(n=st.integers())", "@pytest.mark.parametrize('n', [1, 7, 2])")
    result = theory.check(cell(source, BOUND=5)["lemma"])
    assert (result.verdict, result.counterexample.observed) == ("refuted", 7)


def test_it_agrees_with_verify(lemmacheck, reported, tmp_path):
    from theory.claims.importing import import_file

    lemmacheck("new", "mine")
    lemmacheck("verify", "mine", "--workers", 0, "--seed", 5)
    module = import_file(next((tmp_path / "mine").glob("test_*.py")))
    tests = [each for each in vars(module).values() if hasattr(each, "lemmacheck_claim")]
    assert len(tests) > 1
    for result in (theory.check(each, seed=5) for each in tests):
        alone, verified = result.model_dump(mode="json"), reported()[result.id]
        for field in ("verdict", "counterexample", "effort", "premises"):
            assert alone[field] == verified[field]


def test_what_cannot_be_checked_is_named():
    lemma = cell(BOUND=0)["lemma"]
    with pytest.raises(ClaimError, match="is no claim"):
        theory.check(given(n=st.integers())(lambda evidence, n: None))
    with pytest.raises(InputError, match="no profile 'fast'"):
        theory.check(lemma, profile="fast")
    with pytest.raises(InputError, match=r"missing\.toml"):
        theory.check(lemma, scenario="missing.toml")
    with pytest.raises(ClaimError, match="Fixtures need pytest"):
        theory.check(cell(NOTEBOOK.replace("@given(n=st.integers())", ""))["lemma"])
