"""A baseline notices an edit to what a check computes, though the verdict survives it."""

import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory import Plot, Series
from theory.results.records import ClaimResult, Results
from theory.results.scenario import Scenario
from theory.studies.diff import compare


def run_of(result, seed=0):
    fields = {"profile": "default", "versions": {}, "partial": False, "papers": {}}
    return Results(scenario=Scenario(name="", sections={}), seed=seed, claims=[result], **fields)


def plot(slip):
    series = [Series(label="curve", x=[1, 2], y=[1, slip])]
    return Plot(title="A plot", x_label="", y_label="", series=series)


SLIPS = {
    "bound": lambda e, x, slip: e.at_most(x, 10 * slip),
    "measure": lambda e, x, slip: e.at_least(x * slip, 0),
    "entry far from its bound": lambda e, x, slip: e.at_most([5, 2 * slip], 10),
    "tolerance": lambda e, x, slip: e.close(x, x, within=1e-12 * slip),
    "both sides of an identity": lambda e, x, slip: e.close(x * slip, x * slip, within=1e-12),
    "matrix": lambda e, x, slip: e.matrix_at_most(np.eye(2), 10 * slip),
    "chance": lambda e, x, slip: e.probability_at_most(lambda r, n: r.random(n) < 0, 0.1 * slip),
    "event": lambda e, x, slip: e.probability_at_most(lambda r, n: (r.random(n), 9 * slip), 0.1),
    "mean": lambda e, x, slip: e.mean_at_most(lambda r, n: r.random(n) * slip, 10),
    "ladder": lambda e, x, slip: e.ladder(lambda d: (1 / math.log(d), slip)),
    "measurement": lambda e, x, slip: e.measure("table", [{"size": slip, "name": "a"}]),
    "plot": lambda e, x, slip: e.plot(plot(slip)),
    "control": lambda e, x, slip: e.at_most(x, e.choose(10, control=slip / 10)),
}


@pytest.mark.parametrize("where", SLIPS)
def test_a_slip_that_keeps_the_verdict_is_noticed_and_rounding_is_not(judge, where):
    def run(slip):
        @given(x=st.floats(1, 2))
        def check(evidence, x):
            SLIPS[where](evidence, x, slip)
            evidence.at_most(x, evidence.choose(3, control=0.5))

        return run_of(judge(check, examples=10, control="the bound is 1/2"))

    before, rounded, slipped = map(run, (1, 1 + 1e-9, 1.1))
    assert (before.claims[0].verdict, compare(before, slipped).verdicts) == ("holds", [])
    assert len(compare(before, slipped).readings) == 1
    assert compare(before, rounded).readings == []


def test_inputs_that_rounding_has_chosen_are_not_read(judge):
    def readings(sign):
        @given(x=st.floats(1, 2))
        def check(evidence, x):
            evidence.at_most(1 + sign * 1e-13 * x, 2, "what is climbed")
            evidence.at_most(x, 3, "the input")

        return judge(check, examples=6).readings

    assert readings(1) == readings(-1) != {}


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ({"a": [1e-15, 1e-6]}, {"a": [7e-15, 1e-6]}, False),
        ({"a": [1.0, 1e-9]}, {"a": [1.0, 2e-9]}, True),
        ({"a": [math.inf, math.nan]}, {"a": [math.inf, math.nan]}, False),
        ({"a": [1.0, math.inf]}, {"a": [2.0, math.inf]}, True),
        ({"a": [1.0], "b": [1.0]}, {"a": [1.0]}, True),
        ({}, {"a": [1.0]}, False),
    ],
)
def test_which_readings_differ(old, new, differs):
    fields = {"id": "p.lemma-1", "verdict": "holds", "basis": "search", "statement": ""}
    before, after = (ClaimResult(**fields, readings=each) for each in (old, new))
    assert bool(compare(run_of(before), run_of(after)).readings) == differs
    assert compare(run_of(before), run_of(after, seed=1)).readings == []


LEMMA = """
@claim("demo.lemma-1", statement="It is small.")
def test_lemma(evidence):
    evidence.at_most(1, {}, "<b>the size")
"""


@pytest.mark.usefixtures("no_bytecode")
def test_only_the_option_makes_it_a_failure(python, lemmacheck, write_checks):
    verify = ["-m", "theory", "verify", "demo", "--workers", 0]
    diff = ["diff", "reports/baseline.json", "reports/results.json", "--strict"]
    write_checks(LEMMA.format(2))
    python(*verify)
    lemmacheck("baseline")
    assert lemmacheck(*diff, "--readings").status == 0
    write_checks(LEMMA.format(20))
    assert python(*verify, "--baseline", "reports/baseline.json").status == 0
    assert "<td>&lt;b&gt;the size, no. 1</td>" in Path("reports/index.html").read_text("utf-8")
    assert (lemmacheck(*diff).status, lemmacheck(*diff, "--readings").status) == (0, 1)
    assert "the size, no. 1       1, 2  1, 20" in lemmacheck(*diff).out


def test_runs_whose_readings_cannot_be_compared_never_pass(lemmacheck, judge):
    result = judge(lambda evidence: evidence.at_most(1, 2))
    bare = result.model_copy(update={"readings": {}})
    for name, run in (("a", run_of(result)), ("seed", run_of(result, 1)), ("none", run_of(bare))):
        Path(f"{name}.json").write_text(run.model_dump_json())
    for name in ("seed", "none"):
        done = lemmacheck("diff", f"{name}.json", "a.json", "--readings")
        assert (done.status, name in done.err) == (2, True)
