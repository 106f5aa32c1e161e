"""What the solver decides, against direct evaluation on random families."""

import pickle
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from theory.orders.assumptions import Assumptions
from theory.orders.certificate import Clash, proves, refute
from theory.orders.expression import Order
from theory.orders.family import Family
from theory.orders.linear import clauses_of
from theory.orders.pruning import FEW_SYMBOLS, binding
from theory.orders.steps import decide, follows_from
from theory.orders.syntax.grammar import parse_relation
from theory.orders.syntax.latex import relation_as_latex
from theory.strategies import families

SYMBOLS = "abc"

# Few values, so that powers of d often tie and the logarithms have to decide.
exponents = st.sampled_from([Fraction(k, 2) for k in range(-2, 3)])
orders = st.fixed_dictionaries(dict.fromkeys(SYMBOLS, st.builds(Order, exponents, exponents)))
expressions = st.recursive(
    st.sampled_from([*SYMBOLS, "d", "log(d)", "2"]),
    lambda parts: st.builds(
        str.format,
        st.sampled_from(
            ["{} {}", "(({})/({}))", "({} + {})", "max({}, {})", "min({}, {})", "√({})", "({})^-2"]
        ),
        parts,
        parts,
    ),
    max_leaves=3,
)
signs = st.sampled_from(["<<", "<~", "~", ">~", ">>"])
relations = st.builds("{} {} {}".format, expressions, signs, expressions).map(parse_relation)
sets = st.lists(relations, min_size=1, max_size=4).map(
    lambda drawn: Assumptions({f"A{index}": each for index, each in enumerate(drawn)})
)
samples = st.lists(orders, min_size=15, max_size=15)


def assuming(*texts, readings=()):
    return Assumptions({text: parse_relation(text) for text in texts}, frozenset(readings))


def only(assumptions, names):
    return assumptions.without(*(assumptions.relations.keys() - set(names)))


@settings(max_examples=100)
@given(relations, orders)
def test_clauses_say_what_the_relation_says(relation, family):
    clauses = clauses_of("", *relation.comparisons)
    assert all(any(a.holds(family) for a in c.atoms) for c in clauses) == relation.holds(family)


@settings(max_examples=50)
@given(st.lists(relations, min_size=4, max_size=8), relations, orders, samples)
def test_a_step_is_decided_as_evaluation_finds_it(drawn, step, family, others):
    met = Assumptions({f"A{k}": each for k, each in enumerate(drawn) if each.holds(family)})
    decision = decide(met, step, near=family)
    assert decision.status in ("not-implied", "implied" if step.holds(family) else "never")
    if decision.status != "implied":
        assert not met.broken_by(decision.witness)
        assert not step.holds(decision.witness)
    if decision.status == "not-implied":
        assert step.holds(met.nearest(family, meeting=step.comparisons))
        return
    cited = only(met, decision.assumptions_used)
    for other in others:
        if not cited.broken_by(other):
            assert step.holds(other) == (decision.status == "implied")


@settings(max_examples=40)
@given(sets, samples)
def test_feasibility_slack_and_clash_agree_with_evaluation(assumptions, tried):
    if not assumptions.feasible:
        clash = only(assumptions, assumptions.smallest_clash())
        assert all(map(clash.broken_by, tried))
        assert all(clash.without(name).feasible for name in clash.relations)
        return
    best = assumptions.best_slack
    for family in [*tried, assumptions.nearest({})]:
        if best is not None and not assumptions.broken_by(family):
            strict = [each for each in assumptions.relations.values() if each.strict]
            assert min(each.slack(family).d for each in strict) <= best


@pytest.mark.parametrize(
    ("texts", "slack"),
    [
        (["1 << a", "a << b", "b << d"], Fraction(1, 3)),
        (["1 << a", "a << log(d)"], 0),
        (["1 << a", "a <~ max(d, b)", "b <~ d^2"], 2),
        (["1 << a", "min(log(d), a/d) <~ 1"], 1),
        (["1 << a"], None),
        (["a <~ 1"], None),
    ],
)
def test_best_slack(texts, slack):
    assert assuming(*texts).best_slack == slack


def test_a_reading_is_left_out_of_the_slack():
    assert assuming("1 << a", "a << d", readings=["a << d"]).best_slack == 1


def test_the_clash_is_a_smallest_one_and_implies_nothing():
    assumptions = assuming("a << b", "b << c", "c << a", "e << 1", "e >~ 1")
    assert assumptions.smallest_clash() == ["e << 1", "e >~ 1"]
    assert decide(assumptions, parse_relation("a << b"), near={}).status == "undecided"


