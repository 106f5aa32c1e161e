"""Drawing a `@given` function's inputs through our backend."""

import math
import sys
from importlib.util import module_from_spec, spec_from_file_location

import hypothesis
import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from theory import seeded
from theory.search.inputs import Given, Search
from theory.strategies import magnitudes, reals, sizes

NUMBERS = st.tuples(st.integers(), st.floats(allow_nan=False))


def draws(strategy=NUMBERS, *, examples=60, seed=0):
    seen, search = [], Search(examples, seeded(seed))

    def collect(inputs):
        seen.append(inputs["x"])
        search.spent += 1

    search.run(Given({"x": strategy}), collect)
    return seen


def test_the_budget_and_the_seed_take_effect():
    assert len(draws(examples=7)) == 7
    assert draws(seed=1) == draws(seed=1) != draws(seed=2)


def test_the_ambient_profile_has_no_effect():
    before, ambient = draws(), hypothesis.settings.get_current_profile_name()
    hypothesis.settings.load_profile("ci")
    try:
        assert draws() == before
    finally:
        hypothesis.settings.load_profile(ambient)


def test_literals_of_imported_modules_have_no_effect(tmp_path_factory, monkeypatch):
    before = draws(examples=150)
    file = tmp_path_factory.mktemp("library") / "literals.py"
    file.write_text(f"NUMBERS = {[*range(987_000, 987_500)]}")
    module = module_from_spec(spec_from_file_location("literals", file))
    monkeypatch.setitem(sys.modules, "literals", module)
    assert draws(examples=150) == before


@pytest.mark.parametrize(
    ("strategy", "is_valid"),
    [
        (st.floats(0, 1, exclude_min=True, exclude_max=True), lambda x: 0 < x < 1),
        (st.floats(max_value=-0.0), lambda x: math.copysign(1, x) < 0),
        (st.floats(-1, 1, width=32), lambda x: np.float32(x) == x),
        (st.floats(-1, 1, allow_subnormal=False), lambda x: x == 0 or abs(x) >= sys.float_info.min),
        (st.floats(min_value=1e300), lambda x: x >= 1e300),
        (st.floats(5e-324, 1e-320), lambda x: 0 < x <= 1e-320),
        (st.integers(min_value=10**400), lambda n: type(n) is int and n >= 10**400),
        (st.integers(max_value=-5), lambda n: type(n) is int and n <= -5),
        (st.integers(-(10**500), 10**500), lambda n: type(n) is int),
        (st.text("abc", min_size=2, max_size=4), lambda s: 2 <= len(s) <= 4 and {*s} <= {*"abc"}),
        (st.text(), lambda s: type(s) is str),
        (st.binary(min_size=1), lambda b: len(b) >= 1),
        (st.fractions(0, 1), lambda x: 0 <= x <= 1),
        (st.permutations(range(9)), lambda p: sorted(p) == [*range(9)]),
        (st.sets(st.integers(0, 30), min_size=3), lambda s: len(s) >= 3),
        (st.recursive(st.booleans(), st.lists), lambda x: type(x) in (bool, list)),
        (arrays(float, (2, 3), elements=reals(-1, 1)), lambda a: np.abs(a).max() <= 1),
    ],
)
def test_any_strategy_keeps_its_promise(strategy, is_valid):
    seen = draws(strategy, examples=200)
    assert all(map(is_valid, seen))
    assert len({*map(repr, seen)}) > 20


def test_special_values_and_all_magnitudes_are_drawn():
    seen = draws(st.floats(), examples=1500)
    assert {0, 1, math.inf} <= {*seen}
    assert any(map(math.isnan, seen))
    for low, high in ((1e-300, 1e-20), (1e-6, 1e-3), (1, 10), (1e6, 1e12), (1e100, 1e300)):
        assert any(low < abs(x) < high for x in seen)


@pytest.mark.parametrize(
    ("strategy", "count"),
    [
        (st.integers(-3, 40), 44),
        (st.tuples(st.booleans(), st.sampled_from("abc")), 6),
        (st.lists(st.booleans(), max_size=3), 15),
        (st.integers(0, 5).flatmap(lambda n: st.tuples(st.just(n), st.integers(0, n))), 21),
    ],
)
def test_a_small_domain_is_exhausted(strategy, count):
    assert len({*map(repr, draws(strategy, examples=200))}) == count


