import math

import pytest

from theory.orders import certificate
from theory.orders.family import Family
from theory.results.scenario import Section


def audit(*assumptions, steps=(), family=None, values=None, level=0.1):
    tables = {"assumptions": assumptions, "steps": steps}
    lines = {table: {text: text for text in texts} for table, texts in tables.items()}
    return Section(**lines, family=family or {}).audit(values or {}, level)


def test_ratios_are_small_over_large_where_there_are_values():
    found = audit("d >> 2 n^2", "n ~ d", "r << 1", "z << 1", values={"d": 100, "n": 5, "z": 0})
    ratios = [row.ratio for row in found.assumptions.values()]
    assert ratios == [pytest.approx(0.5), pytest.approx(20), None, None]


@pytest.mark.parametrize(("level", "sizes"), [(0.1, {"d": 3, "n": 1}), (0.01, {"d": 6, "n": 2})])
def test_least_sizes(level, sizes):
    assert audit("n >> 1", "n^2 << d", level=level).least_log10 == pytest.approx(sizes)


def test_least_sizes_with_a_logarithm():
    log10_d = audit("d^0.1 >> log(d)").least_log10["d"]
    assert log10_d * math.log(10) / 10 ** (log10_d / 10) == pytest.approx(0.1, rel=1e-3)


def test_a_gap_that_no_size_closes():
    assert audit("log(d)^0.01 >> 1").least_log10 is None


def test_the_family_is_judged_on_its_exponents():
    found = audit("n << d", "n << √d", "n <~ √d", "n log(d) <~ √d", family={"n": "1e9 √d"})
    assert [(row.holds, row.slack, row.log_slack) for row in found.family.values()] == [
        (True, "1/2", "0"),
        (False, "0", "0"),
        (True, "0", "0"),
        (False, "0", "-1"),
    ]


def test_onset_along_the_family():
    onset = audit("n << d", family={"n": "100 √d"}).family_onset_log10
    assert onset == pytest.approx({"d": 6, "n": 5}, abs=0.01)


def test_a_family_at_a_size_keeps_its_constants():
    assert Family({"P": "6", "n": "2 √d"}).at(1e200) == {"d": 1e200, "P": 6, "n": 2e100}


def test_lone_symbols():
    assert audit(
        "sigma << n", "n << d", steps=["sigma << d", "sigam << 1", "nd >> 1"]
    ).warnings == [
        "sigam appears only once. Did you mean 'sigma'?",
        "nd appears only once. Did you mean 'n d'?",
    ]


def test_a_clash_is_named_even_if_the_smallest_is_out_of_reach(monkeypatch):
    monkeypatch.setattr("theory.orders.assumptions.CLASH_BUDGET", 4)
    found = audit("a << b", "a << d", "b << d", "b << a")
    assert found.clash == ["a << b", "b << a"]
    assert found.warnings[0].startswith("Whether a smaller clash exists is left open")


def test_a_long_ring_of_plain_assumptions_is_decided():
    ring = [f"x{k} << x{(k + 1) % 60}" for k in range(60)]
    assert not Section(assumptions=dict(zip(ring, ring, strict=True))).parsed_assumptions().feasible


def test_a_question_that_is_too_hard_leaves_the_others_answered(monkeypatch):
    monkeypatch.setattr(certificate, "MAX_CASES", 1)
    found = audit("a << max(b, c)", "b + c <~ 1", "a <~ 1", steps=["a << 1", "b <~ 1"])
    assert [row.status for row in found.steps.values()] == ["undecided", "implied"]
    assert "more than 1 cases" in found.steps["a << 1"].explanation
