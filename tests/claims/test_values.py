"""What a check may hand to `evidence`, and what Hypothesis may hand to a check."""

from decimal import Decimal
from fractions import Fraction

import hypothesis
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from theory.search import cases


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (((x > 0 for x in [-1]), "all"), "generator"),
        ((map(bool, [0]), "all"), "map"),
        ((lambda: False, "called"), "function"),
        (([False, False], "all"), "false entries"),
        (((True, False), "all"), "false entries"),
        (([[True], [False]], "all"), "false entries"),
        (({"a": False}, "all"), "false entries"),
        ((np.array([True, False]), "all"), "false entries"),
        (("x is positive", False), "in the order"),
        ((float("nan"), "defined"), "NaN"),
        ((np.array([np.nan]), "defined"), "NaN"),
    ],
)
def test_a_condition_that_python_would_take_for_true(judge, arguments, says):
    result = judge(lambda evidence: evidence.require(*arguments))
    assert (result.verdict, says in result.reason) == ("error", True)


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [(np.True_, "holds"), (np.array([True]), "holds"), ([1, 2], "holds"), (np.False_, "refuted")],
)
def test_a_condition_that_is_clear(judge, condition, verdict):
    assert judge(lambda evidence: evidence.require(condition, "it")).verdict == verdict


@pytest.mark.parametrize("method", ["at_most", "at_least"])
@pytest.mark.parametrize(
    "value",
    [1j, np.array([1 + 1j]), "1", None, float("nan"), np.ma.array([1, 2], mask=[0, 1]), iter([1])],
    ids=lambda value: type(value).__name__,
)
def test_what_has_no_order_is_refused(judge, method, value):
    for sides in ((value, 1), (1, value)):
        result = judge(lambda evidence, sides=sides: getattr(evidence, method)(*sides))
        assert result.verdict == "error"
        assert ".py:" not in result.reason  # A message, and no crash.


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64, np.longdouble])
def test_rounding_is_that_of_the_values_own_precision(judge, kind):
    def check(excess):
        @given(x=st.floats(0.5, 2))
        def inner(evidence, x):
            evidence.at_most(np.sqrt(kind(x)) ** 2 * kind(excess), x)

        return judge(inner, examples=300).verdict

    assert (check(1), check(1.05)) == ("holds", "refuted")


@pytest.mark.parametrize(
    ("large", "text"),
    [
        (200**200, "1.60694e+460"),
        (Fraction(10**5000, 3), "3.33333e+4999"),
        (Decimal("1e400"), "1e+400"),
    ],
    ids=["int", "fraction", "decimal"],
)
def test_a_number_beyond_the_floats(judge, large, text):
    assert judge(lambda evidence: evidence.at_most(large, large)).verdict == "holds"
    assert text in str(judge(lambda evidence: evidence.at_most(large, 1)).counterexample)


def test_an_input_changed_in_place_is_stored_as_it_was_drawn(judge):
    @given(x=arrays(float, 2, elements=st.floats(0, 9)))
    def check(evidence, x):
        total = x.sum()
        x[:] = 0
        evidence.at_most(total, 1)

    result = judge(check)
    assert result.verdict == "refuted"
    assert cases.decode(result.counterexample.case["x"]).sum() > 1


@pytest.mark.parametrize(
    "value",
    [np.zeros((0, 3)), np.zeros((2, 0), int), np.float32(0.1), np.longdouble(1) / 3, 10**5000, 2j],
    ids=lambda value: type(value).__name__,
)
def test_an_input_comes_back_as_it_was(value):
    again = cases.decode(cases.encode(value))
    assert (type(again), np.shape(again)) == (type(value), np.shape(value))
    assert np.all(again == value)


def test_what_is_drawn_inside_is_shown_and_replayed(judge):
    @given(data=st.data())
    def check(evidence, data):
        evidence.at_most(data.draw(st.integers(0, 99), label="n"), 40)

    result = judge(check)
    assert (result.verdict, "n = 41" in str(result.counterexample)) == ("refuted", True)


def test_a_target_of_ones_own(judge):
    @given(x=st.floats(0, 1))
    def check(evidence, x):
        hypothesis.target(x)
        evidence.at_most(x, 1)

    assert judge(check, examples=200).verdict == "holds"


def test_settings_give_the_number_of_examples(judge):
    @settings(max_examples=7)
    @given(x=st.floats(0, 1))
    def check(evidence, x):
        evidence.at_most(x, 1)

    assert judge(check).effort["examples"] == 7


def test_sizes_may_be_an_array(judge):
    def check(evidence):
        evidence.ladder(lambda d: (1 / d, 1), sizes=np.logspace(2, 12, 6))

    assert judge(check, basis="asymptotic").verdict == "holds"


ODD = {
    "surrogate": "'\\ud800'",
    "huge": "10**5000",
    "long double": "numpy.longdouble(1) / 3",
    "itself": "(lambda x: x.append(x) or x)([])",
    "unprintable": "type('T', (), {'__repr__': lambda self: 1 / 0})()",
    "keys": "{(1, 2): 1, 10**5000: 2, '\\ud800': 3}",
}


@pytest.mark.parametrize("workers", [0, 1])
def test_one_claims_values_cannot_cost_the_run(python, write_checks, reported, workers):
    source = "import numpy\n@claim('p.false', statement='')\n"
    source += "def test(evidence): evidence.at_most(1, 0)\n"
    for number, value in enumerate(ODD.values()):
        source += (
            f"@claim('p.measured-{number}', statement='')\n"
            f"def test(evidence): evidence.measure('it', {value}); evidence.at_most(1, 0)\n"
            f"@claim('p.drawn-{number}', statement='')\n@given(x=st.just({value}))\n"
            "def test(evidence, x): evidence.at_most(1, 0)\n"
            f"@claim('p.raised-{number}', statement='')\n"
            f"def test(evidence): raise ValueError({value})\n"
        )
    write_checks(source)
    finished = python("-m", "theory", "verify", "demo", "--workers", workers)
    verdicts = {id: each["verdict"] for id, each in reported().items()}
    assert (finished.status, len(verdicts), verdicts["p.false"]) == (1, 1 + 3 * len(ODD), "refuted")
    assert set(verdicts.values()) == {"refuted", "error"}
