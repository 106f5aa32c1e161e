"""A claim may be written in any way that a pytest test may, and none is lost."""

import json
import random

import pytest

PRELUDE = """
import pytest

@pytest.fixture
def zero():
    return 0

def make(id, excess):
    @claim(id, statement="")
    def check(evidence):
        evidence.at_most(excess, 0)
    return check

def body(evidence, excess):
    evidence.at_most(excess, 0)
"""
# Each form declares the claim ID, which is false if X is 1, and gives the ids that it makes.
# Those that end in `.true` hold whatever X is.
FORMS = {
    "plain": ("CLAIM\ndef test_N(evidence): body(evidence, X)", [""]),
    "any name": ("CLAIM\ndef lemma_N(evidence): body(evidence, X)", [""]),
    "same name": ("CLAIM\ndef test_copied(evidence): body(evidence, X)", [""]),
    "mark above": ("@pytest.mark.slow\nCLAIM\ndef test_N(evidence): body(evidence, X)", [""]),
    "mark below": ("CLAIM\n@pytest.mark.slow\ndef test_N(evidence): body(evidence, X)", [""]),
    "skipif that does not apply": (
        "@pytest.mark.skipif(False, reason='')\nCLAIM\ndef test_N(evidence): body(evidence, X)",
        [""],
    ),
    "parametrize above": (
        "@pytest.mark.parametrize('x', [0, X], ids=['true', 'case'])\nCLAIM\n"
        "def test_N(evidence, x): body(evidence, x)",
        [".true", ".case"],
    ),
    "parametrize below": (
        "CLAIM\n@pytest.mark.parametrize('x', [X, 0], ids=['case', 'true'])\n"
        "@given(n=st.integers(-3, 0))\ndef test_N(evidence, x, n): body(evidence, x + n)",
        [".true", ".case"],
    ),
    "fixture": ("CLAIM\ndef test_N(zero, evidence, tmp_path): body(evidence, X + zero)", [""]),
    "fixture and given": (
        "CLAIM\n@given(n=st.integers(-3, 0))\n"
        "def test_N(evidence, zero, n): body(evidence, X + zero + n)",
        [""],
    ),
    "parametrized fixture": (
        "@pytest.fixture(params=[0, X], ids=['true', 'case'])\n"
        "def x_N(request): return request.param\n"
        "CLAIM\ndef test_N(evidence, x_N): body(evidence, x_N)",
        [".true", ".case"],
    ),
    "given above": (
        "@given(n=st.integers(-3, 0))\nCLAIM\ndef test_N(evidence, n): body(evidence, X + n)",
        [""],
    ),
    "method": (
        "class Test_N:\n  x = X\n  CLAIM\n  def test(self, evidence): body(evidence, self.x)",
        [""],
    ),
    "method and given": (
        "class Test_N:\n  CLAIM\n  @given(n=st.integers(-3, 0))\n"
        "  def test(self, evidence, n): body(evidence, X + n)",
        [""],
    ),
    "method without self": (
        "class Test_N:\n  CLAIM\n  def test(evidence): body(evidence, X)",
        [""],
    ),
    "nested class": (
        "class Test_N:\n class TestInner:\n  CLAIM\n  def test(self, evidence): body(evidence, X)",
        [""],
    ),
    "inherited": (
        "class Base_N:\n  CLAIM\n  def test(self, evidence): body(evidence, self.x)\n"
        "class TestSub_N(Base_N): x = X",
        [".TestSub_N"],
    ),
    "loop": (
        "for part, x in (('case', X), ('true', 0)):\n"
        "  @claim(f'ID.{part}', statement='')\n  def test_N(evidence, x=x): body(evidence, x)",
        [".true", ".case"],
    ),
    "factory": ("test_N = make('ID', X)", [""]),
    "factory, unnamed": ("make('ID', X)", [""]),
    "factory, in a list": ("all_N = [make('ID', X)]", [""]),
    "two names": ("test_N = test_again_N = make('ID', X)", [""]),
}
RUNNERS = [
    ("-m", "theory", "verify", "--workers=0"),
    ("-m", "theory", "verify", "--workers=2"),
    ("-m", "pytest", "-n0"),
    ("-m", "pytest", "-n2"),
]


def module_of(claims):
    """The source of a module with these (form, is false) in it, and the verdict due to each id."""
    sources, due = [PRELUDE], {}
    for number, (form, is_false) in enumerate(claims):
        source, parts = FORMS[form]
        source = source.replace("CLAIM", "@claim('ID', statement='')").replace("X", f"{is_false:d}")
        sources.append(source.replace("ID", f"p.c{number}").replace("_N", f"_{number}"))
        for part in parts:
            verdict = "refuted" if is_false and part != ".true" else "holds"
            due[f"p.c{number}{part}".replace("_N", f"_{number}")] = verdict
    return "\n".join(sources), due


def shuffled(seed):
    """Every form with a false claim, among others that are true or false, in any order."""
    rng = random.Random(seed)
    claims = [(form, True) for form in FORMS]
    claims += [(rng.choice([*FORMS]), rng.random() < 0.5) for _ in range(20)]
    return rng.sample(claims, len(claims))