def at_most(strategy, sides):
    @given(x=strategy)
    def check(evidence, x):
        evidence.at_most(*sides(x))

    return check


@pytest.mark.parametrize(
    ("strategy", "sides"),
    [
        (st.integers(0, 10**6), lambda n: (1 - abs(n - 765_432) / 1e6, 1 - 2e-6)),
        (st.integers(), lambda n: (n, 10**12)),
        (st.lists(reals(0, 1), min_size=1, max_size=8), lambda x: (sum(x), 7.9)),
        (arrays(float, 4, elements=reals(-1, 1)), lambda x: (-((x - 0.3) ** 2).sum(), -1e-4)),
        (reals(-1, 1), lambda x: (1e-6 - abs(x - 0.123), 0)),
        (st.floats(0, 1), lambda x: (float(x == 0.5), 0.5)),
    ],
)
def test_needles_are_found(judge, strategy, sides):
    assert judge(at_most(strategy, sides)).verdict == "refuted"


def test_each_comparison_is_climbed(judge):
    @given(x=st.tuples(*[reals(0, 1)] * 3))
    def check(evidence, x):
        evidence.at_most(1 - x[0] ** 2, 1, "tight")
        evidence.at_most(1.005 - math.dist(x, (0.8, 0.3, 0.6)), 1, "false")

    assert judge(check).counterexample.what == "false"


def test_explicit_examples_and_a_decorator_over_given_are_kept(judge):
    @np.errstate(divide="raise")
    @example(123_456_789)
    @given(st.integers())
    def check(evidence, n):
        evidence.require(n != 123_456_789 or np.geterr()["divide"] != "raise", "both")

    assert judge(check).counterexample.case == {"n": 123_456_789}


@pytest.mark.parametrize(
    ("strategy", "sides", "verdict", "proved"),
    [
        (st.integers(0, 99), lambda n: (n, 99), "holds", True),
        (st.integers(0, 99), lambda n: (n != 77, n != 77 or -1), "refuted", False),
        (st.integers(0, 99), lambda n: (n / 1, 99), "holds", False),
        (st.integers(), lambda n: (n, n + 1), "holds", False),
        (st.integers(0, 10**6), lambda n: (n, n + 1), "holds", False),
        (sizes(1, 1e6), lambda n: (n, n + 1), "holds", False),
        (st.lists(st.booleans()), lambda x: (sum(x), len(x)), "holds", False),
    ],
)
def test_only_an_exhausted_domain_in_exact_arithmetic_is_proved(
    judge, strategy, sides, verdict, proved
):
    result = judge(at_most(strategy, sides), examples=200)
    assert (result.verdict, result.proved) == (verdict, proved)


def test_the_label_exact_and_a_domain_of_seeds_prove_nothing(judge):
    @given(key=st.integers(0, 3))
    def drawn(evidence, key):
        evidence.require(evidence.rng(key).random() < 2, "below 2")

    assert not judge(drawn).proved
    assert not judge(lambda evidence: evidence.at_most(1, 2), basis="exact").proved


def test_few_distinct_inputs_are_no_unmet_premises(judge):
    assert judge(at_most(magnitudes(1, 1.02), lambda x: (x, 2)), examples=50).verdict == "holds"


def test_a_dear_check_ends_within_its_time_limit(judge, monkeypatch):
    clock = iter(range(10**6))
    monkeypatch.setattr("theory.claims.exploring.monotonic", lambda: next(clock) / 10)

    @given(x=reals(0, 1))
    def check(evidence, x):
        assume(x < 0.99)
        evidence.at_most(x, 1)

    result = judge(check, timeout=20)
    assert (result.verdict, result.effort["comparisons"] < 300) == ("holds", True)
    assert "cut short" in result.notes[0]


@pytest.mark.parametrize("in_the_strategy", [False, True])
def test_a_premise_that_only_the_last_few_inputs_meet(judge, in_the_strategy):
    numbers = st.integers(0, 1000)

    @given(n=numbers.map(lambda n: assume(n > 900) and n) if in_the_strategy else numbers)
    def check(evidence, n):
        assume(n > 900)
        evidence.at_least(n, 901)

    result = judge(check, examples=1001)
    assert (result.verdict, result.effort["comparisons"]) == ("holds", 100)
    # A strategy that rejects draws again, and so seems to have more cases than it has.
    assert result.proved != in_the_strategy