@pytest.mark.parametrize(
    ("step", "status"),
    [
        ("n >> log(d)", "implied"),
        ("n >~ log(d)^2", "implied"),
        ("n >> log(d)^2", "not-implied"),
        ("n << log(d)^2", "never"),
        ("n << m", "not-implied"),
    ],
)
def test_gaps_of_a_logarithm(step, status):
    assert decide(assuming("n >~ log(d)^2"), parse_relation(step), near={}).status == status


def test_the_weights_multiply_out_to_the_step():
    decision = decide(assuming("a^2 << b", "b <~ d"), parse_relation("a << √d"), near={})
    assert [case.weights for case in decision.proof] == [{"a^2 << b": 0.5, "b <~ d": 0.5}]


def test_a_witness_moves_only_what_it_must():
    near = Family({"a": "d^0.2", "b": "d^0.4", "c": "log(d)"}).orders
    step = parse_relation("b <~ d")
    witness = decide(assuming("a << b", "c << a"), step, near=near).witness
    assert witness == near | {"b": Order(Fraction(11, 10))}


def chain(length):
    return [f"x{k} << x{k + 1}" for k in range(length)]


@settings(max_examples=40)
@given(sets, relations, orders)
def test_a_large_set_is_decided_as_its_small_part_is(small, step, near):
    large = small.adding(assuming(*chain(FEW_SYMBOLS)).relations)
    decision = decide(large, step, near=near)
    assert decision.status == decide(small, step, near=near).status
    if decision.witness is not None:
        assert not large.broken_by(decision.witness)
        assert not step.holds(decision.witness)


def test_only_the_links_of_a_ring_are_binding():
    clauses = assuming(*chain(50), "x12 <~ x10", "x11 <~ max(x10, x49)").clauses
    assert [each.source for each in binding(clauses)] == ["x10 << x11", "x11 << x12", "x12 <~ x10"]


@pytest.mark.parametrize("step", ["x38 <~ d^40", "x2 >~ 1", "x9 >> x20", "y <~ d^9", "z << x5"])
def test_a_witness_in_a_large_set_is_as_near_as_any(step):
    assumptions, step = assuming(*chain(40), "y <~ log(x3) d^9", "y >~ 1"), parse_relation(step)
    near = Family({"y": "d"} | {f"x{k}": f"d^{k + 1}" for k in range(41)}).orders

    def distance(family):
        return sum(abs(order.d - near.get(name, Order()).d) for name, order in family.items())

    nearest = assumptions.nearest(near, meeting=[step.comparisons[0].negated()])
    assert distance(decide(assumptions, step, near=near).witness) == distance(nearest)


def test_redundancy():
    assumptions = assuming("a << b", "b << c", "a <~ c", "1 << d")
    found = [follows_from(assumptions, name) for name in assumptions.relations]
    assert found == [None, None, ["a << b", "b << c"], []]


def test_the_recheck_rejects_a_forged_certificate():
    clauses = assuming("a << b", "b^2 <~ a^2").clauses
    (first, one), (second, other) = refute(clauses).weights
    assert not proves(Clash(((first, one), (second, 2 * other))), clauses)
    assert not proves(Clash(((first, -one), (second, -other))), clauses)
    assert not proves(Clash(()), clauses)
    assert not proves(refute(clauses), clauses[:1])
    weak = assuming("a <~ b", "b <~ a").clauses
    assert not proves(Clash(tuple((clause, Fraction(1)) for clause in weak)), weak)


def test_the_recheck_needs_every_case():
    clauses = assuming("a << max(b, c)", "b <~ a", "c <~ a").clauses
    split = refute(clauses)
    assert not proves(replace(split, branches=split.branches[:1]), clauses)
    assert not proves(replace(split, branches=split.branches[::-1]), clauses)


@settings(max_examples=10)
@given(families("1 << a", "a^9 << b", "b << d^0.1"))
def test_drawn_families_meet_the_assumptions(family):
    assert not assuming("1 << a", "a^9 << b", "b << d^0.1").broken_by(family.orders)


@given(relations, orders)
def test_latex_reads_back_as_the_same_relation(relation, family):
    latex = relation_as_latex(relation)
    assume(len(latex) < 200)
    assert parse_relation(latex).slack(family) == relation.slack(family)


def test_use_does_not_change_the_key_of_a_shared_result():
    assumptions, family = assuming("a << 1"), Family({"a": "1/d"})
    before = pickle.dumps((assumptions, family))
    assert not assumptions.broken_by(family.orders)
    assert assumptions.feasible
    assert pickle.dumps((assumptions, family)) == before
