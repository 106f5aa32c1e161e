from pathlib import Path

import pytest

STORED = """{
  "format": 1, "scenario": {"name": "toy", "sections": {}}, "seed": 0, "profile": "quick",
  "versions": {}, "partial": false, "papers": {"toy": {"title": "A Toy Paper"}},
  "claims": [{"id": "toy.lemma-1", "verdict": "refuted", "basis": "exact", "statement": "$1 < 0$"}],
  "a field of a later release": 1
}"""


def store(text=STORED, name="reports/results.json"):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize(
    ("arguments", "page"),
    [
        ([], "reports/index.html"),
        (["reports/results.json", "--out", "site/v1"], "site/v1/index.html"),
        (["reports/results.json", "--out", "toy.html"], "toy.html"),
    ],
)
def test_the_page_is_rebuilt_and_the_results_are_left_alone(lemmacheck, arguments, page):
    results = store()
    done = lemmacheck("report", *arguments)
    assert (done.status, done.out) == (0, f"Report: {Path(page)}\n")
    assert "A Toy Paper" in Path(page).read_text(encoding="utf-8")
    assert results.read_text() == STORED


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("index.html", []), ("run.html", ["--out", "./run.html"]), ("a.json", ["--out", "a.json"])],
)
def test_the_page_never_replaces_the_results(lemmacheck, name, arguments):
    results = store(name=name)
    assert lemmacheck("report", results, *arguments).status == 2
    assert results.read_text() == STORED


@pytest.mark.parametrize("command", [["report"], ["diff", "reports/results.json"]])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (STORED[:100], "is cut short"),
        (STORED.replace('"format": 1', '"format": 2'), "Upgrade Lemmacheck"),
        (STORED.replace('"refuted"', '"maybe"'), "claims.0.verdict"),
        ("[]", "not a results file"),
    ],
)
def test_a_bad_file_gets_one_message_and_the_old_page_stays(lemmacheck, command, text, message):
    page = store("the old page", "reports/index.html")
    done = lemmacheck(*command, store(text))
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert "results.json" in done.err
    assert message in done.err
    assert page.read_text() == "the old page"