@pytest.mark.parametrize("runner", RUNNERS, ids=" ".join)
def test_every_false_claim_is_refuted(python, write_checks, reported, runner):
    source, due = module_of(shuffled(" ".join(runner)))
    write_checks(source)
    finished = python(*runner, "demo")
    assert {id: each["verdict"] for id, each in reported().items()} == due
    assert finished.status == 1


@pytest.fixture
def forms(write_checks):
    def write(*claims):
        source, due = module_of([(form, True) for form in claims])
        write_checks(source)
        return due

    return write


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_plain_pytest_runs_the_claims(python, forms, reported, workers):
    due = forms("plain", "factory, unnamed")
    assert python("-m", "pytest", workers).status == 1
    assert {id: each["verdict"] for id, each in reported().items()} == due


@pytest.mark.parametrize(
    "selection",
    [("-k", "lemma_1"), ("-m", "not slow"), ("demo/test_demo.py::lemma_1",), ("-k", "p.c1")],
    ids=" ".join,
)
def test_selection_as_of_any_test(python, forms, reported, selection):
    forms("mark above", "any name", "mark below")
    assert (python("-m", "pytest", *selection).status, [*reported()]) == (1, ["p.c1"])


def test_the_commands_see_the_parts_and_their_fixtures(lemmacheck, forms):
    due = forms("parametrize below", "fixture and given", "method and given", "loop")
    listed = lemmacheck("list", "demo").out
    assert all(id in listed for id in due)
    lemmacheck("verify", "demo", "--workers", 0)
    for id in (id for id, verdict in due.items() if verdict == "refuted"):
        replayed = lemmacheck("replay", id, "demo")
        assert (replayed.status, "still breaks" in replayed.out) == (1, True), id


def test_skip_and_xfail_are_reported(lemmacheck, write_checks, reported):
    write_checks(
        PRELUDE
        + "test_a = pytest.mark.skip(reason='later')(make('p.a', 1))\n"
        + "test_b = pytest.mark.xfail(reason='known')(make('p.b', 1))\n"
    )
    assert lemmacheck("verify", "demo", "--workers", 0).status == 0
    a, b = reported().values()
    assert (a["verdict"], a["reason"]) == ("inconclusive", "skipped: later")
    assert (b["verdict"], b["xfail"]) == ("refuted", "known")


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("class Lemmas:\n  CLAIM\n  def test(self, evidence): body(evidence, 0)", "did not run"),
        ("CLAIM\ndef test(evidence, nought): body(evidence, 0)", "there is no fixture nought"),
    ],
)
def test_a_claim_with_no_verdict_fails_the_run(lemmacheck, write_checks, reported, source, says):
    lost = source.replace("CLAIM", "@claim('p.lost', statement='')")
    write_checks(f"{PRELUDE}\nmake('p.true', 0)\n{lost}")
    assert lemmacheck("verify", "demo", "--workers", 0).status == 1
    assert (reported()["p.lost"]["verdict"], says in reported()["p.lost"]["reason"]) == (
        "error",
        True,
    )


def test_a_claim_that_a_hook_drops_fails_the_run(python, forms, reported, tmp_path):
    forms("plain", "plain")
    (tmp_path / "conftest.py").write_text("def pytest_collection_modifyitems(items): items.pop()")
    assert python("-m", "pytest").status == 1
    assert reported()["p.c1"]["verdict"] == "error"


@pytest.mark.parametrize("header", ["#coding: latin-1\n", "\ufeff", "import theory as t\n"])
def test_claims_are_found_however_the_file_spells_them(lemmacheck, reported, tmp_path, header):
    source = "mark = __import__('theory').claim\n@mark('p.a', statement='')\n"
    source += "def test(evidence): evidence.at_most(1, 0)"
    (tmp_path / "test_a.py").write_text(header + source, encoding="utf-8")
    assert lemmacheck("verify", ".", "--workers", 0).status == 1
    assert reported()["p.a"]["verdict"] == "refuted"


@pytest.mark.parametrize("draws", ["", "@given(n=st.integers(0, 9))"])
def test_the_debugger_stops_in_the_users_frame(python, write_checks, tmp_path, draws):
    write_checks(f"""
        @claim("p.a", statement="")
        {draws}
        def test(evidence{", n" * bool(draws)}):
            secret = 6 * 7
            evidence.at_most(secret, 0)
    """)
    (tmp_path / ".pdbrc").write_text("p f'the secret is {secret}'\ncontinue\n")
    assert "the secret is 42" in python("-m", "pytest", "--pdb").out


@pytest.mark.parametrize("workers", [0, 1])
def test_an_internal_error_is_never_a_success(python, write_checks, tmp_path, workers):
    write_checks(PRELUDE + "make('p.a', 0); make('p.b', 0)")
    (tmp_path / "demo/conftest.py").write_text(
        "def pytest_runtest_logreport(report):\n  if report.when == 'teardown': raise OSError"
    )
    assert python("-m", "theory", "verify", "demo", "--workers", workers).status not in (0, 2)
    results = tmp_path / "reports/results.json"
    verdicts = results.exists() and {
        c["verdict"] for c in json.loads(results.read_text())["claims"]
    }
    assert verdicts != {"holds"}
